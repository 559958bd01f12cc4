import datetime
import decimal
import json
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


def test_no_value_changes_when_its_column_is_widened_night_after_night():
    write("in/a.jsonl", json_lines({"html": "<p>a", "id": 123456789012}))
    write_table("in/p.parquet", {"html": ["<p>p"], "id": [5], "price": [decimal.Decimal("19.99")]})
    run()
    alone = rows()
    write("in/b.jsonl", json_lines({"html": "<p>b", "id": 7.0, "price": 0.1}))
    run()
    assert [(row["id"], row["price"]) for row in rows()] == [(123456789012, None), (5, 19.99), (7, 0.1)]
    write("in/b.jsonl", json_lines({"html": "<p>b", "id": "b7", "price": "free"}))
    assert run().converted == 1
    assert [(row["id"], row["price"]) for row in rows()] == [("123456789012", None), ("5", "19.99"), ("b7", "free")]
    os.remove("in/b.jsonl")
    run(prune=True)
    assert rows() == alone


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_json_values_in_two_files_come_out_as_they_do_in_one(output):
    pairs = [
        ("x", ["x"]),
        (1.5, "n/a"),
        (2**60 + 1, 0.5),
        (True, 1),
        ({"k": 1}, {"k": ["é"]}),
        ({"k": 1}, {"K": 2}),
        ({"a": 2**60, "b": 1}, {"b": 0.5}),
        ([1], {"k": [1.0]}),
        ([[1]], [2]),
    ]
    lines = [{"html": "<p>x", "id": side, **{f"c{n}": pair[side] for n, pair in enumerate(pairs)}} for side in (0, 1)]
    write("one.jsonl", json_lines(*lines))
    run("one.jsonl", "one")
    for name, line in zip("ab", lines, strict=True):
        write(f"in/{name}.jsonl", json_lines(line))
        assert run("in", output).exit_status == 0
    assert table(output).drop_columns("source").sort_by("id").equals(table("one").drop_columns("source"))
    assert [column(name, "one") for name in ("c0", "c2", "c5")] == [
        ["x", '["x"]'],
        [str(2**60 + 1), "0.5"],
        ['{"k": 1}', '{"K": 2}'],
    ]


def test_parquet_numbers_and_times_that_a_wider_type_would_spoil_become_text():
    late, day = datetime.datetime(9999, 12, 31), datetime.datetime(2024, 1, 2)
    write_table("in/a.parquet", {"html": ["<p>a"], "big": [2**60 + 1], "small": [3], "late": [late], "day": [day]})
    nanoseconds = pa.array([day], pa.timestamp("ns"))
    write_table(
        "in/b.parquet", {"html": ["<p>b"], "big": [0.5], "small": [0.5], "late": nanoseconds, "day": nanoseconds}
    )
    assert run().exit_status == 0
    first = rows()[0]
    assert (first["big"], first["small"], first["late"][:10], first["day"]) == (str(2**60 + 1), 3.0, "9999-12-31", day)


def test_carry_chooses_the_columns_that_pass_through():
    write_table("in/day=1/a.parquet", {"html": ["<p>a"], "score": [1.5], "Title": ["t"], "n": [1]})
    write_table("in/day=2/b.parquet", {"html": ["<p>b"], "score": ["high"]})
    command("run in -o out --carry title,DAY")
    assert table().column_names[table().column_names.index("source") + 1 :] == ["input_Title", "day"]
    run(carry=[])
    assert table().column_names[-1] == "source"
    assert "no input has a column 'scroe'" in command("run in -o out --carry scroe", status=2).stderr


def test_files_that_each_bring_their_own_keys_are_bounded_as_one_file_is():
    values = [{f"k{file}-{key}": {f"j{leaf}": leaf for leaf in range(30)} for key in range(20)} for file in range(5)]
    for file, value in enumerate(values):
        write(f"in/{file}.jsonl", json_lines({"html": "<p>x", "x": value, "small": {"n": file}}))
    run()
    assert [(json.loads(row["x"]), row["small"]) for row in rows()] == [
        (value, {"n": n}) for n, value in enumerate(values)
    ]
    for file in range(2):
        write(f"in/{file}.jsonl", json_lines({"html": "<p>x"} | {f"k{file}-{key}": 1 for key in range(600)}))
    assert "--carry" in command("run in -o out", status=2).stderr


def test_a_corpus_that_lies_in_the_crawl_is_no_input():
    expected = write_pages(count=3)
    run()
    command("curate out -o in/corpus --dropped in/dropped.parquet")
    assert run().skipped == {"output of htmlmill": 2} and texts() == expected
