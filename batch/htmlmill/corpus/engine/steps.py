"""What a step is. `corpus/pipeline.py` has the list of them, and passes.py runs it.

A step does its work in actions. An action is either a function of `Rows`, which drops, marks or edits them, or a
`Comparison`. Actions travel to the workers by pickle, so a function must be a module's own, or a `partial` of one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import REASON, Ledger, Mark, Rows

Records: TypeAlias = dict[str, pa.Array] | pa.Table | None
RowAction: TypeAlias = Callable[[Rows], None]


def set_marks(rows: Rows, decisions: pa.Table) -> None:
    """Applies at most one decision to each row. Each column sets the step's mark of its name, and `reason` drops."""
    decided, marks = rows.with_ids(decisions["row"]), {mark.name: mark for mark in rows.data.settable}
    for name in decisions.column_names:
        if name == REASON.name:
            decided.drop(decisions[name].combine_chunks())
        elif name != "row":
            decided.set(marks[name], decisions[name])


@dataclass(frozen=True)
class Comparison:
    """Compares rows that share a key, in whichever parts they are. The ledger is up to date once it has been made."""

    title: str
    records: Callable[[Rows], Records] | None = None
    """Small facts, any number for each row. Those with equal values in `key`, a uint64, meet in one partition.
    Without this function, it only waits for the actions before it.
    """
    decide: str | Callable[[Any], None] = ""
    """SQL, or a function of a `Database`, that reads the table `records` of one partition. It makes `decisions`, whose
    column `row` has the ids of the rows that they are for, or `findings`, or both. The ledger gets the findings, and
    counts the decisions, under the title.
    """
    apply: Callable[[Rows, pa.Table], None] = set_marks
    """Takes a part's decisions in the order of their rows, if there are any."""
    needs_partners: bool = False
    """Whether a record whose key no other has can change nothing. Most are such, and DuckDB may then be spared them."""


Action: TypeAlias = RowAction | Comparison


@dataclass
class Notes:
    """What a step adds to the command's summary."""

    fields: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, str] = field(default_factory=dict)
    """Lines by their titles. An empty one is left out."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Step:
    actions: Sequence[Action] | Callable[[Ledger], Iterable[Action]]
    """A generator is not asked for an action until the comparisons before it are made, so it can heed the ledger."""
    reads: tuple[Mark, ...] = ()
    sets: tuple[Mark, ...] = ()
    """It may read these marks too, and can touch no others. A mark is kept only while a later step wants it."""
    count: RowAction | None = None
    """Sees the rows that remain after all steps, for the summary."""
    summarize: Callable[[Ledger], Notes] | None = None


def is_any_of(values: pa.Array, wanted: Iterable[Any]) -> pa.Array:
    """Whether each value is among the wanted ones. The result is never null."""
    return pc.is_in(values, pa.array(list(wanted), values.type))
