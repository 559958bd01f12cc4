"""Where a result goes, and whether what is there may be replaced."""

import os
import re
from dataclasses import dataclass
from typing import Literal

from htmlmill.curate.json_lines import JSON_LINES_NAME, Receipt, file_digest, read_receipts
from htmlmill.curate.parquet_files import read_mark
from htmlmill.curate.swap import PART_NAME
from htmlmill.errors import UsageError
from htmlmill.storage import Entry, Local, cause, locate

Kind = Literal["corpus", "dropped", "changes"]

_NOUNS = {"corpus": "a corpus", "dropped": "a list of dropped rows", "changes": "a list of changes"}
_OTHER_FORMAT = re.compile(r"\.(json|jl|[ct]sv|txt|html?|arrow|feather|pq|warc|zip|tar|gz|zstd?|bz2|xz|lz4|br)$", re.I)


def part_name(index: int) -> str:
    return f"part-{index:05}.parquet"


@dataclass(frozen=True)
class Previous:
    """What an earlier call left at a target."""

    files: list[Entry]
    rows: int | None = None
    receipt: Receipt | None = None


class Target:
    def __init__(self, spelling: str, kind: Kind) -> None:
        names = "a folder, NAME.parquet or NAME.jsonl[.gz|.zst|.bz2|.xz]" if kind == "corpus" else "NAME.parquet"
        if spelling in ("", "-"):
            raise UsageError(f"{_NOUNS[kind]} must be {names}")
        self.kind, (self.storage, self.location) = kind, locate(spelling, is_output=True)
        self.is_local = isinstance(self.storage, Local)
        name = os.path.basename(self.location)
        if self.is_local:
            self.location = os.path.realpath(self.location)
        try:
            entry = self.storage.stat(self.location)
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if entry and entry.kind in ("special", "unreadable"):
            raise UsageError(f"cannot use {self.location}: {entry.error or 'it is not a regular file or a folder'}")
        is_json_lines = JSON_LINES_NAME.search(name)
        is_named_as_file = (is_json_lines or name.lower().endswith(".parquet")) and not spelling.endswith("/")
        self.is_folder = entry.kind == "folder" if entry else not is_named_as_file
        self.json_suffix = is_json_lines[0] if is_json_lines and not self.is_folder else ""
        is_misnamed = self.is_folder and not entry and _OTHER_FORMAT.search(name)
        if is_misnamed or (kind != "corpus" and (self.is_folder or self.json_suffix)):
            raise UsageError(f"cannot write {self.location}: {_NOUNS[kind]} must be {names}")
        if self.is_folder and self._is_fixed_in_place():
            reason = "a corpus is replaced as a whole, which a mount point, a bucket or the working folder cannot be"
            raise UsageError(f"cannot write {self.location}: {reason}; name a folder inside it")

    @property
    def has_parts(self) -> bool:
        """An object store can replace one object in one step, but not several. So a folder there holds one file."""
        return self.is_folder and self.is_local

    @property
    def file(self) -> str:
        """The only file, or the first."""
        return f"{self.location}/{part_name(0)}" if self.is_folder else self.location

    def keep_apart_from(self, location: str) -> None:
        inner, outer = sorted((self.location, os.path.realpath(location) if location[0] == "/" else location), key=len)[
            ::-1
        ]
        if f"{inner}/".startswith(f"{outer}/"):
            relation = "is named twice" if inner == outer else f"is inside {outer}"
            raise UsageError(f"{inner} {relation}; each input and output needs a place of its own")

    def files(self) -> list[Entry]:
        """Hidden files in a folder bother no one, and are left as they are."""
        names = sorted(self.storage.names(self.location)) if self.is_folder else []
        locations = [f"{self.location}/{name}" for name in names if not name.startswith(".")]
        entries = (self.storage.stat(it) or Entry(it, "dangling") for it in locations)
        return list(entries if self.is_folder else filter(None, [self.storage.stat(self.location)]))

    def previous(self) -> Previous:
        """Refuses a place that holds anything but an earlier result of the same kind."""
        try:
            files = self.files()
            if files and self.json_suffix:
                return self._previous_json_lines(files)
            rows = [self._rows_by_mark(entry) for entry in files]
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if not self.has_parts and any(entry.location != self.file for entry in files):
            reason = "holds a corpus of several files, which an object store cannot replace in one step"
            raise UsageError(f"{self.location} {reason}; delete it, or choose another output")
        return Previous(files, max(rows, default=None))

    def _rows_by_mark(self, entry: Entry) -> int:
        name = os.path.basename(entry.location)
        may_be_ours = entry.kind == "file" and (not self.is_folder or PART_NAME.fullmatch(name))
        mark = read_mark(self.storage, entry.location) if may_be_ours else None
        if mark and mark.kind == self.kind:
            return mark.rows
        if self.is_folder:
            raise UsageError(
                f"{self.location} holds {name}, which `curate` did not write; choose a new or empty folder"
            )
        raise self._not_ours()

    def _previous_json_lines(self, files: list[Entry]) -> Previous:
        if receipts := read_receipts(self.storage, self.location):
            with self.storage.open(self.location) as file:
                digest = file_digest(file)
            for receipt in receipts:
                if receipt.digest == digest:
                    return Previous(files, receipt.rows, receipt)
        raise self._not_ours()

    def _not_ours(self) -> UsageError:
        what = f"{_NOUNS[self.kind]} as `{'diff' if self.kind == 'changes' else 'curate'}` wrote it"
        return UsageError(f"{self.location} exists and is not {what}; move it away, or choose another output")

    def _is_fixed_in_place(self) -> bool:
        if not self.is_local:  # Azure's locations name the account before the container.
            return self.location.partition("://")[2].count("/") <= self.location.startswith("abfs")
        return os.path.ismount(self.location) or self.location == os.getcwd()
