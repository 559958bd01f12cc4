"""The benchmark's crawls. One that exists is not made again."""

import gzip
import random
from datetime import datetime
from hashlib import blake2b
from html import escape
from pathlib import Path
from uuid import UUID

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

import htmlmill

COPY = "?copy"
LONG_TEXT = 1500
_FILE_ROWS = 250_000
_SETTINGS = {"compression": "zstd", "use_dictionary": False, "write_statistics": False, "write_batch_size": 16}
_WORDS = "the harbour ferry leaves at dawn and returns with mail fish timber coal or visitors from every island".split()


def repeated(pages: Path, path: Path, times: int) -> Path:
    if not path.exists():
        html = pq.read_table(pages, columns=["html"])["html"]
        with pq.ParquetWriter(path, pa.schema({"url": pa.string(), "html": html.type}), **_SETTINGS) as writer:
            for time in range(times):
                urls = [f"https://site-{time}.example/page/{number}" for number in range(len(html))]
                writer.write_table(pa.table({"url": urls, "html": html}), row_group_size=128)
    return path


def short_rows(folder: Path, count: int) -> Path:
    """Half of the pages are one site's, and a tenth are duplicates. A third of the rows fetch a page again, half of
    those find it changed, and one fetch in fifty fails.
    """
    folder.mkdir(exist_ok=True)
    for start in range(0, count, _FILE_ROWS):
        if (path := folder / f"{start:09}.parquet").exists():
            continue
        chance, rows = random.Random(start), range(start, start + _FILE_ROWS)
        pages = [row * 7919 % (count * 2 // 3) for row in rows]
        seconds = pa.array([1_700_000_000 + row // 50 for row in rows], pa.timestamp("s"))
        columns = {
            "id": [f"<urn:uuid:{chance.getrandbits(128):032x}>" for _ in rows],
            "url": [
                f"https://www.site-{page % 50_000 * (page % 2)}.example/articles/2024/a-story-of-the-day-{page}"
                for page in pages
            ],
            "warc_date": pc.strftime(seconds, "%Y-%m-%dT%H:%M:%SZ"),
            "http_status": [503 if chance.random() < 0.02 else 200 for _ in rows],
            "html": [
                _short_page(page - (page % 10 == 1)) + " Updated." * (row > count * 5 // 6)
                for row, page in zip(rows, pages, strict=True)
            ],
        }
        pq.write_table(pa.table(columns), path, compression="zstd", row_group_size=25_000)
    return folder


def _short_page(number: int) -> str:
    words = (_WORDS[byte % len(_WORDS)] for byte in blake2b(b"%d" % number, digest_size=24).digest())
    return f"<title>Story {number}</title><p>{' '.join(words)}"


def with_copies(pages: Path, path: Path, content: str) -> Path:
    """The pages' texts, and a copy of each long one with a line of 8 to 16 words from elsewhere at each end."""
    if path.exists():
        return path
    table = pq.read_table(pages, columns=["url", "html"])
    rows = htmlmill.convert_batch(table, content=content, html=False).select(["url", "title", "text"]).to_pylist()
    rows = list({row["url"].partition("#")[0]: row for row in rows if row["text"] and row["url"]}.items())
    chance, words = random.Random(0), [word for _, row in rows for word in row["text"].split()[:200]]

    def line() -> str:
        return " ".join(chance.choices(words, k=chance.randint(8, 16)))

    texts = [(url, row["title"], row["text"]) for url, row in rows]
    texts += [(url + COPY, title, f"{line()}\n{text}\n{line()}") for url, title, text in texts if len(text) > LONG_TEXT]
    html = [f"<title>{escape(title or '')}</title><pre>{escape(text)}</pre>" for _, title, text in texts]
    pq.write_table(pa.table({"url": [url for url, _, _ in texts], "html": html}), path, **_SETTINGS)
    return path


def archives(tables: list[Path], folder: Path, count: int) -> Path:
    """The pages, dealt out in turn to WARC files that are packed as Common Crawl's are. A URL is taken once."""
    if folder.exists():
        return folder
    folder.mkdir()
    pages = {row["url"]: row for table in tables for row in pq.read_table(table).to_pylist() if row.get("url")}
    for number, (url, row) in enumerate(pages.items()):
        record = warc_record(url, row["html"] or b"", number, datetime(2025, 1, 1, 12), row.get("content_type"))
        with (folder / f"{number % count}.warc.gz").open("ab") as file:
            file.write(record)
    return folder


def warc_record(url: str, page: bytes, number: int, time: datetime, content_type: str | None = None) -> bytes:
    body = f"HTTP/1.1 200 OK\r\nContent-Type: {content_type or 'text/html'}\r\n\r\n".encode() + page
    headers = {
        "WARC-Type": "response",
        "WARC-Record-ID": f"<urn:uuid:{UUID(int=number)}>",
        "WARC-Date": f"{time:%Y-%m-%dT%H:%M:%SZ}",
        "WARC-Target-URI": url,
        "WARC-Identified-Payload-Type": "text/html",
        "Content-Type": "application/http; msgtype=response",
        "Content-Length": len(body),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return gzip.compress(f"WARC/1.0\r\n{head}\r\n".encode() + body + b"\r\n\r\n", 6)
