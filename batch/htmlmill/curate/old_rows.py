"""Gives rows from release 0.1.0 the columns that they lack, by the steps that make them today."""

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.rows.batch import convert_batch
from htmlmill.rows.columns import FROM_TEXT
from htmlmill.rows.schema import page_field
from htmlmill.sources.roles import STATUS_NAMES, is_same_name

_FROM_PAGE = ("page_kind", "robots")
DERIVED = (*FROM_TEXT, *_FROM_PAGE)
_ANY_PAGE = "<p>A page that was not kept."


def is_old(own: pa.Schema) -> bool:
    return "text_hash" not in own.names


def passed_column(own: pa.Schema, *names: str) -> pa.Field | None:
    """The first of the named columns that came from the input and holds single values."""
    passed = [field for field in list(own)[own.names.index("source") + 1 :] if not field.type.num_fields]
    return next((field for name in names for field in passed if is_same_name(field.name, name)), None)


def ingredients(own: pa.Schema, wanted: list[str]) -> list[pa.Field]:
    """The columns that the wanted ones are derived from."""
    fields = [own.field("text")] if FROM_TEXT.keys() & wanted else []
    if any(name in wanted for name in _FROM_PAGE):
        fields += [field for field in own if field.name in ("url", "html_content", "status")]
        fields += filter(None, _hints(own).values())
    return fields


def derived(batch: pa.RecordBatch, own: pa.Schema, wanted: list[str]) -> dict[str, pa.Array]:
    """`batch` has the ingredients."""
    columns = _from_page(batch, own) if any(name in wanted for name in _FROM_PAGE) else {}
    if names := FROM_TEXT.keys() & wanted:
        texts = batch["text"].cast(pa.binary()).to_pylist()
        columns |= {name: pa.array(FROM_TEXT[name](texts), page_field(name).type) for name in names}
    return columns


def _hints(own: pa.Schema) -> dict[str, pa.Field | None]:
    return {"http_status": passed_column(own, *STATUS_NAMES), "x_robots_tag": passed_column(own, "x_robots_tag")}


def _from_page(batch: pa.RecordBatch, own: pa.Schema) -> dict[str, pa.Array]:
    """The page is converted again. Where it was not kept, its HTTP status and headers still have their say."""
    columns = {name.lower(): column for name, column in zip(batch.schema.names, batch.columns, strict=True)}
    was_converted = pc.is_in(batch["status"], pa.array(["ok", "empty"]))
    stand_in = pc.if_else(was_converted, _ANY_PAGE, pa.scalar(None, pa.string()))
    pages = pc.coalesce(columns.get("html_content", stand_in), stand_in)
    hints = {name: columns[field.name.lower()] for name, field in _hints(own).items() if field}
    rows = convert_batch(
        pa.record_batch({"html": pages, "url": batch["url"]} | hints), html=False, max_page_bytes="1GiB"
    )
    return {name: rows[name] for name in _FROM_PAGE}
