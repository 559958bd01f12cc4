"""The manual's commands keep a full-text index current."""

import os
import random
import re
import runpy
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, prose
from corpus.test_chunk import write_tokenizer
from corpus.test_executors import MANY_TASKS
from jobs import json_lines, snapshot, table, write
from workers.test_ray import isolated  # noqa: F401

pytestmark = pytest.mark.usefixtures("here")
MANUAL = (Path(__file__).parents[2] / "docs" / "search.md").read_text()
NOTICE = "Our views are not those of the harbour board."


def example(language):
    return re.search(rf"```{language}\n(.*?)\n```", MANUAL, re.DOTALL)[1]


def make(*programs):
    """Runs the guide's Makefile, with these folders first on PATH."""
    write("Makefile", example("make"))
    path = os.pathsep.join([*programs, str(Path(sys.executable).parent), os.environ["PATH"]])
    return subprocess.run(["make"], env=os.environ | {"PATH": path}, timeout=300)


def update():
    """Gives the index's rows."""
    write("load.py", example("python")), make().check_returncode()
    with closing(sqlite3.connect("index.db")) as index:
        return sorted(index.execute("select chunk_key, link, title, path, text from search"))


def hits(query):
    with closing(sqlite3.connect("index.db")) as index:
        return [
            link.removeprefix(SITE) for (link,) in index.execute("select link from search(?) order by link", [query])
        ]


def page(number, day, order="abc", title="Guide", top="Guide", anchor="s", extra="", notice=NOTICE, **columns):
    def section(name):
        paragraphs = [f"<p>{prose(f'{number} {name} {at}', 50).capitalize()}." for at in range(9)]
        paragraphs[4] += extra * (name == "b")
        return f"<h2 id={anchor}-{name}>Part {name}</h2>{''.join(paragraphs)}"

    body = f"<h1>{top} {number}</h1><p>{prose(number, 80)}{''.join(map(section, order))}<p>{notice}"
    return fetch(f"{number}", day=day, html=f"<title>{title}</title><main>{body}</main>", **columns)


def test_three_nights_end_with_the_index_of_a_fresh_build():
    nights = [
        [
            *(page(number, 1) for number in range(14)),
            fetch("slide", "Slide 18 of 44"),
            page(0, 1) | {"url": f"{SITE}copy"},
        ],
        [
            *(page(number, 2) for number in (0, 10, 11)),
            page(1, 2, extra=" A walrus was seen."),
            page(2, 2, order="cab"),
            page(3, 2, title="Almanac"),
            page(4, 2, top="Handbook"),
            page(5, 2, anchor="new"),
            fetch("6", "Gone", 404, day=2),
            fetch("7", "Try again later", 503, day=2),
            page(20, 2),
        ],
        [
            page(1, 3, extra=" A narwhal was seen."),
            page(6, 3),
            page(8, 3, x_robots_tag="noindex"),
            page(9, 3, order="aab"),
            fetch("0", "Gone", 410, day=3),
            *(
                page(number, 3, notice="Please mind the gap between the pier and the boat.")
                for number in (10, 11, 12, 13)
            ),
        ],
    ]
    for number, fetches in enumerate(nights, 1):
        random.Random(number).shuffle(fetches)
        write(f"crawl/{number}.jsonl", json_lines(*fetches))
        rows = update()
        assert hits("slide") == hits("harbour") == hits('"try again"') == []
        if number == 2:
            changes = [
                (row["page_key"].removeprefix(SITE), row["change"]) for row in table("changes.parquet").to_pylist()
            ]
            assert {key for key, _ in changes} == {"1", "3", "4", "5", "6", "20"}
            assert changes.count(("1", "added")) <= 2 and hits("walrus") == ["1#s-b"]
    assert (hits("walrus"), hits("narwhal")) == ([], ["1#s-b"])
    assert {hit[0] for hit in hits("title:almanac")} == {"3"} and "4#s-c" in hits("path:handbook")
    links = {link.removeprefix(SITE) for _, link, *_ in rows}
    assert {"5#new-a", "6#s-a", "7#s-a", "copy#s-a"} <= links and not {"5#s-a", "8#s-a", "0#s-a"} & links

    before = snapshot("indexed.parquet")
    assert update() == rows and snapshot("indexed.parquet") == before

    os.mkdir("fresh"), os.rename("crawl", "fresh/crawl"), os.chdir("fresh")
    assert update() == rows


IN_PYTHON = """
import sys, htmlmill
name = sys.argv[1]
options = {"executor": name, "quiet": True}
if name == "ray":
    import ray
    ray.init(num_cpus=2, include_dashboard=False)
htmlmill.curate("rows", f"{name}/corpus", preset="search", **options)
htmlmill.chunk(f"{name}/corpus", f"{name}/chunks", max_tokens=400, tokenizer="tokenizer.json", **options)
htmlmill.diff("none", f"{name}/chunks", f"{name}/changes.parquet", missing_ok=True, ignore="x+", **options)
"""


def test_ray_writes_the_same_files(isolated, inject):  # noqa: F811
    crawl(*(page(number, 1, order="a") for number in range(150)), sections=True), write_tokenizer()
    inject(MANY_TASKS)
    files = []
    for name in ("inline", "ray"):
        isolated(sys.executable, "-c", IN_PYTHON, name)
        files.append({path.relative_to(name): path.read_bytes() for path in Path(name).rglob("*.parquet")})
    assert files[0] == files[1] and len(files[0]) == 5


EMBEDDER = """
import numpy, zlib

class SentenceTransformer:
    def __init__(self, name):
        pass

    def encode(self, texts):
        with open("embedded", "a") as file:
            print(len(texts), file=file)
        return numpy.array([numpy.random.default_rng(zlib.crc32(text.encode())).normal(size=384) for text in texts])
"""


def test_the_example_keeps_a_vector_store_current_and_embeds_only_new_texts(monkeypatch):
    qdrant = pytest.importorskip("qdrant_client")
    write("models/sentence_transformers.py", EMBEDDER), monkeypatch.syspath_prepend("models")
    load = runpy.run_path(Path(__file__).parents[2] / "examples/load_qdrant.py")["main"]
    nights = [[page(number, 1) for number in range(4)], [page(1, 2, extra=" A walrus."), page(2, 2, anchor="new")]]
    nights[1].append(fetch("3", "Gone", 404, day=2))
    for day, fetches in enumerate(nights):
        crawl(*fetches, name=f"{day}", sections=True), curate()
        htmlmill.chunk("corpus", f"chunks-{day}", chunk_columns="domain,published_date,position", quiet=True)
        summary = htmlmill.diff(f"chunks-{day - 1}", f"chunks-{day}", "changes.parquet", missing_ok=True, quiet=True)
        write("embedded", ""), load("changes.parquet", "index")
        assert sum(map(int, Path("embedded").read_text().split())) == summary.added
    assert 0 < summary.added < 3 < min(summary.changed, summary.deleted)
    load("changes.parquet", "index")
    with closing(qdrant.QdrantClient(path="index")) as store:
        stored = {point.payload["chunk_key"]: point.payload for point in store.scroll("chunks", limit=999)[0]}
    assert stored == {row["chunk_key"]: row for row in table("chunks-1").to_pylist()}
