"""DuckDB, set up to stay within its memory and to reach no file or server. Data enters as Arrow, never as SQL text.

No statement in this package has more than one large join. DuckDB spills one well, but runs out of memory on several.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import duckdb
import pyarrow as pa

from htmlmill.errors import JobError

MEMORY_BYTES = 640 << 20
_STREAM_ROWS = 1 << 16
_SETTINGS = {
    "memory_limit": f"{MEMORY_BYTES}B",
    "threads": 1,  # The tasks run side by side.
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

    def stream(self, sql: str) -> pa.RecordBatchReader:
        """No other statement may run until it is read to its end."""
        return self._connection.sql(sql).to_arrow_reader(_STREAM_ROWS)

    def names(self) -> list[str]:
        """Of its tables and views."""
        return [name for (name,) in self._connection.execute("SHOW TABLES").fetchall()]

    def _offer(self, batch: pa.Table | None) -> duckdb.DuckDBPyConnection:
        return self._connection if batch is None else self._connection.register("batch", batch)


@contextmanager
def database(room: str = "") -> Iterator[Database]:
    """What does not fit in memory goes to a new folder in `room`, or under TMPDIR."""
    is_usable = room and os.fsencode(room) == room.encode(errors="ignore")  # DuckDB takes only names in UTF-8.
    spill = f"{room if is_usable else tempfile.gettempdir()}/htmlmill-{os.urandom(8).hex()}"
    settings: dict[str, Any] = _SETTINGS | {"temp_directory": spill}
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
        raise JobError(
            f"cannot compare the rows ({reason}); check the free space at {os.path.dirname(spill)}"
        ) from None
    finally:
        shutil.rmtree(spill, ignore_errors=True)


def query(sql: str, batch: pa.Table) -> pa.Table:
    """One statement on a table that is in memory."""
    with database() as own:
        return own.query(sql, batch=batch)
