"""What lies beside the pages: it neither stops the run nor becomes a page, and if it holds pages it is named."""

import glob
import gzip
import json
import os

import pytest

from htmlmill import UsageError
from jobs import assert_complete, command, json_lines, run, texts, warc_record, write, write_table, zip_of

pytestmark = pytest.mark.usefixtures("here")
PAGE = "<!DOCTYPE html><html><p>{}"
ARC = b"filedesc://a.arc 0.0.0.0 20240506 text/plain 9\n1 0 x\n\nhttp://a.example/ 0.0.0.0 2024 text/html 9\n<html>arc"


def test_a_page_is_one_whatever_its_name_ends_in():
    names = ["Node.js", "File:Map.png", "README.md", "package.json", "Backup.zip", "Data.csv", "x.js?action=edit"]
    for name in names:
        write(f"in/wiki/{name}", PAGE.format(name))
    write("in/README.md", "<p align=center>A readme")
    write("in/a.html.orig", PAGE.format("a copy"))
    assert run().skipped == {"other file": 2}
    assert texts() == sorted(names)


def test_a_sites_own_data_gives_no_rows_and_no_message():
    data = {
        "manifest.json": '{\n "name": "x"\n}',
        "comments.json": json.dumps([{"id": 1, "body": "<p>A comment"}]),
        "oembed.json": json.dumps({"html": "<iframe src=x></iframe>"}),
        "api/posts?page=1": json.dumps([{"content": "<p>A post"}]),
        "broken.json": "callback({a: '<b>'})",
        "empty.json": "[]",
        "numbers.json": "[1, 2]",
        "prices.csv": "item,content\ntea,100 g\n",
        "plot.jl": 'println("<html>")',
        "report.docx": zip_of({"a.xhtml": PAGE}),
        "gone.zip": "Not found",
        "source.7z": b"7z\xbc\xaf\x27\x1c",
        "index.html.br": b"\x1b\0",
    }
    for name, content in (data | {"index.html": "<p>a"}).items():
        write(f"in/example.org/{name}", content)
    for _ in range(2):
        summary = run()
        assert (summary.errors(), summary.skipped.total(), summary.rows) == ([], len(data), 1)


def test_tables_of_pages_among_page_files_are_read():
    write("in/example.org/a.html", "<p>a")
    write("in/example.org/dump.json", json.dumps([{"body": PAGE.format("b")}]))
    write("in/c.csv", "url,html\nx,c\n")
    write("in/d.jl", json_lines({"content": "<p>d"}))
    write("in/comments.json", json_lines({"body": "plain words"}))
    assert run().skipped == {"table without HTML": 1}
    assert texts() == ["a", "b", "c", "d"]


@pytest.mark.parametrize("parts", [1, 3])
def test_an_index_beside_archives_or_tables_does_not_stop_the_run(parts):
    write("in/a.warc", warc_record(b"<p>a"))
    write("in/pages.jsonl", json_lines({"format": "json-pages-1.0"}, {"url": "x", "text": "a"}))
    write("in/stats.json", '{"pages": 1}')
    for word in "bcde":
        write(f"in/part-{word}.json", json_lines({"html": PAGE.format(word)}))
    for part in range(parts):
        assert run(shard=(part, parts), executor="inline").errors() == []
    assert run(glob.glob("in/*"), "named", executor="inline").rows == 5
    assert_complete()
    assert texts() == list("abcde")


def test_one_file_of_a_data_set_that_lacks_the_column_still_stops_the_run():
    write("in/a.jsonl", json_lines({"html": "<p>a"}))
    write("in/b.jsonl", json_lines({"page": "b"}))
    write("in/about.json", "{}")
    with pytest.raises(UsageError, match=r"b\.jsonl has no column of HTML"):
        run()


@pytest.mark.parametrize(
    ("name", "content", "status", "message"),
    [
        ("a.warc.gz.open", gzip.compress(warc_record(b"<p>b")), 0, "still being written"),
        ("a.jsonl.part", json_lines({"html": "<p>b"}), 0, "still being written"),
        ("a.arc.gz", gzip.compress(ARC), 1, "an ARC archive, which htmlmill does not read; convert it"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c", 0, "a 7-Zip archive"),
        ("000000_0", b"ORC\x11\0\0", 0, "an ORC table"),
        ("a.json.snappy", b"\0\0", 0, "compressed as .snappy"),
        ("a.csv", "id,page\n1,<p>b", 0, "--html-column"),
        ("a.json", json.dumps({"export": [{"html": "<p>b"}]}), 0, "--html-column"),
        ("_2024/a.jsonl", json_lines({"html": "<p>b"}), 0, "name that folder as an input"),
    ],
)
def test_a_file_that_may_hold_pages_is_named_even_in_a_quiet_run(name, content, status, message):
    write(f"in/{name}", content)
    assert message in command("run in -o out --quiet", status=2).stderr
    write("in/b.warc", warc_record(b"<p>a"))
    for _ in range(2):
        errors = command("run in -o out --quiet", status=status).stderr
        assert f"in/{name}: " in errors and message in errors
    assert run(exclude=os.path.basename(name), executor="inline").errors() == []
    assert texts() == ["a"]


@pytest.mark.parametrize("ruin", [b"\x1f\x8b\x08 broken", bytes(500), b'{"url": "cut'])
@pytest.mark.parametrize("suffix", ["json.gz", "zip"])
def test_a_ruined_file_of_a_data_set_is_never_taken_for_other_data(suffix, ruin):
    write(f"in/a.{suffix}", zip_of({"a.html": "<p>a"}) if suffix == "zip" else json_lines({"html": "<p>a"}))
    write(f"in/b.{suffix}", ruin)
    write("in/urls.json", '["https://example.org/"]')
    assert [os.path.basename(name) for name in run(executor="inline").problems] == [f"b.{suffix}"]


def test_an_input_that_has_only_data_left_does_not_lose_its_rows():
    write("in/a.html", "<p>a")
    write("other/b.html", "<p>b")
    run(["in", "other"])
    os.remove("other/b.html")
    write("other/stats.json", '{"pages": 0}')
    run(["in", "other"], prune=True)
    assert texts() == ["a", "b"]


def test_bare_tables_are_found_whatever_lies_beside_them():
    write_table("in/000000_0", {"html": ["<p>a"]})
    write_table("in/_temporary/000000_0", {"html": ["<p>unfinished"]})
    write("in/about", PAGE.format("b" * 9000))
    write("in/crawl-1", warc_record(b"<p>c"))
    for converted in (3, 0):
        assert run().converted == converted
        assert texts() == ["a", "b" * 9000, "c"]


def test_the_frames_of_a_saved_page_are_no_pages():
    for name in (
        "A b.html",
        "A b_files/ad.html",
        "A b_files/ad_data/x.html",
        "c.htm",
        "c-Dateien/x",
        "my_files/d.html",
    ):
        write(f"in/{name}", PAGE.format(name))
    for inputs in ("in", [f"in/{name}" for name in os.listdir("in")]):
        assert run(inputs).skipped == {"part of a saved page": 3}
        assert texts() == ["A b.html", "c.htm", "my_files/d.html"]
    assert run("in/A b_files", "frames").rows == 2


def test_notes_beside_a_table_do_not_meet_its_columns():
    write_table("in/a.parquet", {"id": [1], "html": ["<p>a"]})
    for name in ("README", "MD5SUMS", "a.parquet.sha256"):
        write(f"in/{name}", "0cc175b9  a.parquet\n")
    write("in/pages.pkl", b"\x80\x05\x95\x10\x02\0\0\0\0\0\0\x8c\x06pandas\x94\x8c\tDataFrame")
    for _ in range(2):
        summary = run()
        assert (summary.skipped, texts()) == ({"other file": 4}, ["a"])
        assert ["pickle" in note for note in summary.left_out.values()] == [True]
