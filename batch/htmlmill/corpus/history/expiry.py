"""`--expire`: drops the pages that a crawler no longer finds, because a site has deleted them and the links to them.

Time is the site's own. A page goes once most of the other pages that its site then had were fetched well that much
later. So a site that is down loses nothing, nor does one of which only new pages are fetched.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.database import Database
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import REASON, Rows
from htmlmill.corpus.engine.steps import Comparison, Records, Step
from htmlmill.corpus.history.current import FIRST_FETCHED, IS_OF_A_MIRROR, LAST_ASKED, LAST_FETCHED
from htmlmill.corpus.history.dates import HOUR, SAME_NIGHT
from htmlmill.corpus.history.pages import SITE

_NIGHT_HOURS = SAME_NIGHT // HOUR


class _Pages(NamedTuple):
    """Pages of one site that have the same times, in hours."""

    site: int
    first: int
    last: int
    asked: int
    is_gone: bool
    number: int


def expire(seconds: float) -> Step:
    comparison = Comparison("looking for pages that have left", _records, partial(_decide, hours=round(seconds / 3600)))
    return Step([comparison], reads=(SITE, FIRST_FETCHED, LAST_FETCHED, LAST_ASKED, IS_OF_A_MIRROR))


def _records(rows: Rows) -> Records:
    """A record for each page, also for those that have been removed, but not for a mirror's.

    A mirror's files do not say when they were fetched.
    """
    pages = rows.data.all().having(LAST_FETCHED)
    pages = pages.where(pc.and_not(pc.not_equal(pages[SITE], ""), pages[IS_OF_A_MIRROR]))
    marks = {"first": FIRST_FETCHED, "last": LAST_FETCHED, "asked": LAST_ASKED}
    hours = {name: pc.divide(pages[mark], HOUR) for name, mark in marks.items()}
    return {"key": hashed(pages[SITE]), "row": pages.ids, "is_gone": pages[REASON].is_valid()} | hours


def _decide(tables: Database, hours: int) -> None:
    tables.run("CREATE TABLE old AS SELECT key FROM records GROUP BY key HAVING max(last) - min(asked) >= $1", hours)
    groups = tables.stream(
        "SELECT key, first, last, asked, is_gone, count(*) FROM records SEMI JOIN old USING (key) "
        "GROUP BY ALL ORDER BY key"
    )
    pages = (_Pages(*row) for batch in groups for row in zip(*(column.to_pylist() for column in batch), strict=True))
    expired = [group for _, site in groupby(pages, lambda group: group.site) for group in _expired(list(site), hours)]
    schema = pa.schema({"key": pa.uint64(), "first": pa.int64(), "last": pa.int64(), "asked": pa.int64()})
    tables.run(
        "CREATE TABLE decisions AS SELECT row, 'expired' AS reason FROM records "
        "SEMI JOIN batch USING (key, first, last, asked) WHERE NOT is_gone",
        batch=pa.table([[group[index] for group in expired] for index in range(4)], schema=schema),
    )


def _expired(site: list[_Pages], hours: int) -> Iterator[_Pages]:
    """The expired pages of a site.

    It goes through the hours in order, because a page that has expired no longer counts among the site's pages.
    """
    arrivals, refetched_changes = Counter[int](), Counter[int]()
    last_asked = defaultdict[int, list[_Pages]](list)
    for pages in site:
        arrived = pages.first - _NIGHT_HOURS  # The rest of that night's crawl was there too.
        arrivals[arrived] += pages.number
        last_asked[pages.asked].append(pages)
        if arrived <= pages.last - hours:
            refetched_changes[arrived] += pages.number
            refetched_changes[pages.last - hours + 1] -= pages.number
    present = refetched = 0
    for hour in sorted({*arrivals, *refetched_changes, *last_asked}):
        present, refetched = present + arrivals[hour], refetched + refetched_changes[hour]
        is_passed_over = 2 * refetched > present - 1
        for pages in last_asked.get(hour, ()):
            # A crawler of new pages fetches the home page again, and that alone says nothing of the others.
            has_expired = is_passed_over and (refetched > 1 or pages.last - pages.first > _NIGHT_HOURS)
            if has_expired or pages.is_gone:
                present -= pages.number
            if has_expired:
                yield pages
