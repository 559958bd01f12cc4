"""Which rows are one page, and which of them is the newest."""

import gzip
import os
import shutil
import time
import unicodedata
from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome, prose
from jobs import command, json_lines, run, write, write_table

pytestmark = pytest.mark.usefixtures("here")
HTTP, HTTPS = "http://www.example.org/a/", SITE + "a"


def names(url):
    return f"<link rel=canonical href='{url}'>"


def dump(path, *rows, mtime=None):
    write(path, json_lines(*rows))
    if mtime:
        os.utime(path, (mtime, mtime))


def undated(text, **columns):
    return {"url": HTTPS, "html": f"<p>{text}"} | columns


def test_a_page_that_one_crawl_also_fetched_with_a_fragment_is_no_cause_for_a_warning():
    dump("crawl/a.jsonl", undated("9 views"), undated("10 views", url=f"{HTTPS}#respond"))
    run("crawl", "rows")
    assert outcome()[0] == {"a": "10 views"} and curate().warnings == []


def test_routes_are_pages_and_spellings_are_not():
    routes = [fetch(fragment, f"text {fragment}", head=names(SITE)) for fragment in ("#/install", "#!/faq", "")]
    crawl(*routes, fetch("", "new", day=2, url="HTTPS://Example.org:443/%61?utm_source=x#top"), fetch("a", "old"))
    assert outcome()[0] == {"#/install": "text #/install", "#!/faq": "text #!/faq", "": "text", "a": "new"}


@pytest.mark.parametrize(
    ("history", "kept"),
    [
        ([(HTTP, 200, HTTPS), (HTTPS, 200, None)], {"a": "day 2"}),
        ([(HTTPS, 200, None), (HTTP, 200, HTTPS)], {"a": "day 2"}),
        ([(HTTP, 200, None), (HTTPS, 200, None)], {HTTP: "day 1", "a": "day 2"}),
        ([(HTTP, 200, HTTPS)], {HTTP: "day 1"}),
        ([(HTTP, 200, HTTPS), (HTTPS, 200, HTTP)], {HTTP: "day 2"}),
        ([(HTTP, 200, HTTPS), (HTTPS, 200, None), (HTTP, 301, None)], {"a": "day 2"}),
        ([(HTTPS, 200, None), (HTTP, 200, HTTPS), (HTTP, 404, None)], {"a": "day 1"}),
        ([(HTTP, 200, HTTPS), (HTTPS, 200, None), (HTTPS, 404, None)], {}),
        ([(HTTPS, 200, None), (HTTP, 200, HTTPS), (HTTPS, 404, None)], {}),
        ([(HTTP, 200, HTTPS), (HTTPS, 404, None)], {HTTP: "day 1"}),
        ([(HTTPS, 200, None), (HTTP, 200, HTTPS), (HTTPS, 301, None)], {HTTP: "day 2"}),
        ([(HTTP, 200, SITE), (HTTPS, 200, SITE), (SITE, 200, SITE)], {HTTP: "day 1", "a": "day 2", "": "day 3"}),
    ],
)
def test_variants_of_a_url_are_one_page_if_one_names_the_other(history, kept):
    rows = (
        fetch("", f"day {day}", status, day, names(to) if to else "", url=url)
        for day, (url, status, to) in enumerate(history, 1)
    )
    crawl(*rows)
    assert outcome()[0] == kept


def test_an_opt_out_of_one_variant_holds_for_the_page():
    crawl(
        fetch("", url=HTTP, head=names(HTTPS)),
        fetch("a", "newer", day=2),
        fetch("", "", 304, 3, url=HTTP, x_robots_tag="noai"),
    )
    assert outcome()[0] == {}


def numbered(word, count=2):
    return [{"id": number, "html": f"<p>{word} {number}"} for number in range(count)]


@pytest.mark.parametrize(
    ("first", "second", "prefixes"),
    [
        ("news", "blog", ["news", "blog"]),
        ("news/pages", "blog/pages", ["news-pages", "blog-pages"]),
        ("part-0", "part-1", ["part-0", "part-1"]),
        ("wiki.en", "wiki.de", ["wiki-en", "wiki-de"]),
    ],
)
def test_tables_that_give_their_ids_to_other_pages_are_both_kept(first, second, prefixes):
    dump(f"crawl/{first}.jsonl", *numbered("one")), dump(f"crawl/{second}.jsonl", *numbered("two"))
    run("crawl", "rows", executor="inline")
    expected = {
        f"{prefix}#{n}": f"{word} {n}" for prefix, word in zip(prefixes, ("one", "two"), strict=True) for n in (0, 1)
    }
    assert outcome() == (expected, [])
    assert "same ids, other pages" in command("curate rows -o corpus").stderr


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("monday", "tuesday"),
        ("news-2025-03-01", "news-2025-03-02"),
        ("night1/news", "night2/news"),
        ("2025-03-01/part-00001-8f14e45fceea167a", "2025-03-02/part-00000-c9f0f895fb98ab91"),
    ],
)
def test_nightly_dumps_of_one_table_supersede_each_other(first, second):
    dump(f"crawl/{first}.jsonl", *numbered("old"), mtime=10**9), dump(f"crawl/{second}.jsonl", *numbered("new"))
    run("crawl", "rows", executor="inline")
    assert outcome()[0] == {"0": "new 0", "1": "new 1"}


def test_so_do_dumps_with_any_names_that_have_pages_in_common():
    (
        dump("crawl/spring.jsonl", *numbered("old"), mtime=10**9),
        dump("crawl/harvest.jsonl", numbered("old")[0], numbered("new")[1]),
    )
    dump("crawl/blog.jsonl", *numbered("post", 1))
    run("crawl", "rows", executor="inline")
    assert outcome()[0] == {"blog#0": "post 0", "harvest#0": "old 0", "harvest#1": "new 1"}


@pytest.mark.parametrize(
    ("column", "older", "newer"),
    [
        ("crawled_at", "2025-03-01 10:00:00 UTC", "2025-03-01 10:00:01 UTC"),
        ("fetchedAt", "Sat, 01 Mar 2025 23:00:00 GMT", "Sun, 02 Mar 2025 01:00:00 GMT"),
        ("Fetch_Time", "Saturday, 01-Mar-25 23:00:00 GMT", "Sun Mar  2 01:00:00 2025"),
        ("timestamp", 1740823200, 1740823201),
        ("timestamp", 1740823200.25, 1740823200.5),
        ("timestamp", 1740823200999, 1740823201),
        ("timestamp", "1740823200000000000", "1740823200000001"),
        ("timestamp", 20250301100000, 20250301100001),
        ("crawl_ts", {"$date": "2025-03-01T10:00:00Z"}, {"$date": "2025-03-01T10:00:01Z"}),
        ("scraped_date", "2025-03-01 11:00 AM", "Sat, 01 Mar 2025 1:00:00 PM"),
        ("crawl_date", "2025/3/9", "2025/03/10 00:00"),
        ("scraped_at", "2025-03-01 10:00:00 +0200 EET", "2025-03-01T10:00:00+01:00[Europe/Berlin]"),
    ],
)
def test_a_date_column_is_found_by_its_name_in_any_usual_spelling(column, older, newer):
    dump("crawl/a.jsonl", undated("newer", **{column: newer}), mtime=10**9)
    dump("crawl/b.jsonl", undated("older", **{column: older}))
    run("crawl", "rows", executor="inline", carry="")
    assert outcome()[0] == {"a": "newer"} and curate().warnings == []


@pytest.mark.parametrize(
    "dates", [[date(2025, 3, 2), date(2025, 3, 1)], [datetime(2025, 3, 1, hour, tzinfo=UTC) for hour in (2, 1)]]
)
def test_any_column_can_be_named(dates):
    write_table("t.parquet", {"url": [HTTPS] * 2, "seen": pa.array(dates), "html": ["<p>newer", "<p>older"]})
    run("t.parquet", "named", date_column="seen", carry=""), run("t.parquet", "rows")
    assert outcome("named")[0] == outcome(date_column="seen")[0] == {"a": "newer"}
    assert "no input has a column 'sen'" in command("run t.parquet -o other --date-column sen", status=2).stderr
    assert "did you mean 'seen'" in command("curate rows -o other --date-column sen", status=2).stderr


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("z-2025-03-01", "a-2025-03-02"),
        ("2025/03/09/pages", "2025/03/10/pages"),
        ("year=2025/month=9/day=30/a", "year=2025/month=10/day=1/a"),
        ("2025-9-30", "2025-10-1"),
        ("2025-03-01_09-00-00", "2025-03-01_10-00-00"),
        ("crawl_20250301T2300", "crawl_20250301T2330"),
    ],
)
def test_without_one_a_date_in_the_path_counts(older, newer):
    dump(f"crawl/{newer}.jsonl", undated("newer"), mtime=10**9), dump(f"crawl/{older}.jsonl", undated("older"))
    run("crawl", "rows", executor="inline")
    assert outcome()[0] == {"a": "newer"} and curate().warnings == []


@pytest.mark.parametrize("rows", ["rows", "rows.parquet"])
def test_touching_or_copying_an_old_file_does_not_make_its_rows_newer(rows):
    filler = [{"url": f"{SITE}{n}", "html": f"<p>{n}<!--{'x' * 3000}-->"} for n in range(9)]
    dump("crawl/monday.jsonl", undated("stale"), *filler, mtime=10**9)
    dump("crawl/tuesday.jsonl", undated("gone", http_status=404), mtime=2 * 10**9 - 10**8 * 5)
    for change in (
        lambda: 0,
        lambda: os.utime("crawl/monday.jsonl"),
        lambda: shutil.copy("crawl/monday.jsonl", "crawl/z.jsonl"),
    ):
        change()
        run("crawl", rows, executor="inline", shard_bytes=10_000)
        assert "a" not in outcome(rows)[0]
    dump("crawl/monday.jsonl", undated("fresh"), *filler)
    run("crawl", rows, executor="inline", shard_bytes=10_000)
    assert outcome(rows)[0]["a"] == "fresh"


@pytest.mark.parametrize(
    "files",
    [{"a": [undated("one"), undated("two")]}, {"a": [undated("one")], "b": [undated("two")]}],
)
def test_answers_that_cannot_be_put_in_order_are_named_even_in_a_quiet_call(files):
    for name, rows in files.items():
        dump(f"crawl/{name}.jsonl", *rows)
    run("crawl", "rows", executor="inline")
    [warning] = command("curate rows -o corpus --quiet").stderr.splitlines()
    assert "for 1 page" in warning and f"crawl/{name}.jsonl" in warning and "--date-column" in warning


@pytest.mark.parametrize("is_dated", [False, True])
def test_compacting_a_delta_table_does_not_make_its_rows_newer(is_dated):
    def append(site, path, text, day):
        row = {"site": [site], "url": [SITE + path], "html": [f"<p>{text}"]}
        write_deltalake(
            "crawl",
            pa.table(row | {"fetched_at": [f"2025-03-0{day}"]} if is_dated else row),
            mode="append",
            partition_by="site",
        )
        time.sleep(0.02)

    append("x", "a", "stale", 1), append("x", "b", "other", 1), append("y", "a", "fresh", 2)
    run("crawl", "rows", executor="inline")
    assert DeltaTable("crawl").optimize.compact()["numFilesAdded"] == 1
    for rows in ("rows", "fresh"):
        run("crawl", rows, executor="inline")
        assert outcome(rows)[0] == {"a": "fresh", "b": "other"}


@pytest.mark.parametrize(
    ("older", "newer"), [("2025-03-01-20", "2025-03-01-24"), ("MAIN-2024-51", "MAIN-2025-05"), ("2025-03-01", "latest")]
)
def test_other_numbers_in_a_path_and_dates_above_all_the_files_count_for_nothing(older, newer):
    (
        dump(f"2024-01-15/{older}.jsonl", undated("older"), mtime=1.75e9),
        dump(f"2024-01-15/{newer}.jsonl", undated("newer")),
    )
    run("2024-01-15", "rows", executor="inline")
    assert outcome()[0] == {"a": "newer"}


def test_a_night_that_equals_an_earlier_one_is_no_copy():
    for night, status in enumerate([200, 404, 200], 1):
        dump(f"crawl/night-{night}.jsonl", undated("page", http_status=status), mtime=night * 86400)
        run("crawl", "rows", executor="inline")
    assert outcome()[0] == {"a": "page"}


def test_of_answers_that_cannot_be_put_in_order_an_opt_out_holds():
    crawl(undated("one", x_robots_tag="noai"), undated("two"))
    assert outcome()[0] == {}


@pytest.mark.parametrize(
    ("good", "moved", "day", "stays"),
    [
        ("~a", "~a?utm_source=feed", 2, True),
        ("~a", "%7Ea", 2, True),
        ("%7Ea", "~a", 1, True),
        ("~a?gclid=1", "~a", 2, False),
        ("%7Ea#x", "%7Ea", 1, False),
    ],
)
def test_a_redirect_from_another_spelling_leads_to_the_page_itself(good, moved, day, stays):
    crawl(fetch(good), fetch(moved, "", 301, warc_date=f"2024-05-0{day}T00:00:01Z"))
    assert bool(outcome()[0]) == stays


def test_tables_of_two_outputs_are_told_apart_by_their_folders_and_not_joined_by_failures():
    for name in ("news", "blog"):
        pages = [{"id": f"document-{n:09}", "html": f"<p>{name} {n}" * n} for n in range(3)]
        dump(f"{name}/pages.jsonl", *pages)
        run(f"{name}/pages.jsonl", f"rows-{name}", executor="inline")
    assert len(outcome(["rows-news", "rows-blog"])[0]) == 4


def test_dates_that_cannot_be_read_are_named():
    crawl(fetch("a", warc_date="01/03/2025"), fetch("b", "other", warc_date=None))
    [warning] = curate().warnings
    assert "the date of 1 row cannot be read" in warning and "night.jsonl" in warning


def test_an_answer_to_a_post_is_not_the_page():
    posts = [fetch("a", "Thank you", day=2, method="post"), fetch("a", "", 301, day=3, method="POST")]
    crawl(fetch("a", "form", method="GET"), *posts)
    assert outcome() == ({"a": "form"}, [("a", "not_get")] * 2)


@pytest.mark.parametrize("duplicates", ["exact", "near"])
def test_link_targets_hide_no_duplicate(duplicates):
    text = f"{prose(1, 30)} <a href='/login?next={{}}'>Sign in</a> <img src='/t/({{}}).gif' alt=x> {prose(2, 9)}"
    crawl(
        *(fetch(letter, text.format(letter, letter) + f" {letter}" * (duplicates == "near")) for letter in "abc"),
        format="markdown",
    )
    assert list(outcome(duplicates=duplicates)[0]) == ["a"]


def test_near_takes_composed_and_decomposed_letters_as_equal():
    text = " ".join(f"{word}é" for word in prose(1, 40).split())
    crawl(fetch("a", text), fetch("b", unicodedata.normalize("NFD", text)))
    assert outcome(duplicates="near")[1] == [("b", "near_duplicate", "a")]


def test_of_near_copies_on_one_site_the_newer_stays_and_on_two_the_shorter_key():
    moved = [
        fetch(path, f"{prose(1)} {path}", day=day) for day, path in enumerate(["a", "archive/a", "new/place/a"], 1)
    ]
    copied = [fetch("b", prose(2)), fetch("", f"{prose(2)} copied", day=2, url="https://scraper.example/b")]
    crawl(*moved, *copied)
    assert sorted(outcome(duplicates="near")[0]) == ["b", "new/place/a"]


def cars(word):
    return json_lines(*({"id": number, "html": f"<p>{prose(f'{word} {number}', 9)}"} for number in range(10)))


def test_tables_that_may_be_two_or_two_nights_of_one_stop_the_command():
    write("crawl/cars.jsonl", cars("old")), write("crawl/cars-new.jsonl", cars("new")), run("crawl", "rows")
    with pytest.raises(htmlmill.UsageError, match=r"cars.jsonl and .*cars-new.jsonl give the same ids"):
        curate()


def test_a_compressed_copy_of_an_undated_night_is_no_newer_than_that():
    for name, seconds in (("old", 1_700_000_000), ("new", 1_700_100_000)):
        path = write(f"crawl/{name}.jsonl", json_lines({"url": SITE, "html": f"<p>{name}"}))
        os.utime(path, (seconds, seconds)), run("crawl", "rows")
    write("crawl/old.jsonl.gz", gzip.compress(Path("crawl/old.jsonl").read_bytes())), os.remove("crawl/old.jsonl")
    run("crawl", "rows")
    assert outcome()[0] == {"": "new"}
