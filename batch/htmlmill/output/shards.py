"""Shards that exist: finding them, and reading their footers and rows."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from json import JSONDecodeError
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.output.footer import Footer
from htmlmill.output.versions import Document, decode
from htmlmill.sources.parquet_rows import ANY_FOOTER, FOOTER_KEY, Rows
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import Damaged, label
from htmlmill.storage import Storage

SHARD_NAME = re.compile(r"part-[0-9a-f]{8}-\d{5,}-[0-9a-f]{16}\.parquet")


@dataclass(eq=False)
class Shard:
    name: str
    location: str
    footer: Footer
    start: int = 0
    """Its first row in the file. A single-file output holds all its shards, one after the other."""


def read_document(file: BinaryIO, location: str, **limits: int) -> Document:
    """Raises Damaged if the file is not Parquet with a footer of ours."""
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
    return document


def read_shards(storage: Storage, location: str) -> tuple[list[Shard], dict[str, str]]:
    """A file's shards, and the problems that it records."""
    with storage.open(location) as file:
        document = read_document(file, location, **ANY_FOOTER)
    shards, start = [], 0
    for footer, name in document.shards:
        shards.append(Shard(name, location, footer, start))
        start += footer.rows
    return shards, document.problems


def rows_of(rows: Rows, shard: Shard, names: set[str] | None = None) -> Iterator[pa.RecordBatch]:
    """A shard's rows, or only those from the files with these names."""
    labels = set(map(label, names or ()))
    for batch in rows.batches(shard.start, shard.start + shard.footer.rows):
        if names is None:
            yield batch
            continue
        start = 0  # Slices, because Arrow cannot filter every type that may pass through, such as string_view.
        for wanted, sources in groupby(batch.column("source").to_pylist(), labels.__contains__):
            count = len(list(sources))
            if wanted:
                yield batch.slice(start, count)
            start += count
