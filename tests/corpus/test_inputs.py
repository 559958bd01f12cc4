"""What `curate` takes as its rows, and what it refuses."""

import json
import os
import shutil
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome, pages
from htmlmill import UsageError
from htmlmill.corpus import curate as job
from htmlmill.corpus.tables import deriving
from jobs import command, rows, run, table, write, write_table

pytestmark = pytest.mark.usefixtures("here")
FORMAT_1 = Path(__file__).parents[1] / "output" / "format_1"
OLD_NIGHT = Path(__file__).with_name("old_night")


def test_a_corpus_has_its_rows_as_they_were_and_the_key():
    columns = {
        "id": [b"\xff\x00", b"plain", b"gone"],
        "html": ["<p>a", "<p>b", None],
        "view": pa.array(["x", None, "y"], pa.string_view()),
        "views": pa.array([{"k": "x"}, None, {"k": None}], pa.struct({"k": pa.string_view()})),
        "category": pa.array(["u", "v", "SECRET"]).dictionary_encode(),
        "map": pa.array([[("k", 1)], None, []], pa.map_(pa.string(), pa.int8())),
        "when": pa.array([datetime(2024, 5, 6, 7), None, None], pa.timestamp("us", "UTC")),
        "day": [date(2024, 5, 6), None, None],
        "price": [Decimal("19.90"), None, None],
        "score": [float("nan"), 0.5, None],
        "a.b": [1, 2, 3],
        "Page_Key": ["mine", "mine", "mine"],
    }
    write_table("t.parquet", columns)
    run("t.parquet", "rows")
    assert outcome() == ({"ff00": "a", "plain": "b"}, [("gone", "empty")])
    corpus = table("corpus")
    expected = table("rows").slice(0, 2).rename_columns({"Page_Key": "input_Page_Key"})
    assert str(corpus.drop_columns("page_key").to_pylist()) == str(expected.to_pylist())
    assert corpus["category"].type == pa.string()
    curate(output="c.jsonl")
    first = json.loads(Path("c.jsonl").read_text().splitlines()[0])
    assert [first[name] for name in ("id", "map", "when", "day", "price", "score")] == [
        *("/wA=", [["k", 1]], "2024-05-06 07:00:00.000000Z", "2024-05-06", "19.90", None)
    ]


def test_outputs_may_differ_in_columns_types_and_settings_and_share_ids():
    write_table("one/t.parquet", {"id": [1], "url": [SITE + "a"], "html": ["<h1>a"], "n": [1], "Tag": [7]})
    write_table("two/t.parquet", {"id": ["1"], "url": [SITE + "b"], "html": ["<h1>b"], "n": [0.5], "tag": ["x"]})
    run("one/t.parquet", "r1", html=False)
    run("two/t.parquet", "r2.parquet", format="markdown")
    assert outcome(["r1", "r2.parquet"]) == ({"a": "a", "b": "# b"}, [])
    first = table("corpus")
    found = sorted(
        [{k.lower(): v for k, v in row.items()}[name] for name in ("url", "id", "n", "tag", "html_content")]
        for row in first.to_pylist()
    )
    assert found == [[SITE + "a", "1", 1.0, "7", None], [SITE + "b", "1", 0.5, "x", "<h1>b"]]
    curate(["r2.parquet", "r1"], "again")
    assert table("again") == first


@pytest.mark.parametrize("stored", ["rows", "rows.parquet"])
def test_rows_from_the_first_release_get_the_new_columns(stored):
    shutil.copytree(FORMAT_1, ".", dirs_exist_ok=True)
    for _ in range(2):
        assert [drop[1] for drop in outcome(stored)[1]] == ["not_found", "not_html"]
        for row in rows("corpus"):
            page = htmlmill.convert(row["html_content"])
            assert [row[name] for name in deriving.DERIVED] == [getattr(page, name) for name in deriving.DERIVED]
            assert row["input_robots"] == ("mine" if row["text"] == "Line" else None)
        crawl(fetch("new", id="new"), rows=stored)  # The old rows are stored again, with nulls in the new columns.


def test_old_rows_are_judged_as_new_ones_are():
    """old_night/rows is what release 0.1.0 made of old_night/night.jsonl, and `bare` the same with --no-html."""
    shutil.copytree(OLD_NIGHT, ".", dirs_exist_ok=True)
    kept, gone = outcome(languages="en", where="text_words > 3 and input_text_hash = 'mine'")
    assert kept.keys() == {"plain", "mentions", "flaky"}
    assert gone == [
        ("flaky", "http_error"),
        ("german", "language"),
        ("header", "opted_out"),
        ("meta", "opted_out"),
        ("plain-copy", "duplicate", "plain"),
        ("tdm", "opted_out"),
    ]
    summary = curate("bare", "other")
    assert (summary.dropped["opted_out"], summary.unchecked_opt_outs) == (1, summary.rows_out)
    crawl(fetch("copy-of-the-plain-page", kept["plain"]), rows="new")
    assert ("copy-of-the-plain-page", "duplicate", "plain") in outcome(["rows", "new"])[1]


def shard(folder="rows"):
    return sorted(Path(folder).glob("part-*"))[1]


def copy_an_older_version_over():
    crawl(*pages(30, "other"), rows="older", shard_bytes=2000)
    shutil.copytree("older", "rows", dirs_exist_ok=True)


def fail_a_single_file():
    write("crawl/cut.jsonl", '{"html": "<p>a"}\n{"html": "<p')
    run("crawl", "cut.parquet")
    return "cut.parquet"


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda: os.remove("rows/_SUCCESS"), "is unfinished"),
        (fail_a_single_file, "is unfinished"),
        (lambda: shard().unlink(), "lacks a shard"),
        (lambda: shard().write_bytes(b"PAR1") and None, "damaged"),
        (copy_an_older_version_over, "rows twice"),
        (lambda: str(shard()), "name its folder"),
        (lambda: "missing.jsonl", "does not exist"),
        (lambda: "crawl", "not an output"),
        (lambda: "crawl/night.jsonl", "not an output"),
        (lambda: curate(output="c", dropped="d.parquet") and "d.parquet", "a list of dropped rows"),
        (lambda: write_table("t.parquet", {"url": [SITE], "html": ["<p>a"]}) or "t.parquet", "`htmlmill run` first"),
        (lambda: write_table("t.parquet", {"text": ["a"]}) or "t.parquet", "needs `text` and a `url` or `id`"),
        (lambda: write_table("t.parquet", {"id": [1], "text": [1]}) or "t.parquet", "holds no strings"),
        (lambda: shutil.copytree("rows", "all/rows") and "all", "name each table"),
    ],
)
def test_only_finished_outputs_are_taken(prepare, message):
    crawl(*pages(30), shard_bytes=2000)
    [error] = command(["curate", prepare() or "rows", "-o", "corpus"], status=2).stderr.splitlines()
    assert message in error and not os.path.exists("corpus")


def test_damaged_rows_are_an_error():
    crawl(*pages(30))
    [path] = Path("rows").glob("part-*")
    text = next(
        column
        for column in map(pq.read_metadata(path).row_group(0).column, range(6))
        if column.path_in_schema == "text"
    )
    data = bytearray(path.read_bytes())
    data[text.data_page_offset + text.total_compressed_size - 3] ^= 1
    path.write_bytes(data)
    assert "cannot read" in command("curate rows -o corpus", status=1).stderr
    assert sorted(os.listdir()) == ["crawl", "rows"]


@pytest.mark.parametrize("output", ["rows", "rows.parquet"])
def test_a_run_that_replaces_the_rows_meanwhile_is_noticed(output, monkeypatch):
    crawl(*pages(5), rows=output)
    decide = job.run_steps
    monkeypatch.setattr(
        job, "run_steps", lambda *given, **named: (decide(*given, **named), crawl(*pages(5, "next"), rows=output))[0]
    )
    with pytest.raises(OSError, match="changed while it was being read"):
        curate(output)
    assert not os.path.exists("corpus")


def test_no_rows_at_all():
    with pytest.raises(UsageError, match="at least one"):
        curate([])


@pytest.mark.parametrize(
    ("values", "text"),
    [
        (pa.array([[("k", "v")]], pa.map_(pa.string(), pa.string())), '[["k", "v"]]'),
        (pa.array([90], "duration[s]"), "0:01:30"),
    ],
)
def test_types_that_json_lacks_become_text_in_a_conflict_too(values, text):
    for name, column in (("a", values), ("b", [["x"]])):
        write_table(f"{name}.parquet", {"url": [SITE + name], "html": [f"<p>{name}"], "extra": column})
        run(f"{name}.parquet", name)
    curate(["a", "b"])
    assert table("corpus")["extra"].to_pylist() == [text, '["x"]']
