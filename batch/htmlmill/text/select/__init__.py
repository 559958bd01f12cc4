"""Decides which elements --keep and --drop match."""

from functools import lru_cache

from htmlmill.text.select.selection import Selection


@lru_cache(maxsize=4096)
def selection_of(keep: str | None, drop: str | None) -> Selection | None:
    """What TextConverter takes for a pair of selectors that have passed compile_selector. None if there are none."""
    return Selection(keep, drop) if keep or drop else None
