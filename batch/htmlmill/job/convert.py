"""The task that makes one shard: it reads a piece, converts its pages and commits their rows."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from htmlmill.job.plan import Assignment
from htmlmill.options import Options
from htmlmill.output.footer import FileRecord, Footer, unpack_schema
from htmlmill.output.writer import Workplace, row_writer, writing
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.batch import BatchConverter, assemble
from htmlmill.rows.converter import PageConverter
from htmlmill.sources.reader import Unreadable, read_piece
from htmlmill.sources.types import Reading, Source, label
from htmlmill.storage import cause
from htmlmill.workers.executor import Failed

_MAX_BUGS = 3  # The same one may strike every page.


@dataclass(frozen=True)
class Written:
    name: str
    footer: Footer
    is_new: bool
    bugs: list[str]


@dataclass(frozen=True)
class ConvertTask:
    assignment: Assignment
    schema: pa.Schema
    place: Workplace
    options: Options

    @property
    def weight(self) -> int:
        return self.assignment.piece.weight

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> Written | Failed:
        reading, converter = Reading(self.options, heartbeat, faults), PageConverter(self.options)
        draft = self.place.draft()
        try:
            with row_writer(self.place, draft, self.schema, heartbeat) as writer:
                for batch in _rows(self.assignment, reading, converter):
                    writer.write(batch)
                footer = _footer(self.assignment, reading, converter)
                writer.end_shard(footer)
        except Unreadable as error:
            return Failed(str(error))
        except pa.ArrowInvalid as error:
            return Failed(f"its columns do not fit the other inputs': {cause(error)}")
        name = footer.file_name()
        if is_new := name != self.assignment.previous:
            self.place.commit(draft, self.place.at(name), heartbeat)
        else:
            with writing(self.place):
                self.place.storage.delete(draft)
        return Written(name, footer, is_new, converter.bugs[:_MAX_BUGS])


def _rows(assignment: Assignment, reading: Reading, converter: PageConverter) -> Iterator[pa.RecordBatch]:
    roles, schema = assignment.roles, unpack_schema(assignment.footer.columns)
    batches = BatchConverter(converter, roles, reading.heartbeat.cursor)
    name = pa.scalar(label(assignment.sources[0].name))
    for batch, faults, flaws in read_piece(assignment.sources, assignment.piece, assignment.input_schema, reading):
        before = batches.pages_done
        fatal = {page - before: fault for page, fault in reading.faults.items() if 0 <= page - before < len(batch)}
        for raw, pages in batches.convert(batch, {**faults, **fatal}, flaws):
            ids = _ids(assignment, raw, name, assignment.piece.start + batches.pages_done)
            sources = ids if assignment.footer.of_page_files else pa.repeat(name, len(raw))
            constants = [pa.repeat(value, len(raw)) for value in assignment.partitions]
            reading.heartbeat.advance(0)
            yield pa.RecordBatch.from_arrays([*assemble(raw, roles, pages, ids, sources), *constants], schema=schema)


def _ids(assignment: Assignment, raw: pa.RecordBatch, name: pa.Scalar, first: int) -> pa.Array:
    own = None if assignment.roles.id is None else raw.column(assignment.roles.id)
    # A Parquet file's null id is its author's. A broken line or record has merely lost its id.
    if own is not None and (not own.null_count or own.type != pa.string() or assignment.footer.kind == "parquet"):
        return own
    import pyarrow.compute as pc  # Slow to import, and inputs with ids of their own never need it.

    made = pc.binary_join_element_wise(name, pa.arange(first, first + len(raw)).cast(pa.string()), "#")
    return made if own is None else own.fill_null(made)


def _footer(assignment: Assignment, reading: Reading, converter: PageConverter) -> Footer:
    retry = bool(reading.problems or reading.faults or converter.bugs)
    footer = replace(assignment.footer, problems=reading.problems, retry=retry, mounts=_mounts(assignment.sources))
    footer.counts = {"skipped": dict(reading.skipped), "decoder": dict(converter.decoder.counts)}
    if footer.of_page_files:
        footer.files = [
            FileRecord(it.name, it.size, it.mtime, it.ctime, reading.checksums.get(it.name, -1))
            for it in assignment.sources
        ]
    return footer


def _mounts(sources: Sequence[Source]) -> list[str]:
    """The folders in the sources' names that have a file system mounted on them."""
    folders = set()
    for folder in {source.name.rpartition("/")[0] for source in sources}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return sorted(folder for folder in folders if os.path.ismount(os.path.join(sources[0].base, folder)))
