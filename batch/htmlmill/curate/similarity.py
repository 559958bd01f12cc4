"""What makes two texts near duplicates, and the MinHash buckets that propose such pairs."""

from array import array
from itertools import accumulate, compress
from typing import BinaryIO

import pyarrow as pa
from rensa import RMinHash

from htmlmill.curate.shingles import SHINGLE_BYTES, SHINGLE_WORDS, buckets, compare, shingles

_SIMILARITY = 0.8  # Of all the shingles of two pages, the share that both must have.
_MIN_WORDS = 20  # In a shorter text, a sign or a capital letter can be all that it says.
# A site's menus can make up over 80% of its pages. A heading and a date come to fewer words than this; a paragraph
# comes to more.
_PASSAGE_WORDS = 30
_BANDS, _BAND_SIZE = 18, 7  # They propose 98.6% of the pairs at 0.8, 99.9% at 0.85 and 13% at 0.5.
_SEED = 1
_SIGNED_AT_ONCE = 4096  # The library gives signatures as lists of Python integers.

BUCKETS = [f"bucket_{band}" for band in range(_BANDS)]


def is_near_duplicate(first: bytes, second: bytes, has_other_title: bool) -> bool:
    """Takes two pages' shingles, and whether one site gave the pages different titles."""
    shared, own, longest_runs = compare(first, second)
    if shared < _SIMILARITY * (shared + sum(own)):
        return False
    # One word that differs makes five shingles differ.
    each_has_a_passage = min(longest_runs) - (SHINGLE_WORDS - 1) >= _PASSAGE_WORDS
    return not each_has_a_passage and not (has_other_title and min(own) > SHINGLE_WORDS)


def signed(rows: pa.Table, store: BinaryIO) -> pa.Table:
    """The rows that are long enough. In place of `text` they have buckets, and where their shingles are in the file."""
    starts = range(0, len(rows), _SIGNED_AT_ONCE)
    return pa.concat_tables(_signed(rows.slice(start, _SIGNED_AT_ONCE), store) for start in starts)


def _signed(rows: pa.Table, store: BinaryIO) -> pa.Table:
    lists = [shingles(text) for text in rows["text"].cast(pa.binary()).to_pylist()]
    is_long = [len(it) > (_MIN_WORDS - SHINGLE_WORDS) * SHINGLE_BYTES for it in lists]
    rows, lists = rows.drop_columns("text").filter(is_long), list(compress(lists, is_long))
    sizes, joined = list(map(len, lists)), array("Q", b"".join(lists))
    offsets = [0, *accumulate(size // SHINGLE_BYTES for size in sizes)]
    signatures = RMinHash.digest_matrix_from_flat_token_hashes(joined, offsets, _BANDS * _BAND_SIZE, _SEED).to_rows()
    starts = list(accumulate(sizes, initial=store.tell()))[:-1]
    store.write(joined)
    rows = rows.append_column("start", pa.array(starts, pa.int64())).append_column("size", pa.array(sizes, pa.int64()))
    for name, column in zip(BUCKETS, buckets(signatures, _BANDS), strict=True):
        rows = rows.append_column(name, pa.Array.from_buffers(pa.uint64(), len(rows), [None, pa.py_buffer(column)]))
    return rows
