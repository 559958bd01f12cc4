"""A bad night is loud and costs nothing."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from faults import die_at_change, forbid
from jobs import (
    COMMAND,
    SMALL,
    command,
    json_lines,
    rows,
    run,
    texts,
    warc_record,
    write,
    write_pages,
    write_rows,
    write_table,
)

pytestmark = pytest.mark.usefixtures("here")


def write_crawl(path, count):
    write(path, b"".join(warc_record(b"<p>page %d of %d" % (number, count), number=number) for number in range(count)))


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
    for number in range(9, 50):
        os.remove(f"in/{number:03}.html")
    assert (run(prune=True).exit_status, len(rows())) == (1, 50)
    run(prune=True, max_shrink="100%")
    for number in range(1, 9):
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
    command(f"run in.parquet -o fresh {flags}")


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


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize("name", ["first.warc", "second.warc"])
def test_as_many_error_pages_do_not_take_the_place_of_good_ones(output, name):
    write_crawl("in/first.warc", 120)
    run("in", output)
    before = texts(output)
    os.remove("in/first.warc")
    write(
        f"in/{name}", b"".join(warc_record(b"<p>down", status="503 Busy", number=-number) for number in range(1, 121))
    )
    for _ in range(2):
        assert run("in", output, prune=True).refused_shrink == "from 120 usable rows to 0"
        assert [text for text in texts(output) if text != "down"] == before
    assert run("in", output, prune=True, max_shrink="100%").exit_status == 0
    assert texts(output) == ["down"] * 120


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize("is_killed", [False, True])
def test_page_files_that_were_emptied_keep_their_rows(inject, output, is_killed):
    before = write_pages(count=120)
    run("in", output, **SMALL)
    for number in range(120):
        if number % 4:
            write(f"in/{number:03}.html", "")
    write("in/new.html", "<p>new")
    if is_killed:
        inject(die_at_change(14))
        command(f"run in -o {output} --shard-bytes 100KB --workers 1", status=-9)
        inject()
    for _ in range(2):
        assert run("in", output, **SMALL).refused_shrink
        assert texts(output) == ["new", *before] and len(rows(output)) == 121
    assert run("in", output, max_shrink="100%", **SMALL).exit_status == 0
    assert len(texts(output)) == 31 and len(rows(output)) == 121


def test_new_settings_that_leave_few_usable_rows_are_no_loss():
    write_table("in.parquet", {"html": ["<p>x", "<p>x", "<h1>y"] * 50})
    run("in.parquet")
    assert run("in.parquet", keep="h1").exit_status == 0
    assert texts() == ["y"] * 50


@pytest.mark.parametrize(("page", "limit"), [("<script></script>", "max-empty"), ("%PDF-1.7", "max-failed")])
def test_good_nights_do_not_hide_a_ruined_one(page, limit):
    write_table("in/1.parquet", {"html": ["<p>x"] * 1000})
    run()
    write_table("in/2.parquet", {"html": [page] * 20})
    for _ in range(2):
        errors = command("run in -o out --quiet", status=1).stderr
        assert "20 of the last run's 20 pages" in errors and limit in errors
    command(f"run in -o out --{limit} 100%")
    write_table("in/3.parquet", {"html": ["<p>x"] * 20})
    assert run().exit_status == 0


@pytest.mark.parametrize("kind", ["table", "text/html", "text/plain"])
def test_a_night_on_which_next_to_nothing_has_changed_is_good(kind):
    for night, statuses in enumerate([[200] * 200, [304] * 194 + [404] * 5 + [200]]):
        pages = [
            (f"https://a.example/{n}", "" if code == 304 else f"<p>Page {n}", code) for n, code in enumerate(statuses)
        ]
        if kind == "table":
            rows = ({"url": url, "html": html or None, "status": code} for url, html, code in pages)
            write(f"in/{night}.jsonl", json_lines(*rows))
        else:
            records = (
                warc_record(
                    html.encode(), f"Content-Type: {'text/html' if html else kind}", url=url, status=f"{code} X"
                )
                for url, html, code in pages
            )
            write(f"in/{night}.warc", b"".join(records))
        assert run().exit_status == 0
    assert json.loads(command("report out --json").stdout)["verdict"] == "good"
    assert run(f"in/1.{'jsonl' if kind == 'table' else 'warc'}", "alone").exit_status == 0
