"""`--drop-urls`. The lists are read once and travel to the workers as hashes. urls/lists.py says what a line means."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.engine.steps import Notes, Step
from htmlmill.corpus.history.pages import HAS_URL
from htmlmill.errors import UsageError
from htmlmill.sources.streams import CHUNK_BYTES, Inflated
from htmlmill.sources.types import READ_ERRORS, label
from htmlmill.storage import cause, locate
from htmlmill.terminal import counted
from htmlmill.urls import lists
from htmlmill.urls.keys import page_keys, without_start
from htmlmill.urls.secrets import for_a_message

T = TypeVar("T")

_BYTES_AT_ONCE, _THREADS = 4 << 20, 4
_MOST_UNREAD = 1000
_PORT = r"^(\[[^\]]*\]|[^/:]*):\d+/"
_GLOBS_AT_ONCE = 100  # More would outgrow the memory that Arrow's regular expressions may use.


class _Matcher:
    def __init__(self, all_entries: Iterable[lists.Entries]) -> None:
        self.longest_prefix = 0
        self.globs: list[str] = []
        hashes: list[pa.Array] = []
        self.patterns_by_host = defaultdict[str, list[str]](list)
        for entries in all_entries:
            for rule in entries.rules:
                self.patterns_by_host[rule.host].append(rule.pattern)
            prefixes = pa.concat_arrays(entries.prefixes)
            hashes += map(hashed, [*entries.hosts, prefixes, _sites(prefixes).unique()])
            self.longest_prefix = max(self.longest_prefix, pc.max(pc.binary_length(prefixes)).as_py() or 0)
            self.globs += entries.globs
        self.hashes = _sorted(pa.chunked_array(hashes, pa.uint64()))

    def covers(self, keys: pa.Array, hosts: pa.Array) -> pa.Array:
        found = self._has_entry_for(lists.as_listed(keys), hosts)
        return pc.or_(found, self._has_rule_for(keys, hosts)) if self.patterns_by_host else found

    def _has_rule_for(self, keys: pa.Array, hosts: pa.Array) -> pa.Array:
        urls = pc.ascii_lower(keys)
        urls = pc.if_else(pc.match_substring(urls, "://"), urls, pc.binary_join_element_wise("https://", urls, ""))
        places_by_host = defaultdict[str, list[int]](list)
        for place, host in enumerate(hosts.to_pylist()):
            for name in self.patterns_by_host.keys() & {"", *lists.hosts_that_cover(host)}:
                places_by_host[name].append(place)
        covered = list[int]()
        for name, places in places_by_host.items():
            matches = _matches_any(urls.take(places), self.patterns_by_host[name])
            covered += pa.array(places).filter(matches).to_pylist()
        return pc.is_in(pa.arange(0, len(keys)), pa.array(covered, pa.int64()))

    def _has_entry_for(self, urls: pa.Array, hosts: pa.Array) -> pa.Array:
        encoded = hosts.dictionary_encode()
        found = self._has_any(encoded.dictionary, lists.hosts_that_cover).take(encoded.indices)
        if self.longest_prefix:
            bare = without_start(urls, "www.")
            may_be = self._has(_sites(bare))
            covered = self._has_any(
                bare.filter(may_be), lambda url: lists.prefixes_that_cover(url, self.longest_prefix)
            )
            found = pc.or_(found, pc.replace_with_mask(may_be, may_be, covered))
        for texts, is_for_urls in ((urls, True), (hosts, False)):
            patterns = [lists.glob_pattern(glob) for glob in self.globs if lists.is_for_urls(glob) == is_for_urls]
            found = pc.or_(found, _matches_any(texts, patterns))
        if (self.longest_prefix or self.globs) and (has_port := pc.match_substring_regex(urls, _PORT)).true_count:
            # An entry without a port covers all ports.
            portless = pc.replace_substring_regex(urls.filter(has_port), _PORT, r"\1/")
            covered = self._has_entry_for(portless, hosts.filter(has_port))
            found = pc.or_(found, pc.replace_with_mask(has_port, has_port, covered))
        return found

    def _has(self, entries: pa.Array) -> pa.Array:
        if not len(self.hashes):
            return pa.repeat(False, len(entries))
        wanted = hashed(entries)
        places = pc.search_sorted(self.hashes, wanted).cast(pa.int64())
        return pc.equal(self.hashes.take(pc.min_element_wise(places, len(self.hashes) - 1)), wanted)

    def _has_any(self, texts: pa.Array, entries_for: Callable[[str], Iterable[str]]) -> pa.Array:
        entries = pa.array((list(entries_for(text)) for text in texts.to_pylist()), pa.list_(pa.string()))
        return pc.is_in(pa.arange(0, len(texts)), pc.list_parent_indices(entries).filter(self._has(entries.flatten())))


def _matches_any(texts: pa.Array, patterns: list[str]) -> pa.Array:
    found = pa.repeat(False, len(texts))
    for start in range(0, len(patterns), _GLOBS_AT_ONCE):
        found = pc.or_(found, pc.match_substring_regex(texts, "|".join(patterns[start : start + _GLOBS_AT_ONCE])))
    return found


@dataclass(frozen=True)
class _UrlFilter:
    listed: _Matcher
    excepted: _Matcher

    def __call__(self, rows: Rows) -> None:
        """Drops the listed pages. A mirror's page has no URL, but its folder may name its host."""
        urls, keys, domains = rows.load("url", "page_key", "domain")
        urls = pc.coalesce(page_keys(urls), keys)
        hosts = pc.struct_field(pc.extract_regex(lists.as_listed(urls), r"^(?P<host>\[[^\]]*\]|[^/:?#]*)"), 0)
        hosts = pc.if_else(rows[HAS_URL], hosts, pc.coalesce(domains, "")).fill_null("")
        is_listed = self.listed.covers(urls, hosts)
        is_excepted = self.excepted.covers(urls.filter(is_listed), hosts.filter(is_listed))
        rows.where(is_listed).where(pc.invert(is_excepted)).drop("listed_url")


def drop_listed_urls(spellings: Iterable[str]) -> Step:
    """Reads the lists now, and gives the step that applies them."""
    exceptions, warnings = list[str](), list[str]()
    listed = _Matcher(entries for spelling in spellings for entries in _entries(spelling, exceptions, warnings))
    excepted = _Matcher([lists.entries_of(pa.array(exceptions, pa.string()))] if exceptions else [])
    return Step([_UrlFilter(listed, excepted)], reads=(HAS_URL,), summarize=lambda _: Notes(warnings=warnings))


def _entries(spelling: str, exceptions: list[str], warnings: list[str]) -> Iterator[lists.Entries]:
    """Reads one list's entries, and adds to `exceptions` and `warnings`.

    A public list has some lines that mean nothing. A file of mostly such lines is no list.
    """
    lines_before, read, unread = 0, 0, list[int]()
    for lines, entries in _in_threads(lambda block: (len(block), lists.entries_of(block)), _lines(spelling)):
        yield entries
        exceptions += entries.exceptions
        unread += (lines_before + place + 1 for place in entries.unread)
        lines_before, read = lines_before + lines, read + len(entries)
        if len(unread) > read + _MOST_UNREAD:
            break
    if not read and not unread:
        warnings.append(f"the blocklist {_named(spelling)} is empty, so it drops nothing; did its download fail?")
    if unread:
        others = f" and {counted(len(unread) - 1, 'later one')}" if len(unread) > 1 else ""
        what = f"{_named(spelling)} has no host, URL or glob on line {unread[0]:,}{others}"
        if len(unread) > read:
            raise UsageError(f"drop_urls: {what}; write one of them on each line")
        warnings.append(f"{what}; the rest of it applies")


def _lines(spelling: str) -> Iterator[pa.Array]:
    storage, location = locate(spelling)
    try:
        with storage.open(location) as file:
            stream = Inflated(file)
            buffered = io.BufferedReader(stream, CHUNK_BYTES)
            reader = io.TextIOWrapper(buffered, "utf-8", errors="replace")
            while text := reader.read(_BYTES_AT_ONCE) + reader.readline():
                if "\0" in text:
                    advice = "save it as UTF-8, or take the list out of its archive"
                    raise UsageError(f"drop_urls: {_named(spelling)} is not text in UTF-8; {advice}")
                yield pc.split_pattern(pa.array([text.removesuffix("\n")]), "\n").flatten()
            stream.check()
    except READ_ERRORS as error:
        raise UsageError(f"drop_urls: cannot read {_named(spelling)}: {cause(error)}") from None


def _named(spelling: str) -> str:
    return for_a_message(label(spelling))


def _sorted(hashes: pa.ChunkedArray) -> pa.Array:
    ranges = pc.shift_right(hashes, pa.scalar(62, pa.uint64()))
    quarters = (
        hashes.filter(pc.equal(ranges, pa.scalar(quarter, pa.uint64()))).combine_chunks() for quarter in range(4)
    )
    return pa.concat_arrays(_in_threads(pa.Array.sort, quarters))


def _in_threads(function: Callable[[pa.Array], T], arrays: Iterator[pa.Array]) -> Iterator[T]:
    """`map` in a few threads. The workers wait meanwhile, so their cores are free."""
    with ThreadPoolExecutor(_THREADS) as threads:
        while some := list(islice(arrays, _THREADS)):
            yield from threads.map(function, some)


def _sites(urls: pa.Array) -> pa.Array:
    """Entries that say that a site has prefixes. The space keeps them apart from those for hosts."""
    return pc.binary_join_element_wise(pc.list_element(pc.split_pattern(urls, "/", max_splits=1), 0), " ", "")
