"""What a step is. pipeline.py has the list of them, and passes.py runs it.

A step is either a function of `Rows`, which drops, marks or rewrites them, or a `Comparison`. Steps travel to the
workers by pickle, so a function must be a module's own, or a `functools.partial` of one.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pyarrow as pa

from htmlmill.curate.hashing import hash_strings
from htmlmill.curate.rows import Counts, Rows

Records: TypeAlias = dict[str, pa.Array] | pa.Table | None


def set_marks(rows: Rows, answers: pa.Table) -> None:
    """Takes one answer at most for each row. Its columns become marks, so one that is named `reason` drops the row."""
    answered = rows.with_ids(answers["row"])
    for name in answers.column_names:
        if name != "row":
            answered.set(f"@{name}", answers[name])


@dataclass(frozen=True)
class Comparison:
    """Compares rows that share a key, in whichever parts they are."""

    title: str
    records: Callable[[Rows], Records] | None = None
    """Small facts, any number for each row. Those with equal values in `key`, a uint64, meet in one partition.
    Without this function, the step only waits for the counts of the steps before it.
    """
    decide: str | Callable[[Any], None] = ""
    """SQL, or a function of a `Database`, that reads the table `records` of one partition. It makes `answers`, whose
    column `row` has the ids of the rows that they are for, or `findings`, a few rows for the list of steps, or both.
    """
    apply: Callable[[Rows, pa.Table], None] = set_marks
    """Takes a part's answers in the order of their rows, if there are any."""


Step = Callable[[Rows], None] | Comparison
Steps = Iterator[Step]


@dataclass
class Ledger:
    """What the steps have counted and found. It is up to date whenever a comparison has been made."""

    counts: Counts = field(default_factory=lambda: defaultdict(Counter))
    findings: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))
    answers: Counter[str] = field(default_factory=Counter)
    """How many there were. These two go by the title of their comparison."""


def hashed(values: pa.Array) -> pa.Array:
    """Strings as keys. Different ones may share a key, so SQL that must be exact compares the strings too."""
    values = values.cast(pa.binary()).fill_null(b"")
    _, offsets, data = (memoryview(it or b"").cast("B") for it in values.buffers())
    hashes = hash_strings(offsets.cast("i")[values.offset :][: len(values) + 1], data) if len(values) else b""
    return pa.Array.from_buffers(pa.uint64(), len(values), [None, pa.py_buffer(hashes)])
