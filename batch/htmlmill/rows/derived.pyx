"""The columns that follow from a page's text alone. Each function takes a batch's texts in UTF-8."""

from hashlib import sha256

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "derived/prose.pxi"
include "derived/language.pxi"
include "derived/words.pxi"


def text_hashes(texts):
    """What "changed" and "duplicate" mean. Users store it, so the algorithm never changes.

    It is the first half of SHA-256, which any SQL engine can compute too, and current processors do in hardware.
    """
    return [None if text is None else sha256(text).hexdigest()[:32] for text in texts]


def word_counts(texts):
    return [None if text is None else count_words(span_of(text)) for text in texts]
