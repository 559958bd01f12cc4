"""Files of shards: writing them, and reading their footers and rows."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from json import JSONDecodeError
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.output.commit import Draft
from htmlmill.output.footer import Footer, digest
from htmlmill.output.hosts import packed_hosts
from htmlmill.output.upgrades import FOOTER_LIMITS
from htmlmill.output.versions import Document, decode, encode
from htmlmill.output.writer import GROUP_BYTES, ParquetWriter, parquet_writer
from htmlmill.records import HTTP_ERRORS, Heartbeat
from htmlmill.rows.columns import USABLE_KINDS
from htmlmill.rows.schema import http_statuses
from htmlmill.sources.parquet_rows import FOOTER_KEY
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import Damaged
from htmlmill.storage import Storage

SHARD_NAME = re.compile(r"part-[0-9a-f]{8}-\d{5,}-[0-9a-f]{16}\.parquet")
_SAMPLED_GROUPS = 16
_HTML_WITHIN = 8  # `html_content` is among this many first columns.
_COUNTED = ("status", "encoding", "encoding_source", "page_kind")


@dataclass(eq=False, slots=True)
class Shard:
    name: str
    location: str
    footer: Footer
    start: int = 0
    """Its first row in the file. Small tables share a file, and a single-file output holds all its shards."""
    row_bytes: tuple[int, int] = (0, 0)
    """The size of an average row of the file, as `bytes_per_row` gives it, if the file was read."""

    @property
    def stop(self) -> int:
        return self.start + self.footer.rows


def file_name(footers: list[Footer]) -> str:
    first = footers[0].name
    if len(footers) == 1:
        return first
    return f"{first.rpartition('-')[0]}-{digest([footer.name for footer in footers])}.parquet"


def placed(footers: Iterable[tuple[Footer, str]], location: str, row_bytes: tuple[int, int] = (0, 0)) -> list[Shard]:
    """The shards of a file, from their footers and names."""
    shards: list[Shard] = []
    for footer, name in footers:
        shards.append(Shard(name, location, footer, shards[-1].stop if shards else 0, row_bytes))
    return shards


def neighbours(shards: Iterable[Shard]) -> Iterator[list[Shard]]:
    """Runs of shards that can be read as one: they follow each other in a file, and have the same columns."""
    run: list[Shard] = []
    for shard in shards:
        if run and _continuation(run[-1], run[-1].stop) != _continuation(shard, shard.start):
            yield run
            run = []
        run.append(shard)
    if run:
        yield run


def _continuation(shard: Shard, row: int) -> object:
    return shard.location, row, shard.footer.columns, shard.footer.stored_as, shard.footer.recipe


def read_document(file: BinaryIO, location: str, **limits: int) -> tuple[Document, pq.FileMetaData]:
    """Reads a file's footers. Raises Damaged if the file is not Parquet with a footer of ours."""
    try:
        parquet = pq.ParquetFile(file, **limits)
    except (pa.ArrowException, OSError) as error:
        if is_access_error(error):
            raise
        raise Damaged("its Parquet footer cannot be read") from None
    try:
        document = decode((parquet.metadata.metadata or {})[FOOTER_KEY], file, lambda: parquet.schema_arrow, location)
    except (KeyError, TypeError, JSONDecodeError, UnicodeDecodeError, zlib.error):
        raise Damaged("it has no footer from htmlmill") from None
    if sum(footer.rows for footer, _ in document.shards) != parquet.metadata.num_rows:
        raise Damaged("its footer does not match its rows")
    return document, parquet.metadata


def bytes_per_row(metadata: pq.FileMetaData) -> tuple[int, int]:
    """The size of an average row with the HTML and without it, judged by a few row groups."""
    count = metadata.num_row_groups
    groups = [metadata.row_group(index) for index in range(0, count, count // _SAMPLED_GROUPS + 1)]
    columns = [group.column(index) for group in groups for index in range(min(group.num_columns, _HTML_WITHIN))]
    html = sum(column.total_uncompressed_size for column in columns if column.path_in_schema == "html_content")
    whole = sum(group.total_byte_size for group in groups)
    rows = max(sum(group.num_rows for group in groups), 1)
    return whole // rows, (whole - html) // rows


def read_shards(storage: Storage, location: str) -> tuple[list[Shard], dict[str, str]]:
    """A file's shards, and the problems that it records."""
    with storage.open(location) as file:
        document, metadata = read_document(file, location, **FOOTER_LIMITS)
    return placed(document.shards, location, bytes_per_row(metadata)), document.problems


class ShardWriter:
    """Writes the rows of one or more shards, each followed by its footer."""

    def __init__(self, parquet: ParquetWriter) -> None:
        self.parquet = parquet
        self.footers: list[Footer] = []
        self._rows = self._usable = 0
        self._counts = defaultdict[str, Counter[str]](Counter)
        self._domains = set[str]()

    def write(self, batch: pa.RecordBatch) -> None:
        """Writes rows, and counts them for `end_shard`."""
        from htmlmill.rows.arrays import count_values  # It brings the converter along, which readers do without.

        self.parquet.write(batch)
        self._rows += len(batch)
        self._domains.update(count_values(batch["domain"]))
        names = batch.schema.names
        counts = {name: count_values(batch[name]) for name in _COUNTED if name in names}
        for name, values in counts.items():
            self._counts[name].update(values)
        are_usable = "page_kind" in counts and sum(counts["page_kind"][kind] for kind in USABLE_KINDS) == len(batch)
        self._usable += counts["status"]["ok"] if are_usable else _count_usable(batch)
        if counts["status"]["empty"]:
            outcomes = zip(batch["status"].to_pylist(), batch["error"].to_pylist(), strict=True)
            self._counts["empty"].update(error for status, error in outcomes if status == "empty")

    def end_shard(self, footer: Footer) -> None:
        """Ends a shard, and fills in its footer from the rows since the last call."""
        footer.rows, footer.usable, footer.hosts = self._rows, self._usable, packed_hosts(self._domains)
        footer.counts = footer.counts | {name: dict(self._counts[name]) for name in (*_COUNTED, "empty")}
        self.footers.append(footer)
        self._rows = self._usable = 0
        self._counts.clear()
        self._domains.clear()


def _count_usable(batch: pa.RecordBatch) -> int:
    """Counts the usable rows. Of a row that has no kind, as those without metadata, only the HTTP status tells."""
    kinds = batch["page_kind"].to_pylist() if "page_kind" in batch.schema.names else [None] * len(batch)
    codes = http_statuses(batch).to_pylist() if None in kinds else [None] * len(batch)
    return sum(
        status == "ok" and (kind in USABLE_KINDS if kind else code not in HTTP_ERRORS)
        for status, kind, code in zip(batch["status"].to_pylist(), kinds, codes, strict=True)
    )


@contextmanager
def shard_writer(
    draft: Draft, schema: pa.Schema, heartbeat: Heartbeat, problems: dict[str, str], group_bytes: int = GROUP_BYTES
) -> Iterator[ShardWriter]:
    """Writes shards to a draft, and checks that it can be read back.

    `problems` are for a single-file output to record.
    """
    with draft.writing() as file:
        with parquet_writer(file, schema, group_bytes) as parquet:
            writer = ShardWriter(parquet)
            yield writer
            parquet.close(FOOTER_KEY, encode(writer.footers, problems, parquet.store))
        try:  # It is about to replace the only other copy of its rows, so it must open as any reader would open it.
            with heartbeat.waiting():
                read_document(file, draft.location)
        except Damaged as error:
            raise OSError(f"a file that was just written cannot be read back: {error}") from None
