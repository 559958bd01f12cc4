"""A bad night is loud and costs nothing."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from faults import die_at_change, forbid
from jobs import COMMAND, SMALL, command, rows, run, texts, warc_record, write, write_pages, write_rows, write_table

pytestmark = pytest.mark.usefixtures("here")


def write_crawl(path, count):
    write(path, b"".join(warc_record(b"<p>page %d of %d" % (it, count), number=it) for it in range(count)))


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize(("name", "flags"), [("second.warc", "--prune"), ("first.warc", "--prune"), ("first.warc", "")])
def test_a_crawl_that_failed_does_not_take_the_old_rows(output, name, flags):
    write_crawl("in/first.warc", 253)
    run("in", output)
    before = texts(output)
    os.remove("in/first.warc")
    write(f"in/{name}", warc_record(b"<p>down", status="503 Busy", number=999))
    for _ in range(2):
        errors = command(f"run in -o {output} --quiet {flags}", status=1).stderr
        assert "from 253 rows to 1" in errors and "--max-shrink 100%" in errors
        assert [text for text in texts(output) if text != "down"] == before
        assert not json.loads(command(f"report {output} --json", status=None).stdout)["complete"]
    command(f"run in -o {output} {flags} --max-shrink 100%")
    assert texts(output) == ["down"]
    assert json.loads(command(f"report {output} --json", status=None).stdout)["complete"]


def test_pruning_page_files_is_guarded_and_a_small_loss_or_output_is_not():
    write_pages(count=120)
    run()
    for number in range(50, 120):
        os.remove(f"in/{number:03}.html")
    assert (run(prune=True).exit_status, len(rows())) == (1, 120)
    assert (run(prune=True, max_shrink="60%").pruned, len(rows())) == (70, 50)
    for number in range(1, 50):
        os.remove(f"in/{number:03}.html")
    assert (run(prune=True).exit_status, len(rows())) == (0, 1)


def test_a_new_file_of_about_the_old_size_passes_also_after_a_crash_and_in_parts(inject):
    write_rows("in/a.parquet", 120, "a")
    run(**SMALL)
    os.remove("in/a.parquet")
    expected = write_rows("in/b.parquet", 100, "b")
    shutil.copytree("out", "parts")
    inject(die_at_change(11))
    command("run in -o out --prune --shard-bytes 100KB --workers 1", status=-9)
    inject()
    assert run(prune=True, **SMALL).exit_status == 0
    assert [run("in", "parts", prune=True, shard=(part, 4), **SMALL).exit_status for part in range(4)] == [0] * 4
    assert texts() == texts("parts") == expected


@pytest.mark.parametrize(
    ("page", "flags", "cause"),
    [
        ("<p>x", "--keep #renamed", "keep = '#renamed'"),
        ("<script></script>", "", "scripts"),
        (None, "", "--html-column"),
    ],
)
def test_a_run_whose_pages_are_nearly_all_empty_fails_and_names_the_likely_cause(page, flags, cause):
    write_table("in.parquet", {"html": [page] * 19 + ["<p id=renamed>x"]})
    for _ in range(2):
        errors = command(f"run in.parquet -o out --quiet {flags}", status=1).stderr
        assert "19 of 20 pages are empty" in errors and cause in errors
    command(f"run in.parquet -o out {flags} --max-empty 100%")
    write_table("in.parquet", {"html": [page] * 19})
    command(f"run in.parquet -o out {flags}")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize("preamble", ["", ".DELETE_ON_ERROR:\n"])
@pytest.mark.parametrize(("target", "output"), [("out.parquet", "out.parquet"), ("out/_SUCCESS", "out")])
def test_make_runs_the_job_until_it_succeeds_and_then_no_more(inject, preamble, target, output):
    write_rows("a.parquet", 2, "a")
    write_rows("b.parquet", 2, "b")
    write("c.toml", "quiet = true\n")
    recipe = f"{' '.join(COMMAND)} run a.parquet b.parquet -o {output} --config c.toml"
    write("Makefile", f"{preamble}{target}: a.parquet b.parquet c.toml\n\t{recipe}\n")

    def make(*flags):
        return subprocess.run(["make", *flags], capture_output=True).returncode

    for first_night in (True, False):
        expected = write_rows("a.parquet", 2, f"a {first_night}") + write_rows("b.parquet", 2, f"b {first_night}")
        inject(forbid("/b.parquet"))
        assert make() and make()
        if Path(output).exists():
            assert not json.loads(command(f"report {output} --json", status=None).stdout)["complete"]
        assert first_night or len(rows(output)) == 4
        inject()
        assert make() == make("-q") == 0 and texts(output) == expected
    write("c.toml", "quiet = true  # for cron\n")
    assert make("-q") == 1
    assert make() == make("-q") == 0
    write_table("a.parquet", {"html": ["%PDF-1.4"]})
    assert make() and make() and Path(output).exists()
