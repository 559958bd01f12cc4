"""The Parquet files that `curate` and `diff` write. Each says so in its own footer, so a folder needs no other file."""

import json
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, fields
from itertools import chain
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from htmlmill.errors import UsageError
from htmlmill.rows.columns import COLUMNS
from htmlmill.sources.parquet_rows import CORPUS_KEY, Rows
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import Storage

_FORMAT = 1
_PAGE_BYTES = 256 << 10
_FEW_VALUES = ["source", "reason", "change", *(name for name, column in COLUMNS.items() if column.few_values)]


@dataclass(frozen=True)
class Mark:
    """It is the same in all the files of a folder."""

    kind: str
    """`corpus`, `dropped` or `changes`."""
    rows: int
    parts: int = 1
    edition: str = ""
    """A digest of a corpus's keys and text hashes, which tells the files of two corpora apart."""


def write_parquet(file: BinaryIO, schema: pa.Schema, tables: Iterable[pa.Table], mark: Mark) -> Iterable[int]:
    """Each table makes a row group. Yields their numbers of rows."""
    rest = iter(tables)
    first, rows = next(rest, schema.empty_table()), 0
    writer = pq.ParquetWriter(
        pa.PythonFile(file, "w"),
        schema,
        compression="zstd",
        compression_level=1,
        use_dictionary=_FEW_VALUES,
        write_statistics=["id", "page_key", *_FEW_VALUES],
        write_page_checksum=True,
        data_page_size=_PAGE_BYTES,
        write_batch_size=max(1, len(first) * _PAGE_BYTES // (2 * first.nbytes + 1)),
    )
    try:
        for table in filter(len, chain([first], rest)):
            writer.write_table(table, row_group_size=len(table))
            rows += len(table)
            yield len(table)
        # Tools that copy rows can copy this along. The size of the rows in the file tells such a copy from the file.
        own = {"format": _FORMAT, "own_rows": rows, "own_bytes": file.tell()}
        writer.add_key_value_metadata({CORPUS_KEY: json.dumps(own | asdict(mark))})
        writer.close()
    finally:
        with suppress(OSError, ValueError, pa.ArrowException):
            writer.close()
        writer.is_open = False  # Or its destructor would try again, and print the error.


def read_mark(storage: Storage, location: str) -> Mark | None:
    """None for any file that is not as `write_parquet` left it."""
    try:
        with closing(Rows(storage, location)) as rows:
            metadata, size = rows.file.metadata, _end_of_rows(rows)
        found = json.loads((metadata.metadata or {})[CORPUS_KEY])
        is_later = found["format"] > _FORMAT
        if not is_later:
            is_own = (found["own_rows"], found["own_bytes"]) == (metadata.num_rows, size)
            return Mark(*(found[it.name] for it in fields(Mark))) if is_own else None
    except (*READ_ERRORS, KeyError, TypeError, ValueError) as error:
        if is_access_error(error):
            raise
        return None
    raise UsageError(f"{location} was written by a later htmlmill (format {found['format']}); upgrade to use it")


def _end_of_rows(rows: Rows) -> int:
    columns = (group.column(index) for group in rows.groups for index in range(group.num_columns))
    return len(b"PAR1") + sum(column.total_compressed_size for column in columns)
