"""Adds `tokens`: how many tokens each page has for a model.

TOKENIZER=model/tokenizer.json htmlmill curate rows -o corpus --step count_tokens.py:CountTokens
"""

import os

import pyarrow as pa
from tokenizers import Tokenizer


class CountTokens:
    def __init__(self) -> None:
        """Each worker makes one, so this is the place to load a model."""
        self.tokenizer = Tokenizer.from_file(os.environ["TOKENIZER"]).compile()

    def __call__(self, batch: pa.RecordBatch) -> dict[str, list[int]]:
        encoded = (self.tokenizer.encode(text, padding=None, truncation=None) for text in batch["text"].to_pylist())
        return {"tokens": [len(tokens) for tokens in encoded]}
