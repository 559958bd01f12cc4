"""`compact` and `--prune` remove nothing that a corpus can need."""

import json
import os
import shutil
import signal
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome, pages, prose
from faults import die_at_change
from htmlmill.corpus import compact as compacting
from htmlmill.output.outputs import output_at
from jobs import assert_complete, command, json_lines, run, snapshot, table, warc_record, write

pytestmark = pytest.mark.usefixtures("here")


def compact(rows="rows", **options):
    return htmlmill.compact(rows, **{"quiet": True} | options)


def nights(count, rows="rows", **options):
    for day in range(1, count + 1):
        crawl(*pages(20, day=day), fetch("news", prose(day, 9), day=day), name=f"{day}", rows=rows, **options)


def corpus(rows, **options):
    curate(rows, max_shrink=1, **options)
    return {row["page_key"]: row["text"] for row in table("corpus").to_pylist()}


@pytest.mark.parametrize("rows", ["rows", "rows.parquet"])
def test_old_rows_go_and_are_not_converted_again(rows):
    nights(5, rows)
    before = corpus(rows)
    said = command(f"compact {rows} --json")
    summary = json.loads(said.stdout)
    assert (summary["rows"], summary["removed_rows"]) == (22, 83) and "83 rows and 0 other responses" in said.stderr
    assert len(table(rows)) == 22 and corpus(rows) == before
    files = snapshot(rows)
    assert compact(rows).files_rewritten == 0 and snapshot(rows) == files
    for _ in "with the old files", "without them":
        summary = run("crawl", rows)
        assert (summary.converted, summary.rows + summary.kept, summary.exit_status) == (0, 22, 0)
        assert corpus(rows) == before
        for day in range(1, 5):
            Path(f"crawl/{day}.jsonl").unlink(missing_ok=True)
    assert json.loads(command(f"report {rows} --json").stdout)["verdict"] == "good"


def test_the_last_run_may_lose_all_its_rows():
    crawl(*pages(30, day=2), name="tonight"), crawl(*pages(30, day=1), name="found later")
    assert compact().removed_rows == 30
    assert run("crawl", "rows").exit_status == 0
    assert json.loads(command("report rows --json").stdout)["verdict"] == "good"


def test_a_file_of_which_little_would_go_is_left_alone():
    crawl(*pages(100), name="1"), crawl(*pages(3, day=2), name="2")
    files = snapshot("rows")
    assert compact().removed_rows == 0 and snapshot("rows") == files


def test_responses_without_a_row_go_too():
    crawl(*pages(10))
    for day in range(2, 6):
        revisits = (warc_record(b"", url=f"{SITE}{number}", kind="revisit", number=number) for number in range(10))
        write(f"crawl/{day}.warc", b"".join(revisits).replace(b"05-06T", b"05-%02dT" % day))
        run("crawl", "rows")
    assert (compact().removed_responses, len(corpus("rows", where="last_fetched > '2024-05-05'"))) == (30, 10)


def test_it_takes_only_finished_rows_that_nobody_is_writing():
    nights(2), curate()
    for wrong in ("corpus", "crawl", "nothing"):
        with pytest.raises(htmlmill.UsageError):
            compact(wrong)
    with output_at("rows").claimed(None):
        assert "another htmlmill" in command("compact rows", status=2).stderr
    os.remove("rows/_SUCCESS")
    with pytest.raises(htmlmill.UsageError, match="unfinished"):
        compact()
    assert len(table("rows")) == 42 and sorted(os.listdir()) == ["corpus", "crawl", "rows"]


@pytest.mark.parametrize("then", ["compact", "run"])
def test_a_kill_at_any_point_costs_nothing(then, inject):
    nights(3, "whole")
    before = corpus("whole")
    for number in range(1, 20):
        shutil.rmtree("rows", ignore_errors=True), shutil.copytree("whole", "rows"), write("changes", "")
        inject(die_at_change(number))
        status = command("compact rows", status=None).returncode
        inject()
        if then == "run":
            assert run("crawl", "rows", executor="inline").converted == 0
        compact()
        assert_complete("rows")
        assert len(table("rows")) == 22 and corpus("rows") == before
        if status != -signal.SIGKILL:
            break
    assert status == 0 and number > 2


def test_pruning_spares_what_later_nights_stand_on():
    first = [*pages(10), fetch("once", "Only here"), fetch("reserved", "Reserved")]
    crawl(*first, name="1")
    crawl(fetch("reserved", "", 304, day=2, x_robots_tag="noai"), name="2")
    statuses = [304, 304, 503, 404, *[200] * 6]
    last = [
        fetch(f"{number}", f"new {number}" * (status != 304), status, day=3) for number, status in enumerate(statuses)
    ]
    crawl(*last, fetch("reserved", "", 304, day=3), name="3")
    before = outcome()[0]
    os.remove("crawl/1.jsonl"), os.remove("crawl/2.jsonl")
    summary = run("crawl", "rows", prune=True, max_shrink=1)
    assert summary.exit_status == 0 and (summary.rows, summary.kept) == (11, 3 + 2)
    del before["once"]
    assert outcome()[0] == before and before["0"] == "page 0" and "reserved" not in before
    assert run("crawl", "rows", prune=True).kept == summary.kept and outcome()[0] == before


def test_pruning_keeps_what_shows_a_notice_to_be_one():
    texts = [fetch(f"{number}", prose(number, 9)) for number in range(9)]
    crawl(*texts, name="1")
    crawl(*(fetch(f"{number}", "We are down for repairs.", day=2) for number in range(9)), name="2")
    later = [*(page | {"warc_date": "2024-05-05"} for page in texts[1:]), fetch("0", "No entry", 403, day=5)]
    crawl(*later, name="3")
    assert curate().warnings == []
    before = corpus("rows")
    compact()
    os.remove("crawl/1.jsonl"), os.remove("crawl/2.jsonl")
    run("crawl", "rows", prune=True, max_shrink=1)
    assert corpus("rows") == before and before[f"{SITE}0"] == prose(0, 9)


def test_pruning_releases_no_site_s_opt_out():
    rules = warc_record(
        b"User-agent: *\nContent-Signal: ai-train=no", "Content-Type: text/plain", url=f"{SITE}robots.txt"
    )
    write("crawl/1.warc", rules), run("crawl", "rows"), crawl(*pages(3, day=9), name="2")
    os.remove("crawl/1.warc")
    assert run("crawl", "rows", prune=True).exit_status == 0 and outcome()[0] == {}


EVENTS = {"same": 10, "skip": 3, "edit": 3, "back": 1, "copy": 1, "near": 1, "filled": 1, "soft": 0.5, "cut": 0.5}
EVENTS |= {"revisit": 3, "variant": 0.5, 304: 3, 404: 1, 301: 0.5, 302: 0.3, 503: 1}
OPTIONS = [
    {},
    {"preset": "search", "expire": "5d", "min_words": 0},
    {"keep_opted_out": True, "duplicates": "keep", "where": "epoch(last_fetched) % 3 = 0"},
]


class Web:
    """Sites on which anything can happen. Unlike the model test's, this has no idea what the corpus should be."""

    def __init__(self, chance):
        self.chance, self.time = chance, datetime(2024, 1, 1, 12, tzinfo=UTC)
        self.texts = {f"https://{site}.example/{path}": [] for site in "ab" for path in "cdefghijkl"}
        self.notices, self.number = {}, 0

    def night(self):
        chance = self.chance
        self.time += timedelta(hours=chance.choice([1, 11, 24, 24, 24, 96, 240]))
        for site in "ab":
            if chance.random() < 0.3:
                self.notices[site] = chance.choice([None, None, None, "Back soon", "Sold", "<h1>404 Not Found</h1>"])
        if chance.random() < 0.4:
            self.texts[f"https://a.example/{prose(chance.random(), 1)}"] = []
            del self.texts[chance.choice(sorted(self.texts))]
        for url in chance.sample(sorted(self.texts), len(self.texts)):
            self.time += timedelta(seconds=chance.choice([0, 1, 61]))
            yield from self.fetch(url, self.texts[url])
        if chance.random() < 0.2:
            rules = json.dumps([{"location": f"/{chance.choice('cde')}", "tdm-reservation": 1}])
            yield "https://b.example/.well-known/tdmrep.json", chance.choice([200, 200, 404, 503]), rules, "", None

    def fetch(self, url, texts):
        chance = self.chance
        [event] = chance.choices(list(EVENTS), EVENTS.values()) if texts else ["edit"]
        header = chance.choice(["noai", "noindex", *[None] * 20])
        new = {"edit": prose(chance.random(), 40), "copy": prose(0, 40), "near": f"{prose(1, 90)} {url[-1]}"}
        new |= {"back": texts and chance.choice(texts), "filled": "This position has been filled."}
        texts += [new[event]] if event in new else []
        if (notice := self.notices.get(url[8])) and event != "skip" and chance.random() < 0.9:
            yield url, 200, notice, "", None
        elif isinstance(event, int):
            yield url + chance.choice(["", "", "?utm_source=x"]), event, chance.choice(["", "<p>Sorry"]), "", header
        elif event == "variant":
            yield f"{url}/", 200, f"<link rel=canonical href={url}><p>{texts[-1]}", "", header
        elif event != "skip":
            yield url, 200, "<h1>404 Not Found</h1>" if event == "soft" else f"<p>{texts[-1]}", event, header

    def write(self, path):
        records, rows = [], []
        for url, status, body, event, header in self.night():
            self.number, date = self.number + 1, self.time.strftime("%Y-%m-%dT%H:%M:%SZ")
            kind = "application/json" if "json" in url else "text/html" if body else "text/plain"
            headers = [f"Content-Type: {kind}", *[f"X-Robots-Tag: {header}"] * bool(header)]
            settings = {"url": url, "number": self.number, "status": f"{status} X"}
            settings |= {"revisit": {"kind": "revisit"}, "cut": {"extra": "WARC-Truncated: time\r\n"}}.get(event, {})
            record = warc_record(b"" if event == "revisit" else body.encode(), *headers, **settings)
            records.append(record.replace(b"2024-05-06T07:08:09Z", date.encode()))
            rows.append({"url": url, "status": status, "html": body, "crawled_at": date, "x_robots_tag": header})
        is_archive = self.chance.random() < 0.7
        write(f"{path}.warc", b"".join(records)) if is_archive else write(f"{path}.jsonl", json_lines(*rows))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "2"))))
def test_compacted_rows_give_the_same_corpus_after_any_nights(seed, monkeypatch):
    monkeypatch.setattr(compacting, "_LEAST_SHARE", 0)
    chance = Random(seed)
    web = Web(chance)
    for night in range(14):
        web.write(f"crawl/{night:02}")
        for rows in ("whole", "rows"):
            run("crawl", rows, max_failed=1, max_empty=1)
        if chance.random() < 0.6:
            compact()
        options = chance.choice(OPTIONS)
        assert corpus("rows", **options) == corpus("whole", **options), (night, options)
    assert compact().rows < len(table("whole")) / 2
