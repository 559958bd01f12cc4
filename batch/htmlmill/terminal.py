"""Messages for a person. They quote file names and pages, which must not be able to steer the terminal."""

import re
import sys
from collections.abc import Mapping

from htmlmill.errors import BUG

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_USER_INFO = re.compile(r"(?<=://)[^\s/@:]*:[^\s@]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*[^\s'\":,;]")


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def without_credentials(text: str) -> str:
    """Drops the parts of any URI in the text that can hold a key."""
    return _QUERY.sub(r"\1", _USER_INFO.sub("", text))


def say(message: str) -> None:
    print(f"htmlmill: {printable(without_credentials(message))}", file=sys.stderr)


def say_bug(traceback: str) -> None:
    for line in traceback.splitlines():
        print(printable(without_credentials(line)), file=sys.stderr)
    say(BUG)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda it: (-it[1], it[0])))
