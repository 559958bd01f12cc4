"""`robots`: what a page and its HTTP headers ask of crawlers and of those who use their crawls."""

import re
from functools import lru_cache

_WITH_VALUES = ("max-", "unavailable")  # Their starts, so that a misspelt one is not taken for a crawler's name.
_UNAVAILABLE = re.compile(r"(unavailable_after\s*:\s*[a-z]+),")  # The comma after a day's name ends no directive.
_MISSING_COMMA = re.compile(r"(?<=[^\s:])\s+(?=max-|unavailable_after|no(?!v))")  # "Nov" is a month.
_MAX_CHARACTERS = 10_000


def directives(headers: str, metas: str = "") -> list[str] | None:
    """Both have one on each line. What is meant for one crawler keeps its name in front."""
    return list(_parse(f"{headers[:_MAX_CHARACTERS]}\n{metas[:_MAX_CHARACTERS]}")) or None


@lru_cache(maxsize=256)
def _parse(declared: str) -> tuple[str, ...]:
    found = []
    for line in declared.lower().splitlines():
        agent = ""
        for part in re.split("[,;]", _MISSING_COMMA.sub(",", _UNAVAILABLE.sub(r"\1", line))):
            name, colon, rest = (it.strip() for it in part.partition(":"))
            if colon and not name.startswith(_WITH_VALUES):
                agent = "" if name in ("*", "robots", "all") else f"{name}:"
                name, colon, rest = (it.strip() for it in rest.partition(":"))
            found += [f"{agent}{name}:{rest}"] if colon else [agent + word for word in name.split()]
    return tuple(dict.fromkeys(found))
