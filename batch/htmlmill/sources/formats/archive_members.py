"""The members of a tar or zip archive, in order. Nothing is ever unpacked to a file."""

import copy
import io
import lzma
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple, cast

from htmlmill.sources.streams import CHUNK_BYTES, Inflated, is_access_error, stretch
from htmlmill.sources.types import Damaged, Source, label
from htmlmill.storage import cause

# zipfile raises RuntimeError for a password or a method that it lacks, and ValueError for some offsets.
ERRORS = (
    Damaged, OSError, EOFError, RuntimeError, ValueError, struct.error, zlib.error, lzma.LZMAError,
    tarfile.TarError, zipfile.BadZipFile,
)  # fmt: skip
_ENCRYPTED_FLAG, _END_MARK_FLAG, _UTF8_FLAG = 1, 2, 0x800
_BY_MAGIC = (zipfile.ZIP_BZIP2, 93, 95)  # Also Zstandard and xz.
_SMALL_BYTES = 1 << 20
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")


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
            self._damage = ""
            self._zipped = self._list_zip() if self._buffer.peek(4).startswith(_ZIP_MAGIC) else None
        except BaseException:
            self._file.close()
            raise

    def close(self) -> None:
        self._file.close()

    def members(self, place: int = 0) -> Iterator[Member]:
        if (zipped := self._zipped) is None:
            yield from self._tar_members(place)
        else:
            yield from (zipped[index]._replace(place=index) for index in range(place, len(zipped)))
        if self._damage:
            raise Damaged(self._damage)

    def _list_zip(self) -> list[Member]:
        """A WACZ in it counts as a folder: Browsertrix joins the WACZ files of several crawls so."""
        if self.stream.compressed:
            raise Damaged("it is a zip archive that was compressed again; decompress it")
        members = list[Member]()
        for member in _zip_members(self._file):
            try:
                is_wacz = member.stream and member.name.lower().endswith(".wacz") and "/._" not in f"/{member.name}"
                members += _zip_members(member.open(), f"{member.name}/") if is_wacz else [member]
            except ERRORS as error:
                if is_access_error(error):
                    raise
                self._damage = f"its member {label(member.name)}: {cause(error)}"
        return members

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


def _zip_members(file: IO[bytes], folder: str = "") -> list[Member]:
    try:
        archive, members = zipfile.ZipFile(file), []
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise Damaged(f"it is a zip archive that is cut short or broken ({cause(error)})") from None
    for info in archive.filelist:
        name, is_link = info.filename.replace("\\", "/"), info.external_attr >> 28 == 0o12
        if not info.flag_bits & _UTF8_FLAG:  # macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            stream = None if is_link else partial(_unzip, file, archive, info)
            members.append(Member(folder + name, info.file_size, 0, stream))
    return members


def _unzip(file: IO[bytes], archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    """zipfile bounds what it inflates at once only for Deflate, and seeks in a member by reading all before it."""
    method = info.compress_type
    is_stored_wacz = method == zipfile.ZIP_STORED and info.filename.lower().endswith(".wacz")
    if info.flag_bits & _ENCRYPTED_FLAG or not (is_stored_wacz or method in (zipfile.ZIP_LZMA, *_BY_MAGIC)):
        return archive.open(info)
    file.seek(info.header_offset + 26)  # The lengths of the name and the extra field end the member's own header.
    start = info.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
    packed = stretch(file, start, stop := start + info.compress_size)
    if is_stored_wacz:
        return packed
    if method == zipfile.ZIP_LZMA:  # Its five bytes of settings and a size make the header of an .lzma file.
        size = struct.pack("<q", -1 if info.flag_bits & _END_MARK_FLAG else info.file_size)
        inflated: Any = lzma.open(stretch(file, start + 9, stop, packed.read(9)[4:] + size))  # noqa: SIM115
    else:
        inflated = Inflated(packed)
    plain = copy.copy(info)  # As a stored member, it has its CRC checked.
    plain.compress_type, plain.compress_size = zipfile.ZIP_STORED, info.file_size
    return cast(IO[bytes], zipfile.ZipExtFile(inflated, "r", plain))
