"""How a CSV file is written, as its first lines show: its encoding, its delimiter, and which line names the columns."""

import codecs
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import IO

from htmlmill.options import Options
from htmlmill.sources.formats.row_ends import CsvRows, Lines
from htmlmill.sources.roles import is_html_name
from htmlmill.sources.streams import CHUNK_BYTES, Inflated

UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
HEAD_BYTES = 1 << 17
_DELIMITERS = (b",", b"\t", b";", b"|")
_MAX_LINES_ABOVE = 20  # Exports put a title above the table, and Excel `sep=;`.
_LINE_END = re.compile(rb"\r\n?|\n|\Z")


@dataclass(frozen=True)
class Dialect:
    names: tuple[str, ...]
    delimiter: bytes
    has_spaces: bool
    offset: int
    line: int
    """Where the rows begin."""
    is_utf16: bool = False
    has_backslashes: bool = False
    is_dump: bool = False
    """As PostgreSQL's COPY and `mysql --batch` write: a row is a line, a quote is a letter, and \\N is null."""

    def splitter(self) -> Lines:
        return Lines() if self.is_dump else self.quoted()

    def quoted(self) -> CsvRows:
        return CsvRows(self.delimiter, self.has_backslashes, self.has_spaces)

    def escaped_cells(self, row: memoryview) -> list[bytes]:
        mark, line = self.delimiter, bytes(row).rstrip(b"\r\n")
        if mark == b"\t":
            return line.split(mark)
        cells = re.findall(rb"((?:[^\\%b]++|\\.)*+)[%b]" % (mark, mark), line + mark) if b"\\" in line else []
        return [cell.replace(b"\\" + mark, mark) for cell in cells] or line.split(mark)


def find_dialect(head: bytes, options: Options) -> Dialect | None:
    """The first line that names a column of HTML is the header, or else the first line. None if all is blank."""
    if is_utf16 := head.startswith(UTF16_BOMS):
        head = head.decode("utf-16", "replace").encode()
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    ends = (match.end() for match, _ in zip(_LINE_END.finditer(head), range(_MAX_LINES_ABOVE), strict=False))
    first = None
    for number, (begin, end) in enumerate(pairwise([start, *ends]), 1):
        line = head[begin:end]
        readings = [Dialect(_names(line, it), it, _has_spaces(line, it), end, number, is_utf16) for it in _DELIMITERS]
        readings.sort(key=lambda dialect: -len(dialect.names))
        for dialect in readings:
            if any(is_html_name(name, options) for name in dialect.names):
                return dialect
        first = first or (readings[0] if line.strip() and not line.startswith(b"sep=") else None)
        if b"<" in line:  # The rows have begun, and a page's own lines may say anything.
            break
    return first


def _has_spaces(line: bytes, delimiter: bytes) -> bool:
    return 0 < line.count(delimiter) == line.count(delimiter + b" ")


def _names(line: bytes, delimiter: bytes) -> tuple[str, ...]:
    try:
        cells = CsvRows(delimiter, False, True).cells(line, bytearray(len(line) + 1))
    except EOFError:
        cells = None
    return tuple(cell.decode(errors="replace").strip() for cell in cells or [line])


class FromUtf16(Inflated):
    """The file in UTF-8. Excel and PowerShell save tables in UTF-16."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.compressed = True

    def _open(self) -> Callable[[int], bytes]:
        read, decoder, ahead = super()._open(), codecs.getincrementaldecoder("utf-16")("replace"), bytearray()

        def transcoded(size: int) -> bytes:
            while not ahead and (data := read(CHUNK_BYTES)):
                ahead.extend(decoder.decode(data).encode())
            data = bytes(ahead[:size])
            del ahead[:size]
            return data

        return transcoded
