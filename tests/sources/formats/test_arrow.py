import os

import polars
import pyarrow as pa
import pytest

import htmlmill
from jobs import SMALL, column, run, table, write

pytestmark = pytest.mark.usefixtures("here")
PAGES = pa.table({"html": [f"<p>{number}<!--{'x' * 9000}-->" for number in range(100)], "n": range(100)})


def write_arrow(new_writer, pages=PAGES, rows=None):
    with new_writer("in.arrow", pages.schema) as writer:
        for batch in pages.to_batches(rows):
            writer.write_batch(batch)
            writer.write_batch(batch[:0])


@pytest.mark.parametrize("new_writer", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize("rows", [1, 33, None])
def test_shards_are_sized_by_bytes_whatever_the_batches(new_writer, rows):
    write_arrow(new_writer, rows=rows)
    assert 6 <= run("in.arrow", workers=2, **SMALL).shards_written <= 14
    assert column("text") == [str(number) for number in column("n")] and column("n") == list(range(100))
    assert column("id") == [f"in.arrow#{number}" for number in range(100)]


def test_a_cut_stream_keeps_its_batches_and_is_named():
    write_arrow(pa.ipc.new_stream, rows=10)
    os.truncate("in.arrow", os.path.getsize("in.arrow") // 2 + 9000)
    assert "damaged or cut short" in run("in.arrow").errors()[0]
    assert column("n") == list(range(50))


def test_offsets_are_not_taken_on_trust(here):
    write_arrow(pa.ipc.new_file, pa.table({"html": ["a" * 0x1111, "b"]}))
    write("in.arrow", (here / "in.arrow").read_bytes().replace(b"\x11\x11\0\0", b"\x11\x11\x11\x11"))
    summary = run("in.arrow")
    assert "ffset" in summary.errors()[0] and not summary.workers_lost


def test_a_column_that_parquet_cannot_hold_is_named_and_can_be_left_out():
    kinds = pa.array(["a", "b"]).dictionary_encode().cast(pa.dictionary(pa.int8(), pa.string()))
    spans = pa.array([(1, 2, 3)] * 2, pa.month_day_nano_interval())
    write_arrow(pa.ipc.new_file, pa.table({"html": kinds, "kind": kinds, "span": spans}))
    assert "cannot hold its column 'span'" in run("in.arrow").errors()[0]
    assert run("in.arrow", carry="kind").complete
    assert table().select(["text", "kind"]).to_pydict() == {"text": ["a", "b"], "kind": ["a", "b"]}


@pytest.mark.parametrize("write_as", ["write_ipc", "write_ipc_stream", "write_parquet"])
def test_categorical_columns_of_polars_keep_their_values(write_as):
    kinds = {"kind": ["a", None, "b"], "rank": ["low", "high", None], "tags": [["a", "b"], None, []]}
    types = {"html": polars.Categorical, "kind": polars.Categorical, "rank": polars.Enum(["low", "high"])}
    types |= {"url": polars.Categorical, "tags": polars.List(polars.Categorical)}
    frame = polars.DataFrame({"html": ["<p>a", "<p>b", "<p>a"], "url": ["https://a.example/"] * 3, **kinds}).cast(types)
    os.mkdir("in")
    getattr(frame, write_as)("in/a.parquet" if write_as == "write_parquet" else "in/a.arrow")
    assert run(shard_bytes=300).exit_status == 0
    assert table().select(kinds).to_pydict() == kinds
    assert (column("text"), column("domain")) == (["a", "b", "a"], ["a.example"] * 3)
    assert htmlmill.curate("out", "corpus.jsonl", quiet=True).exit_status == 0
