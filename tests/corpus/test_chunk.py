"""`chunk`, and `diff` on its chunks."""

import hashlib
import json
import os
import re
import string
import subprocess
from html import unescape
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from markdown_it import MarkdownIt

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, pages, prose, short
from htmlmill.corpus import session
from htmlmill.corpus.tables import parts
from isolation import can_isolate, isolated_command
from jobs import COMMAND, column, command, snapshot, table, write, write_table

pytestmark = pytest.mark.usefixtures("here")
A, B, C = (prose(seed, 80) for seed in "abc")


def chunk(corpus="corpus", output="chunks", **options):
    return htmlmill.chunk(corpus, output, **{"quiet": True} | options)


def night(name, *fetches, **options):
    crawl(*fetches, name=name, rows=f"{name}-rows", sections=True)
    curate(f"{name}-rows")
    chunk(output=name, **options)


def changes(old="old", new="new", **options):
    htmlmill.diff(old, new, "changes.parquet", quiet=True, max_shrink=1, **options)
    return sorted((row["change"], row["text"]) for row in table("changes.parquet").to_pylist())


def test_a_chunk_says_where_it_is_from():
    html = f"<title>T</title><h1 id=top>Guide</h1><p>Hi<h2 id='a b%'>A</h2><p>{A}<h3>B</h3><p>{B}<h2>C</h2><p>{C}"
    crawl(fetch("", html=html, url="https://ann:pw@example.org/p?api_key=1&n=2#old"), sections=True)
    curate()
    assert command("chunk corpus -o chunks").stderr.startswith("3 chunks of 1 page in ")
    key, rows = f"{SITE}p?n=2", table("chunks").to_pylist()
    assert list(rows[0]) == ["page_key", "chunk_key", "link", "title", "path", "text", "text_hash"]
    assert [(row["link"].removeprefix(key), row["path"], row["text"]) for row in rows] == [
        ("#a%20b%25", ["Guide", "A"], f"Guide\n\nHi\n\nA\n\n{A}"),
        ("#a%20b%25", ["Guide", "A", "B"], f"B\n\n{B}"),
        ("#top", ["Guide", "C"], f"C\n\n{C}"),
    ]
    for row in rows:
        assert (row["page_key"], row["title"]) == (key, "T")
        assert row["text_hash"] == hashlib.sha256(row["text"].encode()).hexdigest()[:32]
        assert row["chunk_key"] == hashlib.sha256(f"{key}\n1\n{row['text']}".encode()).hexdigest()[:32]


def test_short_sections_together_have_the_path_that_they_share():
    night("new", fetch("a", html="<h1 id=f>FAQ</h1>" + "".join(f"<h2 id=q{n}>Q{n}</h2>Because." for n in range(5))))
    assert (column("path", "new"), column("link", "new")) == ([["FAQ"]], [f"{SITE}a#f"])


def test_equal_texts_get_keys_of_their_own():
    night("new", fetch("a", html=f"<h2>A</h2><p>{A}" * 2), fetch("b", html=f"<h2>A</h2><p>{A}"))
    assert len(set(column("text", "new"))) == 1 and len(set(column("chunk_key", "new"))) == 3


@pytest.mark.parametrize(("old", "new"), [("old", "new"), ("old.jsonl.gz", "new.parquet"), ("old", "new.jsonl")])
def test_diff_passes_on_what_an_index_holds_and_nothing_that_only_moved(old, new):
    a, b, c = (f"<h2 id={name}>{name}</h2><p>{text}" for name, text in zip("abc", (A, B, C), strict=True))
    before = {"moved": a + b, "title": f"<title>1</title>{a}", "link": b, "path": f"<h1>1</h1><p>{A}{c}", "gone": c}
    after = {"moved": c + b + a, "title": f"<title>2</title>{a}", "link": b.replace("id=b", "id=x")}
    night(old, *(fetch(path, html=html) for path, html in before.items()))
    night(new, *(fetch(path, html=html) for path, html in (after | {"path": f"<h1>2</h1><p>{A}{c}"}).items()))
    assert htmlmill.diff(old, new, "changes.parquet", quiet=True).unchanged == 2
    rows = table("changes.parquet").to_pylist()
    assert sorted((short(row["page_key"]), row["change"]) for row in rows) == [
        *(("gone", "deleted"), ("link", "changed"), ("moved", "added")),
        *(("path", "added"), ("path", "changed"), ("path", "deleted"), ("title", "changed")),
    ]
    assert all(row["chunk_key"] and bool(row["text"]) == (row["change"] != "deleted") for row in rows)


def test_changes_have_the_same_columns_whatever_form_the_chunks_have():
    crawl(*pages(3))
    curate(), chunk(), chunk(output="c.jsonl"), curate(output="none", where="false"), chunk("none", "none.jsonl")
    pq.write_table(table("chunks"), "copy.parquet")
    schemas = []
    for pair in (("none", "chunks"), ("none.jsonl", "c.jsonl"), ("none", "copy.parquet"), ("c.jsonl", "none.jsonl")):
        assert len(changes(*pair)) == 3
        schemas.append(table("changes.parquet").schema)
    assert schemas == schemas[:1] * 4 and changes("copy.parquet", "c.jsonl") == []
    pq.write_table(table("chunks").drop_columns("path").append_column("path", [["a > b"] * 3]), "copy.parquet")
    assert "is no list" in command("diff copy.parquet chunks -o changes.parquet", 2).stderr


@pytest.mark.parametrize("name", ["chunks", "chunks.jsonl"])
def test_chunks_are_never_taken_for_pages(name):
    crawl(*pages(3))
    curate(), chunk(output=name)
    for line in (f"curate {name} -o x", f"chunk {name} -o x", f"diff corpus {name} -o x.parquet"):
        assert "holds chunks" in command(line, 2).stderr
    assert "did not write" in command("chunk rows -o corpus", 2).stderr
    assert not os.path.exists("x") and not os.path.exists("x.parquet")


def test_of_raw_rows_only_current_and_usable_ones_are_cut_and_the_rest_is_counted():
    later = [fetch("0", "new", day=2), fetch("1", "Oops", 503, day=2), fetch("2", "Gone", 404, day=2)]
    crawl(*pages(3), *later, fetch("mine", "mine", x_robots_tag="noai"))
    said = command("chunk rows -o chunks").stderr
    assert sorted(column("text", "chunks")) == ["new", "page 1"]
    assert "dropped: superseded 2, http_error 1, not_found 1, opted_out 1" in said and "run --sections" in said
    curate(keep_opted_out=True)
    assert chunk().chunks == chunk("rows", keep_opted_out=True).chunks == 3


def test_another_tool_s_table_is_cut_whatever_its_sections_say():
    sections = [[{"path": ["x"], "anchor": "x", "start": start, "end": 0} for start in (10**6, None, -1, 5)], None, []]
    write_table("t.parquet", {"id": [1, 2, 3], "text": [prose(1, 900), "short", " \n "], "sections": sections})
    summary = chunk("t.parquet")
    assert " ".join(column("text", "chunks")) == f"{prose(1, 900)} short" and summary.dropped == {"empty": 1}
    assert set(column("link", "chunks")) == {None} and set(column("page_key", "chunks")) == {"1", "2"}


def test_every_executor_writes_the_same_files_and_a_repeat_leaves_them_be(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 4)
    monkeypatch.setattr(session, "FEW_ROWS", 0)
    crawl(*(fetch(f"{number}", prose(number, 700)) for number in range(10)))
    curate(), chunk(executor="inline"), chunk(output="other", workers=2)
    files = [[file.read_bytes() for file in sorted(Path(name).iterdir())] for name in ("chunks", "other")]
    assert len(files[0]) == 3 and files[0] == files[1]
    before = snapshot("chunks")
    assert chunk().chunks == len(table("chunks")) and snapshot("chunks") == before


def test_a_bad_night_leaves_the_chunks_as_they_were():
    crawl(*pages(10))
    curate(), chunk(), curate(output="few", where="text = 'page 1'"), curate(output="bare", columns="url")
    assert "from 10 chunks to 1" in command("chunk few -o chunks", 1).stderr
    assert "no column `text`" in command("chunk bare -o chunks", 2).stderr
    assert len(table("chunks")) == 10


def test_ignored_matches_change_no_page():
    def page(views, line="", price=5):
        return f"<p>Price {price}{line}<p>Seen {views} times. Bye"

    crawl(*(fetch(letter, html=page(9) + letter) for letter in "abcd"))
    curate(output="old")
    later = [page(10), page(9, "<p>Generated at noon"), page(10, price=6), page(9, "<p>Not Generated at noon")]
    crawl(*(fetch(letter, html=html + letter, day=2) for letter, html in zip("abcd", later, strict=True)), name="later")
    curate(output="new.jsonl")
    command(["diff", "old", "new.jsonl", "-o", "c.parquet", "--ignore", r"\d+ times", "--ignore", "^Generated at .*$"])
    assert [short(key) for key in column("page_key", "c.parquet")] == ["c", "d"]
    assert "Seen 10 times" in column("text", "c.parquet")[0] and len(changes("old", "new.jsonl")) == 4
    curate(output="bare", columns="url")
    assert "no column `text`" in command("diff old bare -o c.parquet --ignore x", 2).stderr
    for pattern in ("(", "(?<=a)b", "a)(b"):
        assert "RE2" in command(["diff", "old", "old", "-o", "c.parquet", "--ignore", pattern], 2).stderr


@pytest.mark.parametrize("pattern", [r"\d+ views", r"\d+\s+views", r"[\d ]+views"])
def test_a_space_in_an_ignored_pattern_matches_a_no_break_space(pattern):
    night("old", fetch("a", "Tides, 5&nbsp;views"), ignore=pattern)
    night("new", fetch("a", "Tides, 6&#x202f;views"), ignore=pattern)
    assert changes(ignore=pattern) == [] != changes()


def test_ignored_matches_change_no_key_and_no_cut_if_chunk_knows_them():
    def post(views):
        return fetch(
            "a", "<p>".join(f"Seen {views + at} times. {prose(at, 30)}<p>{prose(-at, 30)}" for at in range(60))
        )

    night("old", post(100), ignore=r"Seen \d+"), night("new", post(300), ignore=r"Seen \d+")
    assert changes(ignore=r"Seen \d+") == [] and {change for change, _ in changes()} == {"changed"}
    night("plain", post(500))
    summary = htmlmill.diff("new", "plain", "changes.parquet", ignore=r"Seen \d+", quiet=True)
    assert summary.added and summary.deleted and "give `htmlmill chunk` the same --ignore" in summary.warnings[0]


def isolated(line, status=0):
    """Hugging Face's code gets no network."""
    if not can_isolate():
        pytest.skip("needs a network namespace")
    words, settings = (
        isolated_command(*COMMAND, *line.split()),
        {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1"},
    )
    result = subprocess.run(words, env=os.environ | settings, capture_output=True, text=True, timeout=120)
    assert result.returncode == status and "Traceback" not in result.stderr, result.stderr
    return result.stderr


def write_tokenizer():
    """Each letter is a token, and two are added. As in many real files, it would cut and pad a text to a length."""
    letters = [*string.ascii_lowercase, "."]
    names = ["[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    model = {"type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##"}
    padding = {"strategy": {"Fixed": 16}, "direction": "Right", "pad_id": 0, "pad_type_id": 0, "pad_token": "[UNK]"}
    content = {
        "version": "1.0",
        "truncation": {"direction": "Right", "max_length": 16, "strategy": "LongestFirst", "stride": 0},
        "padding": padding | {"pad_to_multiple_of": None},
        "added_tokens": [],
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "post_processor": {"type": "BertProcessing", "sep": ["[SEP]", 2], "cls": ["[CLS]", 1]},
        "model": model | {"max_input_chars_per_word": 10**6, "vocab": {name: at for at, name in enumerate(names)}},
    }
    write("tokenizer.json", json.dumps(content))


def test_a_limit_in_tokens_counts_the_special_ones_too():
    write_tokenizer()
    texts = [prose(1, 2000), "x" * 1000, "ab " * 49, "ab " * 50]
    write_table("t.parquet", {"id": [0, 1, 2, 3], "text": texts})
    isolated("chunk t.parquet -o chunks --max-tokens 100 --tokenizer tokenizer.json")
    found = [
        [re.sub(r"\s", "", chunk["text"]) for chunk in table("chunks").to_pylist() if chunk["page_key"] == key]
        for key in "0123"
    ]
    assert ["".join(chunks) for chunks in found] == [text.replace(" ", "") for text in texts]
    assert max(len(chunk) for chunks in found for chunk in chunks) == 98 and [len(chunks) for chunks in found[2:]] == [
        1,
        2,
    ]
    assert len(found[0]) < len(texts[0]) / 50


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--max-tokens 9", "go together"),
        ("--tokenizer tokenizer.json", "go together"),
        ("--max-chars 9 --max-tokens 9 --tokenizer tokenizer.json", "not both"),
        ("--max-tokens 9 --tokenizer some/model", "cannot read the tokenizer"),
        ("--max-tokens 9 --tokenizer crawl/night.jsonl", "is no tokenizer.json"),
        ("--max-tokens 2 --tokenizer tokenizer.json", "no room"),
        ("--max-chars 0", "whole number"),
    ],
)
def test_a_wrong_limit_writes_nothing(flags, message):
    crawl(*pages(2)), write_tokenizer()
    assert message in isolated(f"chunk rows -o chunks {flags}", 2) and not os.path.exists("chunks")


def test_a_tokenizer_that_fails_on_a_text_is_to_blame():
    model = {"type": "Unigram", "unk_id": None, "vocab": [["a", -1.0]]}
    write("tokenizer.json", json.dumps({"version": "1.0", "model": model}))
    crawl(fetch("a", "Not only a"))
    failed = command("chunk rows -o chunks --max-tokens 9 --tokenizer tokenizer.json", status=2)
    assert "tokenizer" in failed.stderr and "bug" not in failed.stderr


def texts_of(html, format="markdown", **options):
    crawl(fetch("a", html=html), sections=True, format=format, rows=format), curate(format), chunk(**options)
    return column("text", "chunks")


LISTING = "".join(f"show('&lt;img src=x onerror=alert({number})&gt;')\n" for number in range(60))


@pytest.mark.parametrize("around", ["{}", "<blockquote>{}</blockquote>", "<ol><li><p>Run this{}</ol>"])
def test_a_listing_that_is_cut_stays_a_listing_in_each_chunk(around):
    found = texts_of(f"<p>{A}" + around.format(f"<pre class=language-js>{LISTING}```</pre>") + f"<p>{B}", max_chars=400)
    code = [token for text in found for token in MarkdownIt().parse(text) if token.type == "fence"]
    assert len(code) > 5 and {token.info for token in code} == {"js"} and max(map(len, found)) <= 400
    assert "".join(token.content for token in code) == unescape(LISTING) + "```\n"
    assert not any("<img" in MarkdownIt().render(text) for text in found)


def test_a_table_that_is_cut_repeats_its_header_unless_that_is_most_of_a_chunk():
    cells = "".join(f"<tr><td>Boat {number}<td>Yes<td>No" for number in range(80))
    found = texts_of(f"<p>{A}<table><tr><th>Name<th>Sails<th>Oars{cells}</table>", max_chars=300)
    tables = [text[text.index("|") :].split("\n") for text in found if "|" in text]
    assert len(tables) > 5 and max(map(len, found)) <= 300
    assert all(lines[:2] == ["| Name | Sails | Oars |", "| --- | --- | --- |"] and lines[2:] for lines in tables)
    assert [line for lines in tables for line in lines[2:]] == [f"| Boat {number} | Yes | No |" for number in range(80)]
    assert sum("Sails" in text for text in texts_of(f"<table><tr><th>Name<th>Sails<th>Oars{cells}", max_chars=70)) == 1


@pytest.mark.parametrize(("format", "title"), [("text", "Boats <b> *1*"), ("markdown", r"Boats \<b> \*1\*")])
def test_the_context_names_the_page_and_the_headings(format, title):
    page = f"<title>Boats &lt;b&gt; *1*</title><h1>Boats</h1><p>{A}<h2>Oars</h2><p>{B}<h3>Care</h3><p>{C}"
    plain = texts_of(page, format)
    contexts = [title, f"{title} > Oars", f"{title} > Oars > Care"]
    assert texts_of(page, format, context=True) == [
        f"{line}\n\n{text}" for line, text in zip(contexts, plain, strict=True)
    ]


def test_the_context_keeps_within_the_limit_and_a_quarter_of_it():
    from tokenizers import Tokenizer

    page = f"<title>{prose(1, 30)}</title><h1>{prose(2, 30)}</h1><h2>Oars</h2><p>{prose(3, 900)}"
    found = texts_of(page, context=True, max_chars=400)
    assert max(map(len, found)) <= 400 and all(0 < text.index("\n\n") <= 100 for text in found)
    write_tokenizer()
    found = texts_of(page, context=True, max_tokens=200, tokenizer="tokenizer.json")
    encode = Tokenizer.from_file("tokenizer.json").compile().encode
    assert 150 < max(len(encode(text, padding=None, truncation=None)) for text in found) <= 200
    assert found[-1].partition("\n\n")[0].endswith(" > Oars")


def test_a_new_value_in_a_further_column_changes_a_chunk_but_not_its_key():
    options = {"chunk_columns": "shelf,domain,position"}
    night("old", fetch("a", html=f"<h1>A</h1><p>{A}<h1>B</h1><p>{B}", shelf=1), fetch("c", C, shelf=1), **options)
    assert table("old").select(["shelf", "domain", "position"]).to_pylist() == [
        {"shelf": 1, "domain": "example.org", "position": position} for position in (0, 1, 0)
    ]
    night("new", fetch("a", html=f"<h1>B</h1><p>{B}", shelf=1), fetch("c", C, shelf=2), **options)
    assert changes() == [("changed", f"B\n\n{B}"), ("changed", C), ("deleted", None)]
    with pytest.raises(htmlmill.UsageError, match="did you mean 'shelf'"):
        chunk(chunk_columns="shefl")
