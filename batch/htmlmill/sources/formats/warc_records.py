"""The records of a WARC stream, whether they account for all its bytes, and where it can be cut between them.

FastWARC is not used: it knows field names in one spelling only, and in the mode that reads the archives of old
crawlers it passes over damage in silence.
"""

import io
import re
from collections.abc import Callable
from typing import IO

from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.streams import (
    GZIP,
    LZ4,
    ZSTD,
    ZSTD_DICTIONARY,
    Inflated,
    dictionary_frame,
    head_of,
    is_compressed,
    read_up_to,
)
from htmlmill.sources.types import Damaged

MAX_HEADER_BYTES = 1 << 20
_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*WARC/[0-9.]+\s*\n")
_CUT_FIRST_LINE = re.compile(rb"W|WA|WAR|WARC|WARC/[0-9.]*\r?")
_PADDING_BYTES = 128  # Old crawlers give lengths that are a little short. The shortest record is longer than this.
_ENDS_OF_HEADER = frozenset((b"\r\n", b"\n", b""))
_BUFFER_BYTES = 1 << 15
_COMPRESSION_RATIO = 5  # About that of pages that are compressed one by one.
_LOOK_BYTES = 1 << 16
_MAX_SEARCH_BYTES = 8 << 20
_MAX_FRUITLESS_BYTES = 64 << 20  # With no record in so many bytes, an archive is taken to be compressed as a whole.
_MAX_TRIES = 100
_RECORD = re.compile(rb"WARC/[0-9.]+\r?\n(.*?)\n\r?\n", re.DOTALL)


class Records:
    def __init__(self, stream: Inflated) -> None:
        self._stream, self._buffer = stream, io.BufferedReader(stream, _BUFFER_BYTES)
        self._ahead: tuple[Headers, int] | None = None
        self._is_broken = self._is_cut = False
        self.left = 0
        """The bytes of the record's block that have not been read."""

    def next(self) -> Headers | None:
        """Goes on to the next record."""
        found, self._ahead = self._ahead or self._find(), None
        headers, self.left = found or (None, self.left)
        return headers

    def next_segment(self, origin: str | None, number: int) -> Headers | None:
        """Goes on only if the next record is this segment of that record."""
        self._ahead = self._find()
        its = self._ahead[0] if self._ahead else Headers(b"")
        is_wanted = (its.get("warc-segment-origin-id"), its.number("warc-segment-number")) == (origin, number)
        return self.next() if is_wanted else None

    def read(self, size: int) -> bytes:
        """From the record's block."""
        data = read_up_to(self._buffer, min(size, self.left))
        self.left -= len(data)
        return data

    def check(self) -> None:
        """After the last record, raises if any was damaged."""
        self._stream.check()
        if self._is_cut:
            raise Damaged("it is cut short")
        if self._is_broken:
            raise Damaged("it holds broken records or is cut short")

    def _find(self) -> tuple[Headers, int] | None:
        if self.left:
            end = self._buffer.tell() + self.left
            self._is_cut |= self._buffer.seek(end) < end
            self.left = 0
        stray = 0
        while line := self._buffer.readline(MAX_HEADER_BYTES):
            if _FIRST_LINE.fullmatch(line):
                headers = self._headers()
                if (length := headers.number("content-length")) is not None and length < 1 << 62 and not self._is_cut:
                    return headers, length
                self._is_broken = True
            elif not line.isspace():
                stray += len(line)
                self._is_broken |= stray > _PADDING_BYTES
                self._is_cut |= bool(_CUT_FIRST_LINE.fullmatch(line))
        return None

    def _headers(self) -> Headers:
        lines, room, readline = [], MAX_HEADER_BYTES, self._buffer.readline
        while (line := readline(room)) not in _ENDS_OF_HEADER:
            lines.append(line)
            room -= len(line)
        self._is_cut |= not line and room > 0
        return Headers(b"".join(lines) if line else b"")


def guess_cuts(file: IO[bytes], size: int, shard_bytes: int, on_look: Callable[[], None]) -> list[int]:
    """Offsets from 0 to the size, so that several workers can read the archive.

    Only reading from the start shows where records begin: a payload may hold an archive of its own. So the cuts are
    guesses from a few looks into the file, and each piece's reader proves the next, by ending with a whole record.
    """
    file.seek(0)
    head = file.read(8)
    marks = {GZIP: GZIP, ZSTD: ZSTD, ZSTD_DICTIONARY: ZSTD, LZ4: LZ4}
    mark = next((marks[it] for it in marks if head.startswith(it)), None) if is_compressed(head) else b"WARC/"
    count = min(size * (_COMPRESSION_RATIO if is_compressed(head) else 1) // shard_bytes, size >> 8) if mark else 0
    cuts, dictionary = [0], dictionary_frame(file)
    for index in range(1, count):
        on_look()
        start, stop = size * index // count, size * (index + 1) // count
        if mark and (cut := _first_record(file, mark, dictionary, start, min(stop, start + _MAX_SEARCH_BYTES))):
            cuts.append(cut)
        elif len(cuts) == 1 and index * min(stop - start, _MAX_SEARCH_BYTES) > _MAX_FRUITLESS_BYTES:
            break
    return [*cuts, size]


def _first_record(file: IO[bytes], mark: bytes, dictionary: bytes, start: int, stop: int) -> int | None:
    tries = 0
    for offset in range(max(start, len(dictionary) + 1), stop, _LOOK_BYTES):
        file.seek(offset)
        data = file.read(min(_LOOK_BYTES, stop - offset) + len(mark) - 1)
        for match in re.finditer(re.escape(mark), data):
            if (tries := tries + 1) > _MAX_TRIES:
                return None
            if _begins_record(file, dictionary, offset + match.start()):
                return offset + match.start()
    return None


def _begins_record(file: IO[bytes], dictionary: bytes, offset: int) -> bool:
    """A continuation stays with the segment before it."""
    file.seek(offset)
    record = _RECORD.match(head_of(io.BytesIO(dictionary + file.read(4 * _LOOK_BYTES)), _LOOK_BYTES // 8))
    headers = Headers(record[1] if record else b"")
    return bool(headers.get("warc-record-id")) and not headers.get("warc-segment-origin-id")
