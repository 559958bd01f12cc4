"""Sizes, speed and steadiness of chunks, beside semantic-text-splitter's for each section.

    python benchmarks/curation/chunking.py CORPUS

The corpus must have `sections`. An edit puts a sentence of 3 to 30 words in place of a random one, or after it.
"""

import random
import re
import sys
import time
from collections import Counter
from statistics import mean, median
from typing import NamedTuple

import pyarrow.parquet as pq
from semantic_text_splitter import TextSplitter

from htmlmill.corpus.chunking.chunker import Chunker
from htmlmill.corpus.chunking.limits import Characters

LIMIT, EDITS = 1500, 2000
LONGEST_EDITED = 300_000  # A few huge logs would otherwise get most edits, and take most of the time.
SENTENCE = re.compile(r"[^.!?。\n]*\w[^.!?。\n]*[.!?。]?")
SPLITTER = TextSplitter(LIMIT)


class Section(NamedTuple):
    start: int
    path: list[str]
    anchor: str | None


def ours(text: str, sections: list[Section]) -> list[str]:
    chunker = Chunker(Characters(LIMIT), "", False)
    chunker.add(0, "key", None, None, text.encode(), sections, [], False)
    return chunker.take()["text"].to_pylist()


def library(text: str, sections: list[Section]) -> list[str]:
    """A section of under 300 characters joins the next."""
    chunks, start = [], 0
    for end in [*(section.start for section in sections[1:]), len(text)]:
        if end - start >= LIMIT // 5 or end == len(text):
            chunks, start = chunks + SPLITTER.chunks(text[start:end]), end
    return chunks


def edited(text: str, sections: list[Section], chance: random.Random) -> tuple[str, list[Section]]:
    start, end = chance.choice([match.span() for match in SENTENCE.finditer(text)] or [(0, 0)])
    start = chance.choice([start, end])
    new = " " + " ".join(chance.choices(["tide", "harbour", "of", "a", "mooring"], k=chance.randint(3, 30))) + "."
    shift = len(new) - (end - start)
    moved = [
        section._replace(start=section.start + shift) if section.start > start else section for section in sections
    ]
    return text[:start] + new + text[end:], moved


def main(corpus: str) -> None:
    pages = [
        (row["text"], [Section(section["start"], section["path"], section["anchor"]) for section in row["sections"]])
        for row in pq.read_table(corpus, columns=["text", "sections"]).to_pylist()
    ]
    chance, usual = random.Random(1), [page for page in pages if len(page[0]) <= LONGEST_EDITED]
    draws = {
        "a random page": chance.choices(usual, k=EDITS),
        "a random place": chance.choices(usual, [len(text) for text, _ in usual], k=EDITS),
    }
    edits = {name: [(page, edited(*page, chance)) for page in drawn] for name, drawn in draws.items()}
    for split in (ours, library):
        started = time.process_time()
        sizes = [len(piece) for page in pages for piece in split(*page)]
        speed = sum(sizes) / (time.process_time() - started) / 1e6
        print(f"{split.__name__}: {len(sizes):,} chunks, median {median(sizes):.0f}, largest {max(sizes)}, ", end="")
        print(f"{mean(size < 100 for size in sizes):.1%} under 100; {speed:.0f} million characters a second")
        for name, pairs in edits.items():
            added = [(Counter(split(*new)) - Counter(split(*old))).total() for old, new in pairs]
            print(f"  an edit of {name} adds {mean(added):.2f} chunks on average, and {max(added)} at most")


if __name__ == "__main__":
    main(sys.argv[1])
