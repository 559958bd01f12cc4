import json
import shutil
from pathlib import Path

import pytest
from lxml import html

from jobs import SMALL, command, run, warc_record, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")


def report(output="out"):
    return json.loads(command(f"report {output} --json").stdout)


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_totals_are_right_across_runs(output):
    write_pages("in/a.example", 20)
    run("in", output, **SMALL)
    write("in/a.example/003.html", b"%PDF-1.4")
    write("in/b.example/ru.html", "<meta charset=koi8-r><p>Привет, как дела".encode("koi8-r"))
    write("in/blank.html", "<p>")
    run("in", output, **SMALL)
    totals = report(output)
    assert (totals["rows"], totals["failed"], totals["complete"]) == (22, 1, True)
    assert totals["status"] == {"ok": 20, "not_html": 1, "empty": 1}
    assert totals["encoding"] == {"utf-8": 20, "koi8-r": 1}
    assert totals["encoding_source"] == {"utf8": 20, "meta": 1}
    assert totals["domain"] == {"a.example": 20, "b.example": 1, "(none)": 1}
    assert [row["id"] for row in totals["failed_rows"]] == ["in/a.example/003.html"]
    assert "003.html: not_html: the page is a PDF" in command(f"report {output}").stdout


def test_rows_that_a_crash_left_twice_count_once():
    write_pages(count=3)
    run()
    shutil.copytree("out", "old", ignore=shutil.ignore_patterns("_SUCCESS"))
    write("in/001.html", "")
    run()
    shutil.copytree("old", "out", dirs_exist_ok=True)
    assert report()["status"] == {"ok": 2, "empty": 1}


def test_what_pages_say_stays_text():
    markup = "<script>alert(1)</script><img src=x onerror=alert(1)>\x1b[2J"
    pages = [f"<p>&lt;script>alert(2)&lt;/script></pre>{markup}", "%PDF-1.4"]
    write_table("<b>.parquet", {"id": [markup, markup * 2], "url": [f"https://a.example/{markup}"] * 2, "html": pages})
    run("<b>.parquet")
    terminal = command("report out --html report.html").stdout
    assert "\x1b" not in terminal and "\\x1b[2J" in terminal
    page = html.fromstring(Path("report.html").read_bytes())
    assert page.xpath("//script | //img | //b | //@src | //@onerror") == []
    assert page.xpath("//@href") == ["data:,"]
    source, text = page.xpath("//article[1]//pre/text()")
    assert source.startswith("<p>&lt;script>") and text.startswith("<script>alert(2)</script>")
    assert page.xpath("//section[h2='Domains with the most trouble']//td/text()") == ["a.example", "2", "1", "0", "0"]


def test_wrong_calls():
    write_pages(count=1)
    run()
    assert "no output of htmlmill" in command("report in", status=2).stderr
    assert "no output of htmlmill" in command("report missing.parquet", status=2).stderr
    assert "outside the output" in command("report out --html out/r.html", status=2).stderr
    assert "cannot write" in command("report out --html missing/r.html", status=2).stderr


def test_a_folder_is_complete_once_a_damaged_input_has_been_taken_away():
    write_pages(count=1)
    cut = write("in/cut.warc", warc_record(b"<p>cut short")[:-10])
    run()
    assert not report()["complete"]
    cut.unlink()
    assert run().complete
    assert report()["complete"] and list(report()["problems"]) == ["in/cut.warc"]
