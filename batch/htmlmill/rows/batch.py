"""Arrow batches of raw pages to Arrow batches of rows."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

import pyarrow as pa

from htmlmill.errors import UsageError
from htmlmill.options import Options, options_of_call
from htmlmill.records import Fault
from htmlmill.rows.arrays import PageArrays, convert_rows, doubtful_values
from htmlmill.rows.converter import PageConverter
from htmlmill.rows.page import return_converter, take_converter
from htmlmill.rows.schema import row_schema
from htmlmill.sources.roles import Roles, find_roles
from htmlmill.sources.spelling import find_spelling, shown_by, strings_of, unspelled
from htmlmill.sources.types import RawBatch

# No value is longer than 1 GiB, so an array that ends once it is this long stays within Arrow's 2 GiB.
FULL_BYTES = (1 << 30) - 1024

# Spark and Ray call with one schema thousands of times, and working it out costs as much as a page.
_last_call: list[tuple[pa.Schema, Options, Roles, pa.Schema]] = []


class BatchConverter:
    """Converts the batches of one shard in turn.

    `cursor` is a writable one-item int64 buffer. It holds the number of the page being converted, counted from this
    converter's first page, and -1 between batches, so that another process can tell which page hangs or crashes.
    """

    def __init__(self, converter: PageConverter, roles: Roles, cursor: memoryview | None = None) -> None:
        self._converter, self._roles, self.options = converter, roles, converter.options
        self._cursor = memoryview(bytearray(8)).cast("q") if cursor is None else cursor
        self.pages_done = 0

    def convert(
        self, batch: pa.RecordBatch, faults: Mapping[int, Fault] = {}, failures: Mapping[int, str] = {}
    ) -> Iterator[tuple[pa.RecordBatch, list[pa.Array]]]:
        """Stretches of the batch, each with its pages' columns. There are several only if a column would overflow.

        By index in the batch, `faults` are not converted, and `failures` are converted but count as failed.
        """
        roles, start, pages_before = self._roles, 0, self.pages_done
        places = (roles.html, roles.url, roles.content_type, roles.domain, roles.http_status, roles.robots)
        pages = PageArrays(*[None if at is None else batch.column(at) for at in places])
        while True:
            arrays = convert_rows(
                self._converter, pages, start, faults, failures, self._cursor, pages_before, FULL_BYTES
            )
            count = len(arrays[0])
            yield batch if count == len(batch) else batch.slice(start, count), arrays
            self.pages_done += count
            if (start := start + count) == len(batch):
                return


def convert_batch(batch: Any, **options: Any) -> Any:
    """Converts a `pyarrow.RecordBatch` of pages to a RecordBatch of rows, or a `Table` to a Table.

    The columns are the job's. A batch comes from no file, so `source` is null, and `id` too if the batch has none.
    """
    if not isinstance(batch, (pa.RecordBatch, pa.Table)):
        hint = 'in Ray Data, pass batch_format="pyarrow"'
        raise UsageError(f"expected a pyarrow RecordBatch or Table, got {type(batch).__name__}; {hint}")
    settings = options_of_call(options, Options)
    (roles, schema), converter = _roles_and_schema(batch.schema, settings), take_converter(settings)
    batches, parts = BatchConverter(converter, roles), []
    given = batch.to_batches() if isinstance(batch, pa.Table) else [batch]
    given = list(map(roles.flat, given))
    read: Iterator[RawBatch] = map(RawBatch, given)
    if spelling := _spelling([part.column(roles.html) for part in given]):
        read = unspelled(read, roles.html, spelling, settings.max_page_bytes)
    for whole, faults, _ in read:
        for raw, pages in batches.convert(whole, faults):
            nulls = _null_strings(len(raw))
            ids = nulls if roles.id is None else raw.column(roles.id)
            parts.append(pa.RecordBatch.from_arrays(assemble(raw, roles, pages, ids, nulls), schema=schema))
    return_converter(settings, converter)
    return pa.Table.from_batches(parts, schema) if isinstance(batch, pa.Table) else _joined(parts)


def assemble(raw: pa.RecordBatch, roles: Roles, pages: list[pa.Array], ids: pa.Array, sources: pa.Array) -> list[Any]:
    """The arrays of whole rows, in the order of `row_schema`."""
    return [ids, *pages, sources, *map(raw.column, roles.passed)]


def _spelling(columns: list[pa.Array]) -> tuple[str, ...]:
    """Reading every page for it would take as long as converting them."""
    if not any(map(shown_by, chain.from_iterable(map(doubtful_values, columns)))):
        return ()
    return find_spelling((value for column in columns for value in strings_of(column)), "the batch")


def _roles_and_schema(given: pa.Schema, options: Options) -> tuple[Roles, pa.Schema]:
    for known, known_options, roles, schema in _last_call[:]:
        if (known_options is options or known_options == options) and known.equals(given, check_metadata=True):
            return roles, schema
    roles = find_roles(given, options, "the batch")
    schema = row_schema(given, roles, options)
    _last_call[:] = [(given, options, roles, schema)]
    return roles, schema


@lru_cache(maxsize=1)
def _null_strings(count: int) -> pa.Array:
    return pa.nulls(count, pa.string())


def _joined(parts: list[pa.RecordBatch]) -> pa.RecordBatch:
    """One batch. A column that is too long for `string` becomes `large_string`."""
    if len(parts) == 1:
        return parts[0]
    table = pa.Table.from_batches(parts)
    fields = (
        field.with_type(pa.large_string()) if field.type == pa.string() and column.nbytes > 2 * FULL_BYTES else field
        for field, column in zip(table.schema, table.columns, strict=True)
    )
    return pa.concat_batches(table.cast(pa.schema(fields)).to_batches())
