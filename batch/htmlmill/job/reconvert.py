"""Converts kept rows again from their `html_content`, when the settings or the release have changed.

Their sources are gone, so their pages stay as they were decoded.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

import pyarrow as pa

from htmlmill.errors import JobError
from htmlmill.options import Options
from htmlmill.output.commit import Workplace
from htmlmill.output.footer import Footer, Recipe, pack_schema, schema_digest, unpack_schema
from htmlmill.output.rewrite import as_converted, rows_from
from htmlmill.output.shards import Shard, file_name, shard_writer
from htmlmill.output.upgrades import upgraded_rows
from htmlmill.output.winners import Kept
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.batch import BatchConverter
from htmlmill.rows.casts import conform
from htmlmill.rows.columns import COLUMNS
from htmlmill.rows.converter import PageConverter
from htmlmill.rows.schema import crawl_fields, page_schema
from htmlmill.sources.fetches import Fetches
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.roles import Roles
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import cause
from htmlmill.urls.mirrors import mirror_address

_ROLES = Roles(html=0, url=1, content_type=2, domain=3, http_status=4, robots=5)
_AS_DECODED = ("encoding", "encoding_source", "replacements")
_ONLY_ADDING = ("sections", "outlinks", "date_column")
"""The settings that change no column of a row, so that rows made without them can stay."""
_NEEDS_THE_SOURCE = ("encoding", "html_column", "url_column", "id_column", "carry", "base_url")


def can_be_converted_again(footer: Footer) -> bool:
    return not footer.rows or "html_content" in unpack_schema(footer.columns).names


def conflicting_settings(footer: Footer, recipe: Recipe, is_an_input: bool) -> list[str]:
    """The settings that a kept shard cannot be brought to. One whose source is an input waits to be read again."""
    old = footer.recipe
    changed = [name for name in old.chosen | recipe.chosen if old.chosen.get(name) != recipe.chosen.get(name)]
    if not footer.rows:
        return []
    if is_an_input or not can_be_converted_again(footer):
        harmless = (*_ONLY_ADDING, "domains") if footer.has_rules_of(recipe) else _ONLY_ADDING
        return [name for name in changed if name not in harmless]
    has_other_encodings = _encodings(old) != _encodings(recipe) and not footer.has_rules_of(recipe)
    needs_the_source = list(_NEEDS_THE_SOURCE)
    if has_other_encodings:
        needs_the_source.append("domains")
    if not footer.of_page_files:  # The opt-outs in a crawl's headers are in `robots` alone, and not in the HTML.
        needs_the_source.append("metadata")
    return [name for name in changed if name in needs_the_source]


def _encodings(recipe: Recipe) -> dict[str, str]:
    return {rule["pattern"]: rule["encoding"] for rule in recipe.chosen.get("domains", ()) if rule.get("encoding")}


def is_outdated(footer: Footer, recipe: Recipe) -> bool:
    """Whether converting a kept shard again would give other rows. Its size and its dates are no reason."""
    kept = {"date_column": footer.recipe.settings.get("date_column")}
    fits = footer.fits(replace(recipe, settings=recipe.settings | kept, shard_bytes=footer.recipe.shard_bytes))
    return not fits and can_be_converted_again(footer)


def converted_footer(footer: Footer, names: set[str], options: Options, serial: int) -> Footer:
    """The footer of a shard that is converted again, as far as it is known beforehand.

    It has no counts of a reading, so its source is read again if it comes back.
    """
    old, recipe = unpack_schema(footer.columns), Recipe.of(options)
    columns = [old.field("id"), *page_schema(options), *(field for field in old if field.name not in ("id", *COLUMNS))]
    kept = {"date_column": recipe.settings["date_column"] or footer.recipe.settings.get("date_column")}
    return replace(
        footer,
        files=[record for record in footer.files if record.name in names],
        problems={name: problem for name, problem in footer.problems.items() if name in names},
        recipe=replace(recipe, settings=recipe.settings | kept, shard_bytes=footer.recipe.shard_bytes),
        columns=pack_schema(pa.schema(columns)),
        stored_as={},
        serial=serial,
        revision=0,
        origin="",
        counts={name: counts for name, counts in footer.counts.items() if name == "compacted"},
        run=footer.run | {"added": 0, "changed": 0} if footer.run else {},
    )


@dataclass(frozen=True)
class ReconvertTask:
    shards: Kept
    """The shards to convert, which are all in one file."""
    schema: pa.Schema
    place: Workplace
    options: Options
    serial: int
    memory: int = 0

    @property
    def weight(self) -> int:
        return sum(shard.footer.rows for shard in self.shards)

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> str:
        """Writes the converted shards to a new file. Returns why that failed, or an empty string."""
        draft, converter = self.place.draft(), PageConverter(self.options)
        pages = BatchConverter(converter, _ROLES, heartbeat.cursor)
        try:
            with (
                shard_writer(draft, self.schema, heartbeat, {}) as writer,
                closing(Rows(self.place.storage, next(iter(self.shards)).location)) as file,
            ):
                for shard, names in self.shards.items():
                    footer = converted_footer(shard.footer, names, self.options, self.serial)
                    for stored in _stored_rows(file, shard, names):
                        heartbeat.advance(len(stored))
                        for rows in _converted(stored, footer, pages, faults):
                            writer.write(conform(rows, self.schema))
                    footer.layout = schema_digest(self.schema)
                    writer.end_shard(footer)
        except JobError:
            raise
        except READ_ERRORS as error:
            return f"its rows cannot be read back ({cause(error)})"
        with heartbeat.waiting():
            draft.commit(self.place.at(file_name(writer.footers)))
        return ""


def _stored_rows(file: Rows, shard: Shard, names: set[str]) -> Iterator[pa.RecordBatch]:
    footer = shard.footer
    own = unpack_schema(footer.columns)
    for batch in file.batches(shard.start, shard.stop):
        rows = upgraded_rows(as_converted(batch, own, footer.stored_as, own), footer.recipe.version)
        yield from rows_from(rows, names) if len(names) < len(footer.files) else [rows]


def _converted(
    stored: pa.RecordBatch, footer: Footer, pages: BatchConverter, faults: Mapping[int, Fault]
) -> Iterator[pa.RecordBatch]:
    fetches = Fetches(stored, crawl_fields(stored.schema))
    given = zip(stored["url"].to_pylist(), fetches.urls().to_pylist(), strict=True)
    urls = pa.array([url or nested for url, nested in given], pa.string())
    old_robots = stored["robots"].to_pylist() if "robots" in stored.schema.names else [None] * len(stored)
    headers = zip(old_robots, fetches.robots().to_pylist(), strict=True)
    robots = pa.array(["\n".join([*(old or ()), new or ""]).strip() or None for old, new in headers], pa.string())
    columns = [stored["html_content"], urls, fetches.strings("content_type"), _addresses(stored, footer)]
    raw = pa.record_batch([*columns, fetches.statuses(urls), robots], list("abcdef"))

    # A row without its page keeps its verdict, and so does one whose page was cut short.
    refusals, failures = {}, {}
    outcomes = (stored["status"], stored["error"], stored["html_content"].is_valid())
    for index, (status, error, has_page) in enumerate(zip(*(column.to_pylist() for column in outcomes), strict=True)):
        if fault := faults.get(pages.pages_done + index) or (None if has_page else Fault(status, error)):
            refusals[index] = fault
        elif status == "error":
            failures[index] = error

    schema, done = unpack_schema(footer.columns), 0
    for stretch, arrays in pages.convert(raw, refusals, failures):
        old, done = stored.slice(done, len(stretch)), done + len(stretch)
        new = dict(zip(page_schema(pages.options).names, arrays, strict=True))
        yield pa.record_batch(
            [new[name] if name in new and name not in _AS_DECODED else old[name] for name in schema.names],
            schema=schema,
        )


def _addresses(stored: pa.RecordBatch, footer: Footer) -> pa.Array:
    """What stands in for the URL of a mirror's page, as its reader gave it."""
    if not footer.of_page_files:
        return stored["domain"]
    names = (source.rpartition("/") for source in stored["source"].to_pylist())
    return pa.array([mirror_address(folders, name) for folders, _, name in names], pa.string())
