"""The output may be the only copy left."""

import gzip
import os
import shutil
from pathlib import Path

import pytest

import htmlmill
from faults import forbid
from htmlmill import UsageError
from jobs import (
    SMALL,
    assert_complete,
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


def test_rows_of_absent_files_stay_until_pruned():
    pages, table = write_pages(), write_rows("t.parquet", 3)
    run(["in", "t.parquet"], **SMALL)
    os.remove("in/007.html")
    write("in/008.html", "<p>changed")
    pages = sorted({*pages, "changed"} - {"page 8"})
    assert run(**SMALL).kept == 4
    assert texts() == sorted(pages + table)
    before = snapshot()
    assert run(**SMALL).kept == 4
    assert snapshot() == before

    write("in/007.html", "<p>page 7</p>")
    assert run(**SMALL).kept == 3
    assert texts() == sorted(pages + table)

    os.remove("in/007.html")
    summary = run(prune=True, **SMALL)
    assert (summary.kept, summary.pruned) == (0, 2)
    assert texts() == sorted(set(pages) - {"page 7"})
    assert_complete()


@pytest.mark.parametrize("state", ["missing", "empty"])
def test_an_unmounted_input_removes_nothing(state):
    write_pages(count=3)
    write_pages("other", 3)
    run(["in", "other"])
    before = snapshot()
    shutil.rmtree("in")
    if state == "empty":
        os.mkdir("in")
    with pytest.raises(UsageError):
        run(["in", "other"], prune=True)
    assert snapshot() == before


def test_a_mount_point_that_holds_only_a_marker_is_not_pruned():
    expected = sorted(write_pages(count=2) + write_pages("other", 2, "other"))
    run(["in", "other"])
    shutil.rmtree("in")
    write("in/NOT_MOUNTED", "")
    assert run(["in", "other"], prune=True).kept == 2
    assert texts() == expected


def test_a_disk_that_was_mounted_inside_the_input_is_not_pruned(inject):
    expected = sorted(write_pages("in/disk", 2, "disk") + write_pages(count=2))
    inject("import os; os.path.ismount = lambda path: path.endswith('/disk')")
    command("run in -o out")
    inject()
    shutil.rmtree("in/disk")
    os.mkdir("in/disk")
    assert run(prune=True).kept == 2
    assert texts() == expected


@pytest.mark.parametrize("locked", ["in/sub", "in/002.html", "in/t.parquet"])
def test_an_unreadable_input_keeps_its_rows_and_is_retried(inject, locked):
    def write_all(word):
        return {
            "in/sub": write_pages("in/sub", 2, f"{word} sub"),
            "in/002.html": write_pages(count=4, word=word)[2:3],
            "in/t.parquet": write_rows("in/t.parquet", 3, f"{word} row"),
        }

    old = write_all("old")
    run()
    write_all("newer")
    inject(forbid(locked))
    assert f"{locked}: Permission denied" in command("run in -o out --prune", status=1).stderr
    assert [text for text in texts() if text.startswith("old")] == old[locked]
    assert len(rows()) == 9 and not Path("out/_SUCCESS").exists()
    inject()
    assert run().complete
    assert [text[:5] for text in texts()] == ["newer"] * 9


@pytest.mark.parametrize("damage", ["footer", "middle"])
def test_a_corrupt_file_is_named_and_never_replaces_good_rows(damage):
    def corrupt(path):
        write_rows(path, 30, "new", compression="none", write_page_checksum=True)
        data = Path(path).read_bytes()
        write(path, data[:-20] if damage == "footer" else data.replace(b"new 15", b"NEW 15"))

    old = write_rows("in/known.parquet", 30, "old")
    run(**SMALL)
    corrupt("in/known.parquet")
    corrupt("in/unknown.parquet")
    good = write_rows("in/good.parquet", 3, "good")
    errors = command("run in -o out --prune --shard-bytes 100KB", status=1).stderr
    assert "in/known.parquet" in errors and "in/unknown.parquet" in errors
    assert [text for text in texts() if not text.startswith("new")] == sorted(old + good)
    assert column("source").count("in/unknown.parquet") == (0 if damage == "footer" else 20)
    assert not Path("out/_SUCCESS").exists()


@pytest.mark.parametrize("nothing", [b"", b"\n", gzip.compress(b"", mtime=0)])
def test_a_file_that_a_failed_export_left_empty_keeps_its_rows(nothing):
    write("in/a.jsonl", '{"html": "<p>a"}')
    write_rows("in/t.parquet", 1)
    write("in/b.html", "<p>b")
    run()
    write("in/a.jsonl", nothing)
    write_rows("in/t.parquet", 0)
    assert len(run(prune=True).problems) == 2
    assert texts() == ["a", "b", "row 0"]


def test_new_settings_redo_everything_or_nothing():
    write("in/a.html", "<h1>a</h1>")
    write("in/b.html", "<h1>b</h1>")
    run()
    run(format="markdown", html=False)
    assert texts() == ["# a", "# b"] and "html_content" not in rows()[0]
    os.remove("in/b.html")
    before = snapshot()
    with pytest.raises(UsageError, match=r"format='markdown'.*--prune"):
        run()
    assert snapshot() == before
    run(prune=True)
    assert texts() == ["a"]


def test_a_new_rows_version_redoes_what_it_can_and_keeps_the_rest(inject):
    expected = write_pages(count=3)
    inject("import htmlmill.rows.version as it; it.ROWS_VERSION = 0")
    command("run in -o out")
    inject()
    os.remove("in/001.html")
    summary = run()
    assert (summary.converted, summary.kept) == (2, 1)
    assert texts() == expected


def test_a_release_that_changes_no_row_redoes_nothing_but_a_changed_model_does(inject, monkeypatch):
    write_pages(count=3)
    inject("import htmlmill; htmlmill.__version__ = '0.0.1'")
    command("run in -o out --content main")
    inject()
    assert run(content="main").converted == 0
    shutil.copytree(Path(htmlmill.__file__).parent, "copy/htmlmill")
    with open("copy/htmlmill/text/main/model.json", "a") as model:
        model.write(" ")
    monkeypatch.setenv("PYTHONPATH", "copy")
    assert "3 converted" in command("run in -o out --content main").stderr
