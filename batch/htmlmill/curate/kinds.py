"""`--drop-kinds`."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.rows import Rows


def drop_kinds(rows: Rows, kinds: tuple[str, ...]) -> None:
    """The kind is the reason."""
    unwanted = rows.where(pc.is_in(rows["page_kind"], pa.array(kinds)))
    unwanted.drop(unwanted["page_kind"])
