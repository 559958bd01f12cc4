"""`robots`: what a page and its HTTP headers ask of crawlers and of those who use their crawls."""

import re
from functools import lru_cache

OPT_OUTS = ("noai", "tdm-reservation", "ai-train=no", "train-ai=n")
"""The directives that forbid training on a page."""
NO_RESERVATION = "tdm-reservation:0"
"""With this a page overrides its site's tdmrep.json."""
NO_SEARCH = ("noindex", "search=no", "search=n")

# Their starts, so that a misspelt one is not taken for a crawler's name.
_WITH_VALUES = ("max-", "unavailable", "crawl-delay", "revisit-after", "request-rate", "visit-time")
_UNAVAILABLE = re.compile(r"(unavailable_after\s*:\s*[a-z]+),")  # The comma after a day's name ends no directive.
_MISSING_COMMA = re.compile(r"(?<=[^\s:])\s+(?=max-|unavailable_after|no(?!v))")  # "Nov" is a month.
_USAGE_HEADER = re.compile(r"\s*content-(?:signal|usage)\s*:(.*)")
_PREFERENCE = re.compile(r'(?:^|[,\s])([a-z][\w-]*)\s*=\s*"?(\w+)')
# In the IETF's drafts these categories include training, unless that has a preference of its own.
_WIDER_THAN_TRAINING = ("all", "bots", "tdm", "ai")
_MAX_CHARACTERS = 10_000


def directives(headers: str, metas: str = "") -> list[str] | None:
    """Both have one on each line. What is meant for one crawler keeps its name in front."""
    return list(_parse(f"{headers[:_MAX_CHARACTERS]}\n{metas[:_MAX_CHARACTERS]}")) or None


@lru_cache(maxsize=256)
def _parse(declared: str) -> tuple[str, ...]:
    found = []
    for line in declared.lower().splitlines():
        found += _preferences(usage[1]) if (usage := _USAGE_HEADER.match(line)) else _robots_tag(line)
    return tuple(dict.fromkeys(found))


def _robots_tag(line: str) -> list[str]:
    found, agent = list[str](), ""
    for part in re.split("[,;]", _MISSING_COMMA.sub(",", _UNAVAILABLE.sub(r"\1", line))):
        name, colon, rest = (piece.strip() for piece in part.partition(":"))
        # A crawler's name is followed by a directive, and no directive is a number.
        if colon and not name.startswith(_WITH_VALUES) and not rest[:1].isdigit():
            agent = "" if name in ("*", "robots", "all") else f"{name}:"
            name, colon, rest = (piece.strip() for piece in rest.partition(":"))
        if (name, rest) == ("tdm-reservation", "1"):
            colon = ""
        words = [f"{name}:{rest}"] if colon else [word for word in name.split() if not word.isdigit()]
        found += (
            agent + directive for word in words for directive in (["noindex", "nofollow"] if word == "none" else [word])
        )
    return found


def _preferences(value: str) -> list[str]:
    """Of Content-Signal, such as `ai-train=no`, or of Content-Usage, such as `train-ai=n`."""
    stated = dict(_PREFERENCE.findall(value))
    if any(stated.get(use) == "n" for use in _WIDER_THAN_TRAINING):
        stated.setdefault("train-ai", "n")
    for name, no in (("ai-train", "no"), ("train-ai", "n")):  # Sites mix up the two vocabularies' values.
        if stated.get(name) in ("n", "no"):
            stated[name] = no
    return [f"{name}={answer}" for name, answer in stated.items()]
