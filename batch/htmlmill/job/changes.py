"""Whether an input file is still as a footer recorded it."""

from collections.abc import Collection

from htmlmill.output.footer import FileRecord, Footer
from htmlmill.sources.types import Source
from htmlmill.storage import Local


class ChangeDetector:
    """Reads a file only when its times leave a doubt, and then once in a run."""

    def __init__(self, outdated_bases: Collection[tuple[str, ...]] = ()) -> None:
        """Shards that record one of the `outdated_bases` are made again, so that they say where their files are."""
        self._outdated_bases = outdated_bases
        self._verdicts: dict[tuple[FileRecord, int], bool] = {}

    def is_unchanged(self, source: Source, record: FileRecord, footer: Footer) -> bool:
        if (source.name, source.size, source.mtime, source.url) != (record.name, record.size, record.mtime, record.url):
            return False
        if self._outdated_bases and tuple(footer.base) in self._outdated_bases:
            return False
        if source.ctime == record.ctime:
            return True
        if not record.digest and not isinstance(source.storage, Local):  # Its ETag differs, and is all there is.
            return False
        # The file was moved, copied or given other permissions, or else rewritten with its old size and time.
        if (key := (record, footer.piece)) not in self._verdicts:
            self._verdicts[key] = _has_content(source, record, footer)
        return self._verdicts[key]


def _has_content(source: Source, record: FileRecord, footer: Footer) -> bool:
    try:
        if record.digest:
            return source.digest(footer.piece, footer.pieces) == record.digest
        return source.checksum() == record.checksum
    except OSError:
        return False
