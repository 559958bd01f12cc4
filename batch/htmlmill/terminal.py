"""Messages for a person. They quote file names and pages, which must not be able to steer the terminal."""

import re
import sys
from collections.abc import Mapping

from htmlmill.errors import BUG
from htmlmill.urls.secrets import for_a_message, for_a_report

_MAX_NAMED = 5
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with control characters spelled out."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    print(f"htmlmill: {printable(for_a_message(message))}", file=sys.stderr)


def say_traceback(traceback: str) -> None:
    for line in traceback.splitlines():
        print(printable(for_a_message(line)), file=sys.stderr)


def say_bug(traceback: str) -> None:
    say_traceback(traceback)
    say(BUG)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def most_first(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in most_first(counts).items())


def some_of(counts: Mapping[str, int]) -> str:
    """The sites or files with the largest counts."""
    named = {for_a_report(name) or "(no site)": count for name, count in list(most_first(counts).items())[:_MAX_NAMED]}
    return listed(named) + (f" and {len(counts) - len(named):,} more" if len(counts) > len(named) else "")
