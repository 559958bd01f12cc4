"""Page files: one page each."""

import io
from collections.abc import Iterator

import pyarrow as pa

from htmlmill.records import Fault, too_large
from htmlmill.sources.folders import mirror_host
from htmlmill.sources.html import SNIFF_BYTES, looks_like_html
from htmlmill.sources.roles import Roles
from htmlmill.sources.streams import first_bytes, is_compressed
from htmlmill.sources.types import Fingerprint, Inspection, Piece, Reading, Record, Source, fingerprint, label

SCHEMA = pa.schema({"id": pa.string(), "domain": pa.string(), "html": pa.large_binary()})
ROLES = Roles(html=2, id=0, domain=1)
_READ_WHOLE = 1 << 20  # A larger file is sniffed or measured first: it may be a film.


def inspect(source: Source, reading: Reading) -> Inspection:
    return inspection(source.size)


def inspection(weight: int) -> Inspection:
    """Page files are all alike, so the job never has to look into one beforehand."""
    return Inspection(SCHEMA, [Piece(weight)], roles=ROLES)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    limit, html = reading.options.max_page_bytes, _page(source, reading)
    if html is None:
        reading.skipped["other file"] += 1
    elif html and max(len(html), source.size) > limit:
        yield record(source, None, too_large(limit))
    else:
        yield record(source, html)


def record(source: Source, html: bytes | None, fault: Fault | None = None) -> Record:
    name = label(source.name)
    return Record({"id": name, "domain": mirror_host(name.rpartition("/")[0]), "html": html}, len(html or ""), fault)


def _page(source: Source, reading: Reading) -> bytes | None:
    """The page, or the start of one that is too large. None if the file is no page."""
    limit = reading.options.max_page_bytes
    if source.size > _READ_WHOLE and (source.doubtful or source.size > limit):
        with source.storage.open(source.location) as file:
            head = first_bytes(file, SNIFF_BYTES)
        if (other := source.doubtful and not looks_like_html(head)) or source.size > limit:
            reading.fingerprints[source.name] = Fingerprint(source.checksum())
            return None if other else head
    data = source.storage.read(source.location, source.size + 1)
    if len(data) != source.size:  # It was rewritten after it was listed. The next run will see that as well.
        data = source.storage.read(source.location, max(limit, SNIFF_BYTES) + 1)
    reading.fingerprints[source.name] = fingerprint(data)
    if is_compressed(data):
        data = first_bytes(io.BytesIO(data), max(limit, SNIFF_BYTES) + 1)
    return data if not source.doubtful or looks_like_html(data) else None
