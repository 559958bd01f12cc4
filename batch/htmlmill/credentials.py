"""The parameters of a URL that are credentials. Neither a page's links nor its `page_key` take them from its URL."""

import re

# Only names that can mean nothing else. Sites also number their pages with `key`, `code` and `token`.
_SECRET = (
    r"(?i:(?:access|auth)[_-]?token|api[_-]?key|client_secret|passw(?:or)?d|jsessionid|phpsessid|awsaccesskeyid"
    r"|x-(?:amz|goog)-(?:signature|credential|security-token))=[^&#]*"
)
Step = tuple[str, str, str]
"""A sign that the pattern may match, the pattern, and what takes its place. Both `re` and Arrow read the patterns."""
PARAMETER_STEPS: list[Step] = [
    (";", r"(?i);jsessionid=[^/?#]*", ""),
    ("&", f"&{_SECRET}", ""),
    ("=", rf"\?{_SECRET}&", "?"),
    ("=", rf"\?{_SECRET}", ""),
]
_ANY_SECRET = re.compile(f"[?&;]{_SECRET}")


def without_secret_parameters(url: str) -> str:
    if _ANY_SECRET.search(url):
        for _, pattern, replacement in PARAMETER_STEPS:
            url = re.sub(pattern, replacement, url)
    return url
