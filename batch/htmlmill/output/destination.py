"""The output: a folder of shards, or one file whose shards are made in a hidden folder beside it."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress

from htmlmill.errors import UsageError
from htmlmill.output.lock import locked
from htmlmill.output.shards import SHARD_NAME, Shard, read_shards
from htmlmill.output.writer import SUCCESS, Workplace, writing
from htmlmill.sources.types import Damaged
from htmlmill.storage import Local, cause, locate

_DRAFT = re.compile(r"\.htmlmill-(\d+of(\d+))-[0-9a-f]+\.tmp")
_OTHER_FORMAT = re.compile(r"\.(jsonl?|ndjson|jl|[ct]sv|txt|html?|arrow|feather|pq|warc|zip|tar|gz|zst|bz2|xz)$", re.I)
_REMOTE_THREADS = 16


class Output:
    def __init__(self, spelling: str, part: tuple[int, int] = (0, 1)) -> None:
        if spelling in ("", "-"):
            raise UsageError("the output must be a folder or NAME.parquet")
        self.storage, self.location = locate(spelling)
        self.is_local = isinstance(self.storage, Local)
        if self.is_local:
            self.location = os.path.realpath(self.location)
        try:
            entry = self.storage.stat(self.location)
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if entry and entry.kind == "special":  # Opening a pipe would wait for ever.
            raise UsageError(f"{self.location} is not a regular file or a folder; choose another output")
        is_folder = entry.kind == "folder" if entry else not spelling.partition("?")[0].lower().endswith(".parquet")
        self.is_file = not is_folder
        if not entry and _OTHER_FORMAT.search(spelling.partition("?")[0]):
            advice = "name a folder or NAME.parquet; `htmlmill curate` can then write JSON Lines from it"
            raise UsageError(f"`run` writes only Parquet, so {self.location} would be misnamed; {advice}")
        if self.is_file and part[1] > 1:
            raise UsageError("--shard needs a folder as its output, because the parts cannot share one file")
        parent, name = os.path.split(self.location)
        folder = os.path.join(parent, f".{name}.shards") if self.is_file else self.location
        self.place = Workplace(self.storage, folder, f"{part[0]}of{part[1]}")
        self.damaged: dict[str, str] = {}
        """Files with a shard's name whose footer cannot be read. They may hold the only copy of some rows."""
        self.recorded_problems: dict[str, str] = {}
        """What a single-file output says kept it from being complete."""
        self._part = part
        self._known: dict[str, list[Shard]] = {}

    @property
    def locations(self) -> frozenset[str]:
        return frozenset((self.location, self.place.folder))

    @property
    def target(self) -> str:
        """The file that a make rule names."""
        return self.location if self.is_file else self.place.at(SUCCESS)

    def check(self) -> None:
        """Refuses a place that holds someone else's files. Hidden ones, such as .DS_Store, bother no reader."""
        try:
            names = self.storage.names(self.place.folder)
            if self.is_file and self.storage.stat(self.location):
                self._load(self.location)
        except Damaged:
            raise UsageError(f"{self.location} exists and htmlmill did not write it; choose another output") from None
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        for name in sorted(names):
            if not (name.startswith(".") or name in (SUCCESS, "lost+found") or SHARD_NAME.fullmatch(name)):
                advice = "choose a new or empty folder"
                raise UsageError(f"{self.location} holds {name}, which htmlmill did not write; {advice}")

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps other runs off this run's shards. A run that is refused leaves no folder behind."""
        made = self._make_folders() if self.is_local else []
        try:
            with locked(self.place.folder, self._part) if self.is_local else nullcontext():
                self.forget_file()  # It may have been replaced before the lock was ours.
                yield
            made = made[: self.is_file]  # The hidden folder beside a single file has served.
        finally:
            for folder in made:
                with suppress(OSError):
                    os.rmdir(folder)

    def shards(self) -> list[Shard]:
        """All shards as they are now. A shard's file never changes, so each footer is read once."""
        while True:
            locations = [self.location] if self.is_file and self.storage.stat(self.location) else []
            names = sorted(filter(SHARD_NAME.fullmatch, self.storage.names(self.place.folder)))
            locations += map(self.place.at, names)
            self.damaged = {}
            unread = [location for location in locations if location not in self._known]
            # Another part of the job may replace a shard between the listing and the reading.
            with suppress(FileNotFoundError):
                self._read_all(unread)
                return [shard for location in locations for shard in self._known.get(location, ())]

    def remember(self, shard: Shard) -> None:
        self._known[shard.location] = [shard]

    def forget_file(self) -> None:
        """A single-file output is the one file that changes under its name."""
        self._known.pop(self.location, None)

    def is_complete(self) -> bool:
        if self.is_file:
            return bool(self.storage.stat(self.location)) and not self.recorded_problems
        return bool(self.storage.stat(self.place.at(SUCCESS)))

    def mark(self, complete: bool) -> None:
        if self.is_file or complete == self.is_complete():
            return
        with writing(self.place):
            if complete:
                self.storage.sync(self.place.folder)
                with self.storage.create(self.place.at(SUCCESS)):
                    pass
            else:
                self.storage.delete(self.place.at(SUCCESS))
            self.storage.sync(self.place.folder)

    def remove(self, locations: list[str]) -> None:
        """Deletes shards, after making sure that those which replace them will outlast a power cut."""
        if locations:
            self.mark(complete=False)
            with writing(self.place):
                self.storage.sync(os.path.dirname(self.location) if self.is_file else self.place.folder)
                for location in locations:
                    self.storage.delete(location)

    def prepare(self) -> None:
        with writing(self.place):
            if not self.is_local and not self.storage.stat(self.place.folder):
                self.storage.make_folder(self.place.folder)
            self.sweep()

    def sweep(self) -> None:
        """Removes unfinished files, but not those of other parts, which may still be at work."""
        for match in filter(None, map(_DRAFT.fullmatch, self.storage.names(self.place.folder))):
            if match[1] == self.place.owner or int(match[2]) != self._part[1]:
                self.storage.delete(self.place.at(match[0]))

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

    def _make_folders(self) -> list[str]:
        missing, folder = list[str](), self.place.folder
        while not os.path.exists(folder) or (self.is_file and not missing):
            missing.append(folder)
            folder = os.path.dirname(folder)
        try:
            os.makedirs(self.place.folder, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot create {self.location}: {cause(error)}") from None
        return missing
