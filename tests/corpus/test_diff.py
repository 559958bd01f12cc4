import json
import os
import shutil
from pathlib import Path

import pytest

import htmlmill
from corpus.nights import crawl, curate, fetch, pages, short
from htmlmill.corpus import diff
from htmlmill.corpus.tables import parts
from jobs import command, table, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 4)


def changes():
    return [(short(row["page_key"]), row["change"], row["text"]) for row in table("changes.parquet").to_pylist()]


@pytest.mark.parametrize(("old", "new"), [("old", "new"), ("old.jsonl", "new.parquet"), ("old", "new.jsonl.zst")])
def test_pages_are_compared_by_key_and_text(old, new):
    crawl(*pages(10))
    curate(output=old)
    night = [fetch("0", "<b>page 0</b>"), fetch("1", status=404), fetch("2", status=503), fetch("3", "edited")]
    extra = {"change": "mine", "meta": {"n": [1]}, "x_robots_tag": "noindex", "warc_date": "2024-05-02"}
    crawl(*(row | extra for row in [*night, fetch("new", "fresh")]), name="second")
    curate(output=new), curate(output="same")
    result = command(f"diff {old} {new} -o changes.parquet --json")
    assert "1 added, 1 changed, 1 deleted" in result.stderr and json.loads(result.stdout)["unchanged"] == 8
    assert changes() == [("3", "changed", "edited"), ("new", "added", "fresh"), ("1", "deleted", None)]
    found = table("changes.parquet").drop_columns("change").rename_columns({"input_change": "change"})
    assert found.to_pylist()[:2] == table("same").to_pylist()[-2:]
    assert found.select(table("same").column_names).schema.types == table("same").schema.types
    assert htmlmill.diff(new, new, "changes.parquet", quiet=True).unchanged == 10 and changes() == []


@pytest.mark.parametrize("empty", ["empty", "empty.jsonl"])
def test_the_first_night_is_compared_with_an_empty_corpus(empty):
    crawl(*pages(10))
    curate(), curate(output=empty, where="false", max_shrink="100%")
    assert htmlmill.diff(empty, "corpus", "changes.parquet", quiet=True).added == len(changes()) == 10
    assert (
        htmlmill.diff(Path("corpus"), empty, "changes.parquet", quiet=True, max_shrink=1).deleted
        == len(changes())
        == 10
    )


def mix_two_corpora():
    crawl(*pages(10, "other"))
    curate(output="other")
    shutil.copy("other/part-00001.parquet", "corpus")


def cut(name, size):
    curate(output=name)
    Path(name).write_bytes(Path(name).read_bytes()[:size])
    return name


def cut_between_lines():
    curate(output="c.jsonl")
    return write("c.jsonl", "".join(Path("c.jsonl").read_text().splitlines(True)[:5]))


def without_receipt(name, change):
    curate(output=name)
    return write(f"copy/{name}", change(Path(name).read_bytes()))


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda: "missing", "does not exist"),
        (lambda: "rows", "is not a corpus"),
        (lambda: os.mkdir("empty") or "empty", "is not a corpus"),
        (lambda: htmlmill.diff("corpus", "corpus", "c.parquet", quiet=True).output, "is not a corpus"),
        (lambda: cut("c.parquet", -9), "is not a corpus"),
        (lambda: "crawl/night.jsonl", "has no page_key"),
        (lambda: "corpus/part-00000.parquet", "not one whole corpus"),
        (lambda: os.remove("corpus/part-00002.parquet"), "not one whole corpus"),
        (mix_two_corpora, "not one whole corpus"),
        (cut_between_lines, "cut short or changed"),
        (lambda: without_receipt("c.jsonl", lambda data: data[:-9]), "is not JSON"),
        (lambda: without_receipt("c.jsonl.gz", lambda data: data[:-9]), "cut short"),
        (lambda: write("c.jsonl", ""), "is empty"),
        (lambda: without_receipt("c.jsonl", lambda data: data + data), "page_key twice"),
    ],
)
def test_what_is_not_a_whole_corpus_is_refused(prepare, message):
    crawl(*pages(10))
    curate(), curate(output="good")
    bad = prepare() or "corpus"
    for pair in ((bad, "good"), ("good", bad)):
        with pytest.raises((htmlmill.UsageError, OSError), match=message):
            htmlmill.diff(*pair, "changes.parquet")
    assert not os.path.exists("changes.parquet")


def test_a_corpus_that_is_replaced_meanwhile_is_noticed(monkeypatch):
    crawl(*pages(10))
    curate(), curate(output="empty", where="false")
    crawl(*pages(10, "next"))
    run_steps = diff.run_steps
    monkeypatch.setattr(diff, "run_steps", lambda *given, **named: (run_steps(*given, **named), curate())[0])
    with pytest.raises(OSError, match="changed while it was being read"):
        htmlmill.diff("empty", "corpus", "changes.parquet")
