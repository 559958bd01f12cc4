"""`--drop-urls`, with lists as people keep them."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from corpus.nights import curate
from htmlmill import UsageError
from jobs import column, run, write

pytestmark = pytest.mark.usefixtures("here")


def dropped_by(listing, urls):
    write("list.txt", listing)
    pq.write_table(pa.table({"id": range(len(urls)), "url": urls, "text": urls}), "pages.parquet")
    summary = curate("pages.parquet", drop_urls="list.txt", dropped="dropped.parquet", max_shrink="100%")
    assert set(summary.dropped) <= {"listed_url"}
    return [urls[row_id] for row_id in column("id", "dropped.parquet")], summary.warnings


HOST = (
    "https://bad.org/ http://a.b.BAD.org:8080/x https://me:pw@www.bad.org./y bad.org/bare",
    "https://notbad.org/ https://bad.org.uk/ https://good.org/bad.org https://bad.org@good.org/x",
)
BLOG = (
    "https://a.org/blog http://www.a.org/Blog/1 https://a.org/blog?p=2 https://a.org:81/blog/a https://a.org/x/../blog/3",
    "https://a.org/ "
    "https://a.org/blog-2 https://a.org/blogger https://a.org/x/blog https://b.a.org/blog https://a.org.uk/blog",
)
BOOKS = "https://bücher.example/a https://www.xn--bcher-kva.example/b", "https://bucher.example/"
CASES = {
    **dict.fromkeys(
        [
            *("bad.org", "\ufeffBAD.Org\r\n", "  bad.org.\t# spam", ".bad.org", '"bad.org",', "x.net\rbad.org\r"),
            *("0.0.0.0 bad.org", "127.0.0.1\t x.net bad.org#why", "127.0.0.1 localhost\n::1 ip6-loopback\n:: bad.org"),
            *("||bad.org^", "[Adblock Plus 2.0]\n! good.org\n||bad.org^$all\ngood.org##.ad\n||good.org^$script"),
            *("# good.org\n; good.org\n// good.org\n\nbad.org", "x.net\n\ufeffbad.org"),
        ],
        HOST,
    ),
    **dict.fromkeys(
        ["a.org/blog", "HTTPS://WWW.A.ORG/BLOG", "http://a.org:80/blog#top", "a.org/%62log # old"],
        BLOG,
    ),
    **dict.fromkeys(["bücher.example", "BÜCHER.example", "xn--bcher-kva.example", "0.0.0.0 bücher.example"], BOOKS),
    "www.a.org": ("https://a.org/1 https://www.a.org/2", "https://blog.a.org/"),
    "https://a.org": ("http://a.org https://www.a.org/2", "https://blog.a.org/ https://a.org.uk/"),
    "a.org:8080": ("http://a.org:8080/x", "http://a.org/x"),
    "a.org/item?id=12": ("https://a.org/item?id=12&x=1", "https://a.org/item?id=123 https://a.org/item"),
    "a.org/straße/": ("https://a.org/stra%C3%9Fe/1 https://a.org/straße/2", "https://a.org/strasse/"),
    "93.184.216.34\n[2a00::1]": ("http://93.184.216.34/a http://[2A00::1]:81/", "http://93.184.216.3/"),
    "*.a.org": ("https://b.a.org/ https://c.b.a.org/", "https://a.org/ https://x.org/b.a.org"),
    "*://*.a.org/*": ("https://b.a.org/x https://a.org/", "https://x.org/b.a.org/"),
    "*://*.a.org/b/*": ("https://x.a.org:81/b/c https://a.org/b/c", "https://a.org/c"),
    "*.pdf": ("https://a.org/f.pdf?x=1", "https://a.org/f.pdfs?x=1"),
    "*.ru\nxxx": ("https://a.ru/ https://b.xxx/", "https://a.org/whois/a.ru"),
    "ad*.a.org\nx?.b.org": ("https://ads.a.org/ https://1.ad.a.org/ https://x1.b.org/", "https://bad.a.org/"),
    "*/tag/*": ("https://a.org/tag/x https://a.org/b/TAG/", "https://a.org/tags/ https://tag.org/"),
    "*.pdf\n*casino*": ("https://a.org/x.PDF https://casino.org/ https://a.org/casinos", "https://a.org/x.pdf.html"),
    "*?replytocom=*": ("https://a.org/x?replytocom=1", "https://a.org/x"),
    "https://*.a.org/b": ("https://x.a.org/b/c", "https://x.org/y.a.org/b https://x.a.org/c"),
    "a.org/*/café/*": ("https://www.a.org/1/caf%C3%A9/2", "https://a.org/café/"),
    "a.org/*?utm_source=*\nb.org": ("https://b.org/", "https://a.org/x"),
    "||a.org^\n@@||ok.a.org^": ("https://a.org/", "https://ok.a.org/"),
    "||a.org^$third-party\n||b.org^$popup\n/c/*$3p\n||d.org^$~third-party\n||e.org^$script,document": (
        "https://d.org/ https://e.org/",
        "https://a.org/ https://b.org/ https://c.org/c/1",
    ),
    "||a.org^\n@@||a.org^$third-party\n@@|https://a.org/ok|": ("https://a.org/ https://a.org/ok/2", "https://a.org/ok"),
    "|https://a.org/|": ("https://A.org", "https://a.org/b http://a.org/ https://www.a.org/"),
    "|https://a.org/ad": ("https://a.org/ad https://a.org/adverts", "https://b.a.org/ad https://a.org/x/ad"),
    "||a.org/ads/": ("https://a.org/ads/1 http://b.a.org/ads/", "https://ba.org/ads/ https://a.org/x/ads/"),
    "||a.org/blog^": ("https://b.a.org/blog https://a.org:81/blog/a https://a.org/blog?p", "https://a.org/blog-2"),
    "||a.org/*.pdf|\n||ad*.b.org/x": ("https://a.org/1/f.pdf https://ads.b.org/x", "https://a.org/f.pdf?x"),
    "a.org/data?$top=1": ("https://a.org/data?$top=1", "https://a.org/data"),
}


@pytest.mark.parametrize("listing", CASES)
def test_a_line_covers_what_it_means_and_no_more(listing):
    listed, others = map(str.split, CASES[listing])
    assert dropped_by(listing, listed + others) == (listed, [])


@pytest.mark.parametrize("listing", ["", "# Nothing yet\n"])
def test_an_empty_list_is_named(listing):
    dropped, [warning] = dropped_by(listing, ["https://a.org/"])
    assert not dropped and "list.txt is empty" in warning


def test_a_long_packed_list_with_many_globs():
    lines = [f"0.0.0.0 host-{number}.example" for number in range(400_000)] + [
        f"*/word-{number}/*" for number in range(250)
    ]
    urls = [f"https://a.host-{number}.example/" for number in (0, 200_000, 399_999)] + ["https://a.org/word-249/"]
    packed = gzip.compress("\n".join([*lines, "what is this"]).encode(), 1)
    dropped, [warning] = dropped_by(packed, [*urls, "https://host-400000.example/"])
    assert dropped == urls and "line 400,251; the rest" in warning


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<!DOCTYPE html>\n<title>404 Not Found</title>", "no host, URL or glob on line 1 and 1 later one"),
        ("bad.org,spam\nworse.org,spam", "no host, URL or glob on line 1"),
        ("93.184.216.0/24", "no host, URL or glob on line 1"),
        ("*", "no host, URL or glob on line 1"),
        ("bad.org".encode("utf-16"), "save it as UTF-8"),
        (gzip.compress(b"bad.org\n" * 99)[:-9], "cut short"),
    ],
)
def test_a_file_that_is_no_list_stops_the_job(content, message):
    with pytest.raises(UsageError, match=message):
        dropped_by(content, ["https://bad.org/"])
    assert not os.path.exists("corpus")


def test_several_lists_cover_a_mirror_and_the_corpus_ends_up_newer_than_they():
    for host in "abc":
        write(f"mirror/{host}.org/index.html", f"<p>{host}")
    run("mirror", "rows", executor="inline")
    write("one.txt", "a.org"), write("two.txt", "b.org")
    command = [sys.executable, "-m", "htmlmill", "curate", "rows", "-o", "corpus"]
    for _ in range(2):
        Path("two.txt").touch()
        subprocess.run([*command, "--drop-urls", "one.txt", "--drop-urls", "two.txt"], check=True)
        assert column("text", "corpus") == ["c"] and os.path.getmtime("corpus") >= os.path.getmtime("two.txt")
    with pytest.raises(UsageError, match=r"cannot read none\.txt"):
        curate(drop_urls="none.txt")
