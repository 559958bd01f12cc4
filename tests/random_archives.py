"""WARC archives as odd and as damaged as real ones can be, and more so."""

import gzip
import zlib
from functools import partial

import brotli
import pyarrow as pa

FIELDS = [
    "WARC-Truncated: length",
    "WARC-Identified-Payload-Type: text/html",
    "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/server-not-modified",
    *(f"WARC-Segment-Number: {number}" for number in (1, 2, 3)),
    "WARC-Segment-Total-Length: 9",
    *(f"WARC-{name}: <urn:{number}>" for name in ("Concurrent-To", "Segment-Origin-ID") for number in range(6)),
]
TYPES = [
    *["text/html"] * 6,
    *("TEXT/HTML; charset=koi8-r", '"text/html" charset=x', "text/plain, text/html;\r\n charset=é", "*/*", ""),
    *("text/plain", "image/png", "application/xhtml+xml", "application/octet-stream"),
]
HEADERS = [
    *(f"Content-Type: {value}" for value in TYPES),
    *(f"Content-Encoding: {value}" for value in ("gzip", "BR", "deflate", "identity")),
    *(f"Content-Length: {value}" for value in ("5", "99999", "9999, 9999", "", "-1", "9" * 35)),
    *("Transfer-Encoding: chunked", "Content-Range: bytes 0-5/99", "Location: /moved", "Location: http://["),
    *("X-Robots-Tag: noai", "tdm-reservation \t: 1", "TDM-Reservation: 0", "Content-Signal: ai-train=no"),
    *("no colon", " folded", ": x", f"Cookie: {'x' * 9000}"),
]
STATUSES = [*["200 OK"] * 9, "200 Connection established", "100", "000", "2000", "20x", "203", "204", "206", "407"]
STATUSES += ["301 Moved", "304", "404 Not Found", "503"]
PATHS = ["a", "b?c=d&__wb_method=post", "robots.txt", "moved", ".well-known/tdmrep.json", "é", "?access_token=x"]
KINDS = [*["response"] * 6, "request", "request", "Resource", "revisit", "continuation", "metadata", "x y", ""]
BODIES = [b"", b"404\r\n", b"User-agent: *\nContent-Signal: ai-train=no", b'[{"location": "/"}]', b"\x89PNG\0\1"]
SYNTAX = [
    b"",
    b"\n",
    b"\r\n",
    b"\r\n\r\n",
    b" ",
    b":",
    b"\0" * 200,
    b"\xff",
    b"\xef\xbb\xbf",
    b"\x1f\x8b\x08",
    b"WARC/",
]


def chunked(body):
    chunks = [body[start : start + 700] for start in range(0, len(body), 700)]
    return b"".join(b"%x\r\n%b\r\n" % (len(chunk), chunk) for chunk in [*chunks, b""])


def gzipped(data, level=6):
    return gzip.compress(data, level, mtime=0)


def named_gzip(data):
    """With each of the header's optional parts."""
    packed = gzipped(data)
    return packed[:3] + b"\x1e" + packed[4:10] + b"\2\0ab" + b"name\0comment\0cc" + packed[10:]


CODECS = [gzipped, named_gzip, partial(gzipped, level=0), partial(pa.compress, codec="zstd", asbytes=True)]
ENCODINGS = [*CODECS, chunked, chunked, zlib.compress, partial(zlib.compress, wbits=-15)]
ENCODINGS += [partial(brotli.compress, quality=1)]


def damaged(random, data):
    start = random.randrange(len(data) + 1)
    end = random.choice([start, start + 1, start + random.randrange(200), len(data)])
    return data[:start] + random.choice([*SYNTAX, random.randbytes(1)]) + data[end:]


def sometimes_damaged(random, data, chance):
    return damaged(random, data) if random.random() < chance else data


def random_record(random, number, page):
    kind, line_end = random.choice(KINDS), random.choice(["\r\n", "\r\n", "\n"])
    body = random.choice(BODIES) if random.random() < 0.2 else page
    for encode in random.choices(ENCODINGS, k=random.choice([0, 0, 1, 2])):
        body = sometimes_damaged(random, encode(body), 0.1)
    for _ in range(random.choice([0, 1, 1, 1, 1, 1, 2])):
        start = f"HTTP/1.1 {random.choice(STATUSES)}"
        if kind == "request":
            start = f"{random.choice(['GET', 'post', 'CONNECT'])} / HTTP/1.1"
        head = line_end.join([start, *random.choices(HEADERS, k=random.randrange(5)), "", ""])
        body = sometimes_damaged(random, head.encode(random.choice(["utf-8", "latin-1"])), 0.1) + body
    url = f"https://example.org/{random.choice(PATHS)}"
    fields = [
        f"WARC-Type: {kind}",
        f"WARC-Record-ID: <urn:{number}>",
        f"WARC-Target-URI: {random.choice([url, f'<{url}>'])}",
        "WARC-Date: 2024-05-06T07:08:09Z",
        f"Content-Type: {random.choice(['application/http; msgtype=response', random.choice(TYPES)])}",
        f"Content-Length: {len(body)}",
        *random.choices(FIELDS, k=random.randrange(4)),
    ]
    head = line_end.join(["WARC/1.0", *fields, "", ""]).encode(random.choice(["utf-8", "latin-1"]))
    return sometimes_damaged(random, head, 0.03) + body + b"\r\n\r\n"


def random_archive(random, page):
    records = [random_record(random, number, page) for number in range(random.randrange(1, 14))]
    if random.random() < 0.2:
        records = [b"".join(records)]
    data = b"".join(map(random.choice([bytes, bytes, *CODECS]), records))
    return sometimes_damaged(random, data, 0.4)
