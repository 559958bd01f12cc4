"""Whether an input file is still as a footer recorded it."""

from htmlmill.output.footer import FileRecord
from htmlmill.sources.types import Source


class ChangeDetector:
    """Reads a file only when its times leave a doubt, and then once in a run."""

    def __init__(self) -> None:
        self.checksums: dict[str, int] = {}

    def is_unchanged(self, source: Source, record: FileRecord) -> bool:
        if source.name != record.name or source.size != record.size or source.mtime != record.mtime:
            return False
        if source.ctime == record.ctime:
            return True
        # The file was moved, copied or given other permissions, or else rewritten with its old size and time.
        if source.name not in self.checksums:
            try:
                self.checksums[source.name] = source.checksum()
            except OSError:
                return False
        return self.checksums[source.name] == record.checksum
