"""A page's key: the one spelling of all the URLs that name it, which is still a URL that works.

Users store keys, so a change here needs a line in the changelog. The rules are those of RFC 3986, section 6.2.
"""

import re
import string
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import search
from htmlmill.urls.hosts import domain_of, unicode_host
from htmlmill.urls.secrets import (
    MAY_HOLD_SECRETS,
    SIGNS_OF_SECRETS,
    edit_parameters,
    without_login,
    without_secret_parameters,
)

# Parameters that say where a visitor came from, and never which page is meant.
_TRACKING = (
    r"(?:utm|mtm|hsa)_\w+|gclid|gclsrc|dclid|[gw]braid|gad_(?:source|campaignid)|srsltid|_ga|_gl|fbclid|igshid|msclkid"
    r"|ys?clid|t[tw]clid|li_fat_id|mc_[ce]id|_hsenc|_hsmi|mkt_tok|pk_(?:campaign|kwd|source|medium)"
)
_is_tracking = re.compile(_TRACKING, re.IGNORECASE).fullmatch

_PARTS = re.compile(r"((?:[a-z][a-z0-9+.-]*:)?//)?([^/?]*?)(?::(\d*))?(/[^?]*)?(\?.*)?", re.IGNORECASE | re.DOTALL)
_DEFAULT_PORTS = {"http://": "80", "https://": "443", "ftp://": "21"}
_ROUTE = re.compile(r"(?:!/?|/)[^#/?][^#]*")  # A script shows another page for each of these fragments.
# RFC 2396 counted the five marks as unreserved too, and browsers and crawlers still differ in escaping them.
_UNRESERVED = f"{string.ascii_letters}{string.digits}-._~!'()*"
_TO_RESPELL = re.compile(r"%[0-9a-fA-F]{2}|[^\w\-.~!'()*$&+,;=:@/?%]+", re.ASCII)

# Most URLs are keys as they stand. Arrow finds those at a tenth of the cost.
_CHARACTER = r"(?:[\w\-.~!'()*$&+,;=:/]|%[89A-F][0-9A-F]|%2[0BCF]|%3[ADF])"
_PLAIN = rf"^https?://[a-z0-9.-]*[a-z0-9]/{_CHARACTER}*(?:\?{_CHARACTER}+)?$"
_NOT_PLAIN = rf"/\.|(?i:[?&;](?:{_TRACKING})=)|{MAY_HOLD_SECRETS}"
_SIGNS_OF_NOT_PLAIN = ("/.", *SIGNS_OF_SECRETS)


def page_key(url: str) -> str:
    """A URL's key. Empty if the URL holds nothing but a fragment."""
    address, _, fragment = without_login(url.strip(string.whitespace)).partition("#")
    route = f"#{_without_parameters(respelled(match[0]))}" if (match := _ROUTE.match(fragment)) else ""
    parts = _PARTS.fullmatch(address)
    if not parts or not parts[2] or not domain_of(address):  # A path, a URN or the like has no rules of spelling.
        return address and _without_parameters(address) + route
    scheme, port = (parts[1] or "").lower(), parts[3] or ""
    port = "" if port == _DEFAULT_PORTS.get(scheme, "") else port
    rest = _without_parameters(_without_dots(respelled(parts[4] or "/")) + respelled(parts[5] or ""))
    path, _, query = respelled(rest).partition("?")
    return f"{scheme}{ascii_host(parts[2])}{port and ':'}{port}{path}{query and '?'}{query}{route}"


def _without_parameters(url: str) -> str:
    """A URL without the parameters that are secret or only track a visitor."""
    return without_secret_parameters(edit_parameters(url, lambda name, value: None if _is_tracking(name) else value))


def page_keys(urls: pa.Array) -> pa.Array:
    """The `page_key` of each URL, or null where it gives none."""
    is_plain = pc.and_not(pc.match_substring_regex(urls, _PLAIN), search(urls, _NOT_PLAIN, _SIGNS_OF_NOT_PLAIN))
    is_odd = pc.invert(is_plain).fill_null(False)
    if not is_odd.true_count:
        return urls
    keys = [page_key(url.decode(errors="replace")) or None for url in urls.filter(is_odd).cast(pa.binary()).to_pylist()]
    return pc.replace_with_mask(urls, is_odd, pa.array(keys, pa.string()))


def loose_keys(keys: pa.Array) -> pa.Array:
    """Keys without the scheme, `www.` and the slash that ends the path, so that those that differ only so are equal."""
    for start in ("https://", "http://", "//", "www."):
        keys = without_start(keys, start)
    return pc.replace_substring(pc.ascii_rtrim(keys, "/"), "/?", "?", max_replacements=1)


def without_start(texts: pa.Array, start: str) -> pa.Array:
    has_it = pc.starts_with(texts, start)
    if not has_it.true_count:
        return texts
    return pc.if_else(has_it, pc.binary_slice(texts.view(pa.binary()), len(start), 2**31).view(pa.string()), texts)


def path_pattern(rule: str) -> str:
    """A rule of robots.txt for RE2: a path's start, where `*` stands for anything and a last `$` for the end.

    `%2A` and `%24` are those characters themselves (RFC 9309, 2.2.3).
    """
    parts = [respelled(part).replace("%24", "$") for part in rule.removesuffix("$").split("*")]
    pattern = ".*".join(map(re.escape, parts)).replace(r"\$", r"(?:\$|%24)")
    return f"^{pattern}$" if rule.endswith("$") else f"^{pattern}"


def respelled(text: str) -> str:
    """Part of a URL with its percent-encoding normalized."""
    return _TO_RESPELL.sub(_one_spelling, text)


def _one_spelling(match: re.Match[str]) -> str:
    if match[0][0] != "%":
        return quote(match[0], errors="replace")
    character = chr(int(match[0][1:], 16))
    return character if character in _UNRESERVED else match[0].upper()


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path
    kept: list[str] = []
    names = path.split("/")[1:]
    for name in names:
        if name == "..":
            del kept[-1:]
        elif name != ".":
            kept.append(name)
    if names[-1] in (".", ".."):  # It names a folder, so the path ends in a slash.
        kept.append("")
    return "/" + "/".join(kept)


def ascii_host(host: str) -> str:
    if host.isascii() and "%" not in host:
        return host.lower().rstrip(".")
    labels = unicode_host(host.lower()).rstrip(".").split(".")
    return ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
