"""Pages that a crawler no longer finds, and which of several copies stays."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from corpus.nights import SITE, crawl, curate, fetch, outcome, prose
from jobs import run, write

pytestmark = pytest.mark.usefixtures("here")
PATHS = [f"page-{letter}" for letter in "abcdefghijklmn"]


def at(day, path, text=None, site=SITE, hour=2, **columns):
    time = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=day, hours=hour)
    return fetch("", text or prose(path, 30), url=site + path, warc_date=time.isoformat(), **columns)


def expired(*fetches, **options):
    crawl(*fetches)
    return [path for path, reason, *_ in outcome(**{"expire": "14d"} | options)[1] if reason == "expired"]


@pytest.mark.parametrize(("days", "gone"), [(13, []), (14, ["deleted"])])
@pytest.mark.parametrize("status", [200, 304])
def test_a_page_goes_once_the_rest_of_its_site_was_fetched_so_much_later(days, gone, status):
    later = [at(days, path, status=status) for path in PATHS[:8]]
    assert expired(*(at(0, path) for path in [*PATHS[:8], "deleted"]), *later) == gone


def test_only_the_preset_for_search_lets_pages_expire_unasked():
    crawl(*(at(0, path) for path in PATHS), *(at(30, path) for path in PATHS[1:]))
    assert [curate(**options).dropped.get("expired") for options in ({}, {"preset": "search"})] == [None, 1]
    assert "expired" not in curate(preset="search", expire="never").dropped


def test_a_page_that_is_found_again_is_back():
    nights = [at(day, path) for day in (0, 20) for path in PATHS[bool(day) :]]
    assert expired(*nights, at(21, PATHS[0], status=304)) == []


def test_pages_go_on_expiring_when_most_of_the_first_ones_have_gone():
    nights = [at(day, f"story-{number}") for day in range(0, 100, 5) for number in range(day // 5, day // 5 + 10)]
    assert set(expired(*nights)) == {f"story-{number}" for number in range(17)}


CRAWLS = {
    "only new pages": [at(day, path) for day in range(60) for path in ("", f"story-{day}", f"note-{day}")],
    "each page once a week": [at(day, path) for day in range(60) for path in PATHS[day % 7 :: 7]],
    "down for a month": [at(day, path, status=503 if day else 200) for day in range(0, 31, 3) for path in PATHS],
    "down, but for its home page": [*(at(0, path) for path in ["", *PATHS]), *(at(day, "") for day in range(31))],
    "a notice for twelve days": [at(day, path, "Back soon" * (day > 0)) for day in (0, 10, 22) for path in PATHS],
    "one page that fails": [
        at(day, path, status=503 if day and path == PATHS[0] else 200) for day in (0, 30) for path in PATHS
    ],
    "another site goes on": [
        *(at(0, path) for path in PATHS[:3]),
        *(at(day, path, site="https://other.example/") for day in (0, 30) for path in PATHS[3:]),
    ],
}


@pytest.mark.parametrize("name", CRAWLS)
def test_these_lose_nothing(name):
    assert expired(*CRAWLS[name]) == []


def test_a_mirror_loses_nothing():
    for number, path in enumerate(PATHS):
        seconds = 1_700_000_000 + 86400 * 100 * bool(number)
        os.utime(write(f"mirror/example.org/{path}.html", f"<p>{prose(path, 30)}"), (seconds, seconds))
    run("mirror", "rows", base_url="https://")
    assert curate(expire="14d").rows_out == len(PATHS)


def staying(*fetches):
    crawl(*fetches)
    return list(outcome(duplicates="near")[0])


@pytest.fixture(params=["equal", "near"])
def copy(request):
    """Gives each name a text that is equal to the others', or nearly."""
    return lambda name: f"{prose(1)} {name if request.param == 'near' else ''}"


@pytest.mark.parametrize("overlap", [False, True])
def test_a_page_that_is_still_fetched_beats_one_that_no_longer_is(copy, overlap):
    old = [at(day, "setup", copy("old")) for day in (0, 1)]
    new = [at(day, "guide/setup", copy("new")) for day in ((0, 1, 12) if overlap else (2,))]
    assert staying(*old, *new) == ["guide/setup"]


@pytest.mark.parametrize(
    "versions",
    [
        "latest 2.0 1.9",
        "stable 3.0 dev",
        "2.0 1.9 1.10",
        "1.10 1.9 1.x-beta",
        "v10 v9",
        "2.0 2.0rc1 2.1b1",
        "17 9.6 16",
    ],
)
def test_of_a_manual_s_versions_the_current_one_stays(copy, versions):
    paths = [f"docs/{version}/install" for version in versions.split()]
    assert staying(*(at(0, path, copy(path), hour=hour) for hour, path in enumerate(paths))) == paths[:1]


@pytest.mark.parametrize("is_canonical", [False, True])
def test_a_later_copy_on_another_site_stays_only_if_it_is_named_as_canonical(copy, is_canonical):
    head = "<link rel=canonical href=https://b.io/s>" * is_canonical
    first = [at(day, "a/long/story", copy("ours"), head=head) for day in (0, 5)]
    later = at(6, "s", copy("theirs"), site="https://b.io/")
    assert staying(*first, later) == ["https://b.io/s" if is_canonical else "a/long/story"]


def test_a_crawl_that_spans_midnight_flips_nothing(copy):
    for day in range(4):
        hours = (23.9, 24.1) if day % 2 else (24.1, 23.9)
        crawl(*(at(day, path, copy(path), hour=hour) for path, hour in zip("ab", hours, strict=True)), name=f"{day}")
        assert list(outcome(duplicates="near")[0]) == ["a"]
