"""Globs: the entries that an input stands for, and those that --exclude leaves out."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from htmlmill.errors import UsageError
from htmlmill.storage import Entry, Storage

_WILDCARD = re.compile(r"[*?[]")
_START = "/"  # No name can be this, so it ties a pattern to where a path starts.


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


def excluder(globs: Sequence[str], top: str) -> Callable[[str], bool]:
    """Gives a test of whether the globs cover a location under the input `top`.

    A glob may match the end of a path, from the input's own name down. One that begins with a slash starts below
    the input instead. Any glob with a slash may also be a path as the shell would take it.
    """
    globs = [glob.rstrip("/").removesuffix("/**") for glob in globs]
    inside = [[*_backwards(glob), _START] if glob.startswith("/") else _backwards(glob) for glob in globs]
    paths = [glob if "://" in glob else os.path.realpath(os.path.expanduser(glob)) for glob in globs if "/" in glob]
    whole, depth = [[*_backwards(path), _START] for path in paths], len(_backwards(top))

    def matches(location: str) -> bool:
        names = _backwards(location)
        below = len(names) - depth
        below_the_input, with_the_input = [*names[:below], _START], names[: below + 1]
        is_inside = any(
            fits(below_the_input if pattern[-1] == _START else with_the_input, pattern) for pattern in inside
        )
        return is_inside or any(fits([*names, _START], pattern) for pattern in whole)

    def is_excluded(location: str) -> bool:
        is_in_input = bool(globs) and len(location) >= max(len(top), 1)
        return is_in_input and (is_folder_excluded(location.rpartition("/")[0]) or matches(location))

    is_folder_excluded = cache(is_excluded)
    return is_excluded


def _backwards(path: str) -> list[str]:
    return [name for name in reversed(path.split("/")) if name]
