"""What earlier releases stored opens, whole, and is brought up to date."""

import json
import os
import shutil
from functools import partial
from pathlib import Path
from random import Random

import pyarrow as pa
import pytest

import jobs
from htmlmill.output.rewrite import as_converted
from jobs import (
    column,
    command,
    json_lines,
    mhtml_of,
    rows,
    run,
    table,
    texts,
    warc_record,
    write,
    write_table,
    zip_of,
)
from output.stored import RELEASES, copy_stored, write_inputs, write_three_pages

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(params=[(release, name) for release in RELEASES for name in ("rows", "rows.parquet")], ids="-".join)
def stored(request):
    copy_stored(request.param[0])
    return request.param[1]


def assert_kept(old, new):
    """An input's column may have had to give its name to a new one of htmlmill's."""
    assert {name: new.get(f"input_{name}" if f"input_{name}" not in old else name, new[name]) for name in old} == old


def test_it_is_read(stored):
    assert "7 rows" in command(f"report {stored}").stdout


def test_it_gives_the_same_corpus_after_a_compaction(stored):
    command(f"curate {stored} -o before --keep-opted-out"), command(f"compact {stored}")
    command(f"curate {stored} -o after --keep-opted-out")
    assert len(table("before")) == 5 and table("after") == table("before")


@pytest.mark.parametrize(("release", "suffix"), [(release, end) for release in RELEASES[1:] for end in ("", ".jsonl")])
def test_a_corpus_and_its_chunks_are_read_compared_and_replaced(release, suffix):
    copy_stored(release)
    corpus, chunks = f"corpus{suffix}", f"chunks{suffix}"
    pages = json.loads(command(f"report {corpus} --json").stdout)["rows"]
    command("curate rows -o new"), command(f"chunk {corpus} -o new-chunks")
    pairs = [(corpus, "new"), *([(chunks, "new-chunks")] if os.path.exists(chunks) else [])]
    for old, new in pairs:
        changes = json.loads(command(f"diff {old} {new} -o changes.parquet --json").stdout)
        assert pages == changes["unchanged"] == len(table(new)) > 0 and not len(table("changes.parquet"))
    command(f"curate rows -o {corpus}"), command(f"chunk {corpus} -o {chunks}")


def test_it_is_brought_up_to_date(stored):
    write_inputs()
    summary = run("crawl", stored)
    assert (summary.converted, summary.kept, summary.complete) == (7, 0, True)
    run("crawl", "fresh")
    assert rows(stored) == rows("fresh")
    assert run("crawl", stored).converted == 0


def test_rows_whose_source_is_gone_stay_whole(stored):
    before = rows(stored)
    write("crawl/a.example/one.html", "<p>Changed")
    write("crawl/new.jsonl", json_lines({"id": "zz", "html": "<p>New", "extra": True}))
    assert run("crawl", stored).kept == 6
    after = {row["id"]: row for row in rows(stored)}
    assert after.pop("crawl/a.example/one.html")["text"] == "Changed" and after.pop("zz")["extra"]
    for old in before:
        if new := after.pop(old["id"], None):
            assert_kept(old, new)
            assert new["text_hash"] == old.get("text_hash", new["text_hash"]) and bool(new["page_kind"]) == bool(
                new["html_content"]
            )
    assert after == {} and len(rows(stored)) == 8
    os.remove("crawl/new.jsonl")
    assert run("crawl", stored).kept == 7


def test_a_run_that_keeps_only_old_rows_says_that_it_failed(stored):
    write_inputs()
    before = texts(stored)
    write("crawl/w.warc", Path("crawl/w.warc").read_bytes()[:400])
    assert "w.warc" in command(f"run crawl/w.warc -o {stored}", status=1).stderr
    assert texts(stored) == before
    assert "unfinished" in command(f"curate {stored} -o new", status=2).stderr


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_kept_shard_and_its_replacement_both_keep_their_columns(output, order):
    write_three_pages()
    first, second = [False, True][::order]
    run = partial(jobs.run, html=False)  # Or the kept rows would be converted again.
    run("crawl", output, sections=first)
    os.remove("crawl/b.html")
    assert run("crawl", output, sections=second).complete
    assert [bool(row["sections"]) for row in rows(output)] == [second, first, second]
    write("crawl/d.mhtml", mhtml_of(b"<p>Saved"))
    os.remove("crawl/c.html")
    assert run("crawl", output, sections=second).complete
    assert [row["warc_date"] for row in rows(output)] == [None, None, None, "2024-05-06T07:08:09Z"]
    assert "4 pages" in command(f"curate {output} -o corpus").stderr


@pytest.mark.parametrize("output", ["twice", "lost", "lost.parquet"])
def test_what_release_0_2_damaged_is_mended(output):
    copy_stored("format_2")
    write_three_pages()
    os.remove("crawl/b.html")
    summary = run("crawl", output, sections=True)
    assert (summary.complete, summary.converted, summary.kept) == (True, 2, 1)
    assert [(row["text"], bool(row["sections"])) for row in rows(output)] == [
        *(("Page a", True), ("Page b", True), ("Page c", True))
    ]
    assert "3 pages" in command(f"curate {output} -o new").stderr


def test_a_file_that_lost_a_column_is_read_as_it_is():
    copy_stored("format_2")
    assert "3 pages" in command("curate lost.parquet -o new").stderr


WRITERS = {
    "html": lambda path, page: write(path, page),
    "mhtml": lambda path, page: write(path, mhtml_of(page.encode())),
    "jsonl": lambda path, page: write(path, json_lines({"html": page, Path(path).stem: len(page)})),
    "csv": lambda path, page: write(path, f"html,note\n<!doctype html>{page},x\n"),
    "warc": lambda path, page: write(path, warc_record(page.encode(), number=len(page))),
    "zip": lambda path, page: write(path, zip_of({"page.html": page})),
    "parquet": lambda path, page: write_table(path, {"html": [page], "score": [0.5]}),
}


@pytest.mark.parametrize("seed", range(6))
def test_random_nights_end_like_a_fresh_run_and_lose_no_kept_value(stored, seed):
    random = Random(f"{seed} {stored}")
    write_inputs()
    write("crawl/a.example/always.html", "<p>Always there")
    for night in range(5):
        before, files = rows(stored), sorted(str(path) for path in Path("crawl").rglob("*.*") if path.is_file())
        for path in random.sample(files, min(len(files), 2)):
            if "always" not in path:
                os.remove(path)
        for number in range(random.randrange(4)):
            suffix = random.choice(list(WRITERS))
            path = f"crawl/{random.choice(['a.example/', ''])}{random.choice('amz')}.{suffix}"
            WRITERS[suffix](path, f"<h1>Night {night}</h1><p>Page {number} of {path}")
        options = {"sections": random.random() < 0.5, "executor": "inline", "max_failed": "100%"}
        prune = random.random() < 0.15
        assert run("crawl", stored, prune=prune, **options).complete
        shutil.rmtree("fresh", ignore_errors=True)
        run("crawl", "fresh", **options)
        found, present = rows(stored), set(column("source", "fresh"))
        names = table("fresh").column_names
        assert set(names) <= set(table(stored).column_names)
        assert filled(row for row in found if row["source"] in present) == filled(rows("fresh"))
        gone = [] if prune else [row for row in before if row["source"] not in present]
        kept = [row for row in found if row["source"] not in present]
        assert len(kept) == len(gone)
        for old, new in zip(*(sorted(some, key=place) for some in (gone, kept)), strict=True):
            assert_kept({name: value for name, value in old.items() if value is not None and name != "sections"}, new)
            assert bool(new.get("sections")) == bool(options["sections"] and new["text"])
    assert command(f"curate {stored} -o new --quiet --json").stdout


def place(row):
    return row["source"], str(row["id"])


def filled(found):
    """Kept rows add columns, and can widen a column's type."""
    cells = ({name: value for name, value in row.items() if value is not None} for row in sorted(found, key=place))
    return [row | {"id": str(row["id"])} for row in cells]


def test_integers_that_release_0_1_spelled_as_doubles_come_back():
    stored, own = pa.record_batch({"n": ["1.5e+11", "7", None]}), pa.schema({"n": pa.int64()})
    assert as_converted(stored, own, {}, own)["n"].to_pylist() == [150_000_000_000, 7, None]
