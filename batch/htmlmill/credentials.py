"""The parameters of a URL that are credentials. Neither a page's links nor its `page_key` take them from its URL."""

import re

# Only names that can mean nothing else. Sites also number their pages with `key`, `code` and `token`.
_NAME = (
    r"(?i:(?:access|auth)[_-]?token|api[_-]?key|client_secret|passw(?:or)?d|jsessionid|phpsessid|awsaccesskeyid"
    r"|x-(?:amz|goog)-(?:signature|credential|security-token))="
)
Step = tuple[str, str, str]
"""A sign that the pattern may match, the pattern, and what takes its place."""
# Both Arrow and `re` read these, and `re` backtracks, so one that can fail after the value is anchored. Some forums
# part their parameters with semicolons, and what follows one may be all that tells their pages apart.
PARAMETER_STEPS: list[Step] = [
    ("&", f"&(?:amp;)?{_NAME}[^&;#]*", ""),
    (";", f";{_NAME}[^&;#/?]*", ""),
    ("=", rf"^([^?]*\?){_NAME}[^&;#]*(?:&amp;|[&;])", r"\1"),
    ("=", rf"\?{_NAME}[^&;#]*", ""),
]
_ANY_SECRET = re.compile(f"[?&;]{_NAME}")
_PARAMETERS = re.compile("[?;].*", re.DOTALL)


def without_secret_parameters(url: str) -> str:
    return _PARAMETERS.sub(lambda it: _without_secrets(it[0]), url) if _ANY_SECRET.search(url) else url


def _without_secrets(parameters: str) -> str:
    for _, pattern, replacement in PARAMETER_STEPS:
        parameters = re.sub(pattern, replacement, parameters)
    return parameters
