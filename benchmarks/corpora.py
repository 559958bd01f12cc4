"""The benchmark's inputs, all made from a Parquet file of pages."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

import htmlmill
from htmlmill.options import Options
from htmlmill.sources.roles import find_roles

GROUP_BYTES = 36_000_000
SMALL_PAGE = 2000
_CODE = re.compile(rb"<(script|style|svg)\b.*?</\1>", re.DOTALL | re.IGNORECASE)
_LABEL = re.compile(r"<meta[^>]+charset[^>]*>", re.IGNORECASE)


class Sample(NamedTuple):
    html: bytes
    url: str | None
    content_type: str | None


def read_pages(corpus: Path) -> list[Sample]:
    table = pq.read_table(corpus)
    roles = find_roles(table.schema, Options(), str(corpus))
    html = table[roles.html].cast(pa.large_binary()).to_pylist()
    others = [[None] * len(table) if at is None else table[at].to_pylist() for at in (roles.url, roles.content_type)]
    return [Sample(*row) for row in zip(html, *others, strict=True) if row[0]]


def evenly(pages: list[Sample], count: int) -> list[Sample]:
    return pages[:: max(1, len(pages) // count)][:count]


def size_of(pages: Iterable[Sample]) -> int:
    return sum(len(page.html) for page in pages)


def as_batch(pages: list[Sample], ids: Iterator[int] | None = None) -> pa.RecordBatch:
    html, urls, content_types = zip(*pages, strict=True)
    return pa.record_batch(
        {
            "id": [f"page-{number}" for number in islice(ids or count(), len(pages))],
            "url": pa.array(urls, pa.string()),
            "content_type": pa.array(content_types, pa.string()),
            "html": pa.array(html, pa.binary()),
        }
    )


def write_parquet(pages: list[Sample], path: Path) -> None:
    per_group, ids = max(1, len(pages) * GROUP_BYTES // size_of(pages)), count()
    settings = {"use_dictionary": False, "write_statistics": False, "write_batch_size": 16}
    with pq.ParquetWriter(path, as_batch(pages[:1]).schema, compression="zstd", **settings) as writer:
        for start in range(0, len(pages), per_group):
            writer.write_batch(as_batch(pages[start : start + per_group], ids))


def write_files(pages: list[Sample], folder: Path) -> None:
    folder.mkdir()
    for number, page in enumerate(pages):
        (folder / f"{number}.html").write_bytes(page.html)


def small_pages(pages: list[Sample], total: int) -> list[Sample]:
    """Real markup, less its scripts and drawings, cut into pages of 2 KB."""
    pieces = []
    for page in pages:
        markup = _CODE.sub(b"", htmlmill.decode(page.html).utf8)
        for start in range(0, len(markup) - SMALL_PAGE, SMALL_PAGE):
            piece = markup[max(start, markup.find(b"<", start)) :][:SMALL_PAGE].decode(errors="ignore").encode()
            pieces.append(Sample(b"<!DOCTYPE html><title>A piece</title>" + piece, page.url, None))
    return list(islice(cycle(pieces or pages), total))


def undeclared(pages: list[Sample]) -> list[Sample]:
    """The pages in windows-1252 with no label, so that each needs its encoding worked out."""
    texts = (_LABEL.sub("", htmlmill.decode(page.html).html) for page in pages)
    encoded = (text.encode("cp1252", "xmlcharrefreplace") for text in texts)
    return [Sample(html, page.url, None) for html, page in zip(encoded, pages, strict=True)]


def repeated_to(pages: list[Sample], size: int) -> list[Sample]:
    return list(islice(cycle(pages), max(1, len(pages) * size // size_of(pages))))
