"""A page's domain, and the settings that the config pins to it."""

import re
import unicodedata
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase

from htmlmill.urls.secrets import LOGIN

# Without a scheme, only a dotted name counts as a host, so that "about.html" and "/docs" name none.
_HOST = re.compile(
    rf"""\s*(?:
        (?:[a-z][a-z0-9+.-]*:)?//{LOGIN}(\[[^\]/]*\]|[^/?#:\\\s]*)
      | (?![^/?#]*\.(?:[sx]?html?|php|aspx?|jsp)(?:[?#]|$))((?:[\w-]+\.)+[\w-]+\.?)(?::\d+)?(?:[/?#]|\s*$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_WILDCARD = re.compile(r"[*?[\]]")


@dataclass(frozen=True)
class DomainRule:
    pattern: str
    encoding: str | None = None
    keep: str | None = None
    drop: str | None = None
    content: str | None = None


NO_RULE = DomainRule("")


def host_name(host: str) -> str:
    return host.lower().strip(".")


def domain_of(url: str | None) -> str | None:
    match = _HOST.match(url) if url else None
    return host_name(match[1] or match[2] or "") or None if match else None


def absolute_url(url: str | None) -> str:
    """What a page's links resolve against, or "". A URL that names a host but no scheme is taken as http."""
    match = _HOST.match(url) if url else None
    if not url or not match:
        return ""
    url = url.strip()
    return f"http://{url.removeprefix('//')}" if match[2] or url.startswith("//") else url


class DomainRules:
    """Finds a domain's rules without trying them all: each is filed under the rarest label that its hosts must have."""

    def __init__(self, rules: tuple[DomainRule, ...]) -> None:
        self._filed: dict[str, list[tuple[str, DomainRule]]] = defaultdict(list)
        patterns = [(unicode_host(rule.pattern), rule) for rule in rules]
        labels = [[it for it in pattern.split(".") if not _WILDCARD.search(it)] for pattern, _ in patterns]
        uses = Counter(label for its in labels for label in its)
        for (pattern, rule), its in zip(patterns, labels, strict=True):
            self._filed[min(its, key=uses.__getitem__, default="")].append((pattern, rule))

    def merged_for(self, domain: str | None) -> DomainRule:
        """All the rules that match, merged. For each setting the longest pattern wins."""
        if not domain or not self._filed:
            return NO_RULE
        host, merged = unicode_host(domain), dict[str, str]()
        candidates = (it for label in {"", *host.split(".")} for it in self._filed.get(label, ()))
        matching = (it for it in candidates if _matches(host, it[0]))
        for _, rule in sorted(matching, key=lambda it: (len(it[0]), it[1].pattern)):
            merged |= {key: value for key, value in vars(rule).items() if value}
        return DomainRule(**merged) if merged else NO_RULE


def unicode_host(host: str) -> str:
    """One spelling for an international name, whether it came in Punycode, percent-encoded or as letters."""
    if host.isascii() and "xn--" not in host and "%" not in host:
        return host
    from urllib.parse import unquote

    labels = unicodedata.normalize("NFKC", unquote(host)).lower().replace("。", ".").split(".")
    for index, label in enumerate(labels):
        if label.startswith("xn--"):
            with suppress(UnicodeError):
                labels[index] = label[4:].encode().decode("punycode")
    return ".".join(labels)


def _matches(host: str, pattern: str) -> bool:
    plain = pattern.removeprefix("*.")
    if not _WILDCARD.search(plain):  # Most patterns need no regular expression, which is slow to compile.
        return host == pattern or host.endswith(f".{plain}")
    return fnmatchcase(host, pattern) or fnmatchcase(host, f"*.{pattern}")
