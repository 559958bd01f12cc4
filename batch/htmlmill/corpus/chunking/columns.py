"""The columns of chunks."""

from collections.abc import Sequence

import pyarrow as pa

from htmlmill.corpus.tables.columns import with_derived
from htmlmill.corpus.tables.inputs import Input
from htmlmill.errors import UsageError
from htmlmill.output.footer import unpack_schema
from htmlmill.values import suggestion

CHUNK = pa.schema(
    dict.fromkeys(["page_key", "chunk_key", "link", "title"], pa.string())
    | {"path": pa.list_(pa.string()), "text": pa.string(), "text_hash": pa.string()}
)
POSITION = pa.field("position", pa.int32())


def chunk_schema(pages: pa.Schema, names: Sequence[str]) -> pa.Schema:
    """The schema of chunks, with the columns that --chunk-columns names."""
    known = {field.name.lower(): field for field in [*with_derived(pages), POSITION]}
    wanted = dict.fromkeys(name.lower() for name in names if name.lower() not in ("page_key", "title"))
    for name in wanted:
        if name in CHUNK.names:
            raise UsageError(f"chunk_columns: a chunk has a `{name}` of its own")
        if name not in known:
            raise UsageError(f"chunk_columns: the pages have no column {name!r}{suggestion(name, known)}")
    return pa.schema([*CHUNK, *map(known.__getitem__, wanted)])


def holds_chunks(table: Input) -> bool:
    """Whether a table holds chunks. JSON Lines, and a copy that another tool made, are known by their columns."""
    if table.kind in ("rows", "corpus", "chunks"):
        return table.kind == "chunks"
    for row_range in table.ranges:
        names = set(unpack_schema(row_range.columns).names)
        if names >= set(CHUNK.names) or (names >= {"page_key", "chunk_key", "text_hash"} and not names & {"id", "url"}):
            return True
    return False


def refuse_chunks(inputs: list[Input]) -> None:
    """Raises UsageError if an input holds chunks.

    The chunks of a page would pass for its versions, and all but one be lost.
    """
    for table in filter(holds_chunks, inputs):
        raise UsageError(f"{table.location} holds chunks, not pages; name the corpus that they were cut from")
