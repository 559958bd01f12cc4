"""A row's text as it is compared, and what one scan of it leaves for all the steps that compare texts."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import contain
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Mark, Rows
from htmlmill.corpus.engine.scan import BAND_COUNT, SHINGLE_WORDS, Scanner
from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.engine.strings import utf8_views
from htmlmill.corpus.tables.headings import find_headings
from htmlmill.corpus.tables.parts import by_range, ranges_of, schema_of

REPETITION = Mark("repetition", pa.float64())
BANDS = Mark("bands", pa.binary(8 * BAND_COUNT))
"""The bands of a text's MinHash.

A text under 20 words has none, since a sign or a capital letter can be all that it says.
"""
LINES = Mark("lines", pa.large_binary())
"""The hashes of a text's lines. A text file has none, since it has no template."""

_SCANNED = Mark("scanned", pa.uint64())
_FEWEST_SHINGLES = 20 - SHINGLE_WORDS + 1
# A link, a heading, bold text, a table's rule or a fence.
_MARKDOWN = r"(?m)\]\(\S+\)|^#{1,6} \S|\*\*\pL.*\S\*\*|^\| ?:?---|^```"
_LINK_TARGET = r"\]\((?:<[^<>\n]*>|(?:[^\s()\\]|\\.|\([^\s()]*\))*)\)"


def may_have_links(rows: Rows) -> Rows:
    return rows.where(_are_linked(rows))


def _are_linked(rows: Rows) -> pa.Array:
    """Whether each row's text may have links. That of another table may, since nothing says how it was made."""
    return by_range(rows, [row_range.may_have_links for row_range in ranges_of(rows)])


def are_markdown(rows: Rows, texts: pa.Array) -> pa.Array:
    """Whether each text is to be read as Markdown.

    Plain text may have Markdown's links. Only the text itself tells how that of another table was made.
    """
    known = by_range(rows, [row_range.is_markdown for row_range in ranges_of(rows)]).cast(pa.bool_())
    return pc.coalesce(known, pc.match_substring_regex(texts, _MARKDOWN), False) if known.null_count else known


def without_link_targets(rows: Rows, texts: pa.Array | None = None) -> pa.Array:
    """The texts without their links' targets, in which copies of a page differ if a link is relative or leads back."""
    texts = rows["text"] if texts is None else texts
    if not (is_linked := _are_linked(rows)).true_count:
        return texts
    has_links = pc.and_(is_linked, contain(texts, "]("))
    if not has_links.true_count:
        return texts
    bare = pc.replace_substring_regex(texts.filter(has_links), _LINK_TARGET, "]")
    return pc.replace_with_mask(texts, has_links, bare)


@dataclass(frozen=True)
class Scan:
    """Sets these marks on the rows whose text has changed since it was last scanned."""

    marks: tuple[Mark, ...]

    def step(self) -> Step:
        return Step([self], sets=(_SCANNED, *self.marks))

    def __call__(self, rows: Rows) -> None:
        rows = rows.where(pc.not_equal(rows[_SCANNED], hashed(rows["text_hash"])).fill_null(True))
        if not len(rows):
            return
        scanner, needs_words = Scanner(), self.marks != (LINES,)
        found: dict[Mark, list[Any]] = {mark: [] for mark in self.marks}
        repetitions, bands, lines = map(found.get, (REPETITION, BANDS, LINES))
        kinds = rows["page_kind"].to_pylist() if lines is not None else [None] * len(rows)
        for text, kind in zip(utf8_views(without_link_targets(rows)), kinds, strict=True):
            shingles = scanner.read(text) if needs_words else 0
            if repetitions is not None:
                repetitions.append(scanner.repetition())
            if bands is not None:
                bands.append(scanner.bands() if shingles >= _FEWEST_SHINGLES else None)
            if lines is not None:
                lines.append(None if kind == "plain_text" else scanner.line_hashes(text))
        for mark, values in found.items():
            rows.set(mark, pa.array(values, mark.type))
        rows.set(_SCANNED, hashed(rows["text_hash"]))


def members_by_row(lists: pa.Array, *members: pa.Array) -> list[list[tuple[Any, ...]]]:
    """For each of the lists, its items as tuples. `members` have a value for each item of all the lists."""
    items = list(zip(*(member.to_pylist() for member in members), strict=True))
    ends = pc.cumulative_sum(pc.list_value_length(lists).fill_null(0)).to_pylist()
    return [items[start:end] for start, end in pairwise([0, *ends])]


def blocks_of(rows: Rows) -> list[list[tuple[Any, ...]]]:
    """For each row, the start, the end and the kind of its listings, tables and formulas."""
    name = "text_blocks" if "text_blocks" in schema_of(rows).names else "page_key"
    return blocks_in(pa.record_batch({name: rows[name]}))


def blocks_in(batch: pa.RecordBatch) -> list[list[tuple[Any, ...]]]:
    if "text_blocks" not in batch.schema.names:
        return [[]] * len(batch)
    lists = batch["text_blocks"]
    blocks = lists.flatten()
    starts, ends, kinds = (pc.struct_field(blocks, name) for name in ("start", "end", "kind"))
    return members_by_row(lists, starts.fill_null(0), ends.fill_null(0), kinds)


def headings_of(rows: Rows) -> list[list[tuple[int, int]]]:
    """For each row, where its headings start, and how many headings lead down to each."""
    if "sections" not in schema_of(rows).names:
        return [[]] * len(rows)
    return find_headings(*rows.load("sections", "text"))
