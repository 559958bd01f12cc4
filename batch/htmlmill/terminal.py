"""Messages for a person. They quote file names and pages, which must not be able to steer the terminal."""

import re
import sys
from collections.abc import Mapping

from htmlmill.errors import BUG
from htmlmill.urls.secrets import for_a_message

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    print(f"htmlmill: {printable(for_a_message(message))}", file=sys.stderr)


def say_bug(traceback: str) -> None:
    for line in traceback.splitlines():
        print(printable(for_a_message(line)), file=sys.stderr)
    say(BUG)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda it: (-it[1], it[0])))
