"""Reads a corpus that `curate` wrote, for `diff`. Its rows are numbered from 0 in the order of its files."""

import io
import json
import os
from collections.abc import Iterator
from contextlib import closing
from typing import Any, Protocol

import pyarrow as pa

from htmlmill.curate.inputs import Input, find
from htmlmill.curate.json_lines import JSON_LINES_NAME, file_digest, read_receipts, receipt_location
from htmlmill.curate.parquet_files import read_mark
from htmlmill.curate.reading import Picks, RowGroups, take
from htmlmill.curate.swap import PART_NAME
from htmlmill.curate.target import part_name
from htmlmill.errors import UsageError
from htmlmill.rows.casts import conform
from htmlmill.rows.columns import COLUMNS
from htmlmill.rows.schema import OWN_NAMES, page_field
from htmlmill.sources.formats.json_shapes import Shape, arrow_array, arrow_type, widen
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.streams import CHUNK_BYTES, Inflated
from htmlmill.storage import Entry, Storage

KEYS = pa.schema({"page_key": pa.string(), "text_hash": pa.string()})
_KEYS_AT_ONCE = 1 << 16
_LINES_BYTES = 4 << 20


class Corpus(Protocol):
    source: Input
    rows: int | None
    """None if that is not known before it is read."""

    def keys(self) -> Iterator[pa.RecordBatch]:
        """Those of all its rows. This comes first."""

    def schema(self) -> pa.Schema: ...

    def picked(self, picks: Picks) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
        """Whole rows, each batch with its picks."""


def open_corpus(spelling: str) -> Corpus:
    storage, entry = find(spelling, "a corpus that `htmlmill curate` wrote")
    if entry.kind != "folder" and JSON_LINES_NAME.search(entry.location):
        return _JsonLines(Input(storage, entry.location, [entry]))
    names = filter(PART_NAME.fullmatch, storage.names(entry.location)) if entry.kind == "folder" else None
    files = [entry] if names is None else _entries(storage, entry.location, sorted(names, key=lambda it: (len(it), it)))
    return _Parquet(Input(storage, entry.location, files), is_folder=names is not None)


def _entries(storage: Storage, folder: str, names: list[str]) -> list[Entry]:
    return [storage.stat(location) or Entry(location, "dangling") for location in (f"{folder}/{it}" for it in names)]


class _Parquet:
    def __init__(self, source: Input, is_folder: bool) -> None:
        self.source, marks = source, set()
        for entry in source.files:
            with source.reading(entry.location):
                marks.add(read_mark(source.storage, entry.location))
        if not any(mark and mark.kind == "corpus" for mark in marks):
            raise UsageError(f"{source.location} is not a corpus; name a folder or file that `htmlmill curate` wrote")
        mark, names = marks.pop(), [os.path.basename(entry.location) for entry in source.files]
        if marks or not mark or len(names) != mark.parts or (is_folder and names[-1] != part_name(mark.parts - 1)):
            source.check()
            raise UsageError(f"{source.location} is not one whole corpus: a file is missing, damaged or another's")
        self.rows: int | None = mark.rows
        self._schema = KEYS

    def keys(self) -> Iterator[pa.RecordBatch]:
        count = 0
        for entry in self.source.files:
            with self.source.reading(entry.location), closing(Rows(self.source.storage, entry.location)) as rows:
                self._schema = rows.file.schema_arrow.remove_metadata()
                count += rows.starts[-1]
                yield from rows.file.iter_batches(_KEYS_AT_ONCE, columns=KEYS.names, use_threads=False)
        if count != self.rows:
            raise UsageError(f"{self.source.location} is not one whole corpus: it has {count:,} of {self.rows:,} rows")

    def schema(self) -> pa.Schema:
        return self._schema

    def picked(self, picks: Picks) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
        number = 0
        for entry in self.source.files:
            with self.source.reading(entry.location), closing(Rows(self.source.storage, entry.location)) as rows:
                for batch, indices, own in RowGroups(rows).picked(
                    0, rows.starts[-1], number, self._schema.names, picks
                ):
                    yield conform(take(batch, indices), self._schema), own
                number += rows.starts[-1]


class _JsonLines:
    """htmlmill's own columns get their types back. The others have those that `run` would give them."""

    rows: int | None = None

    def __init__(self, source: Input) -> None:
        self.source = source
        self._shapes: dict[str, Shape] = {}
        with source.reading(source.location), source.storage.open(source.location) as file:
            real = os.path.realpath(source.location) if source.location.startswith("/") else source.location
            receipts = read_receipts(source.storage, real)
            digest = file_digest(file) if receipts else ""
        if not receipts and not source.files[0].size:
            raise UsageError(f"{source.location} is empty, and `curate` did not write it so; was its copy cut short?")
        if receipts and digest not in [
            receipt.digest for receipt in receipts
        ]:  # A cut between lines shows no other way.
            advice = f"if that is meant, delete {receipt_location(real)}"
            raise UsageError(f"{source.location} was cut short or changed after `curate` wrote it; {advice}")

    def keys(self) -> Iterator[pa.RecordBatch]:
        number = 0
        for lines in self._lines():
            rows = [self._parsed(line, number := number + 1) for line in lines]
            for row in rows:
                for key, value in row.items():
                    self._shapes[key] = None if key in COLUMNS else widen(self._shapes.get(key), value)
            yield pa.RecordBatch.from_pylist(rows, KEYS)

    def schema(self) -> pa.Schema:
        shapes = self._shapes or dict.fromkeys([*OWN_NAMES, "page_key"], "text")
        return pa.schema(page_field(it) if it in COLUMNS else (it, arrow_type(shapes[it])) for it in shapes)

    def picked(self, picks: Picks) -> Iterator[tuple[pa.RecordBatch, pa.RecordBatch]]:
        number, schema = 0, self.schema()
        for lines in self._lines():
            if (own := picks.before(number + len(lines))) is not None:
                rows = [json.loads(lines[n - number]) for n in own.column(0).to_pylist()]
                yield pa.record_batch([_column(rows, field) for field in schema], schema=schema), own
            number += len(lines)

    def _lines(self) -> Iterator[list[bytes]]:
        with self.source.reading(self.source.location), self.source.storage.open(self.source.location) as file:
            reader = io.BufferedReader(stream := Inflated(file), CHUNK_BYTES)
            while lines := reader.readlines(_LINES_BYTES):
                stream.check()
                yield [line for line in lines if not line.isspace()]
            stream.check()

    def _parsed(self, line: bytes, number: int) -> dict[str, Any]:
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            raise UsageError(f"{self.source.location} is not a whole corpus: its row {number:,} is not JSON") from None
        if not isinstance(row, dict) or not all(isinstance(row.get(name), str) for name in KEYS.names):
            advice = "name a file that `htmlmill curate` wrote"
            raise UsageError(f"{self.source.location} has no page_key or text_hash in its row {number:,}; {advice}")
        return row


def _column(rows: list[dict[str, Any]], field: pa.Field) -> pa.Array:
    kind = pa.string() if pa.types.is_temporal(field.type) else field.type
    return arrow_array([row.get(field.name) for row in rows], kind).cast(field.type)
