"""Checks for option values. Each takes a value as a flag, a TOML file or a keyword gives it."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from htmlmill.errors import UsageError
from htmlmill.urls.hosts import host_name
from htmlmill.urls.rules import DomainRule

QUALITY_SETS = ["gopher", "c4", "fineweb"]
Thresholds = Mapping[str, Mapping[str, float | None]]
"""By language, with "" for all, and by rule."""

_UNITS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}
_SHORTEST_EXPIRY_HOURS = 12
_MAX_SIZE = 1 << 62  # Compiled code holds sizes in 64 bits.


def suggestion(word: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    return "".join(f"; did you mean {match!r}?" for match in get_close_matches(word.lower(), list(known), 1, 0.5))


def one_of(choices: list[str]) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise UsageError(f"expected {' or '.join(choices)}, got {value!r}")
        return choice

    return parse


def some_of(choices: list[str]) -> Callable[[Any], tuple[str, ...]]:
    """A parser for several of the choices, given as for `names`. An empty string means none."""
    return lambda value: tuple(sorted(set(map(one_of(choices), names(value)))))


def boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"expected true or false, got {value!r}")
    return value


def name(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise UsageError(f"expected some text, got {value!r}")
    return value


def names(value: Any) -> tuple[str, ...]:
    """Sorted names, from a list or from one string with commas. Their order means nothing."""
    words = value.split(",") if isinstance(value, str) else value
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise UsageError(f"expected names such as a,b or a list of them, got {value!r}")
    return tuple(sorted({word.strip() for word in words} - {""}))


def columns(value: Any) -> str:
    """Column names, from a list or one string with commas. They stay a string, as stored outputs' recipes have it."""
    return name(",".join(map(name, value)) if isinstance(value, list | tuple) else value)


def languages(value: Any) -> tuple[str, ...]:
    """One or more language codes. An empty list is more likely an unset variable than a wish for none, or for all."""
    if not (codes := names(value)):
        raise UsageError(f"expected language codes such as en,de, got {value!r}")
    return tuple(sorted({code.lower() for code in codes}))


def thresholds(value: Any) -> Thresholds:
    """A table of rules, in which a table for a language may stand."""
    if not isinstance(value, Mapping):
        raise UsageError("expected a table [thresholds] with lines such as gopher_few_words = 20")
    tables = {key.lower(): table for key, table in value.items() if isinstance(table, Mapping)}
    tables[""] = {key: limit for key, limit in value.items() if not isinstance(limit, Mapping)}
    return {
        language: {rule: _limit(rule, limit) for rule, limit in table.items()} for language, table in tables.items()
    }


def _limit(rule: str, value: Any) -> float | None:
    if value is False:
        return None
    if isinstance(value, str) and value.endswith("%"):
        return share(value)
    if isinstance(value, bool) or not isinstance(value, int | float) or not value >= 0:
        raise UsageError(f"{rule}: expected a number from 0, or false to turn the rule off, got {value!r}")
    return float(value)


def path(value: Any) -> str:
    return name(os.fsdecode(value) if isinstance(value, os.PathLike) else value)


def paths(value: Any) -> tuple[str, ...]:
    """Paths, from a list or a single one."""
    return tuple(map(path, value if isinstance(value, list | tuple) else [value]))


def conditions(value: Any) -> tuple[str, ...]:
    """Strings that are not blank, from a list or a single one."""
    return tuple(map(name, value if isinstance(value, list | tuple) else [value]))


def globs(value: Any) -> tuple[str, ...]:
    """Globs, from a list or a single one. A comma may be part of a name."""
    found = conditions(value)
    if any(glob.strip("/.") == "" for glob in found):
        raise UsageError(f"expected a name or a glob such as '*.zip', got {value!r}")
    return found


def base_url(value: Any) -> str:
    """A folder's normalized URL, or a bare scheme. Footers keep it, so it must hold no password."""
    url = name(value).strip()
    match = re.fullmatch(r"(?i)(https?://)((?:[^\s/?#@:\[\]]+|\[[0-9a-f:]+\])(?::\d+)?)?(/[^?#]*)?", url)
    if not match or (match[3] and not match[2]):
        raise UsageError("expected a folder's address such as https://example.org/, or https://, with no user or query")
    from urllib.parse import quote

    path = quote((match[3] or "").rstrip("/"), "/%!$&'()*+,;=:@")
    return f"{match[1]}{match[2]}".lower() + f"{path}/" if match[2] else match[1].lower()


def count(value: Any) -> int:
    if not str(value).strip().isdecimal() or int(value) < 1:
        raise UsageError(f"expected a whole number from 1, got {value!r}")
    return int(value)


def whole_number(value: Any) -> int:
    if not str(value).strip().isdecimal() or int(value) >= _MAX_SIZE:
        raise UsageError(f"expected a whole number from 0, got {value!r}")
    return int(value)


def size(value: Any) -> int:
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([kmg]i?|)b?", str(value).strip().lower())
    if not match or not 1 <= (total := float(match[1]) * _UNITS[match[2]]) < _MAX_SIZE:
        raise UsageError(f"expected a size such as 500000, 500KB or 64MiB, got {value!r}")
    return int(total)


def seconds(value: Any) -> float:
    match = re.fullmatch(r"(\d*\.?\d+) ?([smh]?)", str(value).strip().lower())
    if not match or not float(match[1]):
        raise UsageError(f"expected a time such as 30, 0.5s or 2m, got {value!r}")
    return float(match[1]) * {"m": 60, "h": 3600}.get(match[2], 1)


def days(value: Any) -> float:
    """A duration in seconds, or 0 for `never`. A bare number could mean days or seconds, so it needs its unit."""
    text = str(value).strip().lower()
    if text in ("never", "false"):
        return 0.0
    if not (match := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([hdw])(?:ours?|ays?|eeks?)?", text)):
        raise UsageError(f"expected a time such as 14d or 2w, or never, got {value!r}")
    if (hours := float(match[1]) * {"h": 1, "d": 24, "w": 168}[match[2]]) < _SHORTEST_EXPIRY_HOURS:
        raise UsageError(f"expected at least {_SHORTEST_EXPIRY_HOURS}h, since one crawl takes hours, got {value!r}")
    return hours * 3600


def steps(value: Any) -> tuple[Any, ...]:
    """The user's steps, from a list or a single one. Each is a callable, or its name."""
    given = value if isinstance(value, list | tuple) else [value]
    return tuple(step if callable(step) else name(step) for step in given)


def share(value: Any) -> float:
    """A fraction from 0 to 1. A bare 5 could mean pages or per cent, so a number above 1 needs its % sign."""
    match = re.fullmatch(r"(\d*\.?\d+(?:e-\d+)?) ?(%?)", str(value).strip())
    if not match or (fraction := float(match[1]) / (100 if match[2] else 1)) > 1:
        raise UsageError(f"expected a share such as 5% or 0.05, got {value!r}")
    return fraction


def part(value: Any) -> tuple[int, int]:
    text = "/".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    match = re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)
    if not match or int(match[1]) >= int(match[2]):
        raise UsageError(f"expected I/N with I from 0 to N-1, such as 0/4, got {value!r}")
    return int(match[1]), int(match[2])


def encoding(value: Any) -> str:
    from htmlmill.charsets import canonical_name

    if (found := canonical_name(name(value))) is None:
        raise UsageError(f"{value!r} is not a web encoding; use a label such as utf-8, windows-1251 or shift_jis")
    return found


def selector(value: Any) -> str:
    from htmlmill.css import compile_selector

    css = ", ".join(map(name, value)) if isinstance(value, list | tuple) else value
    compile_selector(name(css))
    return str(css)


def domain_rules(value: Any) -> tuple[DomainRule, ...]:
    if not isinstance(value, Mapping):
        raise UsageError('expected tables such as [domains."example.org"]')
    return tuple(_domain_rule(pattern, settings) for pattern, settings in sorted(value.items()))


def _domain_rule(pattern: str, settings: Any) -> DomainRule:
    parsers = {"encoding": encoding, "keep": selector, "drop": selector, "content": one_of(["all", "main"])}
    if not isinstance(settings, Mapping) or any(isinstance(value, Mapping) for value in settings.values()):
        raise UsageError(f'{pattern}: expected a table with the whole domain in quotes, as in [domains."example.org"]')
    host, slash, path = re.sub(r"(?i)^https?://", "", pattern).partition("/")
    if re.search(r"[:\s]", host) or not host:
        raise UsageError(f"{pattern!r} is not a host name or pattern such as example.org, example.org/~name or *.ru")
    for key in settings.keys() - parsers.keys():
        raise UsageError(f"{pattern}: unknown key {key!r}{suggestion(key, parsers)}")
    site = f"{host_name(host)}{slash}{path}".rstrip("/")
    return DomainRule(site, **{key: parsers[key](value) for key, value in settings.items()})
