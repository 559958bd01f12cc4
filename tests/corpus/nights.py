"""Crawls in a line each, and what `curate` makes of them."""

import os
import random
from collections import Counter

import pyarrow.parquet as pq

import htmlmill
from jobs import json_lines, run, table, write

SITE = "https://example.org/"


def fetch(path, text="Some text", status=200, day=1, head="", **columns):
    date = f"2024-05-{day:02}T00:00:00Z"
    return {"url": SITE + path, "warc_date": date, "http_status": status, "html": f"{head}<p>{text}"} | columns


def pages(count, word="page", **settings):
    return [fetch(f"{number}", f"{word} {number}", **settings) for number in range(count)]


def crawl(*fetches, name="night", rows="rows", mtime=None, **options):
    path = write(f"crawl/{name}.jsonl", json_lines(*fetches))
    if mtime is not None:
        os.utime(path, (mtime, mtime))
    run(path, rows, executor="inline", max_shrink="100%", **options)
    return rows


def curate(rows="rows", output="corpus", **options):
    return htmlmill.curate(rows, output, **{"quiet": True} | options)


def outcome(rows="rows", **options):
    """The texts that stay by their keys, and the rows that go. The counts must add up, whatever the test is about."""
    summary = curate(rows, dropped="dropped.parquet", max_shrink="100%", **options)
    kept, dropped = table("corpus").to_pylist(), pq.read_table("dropped.parquet").to_pylist()
    assert summary.exit_status == 0 and summary.rows_in == len(kept) + len(dropped)
    assert summary.dropped == Counter(row["reason"] for row in dropped)
    keys = {row["page_key"] for row in kept}
    assert len(keys) == len(kept) == summary.rows_out
    assert {row["duplicate_of"] for row in dropped} - {None} <= keys
    gone = [
        (short(row["page_key"]), row["reason"], *map(short, filter(None, [row["duplicate_of"]]))) for row in dropped
    ]
    return {short(row["page_key"]): row["text"] for row in kept}, sorted(gone)


def short(key):
    return key.removeprefix(SITE)


def prose(seed, words=300):
    chance = random.Random(seed)
    return " ".join("".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(2, 8))) for _ in range(words))
