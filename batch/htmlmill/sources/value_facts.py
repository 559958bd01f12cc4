"""What a reader knows about a column's values beyond their type. It decides how columns of different types combine."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

Path = tuple[str, ...]
"""The keys down to a member of nested structs. Lists add none, and () is the column itself."""
MAX_COLUMNS = 1000
MAX_LEAVES = 1000
"""Each leaf of an inferred type is a column in Parquet, and takes room in every row, also in those that lack it."""
MAX_MEMBERS = 200
"""A JSON object with more keys is a map, such as of HTTP headers, and would make a column of each."""


@dataclass(frozen=True)
class ValueFacts:
    inferred: bool = False
    """The type was inferred from text, such as JSON or a folder's name, so the values may go back to being text."""
    wide: tuple[Path, ...] = ((),)
    """At or below these may be integers that a double cannot hold, or times that nanoseconds cannot."""
    whole: tuple[Path, ...] = ()
    """Doubles whose whole numbers were written as integers."""

    def is_wide(self, path: Path) -> bool:
        return any(path[: len(wide)] == wide for wide in self.wide)


def with_facts(field: pa.Field, facts: ValueFacts) -> pa.Field:
    """The field with the facts in its metadata. Footers store the fields, so these keys are part of their format."""
    metadata = {b"htmlmill.wide": json.dumps(facts.wide), b"htmlmill.whole": json.dumps(facts.whole)}
    return field.with_metadata(metadata | ({b"htmlmill": "inferred"} if facts.inferred else {}))


def facts_of(field: pa.Field) -> ValueFacts:
    if not (metadata := field.metadata):  # As for all of htmlmill's own columns.
        return ValueFacts()
    wide, whole = json.loads(metadata.get(b"htmlmill.wide", "[[]]")), json.loads(metadata.get(b"htmlmill.whole", "[]"))
    return ValueFacts(metadata.get(b"htmlmill") == b"inferred", tuple(map(tuple, wide)), tuple(map(tuple, whole)))


def leaves_of(kind: pa.DataType) -> Iterator[pa.DataType]:
    kind = kind.value_type if pa.types.is_dictionary(kind) else getattr(kind, "storage_type", kind)
    if not kind.num_fields:
        yield kind
    for index in range(kind.num_fields):
        yield from leaves_of(kind.field(index).type)
