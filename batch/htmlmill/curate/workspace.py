"""What the steps of `curate` share. A row is known by its number `n`, and is in the table `remaining` or `dropped`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyarrow as pa

from htmlmill.curate.database import Database
from htmlmill.curate.progress import Progress
from htmlmill.curate.reading import Part, Picks, gathered
from htmlmill.curate.stretches import Stretch, in_parts
from htmlmill.curate.threads import in_order

DROPPED_COLUMNS = "n BIGINT, stretch BIGINT, page_key TEXT, reason TEXT, duplicate_of TEXT"

# The table is made anew, because what DELETE and UPDATE keep for a rollback cannot go to disk.
_DROP = """
INSERT INTO dropped FROM going;
CREATE OR REPLACE TABLE remaining AS FROM remaining ANTI JOIN going USING (n);
DROP TABLE going;
"""


@dataclass(frozen=True)
class Selection:
    """Some of the rows, in pieces of work. The parts can be gone through once."""

    rows: int
    part_count: int
    parts: Iterator[Part]


@dataclass(frozen=True)
class Workspace:
    database: Database
    stretches: list[Stretch]
    threads: int
    progress: Progress
    scratch: str
    """A folder for temporary files."""

    @contextmanager
    def dropping(self) -> Iterator[None]:
        """The rows that the block puts into the table `going` move from `remaining` to `dropped`."""
        self.database.run(f"CREATE TABLE going ({DROPPED_COLUMNS})")
        yield
        self.database.run(_DROP if self.database.count("going") else "DROP TABLE going")

    def everything(self) -> Selection:
        def numbers(stretch: Stretch) -> pa.RecordBatch:
            return pa.record_batch({"n": pa.arange(stretch.number, stretch.number + stretch.count)})

        return _selection([(it, it.count) for it in self.stretches], numbers)

    def select(self, relation: str, *columns: str) -> Selection:
        """The rows of a relation that has `n` and `stretch`. Their picks have the named columns too."""
        counts = self.database.tally("stretch", relation)
        picks = Picks(self.database.stream(f"SELECT {', '.join(['n', *columns])} FROM {relation} ORDER BY n"))
        wanted = [(it, counts[it.number]) for it in self.stretches if it.number in counts]
        return _selection(wanted, lambda it: picks.before(it.number + it.count))

    @contextmanager
    def scan(
        self, step: str, selection: Selection, read: Callable[[Part], Iterable[pa.RecordBatch]]
    ) -> Iterator[Iterator[pa.Table]]:
        """What `read` makes of each part, a row for a row and in order."""

        def counted(tables: Iterator[pa.Table]) -> Iterator[pa.Table]:
            for table in tables:
                yield table
                self.progress.advance(len(table))

        self.progress.start(step, selection.rows)
        with in_order((gathered(read(part)) for part in selection.parts), self.threads) as tables:
            yield counted(tables)


def _selection(wanted: list[tuple[Stretch, int]], picks_of: Callable[[Stretch], pa.RecordBatch]) -> Selection:
    groups = list(in_parts(wanted))
    parts = ([(stretch, picks_of(stretch)) for stretch in group] for group in groups)
    return Selection(sum(count for _, count in wanted), len(groups), parts)
