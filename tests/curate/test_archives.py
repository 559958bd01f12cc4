"""What only an archive can say about a fetch."""

import pytest

from curate.nights import SITE, crawl, fetch, outcome
from jobs import run, warc_record, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.mark.parametrize(
    ("status", "header", "body", "reason"),
    [
        ("404 Not Found", "Content-Type: text/plain", b"404 page not found", "not_found"),
        ("410 Gone", "Content-Type: application/json", b"{}", "not_found"),
        ("301 Moved", "Location: /new", b"", "redirect"),
        ("503 Busy", "Content-Type: text/plain", b"later", None),
    ],
)
@pytest.mark.parametrize("rows", ["rows", "rows.parquet"])
def test_an_answer_that_is_no_html_removes_a_page_until_it_is_back(status, header, body, reason, rows):
    crawl(fetch("a", "old", day=1), fetch("b", "other"), rows=rows)
    write("crawl/sixth.warc", warc_record(body, header, url=SITE + "a", status=status))
    assert run("crawl", rows).rows == 2
    assert outcome(rows) == (({"b": "other"}, [("a", reason)]) if reason else ({"a": "old", "b": "other"}, []))
    crawl(fetch("a", "back", day=7), name="seventh", rows=rows)
    assert outcome(rows) == ({"a": "back", "b": "other"}, [("a", "superseded")])


def test_a_redirect_that_leads_back_in_the_same_second_removes_nothing():
    bounce = warc_record(b"", "Location: /a", url=SITE + "a", status="302 Found")
    write("night.warc", bounce + warc_record(b"<p>page", url=SITE + "a", number=1) + bounce)
    run("night.warc", "rows")
    assert outcome() == ({"a": "page"}, [])


@pytest.mark.parametrize(
    ("first", "cut", "stays", "reason"),
    [
        ({}, "disconnect", "whole", "truncated"),
        ({}, "length", "half", "superseded"),
        ({"status": 404}, "time", "half", "superseded"),
        ({"warc_truncated": "time"}, "unspecified", "half", "superseded"),
    ],
)
def test_a_download_that_broke_off_gives_way_only_to_a_whole_and_usable_one(first, cut, stays, reason):
    crawl(fetch("a", "whole", day=1, **first), fetch("a", "half", day=2, warc_truncated=cut))
    assert outcome() == ({"a": stays}, [("a", reason)])
