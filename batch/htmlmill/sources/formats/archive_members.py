"""The members of a tar or zip archive, in order. Nothing is ever unpacked to a file."""

import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple

from htmlmill.sources.streams import CHUNK_BYTES, Inflated
from htmlmill.sources.types import Damaged, Source
from htmlmill.storage import cause

# zipfile raises RuntimeError for a password or a method that it lacks, and ValueError for some offsets.
ERRORS = (
    Damaged, OSError, EOFError, RuntimeError, ValueError, struct.error, zlib.error, lzma.LZMAError,
    tarfile.TarError, zipfile.BadZipFile,
)  # fmt: skip
_UTF8_FLAG = 0x800
_SMALL_BYTES = 1 << 20


class Member(NamedTuple):
    name: str
    size: int
    place: int
    """From where `members` can go on with it."""
    stream: Callable[[], IO[bytes] | None] | None
    """None for a link or a device."""

    def open(self) -> IO[bytes]:
        """A small one is read at once: going back in a compressed archive would start that again."""
        if not self.stream or not (file := self.stream()):
            raise Damaged("it is no regular file")
        return io.BytesIO(file.read(_SMALL_BYTES + 1)) if self.size <= _SMALL_BYTES else file


class Archive:
    def __init__(self, source: Source) -> None:
        self._file = source.storage.open(source.location)
        try:
            self.stream = Inflated(self._file)
            self._buffer = io.BufferedReader(self.stream, CHUNK_BYTES)
            self._zip = self._open_zip() if self._buffer.peek(2)[:2] == b"PK" else None
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        self._file.close()

    def members(self, place: int = 0) -> Iterator[Member]:
        return self._zip_members(self._zip, place) if self._zip else self._tar_members(place)

    def _open_zip(self) -> zipfile.ZipFile | None:
        if self._buffer.peek(4)[2:4] not in (b"\x03\x04", b"\x05\x06", b"\x07\x08"):
            return None
        if self.stream.compressed:
            raise Damaged("it is a zip archive that was compressed again; decompress it")
        try:
            return zipfile.ZipFile(self._file)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
            raise Damaged(f"it is a zip archive that is cut short or broken ({cause(error)})") from None

    def _zip_members(self, archive: zipfile.ZipFile, place: int) -> Iterator[Member]:
        for index in range(place, len(archive.filelist)):
            info = archive.filelist[index]
            name, is_link = info.filename.replace("\\", "/"), info.external_attr >> 28 == 0o12
            if not info.flag_bits & _UTF8_FLAG:  # macOS and Linux write UTF-8 without saying so.
                with suppress(UnicodeError):
                    name = name.encode("cp437").decode()
            if not name.endswith("/"):
                yield Member(name, info.file_size, index, None if is_link else partial(archive.open, info))

    def _tar_members(self, place: int | None) -> Iterator[Member]:
        while place is not None:
            self._buffer.seek(place)
            try:
                archive = tarfile.TarFile(fileobj=self._buffer, encoding="utf-8", errors="surrogateescape")
                while info := archive.next():
                    archive.members.clear()  # type: ignore[attr-defined]
                    if not info.isdir():
                        stream = partial(archive.extractfile, info) if info.isreg() else None
                        yield Member(info.name, info.size, place, stream)
                    place = archive.offset
            except (tarfile.TarError, ValueError, OverflowError) as error:
                self.stream.check()
                problem = f"it is cut short or broken ({cause(error)})"
                raise Damaged(problem if place else "it is neither a tar nor a zip archive") from None
            place = self._past_the_end(archive.offset)

    def _past_the_end(self, offset: int) -> int | None:
        """Where an archive that was appended begins. tarfile takes any broken header for the end, so check that."""
        self._buffer.seek(offset)
        end = offset
        while (block := self._buffer.read(tarfile.BLOCKSIZE)) == bytes(tarfile.BLOCKSIZE):
            end += len(block)
        self.stream.check()
        if end == offset:
            raise Damaged("it is cut short" if len(block) < tarfile.BLOCKSIZE else "a member's header is broken")
        return end if block.strip(b"\0") else None
