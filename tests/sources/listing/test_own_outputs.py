"""`run .` in a folder that also holds what htmlmill wrote."""

import gzip
import shutil
from pathlib import Path

import pytest

import htmlmill
from jobs import column, command, json_lines, run, snapshot, texts, write, zip_of

pytestmark = pytest.mark.usefixtures("here")
CORPORA = ["corpus", "corpus.parquet", "corpus.ndjson", "corpus.json.gz", "corpus.jsonl.zst", "corpus.jsonl"]


@pytest.mark.parametrize("settings", [{}, {"html": False, "carry": ""}], ids=str)
@pytest.mark.parametrize("with_pages", [False, True])
def test_no_output_is_read_as_pages(with_pages, settings):
    def crawl(*words):
        pages = ({"id": str(at) if with_pages else at, "html": f"<p>{word}"} for at, word in enumerate(words))
        write("crawl.jsonl", json_lines(*pages))
        return run(".", "rows", **settings)

    expected = [write("a.html", "<p>a").stem] if with_pages else []
    crawl("one", "one", "two")
    for name in CORPORA:
        htmlmill.curate("rows", name, dropped="dropped.parquet", quiet=True)
    htmlmill.diff("corpus", "corpus.jsonl", "changes.parquet", quiet=True)
    command("report rows --html monday.html")
    shutil.copy("corpus.jsonl", "without-receipt.jsonl")
    write("old/report.html.gz", gzip.compress(Path("monday.html").read_bytes()))
    summary = crawl("one", "three", "two")
    assert (summary.exit_status, summary.left_out, summary.skipped["output of htmlmill"]) == (0, {}, len(CORPORA) + 5)
    assert texts("rows") == [*expected, "one", "three", "two"] and (with_pages or column("id", "rows") == [0, 1, 2])
    before = snapshot("rows")
    assert run(".", "rows", **settings).converted == 0 and snapshot("rows") == before


def test_an_output_that_is_named_is_read():
    run(write("a.html", "<p>a"), "rows")
    htmlmill.curate("rows", "corpus.jsonl", quiet=True)
    command("report rows --html report.html")
    write("site.zip", zip_of({"b.html": b"<p>b", "report.html": Path("report.html").read_bytes()}))
    assert run(["corpus.jsonl", "report.html", "site.zip"]).rows == 3


def test_a_report_of_an_earlier_release_is_known_by_its_head():
    head = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>htmlmill report</title>"""
    write("in/report.html", f"{head}<body>Good")
    write("in/about.html", "<title>An htmlmill report</title><p>a")
    assert run().skipped == {"output of htmlmill": 1} and texts() == ["a"]
