"""A page's domain."""

import re
import unicodedata
from contextlib import suppress

from htmlmill.urls.secrets import LOGIN

# Without a scheme, only a dotted name counts as a host, so that "about.html" and "/docs" name none.
_HOST = re.compile(
    rf"""\s*(?:
        (?:[a-z][a-z0-9+.-]*:)?//{LOGIN}(\[[^\]/]*\]|[^/?#:\\\s]*)
      | (?![^/?#]*\.(?:[sx]?html?|php|aspx?|jsp)(?:[?#]|$))((?:[\w-]+\.)+[\w-]+\.?)(?::\d+)?(?:[/?#]|\s*$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def host_name(host: str) -> str:
    return host.lower().strip(".")


def domain_of(url: str | None) -> str | None:
    match = _HOST.match(url) if url else None
    if not match:
        return None
    return host_name(match[1] or match[2] or "") or None


def absolute_url(url: str | None) -> str:
    """What a page's links resolve against, or "". A URL that names a host but no scheme is taken as http."""
    match = _HOST.match(url) if url else None
    if not url or not match:
        return ""
    url = url.strip()
    return f"http://{url.removeprefix('//')}" if match[2] or url.startswith("//") else url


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
