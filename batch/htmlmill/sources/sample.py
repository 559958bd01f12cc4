"""What a table's first rows hold. That tells a table of pages from a site's data, or from a crawler's index."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice

import pyarrow as pa

from htmlmill.sources.encoded_pages import as_bytes, decode_page
from htmlmill.sources.html import SNIFF_BYTES, Holds, holds
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import holds_text
from htmlmill.sources.types import READ_ERRORS, Inspection, RawBatch, Reading, Source

_MAX_BATCHES = 4
_MAX_VALUES = 50


def sample_columns(source: Source, inspection: Inspection, reading: Reading) -> dict[str, Holds]:
    """For each column that has strings there, at any depth, the most that one of its first holds."""
    schema, found, seen = inspection.schema, dict[str, Holds](), Counter[str]()
    batches = FORMATS[source.kind].reader.read(source, inspection.pieces[0], schema, reading)
    with suppress(*READ_ERRORS), closing(batches):  # type: ignore[type-var]
        for batch in islice(batches, _MAX_BATCHES):
            assert isinstance(batch, RawBatch)
            for name, column in zip(schema.names, batch.columns.columns, strict=True):
                for value in islice(_strings(column), _MAX_VALUES - seen[name]):
                    seen[name] += 1
                    found[name] = max(found.get(name, Holds.NOTHING), holds(decode_page(value, SNIFF_BYTES) or value))
    return found


def _strings(column: pa.Array) -> Iterator[bytes]:
    if pa.types.is_struct(column.type):
        for member in column.flatten():
            yield from _strings(member)
    elif isinstance(column, pa.ListArray | pa.LargeListArray):
        yield from _strings(column.values)
    elif column.null_count < len(column) and holds_text(column.type):
        yield from filter(None, (value.as_py() for value in as_bytes(column)))
