"""What a table's first rows hold. That tells a table of pages from a site's data, or from a crawler's index."""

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
    """For each column of strings that has values there, the most that one of its first holds."""
    schema, found = inspection.schema, dict[str, Holds]()
    left = {at: _MAX_VALUES for at, kind in enumerate(schema.types) if holds_text(kind) and kind != pa.null()}
    batches = FORMATS[source.kind].reader.read(source, inspection.pieces[0], schema, reading)
    with suppress(*READ_ERRORS), closing(batches):  # type: ignore[type-var]
        for batch in islice(batches, _MAX_BATCHES if left else 0):
            assert isinstance(batch, RawBatch)
            for at, count in left.items():
                values = (value.as_py() for value in as_bytes(batch.columns.column(at)))
                for value in islice(filter(None, values), count):
                    name, left[at] = schema.names[at], left[at] - 1
                    found[name] = max(found.get(name, Holds.NOTHING), holds(decode_page(value, SNIFF_BYTES) or value))
            if Holds.PAGES in found.values():
                break
    return found
