"""Which row of a page counts, and which pages stay."""

import os
import random
from datetime import UTC, datetime
from itertools import permutations

import pyarrow as pa
import pytest

from corpus.nights import SITE, crawl, curate, fetch, outcome, pages
from htmlmill import UsageError
from htmlmill.corpus.tables import parts
from jobs import column, command, run, table, warc_record, write, write_table

pytestmark = pytest.mark.usefixtures("here")
GERMAN = "Die Fähre verlässt den Hafen jeden Morgen um sieben Uhr und kommt am Abend mit der Post zurück."
ENGLISH = "The ferry leaves the harbour every morning at seven and comes back in the evening with the mail."


@pytest.mark.parametrize(
    ("newest", "stays", "reason"),
    [
        ({"status": 404}, False, "not_found"),
        ({"status": 410, "html": "%PDF-1.4"}, False, "not_found"),
        ({"status": 301, "html": ""}, False, "redirect"),
        ({"x_robots_tag": "noindex, NoAI"}, False, "opted_out"),
        ({"x_robots_tag": "tdm-reservation"}, False, "opted_out"),
        ({"head": "<meta name=robots content='index, noai'>"}, False, "opted_out"),
        ({"head": "<meta name=tdm-reservation content=1>"}, False, "opted_out"),
        ({"html": "<title>Page not found</title><h1>Page not found</h1>"}, False, "not_found"),
        ({"html": "<meta http-equiv=refresh content='0; url=/b'>"}, False, "redirect"),
        ({"html": "<title>Just a moment...</title><h1>Checking your browser</h1>"}, True, "blocked"),
        ({"html": "<noscript>Please enable JavaScript.</noscript><div id=app></div>"}, True, "needs_script"),
        ({"status": 503}, True, "http_error"),
        ({"status": 429}, True, "http_error"),
        ({"status": 403}, True, "blocked"),
        ({"status": 304, "html": ""}, True, "not_modified"),
        ({"status": None, "html": None}, True, "empty"),
        ({"html": "%PDF-1.4"}, True, "not_html"),
        ({"html": "<p>" + "x" * 2000}, True, "too_large"),
    ],
)
def test_the_newest_answer_removes_a_page_and_a_passing_failure_does_not(newest, stays, reason):
    crawl(fetch("a", "new", day=3, **newest), fetch("a", "old"), fetch("a", "good", day=2), max_page_bytes=1000)
    gone = [("a", reason), *[("a", "superseded")] * (1 if stays else 2)]
    assert outcome() == ({"a": "good"} if stays else {}, sorted(gone))
    assert curate().kept_last_good == stays


def test_a_failure_brings_no_page_back_but_a_good_answer_does():
    history = [("gone", [200, 404, 503]), ("back", [200, 410, 200, 503]), ("never", [503, 403])]
    crawl(*(fetch(path, f"{path} {day}", code, day) for path, codes in history for day, code in enumerate(codes, 1)))
    assert outcome()[0] == {"back": "back 3"}


def test_opt_outs():
    crawl(
        *(fetch("lifted", "l1", x_robots_tag="noai"), fetch("lifted", "l2", day=2)),
        *(fetch("late", "kept back"), fetch("late", "", 304, 2, x_robots_tag="noai")),
        *(fetch("hidden", "h", x_robots_tag="noai"), fetch("hidden", "failed", 503, 2)),
        fetch("others", "o", x_robots_tag="noindex, noimageai\notherbot: noai"),
    )
    assert outcome()[0] == {"lifted": "l2", "others": "o"}
    assert outcome(keep_opted_out=True)[0] == {"lifted": "l2", "others": "o", "late": "kept back", "hidden": "h"}


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("2024-05-06T07:08:09Z", "2024-05-06T07:08:09.5Z"),
        ("2024-05-06T07:08:09.123456789Z", "2024-05-06T07:08:09.2Z"),
        ("2024-05-06T07:08Z", "2024-05-06T07:08:01Z"),
        ("2024-05-06T09:00:00+02:00", "2024-05-06T01:00:00-0800"),
        ("2024", "2024-02"),
        ("2024-05-06", " 2024-05-06 00:00:01 "),
        ("20240506070809", "2024-05-06t07:08:10z"),
        ("2024-05-06T07:08:08Z", "20240506070809"),
        *((nonsense, "2002") for nonsense in ("2009-03-65T08:43:19-0800", "9999-12-31", "soon", "", None)),
        *(("2000", nonsense) for nonsense in ("2009-03-65T08:43:19-0800", "1970-01-01T00:00:00Z", None)),
    ],
)
def test_dates_count_as_times_and_nonsense_gives_way_to_the_time_of_the_source(older, newer):
    crawl(fetch("a", "newer", warc_date=newer), fetch("a", "older", warc_date=older), mtime=10**9)  # In 2001.
    assert outcome()[0] == {"a": "newer"}


def test_a_date_may_be_a_timestamp():
    dates = pa.array([datetime(2024, 5, day, tzinfo=UTC) for day in (7, 6)], pa.timestamp("ms", "Asia/Tokyo"))
    write_table("t.parquet", {"url": [SITE] * 2, "WARC_Date": dates, "html": ["<p>newer", "<p>older"]})
    run("t.parquet", "rows")
    assert outcome()[0] == {"": "newer"}


def test_ties_go_to_the_later_source_and_then_the_later_row():
    crawl(fetch("a", "first"), fetch("a", "last"), name="a", mtime=2000)
    crawl(*pages(3), fetch("a", "older file"), name="b", mtime=1000)
    assert outcome()[0]["a"] == "last"


def test_page_files_go_by_their_ids_and_their_own_times():
    for night, times in (("one", (100, 400)), ("two", (200, 300))):
        for name, time in zip("ab", times, strict=True):
            os.utime(write(f"{night}/site/{name}.html", f"<p>{name} {night}"), (time, time))
        run(f"{night}/site", f"rows-{night}")
    assert outcome(["rows-one", "rows-two"])[0] == {"site/a.html": "a two", "site/b.html": "b one"}
    assert curate(["rows-one", "rows-two"]).superseded_by_id == 2


def test_a_revisit_record_leaves_the_earlier_row_in_force():
    write("crawl/1.warc", warc_record(b"<p>Whole", url=SITE))
    write("crawl/2.warc", warc_record(b"", url=SITE, kind="revisit") + warc_record(b"<p>Other", number=1))
    run("crawl", "rows")
    assert outcome() == ({"": "Whole", "1": "Other"}, [])


@pytest.mark.parametrize(
    ("url", "key"),
    [
        (" https://a.example/x?y=1#part\n", "https://a.example/x?y=1"),
        ("https://me:SECRET@a.example:8080/@x?to=me@b.example", "https://a.example:8080/@x?to=me@b.example"),
        ("https://SECRET@a.example", "https://a.example/"),
        ("https://me:SE@CRET@a.example/", "https://a.example/"),
        ("https://me:SE#CR/ET@a.example/", "https://a.example/"),
        ("me:SECRET@a.example/x", "a.example/x"),
        ("//me:SECRET@[::1]:80/@x", "//[::1]:80/@x"),
        ("https://a.example:8080/@x//y@z", "https://a.example:8080/@x//y@z"),
        ("https://a.example/2020/https://me:SECRET@b.example/", "https://a.example/2020/https://b.example/"),
        ("https://a.example/?access_token=SECRET&api_key=SECRET&key=1#x", "https://a.example/?key=1"),
        ("https://a.example/?x=1;jsessionid=SECRET&id=7", "https://a.example/?x=1&id=7"),
        ("https://a.example/?PHPSESSID=SECRET;topic=7", "https://a.example/?topic=7"),
        ("https://a.example/x;jsessionid=SECRET?X-Amz-Signature=SECRET", "https://a.example/x"),
    ],
)
def test_a_key_is_the_url_less_its_fragment_and_credentials(url, key):
    crawl(fetch("", "new", day=2, url=url, id=url), fetch("", "old", url=url, id=url), fetch("", "new", url="z" * 99))
    assert outcome() == ({key: "new"}, [(key, "superseded"), ("z" * 99, "duplicate", key)])
    assert url in column("url", "rows") and "CR" not in str(
        [table(name).to_pylist() for name in ("corpus", "dropped.parquet")]
    )


def test_rows_without_url_or_id_stay_apart():
    ids, urls = [None, None, "", "7#a", "7#b", "7"], [None, "", " ", "#top", None, None]
    write_table(
        "t.parquet", {"id": ids, "url": urls, "html": [f"<p>{number}" for number in range(6)]}, row_group_size=1
    )
    run("t.parquet", "rows", shard_bytes=1)
    assert list(outcome()[0]) == ["t.parquet#0", "t.parquet#1", "t.parquet#2", "7#a", "7#b", "7"]


def canonical(path):
    return f"<link rel=canonical href='/{path}'>"


@pytest.mark.parametrize("duplicates", ["exact", "near"])
@pytest.mark.parametrize(
    ("heads", "survivor"),
    [
        ({"b": "", "a": "", "0-long": ""}, "a"),
        ({"a": canonical("long#x"), "b": "", "long": ""}, "long"),
        ({"a": "", "b": "", "long": canonical("long")}, "long"),
        ({"a": canonical("elsewhere"), "bb": "", "long": ""}, "a"),
        ({"a": canonical("bb"), "bb": canonical("long"), "long": ""}, "long"),
        ({"a": canonical("caf%C3%A9"), "b": "", "café": ""}, "caf%C3%A9"),
        ({"a": "", "b": "", "%c3%a9": "<link rel=canonical href='HTTPS://Example.org:443/é'>"}, "%C3%A9"),
        ({"a": "", "bb": canonical("bb"), "long": canonical("long")}, "bb"),
    ],
)
def test_the_survivor_is_the_canonical_url_or_else_the_shortest(heads, survivor, duplicates):
    text = " ".join(f"word{number}" for number in range(200))
    for order in list(permutations(heads))[::2]:
        ends = {path: path if duplicates == "near" else "" for path in order}
        times = {path: f"2024-05-01T02:0{minute}:00Z" for minute, path in enumerate(order)}
        copies = [fetch(path, f"{text} {ends[path]}", warc_date=times[path], head=heads[path]) for path in order]
        crawl(*copies, fetch("unrelated", head=canonical("0-long")))
        kept, gone = outcome(duplicates=duplicates)
        assert kept.keys() == {survivor, "unrelated"} and {entry[2] for entry in gone} == {survivor}
    assert len(outcome(duplicates="keep")[0]) == 4


def test_a_page_that_is_filtered_out_takes_no_duplicate_with_it():
    crawl(fetch("a", x_robots_tag="noai"), fetch("b", status=404), fetch("c"), fetch("long"))
    assert outcome(where=f"page_key <> '{SITE}c'")[0].keys() == {"long"}


def test_filters_judge_the_newest_row_and_bring_no_older_one_back():
    crawl(fetch("a", ENGLISH), fetch("a", GERMAN, day=2), fetch("b", ENGLISH + " Daily."), fetch("c", "12 34"))
    assert outcome(languages="EN") == (
        {"b": ENGLISH + " Daily."},
        [("a", "language"), ("a", "superseded"), ("c", "language")],
    )
    assert outcome(languages=["de", "und"])[0].keys() == {"a", "c"}
    assert outcome(where="TEXT like 'The%' -- English")[0].keys() == {"b"}


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("n > 1", "b"),  # Null is not true.
        ('"it\'s ""; DROP" = \'x\'', "a"),
        ("meta.tags[1] = 'news' or html_content like '%<b>%'", "ac"),
        ("columns('^n$') is null", "c"),
        ("true", "abc"),
        ("text.upper() = 'B' or meta.tags[1].upper() = 'NEWS'", "ab"),
        (["n > 0", "n < 2"], "a"),
        ("not list_contains(robots, 'noindex')", "ac"),
        ("robots is null", "ac"),
        ("exists (select 1 from unnest(robots) as _(it) where it like 'no%')", "b"),
        ("last_fetched >= '2024-05-02'", "c"),
        ("warc_date::timestamptz >= '2024-05-02'", "c"),
    ],
)
def test_where_reads_any_column(where, kept):
    odd = {"it's \"; DROP": "x", "meta": {"tags": ["news"]}, "reason": "mine", "row_range": 1}
    crawl(
        fetch("a", "'); DROP TABLE rows; --", n=1, **odd),
        fetch("b", "b", n=2, x_robots_tag="noindex"),
        fetch("c", "<b>c", day=2),
    )
    assert "".join(outcome(where=where)[0]) == kept


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("where", "text_wrods > 1", "did you mean 'text_words'"),
        ("where", "text_words", "expected a condition"),
        ("where", "text_words >", "expected one SQL condition"),
        ("where", "true; create table t as select 1", "expected one SQL condition"),
        ("where", "true) or (true", "expected one SQL condition"),
        ("where", "true limit 1", "expected one SQL condition"),
        ("where", "count(*) > 1", "aggregates"),
        ("where", "url in (select * from 'list.csv')", "where: "),
        ("where", "text_words > (select avg(text_words) from batch)", "about one row"),
        ("where", "url in (from query_table('batch') select url)", "about one row"),
        ("where", "rank() over (order by url) = 1", "window"),
        ("where", "st_area(text) > 1", "where: "),
        ("languages", "english", "did you mean 'en'"),
        ("languages", "en-US", "did you mean 'en'"),
        ("languages", "", "expected language codes"),
        ("content", "main", "option of `run`"),
    ],
)
def test_a_wrong_filter_is_refused_before_anything_is_written(option, value, message, monkeypatch, here):
    monkeypatch.setenv("HOME", str(here))  # An extension would be installed there.
    crawl(*pages(2))
    write("list.csv", "url\nx\n")
    with pytest.raises(UsageError, match=message):
        curate(output="new/corpus", **{option: value})
    assert sorted(os.listdir()) == ["crawl", "list.csv", "rows"]


def test_conditions_add_up_and_one_that_is_mostly_null_is_named():
    crawl(fetch("a", "a", n=1), fetch("b", "b", n=2), fetch("c", "c"))
    result = command(["curate", "rows", "-o", "corpus", "--where", "n > 0", "--where", "text <> 'b'", "--quiet"])
    assert column("text", "corpus") == ["a"] and "'n > 0' is null for 1 of 3 rows" in result.stderr


def test_pages_expire_by_any_kind_of_date_and_undated_ones_by_their_file():
    dates = pa.array([datetime(2024, 5, 1, tzinfo=UTC), datetime(2025, 5, 1, tzinfo=UTC), None])
    write_table(
        "t.parquet", {"url": [SITE + letter for letter in "abc"], "warc_date": dates, "html": ["<p>a", "<p>b", "<p>c"]}
    )
    run("t.parquet", "rows")
    assert list(outcome(where="last_fetched >= '2025-01-01'")[0]) == ["b", "c"]
    crawl(fetch("a", "", 304, warc_date="2025-06-01"))
    assert list(outcome(where="last_fetched >= '2025-01-01'")[0]) == ["a", "b", "c"]


def test_a_condition_that_fails_on_a_row_does_not_quote_it():
    crawl(fetch("", url="https://SECRET@a.example/"), fetch("gone", status=404, title="x"))
    [error] = command(["curate", "rows", "-o", "corpus", "--where", "url::int > 1"], status=2).stderr.splitlines()
    assert "fails on a row" in error and "SECRET" not in error and not os.path.exists("corpus")
    assert outcome(where="try(url::int > 1)")[0] == {}


def test_random_histories_agree_with_a_plain_model_whatever_the_arguments_and_threads(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 37)
    chance, expected = random.Random(1), {}
    for day in range(1, 7):
        codes = {path: chance.choice([200, 200, 200, 404, 503, 403]) for path in chance.sample(range(150), 100)}
        codes = dict.fromkeys(range(150), 200) if day == 1 else codes  # Or a late copy would be a page that has moved.
        night = [fetch(f"{path}", f"text {chance.randrange(120)}", code, day) for path, code in codes.items()]
        crawl(*night, name=f"{7 - day}", rows=["a", "b.parquet", "c"][day % 3], shard_bytes=20_000)
        expected |= {row["url"]: row for row in night if row["http_status"] in (200, 404)}
    by_text = {}
    for url in sorted(expected, key=lambda key: (len(key), key)):
        if expected[url]["http_status"] == 200:
            by_text.setdefault(expected[url]["html"].removeprefix("<p>"), url.removeprefix(SITE))
    results = []
    for rows, workers in ((["a", "b.parquet", "c"], 1), (["c", "a", "./c/", "b.parquet"], 5)):
        assert outcome(rows, workers=workers)[0] == {path: text for text, path in by_text.items()}
        files = [f"corpus/{name}" for name in sorted(os.listdir("corpus"))] + ["dropped.parquet"]
        results.append([pa.OSFile(path).read() for path in files])
    assert results[0] == results[1] and len(files) > 2
