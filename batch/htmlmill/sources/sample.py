"""What a table's first rows hold: how its pages are spelled, and whether it is a site's data or a crawler's index."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.sources.bookmark import close_bookmarks
from htmlmill.sources.html import SNIFF_BYTES, Holds, holds
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.roles import html_candidates
from htmlmill.sources.spelling import find_spelling, page_of, strings_of
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import READ_ERRORS, Inspection, RawBatch, Reading, Source

_MAX_BATCHES = 4
_MAX_VALUES = 50


def with_spelling(source: Source, inspection: Inspection, reading: Reading) -> Inspection:
    names = html_candidates(inspection.schema, reading.options)
    if len(names) != 1 or inspection.schema.types[html := inspection.schema.names.index(names[0])] == pa.null():
        return inspection
    values = (value for batch in _batches(source, inspection, reading) for value in strings_of(batch.column(html)))
    try:
        return inspection._replace(spelling=find_spelling(values, source.location))
    except UsageError as error:
        return inspection._replace(doubt=str(error))


def sample_columns(source: Source, inspection: Inspection, reading: Reading) -> dict[str, Holds]:
    """For each column that has strings there, at any depth, the most that one of its first holds."""
    found = defaultdict[str, list[Holds]](list)
    for batch in islice(_batches(source, inspection, reading), _MAX_BATCHES):
        for name, column in zip(inspection.schema.names, batch.columns, strict=True):
            found[name] += map(_holds, islice(strings_of(column), _MAX_VALUES - len(found[name])))
    return {name: max(its) for name, its in found.items() if its}


def _holds(value: bytes) -> Holds:
    with suppress(UsageError):
        value = page_of(value, find_spelling([value], ""), SNIFF_BYTES).values.get("html") or value
    return holds(value)


def _batches(source: Source, inspection: Inspection, reading: Reading) -> Iterator[pa.RecordBatch]:
    """Damage is for the conversion to report."""
    try:
        for piece in inspection.pieces:
            for batch in FORMATS[source.kind].reader.read(source, piece, inspection.schema, reading):
                assert isinstance(batch, RawBatch)
                yield batch.columns
    except READ_ERRORS as error:
        if is_access_error(error):
            raise
    close_bookmarks()  # The conversion may begin much later.
