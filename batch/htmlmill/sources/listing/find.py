"""Turns the inputs as the user spelled them into a list of files."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from operator import attrgetter

from htmlmill.errors import UsageError
from htmlmill.sources.folders import host_of, is_partition
from htmlmill.sources.html import SNIFF_BYTES, looks_like_html
from htmlmill.sources.listing.expand import expand
from htmlmill.sources.listing.kinds import DOUBTFUL, classify, has_query, is_table, kind_by_content
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.streams import first_bytes
from htmlmill.sources.types import PAGE_FILES, Damaged, Source
from htmlmill.storage import Entry, Storage, cause, locate

# Spark and Delta keep unfinished and superseded files in such folders, and other writers under hidden names.
_BOOKKEEPING = re.compile(r"/\.|/_[^/=]*/")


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


def find_sources(inputs: list[str], output: frozenset[str]) -> Listing:
    """Lists the files of all inputs, each once, leaving out the job's own output."""
    if not inputs or not all(inputs):
        raise UsageError("an input is missing; name a file or a folder")
    listing, links = Listing(), set[str]()
    for spelling in inputs:
        storage, location = locate(spelling)
        if any(f"{location}/".startswith(f"{place}/") for place in output):
            raise UsageError(f"{location} is both input and output; choose another output")
        try:
            _add_input(listing, links, storage, location, output)
        except OSError as error:
            raise UsageError(f"cannot read {location}: {cause(error)}") from None
    if len(listing.barren) == len(inputs):  # Among others it does no harm, as in `run mirror/*`.
        raise _no_pages(listing.barren[0])
    targets = set()
    for location, target in _aliases(listing, links):
        if target in listing.sources or target in targets:
            del listing.sources[location]
            listing.skipped["link to another input"] += 1
        targets.add(target)
    return listing


def _aliases(listing: Listing, links: set[str]) -> list[tuple[str, str]]:
    """The files that are links or lie below one, each with its real path. A folder is resolved once."""
    real_folder, aliases = cache(os.path.realpath), []
    for location in listing.sources:
        folder, _, name = location.rpartition("/")
        if location in links:
            aliases.append((location, os.path.realpath(location)))
        elif folder.startswith("/") and real_folder(folder) != folder:
            aliases.append((location, os.path.join(real_folder(folder), name)))
    return aliases


def _add_input(listing: Listing, links: set[str], storage: Storage, location: str, output: frozenset[str]) -> None:
    top, entries, named = expand(storage, location, output)
    found = []
    sniff = named or _has_bare_parquet(storage, entries, top)
    for entry in entries:
        if source := _source(listing, storage, entry, top, named, sniff):
            found.append(source)
            if listing.sources.setdefault(source.location, source) is source:
                if entry.kind == "link":
                    links.add(source.location)
            elif named:
                listing.sources[source.location].walked = False
    if not found and location in listing.problems:
        raise UsageError(f"cannot read {location}: {listing.problems[location]}")
    # An input without pages may be a mount point with nothing mounted. It never means that its pages have gone.
    if not entries:
        raise _no_pages(location)
    if all(source.doubtful for source in found) and not any(map(_holds_page, found)):
        listing.unseen.append(top)
        listing.barren.append(location)
    parent = os.path.dirname(top)
    if named and found[0].is_page_file and host_of(os.path.basename(parent)):
        parent = os.path.dirname(parent)
    while is_partition(os.path.basename(parent)):
        parent = os.path.dirname(parent)
    listing.parents.append(parent if "://" in parent or "://" not in top else top)


def _no_pages(location: str) -> UsageError:
    return UsageError(f"no pages in {location}; htmlmill reads {', '.join(it.title for it in FORMATS.values())}")


def _source(listing: Listing, storage: Storage, entry: Entry, top: str, named: bool, sniff: bool) -> Source | None:
    name = entry.location.rpartition("/")[2]
    kind, reason = classify(name)
    if entry.kind in ("dangling", "unreadable", "special"):
        listing.unseen.append(entry.location)
        if entry.kind == "unreadable":
            listing.problems[entry.location] = entry.error
        elif entry.kind == "dangling" and kind not in (None, DOUBTFUL):
            listing.problems[entry.location] = "it is a link to nothing"
        else:
            listing.skipped["broken link or special file"] += 1
        return None
    if (sniff and kind == DOUBTFUL) or (named and kind is None) or (is_table(kind) and has_query(name)):
        try:
            kind = kind_by_content(name, _head(storage, entry.location))
        except OSError as error:
            listing.unseen.append(entry.location)
            listing.problems[entry.location] = cause(error)
            return None
    if is_table(kind) and not named and _BOOKKEEPING.search(entry.location.removeprefix(top)):
        kind, reason = None, "hidden file"
    if kind is None:
        listing.skipped[reason] += 1
        return None
    kind, doubtful = (PAGE_FILES, True) if kind == DOUBTFUL else (kind, False)
    return Source(storage, entry.location, kind, entry.size, entry.mtime, entry.ctime, not named, doubtful)


def _has_bare_parquet(storage: Storage, entries: list[Entry], top: str) -> bool:
    """Hive and Athena write Parquet files with no extension. The largest file without a telling name speaks for all."""
    for entry in sorted(entries, key=attrgetter("size"), reverse=True):
        if entry.size and classify(entry.location.rpartition("/")[2])[0] == DOUBTFUL:
            with suppress(OSError):
                if not _BOOKKEEPING.search(entry.location.removeprefix(top)):
                    return storage.read(entry.location, 4) == b"PAR1"
    return False


def _holds_page(source: Source) -> bool:
    return looks_like_html(_head(source.storage, source.location))


def _head(storage: Storage, location: str) -> bytes:
    with storage.open(location) as file:
        try:
            return first_bytes(file, SNIFF_BYTES)
        except Damaged:
            return b""
