import os
from collections import Counter
from contextlib import closing
from datetime import UTC, date, datetime
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from htmlmill import UsageError
from htmlmill.options import Options
from htmlmill.sources.formats import parquet
from htmlmill.sources.parquet_rows import Rows
from htmlmill.sources.types import BATCH_BYTES, READ_ERRORS
from htmlmill.storage import Local
from htmlmill.workers.process import Worker
from jobs import SMALL, column, rows, run, table, write, write_rows, write_table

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
        assert max(batch.nbytes for batch in reader.batches(0, 200)) < 2 * BATCH_BYTES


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


def test_int96_times_come_out_as_instants_in_microseconds():
    times = [datetime(9999, 12, 31, 23, 59, 59, 999999), datetime(1600, 1, 2), None]
    columns = {"html": ["<p>x"] * 3, "at": times, "nested": [{"all": times}] * 3, "day": [date(2024, 1, 2)] * 3}
    write_table("in.parquet", columns, use_deprecated_int96_timestamps=True, store_schema=False)
    run("in.parquet")
    instants = [time and time.replace(tzinfo=UTC) for time in times]
    assert table().schema.field("at").type == pa.timestamp("us", "UTC")
    assert (column("at"), column("nested")) == (instants, [{"all": instants}] * 3)


@pytest.mark.parametrize("group_rows", [100, 300])
def test_dictionaries_with_small_indexes_may_outgrow_them(group_rows):
    words = [f"word{number}" for number in range(300)]
    chunks = pa.chunked_array(
        pa.array(words[at : at + 100], pa.dictionary(pa.int8(), pa.string())) for at in (0, 100, 200)
    )
    write_table("in.parquet", {"html": chunks, "kind": chunks}, row_group_size=group_rows)
    assert run("in.parquet").complete
    assert column("text") == column("kind") == words


def test_columns_that_are_not_carried_are_not_read(here):
    write_table(
        "in.parquet", {"html": ["<p>a"], "n": [1], "blob": ["spoil me"]}, compression="none", write_page_checksum=True
    )
    write("in.parquet", (here / "in.parquet").read_bytes().replace(b"spoil me", b"spoiled!", 1))
    assert run("in.parquet", "all").problems
    assert run("in.parquet", carry="n").complete


@pytest.fixture
def all_pages_are_large(monkeypatch):
    monkeypatch.setattr(parquet, "_LARGE_PAGE_BYTES", 2000)


@pytest.mark.usefixtures("all_pages_are_large")
@pytest.mark.parametrize(
    "kind", [pa.binary(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int32(), pa.string())]
)
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"compression": "zstd", "data_page_version": "2.0", "write_page_checksum": True, "row_group_size": 1100},
        {"compression": "none", "dictionary_pagesize_limit": 9000, "data_page_size": 9000, "write_batch_size": 64},
        {"compression": "gzip", "use_dictionary": False},
        {"compression": "lz4"},
    ],
)
def test_large_pages_are_read_as_arrow_reads_them(kind, settings):
    random = Random(1)
    values = [
        None if random.random() < 0.2 or 500 < at < 600 else f"<p>é{random.randrange(900)}" * 20 for at in range(3000)
    ]
    required = pa.field("note", pa.string(), nullable=False)
    pages = pa.table({"n": range(3000), "html": pa.array(values).cast(kind)}).append_column(
        required, [list(map(str, values))]
    )
    pq.write_table(pages, "in.parquet", **settings)
    with open("in.parquet", "rb") as file:
        reader = parquet.Table(file, Options())
        assert reader.memory and len(reader._large) == (0 if settings == {"compression": "lz4"} else 2)
        for start, stop in [(5, 9), (9, 1500), (1510, 1511), (2900, 3000), (0, 3000)]:
            batches = list(reader.batches(start, stop, lambda: None))
            assert pa.Table.from_batches(batches, pages.schema).to_pylist() == pages[start:stop].to_pylist()


@pytest.mark.usefixtures("all_pages_are_large")
def test_damage_to_a_large_page_is_an_error_of_the_file(here):
    write_table(
        "in.parquet", {"html": [f"<p>{at}" * 20 for at in range(200)]}, compression="none", write_statistics=False
    )
    data, random, outcomes = (here / "in.parquet").read_bytes(), Random(1), Counter()
    end = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    for at in [*range(4, 30), *range(end - 240, end - 190)] * 4:
        write("in.parquet", data[:at] + random.randbytes(1) + data[at + 1 :])
        try:
            with open("in.parquet", "rb") as file:
                reader = parquet.Table(file, Options())
                outcomes[sum(map(len, reader.batches(0, 200, lambda: None)))] += 1
        except READ_ERRORS:
            outcomes["error"] += 1
    assert outcomes.keys() == {200, "error"}


def test_huge_pages_limit_the_workers(monkeypatch):
    write_table("in.parquet", {"html": [f"<p>{number}<!--{'x' * 60_000}-->" for number in range(1000)]})
    started = []
    monkeypatch.setattr("htmlmill.workers.pool.usable_memory", lambda: 400 << 20)
    monkeypatch.setattr(
        Worker, "send", lambda self, message, send=Worker.send: started.append(self) or send(self, message)
    )
    assert run("in.parquet", workers=2, shard_bytes="8MB").shards_written > 4
    assert len(set(started[1:])) == 1
    assert column("text") == [str(number) for number in range(1000)]
