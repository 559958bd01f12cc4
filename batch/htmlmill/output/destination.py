"""Where a command writes."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from htmlmill.errors import UsageError
from htmlmill.output.commit import SUCCESS, Workplace, claim_workplace, work_folder
from htmlmill.output.json_lines import JSON_LINES_NAME
from htmlmill.output.shards import SHARD_NAME, Shard, read_shards
from htmlmill.sources.types import Damaged
from htmlmill.storage import Local, cause, locate

_OTHER_FORMAT = re.compile(r"\.(json|jl|[ct]sv|txt|html?|arrow|feather|pq|warc|zip|tar|gz|zstd?|bz2|xz|lz4|br)$", re.I)
_REMOTE_THREADS = 16


class Destination:
    """What is there says whether it is a folder or a file. If nothing is, the name does."""

    def __init__(self, spelling: str, expected: str) -> None:
        if spelling in ("", "-"):
            raise UsageError(expected)
        self.storage, self.location = locate(spelling, is_output=True)
        self.is_local, name = isinstance(self.storage, Local), os.path.basename(self.location)
        if self.is_local:
            self.location = os.path.realpath(self.location)
        try:
            entry = self.storage.stat(self.location)
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if entry and entry.kind in ("special", "unreadable"):  # Opening a pipe would wait for ever.
            raise UsageError(f"cannot use {self.location}: {entry.error or 'it is not a regular file or a folder'}")
        name = "" if spelling.partition("?")[0].endswith("/") else name
        json_lines = JSON_LINES_NAME.search(name)
        self.exists = entry is not None
        self.is_file = entry.kind != "folder" if entry else bool(json_lines or name.lower().endswith(".parquet"))
        self.json_suffix = json_lines[0] if json_lines and self.is_file else ""
        self.is_misnamed = not self.exists and not self.is_file and bool(_OTHER_FORMAT.search(name))


class Output(Destination):
    """The rows of `run`: a folder of shards, or one file whose shards are made in a hidden folder beside it."""

    place: Workplace
    """Set once the output is claimed."""

    def __init__(self, spelling: str, part: tuple[int, int] = (0, 1)) -> None:
        super().__init__(spelling, "the output must be a folder or NAME.parquet")
        if self.is_misnamed or (self.json_suffix and not self.exists):
            advice = "name a folder or NAME.parquet; `htmlmill curate` can then write JSON Lines from it"
            raise UsageError(f"`run` writes only Parquet, so {self.location} would be misnamed; {advice}")
        if self.is_file and part[1] > 1:
            raise UsageError("--shard needs a folder as its output, because the parts cannot share one file")
        self.folder = work_folder(self.location, self.is_file)
        self.damaged: dict[str, str] = {}
        """Files with a shard's name whose footer cannot be read. They may hold the only copy of some rows."""
        self.recorded_problems: dict[str, str] = {}
        """What a single-file output says kept it from being complete."""
        self._part = part
        self._known: dict[str, list[Shard]] = {}

    @property
    def locations(self) -> frozenset[str]:
        return frozenset((self.location, self.folder))

    @property
    def target(self) -> str:
        """The file that a make rule names."""
        return self.location if self.is_file else f"{self.folder}/{SUCCESS}"

    def check(self) -> None:
        """Refuses a place that holds someone else's files. Hidden ones, such as .DS_Store, bother no reader."""
        try:
            names = self.storage.names(self.folder)
            if self.is_file and self.storage.stat_file(self.location):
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
    def claimed(self, on_wait: Callable[[str], None] | None = None) -> Iterator[None]:
        """Keeps other runs off this run's shards."""
        with claim_workplace(self.storage, self.location, self.is_file, self._part, on_wait) as self.place:
            self.forget_file()  # It may have been replaced before the lock was ours.
            yield

    def shards(self) -> list[Shard]:
        """All shards as they are now. A shard's file never changes, so each footer is read once."""
        while True:
            locations = [self.location] if self.is_file and self.storage.stat_file(self.location) else []
            names = sorted(filter(SHARD_NAME.fullmatch, self.storage.names(self.folder)))
            locations += (f"{self.folder}/{name}" for name in names)
            self.damaged = {}
            unread = [location for location in locations if location not in self._known]
            # Another part of the job may replace a shard between the listing and the reading.
            with suppress(FileNotFoundError):
                self._read_all(unread)
                return [shard for location in locations for shard in self._known.get(location, ())]

    def remember(self, shards: list[Shard]) -> None:
        """Those of a file that was just written."""
        self._known[shards[0].location] = shards

    def forget_file(self) -> None:
        """A single-file output is the one file that changes under its name."""
        self._known.pop(self.location, None)

    def is_complete(self) -> bool:
        if self.is_file:
            return bool(self.storage.stat_file(self.location)) and not self.recorded_problems
        return bool(self.storage.stat_file(self.target))

    def mark(self, complete: bool) -> None:
        if not self.is_file and complete != self.is_complete():
            self.place.mark(complete)

    def remove(self, locations: list[str]) -> None:
        """Deletes shards, after making sure that those which replace them will outlast a power cut."""
        if locations:
            self.mark(complete=False)
            with self.place.changing():
                self.storage.sync(os.path.dirname(self.location) if self.is_file else self.folder)
            for location in locations:
                self.place.delete(location)

    def sweep(self) -> None:
        self.place.sweep()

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
