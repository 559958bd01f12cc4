"""Changes a folder safely: only under a claim, and a file gets its name only when it is whole and durable.

with claim_workplace(storage, location, folder_beside(location)) as place:
    draft = place.draft()
    with draft.writing() as file:
        file.write(data)
    draft.commit(location)
"""

import os
import re
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import BinaryIO

from htmlmill.errors import JobError, UsageError
from htmlmill.output.lease import Claim
from htmlmill.output.lock import claims, locked
from htmlmill.records import WHOLE_JOB, JobPart
from htmlmill.storage import Local, Storage, cause

SUCCESS = "_SUCCESS"
_DRAFT = re.compile(r"\.htmlmill-(\d+)of(\d+)-[0-9a-f]+\.tmp")


def folder_beside(location: str) -> str:
    """The hidden folder in which a file is made, or anything else that is replaced as a whole."""
    parent, name = os.path.split(location)
    return os.path.join(parent, f".{name}.shards")


@dataclass(frozen=True)
class Workplace:
    """A folder that this run has claimed. Workers get a copy."""

    storage: Storage
    location: str
    """The output: the folder itself, or the single file that is made in it."""
    folder: str
    part: JobPart
    claim: Claim
    keeps_progress: bool = True
    """Whether what has been committed counts after a failure."""

    def at(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def draft(self, like: str = "") -> "Draft":
        """A new draft in this folder. `like` names the file whose permissions it is to have."""
        return Draft(self, self.at(f".htmlmill-{self.part[0]}of{self.part[1]}-{os.urandom(6).hex()}.tmp"), like)

    def delete(self, location: str) -> None:
        with self.changing():
            self.storage.delete(location, self.claim.check)

    def mark(self, complete: bool) -> None:
        with self.changing():
            if complete:
                self.storage.sync(self.folder)
                self.storage.touch(self.at(SUCCESS), self.claim.check)
            else:
                self.delete(self.at(SUCCESS))
            self.storage.sync(self.folder)

    def sweep(self) -> None:
        """Removes unfinished files and uploads, but not those of other parts, which may still be at work."""
        with self.changing():
            for entry in self.storage.children(self.folder, ".htmlmill-"):
                match = _DRAFT.fullmatch(os.path.basename(entry.location))
                if match and (int(match[1]) == self.part[0] or int(match[2]) != self.part[1]):
                    self.delete(entry.location)
            uploads = [
                upload for start in {self.location, self.folder} for upload in self.storage.unfinished_uploads(start)
            ]
            # An upload does not say whose it is. One that was listed before this run found itself alone is no one's.
            if uploads and claims(self.storage, self.folder).keys() == {self.claim.location}:
                for location, abort in uploads:
                    if location == self.location or os.path.dirname(location) == self.folder:
                        abort()

    @contextmanager
    def changing(self, folder: str = "") -> Iterator[None]:
        """Turns an error of the file system into a JobError that says what it means for the job."""
        try:
            yield
        except JobError:
            raise
        except OSError as error:
            if not self.keeps_progress:
                target = f"to {folder}" if folder else self.location
                raise JobError(f"cannot write {target}: {cause(error)}") from None
            advice = "the finished shards are kept, and the same command carries on from them"
            raise JobError(f"cannot write to {folder or self.folder}: {cause(error)}; {advice}") from None


class Draft:
    """A file that no reader sees yet. It is written once, and then committed or discarded."""

    file: BinaryIO
    """Set once the writing has begun. It can be read back too."""

    def __init__(self, place: Workplace, location: str, like: str) -> None:
        self.place, self.location, self._like = place, location, like

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        is_local = isinstance(self.place.storage, Local)
        with self._discarded_on_failure("" if is_local else "the folder for temporary files (TMPDIR)"):
            self.file = self.place.storage.open_draft(self.location)
            if is_local and self._like:
                inherit_access(self.location, self._like)
            yield self.file
            self.file.flush()

    def commit(self, location: str) -> None:
        """Gives the draft its name.

        When this returns, a remote store has given the file's end back. What it replaces may then be deleted.
        """
        with self._discarded_on_failure(), self.file:
            self.place.storage.publish(self.file, self.location, location, self._prepare)

    def discard(self) -> None:
        with suppress(OSError, AttributeError):  # The writing may not have begun.
            self.file.close()
        with suppress(OSError):  # The next sweep takes it.
            if isinstance(self.place.storage, Local):
                self.place.storage.delete(self.location)

    def _prepare(self) -> None:
        """Removes `_SUCCESS`, since the folder is about to change, and checks the claim."""
        success = self.place.at(SUCCESS)
        if self.place.storage.stat_file(success):
            self.place.delete(success)
        self.place.claim.check()

    @contextmanager
    def _discarded_on_failure(self, folder: str = "") -> Iterator[None]:
        with self.place.changing(folder):
            try:
                yield
            except BaseException:
                self.discard()
                raise


def inherit_access(new: str, old: str) -> None:
    """Gives a new file the old one's mode and owner, so that a corpus that only some may read stays so."""
    with suppress(OSError):  # There may be no old one, and some file systems keep no modes.
        status = os.stat(old)
        os.chmod(new, stat.S_IMODE(status.st_mode))
        os.chown(new, status.st_uid if not os.geteuid() else -1, status.st_gid)


@contextmanager
def claim_workplace(
    storage: Storage,
    location: str,
    folder: str,
    part: JobPart = WHOLE_JOB,
    on_wait: Callable[[str], None] | None = None,
) -> Iterator[Workplace]:
    """Keeps other runs off an output, which is made in `folder`. A run that is refused leaves no folder behind."""
    hidden = [folder] if folder != location else []
    to_remove = list(dict.fromkeys(hidden + _missing_folders(folder)))
    try:
        storage.make_folder(folder)
    except OSError as error:
        raise UsageError(f"cannot create {location}: {cause(error)}") from None
    try:
        with locked(storage, folder, part, on_wait) as claim:
            yield Workplace(storage, location, folder, part, claim)
        to_remove = hidden
    finally:
        for path in to_remove if isinstance(storage, Local) else ():
            with suppress(OSError):
                os.rmdir(path)


def _missing_folders(folder: str) -> list[str]:
    """The folder and those above it, as far as they do not exist on this machine."""
    missing = list[str]()
    while os.path.isabs(folder) and not os.path.exists(folder):
        missing.append(folder)
        folder = os.path.dirname(folder)
    return missing
