"""One input, which may be a file, a folder or a glob, as the entries that it stands for."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from htmlmill.errors import UsageError
from htmlmill.storage import Entry, Storage

_WILDCARD = re.compile(r"[*?[]")


def expand(storage: Storage, location: str, output: frozenset[str]) -> tuple[str, list[Entry], bool]:
    """The file or folder that an input starts from, its entries, and whether it names a single file."""
    entry = storage.stat(location)
    if entry and entry.kind == "folder":
        return location, sorted(storage.walk(location, output)), False
    if entry and entry.kind == "special":
        raise UsageError(f"{location} is not a regular file or a folder; save it to a file first")
    if entry:
        return location, [entry], True
    if not _WILDCARD.search(location):
        raise UsageError(f"{location} does not exist")
    top = location
    while _WILDCARD.search(top) and not storage.stat(top):
        top = os.path.dirname(top)
    pattern = location.removeprefix(top).strip("/").split("/")
    if not (entries := sorted(set(_matches(storage, top, pattern, output)))):
        raise UsageError(f"nothing matches {location}")
    return top, entries, False


def _matches(storage: Storage, folder: str, pattern: list[str], output: frozenset[str]) -> Iterator[Entry]:
    """The files that match the rest of a glob, and those in folders that match. Only `**` lists a whole tree."""
    if "**" in pattern[:1] or not pattern:
        for entry in storage.walk(folder, output):
            if entry.kind == "unreadable" or fits(entry.location.removeprefix(folder).strip("/").split("/"), pattern):
                yield entry
        return
    for name in storage.names(folder):
        location = f"{folder.rstrip('/')}/{name}"
        if fits([name], pattern[:1]) and location not in output:
            entry = storage.stat(location) or Entry(location, "dangling")
            if entry.kind == "folder":
                yield from _matches(storage, location, pattern[1:], output)
            elif len(pattern) == 1 or entry.kind in ("dangling", "unreadable"):
                yield entry


def fits(names: list[str], pattern: list[str]) -> bool:
    """Whether the names begin with a match."""
    if not pattern or not names:
        return not pattern
    if pattern[0] == "**":
        return fits(names, pattern[1:]) or fits(names[1:], pattern)
    return fnmatchcase(names[0], pattern[0]) and fits(names[1:], pattern[1:])
