"""Drops the pages that are full of listed words.

htmlmill curate rows -o corpus --step word_list.py:drop_spam
"""

import pyarrow as pa
import pyarrow.compute as pc

WORDS = ["casino", "jackpot", "payday loan", "replica watches", "viagra"]
MOST_SHARE = 0.02  # Of a page's words. An article about casinos has fewer.


def drop_spam(batch: pa.RecordBatch) -> dict[str, pa.Array]:
    hits = pc.count_substring_regex(batch["text"], rf"\b(?:{'|'.join(WORDS)})\b", ignore_case=True)
    is_spam = pc.greater(hits, pc.multiply(batch["text_words"], MOST_SHARE))
    return {"drop_reason": pc.if_else(is_spam, "listed_words", None)}
