"""The few small facts about each row that decide whether it stays."""

from collections.abc import Iterator
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.keys import as_text, fetch_times, id_keys
from htmlmill.curate.old_rows import passed_column
from htmlmill.curate.reading import Part, read
from htmlmill.curate.schema import plain_field
from htmlmill.curate.stretches import Stretch
from htmlmill.output.footer import unpack_schema
from htmlmill.rows.casts import is_text
from htmlmill.rows.schema import page_field
from htmlmill.sources.roles import STATUS_NAMES
from htmlmill.sources.types import label
from htmlmill.urls.keys import page_keys

_AS_THEY_ARE = ("status", "page_kind", "robots", "text_language", "text_hash")


def facts(part: Part) -> Iterator[pa.RecordBatch]:
    times: tuple[Stretch, pa.RecordBatch] | None = None
    for stretch, batch, picks in read(part, lambda it: _schema(it.shard.footer.columns)):
        if not times or times[0] is not stretch:
            times = stretch, _source_times(stretch)
        own, offsets = unpack_schema(stretch.shard.footer.columns), pc.subtract(picks["n"], stretch.number)
        modified = times[1]["mtime"].take(pc.index_in(batch["source"], times[1]["source"]).fill_null(0))
        date, status, cut = (batch[it.name] if it else pa.nulls(len(batch), pa.string()) for it in _of_the_fetch(own))
        urls = page_keys(batch["url"])
        columns = {
            "n": picks["n"],
            "stretch": pa.repeat(stretch.number, len(batch)),
            "page_key": _page_keys(urls, batch, pc.add(offsets, stretch.position)),
            "has_url": urls.is_valid(),
            "address": urls,
            "canonical": page_keys(batch["canonical_url"]),
            "fetched": pc.coalesce(fetch_times(date), modified),
            "precedence": pc.add(offsets, stretch.precedence),
            "is_not_modified": pc.starts_with(pc.ascii_ltrim_whitespace(as_text(status)), "304"),
            # A page that has outgrown the crawler's limit will never be whole again, so that cut does not count.
            "is_cut": pc.invert(pc.is_in(as_text(cut).fill_null(""), pa.array(["", "length"]))),
        }
        yield pa.record_batch(columns | {name: batch[name] for name in _AS_THEY_ARE})


@lru_cache(maxsize=256)
def _schema(packed: str) -> pa.Schema:
    """Ids and dates keep the types that their input gave them, so that no other input changes how they read."""
    own = unpack_schema(packed)
    theirs = [own.field("id"), own.field("source"), *filter(None, _of_the_fetch(own))]
    return pa.schema([*map(plain_field, theirs), *map(page_field, ("url", "canonical_url", *_AS_THEY_ARE))])


def _of_the_fetch(own: pa.Schema) -> tuple[pa.Field | None, ...]:
    """Its date, its status, and why it was cut short."""
    cut = passed_column(own, "warc_truncated")
    is_reason = cut and is_text(plain_field(cut).type)
    return passed_column(own, "warc_date"), passed_column(own, *STATUS_NAMES), cut if is_reason else None


def _source_times(stretch: Stretch) -> pa.RecordBatch:
    files = stretch.shard.footer.files
    return pa.record_batch({"source": [label(it.name) for it in files], "mtime": [it.mtime for it in files]})


def _page_keys(urls: pa.Array, batch: pa.RecordBatch, positions: pa.Array) -> pa.Array:
    """A row with neither URL nor id gets the id that `run` gives to rows of a table without ids."""
    if not urls.null_count:
        return urls
    places = pc.binary_join_element_wise(batch["source"], positions.cast(pa.string()), "#")
    return pc.coalesce(urls, id_keys(batch["id"]), places)
