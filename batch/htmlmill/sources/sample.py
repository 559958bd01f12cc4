"""What a table's first rows hold: how its pages are spelled, and whether it is a site's data or a crawler's index."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.sources.bookmark import close_bookmarks
from htmlmill.sources.fields import Field
from htmlmill.sources.html import SNIFF_BYTES, Holds, holds
from htmlmill.sources.reader import FORMATS
from htmlmill.sources.spelling import find_spelling, page_of, strings_of
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import READ_ERRORS, Inspection, Reading, Source, gather

_MAX_BATCHES = 4
_MAX_VALUES = 50


def sampled(
    source: Source, inspection: Inspection, reading: Reading, html: Mapping[str, Field]
) -> tuple[Inspection, dict[str, Holds]]:
    """Reads a table's first rows, and returns the inspection and what each sampled column holds.

    The inspection gets its spelling if `html` names one column. Columns are sampled only if the table may be no input:
    those in `html`, or else all. Each gets the highest `Holds` among its first strings, at any depth.
    """
    found, batches = defaultdict[str, list[Holds]](list), _batches(source, inspection, reading)
    first = list(islice(batches, _MAX_BATCHES if source.doubtful or not html else 0))
    for batch in first:
        pages = [(name, field.read(batch)) for name, field in html.items()]
        for name, column in pages or zip(batch.schema.names, batch.columns, strict=True):
            found[name] += map(_holds, islice(strings_of(column), _MAX_VALUES - len(found[name])))
    if len(html) == 1 and (field := next(iter(html.values()))).type != pa.null():
        values = (value for batch in chain(first, batches) for value in strings_of(field.read(batch)))
        try:
            inspection = inspection._replace(spelling=find_spelling(values, source.location))
        except UsageError as error:
            inspection = inspection._replace(doubt=str(error))
    return inspection, {name: max(holdings) for name, holdings in found.items() if holdings}


def _holds(value: bytes) -> Holds:
    with suppress(UsageError):
        value = page_of(value, find_spelling([value], ""), SNIFF_BYTES).values.get("html") or value
    return holds(value)


def _batches(source: Source, inspection: Inspection, reading: Reading) -> Iterator[pa.RecordBatch]:
    """A table's batches, up to any damage, which is for the conversion to report."""
    try:
        for piece in inspection.pieces:
            records = FORMATS[source.kind].reader.read(source, piece, inspection.schema, reading)
            for batch in gather(records, inspection.schema):
                yield batch.columns
    except READ_ERRORS as error:
        if is_access_error(error):
            raise
    close_bookmarks()  # The conversion may begin much later.
