"""Rows do not depend on earlier runs."""

import os
import shutil
from pathlib import Path

import pytest

from jobs import SMALL, column, json_lines, rows, run, snapshot, texts, write, write_pages, write_rows

pytestmark = pytest.mark.usefixtures("here")


def assert_like_a_fresh_run(inputs="in", output="out", **options):
    shutil.rmtree("fresh", ignore_errors=True)
    run(inputs, "fresh", **options)
    assert rows(output) == rows("fresh")


def rewrite_in_place(path, old, new):
    times = os.stat(path)
    write(path, Path(path).read_bytes().replace(old, new))
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize("prune", [False, True])
def test_a_higher_root_gives_rows_their_domain_its_rules_and_their_partitions(prune):
    write("mirror/example.org/docs/a.html", "<p>a<nav>menu</nav>")
    write_rows("mirror/example.org/year=2024/docs/t.parquet", 2)
    settings = {"domains": {"example.org": {"drop": "nav"}}}
    run("mirror/example.org/docs", **settings)
    run("mirror", prune=prune, **settings)
    assert (rows()[0]["domain"], rows()[0]["text"]) == ("example.org", "a")
    assert_like_a_fresh_run("mirror", **settings)
    before = snapshot()
    run("mirror/example.org/docs", **settings)
    assert snapshot() == before
    run("mirror/example.org/docs", prune=True, **settings)
    assert_like_a_fresh_run("mirror/example.org/docs", **settings)


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_renamed_files_are_there_once(output):
    write_pages(count=5)
    write_rows("in/t.parquet")
    run("in", output, **SMALL)
    os.renames("in/003.html", "in/sub/other.html")
    shutil.copyfile("in/t.parquet", "in/u.parquet")
    run("in", output, **SMALL)
    os.remove("in/t.parquet")
    summary = run("in", output, **SMALL)
    assert (summary.renamed, summary.kept) == (1, 0)
    assert_like_a_fresh_run("in", output, **SMALL)


@pytest.mark.parametrize("target", ["elsewhere/in", "other"])
def test_an_input_that_moves_without_its_output_is_there_once(target):
    write_pages(count=5)
    write_rows("in/t.parquet", 3)
    run()
    os.renames("in", target)
    run(target)
    assert_like_a_fresh_run(target)
    assert run(target).converted == 0
    write_pages(target, 5, "changed")
    write_rows(f"{target}/t.parquet", 3, "changed")
    run(target)
    assert_like_a_fresh_run(target)


def test_a_twin_is_no_rename_and_nor_is_a_copy_of_a_file_that_is_still_there():
    for name in ("in/a.html", "in/b.html", "other/c.html"):
        write(name, "<p>same")
    run()
    os.remove("in/a.html")
    write("in/b.html", "<p>same")
    assert run().kept == 1
    assert run("other").kept == 1 and column("id").count("in/b.html") == 1


def large_lines():
    return json_lines(*({"html": f"<p>line {number:03}<!--{'x' * 10_000}-->"} for number in range(400)))


def test_a_file_that_differs_only_in_its_middle_is_no_rename():
    write("in/a.jsonl", large_lines())
    run()
    os.rename("in/a.jsonl", "in/b.jsonl")
    rewrite_in_place("in/b.jsonl", b"line 200", b"LINE 200")
    assert run().kept == 400


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_a_change_in_the_middle_that_keeps_size_and_time_is_noticed(output):
    write("in/a.jsonl", large_lines())
    write("in/b.html", f"<!--{'x' * 2_000_000}-->line 200<!--{'x' * 2_000_000}-->")
    run("in", output, shard_bytes="1MB")
    for old, new in (("line 200", "LINE 200"), ("LINE 200", "line 200")):
        for name in ("a.jsonl", "b.html"):
            rewrite_in_place(f"in/{name}", old.encode(), new.encode())
        run("in", output, shard_bytes="1MB")
        assert texts(output).count(new) == 2 and len(rows(output)) == 401
    os.chmod("in/a.jsonl", 0o600)
    assert run("in", output, shard_bytes="1MB").converted == 0


def test_a_pruned_files_name_is_free_for_the_next_night():
    for night in ("one", "two", "three"):
        write_rows(f"{night}/pages.parquet", 3, night)
        run(f"{night}/pages.parquet", prune=True)
        assert_like_a_fresh_run(f"{night}/pages.parquet")
