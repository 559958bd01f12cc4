"""Drops the pages that their site reserves in its tdmrep.json or its robots.txt, as the crawl last saw those."""

import json
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.dates import fetch_times, file_date
from htmlmill.curate.inputs import Origin
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.sources.opt_outs import RULE_FILE_URL, RULE_FILES, rules_line
from htmlmill.urls.keys import page_key, path_matches, sites

Rules = list[tuple[str, int]]
"""Patterns of paths, each with 1 if it reserves them. The first that matches counts."""

_NO_RULES = "none: []"


def note_rule_files(rows: Rows) -> None:
    """A table has them among its pages. This comes before any of their rows is dropped."""
    files = rows.where(pc.or_(*(pc.ends_with(rows["page_key"], name) for name in RULE_FILES)))
    columns = files.load("page_key", "@fetched", "@flaw", "text") if len(files) else []
    for key, fetched, flaw, text in zip(*(it.to_pylist() for it in columns), strict=True):
        if RULE_FILE_URL.match(key) and flaw in (None, "not_found"):
            rows.count("rule_files", {(key, fetched, _NO_RULES if flaw else rules_line(key, text.encode())): 1})


def steps(origins: list[Origin], ledger: Ledger) -> Steps:
    answers = [*ledger.counts["rule_files"], *(it for origin in origins for it in _without_rows(origin))]
    answers.sort(key=lambda it: it[1:])
    names = sites(pa.array([key for key, _, _ in answers], pa.string())).to_pylist()
    newest = {(site, key.rpartition("/")[2]): line for site, (key, _, line) in zip(names, answers, strict=True)}
    rules: dict[str, list[Rules]] = {}
    for (site, _), line in newest.items():
        found = json.loads(line.partition(": ")[2])
        if any(is_reserved for _, is_reserved in found):
            rules.setdefault(site, []).append(found)
    if rules:
        yield partial(_drop_reserved, rules=rules)


def _without_rows(origin: Origin) -> list[tuple[str, int, str]]:
    """A revisit or a passing failure leaves the rules as they were."""
    found = []
    for url, date, status, line in origin.gone:
        if address := RULE_FILE_URL.match(url):
            line = _NO_RULES if status in (404, 410) else line if status == 200 else None
            if line and line.endswith("]"):
                time = fetch_times(pa.array([date], pa.string()))[0].as_py() or file_date(origin) or origin.first_mtime
                found.append((page_key(address[0]), time, line))
    return found


def _drop_reserved(rows: Rows, rules: dict[str, list[Rules]]) -> None:
    names = site_of(rows)
    is_ruled = pc.is_in(names, pa.array([it for it in names.unique().to_pylist() if it in rules], pa.string()))
    rows, is_reserved = rows.where(is_ruled), []
    for site, key, has_url in zip(
        names.filter(is_ruled).to_pylist(), *(it.to_pylist() for it in rows.load("page_key", "@has_url")), strict=True
    ):
        # A mirror's page without a URL has its path below the host's folder.
        path = "/" + (key.partition("//")[2] or key if has_url else key.partition(site)[2]).partition("/")[2]
        verdicts = (next((it for pattern, it in its if path_matches(pattern, path)), 0) for its in rules[site])
        is_reserved.append(any(verdicts))
    rows.where(pa.array(is_reserved, pa.bool_())).drop("opted_out")
