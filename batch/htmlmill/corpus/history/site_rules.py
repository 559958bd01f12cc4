"""Drops the pages that their site reserves in its tdmrep.json or its robots.txt, as the crawl last saw those."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Action, Step
from htmlmill.corpus.history.fetches import FETCH_MARKS, NO_RULES, all_fetches, has_directive
from htmlmill.corpus.history.pages import HAS_URL, SITE
from htmlmill.rows.robots import NO_RESERVATION
from htmlmill.sources.opt_outs import REDIRECT, RULE_FILE_URL, by_precedence
from htmlmill.urls.keys import page_key, path_pattern
from htmlmill.urls.sites import sites

Rules = list[tuple[str, int]]
"""Patterns of paths, each with 1 if it reserves them. The first that matches counts."""

_MAX_REDIRECTS = 5  # As RFC 9309 asks.


class _RuleFile(NamedTuple):
    rules: Rules
    yields_to_pages: bool
    """A page's own `tdm-reservation: 0` overrides a tdmrep.json."""


def _note_rule_files(rows: Rows) -> None:
    fetches = all_fetches(rows)
    files = fetches.filter(fetches["rules"].is_valid())
    for file in files.select(["fetched", "file_time", "rules", "page_key"]).to_pylist():
        rows.report("rule_files", (file["fetched"], file["file_time"], file["rules"], _file_key(file["page_key"])))


def _file_key(url: str) -> str:
    """The key of a rule file. A query after its own path only gets round a cache, and is left out."""
    address = RULE_FILE_URL.match(url)
    return page_key(address[0] if address else url)


def _actions(ledger: Ledger) -> Iterator[Action]:
    """Yields the action that drops reserved pages, if any site has reserved some.

    Only the very URL that has reserved pages can release them. Its rules hold with and without `www.`.
    """
    lines_by_key = defaultdict[str, list[str]](list)
    for *_, line, key in sorted(ledger.findings["rule_files"]):
        lines_by_key[key].append(line)
    keys = list(filter(RULE_FILE_URL.match, lines_by_key))
    files = defaultdict[str, list[_RuleFile]](list)
    for site, key in zip(sites(pa.array(keys, pa.string())).to_pylist(), keys, strict=True):
        kind, _, rules = (_last_rules(key, lines_by_key) or NO_RULES).partition(": ")
        found = by_precedence(json.loads(rules)) if kind == "robots.txt" else json.loads(rules)
        if any(is_reserved for _, is_reserved in found):
            files[site].append(_RuleFile(found, yields_to_pages=kind == "tdmrep"))
    if files:
        yield partial(_drop_reserved, files=dict(files))


def _last_rules(key: str, lines_by_key: dict[str, list[str]], redirects: int = 0) -> str | None:
    """A file's latest rules, after redirects.

    A redirect to a file that the crawl lacks leaves the rules as they were.
    """
    last = lines_by_key.get(key, [])[-1:]
    if last and last[0].startswith(REDIRECT) and redirects < _MAX_REDIRECTS:
        target = _file_key(last[0].removeprefix(REDIRECT))
        if moved := _last_rules(target, lines_by_key, redirects + 1):
            return moved
    return next((line for line in reversed(lines_by_key.get(key, [])) if not line.startswith(REDIRECT)), None)


def _drop_reserved(rows: Rows, files: dict[str, list[_RuleFile]]) -> None:
    keys, has_url = (column.to_pylist() for column in rows.load("page_key", HAS_URL))
    is_released = has_directive(rows["robots"], (NO_RESERVATION,)).to_pylist()
    by_site, is_reserved = defaultdict[str, list[int]](list), [False] * len(rows)
    for index, site in enumerate(rows[SITE].to_pylist()):
        if site in files:
            by_site[site].append(index)
    for site, indices in by_site.items():
        paths = [_path(keys[index], site, has_url[index]) for index in indices]
        for file in files[site]:
            for index, verdict in zip(indices, _verdicts(file.rules, paths), strict=True):
                is_reserved[index] |= bool(verdict) and not (file.yields_to_pages and is_released[index])
    rows.where(pa.array(is_reserved, pa.bool_())).drop("opted_out")


def _path(key: str, site: str, has_url: bool) -> str:
    """The path that rules are matched against. A mirror's page without a URL has its path below the host's folder."""
    from_the_host = (key.partition("//")[2] or key) if has_url else key.partition(site)[2]
    return "/" + from_the_host.partition("/")[2]


def _verdicts(rules: Rules, paths: list[str]) -> list[int | None]:
    if rules[0][0] in ("", "/", "*", "/*"):  # Most sites have one rule for all.
        return [rules[0][1]] * len(paths)
    texts, verdicts = pa.array(paths), pa.nulls(len(paths), pa.int64())
    for verdict, alike in groupby(rules, lambda rule: rule[1]):
        matches = pc.match_substring_regex(texts, "|".join(path_pattern(pattern) for pattern, _ in alike))
        verdicts = pc.coalesce(verdicts, pc.if_else(matches, verdict, None))
    return list(verdicts.to_pylist())


NOTE_RULE_FILES = Step([_note_rule_files], reads=FETCH_MARKS)
"""Collects the sites' rule files. It must come before any row of such a file is dropped."""
DROP_RESERVED = Step(_actions, reads=(HAS_URL, SITE))
