"""`--mask`: replaces addresses in every column.

`text` is masked before duplicates are found. The other columns are masked as they are written, so that all steps see
the true keys, and none can let an address through.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.edits.addresses import ADDRESS_KINDS, AddressKind
from htmlmill.corpus.edits.texts import LONGEST_HEADING, rewrite
from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Ledger, Mark, Rows
from htmlmill.corpus.engine.steps import Comparison, Notes, Records, Step, is_any_of
from htmlmill.corpus.engine.strings import (
    StringEdit,
    columns_matching,
    edit_matching,
    map_strings,
    offsets_of,
    with_items,
)
from htmlmill.corpus.history.current import LAST_FETCHED
from htmlmill.errors import UsageError
from htmlmill.options import CurateOptions
from htmlmill.terminal import listed

_COUNTS = {kind: Mark(f"masked_{kind}", pa.int64()) for kind in ADDRESS_KINDS}
# These tell pages apart. In them an example holds a digest of the whole value, so that no two become equal.
_KEYS = {"page_key", "duplicate_of", "id", "url", "canonical_url", "source"}
_UNMASKED = {"text", "text_hash", "domain"}
# The server that has a page is no person, and without it none of its keys would be a URL that works.
_SERVER = re.compile(r"(?:(?:[a-zA-Z]+:)?//(?:[^/?#@]*@)?)?\[?")
_DIGEST = "-[0-9a-f]{16}"
_LAST_WORD = r" ?[!-~\p{Latin}\p{Greek}\p{Cyrillic}]+$"

_FIND_OLDER = """
CREATE VIEW decisions AS SELECT row, 'superseded' AS reason FROM records
QUALIFY row_number() OVER (PARTITION BY page_key ORDER BY fetched DESC, row DESC) > 1
"""


def check_masks(options: CurateOptions) -> None:
    if options.mask and (options.html or "html_content" in map(str.lower, options.columns or ())):
        remedy = "add --no-html" if options.html else "take it out of --columns"
        raise UsageError(f"html_content would keep every address that --mask hides; {remedy}, or give --mask ''")


@dataclass(frozen=True)
class Masks:
    kinds: tuple[str, ...]

    def step(self) -> Step:
        return Step([self._mask_texts], sets=tuple(_COUNTS.values()), count=self._count, summarize=self._summarize)

    def drop_earlier_copies(self) -> Step:
        """A step that keeps the newest of the rows whose keys are equal once masked.

        A page's key in a masked corpus and its key in rows from `run` do not meet until both are masked.
        """
        comparison = Comparison("comparing masked keys", self._masked_keys, _FIND_OLDER, needs_partners=True)
        return Step([comparison], reads=(LAST_FETCHED,))

    def in_batch(self, batch: pa.RecordBatch, counts: Counter[str]) -> pa.RecordBatch:
        """Masks all but the text, and adds to the counts."""
        if not self.kinds:
            return batch
        columns = dict(zip(batch.schema.names, batch.columns, strict=True))
        suspects = columns_matching({name: columns[name] for name in columns if name not in _UNMASKED}, self._signs)
        for name in columns:
            if name in suspects or name == "sections":  # A heading that was cut short may not show its address.
                columns[name] = self._column(name, columns[name], counts)
        return pa.record_batch(list(columns.values()), schema=batch.schema)

    def in_ledger(self, ledger: Ledger) -> None:
        """Masks the keys of the ledger's counts. The summary names files, and a page file's name may be its URL."""
        for name, counter in ledger.counts.items() if self.kinds else ():
            keys = [self._masked(key, Counter(), is_key=True) if isinstance(key, str) else key for key in counter]
            ledger.counts[name] = Counter(dict(zip(keys, counter.values(), strict=True)))

    def _mask_texts(self, rows: Rows) -> None:
        """Masks `text`.

        Only the lines that Arrow picks out go through Python. A row is marked with its counts, as it may yet go.
        """
        rows = rows.where(pc.match_substring_regex(rows["text"], self._signs))
        texts = pc.split_pattern(rows["text"], "\n")
        all_lines = texts.flatten()
        is_suspect = pc.match_substring_regex(all_lines, self._signs)
        lines, owners = all_lines.filter(is_suspect), pc.list_parent_indices(texts).filter(is_suspect)
        masked_rows = set[int]()
        for name in self.kinds:
            has_sign = pc.match_substring_regex(lines, ADDRESS_KINDS[name].sign)
            new_lines, counts = list[str](), [0] * len(rows)
            suspects = zip(lines.filter(has_sign).to_pylist(), owners.filter(has_sign).to_pylist(), strict=True)
            for line, owner in suspects:
                new_line, found = _masked_kind(line, ADDRESS_KINDS[name])
                new_lines.append(new_line)
                counts[owner] += found
            lines = pc.replace_with_mask(lines, has_sign, pa.array(new_lines, pa.string()))
            rows.set(_COUNTS[name], pa.array(counts, pa.int64()))
            masked_rows.update(owner for owner, count in enumerate(counts) if count)
        is_masked = is_any_of(pa.arange(0, len(rows)), masked_rows)
        all_lines = pc.replace_with_mask(all_lines, is_suspect, lines)
        rewrite(rows.where(is_masked), pc.binary_join(with_items(texts, all_lines).filter(is_masked), "\n"))

    def _count(self, rows: Rows) -> None:
        rows.count("masked", {kind: pc.sum(rows[_COUNTS[kind]]).as_py() or 0 for kind in self.kinds})

    def _summarize(self, ledger: Ledger) -> Notes:
        counts = {kind: ledger.counts["masked"][kind] for kind in self.kinds}
        return Notes({"masked": counts}, {"masked": listed(counts)})

    def _masked(self, text: str, counts: Counter[str], is_key: bool = False) -> str:
        suffix = f"-{blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}" if is_key else ""
        for name in self.kinds:
            text, found = _masked_kind(text, ADDRESS_KINDS[name], suffix)
            counts[name] += found
        return text

    @property
    def _signs(self) -> str:
        return "|".join(ADDRESS_KINDS[name].sign for name in self.kinds)

    def _column(self, name: str, column: pa.Array, counts: Counter[str]) -> pa.Array:
        def mask(strings: pa.Array) -> pa.Array:
            return edit_matching(strings, self._signs, partial(self._masked, counts=counts, is_key=name in _KEYS))

        return _masked_sections(column, mask) if name == "sections" else map_strings(column, mask)

    def _masked_keys(self, rows: Rows) -> Records:
        keys = self._column("page_key", rows["page_key"], Counter())
        has_digest = pc.match_substring_regex(keys, _DIGEST)
        rows, keys = rows.where(has_digest), keys.filter(has_digest)
        return {"key": hashed(keys), "row": rows.ids, "page_key": keys, "fetched": rows[LAST_FETCHED]}


def _masked_kind(text: str, kind: AddressKind, key_suffix: str = "") -> tuple[str, int]:
    """The text without its addresses of one kind, and their number."""
    pieces, done = list[str](), 0
    for start, end in kind.find(text):
        if not (key_suffix and _is_server(text, start, end)):
            pieces += text[done:start], kind.example(text[start:end], key_suffix)
            done = end
    return "".join([*pieces, text[done:]]), len(pieces) // 2


def _masked_sections(lists: pa.Array, mask: StringEdit) -> pa.Array:
    """Masks the headings and anchors in `sections`.

    A heading with an address loses its anchor, which often spells it in another way.
    """
    sections = lists.flatten()
    members = dict(zip(sections.type.names, sections.flatten(), strict=True))
    old = members["path"]
    members["path"] = with_items(old, mask(_uncut(old.flatten())))
    is_masked = pc.not_equal(_own_headings(members["path"]), _own_headings(old)).fill_null(False)
    members["anchor"] = mask(pc.if_else(is_masked, None, members["anchor"]))
    masked = pa.StructArray.from_arrays(members.values(), list(members), mask=sections.is_null())
    return with_items(lists, masked).cast(lists.type)


def _uncut(headings: pa.Array) -> pa.Array:
    """The headings, without the last word of any that `run` cut short, perhaps within an address."""
    is_cut = pc.equal(pc.utf8_length(headings), LONGEST_HEADING).fill_null(False)
    if not is_cut.true_count:
        return headings
    return pc.replace_with_mask(headings, is_cut, pc.replace_substring_regex(headings.filter(is_cut), _LAST_WORD, ""))


def _own_headings(paths: pa.Array) -> pa.Array:
    last_places = pc.subtract(offsets_of(paths)[1:], 1)
    return paths.flatten().take(pc.if_else(pc.greater(pc.list_value_length(paths), 0), last_places, None))


def _is_server(url: str, start: int, end: int) -> bool:
    return bool(_SERVER.fullmatch(url, 0, start)) and url[end : end + 1] in ("/", ":", "]", "?", "")
