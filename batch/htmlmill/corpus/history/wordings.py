"""What each fetch of a page said, apart from its headline, its numbers and its own address.

Pages whose wordings become equal on one day have been replaced by a notice. Where `compact` removes a row at which a
page's wording changed, it leaves a trace in the footer, and that stands in here.
"""

import re
from collections.abc import Sequence
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import wording_hashes
from htmlmill.corpus.engine.rows import PLACE_BITS, Rows
from htmlmill.corpus.engine.steps import is_any_of
from htmlmill.corpus.history.fetches import FACTS, FAILURE, FETCHES, REMOVALS
from htmlmill.corpus.tables.parts import origins_of
from htmlmill.output.footer import Trace

WORDINGS = pa.schema({"wording": pa.uint64(), "exact": pa.uint64()})
"""Two hashes of a text: `wording` without its numbers, and `exact` with them."""
FIRST_TRACE = 1 << (PLACE_BITS - 1)
"""A part's traces count from this place."""

_MOST_NOTICE_BYTES = 1 << 15  # With a site's menus. No headline is sought in a longer text.
_LONGEST_HEADLINE = 300
_SENTENCE = re.compile(r"(?:\S+ +){2,}\S*[.!…][*_\"”’)]*\s*$|.*[。！।]\s*$")


def with_a_page(rows: Rows) -> Rows:
    """The rows that have a wording. A soft 404 or a stub that leads elsewhere may be a notice too."""
    is_soft = pc.and_not(is_any_of(rows[FAILURE], REMOVALS), rows[FACTS].field("is_by_status"))
    return rows.where(pc.or_(is_any_of(rows[FAILURE], [None, "placeholder"]), is_soft))


def wordings_of(rows: Rows) -> pa.Table:
    hashes = list[tuple[int, int]]()
    for _, batch in rows.in_batches("text", "title", "page_key"):
        texts, titles, keys = batch["text"].cast(pa.binary()), batch["title"], batch["page_key"]
        hashes += map(_hashes, texts.to_pylist(), titles.to_pylist(), keys.to_pylist())
    return pa.table([[pair[0] for pair in hashes], [pair[1] for pair in hashes]], schema=WORDINGS)


def with_wordings(fetches: pa.Table, wordings: pa.Table | None) -> pa.Table:
    for column in WORDINGS:
        values = pa.nulls(len(fetches), column.type) if wordings is None else wordings[column.name]
        fetches = fetches.append_column(column, values)
    return fetches


def traces_of(rows: Rows) -> pa.Table:
    """The part's traces, as fetches with their wordings. Their `failure` is `trace`."""
    listed = [
        (origin.first_mtime, *trace) for origin in origins_of(rows) for traces in origin.traces for trace in traces
    ]
    first_id, schema = (rows.data.number << PLACE_BITS) + FIRST_TRACE, pa.schema([*FETCHES, *WORDINGS])
    columns: dict[str, Sequence[object]] = dict(
        zip(("file_time", *Trace._fields), zip(*listed, strict=True), strict=False)
    )
    columns |= {"row": range(first_id, first_id + len(listed)), "failure": ["trace"] * len(listed)}
    columns["has_row"] = [False] * len(listed)
    return pa.table([columns.get(name, [None] * len(listed)) for name in schema.names], schema=schema)


def _hashes(text: bytes | None, title: str | None, key: str) -> tuple[int, int]:
    text = text or b""
    if "%" in key:  # Its path may be shown with spaces or letters that are not ASCII.
        text = text.replace(unquote(key.split("/", 3)[-1]).encode(), b"")
    if len(text) <= _MOST_NOTICE_BYTES and b"\n" in text:
        text = _without_headline(text.decode(errors="replace"), title or "").encode()
    return wording_hashes(text)


def _without_headline(text: str, title: str) -> str:
    """A text without its headlines and blank lines.

    A headline is the first line, the one above the first sentence, or one that the title has or is part of.
    """
    lines = [line for line in text.split("\n") if line.strip()]
    first_sentence = next((number for number, line in enumerate(lines) if _is_sentence(line)), len(lines) - 1)
    between = lines[1 : max(first_sentence - 1, 0)]
    name = re.split(r" [-–—|·:] ", title, maxsplit=1)[0]
    kept = [line for line in between if not _is_title(line, title, name)] + lines[first_sentence:]
    if len(kept) > 1 and kept[0].strip("# ") in title:  # A headline may be a sentence itself.
        del kept[0]
    return "\n".join(kept)


def _is_sentence(line: str) -> bool:
    if len(line) > _LONGEST_HEADLINE:
        return True
    return not line[-1].isalnum() and bool(_SENTENCE.match(line))  # The pattern takes long to fail.


def _is_title(line: str, title: str, name: str) -> bool:
    """`name` is the title less the site's name."""
    return bool(title) and (line.strip("# ") in title or (bool(name) and name in line))
