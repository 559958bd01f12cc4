"""The commands against a plain model of the manual, over random histories of all that can happen in a night."""

import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pytest

import htmlmill
from corpus.nights import curate, prose
from htmlmill.corpus.engine import passes
from htmlmill.corpus.tables import parts
from jobs import json_lines, run, table, warc_record, write

pytestmark = pytest.mark.usefixtures("here")
PAGES = [f"https://{site}.example/{path}" for site in "abc" for path in ("", "#/route", "café", *"defghij")]
SPELLINGS = [
    str,
    lambda url: url.replace("https://", "HTTPS://").replace(".example", ".EXAMPLE:443"),
    lambda url: url if "#" in url else f"{url.replace('é', '%c3%a9')}?utm_source=x#top",
]
EVENTS = {"same": 8, "edit": 4, "copy": 1, "noai": 1, "post": 1, "revisit": 2}
EVENTS |= dict.fromkeys([404, 301, 302, 503, 304], 1)


@dataclass
class Page:
    text: str | None = None
    """Of its last good row."""
    spelled: str = ""
    is_gone: bool = False
    is_reserved: bool = False
    is_reserved_since: bool = False


class Model:
    def __init__(self):
        self.pages, self.reserved = {url: Page() for url in PAGES}, {}

    def answer(self, url, event, text, header):
        page = self.pages[url]
        if event == "page":
            self.pages[url] = Page(text, is_reserved=bool(header))
        elif event == "revisit":
            page.is_gone, page.is_reserved_since = False, bool(header)
        elif event not in ("post", "notice"):
            page.is_gone |= event in (404, 301)
            page.is_reserved_since |= bool(header)

    def corpus(self):
        by_text = {}
        for key, page in sorted(
            ((url.replace("é", "%C3%A9"), page) for url, page in self.pages.items()),
            key=lambda entry: (len(entry[0]), entry[0]),
        ):
            is_ruled_out = key.startswith(self.reserved.get(key[:18], "nothing"))
            if page.text and not (page.is_gone or page.is_reserved or page.is_reserved_since or is_ruled_out):
                by_text.setdefault(page.text, key)
        return {key: text for text, key in by_text.items()}


def night(chance, model, day, is_archive):
    """Answers as (url, status, method or `revisit`, type, body, header), which the model has been told."""
    down = chance.choice([None, None, "a", "b"]) if day > 1 else None
    for url in PAGES if day == 1 else chance.sample(PAGES, len(PAGES)):
        [event], page = chance.choices(list(EVENTS), EVENTS.values()), model.pages[url]
        event = "edit" if day == 1 or (event == "revisit" and not is_archive) else event
        header = chance.choice(["noai", "crawl-delay:9, noai"]) if event == "noai" or chance.random() < 0.1 else None
        text = {"same": page.text, "copy": "A text that many pages have"}.get(event, prose(f"{url}{day}", 9))
        status, kind, how = 200, "text/html", event if event == "revisit" else "POST" if event == "post" else "GET"
        if down and url.startswith(f"https://{down}"):
            event, text, header, how = "notice", f"Away on day {'x' * day}, case {chance.randrange(999)}", None, "GET"
        elif isinstance(event, int):
            status, text, kind = event, "" if event == 304 else "Sorry", chance.choice(["text/html", "text/plain"])
        elif event not in ("post", "revisit"):
            event = "page"
        model.answer(url, event, text, header)
        spelled = page.spelled if event == 301 and page.text else chance.choice(SPELLINGS)(url)
        model.pages[url].spelled = spelled if event == "page" else page.spelled
        yield spelled, status, how, kind, text and f"<p>{text}", header
    if chance.random() < 0.3:
        model.reserved["https://c.example/"] = f"https://c.example/{(start := chance.choice('def'))}"
        rules = json.dumps([{"location": f"/{start}", "tdm-reservation": 1}])
        yield "https://c.example/.well-known/tdmrep.json", 200, "GET", "application/json", rules, None


def write_archive(path, answers, day):
    records = []
    for number, (url, status, how, kind, body, header) in enumerate(answers):
        headers = [f"Content-Type: {kind}", *[f"X-Robots-Tag: {header}"] * bool(header)]
        settings = {"url": url, "number": f"{day}-{number}", "status": f"{status} X"}
        is_revisit = how == "revisit"
        records.append(
            warc_record(
                b"" if is_revisit else body.encode(), *headers, kind=how if is_revisit else "response", **settings
            )
        )
        request = warc_record(
            b"",
            kind="request",
            extra=f"WARC-Concurrent-To: <urn:example:{day}-{number}>\r\n",
            url=url,
            status="200",
            number=f"r{day}-{number}",
        )
        records += [request.replace(b"HTTP/1.1 200", b"POST / HTTP/")] * (how == "POST")
    write(f"{path}.warc", b"".join(records).replace(b"2024-05-06T", b"2024-05-%02dT" % day))


def write_dump(path, answers, day, dating):
    names, seconds = (
        ["url", "status_code", "method", "content_type", "html", "x_robots_tag"],
        1714521600 + 86400 * (day - 1),
    )
    dates = {"column": {"crawled_at": f"2024-05-{day:02} 03:00:00 UTC"}, "number": {"timestamp": seconds * 1000}}
    rows = (dict(zip(names, fields_of, strict=True)) | dates.get(dating, {}) for fields_of in answers)
    path = write(f"{path}-2024-05-{day:02}.jsonl" if dating == "path" else f"{path}.jsonl", json_lines(*rows))
    if dating == "time":
        os.utime(path, (seconds, seconds))


@pytest.mark.parametrize("seed", range(8))
def test_random_histories(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(parts, "PART_ROWS", 50), monkeypatch.setattr(passes, "PARTITION_RECORDS", 100)
    chance, compactions, model, index = Random(seed), Random(-seed), Model(), {}
    for day in range(1, 6):
        dating, path = (
            chance.choice(["archive", "archive", "column", "number", "path", "time"]),
            f"crawl/{prose(day + seed, 1)}",
        )
        answers = list(night(chance, model, day, dating == "archive"))
        write_archive(path, answers, day) if dating == "archive" else write_dump(path, answers, day, dating)
        run("crawl", "rows", executor="inline", max_failed=1)
        old = chance.choice(sorted(Path("crawl").iterdir()))
        chance.choice([os.utime, os.remove, lambda path: shutil.copy(path, path.with_stem(f"{path.stem}-copy"))])(old)
        write("crawl/none.html", "")
        run("crawl", "rows", executor="inline", max_failed=1)
        if compactions.random() < 0.6:
            htmlmill.compact("rows", quiet=True)

        curate(output=f"corpus/{day}", where="page_key not like '%tdmrep.json'")
        expected = model.corpus()
        assert {row["page_key"]: row["text"] for row in table(f"corpus/{day}").to_pylist()} == expected, (day, dating)
        options = {"missing_ok": True, "max_shrink": 1, "quiet": True}
        htmlmill.diff(f"corpus/{day - 1}", f"corpus/{day}", "changes.parquet", **options)
        changes = {row["page_key"]: row["text"] for row in table("changes.parquet").to_pylist()}
        assert changes == {key: expected.get(key) for key in index | expected if index.get(key) != expected.get(key)}
        index = expected
