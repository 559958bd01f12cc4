"""The search guide's Makefile follows a live site through two months of wget's crawls."""

import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import threading
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

from corpus.nights import prose
from corpus.test_search_index import example, make
from htmlmill import cli
from jobs import table, write
from storage.mocks import served

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.skipif(not shutil.which("wget"), reason="wget is missing")]
NIGHTS, OUTAGE, DAYS_TO_EXPIRE = 60, range(30, 34), 14
# On these nights the index gets its changes, but the step after that fails.
BROKEN_LOADS = (9, 20, 21, 45)


class Site:
    """A WSGI application. Nothing links to a page that was deleted or has moved, so the crawler never hears of it."""

    def __init__(self):
        self.chance, self.is_down = Random(1), False
        self.pages = {f"/{prose(number, 1)}-{number}": self.new_text() for number in range(14)}

    def new_text(self):
        return prose(self.chance.random(), 40).capitalize() + "."

    def __call__(self, environ, respond):
        path = environ["PATH_INFO"]
        links = "".join(f"<a href={link}>{link}</a> " for link in self.pages)
        text = "We are down for repairs. Please come back later, and thank you for your patience."
        body = f"<meta name=robots content=noindex><nav>{links}</nav><p>Welcome" if path == "/" else None
        if path in self.pages:
            body = f"<title>Farm</title><main><p>{text if self.is_down else self.pages[path]}</main>"
        respond("200 OK" if body else "404 Not Found", [("Content-Type", "text/html")])
        return [(body or "<h1>Not Found</h1>").encode()]

    def change(self, night):
        edited, other = self.chance.sample(sorted(self.pages), 2)
        self.pages[edited] = self.new_text()
        if night % 5 == 0:
            self.pages[f"/archive{other}"] = self.pages.pop(other)
        elif night % 5 == 2:
            self.pages[f"/new-{night}"] = self.new_text()
            del self.pages[other]


@pytest.fixture
def programs(monkeypatch):
    """A folder for PATH, whose `htmlmill` has this process run its words. 300 new processes would take minutes."""
    monkeypatch.setattr("signal.signal", lambda *_: None)  # Only the main thread may call it.
    with tempfile.TemporaryDirectory() as folder:
        program, requests, statuses = (Path(folder, name) for name in ("htmlmill", "requests", "statuses"))
        os.mkfifo(requests), os.mkfifo(statuses)
        program.write_text(f'#!/bin/sh\necho "$@" > {requests}; read status < {statuses}; exit "$status"\n')
        program.chmod(0o755)

        def serve():
            while words := requests.read_text().split():
                status = 1
                try:
                    status = cli.main([*words, "--executor", "inline"])
                finally:
                    statuses.write_text(f"{status}\n")

        (server := threading.Thread(target=serve, daemon=True)).start()
        yield folder
        if server.is_alive():
            requests.write_text("")


def crawl(port, night):
    flags = "--no-proxy --no-config -q -r --delete-after -nd --no-warc-compression -e robots=off".split()
    subprocess.run(["wget", *flags, "--warc-file=tonight", f"http://127.0.0.1:{port}/"], check=True, timeout=60)
    day = b"WARC-Date: %s" % str(date(2024, 1, 1) + timedelta(night)).encode()
    write(f"crawl/{night}.warc", re.sub(rb"WARC-Date: \S{19}", day + b"T02:00:00", Path("tonight.warc").read_bytes()))


def indexed():
    with closing(sqlite3.connect("index.db")) as index:
        rows = index.execute("select link, text from search").fetchall()
    return sorted(("/" + link.split("/", 3)[3], text.removeprefix("Farm\n\n")) for link, text in rows)


def test_the_index_equals_the_live_site_but_for_pages_that_are_not_due_to_expire(programs):
    site, lingering = Site(), {}
    with served(site) as server:
        for night in range(NIGHTS):
            site.is_down = night in OUTAGE
            if night and not site.is_down:
                last_seen = OUTAGE.start - 1 if night == OUTAGE.stop else night - 1
                before = dict(site.pages)
                site.change(night)
                lingering |= {path: (text, last_seen) for path, text in before.items() if path not in site.pages}
            crawl(server.port, night)
            write("load.py", example("python") + "\nraise SystemExit(1)" * (night in BROKEN_LOADS))
            assert make(programs).returncode == (2 if night in BROKEN_LOADS else 0), night
            if night > 2:
                os.remove(f"crawl/{night - 3}.warc")
            if night in BROKEN_LOADS:
                continue
            today = OUTAGE.start - 1 if site.is_down else night
            waiting = {
                text: path
                for path, (text, last_seen) in lingering.items()
                if today - last_seen < DAYS_TO_EXPIRE and text not in site.pages.values()
            }
            assert indexed() == sorted([*site.pages.items(), *((path, text) for text, path in waiting.items())]), night
    assert len(lingering) > 20 and len(table("rows")) < 3 * len(site.pages) + 2 * len(lingering)
