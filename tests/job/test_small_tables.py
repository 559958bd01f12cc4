"""Small tables and archives share files, and still come and go one by one."""

import json
import os
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from faults import CRASH, POISON, die_at_change, on_poison
from jobs import column, command, rows, run, snapshot, texts, warc_record, write, write_table, zip_of

pytestmark = pytest.mark.usefixtures("here")
WRITERS = {
    "json": lambda path, page: write(path, json.dumps({"url": f"https://example.org/{path}", "content": page})),
    "parquet": lambda path, page: write_table(path, {"html": [page]}),
    "warc": lambda path, page: write(path, warc_record(page.encode(), number=Path(path).stem)),
    "zip": lambda path, page: write(path, zip_of({"page.html": page})),
}


def write_tables(suffix, numbers, word="page"):
    for number in numbers:
        WRITERS[suffix](f"in/{number:03}.{suffix}", f"<html><p>{word} {number}")


def files(output="out"):
    return list(Path(output).glob("part-*"))


def assert_like_a_fresh_run(output="out"):
    shutil.rmtree("fresh", ignore_errors=True)
    run("in", "fresh", executor="inline")
    assert rows(output) == rows("fresh")


@pytest.mark.parametrize("suffix", WRITERS)
def test_they_share_files(suffix):
    write_tables(suffix, range(300))
    assert run(workers=2).shards_written == len(files()) == 2
    assert texts() == sorted(f"page {number}" for number in range(300))
    assert all(pq.read_metadata(file).serialized_size < 1000 * pq.read_metadata(file).num_rows for file in files())
    before = snapshot()
    assert run().converted == 0 and snapshot() == before


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_one_changes_or_goes_without_its_neighbours(output):
    write_tables("json", range(20))
    run("in", output)
    write_tables("json", [3], "changed")
    write("in/005.json", json.dumps({"content": "<html><p>wider", "score": 1}))
    os.remove("in/007.json")
    summary = run("in", output)
    assert (summary.converted, summary.kept, len(texts(output))) == (2, 1, 20)
    assert run("in", output, prune=True).converted == 0
    assert_like_a_fresh_run(output)
    assert "19 pages" in command(f"curate {output} -o corpus").stderr


def test_a_file_of_one_object_gives_the_row_that_a_line_would():
    odd = '{"ID": 9007199254740993, "html": "<html>é\\ud800", "n": 1.0, "n": NaN, "o": {"\\udc00": [1, "x"]}, "e": {}}'
    for output in ("json", "jsonl"):
        write(f"in.{output}", odd)
        run(f"in.{output}", output, executor="inline")
    assert str(rows("json")).replace("in.json", "in.jsonl") == str(rows("jsonl"))
    assert column("text", "json") == ["é\ufffd"]


def test_a_lone_text_in_pythons_spelling_is_undone():
    write("in/a.json", json.dumps({"html": str(b"Week 3\nDue Friday.")}))
    run("in/a.json")
    assert texts() == ["Week 3\nDue Friday."]


def test_values_do_not_depend_on_the_neighbours():
    for number, value in enumerate([3, 0.5]):
        write(f"in/{number}.json", json.dumps({"html": "<html><p>page", "n": value}))
    run()
    write("in/2.json", json.dumps({"html": "<html><p>page", "n": "many"}))
    run()
    assert [row["n"] for row in rows()] == ["3", "0.5", "many"]


def test_a_page_that_kills_its_worker_costs_one_row_and_only_its_table_is_tried_again(inject):
    write_tables("warc", range(6))
    write("in/003.warc", warc_record(b"<p>first") + warc_record(POISON, number=1))
    inject(on_poison(CRASH))
    command("run in -o out --max-failed 50%")
    assert column("status") == ["ok"] * 4 + ["error"] + ["ok"] * 2
    inject()
    assert run().converted == 2
    assert_like_a_fresh_run()


def test_a_table_that_changes_while_it_is_read_costs_no_other(inject):
    write_tables("warc", range(6))
    write("in/001.warc", warc_record(POISON))
    inject(on_poison("open('in/004.warc', 'ab').write(b'\\r\\n')"))
    assert "004.warc: it changed" in command("run in -o out", status=1).stderr
    assert len(rows()) == 5


@pytest.mark.parametrize("change", [1, 2, 3])
def test_a_kill_at_any_change_loses_nothing(inject, change):
    write_tables("parquet", range(6))
    run()
    write_tables("parquet", [2], "changed")
    os.remove("in/004.parquet")
    inject(die_at_change(change))
    command("run in -o out", status=-9)
    inject()
    assert run().kept == 1
    assert texts() == ["changed 2", *(f"page {number}" for number in (0, 1, 3, 4, 5))]


def test_parts_of_a_job_share_the_tables():
    write_tables("warc", range(30))
    run()
    write_tables("warc", range(0, 30, 2), "changed")
    assert [run(shard=(part, 3)).complete for part in range(3)] == [False, False, True]
    assert_like_a_fresh_run()


def test_a_long_run_without_a_terminal_says_how_far_it_is(inject):
    write_tables("warc", range(3))
    inject("import htmlmill.workers.progress as it; it.FIRST_LINE_SECONDS = 0")
    assert "htmlmill: converting: " in command("run in -o out").stderr
    assert command("run in -o other --quiet").stderr == ""
