"""The task that makes one file of shards: it reads pieces, converts their pages and commits their rows."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from htmlmill.job.plan import Assignment
from htmlmill.options import Options
from htmlmill.output.commit import Workplace
from htmlmill.output.footer import TEXTS_MODULUS, FileRecord, Footer, schema_digest, unpack_schema
from htmlmill.output.packed import Packed
from htmlmill.output.shards import file_name, shard_writer
from htmlmill.records import Fault, Heartbeat
from htmlmill.rows.batch import BatchConverter, assemble
from htmlmill.rows.converter import PageConverter
from htmlmill.sources.reader import FORMATS, read_piece
from htmlmill.sources.spelling import unspelled
from htmlmill.sources.types import Fingerprint, Reading, Source, Unreadable, label
from htmlmill.storage import Local, cause
from htmlmill.workers.executor import Failed

_MAX_BUGS = 3  # Tracebacks for each task. One bug may strike every page.


@dataclass(frozen=True)
class Written:
    name: str
    footers: list[Footer]
    is_new: bool
    bugs: list[str]


@dataclass(frozen=True)
class ConvertTask:
    assignments: list[Assignment]
    """The shards to make. There are several only for small tables, whose shards share a file."""
    schema: pa.Schema
    place: Workplace
    options: Options

    @property
    def weight(self) -> int:
        return sum(assignment.piece.weight for assignment in self.assignments)

    @property
    def memory(self) -> int:
        return max(assignment.inspection.memory for assignment in self.assignments)

    def halves(self) -> list["ConvertTask"]:
        middle = len(self.assignments) // 2
        return [replace(self, assignments=half) for half in (self.assignments[:middle], self.assignments[middle:])]

    def run(self, heartbeat: Heartbeat, faults: Mapping[int, Fault]) -> Written | Failed:
        converter = PageConverter(self.options)
        draft = self.place.draft()
        layout = schema_digest(self.schema)
        try:
            with shard_writer(draft, self.schema, heartbeat, {}) as writer:
                for assignment in self.assignments:
                    reading, first_page = Reading(self.options, heartbeat, faults), writer.parquet.rows
                    converter.decoder.start_shard()
                    converter.settings_for.matched.clear()
                    digest, bugs_before = _table_digest(assignment, heartbeat), len(converter.bugs)
                    texts = 0
                    for batch in _rows(assignment, reading, converter, first_page):
                        texts += _texts_fingerprint(assignment, batch, writer.parquet.rows - first_page)
                        writer.write(batch)
                    footer = _footer(assignment, reading, converter, digest)
                    writer.end_shard(footer)
                    footer.texts = texts % TEXTS_MODULUS
                    has_faults = any(page < 0 or first_page <= page < writer.parquet.rows for page in faults)
                    footer.retry = bool(reading.problems) or has_faults or len(converter.bugs) > bugs_before
                    footer.layout, footer.run = layout, _run_facts(footer, assignment, self.options)
        except Unreadable as error:
            return Failed(str(error))
        except pa.ArrowInvalid as error:
            return Failed(f"its columns do not fit the other inputs': {cause(error)}")
        name = file_name(writer.footers)
        if is_new := name != self.assignments[0].previous:
            with heartbeat.waiting():
                draft.commit(self.place.at(name))
        else:
            draft.discard()
        return Written(name, writer.footers, is_new, converter.bugs[:_MAX_BUGS])


def _rows(
    assignment: Assignment, reading: Reading, converter: PageConverter, first_page: int
) -> Iterator[pa.RecordBatch]:
    """Reads and converts one shard's pages.

    The cursor and the faults count the pages of the whole task, of which this shard's first is `first_page`.
    """
    roles, schema = assignment.roles, unpack_schema(assignment.footer.columns)
    batches = BatchConverter(converter, roles, reading.heartbeat.cursor)
    batches.pages_done = first_page
    name = pa.scalar(label(assignment.sources[0].name))
    read = read_piece(assignment.sources, assignment.piece, assignment.inspection.schema, reading)
    read = (raw._replace(columns=roles.flat(raw.columns)) for raw in read)
    if spelling := assignment.inspection.spelling:
        read = unspelled(read, roles.html, spelling, reading.options.max_page_bytes)
    for batch, faults, failures in read:
        before = batches.pages_done
        fatal = {page - before: fault for page, fault in reading.faults.items() if 0 <= page - before < len(batch)}
        for raw, pages in batches.convert(batch, {**faults, **fatal}, failures):
            ids = _ids(assignment, raw, name, assignment.piece.start + batches.pages_done - first_page)
            sources = ids if assignment.footer.of_page_files else pa.repeat(name, len(raw))
            constants = [pa.repeat(value, len(raw)) for value in assignment.partitions]
            reading.heartbeat.advance(0)
            yield pa.RecordBatch.from_arrays([*assemble(raw, roles, pages, ids, sources), *constants], schema=schema)


def _ids(assignment: Assignment, raw: pa.RecordBatch, name: pa.Scalar, first: int) -> pa.Array:
    own = None if assignment.roles.id is None else raw.column(assignment.roles.id)
    # A Parquet file's null id is its author's. A broken line or record has merely lost its id.
    if own is not None and (not own.null_count or own.type != pa.string() or assignment.footer.kind == "parquet"):
        return own
    if own is None and len(raw) == 1:
        return pa.array([f"{name}#{first}"])
    import pyarrow.compute as pc  # Slow to import, and inputs with ids of their own never need it.

    made = pc.binary_join_element_wise(name, pa.arange(first, first + len(raw)).cast(pa.string()), "#")
    return made if own is None else own.fill_null(made)


def _footer(assignment: Assignment, reading: Reading, converter: PageConverter, digest: str) -> Footer:
    footer = replace(assignment.footer, problems=reading.problems, mounts=_mounts(assignment.sources))
    footer.responses = Packed.of(reading.responses)
    footer.counts = {"skipped": dict(reading.skipped), "decoder": dict(converter.decoder.counts)}
    if reading.left_out:
        footer.counts["left_out"] = dict.fromkeys(reading.left_out, 1)
    if matched := converter.settings_for.matched:
        footer.counts["rules"] = dict.fromkeys(sorted(matched), 1)
    of_table, footer.files = Fingerprint(footer.files[0].checksum, digest), []
    for source in assignment.sources:
        content = reading.fingerprints.get(source.name, Fingerprint()) if footer.of_page_files else of_table
        was = assignment.earlier.get(source.name)
        since = was.since if was and (was.size, was.checksum) == (source.size, content.checksum) else footer.serial
        # Touching or copying a file does not make its rows newer.
        seen = [was] if footer.of_page_files and was else assignment.lookalikes
        same = [old for old in seen if _may_be_same(old, source.size, content)]
        times = [old.first_mtime or old.mtime for old in same]
        first_mtime = min(times) if times and min(times) != source.mtime else source.rows_mtime
        first_read = min((old.first_read for old in same if old.first_read), default=time.time_ns())
        state = source.name, source.size, source.mtime, source.ctime
        footer.files.append(FileRecord(*state, *content, since, source.url, first_mtime, first_read))
    return footer


def _texts_fingerprint(assignment: Assignment, rows: pa.RecordBatch, done: int) -> int:
    """These rows' share of the fingerprint of their table's texts.

    Archives need none, since their records have dates.
    """
    if not FORMATS[assignment.footer.kind].may_lack_pages or "text_hash" not in rows.schema.names:
        return 0
    numbered = enumerate(rows["text_hash"].to_pylist(), assignment.piece.start + done + 1)
    return sum(number * int(text_hash or "1", 16) for number, text_hash in numbered)


def _may_be_same(record: FileRecord, size: int, content: Fingerprint) -> bool:
    """Whether a recorded file may have this content.

    Digests count only if both are known. A table in an object store has none, nor has one that an older release read.
    """
    return (record.size, record.checksum) == (size, content.checksum) and (
        record.digest == content.digest or not (record.digest and content.digest)
    )


def _run_facts(footer: Footer, assignment: Assignment, options: Options) -> dict[str, float]:
    fresh = [record.name for record in footer.files if record.since == footer.serial or footer.edition]
    changed = [name for name in fresh if name in assignment.earlier]
    return {
        "converted": int(time.time()),
        "added": footer.rows_of(fresh) - footer.rows_of(changed),
        "changed": footer.rows_of(changed),
        "parts": options.shard[1],
        "max_failed": options.max_failed,
        "max_empty": options.max_empty,
    }


def _table_digest(assignment: Assignment, heartbeat: Heartbeat) -> str:
    """The digest of this piece's bytes, if it is of a local table.

    An object in a store has an ETag instead, and would have to be fetched twice.
    """
    source, footer = assignment.sources[0], assignment.footer
    if source.is_page_file or not isinstance(source.storage, Local):
        return ""
    try:
        return source.digest(footer.piece, footer.pieces, lambda: heartbeat.advance(0))
    except OSError as error:
        raise Unreadable(cause(error)) from None


def _mounts(sources: Sequence[Source]) -> list[str]:
    """The folders in the sources' names that have a file system mounted on them."""
    if not isinstance(sources[0].storage, Local):
        return []
    folders = set()
    for folder in {source.name.rpartition("/")[0] for source in sources}:
        while folder and folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    return sorted(folder for folder in folders if os.path.ismount(os.path.join(sources[0].base, folder)))
