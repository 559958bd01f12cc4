"""Writes a result out of sight, and then gives it its name in one step."""

import filecmp
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import BinaryIO, NamedTuple

import pyarrow as pa

from htmlmill.curate.json_lines import Receipt, encode_receipts, file_digest, receipt_location, write_json_lines
from htmlmill.curate.parquet_files import Mark, write_parquet
from htmlmill.curate.progress import Progress
from htmlmill.curate.reading import gathered
from htmlmill.curate.swap import Swap
from htmlmill.curate.target import Target, part_name
from htmlmill.curate.threads import in_order
from htmlmill.errors import JobError
from htmlmill.output.commit import Workplace, claim_workplace
from htmlmill.output.stamp import Stamp
from htmlmill.storage import cause
from htmlmill.terminal import say

_SCRATCH = "scratch"


class _Draft(NamedTuple):
    file: BinaryIO
    location: str


class Result:
    def __init__(self, target: Target, place: Workplace, scratch: str, files: ExitStack) -> None:
        self.target, self.scratch = target, scratch
        self.previous = target.previous()
        self._place, self._open_files, self._swap = place, files, Swap(target.location, place.folder)
        self._draft: _Draft | None = None
        self._rows, self._is_changed = 0, True

    def write(
        self, schema: pa.Schema, parts: Iterable[Iterable[pa.RecordBatch]], mark: Mark, threads: int, progress: Progress
    ) -> None:
        """The parts are read side by side. In a folder each makes a file; there must be as many as the mark says."""
        self._rows = mark.rows
        progress.start(f"writing {os.path.basename(self.target.location)}", mark.rows)
        where = self.target.location if self.target.is_local else "to the folder for temporary files (TMPDIR)"
        with _writing(where), ExitStack() as stack:
            if self.target.has_parts:
                os.makedirs(self._swap.draft, exist_ok=True)
                _inherit_access(self._swap.draft, self.target.location)
                files = (self._write_part(index, schema, part, mark) for index, part in enumerate(parts))
                counts: Iterable[int] = stack.enter_context(in_order(files, threads, ahead=0))
            else:
                self._draft = self._open_files.enter_context(self._new_draft())
                tables = stack.enter_context(in_order(map(gathered, parts), threads))
                if self.target.json_suffix:
                    counts = write_json_lines(self._draft.file, self.target.json_suffix, tables)
                else:
                    counts = write_parquet(self._draft.file, schema, tables, mark)
            written = 0
            for count in counts:
                written += count
                progress.advance(count)
        if written != mark.rows:
            raise RuntimeError(f"{written} rows were written in place of {mark.rows}")

    def commit(self) -> None:
        """A result that equals the one before leaves that one be, so that make has nothing to redo."""
        target = self.target
        with _writing(target.location):
            if target.files() != self.previous.files:
                raise JobError(f"something else changed {target.location} meanwhile, so it was left as it is")
            self._is_changed = not self._equals_previous()
            if not self._is_changed:
                return
            if self._draft is None:
                target.storage.sync(self._swap.draft)
                self._place.claim.check()
                self._swap.commit()
            else:
                if target.json_suffix:
                    self._publish_receipt(Receipt(file_digest(self._draft.file), self._rows))
                self._publish(self._draft, target.file)
            target.storage.sync(os.path.dirname(target.location))

    def stamp(self, prerequisites: list[str], config: str | None) -> None:
        """Leaves the result newer than whatever a make rule may have it depend on."""
        if self.target.is_local:
            Stamp.before_run(self.target.location, prerequisites, config, 0).after_run(True, self._is_changed)

    def _write_part(self, index: int, schema: pa.Schema, part: Iterable[pa.RecordBatch], mark: Mark) -> Iterator[int]:
        with self._new_draft() as draft:
            yield from write_parquet(draft.file, schema, gathered(part), mark)
            self._publish(draft, f"{self._swap.draft}/{part_name(index)}")

    @contextmanager
    def _new_draft(self) -> Iterator[_Draft]:
        file = self.target.storage.open_draft(location := self._place.draft().location)
        try:
            if self.target.is_local:
                _inherit_access(location, self.target.file)
            yield _Draft(file, location)
        finally:
            with suppress(OSError):  # It has been published by now, or is not wanted.
                file.close()

    def _publish(self, draft: _Draft, location: str) -> None:
        draft.file.flush()
        self.target.storage.publish(draft.file, draft.location, location, self._place.claim.check)

    def _publish_receipt(self, receipt: Receipt) -> None:
        with self._new_draft() as draft:
            draft.file.write(encode_receipts(filter(None, [receipt, self.previous.receipt])))
            self._publish(draft, receipt_location(self.target.location))
        self.target.storage.sync(os.path.dirname(self.target.location))

    def _equals_previous(self) -> bool:
        if not self.target.is_local:
            return False
        if self._draft is None:
            drafts = [f"{self._swap.draft}/{name}" for name in sorted(os.listdir(self._swap.draft))]
        else:
            self._draft.file.flush()
            drafts = [self._draft.location]
        old = [entry.location for entry in self.previous.files]
        return len(old) == len(drafts) and all(map(filecmp.cmp, old, drafts, [False] * len(old)))


@contextmanager
def result_at(target: Target, quiet: bool) -> Iterator[Result]:
    """Keeps other calls off the target, and clears away what this one and killed ones leave."""
    # A folder is claimed as a single file is, from beside it, because it is replaced as a whole too.
    with claim_workplace(target.storage, target.location, is_file=True, on_wait=None if quiet else say) as place:
        with _writing(target.location):
            _tidy(target, place)
        try:
            with ExitStack() as stack:
                with _writing(target.location):
                    scratch = _scratch_folder(target, place, stack)
                yield Result(target, place, scratch, stack)
        finally:
            if target.is_local:  # A remote store may be what hangs, and its drafts are on this machine.
                with suppress(OSError):
                    _tidy(target, place)


def _scratch_folder(target: Target, place: Workplace, stack: ExitStack) -> str:
    """The usual folder for temporary files is often small, or in memory. But DuckDB takes only names in UTF-8."""
    if target.is_local and os.fsencode(place.folder) == place.folder.encode(errors="ignore"):
        os.mkdir(folder := f"{place.folder}/{_SCRATCH}", 0o700)
        return folder
    return stack.enter_context(tempfile.TemporaryDirectory(prefix="htmlmill-"))


def _tidy(target: Target, place: Workplace) -> None:
    replace(place, location=target.file).sweep()
    if target.is_local:
        shutil.rmtree(f"{place.folder}/{_SCRATCH}", ignore_errors=True)
        Swap(target.location, place.folder).tidy()


def _inherit_access(new: str, old: str) -> None:
    """A corpus that only some may read stays so."""
    with suppress(OSError):  # There may be no old one, and some file systems keep no modes.
        status = os.stat(old)
        os.chmod(new, stat.S_IMODE(status.st_mode))
        os.chown(new, status.st_uid if not os.geteuid() else -1, status.st_gid)


@contextmanager
def _writing(where: str) -> Iterator[None]:
    try:
        yield
    except JobError:
        raise
    except OSError as error:
        raise JobError(f"cannot write {where}: {cause(error)}") from None
