"""The settings that the config pins to a host, or to a path on it: the tables under `[domains]`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from htmlmill.urls.hosts import unicode_host

_WILDCARD = re.compile(r"[*?[\]]")
_BEFORE_THE_PATH = re.compile(r"(?:(?:[a-z][a-z0-9+.-]*:)?//)?[^/?#]*")
_END_OF_A_NAME = re.compile(r"[/?#&;]|\Z")
_REMEMBERED_DOMAINS = 10_000


@dataclass(frozen=True)
class DomainRule:
    pattern: str
    """A host or a glob for hosts, and perhaps a slash and the start of a path."""
    encoding: str | None = None
    keep: str | None = None
    drop: str | None = None
    content: str | None = None


Matching = tuple[DomainRule, ...]
"""The rules for a page, the most specific last: that with the longest path, and then that with the longest host."""


class DomainRules:
    """Finds a page's rules without trying them all: each is filed under the rarest label that its hosts must have."""

    def __init__(self, rules: tuple[DomainRule, ...]) -> None:
        self._filed: dict[str, list[tuple[str, str, DomainRule]]] = defaultdict(list)
        hosts = [_host_of(rule.pattern) for rule in rules]
        labels = [[label for label in host.split(".") if not _WILDCARD.search(label)] for host in hosts]
        uses = Counter(label for own in labels for label in own)
        for host, rule, own in zip(hosts, rules, labels, strict=True):
            path = _path_of(f"http://host/{rule.pattern.partition('/')[2]}").rstrip("/") if "/" in rule.pattern else ""
            self._filed[min(own, key=uses.__getitem__, default="")].append((host, path, rule))
        self._of_domain = lru_cache(_REMEMBERED_DOMAINS)(self._by_path)

    def matching(self, domain: str | None, url: str | None) -> Matching:
        plain, globs, longest = self._of_domain(domain)
        if not (longest and url):
            return plain[""]
        path = _path_of(url)
        starts = [start for start in _starts(path, longest) if start in plain]
        starts += [glob for glob in globs if fnmatchcase(path, glob.replace("?", "[?]") + "*")]
        shortest_first = sorted({"", *starts}, key=lambda start: (len(start), start))
        return tuple(rule for start in shortest_first for rule in plain[start])

    def _by_path(self, domain: str | None) -> tuple[dict[str, Matching], list[str], int]:
        """A domain's rules by their paths, those paths that have a star, and the length of the longest."""
        host, by_path = unicode_host(domain or ""), {"": Matching()}
        candidates = (filed for label in {"", *host.split(".")} for filed in self._filed.get(label, ()))
        matching = (filed for filed in candidates if host and _matches(host, filed[0]))
        for _, path, rule in sorted(matching, key=lambda filed: (len(filed[0]), filed[2].pattern)):
            by_path[path] = (*by_path.get(path, ()), rule)
        return by_path, [start for start in by_path if "*" in start], max(map(len, by_path))


def merged(rules: Matching) -> DomainRule:
    """Several rules as one. For each setting the most specific rule that has it wins."""
    return DomainRule(**{"pattern": ""} | {key: value for rule in rules for key, value in vars(rule).items() if value})


def fixed_ending(pattern: str) -> str:
    """The labels that all of a pattern's hosts end with. Empty for one such as `shop.*`."""
    host = _host_of(pattern)
    return _WILDCARD.split(host)[-1].partition(".")[2] if _WILDCARD.search(host) else host


def endings(domain: str) -> Iterator[str]:
    """All that the `fixed_ending` of a rule for this domain can be."""
    host = unicode_host(domain)
    while host:
        yield host
        host = host.partition(".")[2]


def _host_of(pattern: str) -> str:
    return unicode_host(pattern.partition("/")[0])


def _path_of(url: str) -> str:
    """A URL's path and query, in the one spelling that lists of URLs are compared in."""
    from htmlmill.urls.keys import page_key  # It imports Arrow, which converting one page otherwise does without.

    return _BEFORE_THE_PATH.sub("", page_key(url).lower(), count=1)


def _starts(path: str, longest: int) -> Iterator[str]:
    """A path's prefixes that end with a whole name: `/~ann` is not meant for `/~anna` or `/~ann-lee`."""
    return (path[: end.start()] for end in _END_OF_A_NAME.finditer(path[: longest + 1]))


def _matches(host: str, pattern: str) -> bool:
    plain = pattern.removeprefix("*.")
    if not _WILDCARD.search(plain):  # Most patterns need no regular expression, which is slow to compile.
        return host == pattern or host.endswith(f".{plain}")
    return fnmatchcase(host, pattern) or fnmatchcase(host, f"*.{pattern}")
