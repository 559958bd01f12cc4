"""The columns reach every way in and out."""

import json
import shutil
from datetime import date
from pathlib import Path

import pyarrow as pa
import pytest

import htmlmill
from jobs import column, command, rows, run, table, write

pytestmark = pytest.mark.usefixtures("here")
PAGE = (
    "<meta name=author content='Ada Lark'><meta name=date content=2024-05-06><meta name=robots content=noindex>"
    "<link rel=license href=https://creativecommons.org/licenses/by/4.0/><h1 id=mill>Mühle</h1><p>It turns."
)
EXPECTED = {
    "text_share": 1,
    "page_kind": "content",
    "robots": ["noindex"],
    "byline": "Ada Lark",
    "published_date": date(2024, 5, 6),
    "page_license": "CC-BY-4.0",
    "sections": [{"path": ["Mühle"], "anchor": "mill", "start": 0, "end": 16}],
}
IN_JSON = EXPECTED | {"published_date": "2024-05-06"}


def chosen(row):
    return {name: row[name] for name in EXPECTED}


@pytest.mark.parametrize("flag", ["--sections", "--config job.toml"])
def test_the_command(flag):
    write("in/a.html", PAGE), write("job.toml", "sections = true")
    command(f"run in -o out {flag}")
    assert chosen(rows()[0]) == EXPECTED
    assert chosen(json.loads(command(f"show in/a.html --json {flag}").stdout)) == IN_JSON


def test_python():
    assert chosen(vars(htmlmill.convert(PAGE, sections=True))) == EXPECTED
    batch = pa.record_batch({"html": [PAGE, None]})
    first, second = htmlmill.convert_batch(batch, sections=True).to_pylist()
    assert (chosen(first), chosen(second)) == (EXPECTED, dict.fromkeys(EXPECTED))
    assert "sections" not in htmlmill.convert_batch(batch).schema.names


def test_a_corpus_in_json_lines():
    write("in/a.html", PAGE)
    run(sections=True)
    htmlmill.curate("out", "corpus.jsonl", quiet=True, where="published_date > '2024-01-01' and len(sections) = 1")
    assert chosen(json.loads(Path("corpus.jsonl").read_text())) == IN_JSON


def test_rows_whose_source_is_gone_get_their_sections_if_they_have_their_html():
    for name in ("one", "two", "three"):
        write(f"{name}/a.html", f"{PAGE}<!--{name}-->")  # The same bytes would pass for a renamed file.
    run("one"), run("one", "bare", html=False)
    assert "sections" not in table().schema.names
    shutil.rmtree("one")
    run("two", sections=True), run("two", "bare", sections=True, html=False)
    assert column("sections") == [EXPECTED["sections"]] * 2
    shutil.rmtree("two")
    run("three"), run("three", "bare", html=False)
    assert "sections" not in table().schema.names
    assert [row["sections"] for row in rows("bare")] == [None, None, EXPECTED["sections"]]
    assert column("byline") == ["Ada Lark"] * 3


def test_kept_rows_of_the_first_release_are_converted_again():
    shutil.copytree(Path(__file__).parents[1] / "corpus/old_night/rows", "out")
    before = rows()
    write("in/a.html", PAGE)
    run(sections=True)
    after = [row for row in rows() if row["source"] != "in/a.html"]
    assert [{name: row[name] for name in before[0] if name != "text_hash"} for row in after] == [
        {name: value for name, value in row.items() if name != "text_hash"} for row in before
    ]
    assert all(row["page_kind"] and row["sections"] for row in after)
