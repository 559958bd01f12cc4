import gzip
import random
import zlib

import brotli
import pyarrow as pa
import pytest

from htmlmill.options import Options
from htmlmill.sources.formats import warc
from htmlmill.sources.formats.http_body import undo
from htmlmill.sources.types import Damaged, Reading, Source
from htmlmill.storage import Local
from htmlmill.workers.heartbeat import SharedHeartbeat
from jobs import column, command, rows, run, warc_record, write

pytestmark = pytest.mark.usefixtures("here")
PAGE = b"<html><p>" + b"Some words. " * 40


def chunked(body):
    return b"".join(b"%X;x=1\r\n%b\r\n" % (len(part), part) for part in (body[:11], body[11:], b""))


def test_a_records_facts_reach_the_row_and_other_records_are_counted():
    header = "Content-Type: TEXT/HTML; charset=koi8-r"
    records = [
        warc_record("<p>Привет".encode("koi8-r"), header, url="<http://A.example/x>", status="404 Not Found"),
        warc_record(b"", kind="request"),
        warc_record(b"", kind="revisit"),
        warc_record(b"\x89PNG", "Content-Type: image/png"),
        warc_record(b"\x89PNG", "Server: x"),
        warc_record(chunked(brotli.compress(PAGE)), "Server: x", number=1, extra="WARC-Truncated: length\r\n"),
        warc_record(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>late", "A: b", status="100 Go", number=2),
    ]
    write("in.WARC.gz", b"".join(map(gzip.compress, records)))
    summary = run("in.WARC.gz")
    first, second, third = rows()
    expected = {
        "id": "<urn:example:0>",
        "url": "http://A.example/x",
        "domain": "a.example",
        "text": "Привет",
        "encoding_source": "header",
        "warc_date": "2024-05-06T07:08:09Z",
        "http_status": 404,
        "content_type": "TEXT/HTML; charset=koi8-r",
    }
    assert {name: first[name] for name in expected} == expected
    assert (second["html_content"], second["warc_truncated"], third["text"]) == (PAGE.decode(), "length", "late")
    assert summary.skipped == {"request record": 1, "revisit record": 1, "response that is not HTML": 2}
    assert summary.exit_status == 0


ENCODERS = {
    "": bytes,
    "gzip": gzip.compress,
    "gzip twice": lambda body: gzip.compress(gzip.compress(body)),
    "gzip and junk": lambda body: gzip.compress(body) + b"\r\n",
    "br": brotli.compress,
    "zstd": lambda body: pa.compress(body, "zstd", asbytes=True),
    "deflate": zlib.compress,
    "deflate raw": lambda body: zlib.compress(body, wbits=-15),
}


@pytest.mark.parametrize("encoding", ENCODERS)
@pytest.mark.parametrize("framing", [bytes, chunked])
def test_bodies_are_undone_whatever_the_headers_say(encoding, framing):
    for declared in ("", "chunked", "gzip", "chunked br", "deflate"):
        assert undo(framing(ENCODERS[encoding](PAGE)), declared, 10_000) == (PAGE, True)


@pytest.mark.parametrize("body", [b"404\r\nNot found", b"0\nresults", b"abc\n<p>x", b"3", b"\r\n\r\n<html>", b"; x"])
def test_plain_bodies_that_resemble_encodings_stay(body):
    assert undo(body, "gzip br deflate", 10_000) == (body, True)


@pytest.mark.parametrize("encoding", ["gzip", "br", "zstd", "deflate"])
def test_decompression_stops_at_the_limit(encoding):
    compress = (lambda body: brotli.compress(body, quality=1)) if encoding == "br" else ENCODERS[encoding]
    assert 100_000 < len(undo(compress(b"<p>" + b" " * 30_000_000), encoding, 100_000)[0]) < 1_000_000


def test_bodies_that_are_too_large_or_break_off_say_so():
    noise = b"<p>" + random.Random(1).randbytes(9000).hex().encode()
    bodies = [gzip.compress(PAGE * 999), PAGE * 999, gzip.compress(noise)[:5000], PAGE]
    write("in.warc", b"".join(warc_record(body, number=number) for number, body in enumerate(bodies)))
    assert run("in.warc", max_page_bytes="50KB").problems == {}
    assert column("status") == ["too_large", "too_large", "error", "ok"]
    assert column("text")[2].startswith(noise[3:99].decode())


def read(data):
    """The whole pages, and whether damage was reported."""
    source = Source(Local(), str(write("in.warc", data)), "warc", len(data), 0, 0, walked=False)
    pages = []
    try:
        for record in warc.read(source, None, None, Reading(Options(), HEARTBEAT)):
            pages += [] if record.flaw else [record.values["html"]]
    except (Damaged, OSError):
        return pages, True
    return pages, False


HEARTBEAT = SharedHeartbeat(-1)


@pytest.mark.parametrize("codec", [None, "gzip", "zstd"])
def test_a_cut_at_any_byte_is_reported_and_keeps_the_records_before_it(codec):
    record = warc_record(PAGE)
    record = pa.compress(record, codec, asbytes=True) if codec else record
    for cut in range(1, len(record) - (0 if codec else 4)):  # A plain record is whole without its blank lines.
        pages, reported = read(record * 2 + record[:cut])
        assert reported and pages in ([PAGE] * 2, [PAGE] * 3), cut
    assert read(record * 3) == ([PAGE] * 3, False)


def test_a_record_that_the_parser_passes_over_is_reported():
    record = warc_record(PAGE)
    assert read(record + b"X" + record + record) == ([PAGE] * 2, True)


def test_a_damaged_archive_is_named_with_exit_status_1():
    write("in/cut.warc", warc_record(PAGE) + warc_record(PAGE, number=1)[:-99])
    write("in/other.warc", "<html>404")
    for _ in range(2):
        errors = command("run in -o out --max-failed 100%", status=1).stderr
        assert "cut.warc: it is cut short" in errors and "other.warc: it is not a WARC archive" in errors
        assert column("status") == ["ok", "error"]


@pytest.mark.parametrize(
    ("name", "count", "words"),
    [
        ("whirlwind", 1, []),
        ("warcfile", 16, ["版权所有", "Главная"]),
        ("clueweb-quirk", 29, ["ショップ"]),
        ("clipped", 1, []),
    ],
)
def test_real_archives(shared, name, count, words):
    summary = run(shared / f"data/warc/{name}.warc.gz")
    assert (summary.rows, summary.exit_status) == (count, name == "clipped")
    assert len(set(column("id"))) == count and all(column("text"))
    assert all(word in "".join(column("text")) for word in words)


@pytest.mark.parametrize("value", ["text/html charset=utf-8", '"text/html"; charset=utf-8', "TEXT/HTML, text/html"])
def test_a_sloppy_content_type_still_marks_a_page(value):
    write("in.warc", warc_record(b"no tags", f"Content-Type: {value}"))
    run("in.warc")
    assert column("text") == ["no tags"]
