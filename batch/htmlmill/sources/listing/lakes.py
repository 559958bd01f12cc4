"""Delta, Iceberg and Hudi tables. Their folders keep the files of deleted rows, so only their logs tell what counts."""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from htmlmill.sources.folders import is_partition
from htmlmill.sources.kinds import refusal
from htmlmill.sources.listing.identify import Listing
from htmlmill.sources.types import Damaged
from htmlmill.storage import Entry, Storage, cause

_ICEBERG_LOG = r"(?:v\d+|\d{5,}-[0-9a-f-]{36})(?:\.gz)?\.metadata\.json(?:\.gz)?"
_MARK = rf"/(?:(_delta_log/)|(\.hoodie/|\.hoodie_partition_metadata)|metadata/{_ICEBERG_LOG}$)"
_DELTA, _HUDI, _ICEBERG = "a Delta table", "a Hudi table", "an Iceberg table"


class Lakes:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self._live: dict[str, dict[str, int]] = {}
        self._titles: dict[str, str | None] = {}  # The kind of table, if any, in each folder that was checked.

    def live_entries(
        self, storage: Storage, top: str, entries: list[Entry], is_whole: bool, is_excluded: Callable[[str], bool]
    ) -> list[Entry]:
        """An input's entries, less the dead files of such tables. `is_whole` says that they are all below `top`."""
        tables = self._tables(storage, top, entries, is_whole)
        if not tables:
            return entries
        inner_first, kept = sorted(tables, key=len, reverse=True), []
        for entry in entries:
            root = next((root for root in inner_first if entry.location.startswith(f"{root}/")), None)
            if (
                root is None
                or is_excluded(entry.location)
                or entry.location in self._live_files(storage, root, tables[root])
            ):
                kept.append(entry)
            else:
                self.listing.skipped[f"file of {tables[root]} that is not read"] += 1
        listed = {entry.location for entry in kept}
        wanted = (
            file for root in tables for file in self._live.get(root, ()) if is_whole and file.startswith(f"{top}/")
        )
        for location in sorted(set(wanted) - listed):  # It may have been committed since the folder was listed.
            kept.append(storage.stat(location) or Entry(location, "unreadable", error="it is in the log, but missing"))
        return sorted(kept)

    def date_copies(self) -> None:
        for location, time in (pair for files in self._live.values() for pair in files.items()):
            if source := self.listing.sources.get(location):
                source.rows_mtime = time

    def unlisted_files(self) -> list[str]:
        return [file for files in self._live.values() for file in files if file not in self.listing.sources]

    def _tables(self, storage: Storage, top: str, entries: list[Entry], is_whole: bool) -> dict[str, str]:
        tables, folders = dict[str, str](), set[str]()
        for location in (entry.location for entry in entries):
            if ("/_d" in location or "/.h" in location or ".json" in location) and (mark := re.search(_MARK, location)):
                root = location[: mark.start()]
                if mark[1]:
                    tables[root] = _DELTA
                elif tables.get(root) != _DELTA:  # A Delta table can keep the others' logs as well.
                    tables[root] = _HUDI if mark[2] else _ICEBERG
            elif location.endswith(".parquet"):
                folders.add(top if is_whole else os.path.dirname(location))
        for folder in folders:  # The input may be a part of a table, or a glob that leaves out its log.
            while True:
                if not (is_whole and folder == top) and (title := self._title(storage, folder)):
                    tables[folder] = title
                parent, name = os.path.split(folder)
                if not (folder.startswith(f"{top}/") or is_partition(name) or name == "data") or parent.endswith(":"):
                    break
                folder = parent
        # Each partition of a Hudi table has a mark of its own.
        outer = tuple(f"{root}/" for root, title in tables.items() if title == _HUDI)
        return {root: title for root, title in tables.items() if not root.startswith(outer)}

    def _title(self, storage: Storage, folder: str) -> str | None:
        if folder not in self._titles:
            self._titles[folder] = None
            with suppress(OSError):  # The user need not have any right to the folders above an input.
                if _exists(storage, f"{folder}/_delta_log"):
                    self._titles[folder] = _DELTA
                elif any(_exists(storage, f"{folder}/{name}") for name in (".hoodie", ".hoodie_partition_metadata")):
                    self._titles[folder] = _HUDI
                elif any(re.fullmatch(_ICEBERG_LOG, name) for name in storage.names(f"{folder}/metadata")):
                    self._titles[folder] = _ICEBERG
        return self._titles[folder]

    def _live_files(self, storage: Storage, root: str, title: str) -> dict[str, int]:
        if root not in self._live:
            self._live[root] = {}
            try:
                if title != _DELTA:
                    raise Damaged(refusal(title, "export its rows as plain Parquet"))
                from htmlmill.sources.listing.delta import live_files

                self._live[root] = live_files(storage, root)
                self.listing.logged.add(root)
            except (Damaged, OSError) as error:
                self.listing.leave_out(root, str(error) if isinstance(error, Damaged) else cause(error), True)
        return self._live[root]


def _exists(storage: Storage, location: str) -> bool:
    entry = storage.stat(location)
    return entry is not None and entry.kind != "unreadable"
