"""The parts that a report is made of. plain.py and page.py lay them out."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from htmlmill.terminal import counted

MAX_BARS = 15
SAMPLE_CHARACTERS = 3000


class Bar(NamedTuple):
    """A share that is only drawn."""

    share: float


Cell = str | int | float | Bar | None
"""An int is a count and a float a share."""


class Table(NamedTuple):
    title: str
    headings: tuple[str, ...]
    rows: Sequence[tuple[Cell, ...]]
    total: int = 0
    """How many rows there are, if these are not all."""
    is_detail: bool = False
    """A terminal gets only its first rows, and on the page a long one starts folded."""


class Chart(NamedTuple):
    title: str
    counts: list[tuple[str, int]]
    others: tuple[str, int] | None = None
    """The sum of the rest, which would dwarf the bars."""


class Sample(NamedTuple):
    name: str
    facts: list[str]
    sides: dict[str, str | None]


class Report(NamedTuple):
    output: str
    heading: str
    """The verdict, or what the output is."""
    reasons: list[str]
    overview: dict[str, str]
    parts: list[Table | list[Chart]]
    samples: list[Sample]
    samples_title: str = "Samples"


def chart_of_largest(title: str, counts: Counter[str]) -> Chart:
    top = counts.most_common(MAX_BARS)
    rest = counts.total() - sum(count for _, count in top)
    return Chart(title, top, (f"({counted(len(counts) - len(top), 'other')})", rest) if rest else None)


def as_text(value: Cell) -> str:
    if isinstance(value, str | Bar | None):
        return value if isinstance(value, str) else ""
    return f"{value:.0%}" if isinstance(value, float) else f"{value:,}"
