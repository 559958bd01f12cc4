"""Writes a result out of sight, and then gives it its name in one step."""

import filecmp
import os
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO

import pyarrow as pa

from htmlmill.curate.claim import Place, claim_place
from htmlmill.curate.json_lines import Receipt, encode_receipts, file_digest, receipt_location, write_json_lines
from htmlmill.curate.parquet_files import Mark, write_parquet
from htmlmill.curate.progress import Progress
from htmlmill.curate.reading import gathered
from htmlmill.curate.swap import Swap
from htmlmill.curate.target import Target, part_name
from htmlmill.curate.threads import in_order
from htmlmill.errors import JobError
from htmlmill.output.stamp import Stamp
from htmlmill.storage import cause

_SCRATCH = "scratch"


class Result:
    def __init__(self, target: Target, place: Place, scratch: str, files: ExitStack) -> None:
        self.target, self.scratch = target, scratch
        self.previous = target.previous()
        self._place, self._open_files, self._swap = place, files, Swap(target.location, place.folder)
        self._draft: BinaryIO | None = None
        self._rows, self._is_changed = 0, True

    def write(
        self, schema: pa.Schema, parts: Iterable[Iterable[pa.RecordBatch]], mark: Mark, threads: int, progress: Progress
    ) -> None:
        """The parts are read side by side. In a folder each makes a file; there must be as many as the mark says."""
        self._rows = mark.rows
        progress.start(f"writing {os.path.basename(self.target.location)}", mark.rows)
        with _writing(self.target), ExitStack() as stack:
            if self.target.has_parts:
                os.makedirs(self._swap.draft, exist_ok=True)
                _inherit_access(self._swap.draft, self.target.location)
                files = (self._write_part(index, schema, part, mark) for index, part in enumerate(parts))
                counts: Iterable[int] = stack.enter_context(in_order(files, threads, ahead=0))
            else:
                self._draft = draft = self._open_files.enter_context(self._new_draft())
                tables = stack.enter_context(in_order(map(gathered, parts), threads))
                if self.target.json_suffix:
                    counts = write_json_lines(draft, self.target.json_suffix, tables)
                else:
                    counts = write_parquet(draft, schema, tables, mark)
            written = 0
            for count in counts:
                written += count
                progress.advance(count)
        if written != mark.rows:
            raise RuntimeError(f"{written} rows were written in place of {mark.rows}")

    def commit(self) -> None:
        """A result that equals the one before leaves that one be, so that make has nothing to redo."""
        target = self.target
        with _writing(target):
            if target.files() != self.previous.files:
                raise JobError(f"something else changed {target.location} meanwhile, so it was left as it is")
            self._is_changed = not self._equals_previous()
            if not self._is_changed:
                return
            if self._draft is None:
                target.storage.sync(self._swap.draft)
                self._swap.commit()
            else:
                if target.json_suffix:
                    self._publish_receipt(Receipt(file_digest(self._draft), self._rows))
                self._place.publish(self._draft, target.file)
            target.storage.sync(os.path.dirname(target.location))

    def stamp(self, prerequisites: list[str], config: str | None) -> None:
        """Leaves the result newer than whatever a make rule may have it depend on."""
        if self.target.is_local:
            Stamp.before_run(self.target.location, prerequisites, config, 0).after_run(True, self._is_changed)

    def _write_part(self, index: int, schema: pa.Schema, part: Iterable[pa.RecordBatch], mark: Mark) -> Iterator[int]:
        with self._new_draft() as file:
            yield from write_parquet(file, schema, gathered(part), mark)
            self._place.publish(file, f"{self._swap.draft}/{part_name(index)}")

    def _new_draft(self) -> BinaryIO:
        file = self._place.open_draft()
        if self.target.is_local:
            _inherit_access(file.name, self.target.file)
        return file

    def _publish_receipt(self, receipt: Receipt) -> None:
        with self._new_draft() as file:
            file.write(encode_receipts(filter(None, [receipt, self.previous.receipt])))
            self._place.publish(file, receipt_location(self.target.location))
        self.target.storage.sync(os.path.dirname(self.target.location))

    def _equals_previous(self) -> bool:
        if not self.target.is_local:
            return False
        if self._draft is None:
            drafts = [f"{self._swap.draft}/{name}" for name in sorted(os.listdir(self._swap.draft))]
        else:
            self._draft.flush()
            drafts = [self._draft.name]
        old = [entry.location for entry in self.previous.files]
        return len(old) == len(drafts) and all(map(filecmp.cmp, old, drafts, [False] * len(old)))


@contextmanager
def result_at(target: Target) -> Iterator[Result]:
    """Keeps other calls off the target, and clears away what this one and killed ones leave."""
    with claim_place(target.storage, target.location) as place:
        with _writing(target):
            _tidy(target, place)
        try:
            with ExitStack() as stack:
                with _writing(target):
                    if target.is_local:  # The usual folder for temporary files is often small, or in memory.
                        os.mkdir(scratch := f"{place.folder}/{_SCRATCH}", 0o700)
                    else:
                        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="htmlmill-"))
                yield Result(target, place, scratch, stack)
        finally:
            if target.is_local:  # A remote store may be what hangs, and its drafts are on this machine.
                with suppress(OSError):
                    _tidy(target, place)


def _tidy(target: Target, place: Place) -> None:
    place.sweep()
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
def _writing(target: Target) -> Iterator[None]:
    try:
        yield
    except JobError:
        raise
    except OSError as error:
        raise JobError(f"cannot write {target.location}: {cause(error)}") from None
