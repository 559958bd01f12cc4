"""Rows with outlinks go through every command."""

import json
from pathlib import Path

import pytest

import htmlmill
from corpus.nights import prose
from jobs import column, command, rows, run, table, write

pytestmark = pytest.mark.usefixtures("here")
PROSE = (
    "<p>Surveyors have counted every fruit tree in the upper valley, and they walked from farm to farm with a notebook."
    "<p>About a third of the trees could not be named, so that leaves from each were dried and posted to a laboratory."
    "<p>Cuttings from the rarest will be grafted in March and raised behind the village hall, where all may see them."
    "<p>The society hopes to repeat the count every five years, and has already begun to look for younger volunteers."
)
LINKS = [
    {"url": "https://farm.example/join?from=ada%40lark.org", "text": "Ask ada@lark.org", "in_text": True},
    {"url": "http://93.184.216.34/map", "text": "", "in_text": False},
]


@pytest.fixture(autouse=True)
def crawl(here):
    links = "<p>Do <a href=/join?from=ada%40lark.org>Ask ada@lark.org</a> today.<iframe src=http://93.184.216.34/map>"
    write("in/farm.example/a.html", PROSE + links)
    run(outlinks=True, base_url="https://")


def test_the_commands_have_the_column():
    assert column("outlinks") == [LINKS]
    shown = command("show in/farm.example/a.html --url https://farm.example/a.html --outlinks --json")
    assert json.loads(shown.stdout)["outlinks"] == LINKS
    htmlmill.curate("out", "corpus.jsonl", quiet=True, where="len(outlinks) = 2")
    assert json.loads(Path("corpus.jsonl").read_text())["outlinks"] == LINKS


def test_masks_reach_into_it():
    htmlmill.curate("out", "corpus", quiet=True, mask="email,ip")
    assert len(column("outlinks", "corpus")[0]) == 2
    assert "lark.org" not in str(rows("corpus")) and "93.184" not in str(rows("corpus"))


@pytest.mark.parametrize("preset", ["search", "pretraining"])
def test_presets_chunk_and_diff(preset):
    htmlmill.curate("out", "corpus", quiet=True, preset=preset)
    assert [link["in_text"] for link in column("outlinks", "corpus")[0]] == [True, False]
    command("chunk corpus -o chunks")
    assert "volunteers" in "".join(column("text", "chunks"))
    command("diff none corpus -o changes.parquet --missing-ok")
    assert len(table("changes.parquet")) == 1


def test_the_links_of_lines_that_a_site_repeats_are_no_longer_in_the_text():
    promotion = "<p>Never miss a harvest: <a href=/join>join our list</a> today!"
    for number in range(8):
        own = prose(number, 30).capitalize()
        write(f"site/farm.example/{number}.html", f"<p>{own}, as <a href=/map>the map</a> shows.{promotion}")
    run("site", "rows", outlinks=True, base_url="https://")
    htmlmill.curate("rows", "corpus", quiet=True, drop_templates=True)
    assert [[link["in_text"] for link in links] for links in column("outlinks", "corpus")] == [[True, False]] * 8


def test_rows_whose_source_is_gone_follow_the_settings():
    Path("in/farm.example/a.html").unlink()
    write("in/farm.example/b.html", "<a href=/>Home</a>")
    run(base_url="https://")
    assert "outlinks" not in table().column_names
    run(base_url="https://", outlinks=True)
    assert rows()[0]["outlinks"] == LINKS
