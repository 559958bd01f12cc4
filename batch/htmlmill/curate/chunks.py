"""What a chunk is: its columns, and the steps that give them."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import Any
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.cutting import Section, Span, cut
from htmlmill.curate.deriving import from_text
from htmlmill.curate.ignoring import matches, without_matches
from htmlmill.curate.inputs import Input
from htmlmill.curate.limits import Limit
from htmlmill.curate.rows import Rows
from htmlmill.curate.steps import hashed
from htmlmill.errors import UsageError
from htmlmill.output.footer import unpack_schema
from htmlmill.rows.derived import text_hashes

CHUNK = pa.schema(
    dict.fromkeys(["page_key", "chunk_key", "link", "title"], pa.string())
    | {"path": pa.list_(pa.string()), "text": pa.string(), "text_hash": pa.string()}
)
_CUTS = pa.list_(pa.list_(pa.int32(), 2))
_BATCH_CHUNKS = 2048
_MAX_TITLE_CHARACTERS = 300  # Every chunk repeats it, and a title that was left open holds the whole page.
_IN_A_FRAGMENT = "!$&'()*+,;=:@/?"


def holds_chunks(table: Input) -> bool:
    """JSON Lines, and a copy that another tool made, are known by their columns."""
    if table.kind in ("rows", "corpus", "chunks"):
        return table.kind == "chunks"
    return any(
        {"page_key", "chunk_key", "text_hash"} <= (names := set(unpack_schema(it.columns).names))
        and not names & {"id", "url"}
        for it in table.ranges
    )


def refuse_chunks(inputs: list[Input]) -> None:
    """The chunks of a page would pass for its versions, and all but one be lost."""
    for table in filter(holds_chunks, inputs):
        raise UsageError(f"{table.location} holds chunks, not pages; name the corpus that they were cut from")


def mark_cuts(rows: Rows, limit: Limit, ignored: str) -> None:
    """Sets `@cuts`. Every file says how many chunks there are in all, so they are counted before any is written."""
    cuts, uncut = list[list[Span]](), 0
    for text, sections, *_ in _pages(rows, "text", "sections"):
        cuts.append(list(cut(text, _sections(sections, text), limit, matches(text, ignored))))
        uncut += sections is None
    rows.set("@cuts", pa.array(cuts, _CUTS))
    rows.where(pa.array([not it for it in cuts], pa.bool_())).drop("empty")
    rows.count("totals", {"chunks": sum(map(len, cuts)), "without_sections": uncut})
    rows.count(
        "edition", {"cuts": pc.sum(hashed(pa.array([f"{it}{ignored}" for it in cuts], pa.string()))).as_py() or 0}
    )


def chunk_batches(rows: Rows, schema: pa.Schema, ignored: str) -> Iterator[pa.RecordBatch]:
    held: list[tuple[Any, ...]] = []
    for text, stored, title, key, has_url, cuts in _pages(
        rows, "text", "sections", "title", "page_key", "@has_url", "@cuts"
    ):
        sections, title = _sections(stored, text), title and title[:_MAX_TITLE_CHARACTERS]
        starts, anchors = [*(it.start for it in sections), len(text)], _anchors(sections)
        url = key if has_url or key.startswith(("http://", "https://")) else None
        texts = [text[start:end] for start, end in cuts]
        for (start, end), piece, chunk_key in zip(cuts, texts, chunk_keys(key, texts, ignored), strict=True):
            index, path = _home(sections, starts, start, end)
            held.append((key, chunk_key, url and _link(url, anchors[index]), title, path, piece))
            if len(held) == _BATCH_CHUNKS:
                yield _batch(held, schema)
                held = []
    if held:
        yield _batch(held, schema)


def chunk_keys(page_key: str, texts: list[str], ignored: str) -> list[str | None]:
    """Users store these, so the rule never changes. Equal texts on one page are told apart by their number."""
    seen, names = Counter[str](), []
    for text in without_matches(pa.array(texts, pa.string()), ignored).to_pylist() if ignored else texts:
        seen[text] += 1
        names.append(f"{page_key}\n{seen[text]}\n{text}".encode())
    return text_hashes(names)


def _pages(rows: Rows, *names: str) -> Iterator[tuple[Any, ...]]:
    fields = (pa.field(it, rows[it].type) if it[0] == "@" else rows.field(it) for it in names)
    for batch in rows.batches(pa.schema(fields)) if len(rows) else ():
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _sections(stored: list[dict[str, Any] | None] | None, text: str) -> list[Section]:
    """Another tool may have written them, so only those count that start within the text."""
    found = {0: Section(0, [], None)}
    for section in filter(None, stored or ()):
        if section["start"] is not None and 0 <= section["start"] < len(text):
            found[section["start"]] = Section(section["start"], section["path"] or [], section["anchor"])
    return [found[start] for start in sorted(found)]


def _anchors(sections: list[Section]) -> list[str | None]:
    """A heading without one has that of the nearest heading above it."""
    anchors, above = [], list[tuple[int, str | None]]()
    for section in sections:
        above = [it for it in above if it[0] < len(section.path)]
        anchors.append(section.anchor or (above[-1][1] if above else None))
        above.append((len(section.path), anchors[-1]))
    return anchors


def _home(sections: list[Section], starts: list[int], start: int, end: int) -> tuple[int, list[str]]:
    """The section that is most of a chunk, and its path. Or else the first, and the headings that all are under."""
    own = range(bisect_right(starts, start) - 1, bisect_left(starts, end))
    for index in own:
        if 2 * (min(starts[index + 1], end) - max(starts[index], start)) > end - start:
            return index, sections[index].path
    levels = zip(*(sections[index].path for index in own if sections[index].path), strict=False)
    return own[0], [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]


def _link(url: str, anchor: str | None) -> str:
    """A fragment that a key has kept is the route to its page."""
    return f"{url}#{quote(anchor, _IN_A_FRAGMENT)}" if anchor and "#" not in url else url


def _batch(chunks: list[tuple[Any, ...]], schema: pa.Schema) -> pa.RecordBatch:
    columns = [pa.array(values, kind) for values, kind in zip(zip(*chunks, strict=True), schema.types, strict=False)]
    return pa.record_batch([*columns, from_text(columns[-1], ["text_hash"])["text_hash"]], schema=schema)
