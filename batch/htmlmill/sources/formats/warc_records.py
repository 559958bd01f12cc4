"""The records of a WARC stream, and whether they account for all its bytes.

FastWARC is not used: it knows field names in one spelling only, and in the mode that reads the archives of old
crawlers it passes over damage in silence.
"""

import io
import re

from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.streams import Inflated, read_up_to
from htmlmill.sources.types import Damaged

MAX_HEADER_BYTES = 1 << 20
_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*WARC/[0-9.]+\s*\n")
_CUT_FIRST_LINE = re.compile(rb"W|WA|WAR|WARC|WARC/[0-9.]*\r?")
_PADDING_BYTES = 128  # Old crawlers give lengths that are a little short. The shortest record is longer than this.
_ENDS_OF_HEADER = frozenset((b"\r\n", b"\n", b""))
_BUFFER_BYTES = 1 << 15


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
