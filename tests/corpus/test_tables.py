"""Tables that users have made themselves."""

import hashlib
import shutil

import duckdb
import polars
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, outcome, pages
from htmlmill.corpus.tables import importing
from jobs import column, command, json_lines, table, write, write_table
from output.stored import copy_stored

pytestmark = pytest.mark.usefixtures("here")
ENGLISH = "The ferry leaves the harbour every morning at seven and comes back in the evening with the mail."


def test_text_and_a_url_are_enough():
    urls = [SITE + path for path in ("a", "a#old", "b", "c", "d", "e")]
    columns = {"URL": urls, "Text": pa.array([ENGLISH, "old", ENGLISH, "12 34", None, ""], pa.large_string())}
    mine = {"status": ["published"] * 6, "title": range(6), "crawled_at": [2e9, 1e9, 0, 0, 0, 0]}
    write_table("t.parquet", columns | mine)
    assert outcome("t.parquet", languages="en", where="text_words > 3 and domain = 'example.org'") == (
        {"a": ENGLISH},
        [("a", "superseded"), ("b", "duplicate", "a"), ("c", "language"), ("d", "empty"), ("e", "empty")],
    )
    assert table("corpus").column_names == [
        "url",
        "text",
        "status",
        "text_hash",
        "input_title",
        "crawled_at",
        "page_key",
    ]
    curate("t.parquet", "other", columns="text_language")
    assert column("text_language", "other") == ["en", None]


@pytest.mark.parametrize("scores", [None, [None] * 4, [0.65, None, None, None]])
def test_language_scores_are_made_where_a_table_has_none(scores):
    german = "Die Fähre legt jeden Morgen um sechs Uhr am Nordkai ab und ist gegen Mittag wieder im Hafen.\n"
    texts = ["Its own score counts.", f"{ENGLISH}\n" * 6, f"{ENGLISH}\n" * 6 + german * 6, "12 34"]
    columns = {
        "url": [SITE + letter for letter in "abcd"],
        "text": [texts[0] if scores and scores[0] else german, *texts[1:]],
    }
    write_table("t.parquet", columns | ({"text_language_score": pa.array(scores, pa.float64())} if scores else {}))
    kept, gone = outcome("t.parquet", min_language_score=0.65)
    assert (list(kept), gone) == (["a", "b"], [("c", "language_score"), ("d", "language_score")])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("tdm_reservation", True),
        ("content_signal", "ai-train=no"),
        ("robots", "noai"),
        ("x_robots_tag", ["noai"]),
        ("status", "404"),
    ],
)
def test_its_own_columns_of_opt_outs_and_statuses_count(name, value):
    write_table("t.parquet", {"url": [SITE + "a", SITE + "b"], "text": ["a", "b"], name: [value, None]})
    assert outcome("t.parquet")[0] == {"b": "b"}


def test_a_folder_with_partitions_and_only_ids(monkeypatch):
    monkeypatch.setattr(importing, "_TASK_BYTES", 1)
    write_table("t/lang=en/0.parquet", {"id": [1, None, None], "text": ["a", "b", "c"]}, row_group_size=1)
    write_table("t/lang=de/0.parquet", {"id": [2], "text": ["d"], "score": [0.5]})
    assert outcome("t")[0] == {"2": "d", "1": "a", "t/lang=en/0.parquet#1": "b", "t/lang=en/0.parquet#2": "c"}
    assert column("lang", "corpus") == ["de", "en", "en", "en"]


def by_arrow(path):
    rows = pq.ParquetFile(path).read()  # This brings htmlmill's footer along.
    pq.write_table(
        rows.set_column(rows.column_names.index("text"), "text", pc.replace_substring(rows["text"], "1", "0 0")),
        "mine.parquet",
    )


def by_polars(path):
    polars.read_parquet(path).with_columns(polars.col("text").str.replace("1", "0 0")).write_parquet("mine.parquet")


def by_duckdb(path):
    duckdb.connect().sql(f"copy (select * replace (replace(text, '1', '0 0') as text) from '{path}') to 'mine.parquet'")


@pytest.mark.parametrize("script", [by_arrow, by_polars, by_duckdb])
@pytest.mark.parametrize("source", ["rows.parquet", "first.parquet"])
def test_rows_that_a_script_rewrote_come_back_with_true_hashes(script, source):
    crawl(*pages(3), fetch("gone", status=404), fetch("no", x_robots_tag="noai"), rows="rows.parquet", sections=True)
    curate("rows.parquet", "first.parquet")
    script(source)
    assert outcome("mine.parquet")[0] == {"0": "page 0", "1": "page 0 0", "2": "page 2"}
    row = table("corpus").to_pylist()[1]
    assert (row["text_hash"], row["text_words"], row["sections"]) == (
        hashlib.sha256(b"page 0 0").hexdigest()[:32],
        3,
        None,
    )
    assert table("corpus").column_names == table("first.parquet").column_names and column("sections", "corpus")[0]
    summary = htmlmill.diff("first.parquet", "mine.parquet", "changes.parquet", quiet=True)
    assert (summary.changed, summary.unchanged) == (1, 2)


def test_a_corpus_can_be_curated_again_and_needs_no_more_than_its_key():
    crawl(*pages(3))
    curate(output="first", columns="text")
    assert outcome("first", where="text <> 'page 1'")[0] == {"0": "page 0", "2": "page 2"}


def test_a_table_with_a_page_twice_is_no_corpus():
    write_table("t.parquet", {"url": [SITE, SITE + "#x"], "text": ["a", "b"]})
    assert "page_key twice" in command("diff t.parquet t.parquet -o changes.parquet", status=2).stderr


@pytest.mark.parametrize("old", ["corpus", "corpus.jsonl"])
def test_what_release_0_2_wrote_is_compared_and_replaced(old):
    copy_stored("format_2")
    shutil.copytree("corpus", "kept")
    curate(output="new")
    assert (
        htmlmill.diff(old, "new", "changes.parquet", quiet=True).unchanged == 5 and len(table("changes.parquet")) == 0
    )
    assert curate(output=old).previous_rows == 5
    assert table("new").select(table("kept").column_names) == table("kept")


def test_a_json_corpus_whose_crawl_had_columns_with_names_that_later_became_ours():
    own = {"outlinks": ["https://example.org/b"], "text_language_score": "high", "page_license": 3}
    write("old.jsonl", json_lines({"page_key": "a", "id": "a", "text": "Some text", "text_hash": "0" * 32} | own))
    htmlmill.diff("none", "old.jsonl", "changes.parquet", missing_ok=True, quiet=True)
    [row] = table("changes.parquet").to_pylist()
    assert {name: row[f"input_{name}"] for name in own} == own
    assert htmlmill.chunk("old.jsonl", "chunks", quiet=True).chunks == 1
    command("report old.jsonl")
