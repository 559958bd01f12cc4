"""Drops the pages that their site reserves in its tdmrep.json or its robots.txt, as the crawl last saw those."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple
from urllib.parse import urljoin

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.dates import fetch_times, file_time
from htmlmill.curate.opt_outs import has_directive
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.rows.robots import NO_RESERVATION
from htmlmill.sources.opt_outs import LIKE_A_RULE_FILE, REDIRECT, RULE_FILE_URL, RULE_LINES, by_precedence, rules_line
from htmlmill.urls.keys import page_key, path_pattern, sites

Rules = list[tuple[str, int]]
"""Patterns of paths, each with 1 if it reserves them. The first that matches counts."""

_NO_RULES = "none: []"
_MAX_REDIRECTS = 5  # As RFC 9309 asks.
_MARKDOWN_SIGNS = re.compile(r"\A#+ |^`{3,}.*|\\(?=[^\w\s]|_|$)", re.MULTILINE)


class _RuleFile(NamedTuple):
    rules: Rules
    yields_to_pages: bool
    """A page's own `tdm-reservation: 0` overrides a tdmrep.json."""


def note_rule_files(rows: Rows) -> None:
    """This comes before any row is dropped. A revisit or a failure leaves the rules as they were."""
    answers = [*_among_rows(rows), *_without_rows(rows)]
    rows.count("rule_files", {answer: 1 for answer in answers if answer[2]})


def _among_rows(rows: Rows) -> Iterator[tuple[str, int, str | None]]:
    files = rows.where(pc.match_substring_regex(rows["page_key"], LIKE_A_RULE_FILE))
    columns = files.load("page_key", "@fetched", "@flaw", "@location", "html_content", "text") if len(files) else []
    for key, fetched, flaw, location, body, text in zip(*(it.to_pylist() for it in columns), strict=True):
        if flaw is None:
            yield _file_key(key), fetched, rules_line(key, (body or _MARKDOWN_SIGNS.sub("", text)).encode())
        elif flaw == "not_found":
            yield _file_key(key), fetched, _NO_RULES
        elif flaw in ("redirect", "temporary_redirect") and location:
            with suppress(ValueError):
                yield _file_key(key), fetched, REDIRECT + urljoin(key, location)


def _without_rows(rows: Rows) -> Iterator[tuple[str, int, str | None]]:
    for origin in rows.origins:
        for url, date, status, line in (it for answers in origin.gone for it in answers):
            is_gone = status in (404, 410) and re.search(LIKE_A_RULE_FILE, url)
            if is_gone or (line and line.startswith(RULE_LINES)):
                time = fetch_times(pa.array([date], pa.string()))[0].as_py() or file_time(origin)
                yield _file_key(url), time, _NO_RULES if is_gone else line


def _file_key(url: str) -> str:
    """A query after a rule file's own path only gets round a cache."""
    return page_key(address[0] if (address := RULE_FILE_URL.match(url)) else url)


def steps(ledger: Ledger) -> Steps:
    """Only the very URL that has reserved pages can release them. Its rules hold with and without `www.`."""
    lines_by_key = defaultdict[str, list[str]](list)
    for key, _, line in sorted(ledger.counts["rule_files"], key=lambda it: it[1:]):
        lines_by_key[key].append(line)
    keys = list(filter(RULE_FILE_URL.match, lines_by_key))
    files = defaultdict[str, list[_RuleFile]](list)
    for site, key in zip(sites(pa.array(keys, pa.string())).to_pylist(), keys, strict=True):
        kind, _, rules = (_last_rules(key, lines_by_key) or _NO_RULES).partition(": ")
        found = by_precedence(json.loads(rules)) if kind == "robots.txt" else json.loads(rules)
        if any(is_reserved for _, is_reserved in found):
            files[site].append(_RuleFile(found, yields_to_pages=kind == "tdmrep"))
    if files:
        yield partial(_drop_reserved, files=dict(files))


def _last_rules(key: str, lines_by_key: dict[str, list[str]], redirects: int = 0) -> str | None:
    """A redirect to a file that the crawl lacks leaves the rules as they were."""
    last = lines_by_key.get(key, [])[-1:]
    if last and last[0].startswith(REDIRECT) and redirects < _MAX_REDIRECTS:
        target = _file_key(last[0].removeprefix(REDIRECT))
        if moved := _last_rules(target, lines_by_key, redirects + 1):
            return moved
    return next((line for line in reversed(lines_by_key.get(key, [])) if not line.startswith(REDIRECT)), None)


def _drop_reserved(rows: Rows, files: dict[str, list[_RuleFile]]) -> None:
    keys, has_url = (it.to_pylist() for it in rows.load("page_key", "@has_url"))
    is_released = has_directive(rows, (NO_RESERVATION,)).to_pylist()
    by_site, is_reserved = defaultdict[str, list[int]](list), [False] * len(rows)
    for index, site in enumerate(site_of(rows).to_pylist()):
        if site in files:
            by_site[site].append(index)
    for site, indices in by_site.items():
        # A mirror's page without a URL has its path below the host's folder.
        ends = (
            keys[it].partition("//")[2] or keys[it] if has_url[it] else keys[it].partition(site)[2] for it in indices
        )
        paths = ["/" + it.partition("/")[2] for it in ends]
        for file in files[site]:
            for index, verdict in zip(indices, _verdicts(file.rules, paths), strict=True):
                is_reserved[index] |= bool(verdict) and not (file.yields_to_pages and is_released[index])
    rows.where(pa.array(is_reserved, pa.bool_())).drop("opted_out")


def _verdicts(rules: Rules, paths: list[str]) -> list[int | None]:
    if rules[0][0] in ("", "/", "*", "/*"):  # Most sites have one rule for all.
        return [rules[0][1]] * len(paths)
    texts, verdicts = pa.array(paths), pa.nulls(len(paths), pa.int64())
    for verdict, alike in groupby(rules, lambda rule: rule[1]):
        matches = pc.match_substring_regex(texts, "|".join(path_pattern(pattern) for pattern, _ in alike))
        verdicts = pc.coalesce(verdicts, pc.if_else(matches, verdict, None))
    return list(verdicts.to_pylist())
