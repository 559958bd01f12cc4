"""--exclude: a glob leaves out each file or folder whose path ends with a match, from the input's own name down."""

import os
from collections.abc import Callable, Sequence
from functools import cache

from htmlmill.sources.listing.expand import fits


def excluder(globs: Sequence[str], top: str) -> Callable[[str], bool]:
    """A glob that begins with a slash is an absolute path, or else starts at the input."""
    spellings = [os.path.expanduser(glob).removeprefix("./").rstrip("/") for glob in globs]
    patterns = [[name for name in it.split("/")[::-1] if name] for it in spellings]
    depth = len([name for name in top.split("/") if name])

    def matches(location: str) -> bool:
        names = [name for name in location.split("/")[::-1] if name]
        for spelling, pattern in zip(spellings, patterns, strict=True):
            if not spelling.startswith("/"):
                if fits(names, pattern):
                    return True
            elif fits([*names, "/"], [*pattern, "/"]) or fits([*names[: len(names) - depth], "/"], [*pattern, "/"]):
                return True
        return False

    def is_excluded(location: str) -> bool:
        return len(location) >= max(len(top), 1) and (
            is_folder_excluded(location.rpartition("/")[0]) or matches(location)
        )

    is_folder_excluded = cache(is_excluded)
    return is_excluded
