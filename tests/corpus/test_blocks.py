"""Listings, tables and formulas pass through `curate` and `chunk` whole."""

import pytest
from markdown_it import MarkdownIt

import htmlmill
from corpus.nights import crawl, curate, fetch, outcome
from jobs import column, table

pytestmark = pytest.mark.usefixtures("here")
FORMATS = pytest.mark.parametrize("format", ["text", "markdown"])

SENTENCES = [
    "The ferry leaves the harbour at dawn and returns with the evening mail.",
    "Most of its passengers are farmers who have business in town.",
    "In winter a storm can keep them ashore for several days.",
    "Nobody on the island remembers when that last caused real trouble.",
    "Visitors should book early because there is room for twelve cars only.",
    "Bicycles and dogs travel free throughout the year.",
]
LISTING = """<pre>def fare(cars):
    try:
        return {{'cars': cars[{0}]}}
    except KeyError:
        return None</pre>"""
FORMULA = '<math display="block" alttext="\\frac{{a_{0}}}{{b}} = {0}"><mi>a</mi></math>'
TABLE = "<table><tr><th>Day<th>Cars<tr><td>{0}<td>12<tr><td>2<td>12</table>"


def spans(row, name):
    return [row["text"][span["start"] : span["end"]] for span in row[name] or ()]


def tutorial(block, lead_in=""):
    parts = [f"<p>{sentence}</p>{lead_in}{block.format(number)}" for number, sentence in enumerate(SENTENCES)]
    return "<h1>Fares</h1><p>Share this<p>Ask ann@harbour.org about any of them.<h2>Cars</h2>" + "".join(parts)


@FORMATS
@pytest.mark.parametrize("lead_in", ["", "<p>Output:</p>", "<p>This gives the following result:</p>"])
@pytest.mark.parametrize("block", [LISTING, FORMULA, TABLE], ids=["code", "math", "table"])
def test_the_quality_rules_judge_the_prose_and_leave_blocks_and_headings(format, block, lead_in):
    crawl(fetch("a", tutorial(block, lead_in)), format=format, sections=True)
    assert curate(preset="pretraining").dropped == {}
    [before], [after] = table("rows").to_pylist(), table("corpus").to_pylist()
    assert "Share this" not in after["text"] and "ann@" not in after["text"]
    assert spans(after, "text_blocks") == spans(before, "text_blocks") and len(after["text_blocks"]) == 6
    assert [text.lstrip("# ").split()[0] for text in spans(after, "sections")] == ["Fares", "Cars"]
    assert not lead_in or after["text"].count(lead_in[3:-4]) == 6


@FORMATS
def test_inline_formulas_do_not_count_against_their_sentences(format):
    page = "".join(f"<p>If \\(x_{{{n}}} = \\{{y^2 [1]\\}}\\), then: {sentence}" for n, sentence in enumerate(SENTENCES))
    crawl(fetch("a", page), format=format)
    assert outcome(preset="pretraining") == ({"a": column("text", "rows")[0]}, [])


def test_a_page_that_is_nothing_but_code_is_judged_with_it():
    crawl(fetch("a", "".join(map(LISTING.format, range(9)))))
    [(_, reason)] = outcome(quality="gopher,c4,fineweb")[1]
    assert reason.startswith("gopher_duplicate")


@FORMATS
def test_a_short_page_with_code_is_no_stub(format):
    crawl(fetch("method", "Closes it.<pre>close()</pre>"), fetch("stub", "Coming soon."), format=format)
    assert outcome(preset="search")[1] == [("stub", "stub")]


@FORMATS
def test_templates_spare_blocks(format):
    footer = "<p>Subscribe to our letter and hear of every new fare before anyone else does."
    licence = "<pre>This listing is free to use\nfor all who sail with us.</pre>"
    crawl(*(fetch(f"{n}", f"{line} {line[::-1]}{licence}{footer}") for n, line in enumerate(SENTENCES)), format=format)
    for text in outcome(drop_templates=True)[0].values():
        assert "for all who sail with us." in text and "Subscribe" not in text


def test_where_selects_pages_by_their_blocks():
    crawl(fetch("code", LISTING.format(1)), fetch("math", FORMULA.format(1)), fetch("prose", SENTENCES[0]))
    has_code = "list_contains([block.kind for block in text_blocks], 'code')"
    assert list(outcome(where=has_code)[0]) == ["code"]
    assert list(outcome(where=f"({has_code}) is not true")[0]) == ["math", "prose"]


@FORMATS
def test_each_chunk_of_a_table_begins_with_its_header(format):
    rows = "".join(f"<tr><td>Boat {number}<td>Yes<td>No" for number in range(60))
    crawl(fetch("a", f"{SENTENCES[0]}<table><tr><th>Boat<th>Cars<th>Dogs{rows}</table>"), format=format)
    htmlmill.chunk("rows", "chunks", max_chars=200, quiet=True)
    header = "Boat\tCars\tDogs\n" if format == "text" else "| Boat | Cars | Dogs |\n| --- | --- | --- |\n"
    chunks = [text for text in column("text", "chunks") if text != SENTENCES[0]]
    assert len(chunks) > 4 and all(header in text and len(text) <= 200 for text in chunks)
    assert sum(text.count("Yes") for text in chunks) == 60 and all("Yes" in text for text in chunks)


@FORMATS
def test_the_first_line_of_a_post_is_no_heading_but_a_repeated_heading_is(format):
    posts = [f"<article id=post-{n}><p>Share this<p>{sentence}</article>" for n, sentence in enumerate(SENTENCES)]
    notes = [f"<h2>Note</h2><p>{sentence.replace(' the ', ' our ')[:-1]} as a rule." for sentence in SENTENCES[:2]]
    crawl(fetch("a", f"<h1>Fares</h1>{''.join(posts)}{''.join(notes)}"), format=format, sections=True)
    assert "post-3" in [section["anchor"] for section in column("sections", "rows")[0]]
    assert curate(quality="c4").dropped == {}
    [text] = column("text", "corpus")
    assert "Share this" not in text and text.count("Note") == 2


@FORMATS
def test_a_definition_that_stays_keeps_its_terms(format):
    terms = "<dt>-q<dt>--quiet<dd>Sounds no horn when the ferry leaves the pier.<dt>Author<dd>Ann"
    crawl(fetch("a", f"{''.join(f'<p>{sentence}' for sentence in SENTENCES)}<dl>{terms}</dl>"), format=format)
    assert curate(quality="c4").removed_lines == 2
    [before], [after] = column("text", "rows"), column("text", "corpus")
    assert after == before[: before.index("Author")].rstrip()


@pytest.mark.parametrize("around", ["<p>Type {} there.", "<table><tr><th>Tag<th>Use<tr><td>{}<td>None</table>"])
@pytest.mark.parametrize("tag", ["&lt;img src=x onerror=f()&gt; ", "&lt;img src=`x`&gt;"])
def test_inline_code_that_is_cut_stays_code(around, tag):
    crawl(fetch("a", around.format(f"<code>{tag * 80}</code>")), format="markdown")
    htmlmill.chunk("rows", "chunks", max_chars=400, quiet=True)
    chunks = column("text", "chunks")
    assert len(chunks) > 2 and max(map(len, chunks)) <= 400
    assert not [chunk for chunk in chunks if "<img" in MarkdownIt().enable("table").render(chunk)]


@FORMATS
def test_a_tabs_label_stays_before_its_listing(format):
    crawl(fetch("a", tutorial(LISTING) + "<p>Debian<pre>apt install ferry</pre>"), format=format)
    curate(quality="c4")
    assert "Debian" in column("text", "corpus")[0]
