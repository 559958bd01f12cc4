"""convert() and convert_batch()."""

import copy
import gzip
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from random import Random

import pyarrow as pa
import pytest

import htmlmill
from random_pages import well_formed

URLS = {
    "https://example.org/a": "example.org",
    "http://example.org": "example.org",
    " HTTPS://user:pass@Example.ORG.:8080/a?b=http://c.d ": "example.org",
    "https://example.org@other.example/": "other.example",
    "//example.org/a": "example.org",
    "www.example.org/a": "www.example.org",
    "http://[::1]:80/": "[::1]",
    "https://пример.рф/": "пример.рф",
    "about.html": None,
    "/a/b": None,
    "file:///a.html": None,
    "": None,
    None: None,
}
NOT_PAGES = [
    (None, "empty"),
    (b"", "empty"),
    (b" \r\n", "empty"),
    (b"<script>render()</script>", "empty"),
    (b"%PDF-1.4\n1 0 obj", "not_html"),
    (b"\x89PNG\r\n\x1a\n", "not_html"),
    (b"\xff\xd8\xff\xe0", "not_html"),
    (gzip.compress(b"<p>a"), "not_html"),
    (b"RIFF\x24\0\0\0WEBPVP8 \x18\0\0\0", "not_html"),
    (Random(1).randbytes(5000), "not_html"),
    (bytes(5000), "not_html"),
    (b"<p>" + b"a" * 20_000, "too_large"),
]


def test_a_page_keeps_its_html_and_gives_its_text():
    page = htmlmill.convert(b"<div>Text</div>")
    assert (page.html_content, page.text, page.status, page.error) == ("<div>Text</div>", "Text", "ok", None)
    assert htmlmill.convert(bytearray(b"<div>Text</div>"), no_html=True).html_content is None


@pytest.mark.parametrize("url", URLS)
def test_domain(url):
    assert htmlmill.convert("a", url=url).domain == URLS[url]


def test_links_resolve_against_a_url_without_a_scheme():
    assert htmlmill.convert("<a href=c>a</a>", url="example.org/b/", links=True).text == "[a](http://example.org/b/c)"


@pytest.mark.parametrize(("html", "status"), NOT_PAGES, ids=range(len(NOT_PAGES)))
def test_what_is_not_a_page_gets_a_status_and_a_cause(html, status):
    page = htmlmill.convert(html, max_page_bytes="10KB")
    assert page.status == status
    assert page.error
    assert not page.text


def test_a_compressed_page_is_named_so():
    assert "gzip" in htmlmill.convert(gzip.compress(b"<p>a")).error


@pytest.mark.parametrize("html", ["<p>Привет, мир".encode("utf-16"), b"\0" * 50 + b"<html><p>Padded", b"Just text"])
def test_odd_pages_are_not_taken_for_binary(html):
    assert htmlmill.convert(html).status == "ok"


@pytest.mark.parametrize(
    "options",
    [{}, {"format": "markdown"}, {"content": "main"}, {"domains": {"example.org": {"drop": "p"}}}, {"no_html": True}],
)
@pytest.mark.parametrize("arrow_type", [pa.binary(), pa.large_string()])
def test_a_batch_gives_the_rows_that_single_pages_do(options, arrow_type):
    random = Random(4)
    pages = [well_formed(random) for _ in range(150)] + ["\ufeff<p>BOM", "", None, "%PDF-1.4"]
    if arrow_type == pa.binary():
        pages = [page and page.encode() for page in pages] + [html for html, _ in NOT_PAGES] + [b"<p>caf\xe9 noir"]
        pages = [b"" if page == "" else page for page in pages]
    random.shuffle(pages)
    urls = random.choices(list(URLS), k=len(pages))
    options = {"max_page_bytes": 10_000, **options}
    rows = htmlmill.convert_batch(pa.record_batch({"html": pa.array(pages, arrow_type), "url": urls})[3:], **options)
    rows.validate(full=True)
    for row, html, url in zip(rows.drop_columns(["id", "source"]).to_pylist(), pages[3:], urls[3:], strict=True):
        assert dict.fromkeys(["html_content", "sections", "outlinks"]) | row == asdict(
            htmlmill.convert(html, url=url, **options)
        )


def test_html_content_shares_the_inputs_bytes():
    html = pa.array([b"<p>a", None, "<p>é".encode()])
    rows = htmlmill.convert_batch(pa.record_batch({"html": html}))
    assert rows["html_content"].buffers()[2].address == html.buffers()[2].address


def test_html_names_the_option_or_else_the_page():
    assert htmlmill.convert("<p>a", html=False).html_content is None
    assert htmlmill.convert(html="<p>a").html_content == "<p>a"
    with pytest.raises(TypeError, match="needs a page"):
        htmlmill.convert(html=False)


def test_a_config_file_serves_too_and_keywords_beat_it(tmp_path):
    (config := tmp_path / "c.toml").write_text('format = "markdown"\nhtml = false')
    page = htmlmill.convert("<h1>a", config=config, html=True)
    assert (page.text, page.html_content) == ("# a", "<h1>a")
    rows = htmlmill.convert_batch(pa.record_batch({"html": ["<h1>a"]}), config=str(config))
    assert rows["text"].to_pylist() == ["# a"] and "html_content" not in rows.schema.names


def test_a_page_has_a_short_repr_and_survives_pickling():
    page = htmlmill.convert("<title>T</title><p>" + "wörd " * 100_000)
    assert len(repr(page)) < 600 and "title='T'" in repr(page) and "text='wörd" in repr(page)
    assert pickle.loads(pickle.dumps(page)) == page


def test_columns_that_would_overflow_an_array_lose_no_row(monkeypatch):
    pages = pa.table({"id": range(50), "html": [f"<p>{number} {'x' * 100}" for number in range(50)]})
    expected = htmlmill.convert_batch(pages)
    monkeypatch.setattr("htmlmill.rows.batch.FULL_BYTES", 1000)
    table, batch = htmlmill.convert_batch(pages), htmlmill.convert_batch(pages.to_batches()[0])
    assert table.equals(expected) and table["text"].num_chunks > 4
    assert batch.to_pylist() == expected.to_pylist() and batch["text"].type == pa.large_string()


def test_a_page_is_decoded_alike_wherever_the_batches_are_cut():
    pages = ["<meta charset=iso-8859-2><p>Žluťoučký kůň úpěl ďábelské ódy", "<p>č"]
    batch = pa.record_batch(
        {"url": ["https://example.org/"] * 2, "html": [page.encode("iso-8859-2") for page in pages]}
    )
    assert htmlmill.convert_batch(batch)[1:].equals(htmlmill.convert_batch(batch[1:]))


def test_threads_do_not_share_a_converter():
    pages = [f"<p>Привет, как дела {number}".encode("cp1251") for number in range(400)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(htmlmill.convert, pages)) == list(map(htmlmill.convert, pages))


def test_fields_that_are_made_on_use_behave_as_any_other():
    def fresh():
        return htmlmill.convert("<p>Der Hafen ist heute wegen des Sturms geschlossen.".encode("cp1252"))

    assert (vars(fresh())["text_language"], vars(fresh())["html_content"][:6]) == ("de", "<p>Der")
    assert vars(fresh()) == asdict(fresh())
    assert pickle.loads(pickle.dumps(fresh())) == copy.copy(fresh()) == fresh()
    page = fresh()
    page.text, page.text_language = "other", "xx"
    assert (page.text_words, page.text_language, hasattr(page, "texts")) == (8, "xx", False)


def test_a_batch_is_its_own_whatever_the_last_one_was():
    """Short columns are shared between batches, and answers about robots and URLs are remembered."""
    pages = [
        "<meta name=robots content=noai><html lang=de><p><a href>a</a>",
        "<html lang=en><p><a href>b</a>",
        "",
        None,
    ]
    urls = [f"https://example.org/?{query}" for query in ("page=2", "page=2&api_key=k", "a=b;passwd=k", "x=passwd=k")]
    random, batches = Random(1), []
    for _ in range(200):
        given = [(random.choice(pages), random.choice(urls)) for _ in range(random.randrange(3))]
        columns = [pa.array([entry[place] for entry in given], pa.string()) for place in range(2)]
        batches.append((given, htmlmill.convert_batch(pa.record_batch(columns, ["html", "url"]), links=True)))
    for given, batch in batches:
        for (html, url), row in zip(given, batch.to_pylist(), strict=True):
            page = htmlmill.convert(html, url=url, links=True)
            assert all(row[name] == value for name, value in vars(page).items() if name in row)
            assert "api_key" not in (row["text"] or "") and ";passwd" not in (row["text"] or "")
            (page.robots or []).append("changed")
            assert row["robots"] == (["noai"] if html == pages[0] else None)
