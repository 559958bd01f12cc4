"""Drops the pages that their site reserves in its tdmrep.json or its robots.txt, as the crawl last saw those."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.dates import fetch_times, file_time
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.sources.opt_outs import RULE_FILE_URL, RULE_FILES, rules_line
from htmlmill.urls.keys import page_key, path_pattern, sites

Rules = list[tuple[str, int]]
"""Patterns of paths, each with 1 if it reserves them. The first that matches counts."""

_NO_RULES = "none: []"
_MARKDOWN_SIGNS = re.compile(r"\A#+ |^`{3,}.*|\\(?=[^\w\s]|_|$)", re.MULTILINE)


def note_rule_files(rows: Rows) -> None:
    """This comes before any row is dropped. A revisit or a failure leaves the rules as they were."""
    answers = [*_among_rows(rows), *_without_rows(rows)]
    rows.count("rule_files", {answer: 1 for answer in answers if answer[2]})


def _among_rows(rows: Rows) -> Iterator[tuple[str, int, str | None]]:
    files = rows.where(pc.or_(*(pc.ends_with(rows["page_key"], name) for name in RULE_FILES)))
    columns = files.load("page_key", "@fetched", "@flaw", "html_content", "text") if len(files) else []
    for key, fetched, flaw, body, text in zip(*(it.to_pylist() for it in columns), strict=True):
        if RULE_FILE_URL.match(key) and flaw in (None, "not_found"):
            yield key, fetched, _NO_RULES if flaw else rules_line(key, (body or _MARKDOWN_SIGNS.sub("", text)).encode())


def _without_rows(rows: Rows) -> Iterator[tuple[str, int, str | None]]:
    for origin in rows.origins:
        for url, date, status, line in (it for answers in origin.gone for it in answers):
            if address := RULE_FILE_URL.match(url):
                line = _NO_RULES if status in (404, 410) else line if line and line.endswith("]") else None
                time = fetch_times(pa.array([date], pa.string()))[0].as_py() or file_time(origin)
                yield page_key(address[0]), time, line


def steps(ledger: Ledger) -> Steps:
    """Only the very URL that has reserved pages can release them. Its rules hold with and without `www.`."""
    newest = {key: line for key, _, line in sorted(ledger.counts["rule_files"], key=lambda it: it[1:])}
    rules = defaultdict[str, list[Rules]](list)
    for site, line in zip(sites(pa.array(newest, pa.string())).to_pylist(), newest.values(), strict=True):
        found = json.loads(line.partition(": ")[2])
        if any(is_reserved for _, is_reserved in found):
            rules[site].append(found)
    if rules:
        yield partial(_drop_reserved, rules=dict(rules))


def _drop_reserved(rows: Rows, rules: dict[str, list[Rules]]) -> None:
    keys, has_url = (it.to_pylist() for it in rows.load("page_key", "@has_url"))
    by_site, is_reserved = defaultdict[str, list[int]](list), [False] * len(rows)
    for index, site in enumerate(site_of(rows).to_pylist()):
        if site in rules:
            by_site[site].append(index)
    for site, indices in by_site.items():
        # A mirror's page without a URL has its path below the host's folder.
        ends = (
            keys[it].partition("//")[2] or keys[it] if has_url[it] else keys[it].partition(site)[2] for it in indices
        )
        paths = ["/" + it.partition("/")[2] for it in ends]
        for its in rules[site]:
            for index, verdict in zip(indices, _verdicts(its, paths), strict=True):
                is_reserved[index] |= bool(verdict)
    rows.where(pa.array(is_reserved, pa.bool_())).drop("opted_out")


def _verdicts(rules: Rules, paths: list[str]) -> list[int | None]:
    if rules[0][0] in ("", "/", "*", "/*"):  # Most sites have one rule for all.
        return [rules[0][1]] * len(paths)
    texts, verdicts = pa.array(paths), pa.nulls(len(paths), pa.int64())
    for verdict, alike in groupby(rules, lambda rule: rule[1]):
        matches = pc.match_substring_regex(texts, "|".join(path_pattern(pattern) for pattern, _ in alike))
        verdicts = pc.coalesce(verdicts, pc.if_else(matches, verdict, None))
    return list(verdicts.to_pylist())
