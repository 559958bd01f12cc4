"""--exclude: which files and folders a glob leaves out."""

import os
from collections.abc import Callable, Sequence
from functools import cache

from htmlmill.sources.listing.expand import fits

_START = "/"  # No name can be this, so it ties a pattern to where a path starts.


def excluder(globs: Sequence[str], top: str) -> Callable[[str], bool]:
    """A glob may match the end of a path, from the input's own name down. One that begins with a slash starts below
    the input instead. Any glob with a slash may also be a path as the shell would take it."""
    globs = [glob.rstrip("/").removesuffix("/**") for glob in globs]
    inside = [_backwards(glob) + [_START] * glob.startswith("/") for glob in globs]
    paths = [it if "://" in it else os.path.realpath(os.path.expanduser(it)) for it in globs if "/" in it]
    whole, depth = [[*_backwards(path), _START] for path in paths], len(_backwards(top))

    def matches(location: str) -> bool:
        names = _backwards(location)
        below = len(names) - depth
        ends = {True: [*names[:below], _START], False: names[: below + 1]}
        is_inside = any(fits(ends[pattern[-1] == _START], pattern) for pattern in inside)
        return is_inside or any(fits([*names, _START], pattern) for pattern in whole)

    def is_excluded(location: str) -> bool:
        is_in_input = bool(globs) and len(location) >= max(len(top), 1)
        return is_in_input and (is_folder_excluded(location.rpartition("/")[0]) or matches(location))

    is_folder_excluded = cache(is_excluded)
    return is_excluded


def _backwards(path: str) -> list[str]:
    return [name for name in reversed(path.split("/")) if name]
