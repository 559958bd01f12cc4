"""What only an archive can say about a fetch."""

import pyarrow.parquet as pq
import pytest

from corpus.nights import SITE, crawl, curate, fetch, outcome
from jobs import run, table, warc_record, write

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


def answer(day, body=b"", *headers, path="a", **settings):
    record = warc_record(body, *headers, url=SITE + path, number=f"{path}{day}", **settings)
    write(f"crawl/{day}-{len(path)}.warc", record.replace(b"2024-05-06T", b"2024-05-%02dT" % day))
    run("crawl", "rows", executor="inline")


@pytest.mark.parametrize(
    ("header", "settings"),
    [
        ("X-Robots-Tag: noai", {"status": "304 Not Modified"}),
        ("X-Robots-Tag: noai\r\nContent-Type: text/plain", {"status": "503 Busy"}),
        ("Content-Signal: search=yes, ai-train=no", {"kind": "revisit"}),
        ("Content-Usage: train-ai=n\r\nContent-Type: text/html", {"kind": "revisit"}),
        ("tdm-reservation: 1, 1", {"status": "302 Found"}),
    ],
)
def test_an_opt_out_counts_in_any_later_answer_until_one_lacks_it(header, settings):
    answer(1, b"<p>page"), answer(2, b"", header, **settings)
    assert outcome() == ({}, [("a", "opted_out")])
    answer(3, kind="revisit")
    assert outcome() == ({"a": "page"}, [])


def test_a_revisit_has_the_say_of_its_status():
    answer(1, b"<p>page"), answer(2, kind="revisit", status="404 Not Found")
    assert outcome() == ({}, [("a", "not_found")])
    answer(3, kind="revisit")
    assert outcome(where="last_fetched >= '2024-05-03'") == ({"a": "page"}, [])
    answer(4, b"<title>Page not found</title><h1>Page not found</h1>"), answer(5, kind="revisit")
    assert outcome()[0] == {}


RULES = {
    ".well-known/tdmrep.json": '[{"location": "/news/open", "tdm-reservation": 0}, {"location": "/news/", '
    '"tdm-reservation": 1}, {"location": "/*.php$", "tdm-reservation": 1}]',
    "robots.txt": "User-agent: *\nContent-Signal: /news/ search=yes, ai-train=no\nContent-Usage: /*.php$ train-ai=n\n"
    "Content-Usage: /news/open train-ai=y # Ours\n\nUser-agent: OneBot\nContent-Usage: train-ai=n",
}


@pytest.mark.parametrize("is_archive", [False, True])
@pytest.mark.parametrize("path", RULES)
def test_a_site_reserves_pages_in_its_own_files_for_as_long_as_it_has_them(path, is_archive):
    paths = ["news/a", "news/open", "x.php", "x.php?page=2", "other"]
    crawl(*(fetch(path, path) for path in paths), fetch("", "elsewhere", url="https://other.example/news/a"))
    for day, (status, kept) in enumerate([(200, 4), (503, 4), (404, 6)], 1):
        if is_archive:
            answer(day, RULES[path].encode(), "Content-Type: text/plain", path=path, status=f"{status} X")
        else:
            crawl(fetch(path, status=status, day=day, html=RULES[path]), name=f"rules-{day}")
        found = outcome(drop_kinds="plain_text")[0]
        assert len(found) == kept and {"news/open", "x.php?page=2", "other"} < found.keys()


@pytest.mark.parametrize("settings", [None, {"format": "markdown"}, {"format": "markdown", "html": False}])
@pytest.mark.parametrize("path", RULES)
def test_neither_an_outage_nor_another_host_lifts_a_sites_rules(path, settings):
    answers = [(SITE, 200, RULES[path]), (SITE, 200, "<h1>Back soon</h1>"), ("https://www.example.org/", 404, "No")]
    for day, (site, status, body) in enumerate(answers, 1):
        if settings:
            crawl(fetch("", status=status, day=day, html=body, url=site + path), name=f"{day}", **settings)
        else:
            write(f"crawl/{day}.warc", warc_record(body.encode(), "Server: a", url=site + path, status=f"{status} X"))
            run(f"crawl/{day}.warc", "rows", executor="inline")
    crawl(fetch("news/a", "reserved"), fetch("other"), **settings or {})
    assert {"news/a", "other"} & outcome()[0].keys() == {"other"}


def test_a_copy_of_an_archives_rows_is_named_for_what_it_lacks():
    answer(1, b"<p>page")
    pq.write_table(table("rows"), "scored.parquet")
    assert "score or rewrite the corpus" in curate("scored.parquet").warnings[0]
    pq.write_table(table("corpus"), "scored.parquet")
    assert curate("scored.parquet").warnings == []
