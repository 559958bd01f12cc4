"""One archive over many workers. Its rows must be those that one worker reads from its start."""

import gzip
import os
import random
from importlib import import_module

import pyarrow as pa
import pytest

from htmlmill.sources.streams import _ZSTD_MODULE, ZSTD_DICTIONARY
from jobs import assert_complete, rows, run, snapshot, warc_record, write

pytestmark = pytest.mark.usefixtures("here")
CODECS = {
    "plain": bytes,
    "gzip": gzip.compress,
    "stored gzip": lambda data: gzip.compress(data, 0),
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
}


def records(count=60, first=0):
    noise = random.Random(first)
    return [
        warc_record(f"<p>{at} {noise.randbytes(1500).hex()}".encode(), number=at) for at in range(first, first + count)
    ]


def cut_like_whole(data, output="out", executor="inline"):
    """The summary of the run in pieces."""
    write("in.warc", data)
    whole = run("in.warc", "whole", executor="inline", max_failed=1)
    summary = run("in.warc", output, shard_bytes="20KB", executor=executor, workers=2, max_failed=1)
    assert rows(output) == rows("whole")
    for name in ("rows", "converted", "problems", "skipped", "complete"):
        assert getattr(summary, name) == getattr(whole, name), name
    before = snapshot(output)
    assert run("in.warc", output, shard_bytes="20KB", max_failed=1).converted == 0
    assert snapshot(output) == before
    return summary


@pytest.mark.parametrize("codec", CODECS)
def test_an_archive_is_cut_between_records(codec):
    summary = cut_like_whole(b"".join(map(CODECS[codec], records())), executor="local")
    assert summary.rows == 60 and summary.shards_written > 8


@pytest.mark.parametrize(("size", "pack"), [(0, bytes), (8 << 20, bytes), (8 << 20, CODECS["zstd"])])
def test_the_pieces_of_a_zstd_archive_share_its_dictionary(size, pack):
    zstd = import_module(_ZSTD_MODULE)
    content = zstd.train_dict(records(200), 4000).dict_content.ljust(size, b"x")
    trained, stored = zstd.ZstdDict(content).as_digested_dict, pack(content)
    head = ZSTD_DICTIONARY + len(stored).to_bytes(4, "little") + stored
    summary = cut_like_whole(head + b"".join(zstd.compress(record, zstd_dict=trained) for record in records()))
    assert summary.rows == 60 and summary.shards_written > 8


def test_an_archive_that_is_compressed_as_a_whole_stays_one_shard():
    assert cut_like_whole(gzip.compress(b"".join(records()))).shards_written == 1


@pytest.mark.parametrize("output", ["out", "out.parquet"])
@pytest.mark.parametrize("codec", ["plain", "stored gzip", "zstd"])
def test_an_archive_inside_a_payload_gives_no_pages(codec, output):
    pack = CODECS[codec]
    download = warc_record(b"".join(map(pack, records(15, first=1000))), "Content-Type: application/warc", number=999)
    packed = list(map(pack, [*records(30), download, *records(30, first=30)]))
    if codec == "zstd":  # Compressors do not store such a payload as it is, but may end a frame anywhere.
        inner = records(15, first=1000)
        packed[30] = b"".join(
            map(pack, [warc_record(b"".join(inner), "A: b")[: -sum(map(len, inner)) - 4], *inner, b"\r\n\r\n"])
        )
    summary = cut_like_whole(b"".join(packed), output, "local" if codec == "plain" else "inline")
    assert (summary.rows, summary.shards_written) == (60, 1)
    if output == "out":
        assert_complete()
        assert len(os.listdir("out")) == 2


@pytest.mark.parametrize("codec", ["plain", "gzip", "zstd"])
@pytest.mark.parametrize("damage", ["cut", "hole", "zeros"])
def test_a_damaged_archive_gives_what_it_does_in_one_piece(codec, damage):
    data = b"".join(map(CODECS[codec], records()))
    at = len(data) * 3 // 5
    broken = {
        "cut": data[:at],
        "hole": data[:at] + data[at + 3000 :],
        "zeros": data[:at] + bytes(4000) + data[at + 4000 :],
    }
    assert cut_like_whole(broken[damage], executor="local" if codec == "gzip" else "inline").problems


def test_pages_without_an_id_are_numbered_through():
    data = [record.replace(b"WARC-Record-ID", b"X") if at % 7 == 6 else record for at, record in enumerate(records())]
    cut_like_whole(b"".join(data))
    assert len({row["id"] for row in rows()}) == 60


def test_last_nights_rows_stay_while_tonights_archive_is_damaged():
    data = b"".join(map(gzip.compress, records()))
    write("in.warc", data)
    run("in.warc", shard_bytes="20KB")
    before = rows()
    write("in.warc", data[:50_000] + data[53_000:])
    assert run("in.warc", shard_bytes="20KB").exit_status == 1
    assert rows() == before
