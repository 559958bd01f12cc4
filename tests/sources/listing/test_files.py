import gzip
import os

import pyarrow as pa
import pytest

from faults import forbid
from htmlmill.sources.html import looks_like_html
from htmlmill.urls.mirrors import mirror_host
from jobs import column, command, json_lines, rows, run, texts, warc_record, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")


def test_a_mirror_gives_its_pages_and_counts_the_rest():
    pages = ["A.HTML", "b.Htm", "c.xhtml", "about", "index.php?id=3", "d.html?x=a.png", "v1.2", "_static/e f.html"]
    for name in pages:
        write(f"in/Example.ORG/{name}", f"<!DOCTYPE html><p>{name}")
    write("in/Example.ORG/g.html.gz", gzip.compress(b"<p>gzip"))
    write("in/Example.ORG/h.HTML.ZST", pa.compress(b"<p>zstd", "zstd", asbytes=True))
    write("in/Example.ORG/sent-compressed.html", gzip.compress(b"<p>unnamed gzip"))
    for name in ("logo.PNG", "site.css?v=2", "app.js", "photo?id=3", "._A.HTML", ".git/x.html", "README"):
        write(f"in/Example.ORG/{name}", b"\x89PNG")
    write("in/Example.ORG/prices.jsonl", json_lines({"price": 1}))
    os.mkfifo("in/pipe.html")
    summary = run()
    assert texts() == sorted([*pages, "gzip", "zstd", "unnamed gzip"])
    assert set(column("domain")) == {"example.org"}
    assert summary.skipped == {
        **dict.fromkeys(["image", "style sheet", "script", "hidden file", "table without HTML"], 1),
        "other file": 2,
        "broken link or special file": 1,
    }
    assert summary.exit_status == 0 and run().converted == 0


def test_names_that_are_not_utf8_get_distinct_ids():
    for name in (b"caf\xe9", b"caf\xe8", b"caf\\xe9", "café".encode()):
        write(os.fsdecode(b"in/" + name + b".html"), "<p>x")
    write(os.fsdecode(b"in/\xff.jsonl"), json_lines({"html": "<p>x"}))
    output = os.fsdecode(b"out\xff")
    run("in", output)
    assert run("in", output).converted == 0
    os.rename(output, "out")
    names = ["caf\\xe9.html", "caf\\xe8.html", "caf\\\\xe9.html", "café.html", "\\xff.jsonl#0"]
    assert sorted(column("id")) == sorted(f"in/{name}" for name in names)


def test_links_and_loops_give_each_page_once():
    write("in/site/a.html", "<p>a")
    write("outside/b.html", "<p>b")
    write("neighbour/c.html", "<p>not an input")
    for link, target in {"site/up": "..", "top": "..", "alias": "site", "self": "self", "b": "../outside"}.items():
        os.symlink(target, f"in/{link}")
    os.symlink("site/a.html", "in/index.html")
    assert run().exit_status == 0
    assert [row["id"] for row in rows()] == ["in/b/b.html", "in/site/a.html"]


def test_outputs_inside_the_input_are_not_read():
    expected = write_pages(count=3)
    for output in ("in/first", "in/first", "in/second", "in/third.parquet", "in/third.parquet", "in/first"):
        run("in", output)
        assert texts(output) == expected
    run("in/first", "again", format="markdown")  # Named as the input, an output is one.
    assert texts("again") == expected


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("in/*.html", ["a"]), ("in/**/*.html", ["a", "b", "c"]), ("in/s?/*.htm*", ["b"]), ("in/[s]*", ["b", "c"])],
)
def test_globs(pattern, expected):
    for name in ("a.html", "s1/b.html", "s1/deep/c.html"):
        write(f"in/{name}", f"<p>{name[-6]}")
    run(pattern)
    assert texts() == expected


def test_a_shell_glob_may_bring_files_that_are_no_pages():
    write("a.html", "<p>a")
    write("logo.png", b"\x89PNG")
    write("styles/site.css", "p {}")
    assert run(["a.html", "logo.png", "styles"]).skipped.total() == 2
    assert texts() == ["a"]


def test_a_name_with_wildcards_that_exists_is_taken_literally():
    write("in[1]/a?.html", "<p>a")
    write("in[1]/ab.html", "<p>b")
    run("in[1]/a?.html")
    assert texts() == ["a"]


def test_large_and_broken_files_get_their_rows():
    write("in/big.html", "<p>" + "x" * 2_000_000)
    write("in/bomb.html.gz", gzip.compress(b"<p>" + bytes(100_000)) + b"\x1f\x8b\x08 never reached")
    write("in/cut.html.gz", gzip.compress(b"<p>" + os.urandom(999))[:500])
    write("in/film", bytes(2_000_000))
    write("in/zero.html", "")
    summary = run(max_page_bytes="20KB")
    assert column("status") == ["too_large", "too_large", "error", "empty"]
    assert [os.path.basename(name) for name in summary.problems] == ["cut.html.gz"]


def test_the_same_pages_in_every_kind_of_input_give_the_same_text():
    pages = {
        "utf-8": "<title>t</title><h1>Grüße</h1><ul><li>一<li>二</ul>",
        "cp1251": '<meta charset="windows-1251"><p>Съешь ещё этих мягких булок</p>',
        "shift_jis": '<meta charset="shift_jis"><pre>日本語の\r\n ページです</pre>',
    }
    raw = [page.encode(encoding) for encoding, page in pages.items()]
    for number, page in enumerate(raw):
        write(f"in/{number}.html", page)
    write_table("in.parquet", {"html": raw})
    write("in.jsonl", json_lines(*({"html": page} for page in pages.values())))
    write("in.warc", b"".join(warc_record(page, number=number) for number, page in enumerate(raw)))
    for name in ("in", "in.parquet", "in.jsonl", "in.warc"):
        run(name, f"{name}-out")
        assert column("html_content", f"{name}-out") == list(pages.values())
        assert column("text", f"{name}-out") == column("text", "in-out")


@pytest.mark.parametrize(
    ("folders", "host"),
    [
        ("crawl/WWW.Example.com:8080/v1.2/jquery.ui", "www.example.com"),
        ("my.crawl/example.de", "example.de"),
        ("crawl/xn--e1afmkfd.xn--p1ai", "xn--e1afmkfd.xn--p1ai"),
        ("crawl/192.0.2.1", "192.0.2.1"),
        ("pages.old/2024.01.02/index.php/v1.2", None),
    ],
)
def test_host_named_folders(folders, host):
    assert mirror_host(folders) == host


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (b"\xef\xbb\xbf\r\n<HTML>", True),
        (b"<?xml version='1.0'?>\n<!-- a -->\n<!DOCTYPE html PUBLIC>", True),
        (b"<!doctypehtml><title>minified</title>", True),
        ("<html lang=en>".encode("utf-16"), True),
        (b"Warning: no database in index.php\n<!doctype html>", True),
        (b"<?xml version='1.0'?><rss><title>feed</title>", False),
        (b"<svg xmlns='http://www.w3.org/2000/svg'>", False),
        (b"document.write('<html>')", False),
        (b"<!--" * 4000, False),
    ],
)
def test_sniffing(head, expected):
    assert looks_like_html(head) == expected


@pytest.mark.parametrize("inputs", ["in/*", ["in/2024", "other"], ["other", "in"]])
def test_a_folder_that_a_glob_or_another_input_reaches_through_a_link_is_read_once(inputs):
    expected = write_pages("in/2024", 2)
    os.symlink("2024", "in/latest")
    os.mkdir("other")
    os.symlink("../in/2024", "other/again")
    assert run(inputs).skipped == {"link to another input": 2}
    assert texts() == expected
    assert all("2024/" in source for source in column("source"))


def test_a_query_that_ends_like_a_table_does_not_make_one():
    write("in/view.php?file=a.parquet", "<p>page")
    write("in/get?file=a.warc", warc_record(b"<p>record"))
    assert run().complete
    assert texts() == ["page", "record"]


def test_unfinished_tables_and_an_editors_lock_are_no_inputs():
    write("in/a.html", "<p>a")
    os.symlink("user@host.1", "in/.#a.html")
    write_table("in/.draft.parquet", {"html": ["<p>draft"]})
    assert run().complete
    assert texts() == ["a"]


def test_an_unreadable_file_among_bare_parquet_files_fails_alone(inject):
    for name in ("free", "locked"):
        write_table(f"in/{name}", {"html": [f"<p>{name}"]})
    inject(forbid("in/locked"))
    assert "in/locked: Permission denied" in command("run in -o out", status=1).stderr
    assert texts() == ["free"]
