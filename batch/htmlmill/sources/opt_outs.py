"""What HTTP headers and a site's tdmrep.json ask of those who use a crawl, as lines for rows/robots.py to parse."""

import json
from collections.abc import Callable, Iterable

HEADERS = ("x-robots-tag", "tdm-reservation", "content-signal", "content-usage")
TDMREP = "/.well-known/tdmrep.json"
MAX_TDMREP_BYTES = 4 << 20
_MAX_RULE_CHARACTERS = 64 << 10


def robots_lines(values_of: Callable[[str], Iterable[str]]) -> str | None:
    """`values_of` gives the values of one of the headers. A proxy joins those that repeat, as in `1, 1`."""
    lines = [*values_of("x-robots-tag")]
    if any(part.strip() in ("1", "1.0") for value in values_of("tdm-reservation") for part in value.split(",")):
        lines.append("tdm-reservation")
    lines += (f"{name}: {value}" for name in HEADERS[2:] for value in values_of(name) if value)
    return "\n".join(lines) or None


def tdmrep_line(data: bytes) -> str:
    """The file's rules in their order, since the first that matches counts (W3C's TDM Reservation Protocol)."""
    try:
        found = json.loads(data) if len(data) <= MAX_TDMREP_BYTES else []
    except (ValueError, RecursionError):
        found = []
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
