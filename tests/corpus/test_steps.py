"""The list of steps, and what follows when one changes the text."""

import hashlib

import pyarrow.compute as pc
import pytest

from corpus.nights import crawl, curate, fetch, outcome, prose
from jobs import column, table, write

pytestmark = pytest.mark.usefixtures("here")


def cut_adverts(batch):
    lines = pc.replace_substring_regex(batch["text"], r"(?m)^Advert.*\n*|\n+Advert.*\z", "")
    return {"text": pc.replace_substring(lines, "colour", "hue")}


def test_hash_words_and_sections_follow_a_rewritten_text_before_duplicates_are_found():
    page = "<p>Advert {}<h1>Één colour</h1><p>Advert<p>Red<h2>Advert</h2><p>Advert<h2>Blue</h2><p>Sky<p>Advert"
    pages = [fetch(letter, html=page.format(letter)) for letter in "ab"]
    crawl(*pages, fetch("c", "Advert only"), fetch("d", "<h1>Left</h1>alone"), sections=True)
    text = "Één hue\n\nRed\n\nBlue\n\nSky"
    assert outcome(steps=[cut_adverts]) == (
        {"a": text, "d": "Left\n\nalone"},
        [("b", "duplicate", "a"), ("c", "empty")],
    )
    row = table("corpus").to_pylist()[0]
    assert (row["text_hash"], row["text_words"]) == (hashlib.sha256(text.encode()).hexdigest()[:32], 5)
    assert [(section["path"][-1], text[section["start"] : section["end"]]) for section in row["sections"]] == [
        *(("Één hue", "Één hue\n\nRed\n\n"), ("Blue", "Blue\n\nSky"))
    ]


def test_a_preset_lies_under_the_config_and_the_flags():
    listing = "<title>Index of /a</title><h1>Index of /a</h1><pre><a href=../>../</a>\n<a href=x.txt>x.txt</a></pre>"
    crawl(fetch("a", html=listing), fetch("b", "hidden", x_robots_tag="none"), fetch("c", prose(1)))
    assert outcome(preset="search")[1] == [("a", "file_list"), ("b", "noindex")]
    assert "html_content" not in table("corpus").column_names
    write("c.toml", 'preset = "search"\ndrop_kinds = []\nmin_words = 0\nhtml = true')
    assert outcome(config="c.toml", drop_noindex=False)[1] == [] and all(column("html_content", "corpus"))


def test_columns_chooses_what_a_corpus_keeps():
    crawl(fetch("a", score=1))
    curate(columns="Text,score,url")
    assert table("corpus").column_names == ["url", "text", "text_hash", "score", "page_key"]
    with pytest.raises(ValueError, match="did you mean 'score'"):
        curate(columns="scroe")
