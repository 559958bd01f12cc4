"""A text file as blocks of whole rows: what JSON and CSV have in common."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pyarrow as pa

from htmlmill.sources.formats.row_ends import Lines
from htmlmill.sources.roles import Roles
from htmlmill.sources.streams import Inflated
from htmlmill.sources.types import BATCH_BYTES, BATCH_ROWS, MIN_ROW_BYTES, Piece, Reading

NO_ROWS = pa.schema({"html": pa.null(), "id": pa.null()})
"""The columns of a file that names none. A null id fits beside ids of any type."""
NO_ROWS_ROLES = Roles(html=0, id=1)
_OTHER_FIELDS_BYTES = 1 << 20  # How much longer than the largest page a row may be.
NO_END = 1 << 62
_BUFFER_BYTES = 2 * BATCH_BYTES  # Each refill moves the unfinished row, and pages of a megabyte are common.
_SMALL_FILE = 1 << 20


class Block(NamedTuple):
    """Some whole rows in the reader's buffer. A block is valid until the next one is read."""

    data: bytearray
    bounds: list[int]
    """Each row lies between two of these."""
    number: int
    """The number of the first row, from 1. Blank rows count too."""
    size: int
    is_too_large: bool = False
    """It stands for one row that was not kept."""
    is_unfinished: bool = False
    """It is the file's last row, which has no terminator."""

    def row(self, index: int) -> memoryview:
        return memoryview(self.data)[self.bounds[index] : self.bounds[index + 1]]


def to_the_end(pieces: list[Piece], first: Piece, reading: Reading) -> list[Piece]:
    """The pieces with the last one left open, so that its reader goes on to the file's end and meets any damage."""
    if reading.first_rows_only and pieces:
        return pieces
    return [*pieces[:-1], (pieces[-1] if pieces else first)._replace(stop=-1)]


class TextRows:
    def __init__(self, stream: Inflated, size: int, splitter: Callable[[], Lines]) -> None:
        self.stream, self._new_splitter, self._splitter = stream, splitter, splitter()
        # A small file gets a small buffer, since there may be millions of them.
        small = _SMALL_FILE if stream.compressed else min(2 * size + 4096, _SMALL_FILE)
        self._data = bytearray(_BUFFER_BYTES if size > _SMALL_FILE else small)
        self._start = self._searched = self._filled = 0
        self.offset = self.number = 0

    def least_bytes(self, data: bytearray, start: int, end: int) -> int:
        """The least that a stretch of a row can come to once its escapes are undone."""
        raise NotImplementedError

    def cut(self, first: Piece, reading: Reading, look: Callable[[Block], int], stop: int = NO_END) -> list[Piece]:
        """Reads the rows that begin from a piece's start to an offset. `look` sees each block and counts its rows."""
        self._go_to(first, reading)
        target = reading.options.shard_bytes
        pieces, piece = list[Piece](), first
        most = -(-target // MIN_ROW_BYTES)
        while True:
            rows, done = piece.start, 0
            end = min(piece.offset + target, stop)
            while done < most and (block := self._block(end, min(most - done, BATCH_ROWS), reading)):
                rows += look(block)
                done += len(block.bounds) - 1
                if reading.first_rows_only and rows:
                    return [piece._replace(weight=self.offset - piece.offset, stop=rows)]
            if rows > piece.start:
                pieces.append(piece._replace(weight=self.offset - piece.offset, stop=rows))
            if not done:
                return pieces
            piece = piece._replace(start=rows, offset=self.offset, line=self.number)

    def next_line(self, offset: int, reading: Reading) -> Piece:
        """The first line that begins at an offset or after it."""
        self._go_to(Piece(0, offset=offset - 1), reading)
        self._block(NO_END, 1, reading)
        return Piece(0, offset=self.offset)

    def blocks(self, piece: Piece, reading: Reading) -> Iterator[Block]:
        self._go_to(piece, reading)
        stop = NO_END if piece.stop < 0 else piece.offset + piece.weight
        while block := self._block(stop, BATCH_ROWS, reading):
            reading.heartbeat.advance(block.size)
            yield block
        if self.offset < stop:
            self.stream.check()

    def _go_to(self, piece: Piece, reading: Reading) -> None:
        self.stream.on_read = reading.beat
        if 0 <= piece.offset - self.offset <= self._filled - self._start:
            self._start += piece.offset - self.offset
        else:
            self.stream.seek(piece.offset)
            self._start = self._filled = 0
        self._searched, self._splitter = self._start, self._new_splitter()
        self.offset, self.number = piece.offset, piece.line

    def _block(self, stop: int, most: int, reading: Reading) -> Block | None:
        """The next rows that begin before an offset."""
        limit, dropped = reading.options.max_page_bytes + _OTHER_FIELDS_BYTES, 0
        while self.offset < stop:
            enough = self._start + min(stop - self.offset, BATCH_BYTES)
            ends = self._splitter.find(self._data, self._searched, self._filled, enough, 1 if dropped else most)
            if len(ends) > 1 and ends[-1] - ends[-2] > _OTHER_FIELDS_BYTES:  # A row that may be too long comes alone.
                ends.pop()
            if not ends:
                self._searched = self._filled
                if dropped or self._is_over(self._filled, limit):
                    dropped, self._start = dropped + self._filled - self._start, self._filled
                if self._fill():
                    continue
                if not dropped and not self._filled:
                    break
            end = ends[-1] if ends else self._filled
            size = dropped + end - self._start
            is_too_large = bool(dropped) or (len(ends) < 2 and self._is_over(end, limit))
            block = Block(self._data, [self._start, *(ends or [end])], self.number + 1, size, is_too_large, not ends)
            self._start = self._searched = end
            self._splitter = self._new_splitter()
            self.offset += size
            self.number += len(block.bounds) - 1
            return block
        return None

    def _is_over(self, end: int, limit: int) -> bool:
        return end - self._start > limit and self.least_bytes(self._data, self._start, end) > limit

    def _fill(self) -> bool:
        """Moves the unfinished row to the front, and reads on behind it. False at the file's end."""
        old, kept = memoryview(self._data), self._filled - self._start
        if kept > len(old) * 7 // 8:
            self._data = bytearray(len(old) * 3 // 2)
        elif len(old) > _BUFFER_BYTES > 2 * kept:
            self._data = bytearray(_BUFFER_BYTES)
        view = memoryview(self._data)
        view[:kept] = old[self._start : self._filled]
        self._start, self._searched, self._filled = 0, kept, kept
        while self._filled < len(view) and (count := self.stream.readinto(view[self._filled :])):
            self._filled += count
        return self._filled > kept
