"""The sites that sent one notice in place of many pages. The steps of `curate` find them."""

from functools import partial

import pyarrow.compute as pc

from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import REASON, Ledger, Rows
from htmlmill.corpus.engine.steps import Step, is_any_of
from htmlmill.corpus.history.current import IS_REPLACED
from htmlmill.corpus.history.outages import MIN_PAGES
from htmlmill.corpus.history.pages import SITE
from htmlmill.corpus.history.steps import current_rows
from htmlmill.corpus.session import reading_workers
from htmlmill.corpus.tables.columns import with_one_schema
from htmlmill.corpus.tables.inputs import rows_input
from htmlmill.corpus.tables.parts import ORIGIN, by_origin, in_fixed_order, in_parts
from htmlmill.output.outputs import Output
from htmlmill.output.shards import Shard
from htmlmill.sources.types import label


def placeholder_sites(output: Output, shards: list[Shard], latest: set[Shard]) -> dict[str, int]:
    """The sites that sent placeholders, each with its number of them among the `latest` shards.

    A page file has no earlier row to compare with, and rows without metadata have no hash to compare.
    """
    tables = [shard for shard in shards if not shard.footer.of_page_files and shard.footer.recipe.setting("metadata")]
    if sum(shard.footer.rows_read for shard in tables) < 2 * MIN_PAGES:
        return {}
    rows, ledger = rows_input(output, tables), Ledger()
    ranges, schema = with_one_schema(in_fixed_order([rows]))
    sources = sorted({label(shard.footer.first_name) for shard in latest})
    count = Step([partial(_count_sites, sources=sources)], reads=(SITE, ORIGIN, IS_REPLACED))
    with reading_workers([rows]) as workers:
        run_steps([*current_rows(ranges, None, must_be_sure=False), count], in_parts(ranges, schema), workers, ledger)
    return dict(ledger.counts["sites"].most_common())


def _count_sites(rows: Rows, sources: list[str]) -> None:
    """Counts the placeholders from these sources, by site.

    A notice that has lasted so long that it has removed its page is no news.
    """
    rows = rows.dropped()
    rows = rows.where(pc.and_not(pc.equal(rows[REASON], "placeholder"), rows[IS_REPLACED].fill_null(False)))
    rows.count("sites", rows.where(is_any_of(by_origin(rows, "name"), sources))[SITE])
