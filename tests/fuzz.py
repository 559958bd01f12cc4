"""Feeds generated and mutated pages and archives to the compiled code. `make fuzz` runs it under ASan and UBSan."""

import argparse
import ctypes
import io
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import pyarrow as pa

import htmlmill
from htmlmill.options import make_options
from htmlmill.rows.batch import BatchConverter
from htmlmill.rows.columns import column_names
from htmlmill.rows.converter import PageConverter
from htmlmill.sources.formats.warc_pages import in_batches, pages_of
from htmlmill.sources.roles import Roles
from htmlmill.sources.streams import Inflated
from htmlmill.sources.types import Damaged, Reading
from htmlmill.text.core import TAG_NAMES
from htmlmill.workers.heartbeat import SharedHeartbeat
from random_archives import random_archive
from random_clues import URLS, clues
from random_pages import MARKUP, interface, selectable, structure, tag_soup, well_formed

ROOT = Path(__file__).parents[1]
SAMPLES = [path.read_bytes() for folder in ("tests", "examples") for path in sorted((ROOT / folder).rglob("*.html"))]
ENCODINGS = ["cp1252", "koi8-r", "shift_jis", "gb18030", "iso2022_jp", "utf-16", "utf-32-be"]
SETTINGS = [
    {},
    {"metadata": False, "outlinks": True},
    {"format": "markdown", "sections": True},
    {"links": True, "images": True, "content": "main", "sections": True},
    {"format": "markdown", "content": "main"},
    {"keep": "body > :not(p), li + li, [data-x|=en] a", "drop": ".ad, .line ~ i, #top, [class*=d i]:nth-child(2n)"},
    {"format": "markdown", "drop": "i:last-child", "sections": True},
]
HEARTBEAT = SharedHeartbeat(-1)
LIBC = ctypes.CDLL(None)
LIBC.malloc.restype = ctypes.c_void_p


def make_page(random):
    roll = random.random()
    if roll < 0.2:
        page = random.choice(SAMPLES)
    else:
        if roll > 0.8:
            text = clues(random)
        elif roll > 0.7:
            text = structure(random)
        elif roll < 0.3:
            text = selectable(random, well_formed(random))
        else:
            text = f"<p>{interface(random)}" if roll < 0.6 else tag_soup(random, TAG_NAMES[1:])
        page = text.encode(random.choice(ENCODINGS) if random.random() < 0.1 else "utf-8", "replace")
    for _ in range(random.choice([0, 0, 1, 2, 8])):
        start, end = sorted(random.choices(range(len(page) + 1), k=2))
        new = random.choice([b"", random.choice(MARKUP).encode(), random.randbytes(1), page[start:end][:200] * 20])
        page = page[:start] + new + random.choice([page[start:], page[end:], page[end:], b""])
    return page


def check(converter, page, url):
    """The page gets an allocation of exactly its size, so that reading one byte too far is caught."""
    address = LIBC.malloc(max(len(page), 1))
    ctypes.memmove(address, page, len(page))
    offsets = pa.py_buffer(bytes(4) + len(page).to_bytes(4, sys.byteorder))
    html = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.foreign_buffer(address, len(page))])
    [(_, columns)] = converter.convert(pa.record_batch({"html": html, "url": pa.array([url], pa.string())}))
    rows = pa.record_batch(columns, column_names(converter.options))
    rows.validate(full=True)  # Checks that every string is UTF-8.
    row = {name: rows[name][0].as_py() for name in ("status", "error", "text", "sections") if name in rows.schema.names}
    LIBC.free(ctypes.c_void_p(address))
    assert row["status"] != "error", row["error"]
    assert not row["text"] or row["text"] == row["text"].strip()
    if row.get("sections"):
        assert "".join(row["text"][section["start"] : section["end"]] for section in row["sections"]) == row["text"]


def check_archive(archive, max_page_bytes):
    reading = Reading(make_options({"max_page_bytes": max_page_bytes}), HEARTBEAT)
    with suppress(Damaged):
        for batch in in_batches(pages_of(Inflated(io.BytesIO(archive)), reading)):
            batch.columns.validate(full=True)


def exit_on_unraisable(failure):
    """An exception in a function that cannot raise is only printed, and the fuzzing would go on."""
    sys.__unraisablehook__(failure)
    os._exit(1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=int(time.time()))
    parser.add_argument("--last-input", type=Path, required=True, help="holds the culprit after a crash")
    args = parser.parse_args()
    print(f"fuzzing {Path(htmlmill.__file__).parent} with seed {args.seed}", flush=True)
    sys.unraisablehook = exit_on_unraisable
    random, deadline, count = Random(args.seed), time.monotonic() + args.seconds, 0
    converters = [BatchConverter(PageConverter(make_options(settings)), Roles(html=0, url=1)) for settings in SETTINGS]
    with args.last_input.open("wb", buffering=0) as last_input:
        while time.monotonic() < deadline:
            page = make_page(random)
            last_input.seek(0)
            last_input.truncate(last_input.write(page))
            for converter in converters if count % 10 == 0 else converters[:-1]:  # The last one is slow Python.
                check(converter, page, random.choice(URLS))
            if count % 4 == 0:
                archive = random_archive(random, page)
                last_input.seek(0)
                last_input.truncate(last_input.write(archive))
                check_archive(archive, random.choice(["2KB", "64MB"]))
            count += 1
    print(f"{count:,} pages under several settings each, and a quarter as many archives: nothing found")


if __name__ == "__main__":
    main()
