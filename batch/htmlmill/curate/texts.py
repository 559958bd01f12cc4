"""A row's text as it is compared, and the one way for a step to change it."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.deriving import from_text
from htmlmill.curate.rows import Rows

REMOVED_LINE = "\0"
REWRITTEN = "@is_rewritten"
_TEXTS_AT_ONCE = 1024
_LINK_TARGET = r"\]\((?:<[^<>\n]*>|(?:[^\s()\\]|\\.|\([^\s()]*\))*)\)"


def may_have_links(rows: Rows) -> Rows:
    """Nothing says how the text of another table was made."""
    settings = [row_range.recipe.settings if row_range.recipe else {"links": True} for row_range in rows.ranges]
    return rows.where(rows.by_range([bool(it.get("links") or it.get("images")) for it in settings]))


def without_link_targets(rows: Rows) -> pa.Array:
    """Copies of a page differ in them wherever a link is relative, or leads back."""
    texts = rows["text"]
    if not len(linked := may_have_links(rows)):
        return texts
    has_links = pc.and_(pc.is_in(rows.places, linked.places), pc.match_substring(texts, "](").fill_null(False))
    return pc.replace_with_mask(
        texts, has_links, pc.replace_substring_regex(texts.filter(has_links), _LINK_TARGET, "]")
    )


def rewrite(rows: Rows, texts: pa.Array) -> None:
    """Gives rows new texts, and the hash, word count and sections that follow from them. A null changes nothing.

    A new text must have as many lines as the old, so that sections can follow: `REMOVED_LINE` stands for one that goes.
    """
    if texts.null_count:
        rows, texts = rows.where(texts.is_valid()), texts.drop_null()
    if not len(rows):
        return
    has_sections = "sections" in rows.schema.names and rows["sections"].null_count < len(rows)
    given = pa.table({"new": texts} | {name: rows[name] for name in ("text", "sections") if has_sections})
    made = pa.concat_tables(_rewritten(*batch.columns) for batch in given.to_batches(_TEXTS_AT_ONCE))
    for name in made.column_names:
        rows.set(name, made[name])
    rows.set(REWRITTEN, pa.repeat(True, len(rows)))
    rows.where(pc.equal(made["text"], "").combine_chunks()).drop("empty")


def _rewritten(new: pa.Array, old: pa.Array | None = None, sections: pa.Array | None = None) -> pa.Table:
    olds = [""] * len(new) if old is None else old.to_pylist()
    lists = [None] * len(new) if sections is None else sections.to_pylist()
    results = list(map(_followed, olds, new.to_pylist(), lists))
    texts = pa.array([text for text, _ in results], pa.string())
    moved = {} if sections is None else {"sections": pa.array([its for _, its in results], sections.type)}
    return pa.table({"text": texts} | from_text(texts, ["text_hash", "text_words"]) | moved)


def _followed(old: str, new: str, sections: list[Any] | None) -> tuple[str, list[Any] | None]:
    """The text without its removed lines and the blank lines that they leave over, and its sections."""
    if REMOVED_LINE not in new and not sections:
        return new, sections
    kept, starts, size, is_after_a_gap = list[str](), list[tuple[int, int]](), 0, False
    for line in new.split("\n"):
        is_left_over = is_after_a_gap and not line and not (kept and kept[-1])
        is_after_a_gap = line == REMOVED_LINE or (is_after_a_gap and not line)
        stays = line != REMOVED_LINE and not is_left_over
        starts.append((size, len(line) * stays))
        if stays:
            kept.append(line)
            size += len(line) + 1
    text = "\n".join(kept).rstrip("\n" * is_after_a_gap)
    if not sections:
        return text, sections
    offsets, number, done = [], 0, 0
    for section in sections:
        number, done = number + old.count("\n", done, section["start"]), section["start"]
        start, length = starts[number]
        offsets.append(min(start + min(done - old.rfind("\n", 0, done) - 1, length), len(text)))
    moved = zip(sections, offsets, [*offsets[1:], len(text)], strict=True)
    return text, [it | {"start": start, "end": end} for it, start, end in moved if start < end]
