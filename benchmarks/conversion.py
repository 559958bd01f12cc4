"""Conversion on one core, with no files, in processor time.

All start from bytes. The peers decode UTF-8 in their time, and are handed any other page already decoded.
"""

import warnings
from collections.abc import Callable
from functools import partial
from time import process_time

import domtree
import turbohtml
from bs4 import BeautifulSoup
from corpora import Sample, as_batch, size_of
from inscriptis import get_text
from resiliparse.extract.html2text import extract_plain_text
from timing import ALL_COLUMNS, SAME_WORK, Rates, print_race, race

import htmlmill

BATCH_PAGES = 128  # About as many ordinary pages as the job takes at a time.
MORE_ROUNDS = 3  # A round is so short that one disturbance would spoil it.
SLOW_PEERS = ("htmlmill, elements engine", "inscriptis", "BeautifulSoup")  # One round of these takes seconds.

TASKS: dict[str, tuple[dict[str, str], dict[str, Callable[[str], object]]]] = {
    "text": (
        {},
        {
            "dom-tree-rs": lambda page: domtree.parse(page).to_text(),
            "turbohtml": lambda page: turbohtml.parse(page).to_text(),
            "resiliparse": extract_plain_text,
            "htmlmill, elements engine": partial(htmlmill.convert, engine="elements"),
            "inscriptis": get_text,
            "BeautifulSoup": lambda page: BeautifulSoup(page, "lxml").get_text(" "),
        },
    ),
    "markdown": ({"format": "markdown"}, {"turbohtml": lambda page: turbohtml.parse(page).to_markdown()}),
    "main content": (
        {"content": "main"},
        {
            "turbohtml": lambda page: turbohtml.parse(page).main_text(),
            "resiliparse": partial(extract_plain_text, main_content=True),
        },
    ),
}


def compare_conversion(title: str, pages: list[Sample], rounds: int) -> Rates:
    warnings.simplefilter("ignore")
    given = [_for_peers(page.html) for page in pages]
    batches = [as_batch(pages[start : start + BATCH_PAGES]) for start in range(0, len(pages), BATCH_PAGES)]
    rates = {}
    for task, (options, peers) in TASKS.items():
        contenders = {
            name: partial(_each, partial(htmlmill.convert_batch, metadata=metadata, **options), batches)
            for name, metadata in ((ALL_COLUMNS, True), (SAME_WORK, False))
        }
        if not options:
            contenders["htmlmill, a page a call"] = partial(_each, lambda page: htmlmill.convert(page.html).text, pages)
        contenders |= {name: partial(_decode_each, convert, given) for name, convert in peers.items()}
        slow = {name: contenders.pop(name) for name in SLOW_PEERS if name in contenders}
        seconds = race(contenders, MORE_ROUNDS * rounds, clock=process_time) | race(slow, 1, clock=process_time)
        print_race(f"{title} to {task} on one core, {len(pages):,} pages", seconds, size_of(pages))
        rates[f"One core: {task}"] = {name: size_of(pages) / 1e6 / taken for name, taken in seconds.items()}
    return rates


def _for_peers(raw: bytes) -> bytes | str:
    try:
        raw.decode()
    except UnicodeDecodeError:
        return htmlmill.decode(raw).html
    return raw


def _decode_each(convert: Callable[[str], object], pages: list[bytes | str]) -> None:
    for page in pages:
        convert(page.decode() if isinstance(page, bytes) else page)


def _each(convert: Callable[..., object], items: list) -> None:  # type: ignore[type-arg]
    for item in items:
        convert(item)
