"""A page's domain, and the settings that the config pins to it."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase

# Without a scheme, only a dotted name counts as a host, so that "about.html" and "/docs" name none.
_HOST = re.compile(
    r"""\s*(?:
        (?:[a-z][a-z0-9+.-]*:)?//(?:[^/?#\\]*@)?(\[[^\]/]*\]|[^/?#:\\\s]*)
      | (?![^/?#]*\.(?:[sx]?html?|php|aspx?|jsp)(?:[?#]|$))((?:[\w-]+\.)+[\w-]+\.?)(?::\d+)?(?:[/?#]|\s*$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class DomainRule:
    pattern: str
    encoding: str | None = None
    keep: str | None = None
    drop: str | None = None

    def matches(self, domain: str) -> bool:
        return fnmatchcase(domain, self.pattern) or fnmatchcase(domain, f"*.{self.pattern}")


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


def rule_for(domain: str | None, rules: tuple[DomainRule, ...]) -> DomainRule:
    """All the rules that match, merged. For each setting the longest pattern wins."""
    matching = [rule for rule in rules if domain and rule.matches(domain)]
    if not matching:
        return NO_RULE
    merged: dict[str, str] = {}
    for rule in sorted(matching, key=lambda rule: len(rule.pattern)):
        merged |= {key: value for key, value in vars(rule).items() if value}
    return DomainRule(**merged)
