"""The rows of `run`: a folder of shards, or one file that holds them all. Callers need not know which."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from htmlmill.errors import UsageError
from htmlmill.output.commit import SUCCESS, Workplace, claim_workplace, folder_beside
from htmlmill.output.destination import Destination
from htmlmill.output.shards import SHARD_NAME, Shard, read_shards
from htmlmill.records import WHOLE_JOB, JobPart
from htmlmill.sources.types import Damaged
from htmlmill.storage import cause

_REMOTE_THREADS = 16
_COMPACTING = ".htmlmill-compacting"


def output_at(spelling: str, part: JobPart = WHOLE_JOB) -> "Output":
    found = Destination(spelling, "the output must be a folder or NAME.parquet")
    if found.is_misnamed or (found.json_suffix and not found.exists):
        advice = "name a folder or NAME.parquet; `htmlmill curate` can then write JSON Lines from it"
        raise UsageError(f"`run` writes only Parquet, so {found.location} would be misnamed; {advice}")
    if not found.is_file:
        return FolderOutput(found, found.location, part)
    if part != WHOLE_JOB:
        raise UsageError("--shard needs a folder as its output, because the parts cannot share one file")
    return FileOutput(found, folder_beside(found.location), part)


class Output(ABC):
    place: Workplace
    """Set once the output is claimed."""
    single_file: str | None = None
    """The one file that is replaced under its name, if there is one. A shard's own file never changes."""

    def __init__(self, found: Destination, folder: str, part: JobPart) -> None:
        self.storage, self.location = found.storage, found.location
        self.exists, self.is_local = found.exists, found.is_local
        self.folder = folder
        """Where new shards are made."""
        self.damaged: dict[str, str] = {}
        """Files with a shard's name whose footer cannot be read. They may hold the only copy of some rows."""
        self.recorded_problems: dict[str, str] = {}
        """The problems that kept the output from being complete, as it records them itself."""
        self._part = part
        self._known: dict[str, list[Shard]] = {}

    @property
    @abstractmethod
    def target(self) -> str:
        """The file that a make rule names."""

    @abstractmethod
    def is_published(self, location: str) -> bool:
        """Whether readers of the output see this file."""

    @abstractmethod
    def mark(self, complete: bool) -> None:
        """Tells readers whether every page is in."""

    @abstractmethod
    def is_compacting(self) -> bool:
        """Whether `compact` has begun and not ended. Nothing else is then wrong with the output."""

    @abstractmethod
    def mark_compacting(self, is_under_way: bool) -> None: ...

    @property
    def locations(self) -> frozenset[str]:
        return frozenset((self.location, self.folder))

    def is_complete(self) -> bool:
        return bool(self.storage.stat_file(self.target)) and not self.recorded_problems

    def check(self) -> None:
        """Refuses a place that holds someone else's files. Hidden ones, such as .DS_Store, bother no reader."""
        try:
            names = self.storage.names(self.folder)
            for location in self._files_outside_the_folder():
                self._load(location)
        except Damaged:
            raise UsageError(f"{self.location} exists and htmlmill did not write it; choose another output") from None
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        for name in sorted(names):
            if not (name.startswith(".") or name in (SUCCESS, "lost+found") or SHARD_NAME.fullmatch(name)):
                advice = "choose a new or empty folder"
                raise UsageError(f"{self.location} holds {name}, which htmlmill did not write; {advice}")

    @contextmanager
    def claimed(self, on_wait: Callable[[str], None] | None = None) -> Iterator[None]:
        """Keeps other runs off this run's shards."""
        with claim_workplace(self.storage, self.location, self.folder, self._part, on_wait) as self.place:
            self.forget(self.location)  # It may have been replaced before the lock was ours.
            yield

    def shards(self) -> list[Shard]:
        """All shards as they are now. Each file's footer is read once."""
        while True:
            locations = self._files_outside_the_folder()
            names = sorted(filter(SHARD_NAME.fullmatch, self.storage.names(self.folder)))
            locations += (f"{self.folder}/{name}" for name in names)
            self.damaged = {}
            unread = [location for location in locations if location not in self._known]
            # Another part of the job may replace a shard between the listing and the reading.
            with suppress(FileNotFoundError):
                self._read_all(unread)
                return [shard for location in locations for shard in self._known.get(location, ())]

    def published_shards(self) -> list[Shard]:
        return [shard for shard in self.shards() if self.is_published(shard.location)]

    def remember(self, shards: list[Shard]) -> None:
        """Caches the shards of a file that was just written, so that it need not be read."""
        self._known[shards[0].location] = shards

    def forget(self, location: str) -> None:
        """Drops the cached shards of a file that was replaced under its name."""
        self._known.pop(location, None)

    def remove(self, locations: list[str]) -> None:
        """Deletes files of shards, after making sure that those which replace them will outlast a power cut."""
        if locations:
            self.mark(complete=False)
            with self.place.changing():
                self.storage.sync(os.path.dirname(self.target))
            for location in locations:
                self.place.delete(location)

    def sweep(self) -> None:
        self.place.sweep()

    def _files_outside_the_folder(self) -> list[str]:
        return [self.single_file] if self.single_file and self.storage.stat_file(self.single_file) else []

    def _read_all(self, locations: list[str]) -> None:
        threads = ThreadPoolExecutor(_REMOTE_THREADS)
        try:
            list((map if self.is_local else threads.map)(self._read, locations))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _load(self, location: str) -> None:
        self._known[location], problems = read_shards(self.storage, location)
        if location == self.location:
            self.recorded_problems = problems

    def _read(self, location: str) -> None:
        try:
            self._load(location)
        except Damaged as error:
            self.damaged[location] = f"this shard is damaged ({error}); move it out of the folder"
        except FileNotFoundError:
            if os.path.islink(location):
                raise UsageError(f"{location} is a link to nothing; restore its target or remove it") from None
            raise


class FolderOutput(Output):
    """A folder of shards. Its files change one at a time, so empty files beside them say what state they are in."""

    @property
    def target(self) -> str:
        return f"{self.folder}/{SUCCESS}"

    def is_published(self, location: str) -> bool:
        return True

    def mark(self, complete: bool) -> None:
        if complete != self.is_complete():
            self.place.mark(complete)

    def is_compacting(self) -> bool:
        return bool(self.storage.stat_file(self.place.at(_COMPACTING)))

    def mark_compacting(self, is_under_way: bool) -> None:
        if is_under_way:
            with self.place.changing():
                self.storage.touch(self.place.at(_COMPACTING), self.place.claim.check)
                self.storage.sync(self.folder)
        elif self.is_compacting():
            self.place.delete(self.place.at(_COMPACTING))


class FileOutput(Output):
    """One file, whose shards are made in a hidden folder beside it. It is replaced in one step, so needs no marks."""

    def __init__(self, found: Destination, folder: str, part: JobPart) -> None:
        super().__init__(found, folder, part)
        self.single_file = self.location

    @property
    def target(self) -> str:
        return self.location

    def is_published(self, location: str) -> bool:
        return location == self.location

    def mark(self, complete: bool) -> None:
        pass

    def is_compacting(self) -> bool:
        return False

    def mark_compacting(self, is_under_way: bool) -> None:
        pass
