"""Opens the tables that the commands take, and checks that each is whole."""

import base64
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pyarrow.parquet as pq

from htmlmill.errors import ChangedError, JobError, UsageError
from htmlmill.job.names import join
from htmlmill.options import Options
from htmlmill.output.footer import TEXTS_MODULUS, Footer, Recipe, Trace, pack_schema
from htmlmill.output.json_lines import JSON_LINES_NAME
from htmlmill.output.outputs import Output, output_at
from htmlmill.output.packed import Packed
from htmlmill.output.result import NOUNS, part_name, read_manifest
from htmlmill.output.shards import SHARD_NAME, Shard, bytes_per_row
from htmlmill.output.swap import PART_NAME
from htmlmill.output.winners import winners
from htmlmill.sources.parquet_rows import FOOTER_KEY, Rows
from htmlmill.sources.types import READ_ERRORS, RowlessResponse, label
from htmlmill.storage import Entry, Local, Storage, cause, locate

NOT_A_TABLE = "is not a corpus, not an output of `htmlmill run`, and not Parquet with `text` and a `url` or `id`"
_RUN_AGAIN = "run `htmlmill run` on it again until that succeeds"


class Origin(NamedTuple):
    """The file that some rows came from: a source of `run`, or a file of any other table."""

    name: str
    path: str
    """What may say when it was crawled, and which table it is. `in_fixed_order` takes off what all have in common."""
    first_mtime: int
    mtime: int
    run: int = 0
    """The serial of the run that first saw its content."""
    is_page_file: bool = False
    first_row: int = 0
    """How many of its rows come before this range."""
    first_read: int = 0
    """When `run` first read its content, if that is known."""
    texts: int = 0
    """Of a table, a fingerprint of all its texts in their order."""
    table: str = ""
    """The group of tables with the same ids that `compact` found it to be in."""
    responses: tuple[Packed[RowlessResponse], ...] = ()
    traces: tuple[Packed[Trace], ...] = ()
    """`responses` and `traces` each have a list for each of its shards."""


@dataclass(frozen=True)
class File:
    """A file of an input, as it was found."""

    storage: Storage
    location: str
    table: str
    entry: Entry | None = None
    """Set if the file can be replaced under its name. The shards in a folder cannot: they stay as they are, or go."""

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Explains errors in reading the file. What was read in this block counts only if the block ends well."""
        try:
            yield
        except Exception as error:
            self.check()  # Another file under the same name can fail in any way.
            if isinstance(error, JobError) or not isinstance(error, READ_ERRORS):
                raise
            if isinstance(error, FileNotFoundError):
                raise _changed(self.table) from None
            raise JobError(f"cannot read {label(self.location)}: {cause(error)}") from None

    def check(self) -> None:
        if entry := self.entry:
            # On this machine a run can give a new file the old one's time, but not its change time.
            is_local = isinstance(self.storage, Local)
            if not (self.storage.stat(entry.location) == entry if is_local else self.storage.is_unchanged(entry)):
                raise _changed(self.table)


@dataclass(frozen=True)
class RowRange:
    """Some neighbouring rows of a file that htmlmill wrote."""

    file: File
    start: int
    count: int
    row_bytes: tuple[int, int]
    columns: str
    """The packed schema that these rows have."""
    origins: list[Origin]
    stored_as: dict[str, str] = field(default_factory=dict)
    recipe: Recipe | None = None
    """Set for rows as `run` left them."""
    shard: str = ""
    is_markdown: bool | None = None
    """Whether its texts are Markdown or have Markdown's links, if that is known."""
    layout: str = ""
    """A digest of the schema that a shard is stored in."""

    @property
    def may_have_links(self) -> bool:
        if self.recipe:
            return bool(self.recipe.settings.get("links") or self.recipe.settings.get("images"))
        return self.is_markdown is not False

    @property
    def fetches(self) -> int:
        """Roughly how many fetches it stands for, with and without a row."""
        responses = sum(packed.rough_count for origin in self.origins for packed in origin.responses)
        traces = sum(packed.rough_count for origin in self.origins for packed in origin.traces)
        return self.count + responses + traces


@dataclass
class Input:
    location: str
    kind: str
    """`rows` from `run`, the kind of a result, `json_lines`, or `parquet` for any other table."""
    files: list[File]
    ranges: list[RowRange] = field(default_factory=list)
    """Empty for `json_lines` and `parquet` until they are imported."""


def exists(spelling: str) -> bool:
    return _stat(spelling)[2] is not None


def open_input(spelling: str) -> Input:
    storage, location, entry = _stat(spelling)
    if not entry:
        raise UsageError(f"{location} does not exist")
    if entry.kind in ("special", "unreadable"):
        raise UsageError(f"cannot read {location}: {entry.error or 'it is not a regular file or a folder'}")
    try:
        if entry.kind != "folder" and JSON_LINES_NAME.search(location):
            return Input(location, "json_lines", [File(storage, location, location, entry)])
        names = sorted(storage.names(location), key=lambda file: (len(file), file)) if entry.kind == "folder" else []
        shards = [f"{location}/{name}" for name in names if SHARD_NAME.fullmatch(name)]
        parts = [f"{location}/{name}" for name in names if PART_NAME.fullmatch(name)]
        if entry.kind != "folder":
            shards = parts = [location]
        if any(_is_output(storage, shard) for shard in shards):
            return _open_output(output_at(spelling))
        if any(read_manifest(storage, part) for part in parts):
            return _open_result(storage, location, parts)
        return _open_other(spelling, storage, location)
    except JobError:
        raise
    except OSError as error:
        raise UsageError(f"cannot read {location}: {cause(error)}") from None


def _stat(spelling: str) -> tuple[Storage, str, Entry | None]:
    if not spelling:
        raise UsageError("expected a table, got an empty name")
    storage, location = locate(spelling)
    try:
        return storage, location, storage.stat(location)
    except OSError as error:
        raise UsageError(f"cannot read {location}: {cause(error)}") from None


def _is_output(storage: Storage, location: str) -> bool:
    """Whether `run` wrote this file.

    A script that rewrites rows can copy the footer along, but then it is in Arrow's stored schema too.
    """
    try:
        with closing(Rows(storage, location)) as rows:
            metadata = rows.file.metadata.metadata or {}
    except READ_ERRORS:
        return bool(SHARD_NAME.fullmatch(os.path.basename(location)))
    return FOOTER_KEY in metadata and b'{"format"' not in base64.b64decode(metadata.get(b"ARROW:schema", b""))


def _changed(location: str) -> ChangedError:
    return ChangedError(f"{label(location)} changed while it was being read; nothing was written, so try again")


def _open_output(output: Output) -> Input:
    location = output.location
    if output.single_file and SHARD_NAME.fullmatch(os.path.basename(location)):
        raise UsageError(f"{location} is one shard, which cannot tell whether its run finished; name its folder")
    before, shards = output.storage.stat(output.target), output.published_shards()
    # A run takes the mark away before it changes a shard. A second listing also covers a store with a coarse clock.
    if before and (output.published_shards() != shards or output.storage.stat(output.target) != before):
        raise _changed(location)
    for damaged, problem in output.damaged.items():
        if output.is_published(damaged):
            raise UsageError(f"cannot read {damaged}: {problem}, and {_RUN_AGAIN}")
    if not before or not output.is_complete():
        raise unfinished(location)
    check_whole(shards, location)
    check_metadata(shards, location)
    return rows_input(output, shards, before if output.single_file else None)


def unfinished(location: str) -> UsageError:
    return UsageError(f"{location} is unfinished: its run has failed or is still at work; {_RUN_AGAIN}")


def check_metadata(shards: list[Shard], location: str) -> None:
    if any(shard.footer.rows and not shard.footer.recipe.setting("metadata") for shard in shards):
        why = "so its pages' opt-outs and errors cannot be seen"
        raise UsageError(f"{location} has rows that were made with --no-metadata, {why}; run again without that switch")


def check_whole(shards: list[Shard], location: str) -> None:
    """Refuses an output that holds rows twice or lacks a shard.

    A copy that was cut short, or made over an older one, can have the mark of a finished output all the same.
    """
    kept = winners(shards)
    pieces = {(shard.footer.first_name, shard.footer.piece) for shard in kept}
    for shard in shards:
        footer, name = shard.footer, label(shard.footer.first_name)
        if footer.rows and len(kept.get(shard, ())) < len(footer.files):
            raise UsageError(f"{location} is unfinished: it holds some rows twice, in {shard.name}; {_RUN_AGAIN}")
        neighbours = {max(footer.piece - 1, 0), min(footer.piece + 1, footer.pieces - 1)}
        if shard in kept and any((footer.first_name, piece) not in pieces for piece in neighbours):
            advice = f"{_RUN_AGAIN}, with --prune if that file is gone"
            raise UsageError(f"{location} is unfinished: it lacks a shard of {name}; {advice}")


def rows_input(output: Output, shards: list[Shard], entry: Entry | None = None) -> Input:
    """The shards as an input, with a range for each."""
    locations = {shard.location for shard in shards}
    files = {location: File(output.storage, location, output.location, entry) for location in locations}
    first_mtimes, texts, rows_before = Counter[str](), Counter[str](), Counter[str]()
    ranges = []
    for shard in shards:
        texts[shard.footer.first_name] += shard.footer.texts
        for record in shard.footer.files:  # Each piece of a table vouches only for its own stretch of the bytes.
            first_mtimes[record.name] = max(first_mtimes[record.name], record.first_mtime or record.mtime)
    for shard in sorted(shards, key=lambda shard: (shard.footer.first_name, shard.footer.piece, shard.name)):
        footer, name = shard.footer, shard.footer.first_name
        first_read = max(record.first_read for record in footer.files)  # A site's rules go by the first file's.
        origins = [
            Origin(
                label(record.name),
                _telling_path(record.name, footer),
                first_mtimes[record.name],
                record.mtime,
                record.since,
                footer.of_page_files,
                first_read=first_read,
            )
            for record in footer.files
        ]
        origins[0] = origins[0]._replace(
            first_row=rows_before[name],
            texts=texts[name] % TEXTS_MODULUS,
            table=footer.table,
            responses=(footer.responses,) if footer.responses else (),
            traces=(footer.traces,) if footer.traces else (),
        )
        rows_before[name] += footer.rows
        settings = footer.recipe.settings
        is_markdown = bool(settings.get("format") == "markdown" or settings.get("links") or settings.get("images"))
        place = files[shard.location], shard.start, footer.rows, shard.row_bytes
        row_range = RowRange(*place, footer.columns, origins, footer.stored_as, footer.recipe, shard.name)
        ranges.append(replace(row_range, is_markdown=is_markdown, layout=footer.layout))
    return Input(output.location, "rows", list(files.values()), ranges)


def _telling_path(name: str, footer: Footer) -> str:
    """The part of a source's path that may say when it was crawled.

    Below the top of a mirror, a date would be an article's and not the crawl's.
    """
    return join(footer.base[1], name.rpartition("/")[0].partition("/")[0] + "/" if footer.of_page_files else name)


def _open_result(storage: Storage, location: str, locations: list[str]) -> Input:
    files = [File(storage, name, location, storage.stat(name) or Entry(name, "dangling")) for name in locations]
    manifests, ranges, count = set(), list[RowRange](), 0
    for file in files:
        with file.reading():
            manifest = read_manifest(storage, file.location)
            manifests.add(manifest)
            if manifest:
                with closing(Rows(storage, file.location)) as rows:
                    whole = whole_file(file, rows.file, origin_of(file, count))
                ranges.append(replace(whole, is_markdown=manifest.is_markdown))
                count += ranges[-1].count
    manifest = manifests.pop()
    is_in_order = locations in ([location], [f"{location}/{part_name(number)}" for number in range(len(files))])
    if (
        manifests
        or not manifest
        or not is_in_order
        or manifest.parts != len(files)
        or manifest.rows not in (None, count)
    ):
        for file in files:
            file.check()
        raise UsageError(f"{location} is not one whole corpus: a file is missing, damaged or another's")
    if manifest.kind in ("dropped", "changes"):
        raise UsageError(f"{location} is not a corpus but {NOUNS[manifest.kind]}")
    return Input(location, manifest.kind, files, ranges)


def origin_of(file: File, first_row: int = 0) -> Origin:
    name = os.path.relpath(file.location, os.path.dirname(file.table))
    mtime = file.entry.mtime if file.entry else 0
    return Origin(label(name), file.location, mtime, mtime, first_row=first_row)


def whole_file(file: File, parquet: pq.ParquetFile, origin: Origin) -> RowRange:
    columns = pack_schema(parquet.schema_arrow.remove_metadata())
    return RowRange(file, 0, parquet.metadata.num_rows, bytes_per_row(parquet.metadata), columns, [origin])


def _open_other(spelling: str, storage: Storage, location: str) -> Input:
    """The files are found as `run` finds them, so that a Delta table gives its live ones."""
    from htmlmill.sources.listing.find import find_sources  # It is slow to import.

    wrong = UsageError(f"{location} {NOT_A_TABLE}")
    try:
        listing = find_sources([spelling], frozenset(), Options())
    except UsageError:
        raise wrong from None
    for place, problem in listing.problems.items():
        raise UsageError(f"cannot read {label(place)}: {problem}")
    locations = sorted(source.location for source in listing.sources.values() if source.kind == "parquet")
    if not locations:
        raise wrong
    for inner in (file for file in locations if _is_output(storage, file) or read_manifest(storage, file)):
        raise UsageError(f"{location} holds {inner}, which htmlmill wrote; name each table by its own folder or file")
    return Input(location, "parquet", [File(storage, file, location, storage.stat(file)) for file in locations])
