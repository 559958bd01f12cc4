"""The sites that sent one notice in place of many pages. The steps of `curate` find them."""

from functools import partial

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import of_origins, site_of
from htmlmill.curate.columns import with_one_schema
from htmlmill.curate.inputs import in_fixed_order, in_parts, rows_input
from htmlmill.curate.passes import PartState, Workers, run_steps
from htmlmill.curate.pipeline import current_rows
from htmlmill.curate.placeholders import MIN_PAGES
from htmlmill.curate.rows import REASON, Rows
from htmlmill.curate.scratch import temporary_scratch
from htmlmill.curate.session import TASKS, is_little
from htmlmill.curate.steps import Ledger, Steps
from htmlmill.options import Options
from htmlmill.output.destination import Output
from htmlmill.output.shards import Shard
from htmlmill.sources.types import label
from htmlmill.workers.start import executor_for


def placeholder_sites(output: Output, shards: list[Shard], latest: set[Shard]) -> dict[str, int]:
    """Each with its number of such rows among the `latest` shards.

    A page file has no earlier row to compare with, and rows without metadata have no hash to compare.
    """
    tables = [shard for shard in shards if not shard.footer.of_page_files and shard.footer.recipe.setting("metadata")]
    if sum(shard.footer.rows for shard in tables) < 2 * MIN_PAGES:
        return {}
    rows, ledger = rows_input(output, tables), Ledger()
    ranges, schema = with_one_schema(in_fixed_order([rows]))

    def steps() -> Steps:
        yield from current_rows(ranges, None, ledger)
        yield partial(_count_sites, sources=sorted({label(shard.footer.first_name) for shard in latest}))

    options = Options(executor="inline" if is_little([rows]) else "local")
    with temporary_scratch() as scratch, executor_for(options, TASKS, own_process=False) as executor:
        states = [PartState(number, part, schema) for number, part in enumerate(in_parts(ranges))]
        run_steps(steps(), states, Workers(executor, scratch, quiet=True), ledger)
    return dict(ledger.counts["sites"].most_common())


def _count_sites(rows: Rows, sources: list[str]) -> None:
    rows = (dropped := rows.dropped()).where(pc.equal(dropped[REASON], "placeholder"))
    rows.count("sites", site_of(rows.where(pc.is_in(of_origins(rows, "name"), pa.array(sources, pa.string())))))
