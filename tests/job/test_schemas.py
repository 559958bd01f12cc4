import datetime
import decimal
import os

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlmill import UsageError
from jobs import column, command, json_lines, rows, run, table, texts, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")


def assert_one_schema():
    assert len({pq.read_schema(f"out/{name}") for name in os.listdir("out") if name != "_SUCCESS"}) == 1
    assert len(polars.read_parquet("out")) == len(duckdb.sql("select text from 'out/*.parquet'").fetchall())


def test_columns_pass_through_with_their_types():
    extra = {
        "when": pa.array([datetime.datetime(2024, 1, 2)], pa.timestamp("us", "UTC")),
        "price": [decimal.Decimal("1.50")],
        "tags": [["a", "b"]],
        "nested": [{"x": 1}],
        "kind": pa.array(["k"]).dictionary_encode(),
        "content_type": ["text/html"],
    }
    write_table("in.parquet", {"ID": pa.array([7], pa.int16()), "html": [b"<p>x"], **extra})
    run("in.parquet")
    assert table().select(list(extra)).equals(pq.read_table("in.parquet", columns=list(extra)))
    assert table()["id"].equals(pa.chunked_array([[7]], pa.int16()))


def test_names_that_clash_in_any_letter_case_get_a_prefix():
    write_table("in.parquet", {"html": ["<p>x"], "text": ["a"], "input_text": ["b"], "Title": ["c"], "source": ["d"]})
    run("in.parquet")
    passed = {name: value for name, value in rows()[0].items() if name.startswith("input_")}
    assert passed == {"input_input_text": "a", "input_text": "b", "input_Title": "c", "input_source": "d"}


def test_inputs_with_different_columns_share_one_schema():
    write_table(
        "in/a.parquet", {"html": ["<p>a"], "n": pa.array([1], pa.int8()), "s": pa.array(["x"]).dictionary_encode()}
    )
    write_table(
        "in/b.parquet", {"BODY": [b"<p>b"], "N": [2**40], "s": pa.array(["y"], pa.large_string()), "m": [{"p": 1}]}
    )
    write("in/c.jsonl", json_lines({"content": "<p>c", "n": None, "m": {"q": "z"}}))
    write("in/d.html", "<p>d")
    run()
    assert_one_schema()
    assert [(row["n"], row["s"], row["m"]) for row in rows()] == [
        (1, "x", None),
        (2**40, "y", {"p": 1, "q": None}),
        (None, None, {"p": None, "q": "z"}),
        (None, None, None),
    ]


def test_old_shards_follow_when_columns_come_and_go():
    write("in/a.jsonl", json_lines({"html": "<p>a", "n": 1, "tags": []}))
    run()
    alone = table()
    write("in/b.jsonl", json_lines({"html": "<p>b", "n": 0.5, "tags": ["t"], "new": True}))
    assert run().converted == 1
    assert_one_schema()
    assert [(row["n"], row["tags"], row["new"]) for row in rows()] == [(1.0, [], None), (0.5, ["t"], True)]
    os.remove("in/b.jsonl")
    run(prune=True)
    assert table().equals(alone)


def test_a_conflict_is_named_before_anything_is_written():
    write_table("in/a.parquet", {"html": ["<p>a"], "score": [1.5]})
    write_table("in/b.parquet", {"html": ["<p>b"], "score": ["high"]})
    with pytest.raises(UsageError, match=r"'score' is double in in/a.parquet but string in in/b.parquet"):
        run()
    assert not os.path.exists("out")


def test_hive_partitions_become_columns():
    write_table("in/year=2024/month=01/lang=de%2Fat/000000_0", {"html": ["<p>a"]})
    write_table("in/year=2025/month=10/lang=__HIVE_DEFAULT_PARTITION__/p.parquet", {"html": ["<p>b"]})
    write_table("in/_temporary/0/p.parquet", {"html": ["<p>unfinished"]})
    run()
    assert_one_schema()
    assert [(row["year"], row["month"], row["input_lang"]) for row in rows()] == [
        (2024, "01", "de/at"),
        (2025, "10", None),
    ]
    run("in/year=2025/month=10/lang=__HIVE_DEFAULT_PARTITION__/p.parquet", "one")
    assert column("year", "one") == [2025]


def test_columns_of_views_survive_a_trimmed_shard_and_reach_the_report():
    views = pa.array(["x"], pa.string_view())
    write_table("in/t.parquet", {"html": [b"%PDF-1.4"], "id": views, "note": views})
    run("in", "alone", max_failed=1)
    assert "x in in/t.parquet: not_html" in command("report alone").stdout
    write_pages(count=4)
    run(max_failed=1)
    os.remove("in/001.html")
    assert run(max_failed=1).complete
    assert texts() == [f"page {number}" for number in range(4)]


def test_a_partition_does_not_take_the_name_of_a_column():
    write_table("in/source=web/t.parquet", {"html": ["<p>a"], "input_source": [1]})
    run()
    assert (column("input_source"), column("input_input_source")) == ([1], ["web"])


def test_a_conflict_names_the_file_that_has_the_type():
    for name, value in {"a": 1, "b": "x", "c": [1]}.items():
        write(f"in/{name}.jsonl", json_lines({"html": "<p>x", "key": value}))
    with pytest.raises(UsageError, match=r"is string in in/b\.jsonl but list"):
        run()
