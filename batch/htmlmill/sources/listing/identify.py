"""Decides which of an input's files are sources, and of what kind."""

import io
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from htmlmill.options import Options
from htmlmill.sources.addresses import rule_file_url
from htmlmill.sources.html import OWN_OUTPUT, SNIFF_BYTES, Holds, holds, is_report
from htmlmill.sources.kinds import HIDDEN, MAYBE_PAGE, PAGE, FileKind, by_content, by_name, shows_pages
from htmlmill.sources.opt_outs import rule_file
from htmlmill.sources.streams import head_of, is_compressed
from htmlmill.sources.types import Source
from htmlmill.storage import Entry, Local, Storage, cause
from htmlmill.urls.mirrors import mirror_host

# Spark keeps unfinished files in such folders, and other writers under hidden names.
_HIDDEN_FOLDER = re.compile(r"/\.|/_[^/=]*/")
_KNOWN_HIDDEN_FOLDER = re.compile(r"/\.|/_(?:temporary|tmp|started|spark_|delta_|change_data|impala_|_MACOSX)[^/]*/")
_HIDDEN_NOTE = "tables in a folder whose name begins with _ count as unfinished; name that folder as an input"
_NO_FILES = ("dangling", "unreadable", "special")
_REMOTE_THREADS = 32
_AT_ONCE = 512


@dataclass
class Listing:
    sources: dict[str, Source] = field(default_factory=dict)
    """By location, in input order."""
    parents: list[str] = field(default_factory=list)
    """For each input, the folder above everything that must be part of its files' names."""
    skipped: Counter[str] = field(default_factory=Counter)
    problems: dict[str, str] = field(default_factory=dict)
    """Locations that could not be listed, with the cause."""
    unseen: list[str] = field(default_factory=list)
    """Locations below which files may exist although none was found."""
    barren: list[str] = field(default_factory=list)
    """Inputs that hold files but no pages."""
    logged: set[str] = field(default_factory=set)
    """Folders whose own log says which files count. The rows of their other files go, even without --prune."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Locations that may hold pages and are not read, with the cause and the remedy. Some are problems as well."""

    def leave_out(self, location: str, note: str, is_failure: bool) -> None:
        self.left_out[location] = note
        self.unseen.append(location)
        if is_failure:
            self.problems[location] = note


def identify(
    listing: Listing, storage: Storage, entries: list[Entry], top: str, is_named: bool, options: Options
) -> tuple[list[Source], bool]:
    """The sources among an input's entries, and whether any of them shows pages. The rest is noted in the listing."""
    guesses = [by_name(entry.location.rpartition("/")[2]) for entry in entries]
    # Among pages, the reader passes over a report. Alone, it would bring the columns of page files to the tables.
    pages = (entry.location for entry, guess in zip(entries, guesses, strict=True) if guess == PAGE)
    if isinstance(storage, Local) and not is_named and all(_is_report(storage, page) for page in pages):
        guesses = [FileKind(reason=OWN_OUTPUT) if guess == PAGE else guess for guess in guesses]
    pairs = zip(entries, guesses, strict=True)
    looks = [entry.location for entry, guess in pairs if guess is not PAGE and _needs_look(entry, guess, top, is_named)]
    to_look_at, heads = set(looks), heads_of(storage, looks)
    sources, has_pages = list[Source](), False
    locations = set[str]()  # Filled only once a file is skipped.
    for entry, kind in zip(entries, guesses, strict=True):
        location, head = entry.location, b""
        if entry.kind in _NO_FILES:
            _note_no_file(listing, entry, kind)
            continue
        if location in to_look_at:
            found = next(heads)
            if isinstance(found, OSError):
                _note_unreadable(listing, location, kind, found, is_named)
                continue
            kind, head = by_content(_name(location), kind, found, options, is_named), found
        if rule_file(location) and (options.base_url or rule_file_url(location, "")):
            kind = MAYBE_PAGE  # It goes with the site's pages, whose reader takes note of it.
        if kind is not PAGE and kind.is_table and not is_named and _HIDDEN_FOLDER.search(location, len(top)):
            is_meant = _KNOWN_HIDDEN_FOLDER.search(location, len(top)) or (kind.doubtful and holds(head) < Holds.PAGES)
            kind = HIDDEN if is_meant else HIDDEN._replace(note=_HIDDEN_NOTE)
        if kind.format:
            has_pages = has_pages or not kind.doubtful or shows_pages(kind, head, options)
            facts = (entry.size, entry.mtime, entry.ctime, not is_named, kind.doubtful)
            sources.append(Source(storage, location, kind.format, *facts))
            continue
        locations = locations or {entry.location for entry in entries}
        if location.endswith(".br") and location.removesuffix(".br") in locations:  # As web servers keep them.
            kind = kind._replace(note="")
        skip(listing, location, kind, top)
    if not has_pages:
        has_pages = _any_shows_pages([source for source in sources if source.location not in to_look_at], options)
    return sources, has_pages


def skip(listing: Listing, location: str, kind: FileKind, top: str) -> None:
    """Counts a file that is no input, and notes it if it may hold pages.

    A database or a 7-Zip archive in a site's folder is one of its downloads, and not worth a warning every night.
    """
    listing.skipped[kind.reason] += 1
    folders = location.removeprefix(top.rpartition("/")[0]).rpartition("/")[0]
    if kind.note and not (kind.doubtful and mirror_host(folders)):
        listing.leave_out(location, kind.note, kind.is_failure)


def heads_of(storage: Storage, locations: Sequence[str]) -> Iterator[bytes | OSError]:
    """The files' first bytes after decompression, in order."""

    def head(location: str) -> bytes | OSError:
        try:
            if not is_compressed(data := storage.read(location, SNIFF_BYTES)):
                return data
            if len(data) < SNIFF_BYTES:
                return head_of(io.BytesIO(data), SNIFF_BYTES)
            with storage.open(location) as file:
                return head_of(file, SNIFF_BYTES)
        except OSError as error:
            return error

    if isinstance(storage, Local):
        yield from map(head, locations)
        return
    threads = ThreadPoolExecutor(_REMOTE_THREADS)
    try:
        for start in range(0, len(locations), _AT_ONCE):
            yield from threads.map(head, locations[start : start + _AT_ONCE])
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _is_report(storage: Storage, location: str) -> bool:
    if not os.path.isfile(location):
        return False
    return all(type(head) is bytes and is_report(head) for head in heads_of(storage, [location]))


def _name(location: str) -> str:
    return location.rpartition("/")[2]


def _note_no_file(listing: Listing, entry: Entry, guess: FileKind) -> None:
    listing.unseen.append(entry.location)
    if entry.kind == "unreadable":
        listing.problems[entry.location] = entry.error
    elif entry.kind == "dangling" and guess.format and guess != MAYBE_PAGE:
        listing.problems[entry.location] = "it is a link to nothing"
    else:
        listing.skipped["broken link or special file"] += 1


def _needs_look(entry: Entry, guess: FileKind, top: str, is_named: bool) -> bool:
    """Whether the listing must read a file's first bytes to tell its kind.

    Whole mirrors have names that say nothing. The job looks at those later, and only at the ones that are new.
    """
    if entry.kind in _NO_FILES:
        return False
    if guess == MAYBE_PAGE:
        return is_named or bool(_HIDDEN_FOLDER.search(entry.location.removeprefix(top)))
    return guess.doubtful or (is_named and not guess.format and not guess.note)


def _note_unreadable(listing: Listing, location: str, guess: FileKind, error: OSError, is_named: bool) -> None:
    listing.unseen.append(location)
    if guess.format or is_named or error.errno is None:
        listing.problems[location] = cause(error)
    else:
        listing.skipped[guess.reason] += 1


def _any_shows_pages(sources: list[Source], options: Options) -> bool:
    for source in sources:
        for head in heads_of(source.storage, [source.location]):
            if isinstance(head, OSError):  # Its reader will say so.
                return True
            kind = by_content(_name(source.location), MAYBE_PAGE, head, options)
            if kind.note or shows_pages(kind, head, options):
                return True
    return False
