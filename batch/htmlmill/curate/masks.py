"""`--mask`: replaces addresses in every column.

`text` is masked before duplicates are found. The other columns are masked as they are written, so that all steps see
the true keys, and none can let an address through.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.addresses import KINDS
from htmlmill.curate.rows import Counts, Rows
from htmlmill.curate.steps import Comparison, Records, hashed
from htmlmill.curate.strings import StringEdit, edit_matching, map_strings, with_items
from htmlmill.curate.texts import rewrite
from htmlmill.curate.writing import Batches
from htmlmill.errors import UsageError
from htmlmill.options import CurateOptions

# These tell pages apart. In them an example holds a digest of the whole value, so that no two become equal.
_KEYS = {"page_key", "duplicate_of", "id", "url", "canonical_url", "source"}
_UNMASKED = {"text", "text_hash", "domain"}
# The server that has a page is no person, and without it none of its keys would be a URL that works.
_SERVER = re.compile(r"(?:(?:[a-zA-Z]+:)?//(?:[^/?#@]*@)?)?\[?")
_DIGEST = "-[0-9a-f]{16}"
_LONGEST_HEADING = 300  # `run` cuts a heading there, which may be within an address.
_LAST_WORD = r" ?[!-~\p{Latin}\p{Greek}\p{Cyrillic}]+$"

_FIND_OLDER = """
CREATE VIEW answers AS SELECT row, 'superseded' AS reason FROM records
QUALIFY row_number() OVER (PARTITION BY page_key ORDER BY fetched DESC, row DESC) > 1
"""


def check_masks(options: CurateOptions) -> None:
    if options.mask and (options.html or "html_content" in map(str.lower, options.columns or ())):
        remedy = "add --no-html" if options.html else "take it out of --columns"
        raise UsageError(f"html_content would keep every address that --mask hides; {remedy}, or give --mask ''")


@dataclass(frozen=True)
class Masks:
    kinds: tuple[str, ...]

    def mask_texts(self, rows: Rows) -> None:
        """Each row is marked with its counts, since it may yet go."""
        rows = rows.where(pc.match_substring_regex(rows["text"], self._signs))
        texts, counts = [], []
        for old in rows["text"]:
            counts.append(its := Counter[str]())
            new = self._masked(old.as_py(), its)
            texts.append(new if its else None)
        if any(counts):
            rewrite(rows, pa.array(texts, pa.string()))
            for kind in self.kinds:
                rows.set(f"@masked_{kind}", pa.array([its[kind] for its in counts], pa.int64()))

    def drop_earlier_copies(self) -> Comparison:
        """A page's key in a masked corpus and its key in rows from `run` do not meet until both are masked."""
        return Comparison("comparing masked keys", self._masked_keys, _FIND_OLDER)

    def count(self, columns: pa.Schema, rows: Rows) -> None:
        """The step for the rows that stay."""
        counts = Counter({kind: pc.sum(rows[f"@masked_{kind}"].cast(pa.int64())).as_py() or 0 for kind in self.kinds})
        names = [name for name in columns.names if name not in _UNMASKED]
        for name, column in zip(names, rows.load(*names), strict=True):
            self._column(name, column, counts)
        rows.count("masked", counts)

    def in_counts(self, counts: Counts) -> Counts:
        """The summary names files, and a page file's name may be its URL."""
        masked = counts.copy()
        for name, counter in counts.items() if self.kinds else ():
            keys = [self._masked(it, Counter(), is_key=True) if isinstance(it, str) else it for it in counter]
            masked[name] = Counter(dict(zip(keys, counter.values(), strict=True)))
        return masked

    def in_batches(self, batches: Batches) -> Batches:
        return partial(self._batches, batches) if self.kinds else batches

    def _batches(self, batches: Batches, rows: Rows, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
        for batch in batches(rows, schema):
            named = zip(schema.names, batch.columns, strict=True)
            columns = [self._column(name, column, Counter()) for name, column in named]
            yield pa.record_batch(columns, schema=batch.schema)

    def _masked(self, text: str, counts: Counter[str], is_key: bool = False) -> str:
        suffix = f"-{blake2b(text.encode(errors='replace'), digest_size=8).hexdigest()}" if is_key else ""
        for name in self.kinds:
            kind, pieces, done = KINDS[name], list[str](), 0
            for start, end in kind.find(text):
                if not (is_key and _is_server(text, start, end)):
                    pieces += text[done:start], kind.example(text[start:end], suffix)
                    counts[name], done = counts[name] + 1, end
            text = "".join([*pieces, text[done:]])
        return text

    @property
    def _signs(self) -> str:
        return "|".join(KINDS[name].sign for name in self.kinds)

    def _column(self, name: str, column: pa.Array, counts: Counter[str]) -> pa.Array:
        def mask(strings: pa.Array) -> pa.Array:
            return edit_matching(strings, self._signs, partial(self._masked, counts=counts, is_key=name in _KEYS))

        if name in _UNMASKED:
            return column
        return _masked_sections(column, mask) if name == "sections" else map_strings(column, mask)

    def _masked_keys(self, rows: Rows) -> Records:
        keys = self._column("page_key", rows["page_key"], Counter())
        has_digest = pc.match_substring_regex(keys, _DIGEST)
        rows, keys = rows.where(has_digest), keys.filter(has_digest)
        return {"key": hashed(keys), "row": rows.ids, "page_key": keys, "fetched": rows["@fetched"]}


def _masked_sections(lists: pa.Array, mask: StringEdit) -> pa.Array:
    """A heading with an address loses its anchor, which often spells it in another way."""
    sections = lists.flatten()
    members = dict(zip(sections.type.names, sections.flatten(), strict=True))
    old = members["path"]
    members["path"] = with_items(old, mask(_uncut(old.flatten())))
    is_masked = pc.not_equal(_own_headings(members["path"]), _own_headings(old)).fill_null(False)
    members["anchor"] = mask(pc.if_else(is_masked, None, members["anchor"]))
    masked = pa.StructArray.from_arrays(members.values(), list(members), mask=sections.is_null())
    return with_items(lists, masked).cast(lists.type)


def _uncut(headings: pa.Array) -> pa.Array:
    """Without the last word of those that were cut."""
    if not (is_cut := pc.equal(pc.utf8_length(headings), _LONGEST_HEADING).fill_null(False)).true_count:
        return headings
    return pc.replace_with_mask(headings, is_cut, pc.replace_substring_regex(headings.filter(is_cut), _LAST_WORD, ""))


def _own_headings(paths: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(pc.binary_join(paths, "\n"), r"(?s)^.*\n", "")


def _is_server(url: str, start: int, end: int) -> bool:
    return bool(_SERVER.fullmatch(url, 0, start)) and url[end : end + 1] in ("/", ":", "]", "?", "")
