"""What `run` asks before it lets old rows go, and cannot tell without comparing rows."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.compact import needed_of
from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Step, is_any_of
from htmlmill.corpus.history.dates import DAY
from htmlmill.corpus.history.fetches import FAILURE, FETCHED, read_fetches
from htmlmill.corpus.history.outages import FIND_OUTAGES
from htmlmill.corpus.history.pages import IDENTIFY, SITE
from htmlmill.corpus.session import workers_beside
from htmlmill.corpus.tables.columns import with_one_schema
from htmlmill.corpus.tables.inputs import rows_input
from htmlmill.corpus.tables.parts import ORIGIN, by_origin, by_range, in_parts, ranges_of
from htmlmill.job.limits import MOST_ERROR_PAGES
from htmlmill.options import Options
from htmlmill.output.outputs import Output
from htmlmill.output.rewrite import Remains
from htmlmill.output.shards import Shard
from htmlmill.workers.executor import Executor


@dataclass(frozen=True)
class Guards:
    """Implements the protocol `Guards` of `job/state.py`."""

    output: Output
    options: Options
    executor: Executor

    def still_needed(self, shards: list[Shard], pruned: Collection[Shard]) -> dict[Shard, Remains]:
        table = rows_input(self.output, shards)
        with workers_beside(self.output.place, [table], self.options, self.executor) as workers:
            remains = needed_of(table, shards, workers, self.options.date_column, pruned)
        return {shard: remains[shard] for shard in pruned}

    def replaced_by_notices(self, old: list[Shard], new: list[Shard], others: list[Shard]) -> dict[str, Counter[str]]:
        mark_nights = Step([partial(_set_nights, new=[shard.name for shard in new])], sets=(FETCHED,))
        count = Step([_count_placeholders], reads=(SITE, ORIGIN, FETCHED, FAILURE))
        steps = [IDENTIFY, read_fetches([]), mark_nights, FIND_OUTAGES, count]
        notices = self._run([old, new], steps).counts["notices"]
        if not notices:
            return {}
        pages = self._run([new, others], [IDENTIFY, Step([_count_pages], reads=(SITE,))]).counts["pages"]
        by_site: dict[str, Counter[str]] = {}
        for (site, source), number in notices.items():
            by_site.setdefault(site, Counter())[source] += number
        return {site: sources for site, sources in by_site.items() if sources.total() > MOST_ERROR_PAGES * pages[site]}

    def _run(self, groups: list[list[Shard]], steps: list[Step]) -> Ledger:
        tables = [rows_input(self.output, shards) for shards in groups]
        ranges, schema = with_one_schema([row_range for table in tables for row_range in table.ranges])
        ledger = Ledger()
        with workers_beside(self.output.place, tables, self.options, self.executor) as workers:
            run_steps(steps, in_parts(ranges, schema, by_shard=True), workers, ledger)
        return ledger


def _set_nights(rows: Rows, new: list[str]) -> None:
    """Dates the new shards' rows two days after the old. The files' own times need not say which came first."""
    is_new = is_any_of(by_range(rows, [row_range.shard for row_range in ranges_of(rows)]), new)
    rows.set(FETCHED, pc.if_else(is_new, pa.scalar(2 * DAY), pa.scalar(0)))


def _count_placeholders(rows: Rows) -> None:
    rows = rows.where(pc.and_(pc.equal(rows[FAILURE], "placeholder"), pc.greater(rows[FETCHED], 0)))
    rows.count("notices", Counter(zip(rows[SITE].to_pylist(), by_origin(rows, "name").to_pylist(), strict=True)))


def _count_pages(rows: Rows) -> None:
    rows.count("pages", rows[SITE])
