"""Drops the pages that ask not to be used: by themselves, in a later response, or through their site."""

from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Notes, Step
from htmlmill.corpus.history.current import IS_NOINDEX, IS_OPTED_OUT
from htmlmill.corpus.tables.parts import by_range, ranges_of
from htmlmill.output.footer import unpack_schema
from htmlmill.terminal import counted


def _drop_opted_out(rows: Rows) -> None:
    rows.where(rows[IS_OPTED_OUT]).drop("opted_out")


def _count_unchecked(rows: Rows) -> None:
    are_unchecked = [
        row_range.recipe is not None and {"robots", "html_content"}.isdisjoint(unpack_schema(row_range.columns).names)
        for row_range in ranges_of(rows)
    ]
    rows.count("totals", {"unchecked_opt_outs": by_range(rows, are_unchecked).true_count})


def _summarize(ledger: Ledger) -> Notes:
    if not (unchecked := ledger.counts["totals"]["unchecked_opt_outs"]):
        return Notes()
    line = f"{counted(unchecked, 'row')} without robots or html_content; run their crawl again to learn them"
    return Notes({"unchecked_opt_outs": unchecked}, {"opt-outs unknown": line})


def _drop_noindex(rows: Rows) -> None:
    rows.where(rows[IS_NOINDEX]).drop("noindex")


DROP_OPTED_OUT = Step([_drop_opted_out], reads=(IS_OPTED_OUT,), count=_count_unchecked, summarize=_summarize)
DROP_NOINDEX = Step([_drop_noindex], reads=(IS_NOINDEX,))
