import html
import re

import pyarrow as pa
import pytest
from markdown_it import MarkdownIt

import htmlmill
from jobs import column, run, write_table

HOMEWORK = "Homework 3\n\nShow that if a<b then f(a) is smaller.\nDue Friday."
TEXTS = [
    HOMEWORK,
    "if a<b and c>d then stop",
    "#include <stdio.h>\n\nint main() {\n\treturn a<b && c>d;\n}",
    'def bold(text):\n    return "<b>" + text + "</b>"',
    "From: Ada <ada@example.org>\nSubject: Tags\n\nUse <br> for a line end.\n\n> Or <p>?\n\nAda",
    "<ada> is the tide in?\n<bo> not yet",
    "<?php\necho 1;\n?>",
    "09:30 GET /a?b=1&copy=2\n09:31 GET /a?b=1&amp;c=2\n09:32 unexpected <title> tag\n09:33 done\n09:34 done",
    "# Tides\n\n* one\n\n```\n<script>x</script>\n```\n\n[a](b)\n\nDay    High\nMon    6\nTue    7",
]
SETTINGS = [
    {},
    {"content": "main"},
    {"engine": "elements"},
    {"keep": "article"},
    {"drop": "pre, body, p:last-child"},
]


@pytest.mark.parametrize("content_type", [None, "text/plain; charset=utf-8", "application/octet-stream"])
@pytest.mark.parametrize("source", TEXTS, ids=range(len(TEXTS)))
def test_a_text_keeps_every_line_and_word(source, content_type):
    for settings in SETTINGS:
        page = htmlmill.convert(source.encode(), content_type=content_type, **settings)
        assert (page.text, page.page_kind, page.status, page.text_share) == (source, "plain_text", "ok", 1)


@pytest.mark.parametrize("source", TEXTS, ids=range(len(TEXTS)))
def test_in_markdown_it_stays_text(source):
    rendered = MarkdownIt().render(htmlmill.convert(source, format="markdown").text)
    shown = re.sub("</?(p|pre|code|br /)>", "", rendered)
    assert "<" not in shown
    assert html.unescape(shown).rstrip().split("\n") == [
        line for line in source.split("\n") if line or "<pre>" in rendered
    ]


@pytest.mark.parametrize(
    ("source", "content_type", "text"),
    [
        ("Hello <b>world</b>", None, "Hello world"),
        ("caf&eacute;", None, "café"),
        ("Crew:\nAda<br>\nBo<br>\nCy", None, "Crew: Ada\nBo\nCy"),
        (
            "Warning: no cache\n<html><body>\n" + "Tide\n" * 9 + "</body></html>",
            None,
            "Warning: no cache" + " Tide" * 9,
        ),
        ("<note>\nHigh\ntide\n</note>", None, "High tide"),
        ("\n<!-- old -->\n<!DOCTYPE html><p>High\ntide", "text/plain", "High tide"),
        ("<HTML><p>High\ntide", "text/plain", "High tide"),
        ("High\ntide\nat\n<b>six\ntoday", "text/html", "High tide at six today"),
    ],
    ids=range(8),
)
def test_markup_is_still_html(source, content_type, text):
    page = htmlmill.convert(source, content_type=content_type)
    assert (page.text, page.page_kind) == (text, "content")


def test_the_type_decides_a_doubt():
    assert htmlmill.convert("Hello <b>world</b>", content_type="text/plain").text == "Hello <b>world</b>"
    assert htmlmill.convert(HOMEWORK, content_type="text/html").text == HOMEWORK


def test_line_ends_controls_and_mojibake():
    source = "\ufeff\r\n one\r\ntwo\rthree\ffour\x07five cafÃ©\r\n\x1a".encode()
    assert htmlmill.convert(source).text == "one\ntwo\nthree\nfour five café"


def test_it_is_one_section():
    page = htmlmill.convert(HOMEWORK, sections=True)
    assert page.sections == [{"path": [], "anchor": None, "start": 0, "end": len(HOMEWORK)}]


def test_a_servers_message_in_plain_text_keeps_its_kind():
    assert htmlmill.convert("404 page not found\n", content_type="text/plain").page_kind == "not_found"
    assert htmlmill.convert("404 page not found\n" + "GET /a 200\n" * 50).page_kind == "plain_text"
    batch = pa.record_batch({"html": [HOMEWORK], "http_status": [503]})
    assert htmlmill.convert_batch(batch)["page_kind"].to_pylist() == ["http_error"]


def test_texts_and_file_lists_are_usable(here):
    listing = "<title>Index of /a</title><h1>Index of /a</h1><a href='b.txt'>b.txt</a>"
    pages = {"url": ["https://example.org/a/b.txt", "https://example.org/a/"], "html": [HOMEWORK, listing]}
    write_table("in.parquet", pages)
    run("in.parquet")
    assert column("page_kind") == ["plain_text", "file_list"]
    assert htmlmill.curate("out", "corpus").rows_out == 2


def test_many_documents_in_one_page_are_still_markup():
    page = htmlmill.convert("Hello<br>\n" + "<html><body>Tide</body></html>\n" * 40)
    assert (page.page_kind, page.text.split()) == ("content", ["Hello", *["Tide"] * 40])
