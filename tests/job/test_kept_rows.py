"""Rows whose source has gone follow new settings."""

import shutil

import pytest

import htmlmill
from jobs import assert_complete, json_lines, rows, run, snapshot, warc_record, write

pytestmark = pytest.mark.usefixtures("here")
PAGE = "<title>Mühle</title><nav><a href=/>Home</a></nav><main><h1>Die Mühle {}</h1><p>See <a href=map>the map</a>."


def write_crawl():
    write("in/mirror/farm.example/a.html", PAGE.format(1).encode("cp1252"))
    write("in/mirror/farm.example/b.html", "%PDF-1.7")
    tagged = warc_record(PAGE.format(2).encode(), "Content-Type: text/html", "X-Robots-Tag: noai")
    write("in/night.warc", tagged + warc_record(b"<p>Sorry", status="404 Gone", number=1))
    write("in/dump.jsonl", json_lines({"id": "7", "url": "https://b.example/x/", "html": PAGE.format(3), "n": 1}))


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize(
    "settings", [{"content": "main", "format": "markdown"}, {"domains": {"b.example": {"drop": "h1"}}}, {"html": False}]
)
def test_they_end_as_a_fresh_run_would_make_them(output, settings):
    write_crawl(), write("in/new.html", "<p>New")
    run("in", output, max_failed=1), run("in", "fresh", max_failed=1, **settings)
    shutil.rmtree("in"), write("in/new.html", "<p>New")
    assert run("in", output, max_failed=1, **settings).exit_status == 0
    assert rows(output) == rows("fresh")
    files = snapshot(output)
    assert run("in", output, max_failed=1, **settings).converted == 0 and snapshot(output) == files
    write_crawl()
    assert run("in", output, max_failed=1, **settings).exit_status == 0 and rows(output) == rows("fresh")
    output == "out" and assert_complete()


@pytest.mark.parametrize(("first", "then"), [({"html": False}, {"format": "markdown"}), ({}, {"encoding": "koi8-r"})])
def test_what_needs_the_source_is_refused(first, then):
    write_crawl(), run(max_failed=1, **first)
    shutil.rmtree("in"), write("in/new.html", "<p>New")
    before = snapshot()
    with pytest.raises(htmlmill.UsageError, match="other settings"):
        run(**first | then)
    assert snapshot() == before
