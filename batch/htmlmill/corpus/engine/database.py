"""DuckDB, set up to stay within its memory and to reach no file or server. Data enters as Arrow, never as SQL text.

No statement in this package has more than one large join. DuckDB spills one well, but runs out of memory on several.
"""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pyarrow as pa

from htmlmill.errors import JobError

MEMORY_BYTES = 640 << 20
_STREAM_ROWS = 1 << 16
_CREATED = re.compile(r"CREATE (?:TABLE|VIEW) (\w+)")
_SETTINGS: dict[str, Any] = {
    "memory_limit": f"{MEMORY_BYTES}B",
    "threads": 1,  # The tasks run side by side.
    "disabled_optimizers": "top_n_window_elimination",  # It makes lists for each group, which cannot go to disk.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
}
# To open a database takes as long as a small comparison, so each worker keeps its own.
_kept = threading.local()


class Database:
    def __init__(self, room: str) -> None:
        import duckdb  # `chunk` does without it.

        self.room, self.process = room, os.getpid()
        self.made: set[str] = set()
        """The names of the tables and views that statements have made. To ask the catalog takes longer than most do."""
        is_usable = room and os.fsencode(room) == room.encode(errors="ignore")  # DuckDB takes only names in UTF-8.
        self.spill = f"{room if is_usable else tempfile.gettempdir()}/htmlmill-{os.urandom(8).hex()}"
        self._connection = duckdb.connect(config=_SETTINGS | {"temp_directory": self.spill})
        self.run("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
        self.run("CREATE SCHEMA work; USE work; SET enable_external_access = false; SET lock_configuration = true")

    def run(self, statements: str, *values: Any, batch: pa.Table | None = None) -> None:
        """Executes statements. They can read the given table under the name `batch`."""
        self._offer(batch).execute(statements, list(values) or None)
        self.made.update(_CREATED.findall(statements))

    def create(self, name: str, rows: pa.Table) -> None:
        self._connection.from_arrow(rows).create(name)
        self.made.add(name)

    def query(self, sql: str, *values: Any, batch: pa.Table | None = None) -> pa.Table:
        return self._offer(batch).sql(sql, params=list(values) or None).to_arrow_table()

    def stream(self, sql: str) -> pa.RecordBatchReader:
        """A query's result in batches. No other statement may run until it is read to its end."""
        return self._connection.sql(sql).to_arrow_reader(_STREAM_ROWS)

    def clear(self) -> None:
        self._connection.unregister("batch")
        if self.made:
            self.run("DROP SCHEMA work CASCADE; CREATE SCHEMA work; USE work")
            self.made.clear()

    def close(self) -> None:
        self._connection.close()
        shutil.rmtree(self.spill, ignore_errors=True)

    def _offer(self, batch: pa.Table | None) -> Any:
        return self._connection if batch is None else self._connection.register("batch", batch)


@contextmanager
def database(room: str = "") -> Iterator[Database]:
    """An empty database. What does not fit in memory goes to a new folder in `room`, or under TMPDIR."""
    import duckdb

    tables: Database | None = _kept.__dict__.pop("database", None)
    if tables and tables.process == os.getpid() and tables.room != room:
        tables.close()
    if not tables or (tables.process, tables.room) != (os.getpid(), room):
        tables = Database(room)
    try:
        yield tables
        tables.clear()
        _kept.database = tables
    except BaseException as error:
        with suppress(duckdb.Error):
            tables.close()
        if isinstance(error, RuntimeError) and str(error) == "Query interrupted":
            raise KeyboardInterrupt from None  # DuckDB raises that in place of what a signal handler raised.
        if isinstance(error, duckdb.OutOfMemoryException | duckdb.IOException):
            reason, folder = str(error).partition("\n")[0], os.path.dirname(tables.spill)
            raise JobError(f"cannot compare the rows ({reason}); check the free space at {folder}") from None
        raise
