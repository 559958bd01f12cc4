"""DuckDB, set up to stay within its memory and to reach no file or server. Data enters as Arrow, never as SQL text.

No statement in this package has more than one large join. DuckDB spills one well, but runs out of memory on several.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb
import pyarrow as pa

from htmlmill.errors import JobError

_MEMORY = "1GiB"
_MAX_THREADS = 4  # Each needs room of its own within that limit.
_STREAM_ROWS = 1 << 16
_SETTINGS = {
    "memory_limit": _MEMORY,
    "disabled_optimizers": "top_n_window_elimination",  # It makes lists for each group, which cannot go to disk.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}


class Database:
    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection

    def run(self, statements: str, *values: Any, batch: pa.Table | None = None) -> None:
        """The SQL can read the given table under the name `batch`."""
        self._offer(batch).execute(statements, list(values) or None)

    def query(self, sql: str, *values: Any, batch: pa.Table | None = None) -> pa.Table:
        return self._offer(batch).sql(sql, params=list(values) or None).to_arrow_table()

    def count(self, relation: str) -> int:
        return int(self.query(f"SELECT count(*) FROM {relation}")[0][0].as_py())

    def tally(self, column: str, relation: str) -> dict[Any, int]:
        keys, counts = self.query(f"SELECT {column}, count(*) FROM {relation} GROUP BY 1 ORDER BY 1").columns
        return dict(zip(keys.to_pylist(), counts.to_pylist(), strict=True))

    def stream(self, sql: str) -> Iterator[pa.RecordBatch]:
        """Other statements may run meanwhile."""
        with closing(self._connection.cursor()) as cursor:
            yield from cursor.sql(sql).to_arrow_reader(_STREAM_ROWS)

    def _offer(self, batch: pa.Table | None) -> duckdb.DuckDBPyConnection:
        return self._connection if batch is None else self._connection.register("batch", batch)


@contextmanager
def database(spill: str = "", threads: int = 1) -> Iterator[Database]:
    """What does not fit in memory goes to the folder `spill`."""
    settings: dict[str, Any] = _SETTINGS | {"temp_directory": spill, "threads": min(threads, _MAX_THREADS)}
    try:
        with closing(duckdb.connect(config=settings)) as connection:
            connection.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
            connection.execute("SET enable_external_access = false; SET lock_configuration = true")
            yield Database(connection)
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # DuckDB raises this in place of what a signal handler raised.
            raise KeyboardInterrupt from None
        raise
    except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
        reason = str(error).partition("\n")[0]
        raise JobError(f"cannot compare the rows ({reason}); check the free space at {spill}") from None
