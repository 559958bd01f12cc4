import gzip
import io
import random
import re
import zlib
from pathlib import Path

import brotli
import pyarrow as pa
import pytest

from htmlmill.options import Options
from htmlmill.sources.formats import warc
from htmlmill.sources.formats.http import undo
from htmlmill.sources.formats.warc_pages import in_batches, pages_of
from htmlmill.sources.streams import Inflated
from htmlmill.sources.types import Damaged, Piece, Reading, Source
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
        assert undo(framing(ENCODERS[encoding](PAGE)), declared, 10_000)[:2] in ((PAGE, True), (PAGE, None))


@pytest.mark.parametrize("body", [b"404\r\nNot found", b"0\nresults", b"abc\n<p>x", b"3", b"\r\n\r\n<html>", b"; x"])
def test_plain_bodies_that_resemble_encodings_stay(body):
    assert undo(body, "gzip br deflate", 10_000) == (body, None, False)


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
        for batch, _, failures in warc.read(source, Piece(len(data)), None, Reading(Options(), HEARTBEAT)):
            pages += [page for row, page in enumerate(batch["html"].to_pylist()) if row not in failures]
    except (Damaged, OSError):
        return pages, True
    return pages, False


HEARTBEAT = SharedHeartbeat(-1)


@pytest.mark.parametrize("codec", [None, "gzip", "zstd", "lz4"])
def test_a_cut_at_any_byte_is_reported_and_keeps_the_records_before_it(codec):
    record = warc_record(PAGE)
    record = pa.compress(record, codec, asbytes=True) if codec else record
    for cut in range(1, len(record) - (0 if codec else 4)):  # A plain record is whole without its blank lines.
        pages, reported = read(record * 2 + record[:cut])
        assert reported and pages in ([PAGE] * 2, [PAGE] * 3), cut
    assert read(record * 3) == ([PAGE] * 3, False)


def test_the_batch_of_a_small_archive_holds_little_memory():
    before = pa.total_allocated_bytes()
    batches = [*in_batches(pages_of(Inflated(io.BytesIO(warc_record(PAGE))), Reading(Options(), HEARTBEAT)))]
    assert len(batches) == 1 and pa.total_allocated_bytes() - before < 10_000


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


def one_row(body, *headers, **record):
    write("in.warc", warc_record(body, *headers, **record))
    assert run("in.warc", max_failed=1, executor="inline").problems == {}
    [row] = rows()
    return row


HTML, CHUNKED, GZIP = "Content-Type: text/html", "Transfer-Encoding: chunked", "Content-Encoding: gzip"


@pytest.mark.parametrize(
    ("body", "headers", "record", "is_cut"),
    [
        (PAGE, [f"content-LENGTH: {len(PAGE) + 1}"], {}, True),
        (PAGE, [f"Content-Length: {len(PAGE)}"], {}, False),
        (PAGE, ["Content-Length: 9999, 9999"], {}, True),
        (PAGE, ["Content-Length: 20"], {}, False),
        (PAGE, ["Content-Length: 9999", GZIP], {}, False),  # The crawler has decoded it.
        (PAGE, ["Content-Length: 9999", CHUNKED], {}, False),
        (gzip.compress(PAGE), ["Content-Length: 9999"], {}, False),
        (chunked(PAGE), [CHUNKED], {}, False),
        (chunked(PAGE).removesuffix(b"0;x=1\r\n\r\n"), [CHUNKED], {}, True),
        (b"%x\r\n%b" % (len(PAGE) + 9, PAGE), [CHUNKED], {}, True),
        (b"%016x \r\n%b\r\n 0000000000\r\nExpires: 0\r\n\r\n" % (len(PAGE), PAGE), [CHUNKED], {}, False),
        (PAGE, [], {"extra": "WARC-Segment-Number: 1\r\n"}, True),
        (PAGE, [f"Content-Range: bytes 0-{len(PAGE) - 1}/9999"], {"status": "206 Partial Content"}, True),
        (PAGE, [f"Content-Range: bytes 0-{len(PAGE) - 1}/{len(PAGE)}"], {"status": "206 Partial Content"}, False),
        (PAGE, [f"X-{number}: {'y' * 400}" for number in range(75)], {"extra": "X: y\r\n" * 75}, False),
    ],
)
def test_a_page_that_is_cut_short_in_a_sound_archive_is_marked(body, headers, record, is_cut):
    row = one_row(body, *headers, HTML, **record)
    assert (row["html_content"], row["status"]) == (PAGE.decode(), "ok")
    assert row["warc_truncated"] == ("unspecified" if is_cut else None)


def segment(body, number, last=""):
    head = f"WARC-Segment-Origin-ID: <urn:example:0>\r\nWARC-Segment-Number: {number}\r\n{last}"
    return (
        f"WARC/1.1\r\nWARC-Type: continuation\r\n{head}Content-Length: {len(body)}\r\n\r\n".encode()
        + body
        + b"\r\n\r\n"
    )


def test_segments_that_follow_each_other_are_joined():
    first = warc_record(PAGE[:50], HTML, f"Content-Length: {len(PAGE)}", extra="WARC-Segment-Number: 1\r\n")
    parts = [first, segment(PAGE[50:99], 2), segment(PAGE[99:], 3, "WARC-Segment-Total-Length: 999\r\n")]
    write("in.warc", b"".join([*parts, *parts[:2], warc_record(PAGE)]))
    assert run("in.warc").exit_status == 0
    assert column("html_content") == [PAGE.decode(), PAGE[:99].decode(), PAGE.decode()]
    assert column("warc_truncated") == [None, "unspecified", None]


@pytest.mark.parametrize("status", ["200 Connection established", "200 OK", "407 Proxy Authentication Required"])
def test_a_proxys_answer_before_the_response_is_passed_over(status):
    row = one_row(b"HTTP/2 404\r\ncontent-type: text/html\r\n\r\n<p>gone", "Proxy-Agent: x", status=status)
    assert (row["html_content"], row["http_status"]) == ("<p>gone", 404)


def test_a_page_about_http_keeps_its_first_lines():
    assert one_row(b"HTTP/1.1 404 Not Found\n\nmeans this")["text"] == "HTTP/1.1 404 Not Found\n\nmeans this"


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        (["image/png", "text/html; charset=koi8-r"], "text/html; charset=koi8-r"),
        (["text/html; charset=utf-8", "text/html; charset=koi8-r", "*/*", ""], "text/html; charset=koi8-r"),
        (["text/html; charset=koi8-r", "text/html"], "text/html; charset=koi8-r"),
        (["text/plain, text/html;\r\n charset=koi8-r"], "text/html; charset=koi8-r"),
    ],
)
def test_the_last_content_type_counts(types, expected):
    row = one_row("<p>Привет".encode("koi8-r"), *(f"Content-Type: {kind}" for kind in types))
    assert (row["content_type"], row["text"], row["encoding_source"]) == (expected, "Привет", "header")


@pytest.mark.parametrize("respell", [bytes.lower, bytes.upper])
def test_field_names_have_any_case(respell):
    record = warc_record(chunked(PAGE), HTML, CHUNKED, "X-Robots-Tag: noindex", extra="WARC-Truncated: time\r\n")
    write("in.warc", record * 2)
    run("in.warc", "expected")
    write("in.warc", re.sub(rb"(?m)^[\w-]+:|application/http|response", lambda name: respell(name[0]), record) * 2)
    assert run("in.warc").exit_status == 0
    assert rows() == rows("expected")


def test_no_password_or_token_reaches_the_footer():
    url = "https://robin:PW@a.example/p?access_token=TOKEN&page=2"
    write("in.warc", warc_record(b"gone", "Content-Type: text/plain", url=url, status="404 Not Found"))
    run("in.warc", "out.parquet")
    stored = Path("out.parquet").read_bytes()
    assert b'"https://a.example/p?page=2"' in stored and not re.search(b"robin|:PW|TOKEN", stored)
