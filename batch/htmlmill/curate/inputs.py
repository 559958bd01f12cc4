"""Opens the tables that `curate` and `diff` take, checks that each is whole, and cuts their rows into parts.

All of this follows from the footers, so it does not depend on the order of the arguments or on the workers.
"""

import base64
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

import pyarrow.parquet as pq

from htmlmill.errors import JobError, UsageError
from htmlmill.job.names import join
from htmlmill.options import Options
from htmlmill.output.answers import rough_count
from htmlmill.output.destination import Output
from htmlmill.output.footer import Footer, Recipe, pack_schema
from htmlmill.output.json_lines import JSON_LINES_NAME
from htmlmill.output.result import NOUNS, part_name, read_mark
from htmlmill.output.shards import SHARD_NAME, Shard, bytes_per_row
from htmlmill.output.swap import PART_NAME
from htmlmill.output.winners import winners
from htmlmill.sources.listing.find import find_sources
from htmlmill.sources.parquet_rows import FOOTER_KEY, Rows
from htmlmill.sources.types import READ_ERRORS, RowlessAnswer, label
from htmlmill.storage import Entry, Local, Storage, cause, locate

PART_ROWS = 1 << 18
PART_BYTES = 24 << 20
"""Of all columns in a part of a small input, which makes one task and at most one file of a corpus."""
_MAX_PART_BYTES = 4 << 30
_MAX_HELD_BYTES = 96 << 20  # Of the columns other than the HTML, which a task may hold whole.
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
    gone: tuple[Iterable[RowlessAnswer], ...] = ()
    """Those of each of its shards, which stay packed until they are gone through."""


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
        """What was read in this block counts only if the block ends well."""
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

    @property
    def answers(self) -> int:
        """Roughly how many answers it stands for, with and without a row."""
        return self.count + sum(rough_count(answers) for origin in self.origins for answers in origin.gone)


Part = list[RowRange]


@dataclass
class Input:
    location: str
    kind: str
    """`rows` from `run`, the kind of a result, `json_lines`, or `parquet` for any other table."""
    files: list[File]
    ranges: list[RowRange] = field(default_factory=list)
    """Of the last two kinds there are none until they are imported."""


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
        names = sorted(storage.names(location), key=lambda it: (len(it), it)) if entry.kind == "folder" else []
        shards, parts = ([f"{location}/{it}" for it in names if name.fullmatch(it)] for name in (SHARD_NAME, PART_NAME))
        if entry.kind != "folder":
            shards = parts = [location]
        if any(_is_output(storage, it) for it in shards):
            return _open_output(Output(spelling))
        if any(read_mark(storage, it) for it in parts):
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
    """A script that rewrites rows can copy the footer along, but then it is in Arrow's stored schema too."""
    try:
        with closing(Rows(storage, location)) as rows:
            metadata = rows.file.metadata.metadata or {}
    except READ_ERRORS:
        return bool(SHARD_NAME.fullmatch(os.path.basename(location)))
    return FOOTER_KEY in metadata and b'{"format"' not in base64.b64decode(metadata.get(b"ARROW:schema", b""))


def _changed(location: str) -> JobError:
    return JobError(f"{label(location)} changed while it was being read; nothing was written, so try again")


def _open_output(output: Output) -> Input:
    location = output.location
    if output.is_file and SHARD_NAME.fullmatch(os.path.basename(location)):
        raise UsageError(f"{location} is one shard, which cannot tell whether its run finished; name its folder")
    before, shards = output.storage.stat(output.target), output.shards()
    # A run takes the mark away before it changes a shard. A second listing also covers a store with a coarse clock.
    if before and (output.shards() != shards or output.storage.stat(output.target) != before):
        raise _changed(location)
    if output.is_file:  # Shards beside it belong to a run that has not replaced it yet.
        shards = [shard for shard in shards if shard.location == location]
    for damaged, problem in output.damaged.items():
        if damaged == location or not output.is_file:
            raise UsageError(f"cannot read {damaged}: {problem}, and {_RUN_AGAIN}")
    if not before or not output.is_complete():
        raise UsageError(f"{location} is unfinished: its run has failed or is still at work; {_RUN_AGAIN}")
    _check_whole(shards, location)
    return rows_input(output, shards, before if output.is_file else None)


def _check_whole(shards: list[Shard], location: str) -> None:
    """A copy that was cut short, or made over an older one, can have the mark of a finished output all the same."""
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
    """A range for each shard."""
    files = {it: File(output.storage, it, output.location, entry) for it in {shard.location for shard in shards}}
    first_mtimes, rows_before, ranges = Counter[str](), Counter[str](), []
    for record in (record for shard in shards for record in shard.footer.files):
        # Each piece of a table vouches only for its own stretch of the bytes.
        first_mtimes[record.name] = max(first_mtimes[record.name], record.first_mtime or record.mtime)
    for shard in sorted(shards, key=lambda it: (it.footer.first_name, it.footer.piece, it.name)):
        footer, first_row = shard.footer, rows_before[shard.footer.first_name]
        origins = [
            Origin(label(name), _telling_path(name, footer), first_mtimes[name], mtime, since, footer.of_page_files)
            for name, _, mtime, _, _, _, since, *_ in footer.files
        ]
        origins[0] = origins[0]._replace(first_row=first_row, gone=(footer.gone,) * bool(footer.gone))
        rows_before[footer.first_name] += footer.rows
        place = files[shard.location], shard.start, footer.rows, shard.row_bytes
        ranges.append(RowRange(*place, footer.columns, origins, footer.stored_as, footer.recipe))
    return Input(output.location, "rows", list(files.values()), ranges)


def _telling_path(name: str, footer: Footer) -> str:
    """Below the top of a mirror, a date would be an article's and not the crawl's."""
    return join(footer.base[1], name.rpartition("/")[0].partition("/")[0] + "/" if footer.of_page_files else name)


def _open_result(storage: Storage, location: str, locations: list[str]) -> Input:
    files = [File(storage, it, location, storage.stat(it) or Entry(it, "dangling")) for it in locations]
    marks, ranges = set(), list[RowRange]()
    for file in files:
        with file.reading():
            marks.add(mark := read_mark(storage, file.location))
            if mark:
                with closing(Rows(storage, file.location)) as rows:
                    ranges.append(whole_file(file, rows.file, origin_of(file, sum(it.count for it in ranges))))
    mark, is_in_order = (
        marks.pop(),
        locations in ([location], [f"{location}/{part_name(n)}" for n in range(len(files))]),
    )
    if marks or not mark or not is_in_order or (len(files), sum(it.count for it in ranges)) != (mark.parts, mark.rows):
        for file in files:
            file.check()
        raise UsageError(f"{location} is not one whole corpus: a file is missing, damaged or another's")
    if mark.kind in ("dropped", "changes"):
        raise UsageError(f"{location} is not a corpus but {NOUNS[mark.kind]}")
    return Input(location, mark.kind, files, ranges)


def origin_of(file: File, first_row: int = 0) -> Origin:
    name, mtime = os.path.relpath(file.location, os.path.dirname(file.table)), file.entry.mtime if file.entry else 0
    return Origin(label(name), file.location, mtime, mtime, first_row=first_row)


def whole_file(file: File, parquet: pq.ParquetFile, origin: Origin) -> RowRange:
    columns = pack_schema(parquet.schema_arrow.remove_metadata())
    return RowRange(file, 0, parquet.metadata.num_rows, bytes_per_row(parquet.metadata), columns, [origin])


def _open_other(spelling: str, storage: Storage, location: str) -> Input:
    """The files are found as `run` finds them, so that a Delta table gives its live ones."""
    wrong = UsageError(f"{location} {NOT_A_TABLE}")
    try:
        listing = find_sources([spelling], frozenset(), Options())
    except UsageError:
        raise wrong from None
    for place, problem in listing.problems.items():
        raise UsageError(f"cannot read {label(place)}: {problem}")
    locations = sorted(it.location for it in listing.sources.values() if it.kind == "parquet")
    if not locations:
        raise wrong
    for inner in (it for it in locations if _is_output(storage, it) or read_mark(storage, it)):
        raise UsageError(f"{location} holds {inner}, which htmlmill wrote; name each table by its own folder or file")
    return Input(location, "parquet", [File(storage, it, location, storage.stat(it)) for it in locations])


def in_fixed_order(inputs: Iterable[Input]) -> list[RowRange]:
    """Two outputs may each have a source of one name. A later release knows more about a page, so it comes later."""

    def place(row_range: RowRange) -> tuple[object, ...]:
        origin, recipe = row_range.origins[0], row_range.recipe
        release = [int(it) for it in recipe.version.split(".") if it.isdigit()] if recipe else []
        key = recipe.general_key if recipe else ""  # The pieces of one table may differ in their rules for domains.
        return origin.name, release, origin.mtime, key, row_range.file.table, origin.first_row

    ranges = sorted((row_range for table in inputs for row_range in table.ranges), key=place)
    shared = len(_shared_folder([origin.path for it in ranges for origin in it.origins]))
    return [replace(it, origins=[origin._replace(path=origin.path[shared:]) for origin in it.origins]) for it in ranges]


def _shared_folder(paths: list[str]) -> str:
    """A date in it says nothing about any one file. It ends before the year or month of a date that goes on below."""
    folder = os.path.commonprefix(paths).rpartition("/")[0] + "/"  # noqa: RUF071
    return re.sub(r"(?:\d{4}(?:[-_./](?:month=)?\d\d?)?/|^/)$", "", folder)


def in_parts(ranges: list[RowRange]) -> list[Part]:
    total = sum(it.count * it.row_bytes[0] for it in ranges)
    # Each part costs a task in every pass and a read in every partition, so they grow in size as they do in number.
    most_bytes = min(max(PART_BYTES, isqrt(total * PART_BYTES)), _MAX_PART_BYTES)

    def share(row_range: RowRange) -> float:
        """Of a part."""
        by_bytes = row_range.count * max(row_range.row_bytes[0] / most_bytes, row_range.row_bytes[1] / _MAX_HELD_BYTES)
        return max(by_bytes, row_range.answers / PART_ROWS)

    parts, room = list[Part](), 0.0
    for whole in ranges:
        for row_range in _cut(whole, int(share(whole) - 1e-9) + 1):
            if not parts or share(row_range) > room + 1e-9:
                parts.append([])
                room = 1.0
            parts[-1].append(row_range)
            room -= share(row_range)
    return [list(_joined(part)) for part in parts]


def _joined(ranges: list[RowRange]) -> Iterator[RowRange]:
    """Small tables that follow each other in a file are read as one."""
    run: list[RowRange] = []
    for row_range in ranges:
        if run and _continuation(run[-1], run[-1].start + run[-1].count) != _continuation(row_range, row_range.start):
            yield _as_one(run)
            run = []
        run.append(row_range)
    if run:
        yield _as_one(run)


def _continuation(row_range: RowRange, row: int) -> object:
    return row_range.file, row, row_range.columns, row_range.stored_as, row_range.recipe


def _as_one(run: list[RowRange]) -> RowRange:
    origins: dict[str, Origin] = {}
    for origin in (it for row_range in run for it in row_range.origins):
        known = origins.setdefault(origin.name, origin)
        if known is not origin:  # The next piece of one table.
            origins[origin.name] = known._replace(gone=known.gone + origin.gone)
    return replace(run[0], count=sum(it.count for it in run), origins=list(origins.values()))


def _cut(row_range: RowRange, pieces: int) -> Iterator[RowRange]:
    pieces = max(min(pieces, row_range.count), 1)
    for start, stop in pairwise(row_range.count * index // pieces for index in range(pieces + 1)):
        origins = [it._replace(first_row=it.first_row + start, gone=()) for it in row_range.origins] if start else None
        yield replace(
            row_range, start=row_range.start + start, count=stop - start, origins=origins or row_range.origins
        )
