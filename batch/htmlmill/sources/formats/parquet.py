"""Reads the columns that the job needs from a Parquet file. A page here is one of Parquet's data pages."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import IO, Any

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.formats.parquet_pages import is_readable, pages_of, values_of
from htmlmill.sources.formats.parquet_types import INT96_UNIT, readable_metadata, with_instants
from htmlmill.sources.parquet_rows import CORPUS_KEY, FOOTER_KEY, MAX_STEP, FileRows
from htmlmill.sources.roles import is_needed
from htmlmill.sources.types import (
    BATCH_BYTES,
    BATCH_ROWS,
    MIN_ROW_BYTES,
    Damaged,
    Inspection,
    Piece,
    RawBatch,
    Reading,
    Source,
)
from htmlmill.sources.value_facts import ValueFacts, leaves_of, with_facts

_LARGE_PAGE_BYTES = 48 << 20
_PAGE_ROWS = 1024  # Arrow's writer puts this many values in a data page, however long they are, unless told otherwise.
# What reading a page takes, as a multiple of its size. Measured on HTML in Snappy: 1.3 and 2.3, and pages vary.
_OWN_COST, _ARROWS_COST = 1.6, 2.8
_MAX_REPEATS_BYTES = 16 << 20  # Writers give a dictionary up well before this size.
_EXACT_IN_A_DOUBLE = 2**53
_NANOSECONDS = {"s": 10**9, "ms": 10**6, "us": 10**3}


class Table:
    """An open file. String columns with huge pages are decoded here, which saves memory, and Arrow reads the others."""

    def __init__(self, file: IO[bytes], options: Options) -> None:
        self._file, probe = file, FileRows(file).file
        metadata, names = readable_metadata(probe), probe.schema_arrow.names
        needed = [name for name in names if is_needed(name, options)]
        # Names that repeat, or that are also paths into a struct, cannot be chosen one by one.
        paths_into = {name[:place] for name in names for place, letter in enumerate(name) if letter == "."}
        can_choose = len(set(names)) == len(names) and paths_into.isdisjoint(names)
        needed = needed if can_choose and needed else names
        large_page_bytes = {
            leaf: size
            for leaf in range(metadata.num_columns)
            if _is_of_any(metadata.schema.column(leaf).path, needed) and (size := self._large_page(metadata, leaf))
        }
        self_decoded = [leaf for leaf in large_page_bytes if can_choose and _is_flat_strings(metadata, leaf, needed)]
        self._large = {
            metadata.schema.column(leaf).path: _LargePageColumn(self._file, metadata, leaf) for leaf in self_decoded
        }
        self.memory = int(
            sum(size * (_OWN_COST if leaf in self_decoded else _ARROWS_COST) for leaf, size in large_page_bytes.items())
        )
        if large_page_bytes.keys() - self_decoded:
            # Arrow's own allocator holds on to each large buffer that it has outgrown.
            pa.set_memory_pool(pa.system_memory_pool())
        arrow_columns = [name for name in needed if name not in self._large]
        settings = {"metadata": metadata, "coerce_int96_timestamp_unit": INT96_UNIT}
        self.rows = FileRows(file, None if arrow_columns == names else arrow_columns, **settings)
        self.whole_schema = with_instants(self.rows.file)
        self.schema = pa.schema(field for field in self.whole_schema if field.name in needed)

    def batches(self, start: int, stop: int, on_skip: Callable[[], None]) -> Iterator[pa.RecordBatch]:
        for batch in self._joined(start, stop, on_skip) if self._large else self.rows.batches(start, stop, on_skip):
            yield batch if batch.schema == self.schema else batch.cast(self.schema)

    def _joined(self, start: int, stop: int, on_skip: Callable[[], None]) -> Iterator[pa.RecordBatch]:
        while start < stop:
            values: dict[str, list[bytes | None]] = {name: [] for name in self._large}
            end, size = start, 0
            while end < min(stop, start + BATCH_ROWS) and size < BATCH_BYTES // 2:
                for name, column in self._large.items():
                    value = column.at(end, self.rows.starts)
                    values[name].append(value)
                    size += len(value or b"")
                end += 1
            columns = {name: _array(column, self.schema.field(name).type) for name, column in values.items()}
            if len(columns) < len(self.schema):
                others = pa.concat_batches(list(self.rows.batches(start, end, on_skip)))
                columns |= zip(others.schema.names, others.columns, strict=True)
            yield pa.RecordBatch.from_arrays([columns[name] for name in self.schema.names], self.schema.names)
            start = end

    def _large_page(self, metadata: Any, leaf: int) -> int:
        """About how large a column's pages get, or 0 if they are small. It samples the start of the largest chunk."""
        chunks = (metadata.row_group(index).column(leaf) for index in range(metadata.num_row_groups))
        chunk = max(chunks, key=lambda chunk: chunk.total_uncompressed_size, default=None)
        if chunk is None or chunk.total_uncompressed_size < _LARGE_PAGE_BYTES:
            return 0
        pages = list(islice(pages_of(self._file, chunk), 2))
        usual = chunk.total_uncompressed_size * min(pages[-1].values, _PAGE_ROWS) // chunk.num_values if pages else 0
        size: int = max([usual, *(page.size for page in pages)])
        return size if size >= _LARGE_PAGE_BYTES else 0


class _LargePageColumn:
    def __init__(self, file: Any, metadata: Any, leaf: int) -> None:
        self._file, self._metadata, self._leaf = file, metadata, leaf
        self._values: Iterator[memoryview | None] = iter(())
        self._row = self._stop = 0

    def at(self, row: int, starts: list[int]) -> bytes | None:
        """A row's value, fastest for rows that follow each other. `starts` has the first row of each row group."""
        if not self._row <= row < min(self._stop, self._row + _PAGE_ROWS):
            group = bisect_right(starts, row) - 1
            chunk = self._metadata.row_group(group).column(self._leaf)
            is_optional = self._metadata.schema.column(self._leaf).max_definition_level > 0
            self._values = values_of(self._file, chunk, is_optional, row - starts[group])
            self._row, self._stop = row, starts[group + 1]
        while self._row < row:
            self._next()
        value = self._next()
        return None if value is None else bytes(value)

    def _next(self) -> memoryview | None:
        self._row += 1
        for value in self._values:
            return value
        raise Damaged("it holds fewer rows than its footer says")


def _is_of_any(path: str, names: list[str]) -> bool:
    """Whether the leaf with this path is one of the named columns, or lies within one."""
    return path in names or path.split(".")[0] in names


def _is_flat_strings(metadata: Any, leaf: int, names: list[str]) -> bool:
    column, groups = metadata.schema.column(leaf), map(metadata.row_group, range(metadata.num_row_groups))
    is_flat = column.path in names and not column.max_repetition_level and column.max_definition_level < 2
    is_plain = column.logical_type.type in ("STRING", "NONE")
    return bool(is_flat and is_plain and all(is_readable(group.column(leaf)) for group in groups if group.num_rows))


def _array(values: list[bytes | None], kind: pa.DataType) -> pa.Array:
    """Values as a string or binary column.

    It is a view: a cast would refuse invalid UTF-8, which the converter mends.
    """
    is_text = "string" in str(kind)
    if "large" in str(kind):
        return pa.array(values, pa.large_binary()).view(pa.large_string() if is_text else pa.large_binary())
    return pa.array(values, pa.binary()).view(pa.string() if is_text else pa.binary())


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.open() as file:
        table = Table(file, reading.options)
        rows, pieces = table.rows, _pieces(table, reading.options.shard_bytes)
        group_starts = set(rows.starts)
        facts = schema_with_facts(rows.file.metadata, table.whole_schema)
        return Inspection(
            pa.schema(field for field in facts if field.name in table.schema.names),
            pieces,
            is_empty=not rows.starts[-1],
            in_order=any(piece.start not in group_starts for piece in pieces),
            is_output=not {FOOTER_KEY, CORPUS_KEY}.isdisjoint(rows.file.metadata.metadata or {}),
            memory=table.memory,
            doubt=_lost_opt_outs(source, rows) if reading.options.metadata else "",
        )


def _lost_opt_outs(source: Source, rows: FileRows) -> str:
    """Rows that --no-metadata made of an archive lack its headers. Converted again, they would pass for whole."""
    names, keys = rows.file.schema_arrow.names, rows.file.metadata.metadata or {}
    if FOOTER_KEY not in keys or "warc_truncated" not in names or not {"title", "input_robots"}.isdisjoint(names):
        return ""
    lack = "so it lacks the opt-outs in their headers; convert the archives themselves"
    return f"{source.location} was made of archives with --no-metadata, {lack}"


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[RawBatch]:
    with bookmarked(source, reading.options, lambda file: Table(file, reading.options)) as table:
        for batch in table.batches(piece.start, piece.stop, reading.beat):
            reading.heartbeat.advance(piece.weight * len(batch) // (piece.stop - piece.start))
            yield RawBatch(batch)


def _pieces(table: Table, target: int) -> list[Piece]:
    """Cuts a table into pieces of about `target` bytes.

    Small row groups are joined. A row group is split if it is over four times the target or holds most of the file's
    rows, although the readers of its later pieces must then skip ahead.
    """
    rows, pieces = table.rows, []
    start = weight = 0
    row_bytes = _repeated_row_bytes(table)
    for group, (first, stop) in zip(rows.groups, pairwise(rows.starts), strict=True):
        size = max(
            group.total_byte_size, group.num_rows * (row_bytes if _may_understate_size(group) else MIN_ROW_BYTES)
        )
        is_most_of_file = 2 * group.num_rows > rows.starts[-1]
        parts = min(size // target, group.num_rows) if size > 4 * target or is_most_of_file else 1
        if weight and (parts > 1 or weight + size > 1.5 * target):
            pieces.append(Piece(weight, start, first))
            start, weight = first, 0
        if parts > 1:
            cuts = [first + group.num_rows * part // parts for part in range(parts + 1)]
            pieces += [Piece(size // parts, *cut) for cut in pairwise(cuts)]
            start = stop
        else:
            weight += size
    if start < rows.starts[-1] or not pieces:
        pieces.append(Piece(weight, start, rows.starts[-1]))
    return pieces


def _may_understate_size(group: Any) -> bool:
    """Whether a row group may be a few values repeated many times. Its stated size counts each value once."""
    if group.num_rows <= MAX_STEP or group.total_byte_size > _MAX_REPEATS_BYTES:
        return False
    return any(group.column(index).has_dictionary_page for index in range(group.num_columns))


def _repeated_row_bytes(table: Table) -> int:
    """The real size of a row in row groups of repeated values, judged by the first few rows."""
    rows = table.rows
    first = next(
        (start for start, group in zip(rows.starts, rows.groups, strict=False) if _may_understate_size(group)), None
    )
    sample = 0 if first is None else sum(batch.nbytes for batch in table.batches(first, first + MAX_STEP, lambda: None))
    return max(sample // MAX_STEP, MIN_ROW_BYTES)


def schema_with_facts(metadata: Any, schema: pa.Schema) -> pa.Schema:
    """The schema with each column's `ValueFacts`, from the footer's statistics.

    Without statistics, a column's values are taken to overflow a double, or a time in nanoseconds.
    """
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    fields, first = [], 0
    for field in schema:
        leaves = list(enumerate(leaves_of(field.type), first))
        first += len(leaves)
        limits = [(index, limit) for index, kind in leaves if (limit := _limit(kind))]
        is_narrow = all(
            _is_within(group.column(index), limit) for group in groups if group.num_rows for index, limit in limits
        )
        fields.append(with_facts(field, ValueFacts(wide=())) if is_narrow else field.remove_metadata())
    return pa.schema(fields)


def _limit(kind: pa.DataType) -> int | None:
    if pa.types.is_timestamp(kind) and kind.unit != "ns":
        return (2**63 - 1) // _NANOSECONDS[kind.unit]
    return _EXACT_IN_A_DOUBLE if kind in (pa.int64(), pa.uint64()) else None


def _is_within(chunk: Any, limit: int) -> bool:
    statistics = chunk.statistics
    if statistics is None or not statistics.has_min_max or chunk.physical_type == "INT96":
        return statistics is not None and statistics.has_null_count and statistics.null_count == chunk.num_values
    # The raw bounds are signed, so an unsigned maximum past 2**63 looks smaller than the minimum or than zero.
    is_unsigned = "isSigned=false" in str(statistics.logical_type)
    return bool((0 if is_unsigned else -limit) <= statistics.min_raw <= statistics.max_raw <= limit)
