"""Copies tables that htmlmill did not write, and corpora in JSON Lines, into Parquet that the steps can rely on:
small row groups, htmlmill's types under htmlmill's names, and a `text_hash` that is the text's.
"""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from htmlmill.corpus.engine.scratch import Scratch
from htmlmill.corpus.engine.tasks import ScratchTask, Workers
from htmlmill.corpus.tables.columns import PAGE_KEY, SPAN_COLUMNS, free_name, own_field
from htmlmill.corpus.tables.deriving import from_text
from htmlmill.corpus.tables.inputs import NOT_A_TABLE, File, Input, RowRange, origin_of, whole_file
from htmlmill.corpus.tables.parts import PART_BYTES
from htmlmill.errors import UsageError
from htmlmill.output.json_lines import file_digest, read_receipts, receipt_location
from htmlmill.output.writer import parquet_writer
from htmlmill.rows.casts import as_text, conform, is_list, is_text, plain_field
from htmlmill.rows.columns import COLUMNS, FROM_TEXT
from htmlmill.rows.schema import OWN_NAMES
from htmlmill.sources.folders import partitions
from htmlmill.sources.formats.json_shapes import arrow_array, arrow_field, widen
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.streams import CHUNK_BYTES, Inflated
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import cause, real_location

_TASK_BYTES = 256 << 20
_ROWS_IN_A_READ = 256


def import_tables(inputs: list[Input], workers: Workers) -> None:
    """Copies each input that has no ranges yet, and gives it the ranges of its copy."""
    pieces = [
        (table, file, rows)
        for table in inputs
        if not table.ranges
        for file in table.files
        for rows in (_row_ranges(file) if table.kind == "parquet" else [None])
    ]
    tasks = [_ImportTask(workers.scratch, file, rows, number) for number, (_, file, rows) in enumerate(pieces)]
    for (table, *_), copies in zip(pieces, workers.run("importing", tasks), strict=True):
        table.ranges += copies


def _row_ranges(file: File) -> list[range]:
    ranges, size = [range(0)], 0
    try:
        rows = Rows(file.storage, file.location)
    except READ_ERRORS as error:
        raise UsageError(f"{file.location} {NOT_A_TABLE}: {cause(error)}") from None
    with closing(rows):
        names = [name.lower() for name in rows.file.schema_arrow.names]
        is_keyed = {"url", "id", PAGE_KEY.name}.intersection(names)
        if not is_keyed or not ("text" in names or {PAGE_KEY.name, "text_hash"} <= set(names)):
            advice = "convert it with `htmlmill run` first" if "text" not in names else "give it one of them"
            columns = ", ".join(rows.file.schema_arrow.names)
            raise UsageError(f"{file.location} needs `text` and a `url` or `id`, but has {columns}; {advice}")
        for group, stop in zip(rows.groups, rows.starts[1:], strict=True):
            if size >= _TASK_BYTES:
                ranges, size = [*ranges, range(ranges[-1].stop, stop)], 0
            ranges[-1], size = range(ranges[-1].start, stop), size + group.total_byte_size
    return ranges


@dataclass(frozen=True)
class _ImportTask(ScratchTask):
    scratch: Scratch
    file: File
    rows: range | None
    """None for JSON Lines."""
    number: int

    def work(self) -> list[RowRange]:
        with self.file.reading():
            if self.rows is None:
                copies = [self._copy([batch], index) for index, batch in enumerate(_json_batches(self.file))]
            else:
                with closing(Rows(self.file.storage, self.file.location, step=_ROWS_IN_A_READ)) as rows:
                    none = pa.RecordBatch.from_pylist([], rows.file.schema_arrow)
                    batches = chain([none], rows.batches(self.rows.start, self.rows.stop))
                    copies = [self._copy((_as_ours(batch, self.file) for batch in batches), 0)]
        self.file.check()
        return copies

    def _copy(self, batches: Iterable[pa.RecordBatch], index: int) -> RowRange:
        name = f"imported-{self.number}-{index}"
        batches = iter(batches)
        first = next(batches)
        with self.scratch.writing(name) as file:
            with parquet_writer(file, first.schema) as writer:
                for batch in chain([first], batches):
                    writer.write(batch)
                writer.close(b"imported", "")
            copy = File(self.scratch.storage, self.scratch.at(name), self.file.table)
            first_row = self.rows.start if self.rows is not None else index
            return whole_file(copy, pq.ParquetFile(file), origin_of(self.file, first_row))


def _as_ours(batch: pa.RecordBatch, file: File) -> pa.RecordBatch:
    batch = conform(batch, pa.schema(map(plain_field, batch.schema)))
    given, columns = list(zip(batch.schema.names, batch.columns, strict=True)), dict[str, pa.Array]()
    names = {name.lower() for name in batch.schema.names}
    constants = partitions(file.location.removeprefix(file.table))
    given += [(key, pa.repeat(value, len(batch))) for key, value in constants.items() if key.lower() not in names]
    # A key beside a hash is one that `curate` gave.
    ours = {*OWN_NAMES, PAGE_KEY.name} if "text_hash" in names else set(OWN_NAMES)
    for name, column in given:
        if (own := name.lower()) in ours and own not in columns and (own == "id" or _fits(column.type, own)):
            columns[own] = column if own == "id" else _cast(column, own)
        else:
            columns[free_name(name, [*columns, *OWN_NAMES, PAGE_KEY.name])] = column
    if "text" in names and "text" not in columns:
        raise UsageError(f"the column `text` of {file.location} holds no strings")
    return pa.record_batch(_with_all_scores(_with_true_hashes(columns)) if "text" in columns else columns)


def _fits(kind: pa.DataType, name: str) -> bool:
    """Whether a column that has one of htmlmill's names can be that column."""
    families = (is_text, pa.types.is_integer, pa.types.is_floating, pa.types.is_temporal)
    wanted = own_field(name).type
    if is_list(kind) and is_list(wanted):
        items = kind.value_type, wanted.value_type
        return items[0] == pa.null() or all(map(is_text, items)) or _members(items[0]) == _members(items[1]) != []
    is_counted = pa.types.is_floating(kind) and pa.types.is_integer(wanted)  # pandas keeps nulls among floats.
    return kind == pa.null() or is_counted or any(family(kind) and family(wanted) for family in families)


def _members(kind: pa.DataType) -> list[str]:
    return sorted(kind.names) if pa.types.is_struct(kind) else []


def _cast(column: pa.Array, name: str) -> pa.Array:
    kind = own_field(name).type
    if name == "text":
        return column.cast(pa.large_binary()).cast(kind)  # This checks that it is UTF-8.
    if kind == pa.string():
        return as_text(column)
    if is_list(kind):
        return conform(pa.record_batch({name: column}), pa.schema({name: kind}))[0]
    return column.cast(kind, safe=False)


def _with_true_hashes(columns: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """The columns with a `text_hash` that is the text's.

    Where the text has been rewritten, what followed from the old one is made again.
    """
    hashes = from_text(columns["text"], ["text_hash"])["text_hash"]
    is_stale = pc.not_equal(columns.get("text_hash", hashes).fill_null(""), hashes).fill_null(False)
    if is_stale.true_count:
        fresh = from_text(columns["text"].filter(is_stale), FROM_TEXT.keys() & columns.keys())
        columns |= {name: pc.replace_with_mask(columns[name], is_stale, values) for name, values in fresh.items()}
        for name in SPAN_COLUMNS & columns.keys():
            columns[name] = pc.if_else(is_stale, pa.scalar(None, columns[name].type), columns[name])
    return columns | {"text_hash": hashes}


def _with_all_scores(columns: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """Fills the gaps in `text_language_score`, which a table has if it was joined from several releases' rows."""
    name = "text_language_score"
    if name not in columns or not columns[name].null_count:
        return columns
    is_missing = columns[name].is_null()
    blocks = columns["text_blocks"].filter(is_missing) if "text_blocks" in columns else None
    scores = from_text(columns["text"].filter(is_missing), [name], blocks)[name]
    return columns | {name: pc.replace_with_mask(columns[name], is_missing, scores)}


def _json_batches(file: File) -> Iterator[pa.RecordBatch]:
    """Reads a corpus in JSON Lines.

    htmlmill's own columns get their types back. The others have those that `run` would give them.
    """
    _check_receipt(file)
    number = 0
    with file.storage.open(file.location) as opened:
        stream = Inflated(opened)
        reader = io.BufferedReader(stream, CHUNK_BYTES)
        while lines := reader.readlines(PART_BYTES):
            stream.check()
            rows = [_parsed(line, number := number + 1, file) for line in lines if not line.isspace()]
            yield _json_batch(rows)
        stream.check()
    if not number:
        yield pa.RecordBatch.from_pylist([], pa.schema(map(own_field, [*OWN_NAMES, PAGE_KEY.name])))


def _check_receipt(file: File) -> None:
    """Refuses JSON Lines that do not match their receipt. A cut between two lines shows in no other way."""
    real = real_location(file.location)
    if receipts := read_receipts(file.storage, real):
        with file.storage.open(file.location) as opened:
            if file_digest(opened) not in [receipt.digest for receipt in receipts]:
                advice = f"if that is meant, delete {receipt_location(real)}"
                raise UsageError(f"{file.location} was cut short or changed after htmlmill wrote it; {advice}")
    elif file.entry and not file.entry.size:
        raise UsageError(f"{file.location} is empty, and `curate` did not write it so; was its copy cut short?")


def _parsed(line: bytes, number: int, file: File) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        raise UsageError(f"{file.location} is not a whole corpus: its row {number:,} is not JSON") from None
    if not isinstance(row, dict) or not all(isinstance(row.get(name), str) for name in (PAGE_KEY.name, "text_hash")):
        advice = "so it is not an output of htmlmill; convert a crawl with `htmlmill run` first"
        raise UsageError(f"{file.location} has no page_key or text_hash in its row {number:,}, {advice}")
    return row


def _json_batch(rows: list[dict[str, Any]]) -> pa.RecordBatch:
    """A batch of parsed rows.

    A crawl's own column may have a name that a later release has taken for one of htmlmill's.
    """
    names = list(dict.fromkeys(name for row in rows for name in row))
    fields, columns = [], []
    for name in names:
        values = [row.get(name) for row in rows]
        given = arrow_field(name, reduce(widen, values, None))
        if name in COLUMNS and (column := _as_own(values, given.type, name)) is not None:
            fields.append(own_field(name))
        else:
            fields.append(given.with_name(free_name(given.name, names)) if name in COLUMNS else given)
            column = arrow_array(values, given.type)
        columns.append(column)
    return pa.record_batch(columns, schema=pa.schema(fields))


def _as_own(values: list[Any], given: pa.DataType, name: str) -> pa.Array | None:
    kind = own_field(name).type
    is_date = pa.types.is_temporal(kind) and is_text(given)
    if not (is_date or _fits(given, name) or (pa.types.is_floating(kind) and pa.types.is_integer(given))):
        return None
    try:
        return arrow_array(values, given if is_date else kind).cast(kind)
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        return None
