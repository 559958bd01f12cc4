"""`--drop-templates`: finds the lines that a site, or a folder of it, repeats on many of its pages.

Which of them a page can do without is for template_lines.pyx to say.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.edit import REMOVED_LINE
from htmlmill.corpus.edits.template_lines import needless_lines
from htmlmill.corpus.edits.texts import rewrite
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Ledger, Mark, Rows
from htmlmill.corpus.engine.scan import count_lines, find_lines
from htmlmill.corpus.engine.steps import Comparison, Notes, Records, Step
from htmlmill.corpus.history.pages import SITE
from htmlmill.corpus.tables.parts import schema_of
from htmlmill.corpus.tables.texts import LINES, blocks_of, headings_of, without_link_targets
from htmlmill.terminal import counted

LOST_LINES = Mark("lost_lines", pa.list_(pa.string()))
"""The template lines that were removed from a page."""
_FOLDERS = Mark("folders", pa.list_(pa.struct({"folder": pa.uint64(), "enough": pa.int64(), "pages": pa.int64()})))
"""The folders that a page is in, each with how many of its pages make a line a template, and how many it has."""

_Page = tuple[bytes, list[tuple[int, int, int]]]

_MIN_PAGES = 5
# A site's template is on all of 5 pages, on 8 of 20 or on a fifth of very many, which a post that a blog's archives
# repeat is not. The pages of one folder have more of their content in common.
_ENOUGH_PAGES = "if(depth = 0, 4 + pages / 5, 5 + pages / 2)"
_SAME_NUMBERS = 0.98  # Of the lines with its wording. Not all, or one new page could bring a line back to thousands.
_MAX_DEPTH = 4
_LINE_BYTES_AT_ONCE = 8 << 20
_MOST_LINKS_SOUGHT = 10_000  # Each takes a search of its page's text.

_COUNT_PAGES = f"""
CREATE TABLE folders AS SELECT key, count(*) AS pages FROM records GROUP BY key HAVING pages >= {_MIN_PAGES};
CREATE VIEW decisions AS
SELECT row, key AS folder, depth, ceil({_ENOUGH_PAGES})::BIGINT AS enough, pages
FROM records JOIN folders USING (key) WHERE enough <= pages;
"""
# `key` stands for a folder and a line's wording, and `line` for the folder and the line with its numbers. Records and
# decisions are for a whole part, whose first row stands for it.
_FIND_TEMPLATES = f"""
CREATE TABLE common AS SELECT key, sum(count) AS total FROM records GROUP BY key HAVING total >= min(enough);
CREATE OR REPLACE TABLE records AS FROM records JOIN common USING (key);
CREATE TABLE templates AS
SELECT key, line FROM records GROUP BY key, line, enough, total
HAVING sum(count) >= greatest(enough, {_SAME_NUMBERS} * total);
CREATE VIEW decisions AS SELECT DISTINCT row, line FROM records SEMI JOIN templates USING (key, line);
"""


def _by_folder(rows: Rows) -> Records:
    rows = rows.having(LINES)
    folders = pa.array(map(_folders, rows[SITE].to_pylist(), rows["page_key"].to_pylist()), pa.list_(pa.string()))
    pages = pc.list_parent_indices(folders)
    depths = pc.subtract(pa.arange(0, len(pages)), folders.offsets.take(pages))
    return {"key": hashed(folders.flatten()), "row": rows.ids.take(pages), "depth": depths}


def _folders(site: str, key: str) -> list[str]:
    """The folders that a page is in, from its site down. A person's folder on a host is a site of its own."""
    path = key.partition("?")[0].partition("#")[0]
    names = path.partition("//")[2].split("/")[1:] if "//" in path[:8] else path.split("/")
    if names and names[0].startswith("~"):
        site = f"{site}/{names.pop(0)}"
    return list(accumulate(names[:-1][:_MAX_DEPTH], "{}/{}".format, initial=site))


def _mark_folders(rows: Rows, decisions: pa.Table) -> None:
    """Sets `_FOLDERS`.

    A folder that has all the pages of the one above it tells nothing new, but its limit counts if it is lower.
    """
    ordered = decisions.sort_by([("row", "ascending"), ("depth", "ascending")])
    by_row = defaultdict[int, dict[int, tuple[int, int, int]]](dict)
    columns = (ordered[name].to_pylist() for name in ("row", "pages", "folder", "enough"))
    for row, pages, folder, enough in zip(*columns, strict=True):
        highest, least, _ = by_row[row].get(pages, (folder, enough, pages))
        by_row[row][pages] = highest, min(least, enough), pages
    folders = pa.array([list(by_size.values()) for by_size in by_row.values()], _FOLDERS.type)
    rows.with_ids(pa.array(by_row, pa.int64())).set(_FOLDERS, folders)


def _pages(rows: Rows) -> Iterator[list[_Page]]:
    """Each page's line hashes and folders, a few pages at a time, as `count_lines` takes them."""
    lines, folders = rows.load(LINES, _FOLDERS)
    listed = list(zip(*(member.to_pylist() for member in folders.flatten().flatten()), strict=True))
    pages, size, done = list[_Page](), 0, 0
    for hashes, count in zip(lines.to_pylist(), pc.list_value_length(folders).to_pylist(), strict=True):
        pages.append((hashes, listed[done : done + count]))
        size, done = size + len(hashes) * count, done + count
        if size >= _LINE_BYTES_AT_ONCE:
            yield pages
            pages, size = [], 0
    if pages:
        yield pages


def _by_wording(rows: Rows) -> Records:
    if not len(rows := rows.having(_FOLDERS)):
        return None
    tables = []
    for pages in _pages(rows):
        columns = [
            pa.Array.from_buffers(pa.uint64(), len(data) // 8, [None, pa.py_buffer(data)])
            for data in count_lines(pages)
        ]
        key, line, enough, count = columns
        tables.append(
            pa.table({"key": key, "line": line, "enough": enough.cast(pa.int32()), "count": count.cast(pa.int32())})
        )
    records = pa.concat_tables(tables)
    return records.append_column("row", pa.repeat(rows.ids[0], len(records)))


def _remove_templates(rows: Rows, decisions: pa.Table) -> None:
    rows, templates = rows.having(_FOLDERS), decisions["line"].combine_chunks()
    wanted = memoryview(templates.buffers()[1]).cast("B").cast("Q")[templates.offset :][: len(templates)]
    repeated = [numbers for pages in _pages(rows) for numbers in find_lines(pages, wanted)]
    rows = rows.where(pa.array(map(bool, repeated), pa.bool_()))
    repeated = list(filter(None, repeated))
    rows = Rows(rows.data, rows.places, is_all=True)  # What is read for them serves the rewriting too.
    texts, *_ = rows.load("text", *{"sections", "text_blocks"}.intersection(schema_of(rows).names))
    new_texts, lost = list[str | None](), list[list[str] | None]()
    pages = zip(texts, without_link_targets(rows, texts), repeated, headings_of(rows), blocks_of(rows), strict=True)
    for stored, compared, numbers, headings, blocks in pages:
        text = stored.as_py()
        lines = text.split("\n")
        shown = lines if compared.equals(stored) else compared.as_py().split("\n")
        needless = needless_lines(shown, numbers - _block_lines(text, blocks), _heading_lines(text, headings))
        lost.append(list(dict.fromkeys(shown[number].strip() for number in sorted(needless))) or None)
        for number in needless:
            lines[number] = REMOVED_LINE
        new_texts.append("\n".join(lines) if needless else None)
    rows.set(LOST_LINES, pa.array(lost, LOST_LINES.type))
    rewrite(rows, pa.array(new_texts, pa.string()))
    if "outlinks" in schema_of(rows).names:
        _unmark_links(rows.having(LOST_LINES))


def _heading_lines(text: str, headings: list[tuple[Any, ...]]) -> dict[int, int]:
    """The number of each heading's line, and how many headings lead down to it."""
    depths, number, done = {}, 0, 0
    for start, depth in headings:
        number, done = number + text.count("\n", done, start), start
        depths[number] = depth
    return depths


def _block_lines(text: str, blocks: list[tuple[Any, ...]]) -> set[int]:
    numbers, number, done = set[int](), 0, 0
    for start, end, _ in blocks:
        number, done = number + text.count("\n", done, start), start
        numbers.update(range(number, number + text.count("\n", start, end) + 1))
    return numbers


def _unmark_links(rows: Rows) -> None:
    """Clears `in_text` of the links whose words stood in a removed line, and stand in no other."""
    outlinks, texts = rows.load("outlinks", "text")
    pages = outlinks.to_pylist()
    for links, text, lines in zip(pages, texts, rows[LOST_LINES], strict=True):
        left, lost = text.as_py(), "\n".join(lines.as_py())
        for link in (links or ())[:_MOST_LINKS_SOUGHT]:
            link["in_text"] = link["in_text"] and (link["text"] not in lost or link["text"] in left)
    rows.set("outlinks", pa.array(pages, outlinks.type))


def _count(rows: Rows) -> None:
    rows.count("totals", {"trimmed_pages": len(rows.having(LOST_LINES))})


def _summarize(ledger: Ledger) -> Notes:
    pages = ledger.counts["totals"]["trimmed_pages"]
    return Notes({"trimmed_pages": pages}, {"templates removed": f"from {counted(pages, 'page')}" if pages else ""})


DROP_TEMPLATES = Step(
    [
        Comparison("counting the pages of sites", _by_folder, _COUNT_PAGES, _mark_folders),
        Comparison("finding templates", _by_wording, _FIND_TEMPLATES, _remove_templates),
    ],
    reads=(SITE, LINES),
    sets=(_FOLDERS, LOST_LINES),
    count=_count,
    summarize=_summarize,
)
