"""Outputs that earlier releases stored, and the inputs that they were made from.

format_1/ is from release 0.1.0 (commit 15d4c78) and format_2/ from 0.2.0 (commit 6d0d2ff). In both, `rows` and
`rows.parquet` are `htmlmill run crawl` on `write_inputs`. Release 0.2.0 made these as well:

    corpus, corpus.jsonl   `curate rows`
    changes.parquet        `diff` from an empty corpus to that one
    lost, lost.parquet     `run crawl` on `write_three_pages`, and again with --sections after b.html was deleted
    twice                  the same, but with the first run by 0.1.0 and the second without --sections

format_3/ is from 0.3.0 (commit a23fc67). It has the first two of those too, and:

    chunks, chunks.jsonl   `chunk corpus`
    changes.parquet        `diff` from nothing to the chunks
    crawlers/              `run` with and without the HTML, on exports of Firecrawl, Apify and Crawl4AI
"""

import shutil
from decimal import Decimal
from pathlib import Path

from jobs import json_lines, warc_record, write, write_table

RELEASES = ["format_1", "format_2", "format_3"]


def copy_stored(release):
    shutil.copytree(Path(__file__).with_name(release), ".", dirs_exist_ok=True)


def write_inputs():
    write("crawl/a.example/one.html", "<title>One</title><p>First page")
    write("crawl/a.example/two.html", "<meta charset=koi8-r><p>Вторая страница".encode("koi8-r"))
    write("crawl/w.warc", warc_record(b"<p>Archived") + warc_record(b"<p>Gone", number=1, status="404 Not Found"))
    write("crawl/j.jsonl", json_lines({"id": 123456789012, "html": "<p>Line", "n": 3, "tags": ["x"], "robots": "mine"}))
    columns = {"html": ["<p>Row", "%PDF-1.4"], "n": [0.5, None], "price": [Decimal("19.99"), None], "byline": [1, 2]}
    write_table("crawl/t.parquet", columns)


def write_three_pages():
    for name in "abc":
        write(f"crawl/{name}.html", f"<h1>Page {name}</h1>")
