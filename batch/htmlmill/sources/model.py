"""The records that pass between the driver and the readers."""

import zlib
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from htmlmill.sources.kinds import Kind
from htmlmill.storage import Storage

if TYPE_CHECKING:
    from htmlmill.job.pulse import Pulse
    from htmlmill.options import Options
    from htmlmill.rows.converter import Fault

# Batches this small are still in the processor's cache when they are converted.
BATCH_BYTES = 1 << 20
BATCH_ROWS = 2048
_SAMPLE_BYTES = 1 << 20


class Damaged(Exception):
    """An input is not what its name says, or breaks off."""


@dataclass(slots=True)
class Source:
    """An input file. Its `name`, the location less its `base` folder, stands for it in rows and footers."""

    storage: Storage
    location: str
    kind: Kind
    size: int
    mtime: int
    ctime: int
    walked: bool
    """It was found in a folder, not named by the user."""
    base: str = ""
    name: str = ""

    def checksum(self) -> int:
        """`sample_checksum` of the file, reading no more than the sample."""
        with self.storage.open(self.location) as file:
            head = file.read(_SAMPLE_BYTES)
            file.seek(max(_SAMPLE_BYTES, self.size - _SAMPLE_BYTES))
            return zlib.crc32(file.read(_SAMPLE_BYTES), zlib.crc32(head))


def sample_checksum(data: bytes) -> int:
    """The CRC of the first and last MiB: all of nearly any page, and the footer or trailer of a large file."""
    view = memoryview(data)
    return zlib.crc32(view[max(_SAMPLE_BYTES, len(view) - _SAMPLE_BYTES) :], zlib.crc32(view[:_SAMPLE_BYTES]))


def label(name: str) -> str:
    """A name as valid UTF-8. Other bytes become \\xNN, and backslashes are doubled so that no two names merge."""
    return name.replace("\\", "\\\\").encode(errors="surrogateescape").decode(errors="backslashreplace")


class Piece(NamedTuple):
    """The stretch of a large file that makes one shard."""

    weight: int
    """Its bytes, as far as they are known."""
    start: int = 0
    stop: int = 0
    """Its rows are those from `start` up to `stop`."""
    offset: int = 0
    line: int = 0
    """Where it begins in JSON Lines, after decompression."""


class Survey(NamedTuple):
    """What a first look at a large file found."""

    schema: Any
    """The Arrow schema of the file's own columns."""
    pieces: list[Piece]
    is_empty: bool
    in_order: bool = False
    """A piece can only be reached by reading those before it."""
    is_output: bool = False
    """htmlmill wrote this file."""


@dataclass
class Reading:
    """What a reader is given, and what it notes besides the pages."""

    options: "Options"
    pulse: "Pulse"
    faults: "dict[int, Fault]"
    """Verdicts on what killed earlier workers, by the value that the pulse's cursor had."""
    skipped: Counter[str] = field(default_factory=Counter)
    problems: dict[str, str] = field(default_factory=dict)
    """Why a source, by name, could not be read whole."""
    checksums: dict[str, int] = field(default_factory=dict)


class RawBatch(NamedTuple):
    """Rows in the input's own columns, and what is known about single rows by their index."""

    columns: Any
    faults: "dict[int, Fault]"
    flaws: dict[int, str]
    """Pages that are cut short. They are converted as far as they go and get the status `error`."""
