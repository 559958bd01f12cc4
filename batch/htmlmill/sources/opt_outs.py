"""What HTTP headers and a site's own files ask of those who use a crawl, as lines for later stages to parse."""

import codecs
import html
import json
import re
import string
from collections.abc import Callable, Iterable
from urllib.parse import quote

HEADERS = ("x-robots-tag", "tdm-reservation", "content-signal", "content-usage")
NOT_RESERVED = "tdm-reservation: 0"
MAX_RULES_BYTES = 4 << 20
_MAX_RULE_CHARACTERS = 64 << 10
_MAX_ROBOTS_TXT_BYTES = 500 << 10  # As much as RFC 9309 asks a crawler to read.
_ROBOTS_TXT_NAMES = {"user-agent", "allow", "disallow", "sitemap", *HEADERS[2:]}
_SHOWN_BY_A_BROWSER = re.compile(rb"(?is)(?:\s*<(?!pre\b)[^<>]*+>){0,20}\s*<pre\b[^<>]*+>([^<]*+)")
_TRAINING = re.compile(r"(?<![\w-])(?:ai-train|train-ai)\s*=\s*([yn])", re.IGNORECASE)
_WIDER_THAN_TRAINING = re.compile(r"(?<![\w-])(?:all|bots|tdm|ai)\s*=\s*([yn])", re.IGNORECASE)


def robots_lines(values_of: Callable[[str], Iterable[str]]) -> str | None:
    """A response's opt-out headers as lines, or None if it has none.

    `values_of` gives the values of one of the headers. A proxy joins those that repeat, as in `1, 1`.
    """
    lines = [*values_of("x-robots-tag")]
    reservations = {part.strip() for value in values_of("tdm-reservation") for part in value.split(",")}
    if reservations & {"1", "1.0", "true"}:
        lines.append("tdm-reservation")
    elif reservations & {"0", "0.0"}:
        lines.append(NOT_RESERVED)
    lines += (f"{name}: {value}" for name in HEADERS[2:] for value in values_of(name) if value)
    return "\n".join(lines) or None


def tdmrep_line(data: bytes) -> str | None:
    """A tdmrep.json's rules as one line, in order, since the first match counts (W3C's TDM Reservation Protocol)."""
    try:
        found = json.loads(data) if 0 < len(data) <= MAX_RULES_BYTES else []
    except (ValueError, RecursionError):
        return None
    rules, size = list[tuple[str, int]](), 0
    for rule in found if isinstance(found, list) else ():
        if isinstance(rule, dict) and isinstance(location := rule.get("location"), str):
            is_reserved = rule.get("tdm-reservation") in (1, "1")
            if (size := size + len(location) + 8) <= _MAX_RULE_CHARACTERS:
                rules.append((location.encode(errors="replace").decode(), int(is_reserved)))
            elif is_reserved:  # Past the limit, all that is left counts as reserved if any of it is.
                rules.append(("/", 1))
                break
    return f"tdmrep: {json.dumps(rules, separators=(',', ':'))}"


def robots_txt_line(data: bytes) -> str | None:
    """What a robots.txt says to all crawlers about training, as one line of rules like tdmrep.json's.

    It says so in Content-Signal and Content-Usage lines, which the IETF's draft-ietf-aipref-attach defines.
    """
    rules, names = set[tuple[str, int]](), set[str]()
    agents, is_in_rules = list[str](), False
    for line in data[:_MAX_ROBOTS_TXT_BYTES].decode("utf-8-sig", "replace").splitlines():
        name, _, value = (word.strip() for word in line.partition("#")[0].partition(":"))
        names.add(name.lower())
        if name.lower() == "user-agent":
            agents, is_in_rules = [*([] if is_in_rules else agents), value], False
        is_in_rules |= name.lower() in ("allow", "disallow", *HEADERS[2:])
        if name.lower() in HEADERS[2:] and (not agents or "*" in agents):
            path, preferences = [*value.split(maxsplit=1), ""][:2] if value.startswith("/") else ("", value)
            for choice in _TRAINING.findall(preferences) or _WIDER_THAN_TRAINING.findall(preferences):
                rules.add((path, int(choice.lower() == "n")))
    if any(names) and names.isdisjoint(_ROBOTS_TXT_NAMES):
        return None
    return f"robots.txt: {json.dumps(by_precedence(rules), separators=(',', ':'))}"


RULE_FILES = ("/.well-known/tdmrep.json", "/robots.txt")
"""The files in which a site sets rules for all its pages."""
RULE_FILE_URL = re.compile(rf"^[^/]*//[^/?#]*(?:{'|'.join(map(re.escape, RULE_FILES))})(?=[?#]|$)")
LIKE_A_RULE_FILE = r"(?i)(?:robots[^/?#]*\.txt|tdmrep[^/?#]*\.json)(?:[?#]|$)"
"""The names that such a file mostly keeps where a redirect leads to it."""
REDIRECT = "location: "
"""In place of its rules, a file that has moved has a line with this and the new URL."""
RULE_LINES = ("tdmrep: [", "robots.txt: [", REDIRECT)
"""How the lines for such files begin."""


def rule_file(path: str) -> str:
    """The one of RULE_FILES that a path or a URL ends in, or an empty string."""
    return next(filter(path.endswith, RULE_FILES)) if path.endswith(RULE_FILES) else ""


def rules_line(path: str, data: bytes) -> str | None:
    """A file's rules. None for what is no such file, as when a site that is down sends one notice for every URL."""
    if shown := _SHOWN_BY_A_BROWSER.match(data):
        data = html.unescape(shown[1].decode(errors="replace")).encode()
    name = rule_file(path)
    is_json = name.endswith(".json") if name else data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"[")
    return tdmrep_line(data) if is_json else robots_txt_line(data)


def by_precedence(rules: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    """Sorts robots.txt's rules: the longest first, in encoded bytes (RFC 9309, 2.2.2), and in a tie the stricter."""
    return sorted(rules, key=lambda rule: (-len(quote(rule[0], safe=string.punctuation)), -rule[1], rule[0]))
