import pytest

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
        (" , ", None),
    ],
)
def test_directives(declared, expected):
    assert directives(declared) == expected


def test_an_archives_headers_reach_the_row(here):
    headers = ["Content-Type: text/html", "x-robots-tag: noai", "X-Robots-Tag: NOINDEX", "tdm-reservation: 1"]
    write("in.warc", warc_record(b"<p>a", *headers) + warc_record(b"<p>b", headers[0], "TDM-Reservation: 0"))
    run("in.warc")
    assert column("robots") == [["noai", "noindex", "tdm-reservation"], None]
