"""Drops the pages that ask not to be used for training: by themselves, in a later answer, or through their site."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.rows import Rows
from htmlmill.rows.robots import NO_SEARCH


def has_directive(rows: Rows, wanted: tuple[str, ...]) -> pa.Array:
    robots = rows["robots"]
    found = pc.list_parent_indices(robots).filter(pc.is_in(robots.flatten(), pa.array(wanted)))
    return pc.is_in(pa.arange(0, len(rows)), found)


def drop_opted_out(rows: Rows) -> None:
    rows.where(pc.or_(rows["@is_opted_out"], rows["@opted_out_later"].is_valid())).drop("opted_out")


def drop_noindex(rows: Rows) -> None:
    rows.where(has_directive(rows, NO_SEARCH)).drop("noindex")
