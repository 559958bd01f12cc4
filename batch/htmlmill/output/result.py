"""A table that is replaced as a whole: a corpus, its chunks, its dropped rows or its changes.

It is written out of sight, gets its name in one step, and replaces only an earlier result of its kind.
"""

import filecmp
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal

import pyarrow as pa

from htmlmill.errors import JobError, UsageError
from htmlmill.output.commit import Draft, Workplace, claim_workplace, folder_beside, inherit_access
from htmlmill.output.destination import Destination
from htmlmill.output.json_lines import (
    Receipt,
    encode_receipts,
    file_digest,
    read_receipts,
    receipt_location,
    write_json_lines,
)
from htmlmill.output.stamp import Stamp
from htmlmill.output.swap import PART_NAME, Swap
from htmlmill.output.writer import parquet_writer
from htmlmill.sources.parquet_rows import CORPUS_KEY, Rows
from htmlmill.sources.streams import is_access_error
from htmlmill.sources.types import READ_ERRORS
from htmlmill.storage import Entry, Storage, cause, real_location

ResultKind = Literal["corpus", "chunks", "dropped", "changes"]

NOUNS = {
    "corpus": "a corpus",
    "chunks": "a table of chunks",
    "dropped": "a list of dropped rows",
    "changes": "a list of changes",
}
_LISTS = ("dropped", "changes")  # These are always one Parquet file.
_FORMAT = 2  # In it `rows` may be null. Files that have `rows` are still written in format 1.


@dataclass(frozen=True)
class Manifest:
    """What each Parquet file of a result says of itself, the same in all, so that a folder needs no other file."""

    kind: str
    rows: int | None
    """The rows in all its files, if that was known before they were written."""
    parts: int = 1
    edition: str = ""
    """A digest of the keys and text hashes, which tells the files of two results apart."""
    account: dict[str, Any] | None = field(default=None, compare=False)
    """How a corpus was made. Only its first file can have this."""
    is_markdown: bool | None = None
    """Whether a corpus's texts are Markdown or have Markdown's links, if that is known."""
    own_rows: int = field(default=0, compare=False)


def part_name(index: int) -> str:
    return f"part-{index:05}.parquet"


def read_manifest(storage: Storage, location: str) -> Manifest | None:
    """A file's manifest, or None for any file that is not as htmlmill left it."""
    try:
        with closing(Rows(storage, location)) as rows:
            metadata = rows.file.metadata
            found = json.loads((metadata.metadata or {})[CORPUS_KEY])
            columns = (group.column(index) for group in rows.groups for index in range(group.num_columns))
            size = len(b"PAR1") + sum(column.total_compressed_size for column in columns)
        if found["format"] <= _FORMAT:
            if (found["own_rows"], found["own_bytes"]) != (metadata.num_rows, size):
                return None
            return Manifest(**{member.name: found[member.name] for member in fields(Manifest) if member.name in found})
    except (*READ_ERRORS, KeyError, TypeError, ValueError) as error:
        if is_access_error(error):
            raise
        return None
    raise UsageError(f"{location} was written by a later htmlmill (format {found['format']}); upgrade to use it")


def _write_parquet(draft: Draft, schema: pa.Schema, batches: Iterable[pa.RecordBatch], manifest: Manifest) -> int:
    with draft.writing() as file, parquet_writer(file, schema) as writer:
        for batch in batches:
            writer.write(batch)
        # Tools that copy rows can copy this along. The size of the rows in the file tells such a copy from the file.
        manifest = replace(manifest, own_rows=writer.rows, rows=writer.rows if manifest.parts == 1 else manifest.rows)
        own = {"format": _FORMAT if manifest.rows is None else 1, "own_bytes": writer.end_rows()}
        writer.close(CORPUS_KEY, json.dumps(own | asdict(manifest)))
    return writer.rows


@dataclass(frozen=True)
class PartWriter:
    """Lets workers write the files of a folder side by side."""

    place: Workplace
    folder: str
    schema: pa.Schema
    manifest: Manifest

    def write(self, index: int, batches: Iterable[pa.RecordBatch]) -> int:
        draft = self.place.draft(like=f"{self.place.location}/{part_name(0)}")
        manifest = replace(self.manifest, account=None) if index else self.manifest
        rows = _write_parquet(draft, self.schema, batches, manifest)
        draft.commit(f"{self.folder}/{part_name(index)}")
        return rows


@dataclass(frozen=True)
class Previous:
    """What an earlier call left."""

    files: list[Entry] = field(default_factory=list)
    rows: int | None = None
    receipt: Receipt | None = None
    is_whole: bool = False


class Result(Destination):
    place: Workplace
    previous: Previous
    """Both are set once the result is claimed."""

    def __init__(self, spelling: str, kind: ResultKind) -> None:
        names = "NAME.parquet" if kind in _LISTS else "a folder, NAME.parquet or NAME.jsonl[.gz|.zst|.bz2|.xz]"
        super().__init__(spelling, f"{NOUNS[kind]} must be {names}")
        if self.is_misnamed or (kind in _LISTS and (not self.is_file or self.json_suffix)):
            raise UsageError(f"cannot write {self.location}: {NOUNS[kind]} must be {names}")
        if not self.is_file and self._is_fixed_in_place():
            reason = "it is replaced as a whole, which a mount point, a bucket or the working folder cannot be"
            raise UsageError(f"cannot write {self.location}: {reason}; name a folder inside it")
        self.kind = kind
        self._draft: Draft | None = None
        self._manifest, self._is_changed = Manifest(kind, 0), True

    @property
    def file(self) -> str:
        """The only file, or the first."""
        return self.location if self.is_file else f"{self.location}/{part_name(0)}"

    def keep_apart_from(self, location: str) -> None:
        real = real_location(location)
        outer, inner = sorted((real, self.location), key=len)
        if f"{inner}/".startswith(f"{outer}/"):
            relation = "is named twice" if inner == outer else f"is inside {outer}"
            raise UsageError(f"{inner} {relation}; each input and output needs a place of its own")

    @contextmanager
    def claimed(self, on_wait: Callable[[str], None] | None) -> Iterator[None]:
        """Keeps other calls off, and clears away what this one and killed ones leave."""
        # A folder is claimed as a single file is, from beside it, because it is replaced as a whole too.
        with claim_workplace(self.storage, self.location, folder_beside(self.location), on_wait=on_wait) as place:
            self.place, self._swap = replace(place, keeps_progress=False), Swap(self.location, place.folder)
            with self.place.changing():
                self._tidy()
            try:
                self.previous = self._previous()
                yield
            finally:
                if self._draft:
                    self._draft.discard()
                if self.is_local:  # A remote store may be what hangs, and its drafts are on this machine.
                    with suppress(OSError):
                        self._tidy()

    def write_file(self, schema: pa.Schema, batches: Iterable[pa.RecordBatch], manifest: Manifest) -> int:
        """Writes the whole result as one file, which is all that an object store can replace in one step."""
        self._manifest, self._draft = manifest, self.place.draft(like=self.file)
        if not self.json_suffix:
            return _write_parquet(self._draft, schema, batches, manifest)
        with self._draft.writing() as file:
            rows = write_json_lines(file, self.json_suffix, batches)
        self._manifest = replace(manifest, own_rows=rows)
        return rows

    def part_writer(self, schema: pa.Schema, manifest: Manifest) -> PartWriter:
        """Prepares to write the result as several files.

        In an object store they get their names at once, so there the folder must hold no whole result.
        """
        with self.place.changing():
            if not self.is_local:
                for entry in self.previous.files:
                    self.place.delete(entry.location)
                return PartWriter(self.place, self.location, schema, manifest)
            os.makedirs(self._swap.draft, exist_ok=True)
            inherit_access(self._swap.draft, self.location)
        return PartWriter(self.place, self._swap.draft, schema, manifest)

    def commit(self) -> None:
        """Puts the new result in the old one's place.

        A result that equals the one before leaves that one be, so that make has nothing to redo.
        """
        if self._draft is None and not self.is_local:
            return
        with self.place.changing():
            if self._files() != self.previous.files:
                raise JobError(f"something else changed {self.location} meanwhile, so it was left as it is")
            self._is_changed = not self._equals_previous()
            if self._draft and self.json_suffix:
                receipt = Receipt(file_digest(self._draft.file), self._manifest.own_rows, self._manifest.account)
                if receipt != self.previous.receipt:
                    self._write_receipt(receipt)
            if not self._is_changed:
                return
            if self._draft is None:
                self.storage.sync(self._swap.draft)
                self.place.claim.check()
                self._swap.commit()
            else:
                self._draft.commit(self.file)
                for entry in (entry for entry in self.previous.files if entry.location != self.file):
                    self.place.delete(entry.location)
            self.storage.sync(os.path.dirname(self.location))

    def stamp(self, prerequisites: list[str], config: str | None) -> None:
        """Leaves the result newer than whatever a make rule may have it depend on."""
        if self.is_local:
            Stamp.before_run(self.location, prerequisites, config, 0).after_run(True, self._is_changed)

    def _write_receipt(self, receipt: Receipt) -> None:
        draft = self.place.draft(like=self.file)
        with draft.writing() as file:
            file.write(encode_receipts(filter(None, [receipt, self.previous.receipt])))
        draft.commit(receipt_location(self.location))
        self.storage.sync(os.path.dirname(self.location))

    def _equals_previous(self) -> bool:
        if not self.is_local:
            return False
        folder = self._swap.draft
        new = [self._draft.location] if self._draft else [f"{folder}/{name}" for name in sorted(os.listdir(folder))]
        old = [entry.location for entry in self.previous.files]
        return len(old) == len(new) and all(map(filecmp.cmp, old, new, [False] * len(old)))

    def _tidy(self) -> None:
        replace(self.place, location=self.file).sweep()
        if self.is_local:
            self._swap.tidy()

    def _files(self) -> list[Entry]:
        """The files that are there now. Hidden ones in a folder bother no one, and are left as they are."""
        if self.is_file:
            return list(filter(None, [self.storage.stat(self.location)]))
        locations = (f"{self.location}/{name}" for name in sorted(self.storage.names(self.location)) if name[0] != ".")
        return [self.storage.stat(location) or Entry(location, "dangling") for location in locations]

    def _previous(self) -> Previous:
        """What an earlier call left. Refuses a place that holds anything but an earlier result of the same kind."""
        try:
            if not (files := self._files()):
                return Previous()
            if self.json_suffix:
                return self._previous_json_lines(files)
            manifests = list(map(self._manifest_of, files))
            manifest = manifests[0]
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if not self.is_local and len(files) == manifest.parts > 1:
            reason = "holds a corpus of several files, which an object store cannot replace in one step"
            raise UsageError(f"{self.location} {reason}; delete it, or choose another output")
        rows = sum(other.own_rows for other in manifests) if manifest.rows is None else manifest.rows
        return Previous(files, rows, is_whole=len(files) == manifest.parts)

    def _manifest_of(self, entry: Entry) -> Manifest:
        name = os.path.basename(entry.location)
        may_be_ours = entry.kind == "file" and (self.is_file or PART_NAME.fullmatch(name))
        if may_be_ours and (manifest := read_manifest(self.storage, entry.location)) and manifest.kind == self.kind:
            return manifest
        if self.is_file:
            raise self._not_ours()
        raise UsageError(
            f"{self.location} holds {name}, which this command did not write; choose a new or empty folder"
        )

    def _previous_json_lines(self, files: list[Entry]) -> Previous:
        if receipts := read_receipts(self.storage, self.location):
            with self.storage.open(self.location) as file:
                digest = file_digest(file)
            for receipt in (receipt for receipt in receipts if receipt.digest == digest):
                return Previous(files, receipt.rows, receipt, is_whole=True)
        raise self._not_ours()

    def _not_ours(self) -> UsageError:
        what = f"{NOUNS[self.kind]} as htmlmill wrote it"
        return UsageError(f"{self.location} exists and is not {what}; move it away, or choose another output")

    def _is_fixed_in_place(self) -> bool:
        if not self.is_local:
            names_in_a_root = 2 if self.location.startswith("abfs") else 1  # Azure names the account too.
            return len(self.location.partition("://")[2].split("/")) <= names_in_a_root
        return os.path.ismount(self.location) or self.location == os.getcwd()
