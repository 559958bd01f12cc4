"""Outputs that release 0.1.0 (commit 15d4c78) wrote from `write_inputs`, as a folder and as one file."""

import os
import shutil
from decimal import Decimal
from pathlib import Path

import pytest

from jobs import command, json_lines, rows, run, warc_record, write, write_table

pytestmark = pytest.mark.usefixtures("here")
STORED = Path(__file__).with_name("format_1")


def write_inputs():
    write("crawl/a.example/one.html", "<title>One</title><p>First page")
    write("crawl/a.example/two.html", "<meta charset=koi8-r><p>Вторая страница".encode("koi8-r"))
    write("crawl/w.warc", warc_record(b"<p>Archived") + warc_record(b"<p>Gone", number=1, status="404 Not Found"))
    write("crawl/j.jsonl", json_lines({"id": 123456789012, "html": "<p>Line", "n": 3, "tags": ["x"], "robots": "mine"}))
    columns = {"html": ["<p>Row", "%PDF-1.4"], "n": [0.5, None], "price": [Decimal("19.99"), None], "byline": [1, 2]}
    write_table("crawl/t.parquet", columns)


@pytest.fixture(params=["rows", "rows.parquet"])
def stored(request):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    return request.param


def test_it_is_read(stored):
    assert "7 rows" in command(f"report {stored}").stdout


def test_it_is_brought_up_to_date(stored):
    write_inputs()
    summary = run("crawl", stored)
    assert (summary.converted, summary.kept, summary.complete) == (7, 0, True)
    run("crawl", "fresh")
    assert rows(stored) == rows("fresh")
    assert run("crawl", stored).converted == 0


def test_rows_whose_source_is_gone_stay_whole(stored):
    before = rows(stored)
    write("crawl/a.example/one.html", "<p>Changed")
    write("crawl/new.jsonl", json_lines({"id": "zz", "html": "<p>New", "extra": True}))
    assert run("crawl", stored).kept == 6
    after = {row["id"]: row for row in rows(stored)}
    assert after.pop("crawl/a.example/one.html")["text"] == "Changed" and after.pop("zz")["extra"]
    for old in before:
        if new := after.pop(old["id"], None):
            assert {name: new.get(f"input_{name}", new[name]) for name in old} == old
            assert (new["robots"], new["text_hash"]) == (None, None)
    assert after == {} and len(rows(stored)) == 8
    os.remove("crawl/new.jsonl")
    assert run("crawl", stored).kept == 7
