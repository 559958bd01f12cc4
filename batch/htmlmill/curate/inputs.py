"""Finished outputs of `run`, each as it was at one moment."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from htmlmill.errors import JobError, UsageError
from htmlmill.output.destination import Output
from htmlmill.output.shards import SHARD_NAME, Shard
from htmlmill.output.winners import winners
from htmlmill.sources.types import READ_ERRORS, label
from htmlmill.storage import Entry, Local, Storage, cause, locate

_RUN_AGAIN = "run `htmlmill run` on it again until that succeeds"


@dataclass(frozen=True)
class Input:
    storage: Storage
    location: str
    files: list[Entry]
    """Those that can be replaced under their names. The shards in a folder cannot: they stay as they are, or go."""

    @contextmanager
    def reading(self, location: str) -> Iterator[None]:
        """What was read of a file in this block counts only if the block ends well."""
        try:
            yield
        except Exception as error:
            self.check(location)  # Another file under the same name can fail in any way.
            if not isinstance(error, READ_ERRORS):
                raise
            if isinstance(error, FileNotFoundError):
                raise self.changed() from None
            raise JobError(f"cannot read {label(location)}: {cause(error)}") from None
        self.check(location)

    def check(self, location: str | None = None) -> None:
        """Raises if that file, or any, is no longer as it was found."""
        for entry in (it for it in self.files if location in (None, it.location)):
            # On this machine a run can give a new file the old one's time, but not its change time.
            is_local = isinstance(self.storage, Local)
            if not (self.storage.stat(entry.location) == entry if is_local else self.storage.is_unchanged(entry)):
                raise self.changed()

    def changed(self) -> JobError:
        return JobError(f"{label(self.location)} changed while it was being read; nothing was written, so try again")


def find(spelling: str, what: str) -> tuple[Storage, Entry]:
    """An input that must exist."""
    if not spelling:
        raise UsageError(f"expected {what}, got an empty name")
    storage, location = locate(spelling)
    try:
        entry = storage.stat(location)
    except OSError as error:
        raise UsageError(f"cannot read {location}: {cause(error)}") from None
    if not entry:
        raise UsageError(f"{location} does not exist; expected {what}")
    if entry.kind in ("special", "unreadable"):
        raise UsageError(f"cannot read {location}: {entry.error or 'it is not a regular file or a folder'}")
    return storage, entry


def finished_outputs(spellings: list[str]) -> dict[Shard, Input]:
    """The shards of all the outputs. One that is named twice counts once."""
    if not spellings:
        raise UsageError("name at least one folder or file that `htmlmill run` wrote")
    found: dict[tuple[Storage, str], dict[Shard, Input]] = {}
    for spelling in spellings:
        find(spelling, "a folder or file that `htmlmill run` wrote")
        output = Output(spelling)
        try:
            found[output.storage, output.location] = _shards(output)
        except JobError:
            raise
        except OSError as error:
            raise UsageError(f"cannot read {output.location}: {cause(error)}") from None
    return {shard: rows for shards in found.values() for shard, rows in shards.items()}


def _shards(output: Output) -> dict[Shard, Input]:
    location = output.location
    if output.is_file and SHARD_NAME.fullmatch(os.path.basename(location)):
        raise UsageError(f"{location} is one shard, which cannot tell whether its run finished; name its folder")
    before = output.storage.stat(output.target)
    shards = output.shards()
    rows = Input(output.storage, location, [before] if before and output.is_file else [])
    # A run takes the mark away before it changes a shard. A second listing also covers a store with a coarse clock.
    if before and (output.shards() != shards or output.storage.stat(output.target) != before):
        raise rows.changed()
    if output.is_file:  # Shards beside it belong to a run that has not replaced it yet.
        shards = [shard for shard in shards if shard.location == location]
    else:
        for damaged, problem in output.damaged.items():
            raise UsageError(f"cannot read {damaged}: {problem}, and {_RUN_AGAIN}")
    if not shards:
        raise UsageError(f"{location} is not an output of `htmlmill run`; name the folder or file that it wrote")
    # Release 0.1.0 did not record in a single file how its run had ended.
    has_damage = output.is_file and any(it.footer.problems and it.footer.recipe.rows == "0.1.0" for it in shards)
    if not before or not output.is_complete() or has_damage:
        raise UsageError(f"{location} is unfinished: its run has failed or is still at work; {_RUN_AGAIN}")
    _check_whole(shards, location)
    return dict.fromkeys(shards, rows)


def _check_whole(shards: list[Shard], location: str) -> None:
    """A copy that was cut short, or made over an older one, can have the mark of a finished output all the same."""
    kept = winners(shards)
    pieces = {(shard.footer.first_name, shard.footer.piece) for shard in kept}
    for shard in shards:
        footer, name = shard.footer, label(shard.footer.first_name)
        if footer.rows and len(kept.get(shard, ())) < len(footer.files):
            raise UsageError(f"{location} is unfinished: it holds some rows twice, in {shard.name}; {_RUN_AGAIN}")
        neighbours = {max(footer.piece - 1, 0), min(footer.piece + 1, footer.pieces - 1)}
        if shard in kept and any((footer.first_name, piece) not in pieces for piece in neighbours):
            advice = f"{_RUN_AGAIN}, with --prune if that file is gone"
            raise UsageError(f"{location} is unfinished: it lacks a shard of {name}; {advice}")
