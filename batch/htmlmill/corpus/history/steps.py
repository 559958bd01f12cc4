"""The steps that take all the fetches of a crawl to the pages that exist, in their order."""

from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.history.current import KEEP_THE_NEWEST
from htmlmill.corpus.history.fetches import read_fetches
from htmlmill.corpus.history.fragments import SEPARATE_FRAGMENTS
from htmlmill.corpus.history.opt_outs import DROP_OPTED_OUT
from htmlmill.corpus.history.outages import FIND_OUTAGES
from htmlmill.corpus.history.pages import IDENTIFY
from htmlmill.corpus.history.shared_ids import separate_tables
from htmlmill.corpus.history.site_rules import DROP_RESERVED, NOTE_RULE_FILES
from htmlmill.corpus.tables.inputs import RowRange

OPT_OUTS = [DROP_OPTED_OUT, DROP_RESERVED]


def fetch_steps(ranges: list[RowRange], date_column: str | None, must_be_sure: bool = True) -> list[Step]:
    """The steps that say of each row which page it is of, when it was fetched and whether it is good."""
    chosen = {row_range.recipe.settings.get("date_column") or "" for row_range in ranges if row_range.recipe}
    origins = [origin for row_range in ranges for origin in row_range.origins]
    return [
        IDENTIFY,
        read_fetches(list(filter(None, [date_column, *sorted(chosen)]))),
        NOTE_RULE_FILES,
        separate_tables(origins, must_be_sure),
        SEPARATE_FRAGMENTS,
        FIND_OUTAGES,
    ]


def current_rows(ranges: list[RowRange], date_column: str | None, must_be_sure: bool = True) -> list[Step]:
    """The steps that leave each page that exists with its last good row."""
    return [*fetch_steps(ranges, date_column, must_be_sure), KEEP_THE_NEWEST]
