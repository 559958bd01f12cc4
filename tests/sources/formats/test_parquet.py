import os
from contextlib import closing

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlmill import UsageError
from htmlmill.sources.parquet_rows import Rows
from htmlmill.storage import Local
from jobs import SMALL, column, rows, run, write_rows, write_table

pytestmark = pytest.mark.usefixtures("here")


def test_every_text_type_under_every_usual_name():
    kinds = {
        "HTML": pa.binary(),
        "html_content": pa.string(),
        "Content": pa.large_binary(),
        "body": pa.string_view(),
        "Raw_Html": pa.dictionary(pa.int32(), pa.string()),
    }
    for name, kind in kinds.items():
        urls = pa.array(["Example.ORG/a", None]).cast(kind)
        write_table(f"in/{name}.parquet", {name: pa.array(["<p>é", None]).cast(kind), "URL": urls})
    run()
    assert [(row["text"], row["domain"]) for row in rows()] == [("é", "example.org"), (None, None)] * 5


def test_the_content_type_column_reaches_the_decoder():
    write_table("in.parquet", {"html": ["<p>Привет".encode("koi8-r")], "Content-Type": ["text/html; charset=koi8-r"]})
    run("in.parquet")
    assert (column("text"), column("encoding_source")) == (["Привет"], ["header"])


def test_columns_can_be_chosen():
    write_table("data", {"html": ["<p>no"], "page": ["<p>yes"], "link": ["http://a.example"], "key": [5], "id": ["x"]})
    run("data", html_column="page", url_column="link", id_column="key")
    [row] = rows()
    assert [row[name] for name in ("text", "domain", "id", "input_id", "html")] == ["yes", "a.example", 5, "x", "<p>no"]


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        ({"page": ["x"], "n": [1]}, {}, r"--html-column.*page \(string\), n \(int64\)"),
        ({"html": [1]}, {}, r"html \(int64\)"),
        ({"html": ["x"], "body": ["y"]}, {}, "could be html or body"),
        ({"page": ["x"]}, {"html_column": "pgae"}, "did you mean 'page'"),
        ({"html": ["x"]}, {"id_column": "key"}, "no column 'key'"),
        ({"html": ["x"], "n": [1]}, {"url_column": "n"}, "no text column 'n'"),
    ],
)
def test_an_unclear_column_is_refused_with_the_list_of_columns(columns, options, message):
    write_table("in.parquet", columns)
    with pytest.raises(UsageError, match=message):
        run("in.parquet", **options)
    assert not os.path.exists("out")


@pytest.mark.parametrize("group_rows", [1, 7, 200])
def test_shards_are_sized_by_bytes_whatever_the_row_groups(group_rows):
    write_rows("in.parquet", 200, row_group_size=group_rows)
    assert 12 <= run("in.parquet", workers=2, **SMALL).shards_written <= 25
    assert column("text") == [f"row {number}" for number in range(200)]
    assert column("id") == [f"in.parquet#{number}" for number in range(200)]


def test_repeats_of_one_page_are_sized_by_their_real_bytes():
    write_table("in.parquet", {"html": ["<p>" + "x" * 200_000] * 200})
    assert os.path.getsize("in.parquet") < 100_000
    assert run("in.parquet", shard_bytes="4MB").shards_written >= 9
    with closing(Rows(Local(), "in.parquet")) as reader:
        assert max(batch.nbytes for batch in reader.batches(0, 200)) < 2_000_000


def test_a_large_categorical_column_does_not_shrink_the_batches():
    hosts = pa.array([f"host-{number}.example.org" for number in range(50_000)]).dictionary_encode()
    write_table("in.parquet", {"html": ["<p>x"] * len(hosts), "host": hosts})
    with closing(Rows(Local(), "in.parquet")) as reader:
        assert sum(1 for _ in reader.batches(0, len(hosts))) < 50
    run("in.parquet")
    assert column("host") == hosts.to_pylist()


def test_empty_row_groups_are_passed_over():
    pages = pa.table({"html": ["<p>a", "<p>b"]})
    with pq.ParquetWriter("in.parquet", pages.schema) as writer:
        for part in (pages[:0], pages[:1], pages[:0], pages[1:], pages[:0]):
            writer.write_table(part)
    assert run("in.parquet", shard_bytes=1).complete
    assert column("text") == ["a", "b"]


def test_any_range_of_rows_can_follow_any_other():
    write_table("in.parquet", {"n": range(100)}, row_group_size=30)
    with closing(Rows(Local(), "in.parquet")) as reader:
        for start, stop in [(5, 9), (9, 10), (20, 70), (3, 4), (95, 100), (100, 100), (0, 100)]:
            assert [n for batch in reader.batches(start, stop) for n in batch["n"].to_pylist()] == [*range(start, stop)]
