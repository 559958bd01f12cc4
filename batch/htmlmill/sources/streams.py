"""Decompression. A file's first bytes choose the method, because names lie."""

import io
from collections.abc import Callable
from importlib import import_module
from typing import Any, BinaryIO

from htmlmill.sources.types import Damaged
from htmlmill.storage import Unreachable, cause

CHUNK_BYTES = 1 << 17
_READERS = {
    b"\x1f\x8b\x08": ("gzip", "open"),
    b"\xfd7zXZ\0": ("lzma", "open"),
    **{b"BZh%d1AY" % level: ("bz2", "open") for level in range(1, 10)},
    b"\x28\xb5\x2f\xfd": ("fastwarc.stream_io", "ZstdReader"),
    b"\x50\x2a\x4d\x18": ("fastwarc.stream_io", "ZstdReader"),  # pzstd starts with a skippable frame,
    b"\x5d\x2a\x4d\x18": ("fastwarc.stream_io", "ZstdReader"),  # and a WARC with its dictionary.
    b"\x04\x22\x4d\x18": ("fastwarc.stream_io", "Lz4Reader"),
}
_MAGIC = tuple(_READERS)


def is_compressed(head: bytes) -> bool:
    return head.startswith(_MAGIC)


def is_access_error(error: BaseException) -> bool:
    """Whether the storage failed, which may pass. Decompressors and Arrow raise OSError too, but with no errno."""
    return isinstance(error, Unreachable) or (isinstance(error, OSError) and error.errno is not None)


class _Borrowed:
    """A file that a decompressor may read but not close."""

    def __init__(self, file: BinaryIO) -> None:
        self.read, self.seek, self.tell = file.read, file.seek, file.tell

    def close(self) -> None:
        pass


class Inflated(io.RawIOBase):
    """A file's bytes after decompression. At damage it ends, so that the reader keeps all that came before."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._head = file.read(8)
        self.compressed = is_compressed(self._head)
        self.error: Exception | None = None
        self._position, self._step = 0, CHUNK_BYTES
        self._open()

    def _open(self) -> None:
        self._file.seek(0)
        self._stream: Any = self._file
        for magic, (module, opener) in _READERS.items():
            if self._head.startswith(magic):
                self._stream = getattr(import_module(module), opener)(_Borrowed(self._file))
        self._read: Callable[[int], bytes] = getattr(self._stream, "read1", self._stream.read)

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def read(self, size: int = -1) -> bytes:
        try:
            data = b"" if self.error else self._read(min(size, self._step) if size >= 0 else self._step)
        except Exception as error:  # Each decompressor has its own.
            if self._step == 1 or hasattr(self._stream, "read1") or is_access_error(error):
                self.error = error
                return b""
            # FastWARC's readers drop the good bytes of a read that fails, so approach the damage again byte by byte.
            self._open()
            for done in range(0, self._position, CHUNK_BYTES):
                read_up_to(self._stream, min(CHUNK_BYTES, self._position - done))
            self._step = 1
            return self.read(size)
        self._position += len(data)
        return data

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def check(self) -> None:
        """Raises what ended the stream early."""
        if self.error and is_access_error(self.error):
            raise self.error
        if self.error:
            cut = isinstance(self.error, EOFError) or "incomplete" in str(self.error)
            raise Damaged("it is cut short" if cut else f"it cannot be decompressed ({cause(self.error)})")


def read_up_to(stream: Any, size: int) -> bytes:
    """Reads in chunks, so that a large limit reserves no memory."""
    chunks = []
    while size > 0 and (chunk := stream.read(min(size, CHUNK_BYTES))):
        chunks.append(chunk)
        size -= len(chunk)
    return b"".join(chunks)


def first_bytes(file: BinaryIO, size: int) -> bytes:
    """A file's first bytes after decompression, which goes no further."""
    stream = Inflated(file)
    data = read_up_to(stream, size)
    stream.check()
    return data
