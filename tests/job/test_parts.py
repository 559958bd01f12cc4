import os
from pathlib import Path

import pytest

from jobs import (
    SMALL,
    assert_complete,
    command,
    json_lines,
    rows,
    run,
    start,
    warc_record,
    write,
    write_pages,
    write_rows,
)

pytestmark = pytest.mark.usefixtures("here")


def write_inputs(word):
    write_pages(word=word)
    write_rows("in/t.parquet", 60, word)
    write("in/w.warc", warc_record(f"<p>{word}".encode()))
    for number in range(3):
        write(f"in/{number}.jsonl", json_lines({"html": f"<p>{word}", f"field{number}": number}))
    write("in/prices.jsonl", json_lines({"price": 1}))


def test_three_parts_at_once_equal_a_local_run_night_after_night():
    for word in ("first", "second night"):
        write_inputs(word)
        if word != "first":
            os.remove("in/005.html")
        jobs = [start(f"run in -o out --shard-bytes 100KB --workers 1 --shard {part}/3") for part in range(3)]
        for job in jobs:
            errors = job.communicate()[1]
            assert job.returncode == 0, errors
        run("in", "local", **SMALL)
        assert rows() == rows("local")
        assert_complete()


def test_success_appears_only_when_all_parts_are_in():
    for word in ("first", "second night"):
        write_inputs(word)
        total = 0
        for part in (2, 0, 1):
            summary = run(shard=f"{part}/3", **SMALL)
            assert summary.complete == Path("out/_SUCCESS").exists() == (part == 1)
            assert summary.exit_status == 0 and summary.converted == summary.rows > 0
            total += summary.rows
        assert total == len(rows()) == 104
    assert run(**SMALL).converted == 0


def test_a_part_that_fails_keeps_success_away():
    write_pages()
    write("in/cut.warc", warc_record(b"<p>cut short")[:-10])
    statuses = [run(shard=(part, 2), max_failed=1, **SMALL).exit_status for part in (0, 1, 0, 1)]
    assert sorted(statuses) == [0, 0, 1, 1]
    assert not Path("out/_SUCCESS").exists()


def test_parts_cannot_share_a_single_file():
    write_pages(count=1)
    assert "needs a folder" in command("run in -o out.parquet --shard 0/2", status=2).stderr
