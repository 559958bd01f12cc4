import os
import random
import shutil
from pathlib import Path

import pytest

from jobs import (
    SMALL,
    column,
    command,
    rows,
    run,
    snapshot,
    texts,
    write,
    write_pages,
    write_rows,
)

pytestmark = pytest.mark.usefixtures("here")


def test_a_run_with_nothing_to_do_rewrites_nothing():
    write_pages()
    write_rows("in/t.parquet")
    run(**SMALL)
    before = snapshot()
    summary = run(workers=2, page_timeout=5, prune=True, **SMALL)
    assert snapshot() == before
    assert (summary.rows, summary.converted, summary.status) == (70, 0, {"ok": 70})


def test_an_added_or_changed_page_redoes_at_most_two_shards_and_ends_like_a_fresh_run():
    write_pages(count=100)
    run(**SMALL)
    generator = random.Random(1)
    for step in range(8):
        before = snapshot().items()
        name = f"{generator.randrange(100):03}{generator.choice(['', 'b'])}"
        write(f"in/{name}.html", f"<p>new {step}</p>" + " " * generator.choice([0, 30_000]))
        run(**SMALL)
        changed = [
            {name for name, _ in changed} - {"_SUCCESS"}
            for changed in (snapshot().items() - before, before - snapshot().items())
        ]
        assert 1 <= len(changed[0]) <= 2 and len(changed[1]) <= 2
    run("in", "fresh", **SMALL)
    assert rows() == rows("fresh")
    assert snapshot().keys() == snapshot("fresh").keys()


def test_a_changed_parquet_file_replaces_its_own_rows():
    write_rows("in/a.parquet", 50, "old")
    other = write_rows("in/b.parquet", 5, "other")
    run(**SMALL)
    new = write_rows("in/a.parquet", 25, "new")
    assert run(**SMALL).converted == 25
    assert texts() == sorted(new + other)


def test_a_change_that_keeps_size_and_time_is_noticed():
    page = write("in/a.html", "<p>one")
    run()
    times = page.stat()
    page.write_text("<p>two")
    os.utime(page, ns=(times.st_atime_ns, times.st_mtime_ns))
    run()
    assert texts() == ["two"]


@pytest.mark.parametrize("how", ["move both", "copy both", "move the output", "link", "other spelling", "each file"])
def test_the_same_files_by_another_path_are_not_converted_again(how):
    write_pages("a/in", 8)
    write_rows("a/in/t.parquet", 3)
    run("a/in", "a/out")
    before, inputs, output = rows("a/out"), "a/in", "a/out"
    if how in ("move both", "copy both"):
        (shutil.move if how == "move both" else shutil.copytree)("a", "b/c")
        inputs, output = "b/c/in", "b/c/out"
    elif how == "move the output":
        output = shutil.move("a/out", "elsewhere")
    elif how == "link":
        os.symlink("a/in", inputs := "link")
    elif how == "other spelling":
        inputs = [Path("a/in").absolute(), "a/out/../in/", "a/in/000.html"]
    else:
        inputs = sorted(Path("a/in").iterdir())
    summary = run(inputs, output)
    assert (summary.converted, summary.kept) == (0, 0)
    assert rows(output) == before


def test_a_file_that_was_first_reached_through_a_link_is_not_duplicated():
    write_pages("store", 3)
    write("in/own.html", "<p>own")
    os.symlink("../store", "in/linked")
    run()
    before = rows()
    run("store")
    assert rows() == before


def test_files_of_one_name_in_different_folders_keep_their_own_rows_and_ids():
    expected = []
    for night in ("one", "two", "three"):
        expected += write_rows(f"{night}/pages.parquet", 2, night)
        run(f"{night}/pages.parquet")
    before = rows()
    assert len(set(column("id"))) == 6 and texts() == sorted(expected)
    assert run("*/pages.parquet").converted == 0
    assert rows() == before


def test_a_file_is_the_same_file_in_every_locale():
    write("in/café.html", b"%PDF-1.4")
    run()
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command("run in -o out --max-failed 100%", env=ascii_only)
    assert column("id") == ["in/café.html"]
    assert "café" in command("report out", env=ascii_only).stdout


def test_parquet_files_without_an_extension_are_found_beside_a_readme():
    expected = write_rows("in/part-0", 3)
    write("in/README", "An export.")
    run()
    assert texts() == expected


def test_a_file_that_changes_its_kind_never_has_two_sets_of_rows():
    write("in/a.html", "<p>a")
    write("in/dump", "<p>page")
    run()
    write_rows("in/dump", 1)
    assert run().complete
    assert texts() == ["a", "row 0"]
    for content in ("", "<p>page"):
        write("in/dump", content)
        assert [Path(name).name for name in run(prune=True).problems] == ["dump"]
        assert texts() == ["a", "row 0"]


def test_moving_both_and_then_the_output_duplicates_nothing():
    write_pages("a/in", 8)
    write_rows("a/in/t.parquet", 3)
    run("a/in", "a/out")
    before = rows("a/out")
    shutil.move("a", "b")
    run("b/in", "b/out")
    shutil.move("b/out", "out")
    summary = run("b/in")
    assert (summary.converted, summary.kept) == (0, 0)
    assert rows() == before
