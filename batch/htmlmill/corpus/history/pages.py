"""The first step: which page each row is of."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.rows import Mark, Rows
from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.engine.strings import edit_matching
from htmlmill.corpus.tables.parts import ORIGIN, mark_origins, origins_of
from htmlmill.rows.casts import as_text
from htmlmill.urls.keys import page_keys
from htmlmill.urls.secrets import MAY_HOLD_SECRETS, without_secrets
from htmlmill.urls.sites import sites

HAS_URL = Mark("has_url", pa.bool_())
SITE = Mark("site", pa.string())
"""The host without `www.`. A mirror's pages have one without a URL. All other rows have the empty one."""
IS_KEYED_BY_PLACE = Mark("is_keyed_by_place", pa.bool_())
"""The row has neither a URL nor an id."""


def _identify(rows: Rows) -> None:
    """Sets `page_key`. A key that a corpus brings along stays."""
    mark_origins(rows)
    urls, given, domains = rows.load("url", "page_key", "domain")
    keys = page_keys(urls)
    rows.set(HAS_URL, keys.is_valid())
    rows.set("page_key", pc.coalesce(given, keys))
    unkeyed = rows.where(rows["page_key"].is_null())
    if len(unkeyed):
        unkeyed.set("page_key", _id_keys(unkeyed))
    found = sites(rows["page_key"])
    rows.set(SITE, pc.if_else(pc.equal(found, ""), domains.fill_null(""), found))


IDENTIFY = Step([_identify], sets=(ORIGIN, HAS_URL, SITE, IS_KEYED_BY_PLACE))


def _id_keys(rows: Rows) -> pa.Array:
    """The keys of rows without a URL.

    An id may be a URL, but keeps what looks like a fragment. A row with no id gets the one that `run` would give.
    """
    keys = edit_matching(as_text(rows["id"]), MAY_HOLD_SECRETS, without_secrets)
    is_blank = pc.equal(pc.ascii_trim_whitespace(keys), "").fill_null(True)
    if not is_blank.true_count:
        return keys
    blank = rows.where(is_blank)
    origins, numbers = origins_of(rows), rows.data.all()[ORIGIN].to_pylist()
    blank.set(IS_KEYED_BY_PLACE, pa.repeat(True, len(blank)))
    starts = {number: place for place, number in reversed(list(enumerate(numbers)))}
    made = []
    for place in blank.places.to_pylist():
        origin = origins[numbers[place]]
        made.append(f"{origin.name}#{origin.first_row + place - starts[numbers[place]]}")
    return pc.replace_with_mask(keys, is_blank, pa.array(made, pa.string()))
