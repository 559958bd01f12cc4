"""The one way for a step to change a row's text, so that all that follows from the text changes with it."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.edit import Edit
from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.tables.columns import SPAN_COLUMNS
from htmlmill.corpus.tables.deriving import from_text
from htmlmill.corpus.tables.parts import schema_of
from htmlmill.corpus.tables.texts import members_by_row

_TEXTS_AT_ONCE = 1024
LONGEST_HEADING = 300
"""`run` cuts a heading in a path at so many characters."""
_MOST_SECTIONS_RENAMED = 10_000  # Each may take a search of its page's text.

_Move = Callable[[Edit, list[tuple[int, ...]]], list[tuple[int, int]]]


def rewrite(rows: Rows, texts: pa.Array, derived: Iterable[str] = ("text_hash", "text_words")) -> None:
    """Gives rows new texts, and the `derived` columns, sections and blocks that follow. A null changes nothing.

    A line that is `REMOVED_LINE` goes, with the blank lines that it leaves over.
    """
    rows, texts = rows.where(texts.is_valid()), texts.drop_null()
    if not len(rows):
        return
    names = sorted(SPAN_COLUMNS.intersection(schema_of(rows).names))
    needed = ["text", *names] if names else []
    given = pa.table([texts, *rows.load(*needed)], ["new", *needed])
    made = pa.concat_tables(_rewritten(batch, names, list(derived)) for batch in given.to_batches(_TEXTS_AT_ONCE))
    for name in made.column_names:
        rows.set(name, made[name])
    rows.where(pc.equal(made["text"], "").combine_chunks()).drop("empty")


def rename_sections(rows: Rows, old_texts: pa.Array) -> None:
    """Makes the paths in `sections` follow the headings that a `rewrite` has changed or removed."""
    if not len(rows) or "sections" not in schema_of(rows).names:
        return
    lists, texts = rows.load("sections", "text")
    pages = lists.to_pylist()
    for sections, old, new in zip(pages, old_texts, texts, strict=True):
        if sections:
            _rename(sections, old.as_py() or "", new.as_py())
    rows.set("sections", pa.array(pages, lists.type))


def _rename(sections: list[dict[str, Any]], old: str, new: str) -> None:
    names: dict[str, str | None] = {}
    has_same_lines = old.count("\n") == new.count("\n")
    for section in sections[:_MOST_SECTIONS_RENAMED]:
        path = section["path"] or []
        line = new[section["start"] : section["start"] + LONGEST_HEADING].partition("\n")[0].lstrip("# ")
        for depth, name in enumerate(path, 1):
            if name in names:
                continue
            if not name or name in line or name in new or name not in old:  # Markdown may spell it with markup.
                names[name] = name
            else:
                shares_a_word = not set(name.casefold().split()).isdisjoint(line.casefold().split())
                names[name] = line if depth == len(path) and (has_same_lines or shares_a_word) else None
    for section in sections:
        renamed = (names.get(name, name) for name in section["path"] or ())
        section["path"] = [name for name in renamed if name]


def _rewritten(batch: pa.RecordBatch, names: list[str], derived: list[str]) -> pa.Table:
    olds = batch["text"].to_pylist() if names else [""] * len(batch)
    edits = [Edit(old or "", new) for old, new in zip(olds, batch["new"].to_pylist(), strict=True)]
    columns = {"text": pa.array([edit.text for edit in edits], pa.string())}
    for name in names:
        columns[name] = _moved(batch[name], edits, Edit.moved_sections if name == "sections" else Edit.moved_blocks)
    return pa.table(columns | from_text(columns["text"], derived, columns.get("text_blocks")))


def _moved(lists: pa.Array, edits: list[Edit], move: _Move) -> pa.Array:
    """Moves each row's spans to their places in its edited text.

    Spans that have become empty are left out, and a row that has none left gets null.
    """
    spans = lists.flatten()
    members = dict(zip(spans.type.names, spans.flatten(), strict=True))
    moved = list(map(move, edits, members_by_row(lists, members["start"].fill_null(0), members["end"].fill_null(0))))
    places = pa.struct({name: members[name].type for name in ("start", "end")})
    members["start"], members["end"] = pa.array(chain.from_iterable(moved), places).flatten()
    stays = pc.less(members["start"], members["end"])
    left = pa.StructArray.from_arrays(members.values(), list(members)).filter(stays)
    owners = pc.list_parent_indices(lists).filter(stays)
    offsets = pc.search_sorted(owners, pa.arange(0, len(lists) + 1)).cast(pa.int32())
    return pa.ListArray.from_arrays(offsets, left, mask=pc.equal(offsets[:-1], offsets[1:])).cast(lists.type)
