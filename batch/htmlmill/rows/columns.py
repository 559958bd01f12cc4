"""The columns that describe a page, defined once. The Arrow schema, `show --json` and the writer follow from `Page`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from struct import Struct
from typing import Any, TypedDict

from htmlmill.options import Options
from htmlmill.rows.deferred import HasDeferredFields
from htmlmill.rows.derived import language_scores, languages, text_hashes, with_blocks, word_counts

# An alias that `pyarrow.type_for_alias` knows, a list that holds the items' type, or a dict of a struct's fields.
# Arrow's own types will not do, because converting one page must not pay for importing Arrow.
ColumnType = str | list["ColumnType"] | dict[str, "ColumnType"]
# Takes a batch's texts in UTF-8, with None where a page has none, and gives a value for each.
Derivation = Callable[[Sequence[bytes | None]], list[Any]]

# The values of `page_kind` for a page that is what its URL promised, and no message in its place.
USABLE_KINDS = ("content", "plain_text", "file_list")
BLOCK_KINDS = ("code", "table", "math")

_PACKED_BLOCK = Struct("iii")  # As in text/blocks.pxd.
_REPR_CHARACTERS = 60


@dataclass(frozen=True)
class Column:
    type: ColumnType = "string"
    few_values: bool = False
    """It is stored with a dictionary and statistics, which for long values only cost time and memory."""
    option: str | None = None
    """The switch without which the output lacks this column."""
    from_text: Derivation | None = None


def _column(type: ColumnType = "string", default: Any = None, **facts: Any) -> Any:
    return field(default=default, metadata={"column": Column(type, **facts)})


def _metadata(type: ColumnType = "string", **facts: Any) -> Any:
    return _column(type, option="metadata", **facts)


class Section(TypedDict):
    path: list[str]
    anchor: str | None
    start: int
    end: int


class TextBlock(TypedDict):
    kind: str
    start: int
    end: int


class Outlink(TypedDict):
    url: str
    text: str
    in_text: bool


@dataclass(repr=False)
class Page(HasDeferredFields):
    """One output row. docs/columns.md describes the fields."""

    url: str | None = _column()
    domain: str | None = _column(few_values=True)
    html_content: str | None = _column(option="html")
    text: str | None = _column()
    title: str | None = _metadata()
    lang: str | None = _metadata(few_values=True)
    description: str | None = _metadata()
    canonical_url: str | None = _metadata()
    published: str | None = _metadata()
    encoding: str | None = _column(few_values=True)
    encoding_source: str | None = _column(few_values=True)
    replacements: int = _column("int32", 0, few_values=True)
    status: str = _column("string", "ok", few_values=True)
    error: str | None = _column()
    text_language: str | None = _metadata(few_values=True, from_text=languages)
    text_language_score: float | None = _metadata("float32", from_text=language_scores)
    text_hash: str | None = _metadata(from_text=text_hashes)
    text_words: int | None = _metadata("int32", from_text=word_counts)
    text_share: float | None = _metadata("float32")
    page_kind: str | None = _metadata(few_values=True)
    robots: list[str] | None = _metadata(["string"])
    byline: str | None = _metadata()
    published_date: date | None = _metadata("date32")
    page_license: str | None = _metadata(few_values=True)
    text_blocks: list[TextBlock] | None = _metadata([{"kind": "string", "start": "int32", "end": "int32"}])
    sections: list[Section] | None = _column(
        [{"path": ["string"], "anchor": "string", "start": "int32", "end": "int32"}], option="sections"
    )
    outlinks: list[Outlink] | None = _column(
        [{"url": "string", "text": "string", "in_text": "bool"}], option="outlinks"
    )

    def __repr__(self) -> str:
        shown = ((name, repr(value)) for name in COLUMNS if (value := getattr(self, name)) is not None)
        return f"Page({', '.join(f'{name}={_shortened(text)}' for name, text in shown)})"


COLUMNS: dict[str, Column] = {member.name: member.metadata["column"] for member in fields(Page)}
FROM_TEXT = {name: column.from_text for name, column in COLUMNS.items() if column.from_text}
DEFERRED = ("html_content", "text_blocks", *FROM_TEXT)
for _name in DEFERRED:
    delattr(Page, _name)


def column_names(options: Options) -> list[str]:
    return [name for name, column in COLUMNS.items() if not column.option or getattr(options, column.option)]


def _shortened(text: str) -> str:
    return text if len(text) <= _REPR_CHARACTERS else f"{text[: _REPR_CHARACTERS - 4]}...{text[-1]}"


def deferred_value(html: bytes | None, text: str | None, blocks: bytes | None, name: str) -> Any:
    """Makes a field that is in DEFERRED. To make them all would add half to a conversion's time.

    `blocks` are as text/blocks.pxd describes them.
    """
    if name == "html_content":
        return None if html is None else html.decode()
    if name == "text_blocks":
        records = _PACKED_BLOCK.iter_unpack(blocks or b"")
        return [TextBlock(kind=BLOCK_KINDS[kind], start=start, end=end) for kind, start, end in records] or None
    return FROM_TEXT[name](with_blocks([None if text is None else text.encode()], [blocks]))[0]


def packed_blocks(blocks: list[TextBlock] | None) -> bytes | None:
    """Stored blocks as `with_blocks` takes them. Another tool may have written them, so they may be incomplete."""
    known = (block for block in blocks or () if block and block["kind"] in BLOCK_KINDS)
    records = ((BLOCK_KINDS.index(block["kind"]), block["start"] or 0, block["end"] or 0) for block in known)
    return b"".join(_PACKED_BLOCK.pack(*record) for record in records) or None
