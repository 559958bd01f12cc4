"""The tasks that read inputs: the survey of a large file, and the conversion of one shard."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import pyarrow as pa

from htmlmill.job.footer import FileRecord, Footer
from htmlmill.job.messages import Failed
from htmlmill.job.pulse import Pulse
from htmlmill.job.writer import Workplace, row_writer, writing
from htmlmill.options import Options
from htmlmill.rows.batch import assemble, convert_pages, row_schema, with_flaws
from htmlmill.rows.converter import BatchConverter, Fault
from htmlmill.rows.roles import LOOSE_TYPE, Roles, output_names
from htmlmill.sources import files
from htmlmill.sources.folders import partitions
from htmlmill.sources.kinds import LOOSE
from htmlmill.sources.model import Damaged, Piece, RawBatch, Reading, Source, Survey, label
from htmlmill.sources.streams import is_access_error
from htmlmill.storage import cause

READ_ERRORS = (OSError, Damaged, pa.ArrowException, UnicodeDecodeError)


def _reader(source: Source) -> Any:
    return import_module(f"htmlmill.sources.{source.kind}")


@dataclass(frozen=True)
class SurveyTask:
    source: Source
    options: Options
    weight: int = 0

    def run(self, pulse: Pulse, faults: dict[int, Fault]) -> tuple[Survey, int] | Failed:
        """The survey and the file's checksum."""
        try:
            return _reader(self.source).survey(self.source, Reading(self.options, pulse, {})), self.source.checksum()
        except READ_ERRORS as error:
            return Failed(cause(error))


@dataclass(frozen=True)
class Layout:
    """An input's columns and the part that each plays."""

    schema: pa.Schema
    roles: Roles

    def partitions(self, source: Source) -> dict[str, Any]:
        """The columns that a file's folders give it, by their names in the output."""
        if source.kind in LOOSE:
            return {}
        own = {name.lower() for name in self.schema.names}
        found = {key: value for key, value in partitions(label(source.name)).items() if key.lower() not in own}
        passed = [name for _, name in self.roles.passed]
        return dict(zip(output_names([*passed, *found])[len(passed) :], found.values(), strict=True))

    def rows(self, source: Source, options: Options) -> pa.Schema:
        extra = [pa.field(key, pa.scalar(it).type, metadata=LOOSE_TYPE) for key, it in self.partitions(source).items()]
        return pa.schema([*row_schema(self.schema, self.roles, options), *extra])


LOOSE_LAYOUT = Layout(files.SCHEMA, Roles(html=2, id=0, domain=1))


@dataclass(frozen=True)
class Written:
    name: str
    footer: Footer
    is_new: bool = True


@dataclass(frozen=True)
class ConvertTask:
    sources: list[Source]
    piece: Piece
    layout: Layout
    footer: Footer
    """As far as it is known beforehand."""
    schema: pa.Schema
    place: Workplace
    options: Options
    previous: str | None = None
    """The shard that an earlier attempt wrote. If this one comes out the same, nothing is rewritten."""

    @property
    def weight(self) -> int:
        return self.piece.weight

    def run(self, pulse: Pulse, faults: dict[int, Fault]) -> Written | Failed:
        reading, converter = Reading(self.options, pulse, faults), BatchConverter(self.options, pulse.cursor)
        draft = self.place.draft()
        try:
            with row_writer(self.place, draft, self.schema, pulse) as writer:
                for batch in self._rows(reading, converter):
                    writer.write(batch)
                footer = self._footer(reading, converter)
                writer.end_shard(footer)
        except _Unreadable as error:
            return Failed(str(error))
        except pa.ArrowInvalid as error:
            return Failed(f"its columns do not fit the other inputs': {cause(error)}")
        if (name := footer.file_name()) == self.previous:
            with writing(self.place):
                self.place.storage.delete(draft)
            return Written(name, footer, is_new=False)
        self.place.commit(draft, self.place.at(name), pulse)
        return Written(name, footer)

    def _rows(self, reading: Reading, converter: BatchConverter) -> Iterator[pa.RecordBatch]:
        source, roles = self.sources[0], self.layout.roles
        schema = row_schema(self.layout.schema, roles, self.options)
        constants = self.layout.partitions(source)
        name, seen = pa.scalar(label(source.name)), 0
        for batch, faults, flaws in self._raw(reading):
            faults = faults | {page - seen: it for page, it in reading.faults.items() if 0 <= page - seen < len(batch)}
            pages = with_flaws(convert_pages(batch, roles, converter, faults), flaws)
            ids = self._ids(batch, name, self.piece.start + seen)
            rows = assemble(batch, roles, pages, ids, ids if self.footer.loose else pa.repeat(name, len(batch)), schema)
            for key, value in constants.items():
                rows = rows.append_column(key, pa.repeat(value, len(rows)))
            seen += len(batch)
            reading.pulse.advance(0)
            yield rows

    def _ids(self, batch: pa.RecordBatch, name: pa.Scalar, first: int) -> pa.Array:
        own = None if self.layout.roles.id is None else batch.column(self.layout.roles.id)
        # A Parquet file's null id is its author's. A broken line or record has merely lost its id.
        if own is not None and (not own.null_count or own.type != pa.string() or self.footer.kind == "parquet"):
            return own
        import pyarrow.compute as pc  # Slow to import, and inputs with ids of their own never need it.

        made = pc.binary_join_element_wise(name, pa.arange(first, first + len(batch)).cast(pa.string()), "#")
        return made if own is None else own.fill_null(made)

    def _raw(self, reading: Reading) -> Iterator[RawBatch]:
        """Damage ends the shard early, with a note. A failure that may pass gives no shard at all."""
        if self.footer.loose:
            yield from files.read(self.sources, reading)
            return
        source = self.sources[0]
        try:
            self._check_unchanged()
            try:
                yield from _reader(source).read(source, self.piece, self.layout.schema, reading)
            finally:
                self._check_unchanged()
        except READ_ERRORS as error:
            if is_access_error(error):
                raise _Unreadable(cause(error)) from None
            reading.problems[source.name] = cause(error)

    def _check_unchanged(self) -> None:
        source = self.sources[0]
        now = source.storage.stat(source.location)
        if not now or (now.size, now.mtime) != (source.size, source.mtime):
            raise _Unreadable("it changed while it was being read")

    def _footer(self, reading: Reading, converter: BatchConverter) -> Footer:
        footer = replace(self.footer, problems=reading.problems, retry=bool(reading.problems or reading.faults))
        footer.counts = {"skipped": dict(reading.skipped), "decoder": dict(converter.counts)}
        footer.mounts = _mounts(self.sources)
        if footer.loose:
            sums = reading.checksums
            footer.files = [
                FileRecord(it.name, it.size, it.mtime, it.ctime, sums.get(it.name, -1)) for it in self.sources
            ]
        return footer


class _Unreadable(Exception):
    pass


def _mounts(sources: list[Source]) -> list[str]:
    """The folders in the sources' names that have a file system mounted on them."""
    folders = set()
    for folder in {source.name.rpartition("/")[0] for source in sources}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return sorted(folder for folder in folders if os.path.ismount(os.path.join(sources[0].base, folder)))
