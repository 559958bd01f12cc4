"""What is in a corpus, or in its chunks. What went is in the account that `curate` left with it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.account import shown, shown_site
from htmlmill.corpus.chunking.columns import holds_chunks
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.passes import run_steps
from htmlmill.corpus.engine.rows import Ledger, Rows
from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.history.pages import IDENTIFY, SITE
from htmlmill.corpus.session import reading_workers
from htmlmill.corpus.tables.columns import with_one_schema
from htmlmill.corpus.tables.importing import import_tables
from htmlmill.corpus.tables.inputs import Input, open_input
from htmlmill.corpus.tables.parts import in_parts, schema_of
from htmlmill.errors import UsageError
from htmlmill.output.json_lines import JSON_LINES_NAME, file_digest, read_receipts
from htmlmill.output.result import read_manifest
from htmlmill.output.swap import PART_NAME
from htmlmill.report.layout import SAMPLE_CHARACTERS
from htmlmill.report.totals import NO_DOMAIN, Row
from htmlmill.sources.types import label
from htmlmill.storage import cause, locate, real_location
from htmlmill.terminal import most_first
from htmlmill.urls.secrets import for_a_report

_LISTED = 20
_LENGTHS = (0, 10, 30, 100, 300, 1_000, 3_000, 10_000, 100_000)  # In words.


@dataclass
class Contents:
    """The figures of a corpus, as `report --json` prints them."""

    output: str
    kind: str
    rows: int = 0
    words: int = 0
    rows_in: int | None = None
    """This and the next four are the account, which a corpus may lack."""
    dropped: dict[str, int] | None = None
    dropped_by_site: list[Row] | None = None
    trimmed_pages: int | None = None
    template_lines: list[Row] | None = None
    sites: dict[str, int] = field(default_factory=dict)
    text_language: dict[str, int] = field(default_factory=dict)
    lengths: dict[str, int] = field(default_factory=dict)
    largest: list[Row] = field(default_factory=list)
    sample: list[Row] = field(default_factory=list)


def is_result(spelling: str) -> bool:
    """Whether `curate`, `chunk` or `diff` may have written it."""
    storage, location = locate(spelling)
    try:
        if not (entry := storage.stat(location)) or entry.kind not in ("file", "folder"):
            return False
        if entry.kind == "file":
            return bool(JSON_LINES_NAME.search(location) or read_manifest(storage, location))
        return any(
            read_manifest(storage, f"{location}/{name}")
            for name in storage.names(location)
            if PART_NAME.fullmatch(name)
        )
    except OSError as error:
        raise UsageError(f"cannot read {location}: {cause(error)}") from None


def read_contents(spelling: str) -> Contents:
    table, ledger = open_input(spelling), Ledger()
    account = _account(table) or {}
    with reading_workers([table]) as workers:
        import_tables([table], workers)
        ranges, schema = with_one_schema(table.ranges)
        size = sum(row_range.count for row_range in ranges)
        count = Step([partial(_count, seed=size)], reads=(SITE,))
        run_steps([IDENTIFY, count], in_parts(ranges, schema), workers, ledger)
    counts = ledger.counts
    kind = "chunks" if holds_chunks(table) else "corpus"
    contents = Contents(label(table.location), kind, size, counts["words"].total())
    for name in account.keys() & vars(contents).keys():
        setattr(contents, name, account[name])
    sites = Counter[str]()
    for site, pages in counts["sites"].items():
        sites[shown_site(site) or NO_DOMAIN] += pages
    contents.sites = most_first(sites)
    contents.text_language = most_first(counts["languages"])
    if found := counts["lengths"]:
        contents.lengths = {
            _length_name(size_class): found[size_class] for size_class in range(min(found), max(found) + 1)
        }
    contents.largest, contents.sample = (
        [dict(fields) for _, fields in sorted(counts[name], key=lambda pair: pair[0])[:_LISTED]]
        for name in ("largest", "sample")
    )
    return contents


def _account(table: Input) -> dict[str, Any] | None:
    first = table.files[0]
    with first.reading():
        if table.kind != "json_lines":
            manifest = read_manifest(first.storage, first.location)
            return manifest.account if manifest else None
        real = real_location(first.location)
        with first.storage.open(first.location) as file:
            digest = file_digest(file)
        receipts = read_receipts(first.storage, real)
        return next((receipt.account for receipt in receipts if receipt.digest == digest), None)


def _count(rows: Rows, seed: int) -> None:
    if not len(rows):
        return
    keys, hashes, words, languages = rows.load("page_key", "text_hash", "text_words", "text_language")
    rows.count("sites", rows[SITE])
    rows.count("words", {"": pc.sum(words).as_py() or 0})
    if {"text", "text_language"}.intersection(schema_of(rows).names):
        rows.count("languages", languages.fill_null("und"))
    lengths = pa.repeat(-1, len(rows))
    for least in _LENGTHS:
        lengths = pc.add(lengths, pc.greater_equal(words, least).cast(pa.int64()))
    rows.count("lengths", lengths)
    # The same corpus gives the same sample, and the next night's another.
    lots = hashed(pc.binary_join_element_wise(f"{seed}", keys, hashes, ""))
    _offer(rows, "sample", lots, ["text_language", "text"])
    _offer(rows.where(words.is_valid()), "largest", pc.negate(words.drop_null()), [])


def _offer(rows: Rows, name: str, ranks: pa.Array, more: list[str]) -> None:
    """Gives the ledger the part's rows with the lowest ranks, as candidates for the list of this name."""
    is_first = pc.less_equal(pc.rank(ranks, tiebreaker="first"), _LISTED)
    names = ["page_key", "title", "text_words", *more]
    chosen = rows.where(is_first)
    found = pa.table(chosen.load(*names), names).to_pylist()
    for rank, id, row in zip(ranks.filter(is_first).to_pylist(), chosen.ids.to_pylist(), found, strict=True):
        rows.count(name, {((rank, id), tuple((key, _safe(key, value)) for key, value in row.items())): 1})


def _safe(name: str, value: Any) -> Any:
    if name == "text" and value:  # A secret that the cut would halve must still be known for one.
        return for_a_report(value[: 2 * SAMPLE_CHARACTERS])[: SAMPLE_CHARACTERS + 1]
    return shown(value) if isinstance(value, str) else value


def _length_name(index: int) -> str:
    if index + 1 < len(_LENGTHS):
        return f"{_LENGTHS[index]:,} to {_LENGTHS[index + 1] - 1:,}"
    return f"{_LENGTHS[index]:,} or more"
