import pytest

import htmlmill
from htmlmill.rows.robots import directives
from jobs import column, run, warc_record, write


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ("NoIndex,nofollow\nnoai noimageai; noindex", ["noindex", "nofollow", "noai", "noimageai"]),
        ("max-snippet: 20, noarchive", ["max-snippet:20", "noarchive"]),
        ("otherbot: noindex, noai\nnofollow", ["otherbot:noindex", "otherbot:noai", "nofollow"]),
        (
            "unavailable_after: Friday, 25 Jun 2027 15:00:00, noai",
            ["unavailable_after:friday 25 jun 2027 15:00:00", "noai"],
        ),
        ("max-image-preview:large noai max-snippet:-1", ["max-image-preview:large", "noai", "max-snippet:-1"]),
        ("max-snippets:-1, noai", ["max-snippets:-1", "noai"]),
        ("unavailable_after: 5 Nov 2027", ["unavailable_after:5 nov 2027"]),
        ("crawl-delay:10, noai", ["crawl-delay:10", "noai"]),
        ("some-new-limit: 10, noai", ["some-new-limit:10", "noai"]),
        ("None\notherbot: none", ["noindex", "nofollow", "otherbot:noindex", "otherbot:nofollow"]),
        ("tdm-reservation: 1, 1", ["tdm-reservation"]),
        ("Content-Signal: search=yes,AI-Train = no", ["search=yes", "ai-train=no"]),
        ("content-usage: train-ai=n;why=x, search=y\nnoindex", ["train-ai=n", "search=y", "noindex"]),
        ("content-usage: bots=n", ["bots=n", "train-ai=n"]),
        ("content-usage: bots=n, train-ai=y", ["bots=n", "train-ai=y"]),
        (" , ", None),
    ],
)
def test_directives(declared, expected):
    assert directives(declared) == expected


def test_an_archives_headers_reach_the_row(here):
    headers = ["Content-Type: text/html", "x-robots-tag: noai", "X-Robots-Tag: NOINDEX", "tdm-reservation: 1"]
    write("in.warc", warc_record(b"<p>a", *headers) + warc_record(b"<p>b", headers[0], "TDM-Reservation: 0"))
    run("in.warc")
    assert column("robots") == [["noai", "noindex", "tdm-reservation"], ["tdm-reservation:0"]]


@pytest.mark.parametrize("settings", [{}, {"engine": "elements"}, {"keep": "p", "content": "main"}], ids=str)
@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<META NAME=" Robots" CONTENT="NOINDEX,\n NoAI"><meta name=robots content=noindex>', ["noindex", "noai"]),
        ("<meta http-equiv=X-Robots-Tag content=noai>", ["noai"]),
        ("<body><div hidden><meta content=noai name=robots></div>", ["noai"]),
        (
            "<meta name=robots content='index, follow'>" * 200 + "<meta name=robots content=noai>",
            ["index", "follow", "noai"],
        ),
        ("<meta name=tdm-reservation content=' 1 '>", ["tdm-reservation"]),
        ("<meta name=tdm-reservation content=0>", ["tdm-reservation:0"]),
        ("<meta name=tdm-reservation content='1, 1'>", ["tdm-reservation"]),
        ("<meta name=tdm-reservation content=10>", None),
        ("<meta name=content-signal content='search=yes,\n ai-train=no'>", ["search=yes", "ai-train=no"]),
        ("<meta http-equiv=Content-Signal content='ai-train=no'>", ["ai-train=no"]),
        ("<meta name=content-usage content='train-ai=n'><meta name=robots content=noindex>", ["train-ai=n", "noindex"]),
        ("<meta http-equiv=Content-Usage content='bots=n'>", ["bots=n", "train-ai=n"]),
        ("<meta name=content-usage content=noai>", None),
        ("<meta name=GoogleBot content='noindex, noai'>", ["googlebot:noindex", "googlebot:noai"]),
        ("<meta name=CCBot content=nofollow><meta name=robots content=noai>", ["ccbot:nofollow", "noai"]),
        ("<meta name=slurp content='max-snippet:-1, noarchive'>", ["slurp:max-snippet:-1", "slurp:noarchive"]),
        ("<meta name=theme content=none><meta name=topic content='noindex explained'>", None),
        ("<meta name=keywords content=noindex><meta name=chatbot content=enabled>", None),
        ("<!-- <meta name=robots content=noai> --><code>&lt;meta name=robots content=noai></code>", None),
    ],
    ids=range(19),
)
def test_the_pages_own_directives(markup, expected, settings):
    assert htmlmill.convert(f"{markup}<p>Tides", **settings).robots == expected


def test_the_pages_directives_join_those_of_its_headers(here):
    page = b"<meta name=robots content='noindex, noai'><p>a"
    write("in.warc", warc_record(page, "Content-Type: text/html", "X-Robots-Tag: noindex, otherbot: nofollow"))
    run("in.warc")
    assert column("robots") == [["noindex", "otherbot:nofollow", "noai"]]
