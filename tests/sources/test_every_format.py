"""The same pages, in every form in which they can be handed over, give the same rows."""

import base64
import csv
import gzip
import io
import json
from importlib import import_module

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import write_deltalake

from htmlmill.sources.streams import _ZSTD_MODULE
from jobs import json_lines, mhtml_of, run, table, tar_of, warc_record, write, zip_of

pytestmark = pytest.mark.usefixtures("here")
PAGES = {
    "a.example/index.html": '<!DOCTYPE html><title>Grüße</title><h1 class="x">Grüße; 一, 二</h1>\n<a href="b/c">on</a>',
    "a.example/b/code.html": "<html><pre>say(\"a\\tb\\\\\", 'c')\n\t= 😀</pre><img src='../i.png' alt=pic>",
    "b.example/long.html": '<html><meta charset="utf-8">' + '<p id="n">Съешь ещё булок</p>\n' * 40_000,
    **{f"b.example/{number}.html": f"<html><p>page {number}<!--{'x' * 9000}-->" for number in range(30)},
}
FILES = {name: page.encode() for name, page in PAGES.items()}
ROWS = [{"url": f"https://{name}", "html": page} for name, page in PAGES.items()]
TABLE = pa.Table.from_pylist(ROWS)
BINARY = TABLE.cast(pa.schema({"url": pa.string(), "html": pa.binary()}))
RECORDS = [warc_record(page, number=at, url=f"https://{name}") for at, (name, page) in enumerate(FILES.items())]
WARC_GZ = b"".join(map(gzip.compress, RECORDS))


def as_csv(**dialect):
    writer = csv.DictWriter(text := io.StringIO(newline=""), ["url", "html"], **dialect)
    writer.writeheader()
    writer.writerows(ROWS)
    return text.getvalue()


def spelled(spell):
    return json_lines(*(row | {"html": spell(row["html"].encode())} for row in ROWS))


def as_arrow(new_writer, **options):
    with new_writer(file := io.BytesIO(), TABLE.schema, options=pa.ipc.IpcWriteOptions(**options)) as writer:
        writer.write_table(TABLE, max_chunksize=20)
    return file.getvalue()


def as_parquet(pages=TABLE):
    pq.write_table(pages, file := io.BytesIO())
    return file.getvalue()


def with_long_window(data):
    zstd = import_module(_ZSTD_MODULE)
    packed = zstd.ZstdCompressor()
    frame = packed.compress(data) + packed.flush()
    return frame[:5] + bytes([(31 - 10) << 3]) + frame[6:]  # What `zstd --long=31` says when it reads from a pipe.


def by_duckdb(name, pages, settings=""):
    duckdb.from_arrow(pages).query("pages", f"COPY pages TO '{name}' {settings}")
    return {}


def as_delta():
    write_deltalake("in", pa.table({"url": ["https://old.example"], "html": ["<p>overwritten"]}))
    write_deltalake("in", TABLE, mode="overwrite")
    return {}


FORMS = {
    "page files": lambda: FILES,
    "compressed pages": lambda: {f"{name}.gz": gzip.compress(page) for name, page in FILES.items()},
    "mhtml": lambda: {f"{at}.mhtml": mhtml_of(row["html"].encode(), row["url"]) for at, row in enumerate(ROWS)},
    "parquet of bytes": lambda: {"a.parquet": as_parquet(BINARY)},
    "hive": lambda: {"000000_0": as_parquet(), "larger": bytes(5_000_000)},
    "delta": as_delta,
    "arrow file": lambda: {"a.arrow": as_arrow(pa.ipc.new_file)},
    "feather": lambda: {"a.feather": as_arrow(pa.ipc.new_file, compression="lz4")},
    "arrow file, gzip": lambda: {"a.arrow.gz": gzip.compress(as_arrow(pa.ipc.new_file))},
    "arrow of views": lambda: polars.from_arrow(TABLE).write_ipc("in/a.ipc") or {},
    "datasets": lambda: {
        "data-00000-of-00001.arrow": as_arrow(pa.ipc.new_stream),
        "cache-0123456789abcdef.arrow": as_arrow(pa.ipc.new_stream),
        "state.json": json.dumps({"_data_files": [{"filename": "data-00000-of-00001.arrow"}]}, indent=2),
        "dataset_info.json": json.dumps({"features": {"html": {"dtype": "string"}}}, indent=2),
    },
    "json lines": lambda: {"a.jsonl": json_lines(*ROWS)},
    "json lines, long window": lambda: {"a.jsonl.zst": with_long_window(json_lines(*ROWS))},
    "rotated": lambda: {
        name: json_lines(*ROWS[at::4]) for at, name in enumerate(["b.jsonl", "b.jsonl.1", "b.jsonl-20240506", "b.jl"])
    },
    "spark": lambda: {"part-00000-x.json": json_lines(*ROWS), "part-00001-x.json": "", "_SUCCESS": ""},
    "bare json lines": lambda: {"part-00000": json_lines(*ROWS)},
    "array": lambda: {"a.json": json.dumps(ROWS, ensure_ascii=False)},
    "indented array": lambda: {"a.json.gz": gzip.compress(json.dumps(ROWS, indent=2).encode("utf-8-sig"))},
    "appended arrays": lambda: {"a.json": json.dumps(ROWS[:2]) + json.dumps(ROWS[2:])},
    "indented objects": lambda: {"a.json": "\n".join(json.dumps(row, indent=1) for row in ROWS)},
    "duckdb array": lambda: by_duckdb("in/a.json", TABLE, "(ARRAY true)"),
    "duckdb blobs in json": lambda: by_duckdb("in/a.json", BINARY),
    "duckdb blobs in csv": lambda: by_duckdb("in/a.csv", BINARY),
    "base64": lambda: {"a.jsonl": spelled(lambda page: base64.b64encode(page).decode())},
    "base64 in lines": lambda: {"a.jsonl": spelled(lambda page: base64.encodebytes(page).decode())},
    "base64 of gzip": lambda: {"a.json": spelled(lambda page: base64.urlsafe_b64encode(gzip.compress(page)).decode())},
    "hex": lambda: {"a.jsonl": spelled(lambda page: f"\\x{page.hex()}")},
    "csv": lambda: {"a.csv": as_csv()},
    "csv of excel": lambda: {"a.CSV": ("sep=;\r\n" + as_csv(delimiter=";")).encode("utf-8-sig")},
    "csv of spark": lambda: {"a.csv": as_csv(doublequote=False, escapechar="\\", quoting=csv.QUOTE_ALL)},
    "tsv": lambda: {"a.tsv.gz": gzip.compress(as_csv(delimiter="\t", lineterminator="\n").encode())},
    "unicode text": lambda: {"a.txt": as_csv(delimiter="\t").encode("utf-16")},
    "warc": lambda: {"a.warc": b"".join(RECORDS), "pages.jsonl": json_lines({"url": "x", "title": "y"})},
    "warc, gzip": lambda: {"a.warc.gz": WARC_GZ},
    "warc, zstd": lambda: {"a.warc.zst": b"".join(pa.compress(record, "zstd", asbytes=True) for record in RECORDS)},
    "wacz": lambda: {
        "a.wacz": zip_of({"archive/data.warc.gz": WARC_GZ, "pages/pages.jsonl": '{"id": 1}', "datapackage.json": "{}"})
    },
    "tar": lambda: {"a.tar": tar_of({f"./{name}": page for name, page in FILES.items()})},
    "tar, gzip": lambda: {"a.tar.gz": tar_of(FILES, "w:gz")},
    "zip": lambda: {"a.zip": zip_of(FILES | {"__MACOSX/a.example/index.html": b"\0\5\26\7"})},
}


def converted(inputs, output):
    summary = run(inputs, output, format="markdown", base_url="https://", shard_bytes="100KB", executor="inline")
    assert (summary.exit_status, summary.left_out) == (0, {})
    return table(output).select(["url", "domain", "html_content", "text", "title", "status"]).sort_by("url")


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clean")
    rows = converted(write(folder / "clean.parquet", as_parquet()), folder / "expected")
    assert "[on](https://a.example/b/c)" in rows["text"][1].as_py() and len(rows) == len(PAGES)
    return rows


@pytest.mark.parametrize("form", FORMS)
def test_the_same_pages_give_the_same_rows(form, here, clean):
    (here / "in").mkdir()
    for name, data in FORMS[form]().items():
        write(f"in/{name}", data)
    assert converted("in", "out").equals(clean)
    assert run(format="markdown", base_url="https://", shard_bytes="100KB", executor="inline").converted == 0
