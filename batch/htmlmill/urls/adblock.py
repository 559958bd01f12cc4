"""What a rule in Adblock's syntax says about a page itself, as opposed to the scripts and images that a page loads."""

import re
from typing import NamedTuple

from htmlmill.urls.keys import ascii_host, respelled

_PAGE_TYPES = {"all", "doc", "document"}
_OTHER_TYPES = set(
    "script image stylesheet css object xmlhttprequest xhr subdocument frame ping websocket webrtc font media other "
    "popup".split()
)
# A page is never a third party to itself.
_HARMLESS_OPTIONS = {"", "important", "match-case", "~third-party", "~3p", "first-party", "1p"}
_KNOWN_OPTIONS = _PAGE_TYPES | _OTHER_TYPES | _HARMLESS_OPTIONS | {"third-party", "3p", "domain", "badfilter"}
_ANCHORED = re.compile(r"(?P<start>\|\||\|(?:[a-z]+://)?)(?P<host>[^/^|:?]*)(?P<port>:\d+)?(?P<rest>.*?)(?P<end>\|?)")
_SIGNS = {"*": ".*", "^": r"(?:[^\w.%-]|$)"}
_SCHEME = "[a-z]+://"


class Rule(NamedTuple):
    host: str
    """The host that all the rule's URLs are on, or below. Empty if there is no such host."""
    pattern: str
    """An RE2 pattern that matches a page's key in lower case."""


def for_pages(line: str) -> str:
    """A line without its options. Empty if those confine it to what is no page."""
    rule, sign, written = line.rpartition("$")
    options = set(written.split(","))
    first = written.partition(",")[0].partition("=")[0].removeprefix("~")
    if not sign or not (line.startswith("|") or (first and first in _KNOWN_OPTIONS)):  # A URL may have a `$` too.
        return line
    others = options - _PAGE_TYPES - _HARMLESS_OPTIONS - {f"~{name}" for name in _OTHER_TYPES}
    if options & _PAGE_TYPES:
        others -= _OTHER_TYPES
    return "" if others else rule


def parse(line: str) -> Rule | str | None:
    """Parses a rule that starts with `|`. One for a whole host gives just that host, and a meaningless one None."""
    if not (parts := _ANCHORED.fullmatch(line)) or not parts["host"].strip("*.") or re.search(r"\s", line):
        return None
    start, host, rest = parts["start"], ascii_host(parts["host"]), parts["rest"]
    if start == "||" and not parts["port"] and rest.rstrip("*") in ("", "^", "/") and (not parts["end"] or rest == "^"):
        return host
    before = rf"{_SCHEME}(?:[^/?#]*\.)?" if start == "||" else start[1:] or _SCHEME
    port = "" if parts["port"] in (":80", ":443") else parts["port"] or r"(?::\d+)?"
    path = "".join(_SIGNS.get(piece) or re.escape(respelled(piece).lower()) for piece in re.split(r"([*^])", rest))
    name = ".*".join(map(re.escape, host.split("*")))
    return Rule("" if "*" in host else host, f"^{before}{name}{port}{path or '/'}{'$' if parts['end'] else ''}")
