"""`--no-metadata` gives the same text, without the columns that describe a page."""

import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import htmlmill
from jobs import column, command, rows, run, snapshot, table, warc_record, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")
EXAMPLES = Path(__file__).parents[2] / "examples"
PLAIN = "id url domain html_content text encoding encoding_source replacements status error source".split()
PAGE = (
    "<title>Mill</title><template><base href=/no/></template><svg><base href=/no/></svg><base href=/docs/>"
    "<meta name=robots content=noai><h1>Mill</h1><p>It <a href=turns>turns</a>.<img src=wheel.png alt=Wheel>"
)


def write_night(status=200, page="<p>Page {}"):
    pages = [page.format(number) for number in range(120)]
    urls = [f"https://example.org/{number}" for number in range(120)]
    write_table("in/crawl.parquet", {"url": urls, "html": pages, "status": [status] * 120})


@pytest.mark.parametrize("flag", ["--no-metadata", "--config job.toml"])
def test_the_command(flag):
    write_table("in/a.parquet", {"html": [PAGE], "title": ["Theirs"]}), write("job.toml", "metadata = false")
    assert "kind:" not in command(f"run in -o out {flag}").stderr
    assert table().schema.names == [*PLAIN, "input_title"]
    assert column("text") == ["Mill\n\nIt turns."]
    assert list(json.loads(command(f"show - --json {flag}", input=PAGE).stdout)) == PLAIN


def test_a_page_has_none_for_the_other_fields():
    fields = vars(htmlmill.convert(PAGE, url="https://example.org/", metadata=False))
    assert [name for name, value in fields.items() if value is not None] == PLAIN[1:-2]


@pytest.mark.parametrize(
    "options",
    [{}, {"format": "markdown"}, {"images": True}, {"content": "main"}, {"sections": True, "outlinks": True}],
    ids=str,
)
def test_the_columns_that_stay_are_the_same(options):
    pages = [PAGE.encode(), None, b"%PDF-1.7", *(path.read_bytes() for path in sorted(EXAMPLES.rglob("*.html")))]
    batch = pa.record_batch({"html": pages, "url": ["https://example.org/a?access_token=1"] * len(pages)})
    plain = htmlmill.convert_batch(batch, metadata=False, **options)
    assert set(plain.schema.names) == {*PLAIN, *options.keys() & {"sections", "outlinks"}}
    assert plain == htmlmill.convert_batch(batch, **options).select(plain.schema.names)


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_switching_it_redoes_the_rows(output):
    write_pages(count=3), write_night(page="<title>404 Not Found</title><h1>Not Found</h1><!--{}-->")
    for number, metadata in enumerate([True, False, True]):
        summary = run(output=output, metadata=metadata)
        assert (summary.converted, summary.exit_status) == (123, 0)
        run(output=f"fresh{number}", metadata=metadata)
        assert rows(output) == rows(f"fresh{number}")
        before = snapshot(output)
        assert run(output=output, metadata=metadata).converted == 0
        assert snapshot(output) == before


@pytest.mark.parametrize("metadata", [True, False])
def test_rows_that_cannot_be_redone_are_not_mixed_with_the_other_kind(metadata):
    write("one/a.html", "<p>One"), write("two/a.html", "<p>Two")
    run("one", metadata=metadata, html=False)
    shutil.rmtree("one")
    with pytest.raises(htmlmill.UsageError, match=rf"other settings \(metadata={metadata}\)"):
        run("two", metadata=not metadata, html=False)


def test_rows_that_are_older_than_the_option_have_metadata():
    shutil.copytree(Path(__file__).parents[1] / "output/format_2/rows", "out")
    write_pages(count=1)
    with pytest.raises(htmlmill.UsageError, match="metadata=True"):
        run(metadata=False)
    assert run().kept and "not_found" in column("page_kind")


def test_a_night_of_http_errors_is_loud_and_costs_nothing():
    write_night()
    run(metadata=False)
    assert "120 of 120 pages (100%) are usable" in command("report out --html report.html").stdout
    write_night(503, "<p>Come back later")
    assert "usable rows" in run(metadata=False).refused_shrink
    assert column("input_status") == [200] * 120
    run(metadata=False, max_shrink=1)
    assert "120 × HTTP 503" in command("report out").stdout


def test_a_copy_that_came_with_a_304_is_usable():
    write_night(304)
    run(metadata=False)
    assert "120 usable" in command("report out").stdout


@pytest.mark.parametrize("at_first", [True, False])
def test_the_switch_cannot_change_for_kept_rows_whose_headers_it_would_lose(at_first):
    write("in/monday.warc", warc_record(b"<p>Mine", "Content-Type: text/html", "X-Robots-Tag: noai"))
    write("in/tuesday.warc", warc_record(b"<p>Anyone's", number=1))
    run(metadata=at_first)
    os.remove("in/monday.warc")
    before = snapshot()
    with pytest.raises(htmlmill.UsageError, match="metadata"):
        run(metadata=not at_first)
    assert snapshot() == before


def test_rows_that_lack_their_archives_headers_are_not_converted_into_whole_ones():
    write("in/monday.warc", warc_record(b"<p>Mine", "Content-Type: text/html", "X-Robots-Tag: noai"))
    run(metadata=False)
    with pytest.raises(htmlmill.UsageError, match="lacks the opt-outs"):
        htmlmill.run("out", "again", quiet=True)
    assert htmlmill.run("out", "again", metadata=False, quiet=True).converted == 1
