"""`--drop-templates`: finds the lines that a site, or a folder of it, repeats on many of its pages.

Which of them a page can do without is for template_lines.py to say.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.answers import site_of
from htmlmill.curate.database import query
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import Comparison, Records, Steps, hashed, set_marks
from htmlmill.curate.template_lines import MAX_LINE, needless_lines
from htmlmill.curate.texts import REMOVED_LINE, rewrite, without_link_targets

_MOST_LINKS_SOUGHT = 10_000  # Each takes a search of its page's text.
LOST_LINES = "@template_lines"
"""The mark of a page that has lost some: a list of them."""

_MIN_PAGES = 5
# A site's template is on all of 5 pages, on 8 of 20 or on a fifth of very many, which a post that a blog's archives
# repeat is not. The pages of one folder have more of their content in common.
_ENOUGH_PAGES = "if(depth = 0, 4 + pages / 5, 5 + pages / 2)"
_SAME_NUMBERS = 0.98  # Of the lines with its wording. Not all, or one new page could bring a line back to thousands.
_MAX_DEPTH = 4
_BYTES_AT_ONCE = 2 << 20
NUMBER = r"\p{Nd}[\p{Nd}.,]*"

_COUNT_PAGES = f"""
CREATE TABLE folders AS SELECT key, count(*) AS pages FROM records GROUP BY key HAVING pages >= {_MIN_PAGES};
CREATE VIEW answers AS
SELECT row, key AS folder, depth, ceil({_ENOUGH_PAGES})::BIGINT AS enough, pages
FROM records JOIN folders USING (key) WHERE enough <= pages;
"""
# A folder that has all the pages of the one above it tells nothing new.
_LIST_FOLDERS = """
SELECT row, list({'folder': folder, 'enough': enough}) AS folders
FROM (SELECT row, arg_min(folder, depth) AS folder, min(enough) AS enough FROM batch GROUP BY row, pages)
GROUP BY row ORDER BY row
"""
# Records and answers are for a whole part, whose first row stands for it.
_FIND_TEMPLATES = f"""
CREATE TABLE common AS
SELECT key, sum(count) AS total FROM records GROUP BY key, enough HAVING total >= enough;
CREATE OR REPLACE TABLE records AS FROM records JOIN common USING (key);
CREATE TABLE templates AS
SELECT key, line FROM records GROUP BY key, line, enough, total
HAVING sum(count) >= greatest(enough, {_SAME_NUMBERS} * total);
CREATE VIEW answers AS SELECT DISTINCT row, line FROM records SEMI JOIN templates USING (key, line);
"""


def steps() -> Steps:
    yield Comparison("counting the pages of sites", _by_folder, _COUNT_PAGES, _mark_folders)
    yield Comparison("finding templates", _by_wording, _FIND_TEMPLATES, _remove_templates)


def _by_folder(rows: Rows) -> Records:
    """A text file has no template, and keeps every line."""
    rows = rows.where(pc.not_equal(rows["page_kind"], "plain_text").fill_null(True))
    folders = pa.array(map(_folders, site_of(rows).to_pylist(), rows["page_key"].to_pylist()), pa.list_(pa.string()))
    pages, depths = _places_in(folders)
    return {"key": hashed(folders.flatten()), "row": rows.ids.take(pages), "depth": depths}


def _places_in(lists: pa.Array) -> tuple[pa.Array, pa.Array]:
    """For each item, which list it is in, and where."""
    parents = pc.list_parent_indices(lists)
    return parents, pc.subtract(pa.arange(0, len(parents)), lists.offsets.take(parents))


def _folders(site: str, key: str) -> list[str]:
    """Those that a page is in, from its site down. A person's folder on a host is a site of its own."""
    path = key.partition("?")[0].partition("#")[0]
    names = path.partition("//")[2].split("/")[1:] if "//" in path[:8] else path.split("/")
    if names and names[0].startswith("~"):
        site = f"{site}/{names.pop(0)}"
    return list(accumulate(names[:-1][:_MAX_DEPTH], "{}/{}".format, initial=site))


def _mark_folders(rows: Rows, answers: pa.Table) -> None:
    set_marks(rows, query(_LIST_FOLDERS, answers))


def _by_wording(rows: Rows) -> Records:
    counts = []
    for _, _, lines in _lines_in_folders(rows):
        names = ["key", "line", "enough"]
        once_a_page = lines.group_by([*names, "page"], use_threads=False).aggregate([])
        counts.append(once_a_page.group_by(names, use_threads=False).aggregate([([], "count_all")]))
    if not counts:
        return None
    records = pa.concat_tables(counts).rename_columns({"count_all": "count"})
    return records.append_column("row", pa.repeat(rows.ids[0], len(records)))


def _lines_in_folders(rows: Rows) -> Iterator[tuple[Rows, pa.Array, pa.Table]]:
    """A few pages at a time, their texts as they are compared, and a record for each line in each folder of its page.

    `key` stands for the folder and the line's wording, and `line` for the folder and the line with its numbers.
    """
    if not len(rows := rows.having("@folders")):
        return
    texts, folders = without_link_targets(rows), rows["@folders"]
    batches = pc.divide(pc.cumulative_sum(pc.binary_length(texts).cast(pa.int64())), _BYTES_AT_ONCE)
    start = 0
    for stop in pc.run_end_encode(batches).run_ends.to_pylist():
        split = pc.split_pattern(texts[start:stop], "\n")
        lines, (pages, numbers) = pc.ascii_rtrim_whitespace(split.flatten()), _places_in(split)
        sizes = pc.utf8_length(lines)
        is_counted = pc.and_(pc.greater(sizes, 0), pc.less_equal(sizes, MAX_LINE))
        lines, pages, numbers = (it.filter(is_counted) for it in (lines, pages, numbers))
        own = folders[start:stop].take(pages)
        each, (folder, enough) = pc.list_parent_indices(own), own.flatten().flatten()
        wordings = pc.replace_substring_regex(lines, NUMBER, "0")
        keys, exact = (pc.bit_wise_xor(hashed(it).take(each), folder) for it in (wordings, lines))
        places = {"page": pages.take(each), "number": numbers.take(each)}
        yield (
            Rows(rows.data, rows.places[start:stop]),
            texts[start:stop],
            pa.table({"key": keys, "line": exact, "enough": enough} | places),
        )
        start = stop


def _remove_templates(rows: Rows, answers: pa.Table) -> None:
    ids, new_texts, lost = list[int](), list[pa.Array](), list[pa.Array]()
    rows.load("text", "sections")
    for some, compared, lines in _lines_in_folders(rows):
        found = lines.filter(pc.is_in(lines["line"], answers["line"]))
        found = found.group_by("page", use_threads=False).aggregate([("number", "list")]).sort_by("page")
        columns = (it.take(found["page"]) for it in (some.ids, compared, *some.load("text", "sections")))
        edits, went = [], []
        for id, shown, text, sections, numbers in zip(
            *(it.to_pylist() for it in (*columns, found["number_list"])), strict=True
        ):
            shown = shown.split("\n")
            if needless := needless_lines(shown, set(numbers), _heading_lines(text, sections)):
                ids.append(id)
                edits.append(
                    "\n".join([REMOVED_LINE if at in needless else it for at, it in enumerate(text.split("\n"))])
                )
                went.append(list(dict.fromkeys(shown[it].strip() for it in sorted(needless))))
        new_texts.append(pa.array(edits, pa.string()))
        lost.append(pa.array(went, pa.list_(pa.string())))
    if ids:
        (changed := rows.with_ids(pa.array(ids))).set(LOST_LINES, pa.concat_arrays(lost))
        texts = pa.concat_arrays(new_texts)
        del lost, new_texts  # Together they are as large as the part.
        rewrite(changed, texts)
        if "outlinks" in changed.schema.names:
            _unmark_links(changed)


def _unmark_links(rows: Rows) -> None:
    """A link is no longer in the text if its words stood in a line that went, and stand in no other."""
    outlinks, texts = rows.load("outlinks", "text")
    pages = outlinks.to_pylist()
    for links, text, lines in zip(pages, texts, rows[LOST_LINES], strict=True):
        left, lost = text.as_py(), "\n".join(lines.as_py())
        for link in (links or ())[:_MOST_LINKS_SOUGHT]:
            link["in_text"] = link["in_text"] and (link["text"] not in lost or link["text"] in left)
    rows.set("outlinks", pa.array(pages, outlinks.type))


def _heading_lines(text: str, sections: list[dict[str, Any]] | None) -> dict[int, int]:
    """The number of each heading's line, and how many headings lead down to it."""
    depths, number, done = {}, 0, 0
    for section in sections or ():
        number, done = number + text.count("\n", done, section["start"]), section["start"]
        if section["path"]:
            depths[number] = len(section["path"])
    return depths
