"""Decompression. A file's first bytes choose the method, because names lie."""

import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

from htmlmill.sources.gunzip import Gunzip
from htmlmill.sources.types import Damaged
from htmlmill.storage import Unreachable, cause
from htmlmill.storage.sized import SizedFile

CHUNK_BYTES = 1 << 17
GZIP, ZSTD, LZ4 = b"\x1f\x8b\x08", b"\x28\xb5\x2f\xfd", b"\x04\x22\x4d\x18"
ZSTD_DICTIONARY = b"\x5d\x2a\x4d\x18"
"""The skippable frame with which a WARC may begin."""
_MAX_READ_BYTES = 1 << 24
_MAX_DICTIONARY_BYTES = 16 << 20  # Twice what the standard for WARC asks of a reader.
_ZSTD_MODULE = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_ZSTD_WINDOW_BITS = 31  # As `zstd --long=31` writes. The library's own limit is 27.


def _opener(module: str) -> Callable[[Any], Any]:
    return lambda file: import_module(module).open(file)


def _open_zstd(file: Any) -> Any:
    zstd = import_module(_ZSTD_MODULE)
    dictionary = dictionary_frame(file)[8:]
    if dictionary.startswith(ZSTD):
        dictionary = read_up_to(zstd.open(io.BytesIO(dictionary)), _MAX_DICTIONARY_BYTES + 1)
    if len(dictionary) > _MAX_DICTIONARY_BYTES:
        raise Damaged(f"its dictionary is over {_MAX_DICTIONARY_BYTES >> 20} MiB")
    file.seek(0)
    options = {zstd.DecompressionParameter.window_log_max: _ZSTD_WINDOW_BITS}
    return zstd.open(file, options=options, zstd_dict=zstd.ZstdDict(dictionary, is_raw=True) if dictionary else None)


def dictionary_frame(file: IO[bytes]) -> bytes:
    """The first frame of a Zstandard archive if it holds the dictionary for the others, and else nothing."""
    file.seek(0)
    head = file.read(8)
    size = min(int.from_bytes(head[4:], "little"), _MAX_DICTIONARY_BYTES + 1)
    return head + read_up_to(file, size) if head.startswith(ZSTD_DICTIONARY) else b""


_OPENERS = {
    GZIP: Gunzip,
    b"\xfd7zXZ\0": _opener("lzma"),
    **{b"BZh%d1AY" % level: _opener("bz2") for level in range(1, 10)},
    **dict.fromkeys([ZSTD, ZSTD_DICTIONARY, b"\x50\x2a\x4d\x18"], _open_zstd),  # pzstd starts with a skippable frame.
    LZ4: _opener("lz4.frame"),
}
_MAGIC = tuple(_OPENERS)


def is_compressed(head: bytes) -> bool:
    return head.startswith(_MAGIC)


def is_access_error(error: BaseException) -> bool:
    """Whether the storage failed, which may pass. Decompressors and Arrow raise OSError too, but with no errno."""
    return isinstance(error, Unreachable) or (isinstance(error, OSError) and error.errno is not None)


def window_bytes(head: bytes) -> int:
    """How much of its output a decompressor keeps. Only Zstandard's can be large (RFC 8878, section 3.1.1.1)."""
    if not head.startswith(ZSTD) or len(head) < 18:
        return 0
    if not head[4] & 0x20:
        return (8 + (head[5] & 7)) << (7 + (head[5] >> 3))
    start = 5 + (0, 1, 2, 4)[head[4] & 3]  # A single segment, whose window is its whole content.
    return int.from_bytes(head[start : start + (1 << (head[4] >> 6))], "little")


class _Stretch(SizedFile):
    def __init__(self, file: IO[bytes], start: int, stop: int, prefix: bytes) -> None:
        self._file, self._prefix, self._shift = file, prefix, start - len(prefix)
        super().__init__(stop - self._shift)

    def readinto(self, buffer: Any) -> int:
        if not (data := self._prefix[self._position : self._position + len(buffer)]):
            self._file.seek(self._position + self._shift)
            data = self._file.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


def stretch(file: IO[bytes], start: int, stop: int, prefix: bytes = b"") -> io.BufferedReader:
    """A file's bytes between two offsets, as a file of their own."""
    return io.BufferedReader(_Stretch(file, start, stop, prefix), 1 << 16)


class Inflated(io.RawIOBase):
    """A file's bytes after decompression. At damage it ends, so that the reader keeps all that came before.

    A seek stops at the end. In a compressed file it reads all that it passes over, and starts again to go back.
    """

    def __init__(self, file: IO[bytes], on_read: Callable[[], None] = lambda: None) -> None:
        self._file, self.on_read = file, on_read
        file.seek(0)
        self._head = file.read(18)
        file.seek(0)
        self.compressed, self.window_bytes = is_compressed(self._head), window_bytes(self._head)
        self.error: Exception | None = None
        self._position = 0
        self._read: Callable[[int], bytes] | None = None

    def _open(self) -> Callable[[int], bytes]:
        opener = next((opener for magic, opener in _OPENERS.items() if self._head.startswith(magic)), None)
        stream: Any = opener(self._file) if opener else self._file
        return getattr(stream, "read1", stream.read)  # type: ignore[no-any-return]

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = 0) -> int:
        target = offset + (0, self._position)[whence]
        if not self.compressed and isinstance(self._file, io.BufferedReader | io.BytesIO):
            self._position = self._file.seek(min(target, self._file.seek(0, io.SEEK_END)))
            return self._position
        if target < self._position:
            self._position = self._file.seek(0)
            self._read, self.error = None, None
        while self._position < target and self.read(target - self._position):
            pass
        return self._position

    def read(self, size: int = -1) -> bytes:
        self.on_read()
        if self.error:
            return b""
        try:
            self._read = self._read or self._open()
            data = self._read(min(size, CHUNK_BYTES) if size >= 0 else CHUNK_BYTES)
        except Exception as error:  # Each decompressor has its own type of error.
            self.error = error
            return b""
        self._position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        if not self.compressed and isinstance(self._file, io.BufferedReader):
            self.on_read()
            size = self._file.readinto(buffer)
            self._position += size
            return size
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def check(self) -> None:
        """Raises what ended the stream early."""
        if self.error and is_access_error(self.error):
            raise self.error
        if self.error:
            cut = isinstance(self.error, EOFError)
            raise Damaged("it is cut short" if cut else f"it cannot be decompressed ({cause(self.error)})")


def read_up_to(stream: Any, size: int) -> bytes:
    """Reads `size` bytes, or fewer at the end. It reads in chunks, so that a large limit reserves no memory."""
    chunks = []
    while size > 0 and (chunk := stream.read(min(size, _MAX_READ_BYTES))):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def head_of(file: IO[bytes], size: int, must_be_sound: bool = False) -> bytes:
    """A file's first bytes after decompression, as far as they can be read. Its reader will report damage."""
    stream = Inflated(file)
    data = read_up_to(stream, size)
    if must_be_sound or (stream.error and is_access_error(stream.error)):
        stream.check()
    return data
