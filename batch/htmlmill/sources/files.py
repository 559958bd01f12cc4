"""Loose files: one page each."""

import io
from collections.abc import Iterator

import pyarrow as pa

from htmlmill.rows.converter import Fault
from htmlmill.sources.batches import Record, gather, too_large
from htmlmill.sources.folders import mirror_host
from htmlmill.sources.kinds import SNIFF_BYTES, looks_like_html
from htmlmill.sources.model import Damaged, RawBatch, Reading, Source, label, sample_checksum
from htmlmill.sources.streams import first_bytes, is_compressed
from htmlmill.storage import cause

SCHEMA = pa.schema({"id": pa.string(), "domain": pa.string(), "html": pa.large_binary()})
_READ_WHOLE = 1 << 20  # A larger file is sniffed or measured first: it may be a film.


def read(sources: list[Source], reading: Reading) -> Iterator[RawBatch]:
    return gather(_records(sources, reading), SCHEMA)


def _records(sources: list[Source], reading: Reading) -> Iterator[Record]:
    limit = reading.options.max_page_bytes
    for index, source in enumerate(sources):
        html, mark = None, -2 - index  # Pages count up from 0 on the cursor, so files count down from -2.
        if fault := reading.faults.get(mark):
            reading.problems[source.name] = fault.error
        else:
            reading.pulse.cursor[0] = mark
            try:
                html = _page(source, reading)
            except (OSError, Damaged) as error:
                reading.problems[source.name] = cause(error)
                fault = Fault("error", f"the file cannot be read: {cause(error)}")
            reading.pulse.cursor[0] = -1
        reading.pulse.advance(source.size)
        if html is None and not fault:
            reading.skipped["other file"] += 1
            continue
        if html and max(len(html), source.size) > limit:
            html, fault = None, too_large(limit)
        name = label(source.name)
        yield Record({"id": name, "domain": mirror_host(name.rpartition("/")[0]), "html": html}, len(html or ""), fault)


def _page(source: Source, reading: Reading) -> bytes | None:
    """The page, or the start of one that is too large. None if the file is no page."""
    limit = reading.options.max_page_bytes
    if source.size > _READ_WHOLE and (source.kind == "maybe" or source.size > limit):
        with source.storage.open(source.location) as file:
            head = first_bytes(file, SNIFF_BYTES)
        if (other := source.kind == "maybe" and not looks_like_html(head)) or source.size > limit:
            reading.checksums[source.name] = source.checksum()
            return None if other else head
    data = source.storage.read(source.location, source.size + 1)
    if len(data) != source.size:  # It was rewritten after it was listed. The next run will see that as well.
        data = source.storage.read(source.location, max(limit, SNIFF_BYTES) + 1)
    reading.checksums[source.name] = sample_checksum(data)
    if is_compressed(data):
        data = first_bytes(io.BytesIO(data), max(limit, SNIFF_BYTES) + 1)
    return data if source.kind == "page" or looks_like_html(data) else None
