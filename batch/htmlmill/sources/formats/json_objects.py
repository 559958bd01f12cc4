"""The objects of a JSON file, a block at a time. One that is broken costs one row."""

import json
import re
from collections.abc import Callable
from typing import Any

import pyarrow as pa

from htmlmill.records import Fault, too_large
from htmlmill.sources.formats.json_scan import Use, parse_objects
from htmlmill.sources.formats.json_shapes import valid_text
from htmlmill.sources.formats.row_ends import JsonItems, Lines
from htmlmill.sources.formats.text_rows import Block, TextRows
from htmlmill.sources.streams import head_of
from htmlmill.sources.types import Damaged, Piece, Source
from htmlmill.sources.value_facts import MAX_COLUMNS

_PREAMBLE = rb"(?:\xef\xbb\xbf)?(?:\s|(?://|```).*+)*+"
_ARRAY = re.compile(rb"%b\[\s*(?:null\s*,\s*)*[{\]]" % _PREAMBLE)
_NOT_BY_LINES = re.compile(rb"%b\{(?:[ \t]*[\r\n]|[^\n]*\}\r\{)" % _PREAMBLE)
_REMARK = re.compile(rb"(?://|```)[^\n]*")  # As a file has that was typed, or copied from a README.
_BLANK = b"\xef\xbb\xbf\x1a \t\r\n"
_BOM = b"\xef\xbb\xbf"


class Uses(dict[str, Use]):
    def __init__(self, decide: Callable[[str], Use]) -> None:
        self._decide = decide

    def __missing__(self, key: str) -> Use:
        use = self._decide(key)
        return self.setdefault(key, use) if len(self) < 2 * MAX_COLUMNS else use


class Objects(TextRows):
    def __init__(self, source: Source) -> None:
        with source.storage.open(source.location) as file:
            head = head_of(file, 1 << 12)
        if b"\0" in head[:4]:
            raise Damaged("it is in UTF-16 or UTF-32, and JSON must be UTF-8; convert it, as with `iconv -f UTF-16`")
        self.is_array = bool(_ARRAY.match(head))
        self.noun = "item" if self.is_array or _NOT_BY_LINES.match(head) else "line"
        super().__init__(source, Lines if self.noun == "line" else JsonItems, _least_bytes)
        self.first = Piece(0, offset=len(_BOM) if head.startswith(_BOM) else 0)

    def parsed(self, block: Block, uses: Uses, limit: int) -> tuple[list[dict[str, Any]], dict[int, Fault], pa.Array]:
        """The rows that are not blank, what is wrong with some, and their pages."""
        if block.is_too_large:
            fault = Fault("too_large", f"{self.noun} {block.number}: {too_large(limit).error}")
            return [{}], {0: fault}, pa.nulls(1, pa.large_string())
        faults: dict[int, Fault] = {}
        blanks = 0

        def parse_odd(index: int) -> tuple[dict[str, Any] | None, bytes | None]:
            nonlocal blanks
            item = self.parse(block, index)
            if item is None:
                blanks += 1
                return None, None
            if isinstance(item, Fault):
                faults[index - blanks] = item
                return {}, None
            row = {name: value for key, value in item.items() if uses[name := valid_text(key)] != Use.SKIP}
            page = next((row.pop(key) for key in list(row) if uses[key] == Use.PAGE and type(row[key]) is str), None)
            return row, None if page is None else valid_text(page).encode()

        pages = pa.allocate_buffer(block.size)
        rows, ends, has_page = parse_objects(
            block.data, block.bounds, self.noun == "item", uses, parse_odd, memoryview(pages).cast("B")
        )
        buffers = [pa.array(has_page, pa.bool_()).buffers()[1], pa.array(ends, pa.int64()).buffers()[1], pages]
        return rows, faults, pa.Array.from_buffers(pa.large_string(), len(rows), buffers)

    def parse(self, block: Block, index: int) -> dict[str, Any] | Fault | None:
        """An object, what is wrong with the row, or None if it is blank."""
        text, where = bytes(block.row(index)), f"{self.noun} {block.number + index}"
        text = text.strip(b"[], \t\r\n") if self.noun == "item" else text.rstrip(b", \t\r\n")
        if not (content := text.strip(_BLANK)) or _REMARK.fullmatch(content):
            return None
        try:
            value = json.loads(text.decode("utf-8-sig"), strict=False)
        except UnicodeDecodeError:
            return Fault("error", f"{where} is not UTF-8, which JSON must be")
        except json.JSONDecodeError as error:
            return Fault("error", f"{where} is not valid JSON ({error.msg}: column {error.pos + 1})")
        except (ValueError, RecursionError):
            return Fault("error", f"{where} is not valid JSON (too large or deep)")
        return value if isinstance(value, dict) else Fault("error", f"{where} is not a JSON object")

    def is_cut(self, last: Block) -> bool:
        """Whether a file that ends with this block ends too soon."""
        end = bytes(last.row(len(last.bounds) - 2)).strip(_BLANK)
        if self.is_array and last.is_unfinished:
            return not end.rstrip(b"` \r\n").endswith(b"]") or b"{" in end
        if self.is_array:
            return not end.endswith(b"```")
        return last.is_unfinished and end.startswith(b"{") and isinstance(self.parse(last, 0), Fault)


def _least_bytes(data: bytearray, start: int, end: int) -> int:
    """A row's size if each of its escapes stands for one byte."""
    size = end - start
    return max(size // 6, size - 4 * data.count(b"\\u", start, end) - data.count(b"\\", start, end) // 2)
