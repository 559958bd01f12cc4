"""A bad night removes no good page, and does not pass for a good one."""

import json
import os
from datetime import UTC, datetime, timedelta

import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome, prose
from jobs import command, run, table, texts, warc_record, write

pytestmark = pytest.mark.usefixtures("here")
GOOD = {f"story-{letter}": prose(letter, 12) for letter in "abcdefgh"}
ELSEWHERE = [fetch("", prose(n, 9), url=f"https://other.example/{n}") for n in range(3)]


def night(day, texts, **settings):
    crawl(*(fetch(path, text, day=day, **settings) for path, text in texts.items()), name=f"night-{day}")


@pytest.mark.parametrize(
    "notice",
    [
        "We are having a little nap. See you soon!",
        "Wir sind gleich zurück. Anfrage {number:x}f3, um 02:{number:02} Uhr",
        "The page index.php?p={path} is resting",
        "Sign in to read https://example.org/{path} or go back",
        "网站正在升级{number}，请稍后访问/{path}。",
        "<a href='/login?next=/{path}'>Members' door</a>",
    ],
)
@pytest.mark.parametrize("format", ["text", "markdown"])
def test_one_notice_in_place_of_many_pages_is_a_passing_failure(notice, format):
    notices = {path: notice.format(path=path, number=number) for number, path in enumerate([*GOOD, "new"])}
    crawl(*(fetch(path, text) for path, text in GOOD.items()), *ELSEWHERE, name="first", format=format)
    crawl(*(fetch(path, text, day=2) for path, text in notices.items()), name="second", format=format)
    kept, gone = outcome()
    assert {path: kept[path] for path in GOOD} == GOOD and len(kept) == 11
    assert gone == sorted((path, "placeholder") for path in notices)


def test_the_site_is_named_until_it_is_back():
    night(1, GOOD), night(2, dict.fromkeys(GOOD, "Back soon")), night(3, dict.fromkeys(GOOD, "This domain is for sale"))
    result = command("curate rows -o corpus --quiet --json")
    assert "example.org 16" in result.stderr and json.loads(result.stdout)["placeholder_sites"] == {"example.org": 16}
    assert sorted(table("corpus")["text"].to_pylist()) == sorted(GOOD.values())
    report = json.loads(command("report rows --json").stdout)
    assert (report["verdict"], report["reasons"]) == ("bad", ["example.org sent one notice in place of 8 pages"])
    night(4, GOOD)
    assert curate().warnings == [] and json.loads(command("report rows --json").stdout)["verdict"] == "good"


def test_a_site_that_sends_its_home_page_for_every_url_keeps_that_too():
    night(1, GOOD | {"": "Welcome"}), night(2, dict.fromkeys([*GOOD, ""], "Welcome"))
    assert outcome()[0] == GOOD | {"": "Welcome"}


def test_pages_that_differ_only_in_numbers_can_change_and_can_fail():
    def stations(text):
        return {f"{number}": text.format(number) for number in range(8)}

    night(1, stations("Station {} has 4 degrees")), night(2, latest := stations("Station {} now reads 7 degrees"))
    assert outcome()[0] == latest
    night(3, stations("Back soon"))
    assert outcome()[0] == latest


def test_a_few_pages_may_become_the_same_and_more_over_the_weeks():
    night(1, GOOD)
    for day, paths in enumerate((list(GOOD)[:4], list(GOOD)[4:]), 2):
        night(day, dict.fromkeys(paths, "This job has been filled"))
    assert outcome()[0] == {"story-a": "This job has been filled"}


@pytest.mark.parametrize(
    "page",
    ["<title>Page not found</title><h1>Page not found</h1>", "<meta http-equiv=refresh content='0; url=/lander'>"],
)
def test_a_soft_404_or_a_stub_removes_pages_unless_it_is_all_that_the_site_sends(page):
    night(1, GOOD), night(2, GOOD, html=page)
    assert outcome()[0] == GOOD
    crawl(*(fetch(f"fresh-{n}", prose(n, 9), day=2) for n in range(8)), name="more")
    assert sorted(outcome()[0]) == [f"fresh-{n}" for n in range(8)]


def test_soft_404s_remove_pages_if_the_sites_others_have_not_changed():
    others = {f"same-{n}": prose(n, 9) for n in range(20)}
    night(1, GOOD | others), night(2, GOOD, html="<title>Page not found</title><h1>Page not found</h1>")
    crawl(*(fetch(path, "", 304, day=2) for path in others), name="unchanged")
    assert outcome()[0] == others


@pytest.mark.parametrize("carry", [None, ""])
@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_only_a_permanent_redirect_removes_a_page(status, carry):
    crawl(fetch("a", "Moved", status, day=2), fetch("a", "good"), carry=carry)
    passing = {"a": "good"}, [("a", "temporary_redirect")]
    assert outcome() == (({}, [("a", "redirect"), ("a", "superseded")]) if status in (301, 308) else passing)


def test_diff_stops_when_the_corpus_shrinks_too_far_and_names_the_sites():
    crawl(*(fetch(path, text) for path, text in GOOD.items()), *ELSEWHERE)
    curate(output="monday"), curate(output="tuesday", where=f"url not like '{SITE}%'")
    result = command("diff monday tuesday -o changes.parquet --quiet", status=1)
    assert "from 11 pages to 3" in result.stderr and "example.org 8" in result.stderr
    assert not os.path.exists("changes.parquet")
    result = command("diff monday tuesday -o changes.parquet --max-shrink 80% --json")
    assert "deleted most: example.org 8" in result.stderr
    assert json.loads(result.stdout)["deleted_by_site"] == {"example.org": 8}


def test_a_missing_corpus_is_empty_only_if_it_is_the_old_one_and_that_is_meant():
    curate(crawl(*ELSEWHERE))
    assert "--missing-ok" in command("diff nothing corpus -o changes.parquet", status=2).stderr
    assert "does not exist" in command("diff corpus nothing -o changes.parquet --missing-ok", status=2).stderr
    assert htmlmill.diff("nothing", "corpus", "changes.parquet", missing_ok=True, quiet=True).added == 3


FILLED = "This position has been filled."


def test_a_placeholder_that_lasts_two_weeks_removes_its_page():
    jobs = dict(list(GOOD.items())[:6])
    night(1, GOOD), night(2, GOOD | dict.fromkeys(list(jobs)[:5], FILLED))
    night(15, GOOD | dict.fromkeys(jobs, FILLED))
    assert outcome()[0] == GOOD
    night(16, GOOD | dict.fromkeys(jobs, FILLED))
    assert outcome()[0] == dict(list(GOOD.items())[5:])
    night(29, GOOD | dict.fromkeys(jobs, FILLED))
    assert outcome()[0] == dict(list(GOOD.items())[6:]) and curate().warnings == []


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_notice_under_each_page_s_own_headline_is_one(format):
    def page(path, text, day):
        title = prose(path, 4)
        return fetch(path, day=day, html=f"<title>{title} - News</title><p>Home<h1>{title}</h1><p>{text}")

    crawl(*(page(path, f"{text}.", 1) for path, text in GOOD.items()), name="first", format=format)
    before = outcome()[0]
    crawl(*(page(path, "Please sign in to read on.", 2) for path in GOOD), name="second", format=format)
    assert outcome()[0] == before


@pytest.mark.parametrize("output", ["rows", "rows.parquet"])
def test_a_mirror_that_was_overwritten_with_a_notice_keeps_its_rows(output):
    def mirror(texts):
        for number, text in enumerate(texts):
            write(f"mirror/example.org/{number}.html", f"<p>{text}")
        return run("mirror", output)

    good = [prose(number, 12) for number in range(30)]
    mirror(good)
    for _ in range(2):
        summary = mirror(["We are moving. Back soon!"] * 12)
        assert summary.exit_status == 1 and "example.org 12" in " ".join(summary.errors())
        assert texts(output) == sorted(good)
    assert mirror(["Edited", *good[1:]]).exit_status == 0 and texts(output) == sorted(["Edited", *good[1:]])
    mirror(["Closed for good"] * 12)
    assert run("mirror", output, max_shrink="100%").exit_status == 0 and texts(output).count("Closed for good") == 12


def test_no_fetch_is_later_than_its_file_was_first_read():
    early = [warc_record(b"<p>old %s" % path.encode(), url=SITE + path, number=path) for path in "abc"]
    write("crawl/early.warc", b"".join(early).replace(b"2024-05-06", b"2089-05-06")), run("crawl", "rows")
    now = {"warc_date": (datetime.now(UTC) + timedelta(seconds=1)).isoformat()}
    crawl(fetch("a", "new", **now), fetch("b", status=404, **now), fetch("c", "old c", x_robots_tag="noai", **now))
    assert outcome()[0] == {"a": "new"}


def test_noindex_on_a_304_counts():
    night(1, GOOD), crawl(fetch("story-a", "", 304, day=2, x_robots_tag="noindex"), name="second")
    assert ("story-a", "noindex") in outcome(drop_noindex=True)[1]
