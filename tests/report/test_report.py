import json
import shutil
from pathlib import Path

import pytest
from lxml import html

from jobs import SMALL, command, run, warc_record, write, write_pages, write_rows, write_table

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
    assert page.xpath("//section[h2='Domains with the most trouble']//td/text()") == [
        "a.example",
        "2",
        "1",
        "1 × not_html",
    ]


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


def write_night(path, statuses):
    """`statuses` has each host's answers."""
    answers = [(host, status) for host, codes in statuses.items() for status in codes]
    page = b"<p>The ferry leaves the north pier at six and is back in the harbour before noon."
    records = (
        warc_record(page, number=f"{path}{number}", url=f"https://{host}/{number}", status=f"{status} x")
        for number, (host, status) in enumerate(answers)
    )
    write(path, b"".join(records))


def test_a_small_night_that_failed_is_not_good():
    write_night("in/1.warc", {"up.example": [200] * 100}), run()
    write_night("in/2.warc", {"up.example": [503] * 9}), run()
    head = command("report out").stdout.split("\n\n")[0]
    assert head.startswith("DOUBTFUL") and "only 0 of the last run's 9 pages can be used: 9 × HTTP 503" in head


def test_the_verdict_comes_first_and_is_about_the_last_night():
    write_night("in/1.warc", {"up.example": [200] * 60 + [404]})
    run(format="markdown")
    assert command("report out").stdout.startswith("GOOD")
    write_night("in/2.warc", {"up.example": [200] * 30, "down.example": [503] * 8, "shut.example": [403] * 6})
    run(format="markdown")
    head = command("report out --html report.html").stdout.split("\n\n")[0]
    assert head.startswith("BAD") and "14 of the last run's 44 pages" in head
    assert "down.example has 0 usable pages of 8: 8 × HTTP 503" in head and "shut.example" in head
    assert html.parse("report.html").xpath("//h1/text()") == ["Bad"]
    totals = report()
    assert (totals["http_status"]["503"], totals["page_kind"]["blocked"], totals["text_language"]) == (
        8,
        6,
        {"en": 105},
    )
    assert (totals["domains"]["up.example"]["mean_words"], totals["chosen_settings"]["format"]) == (16, "markdown")
    assert totals["last_run"]["time"][:2] == "20" and totals["last_run"]["added"] == 44
    write_night("in/2.warc", {"up.example": [200] * 95, "down.example": [503] * 5})
    run(format="markdown")
    totals = report()
    assert (totals["verdict"], totals["last_run"]["added"], totals["last_run"]["replaced"]) == ("doubtful", 0, 100)


def test_failed_rows_are_named_by_url_and_a_file_counts_once():
    write("in/a.warc", warc_record(b"%PDF-1.4"))
    write_rows("in/t.parquet", 90)
    run(**SMALL)
    text = command("report out").stdout
    assert "91 rows from 2 files" in text and "https://example.org/0: not_html" in text and "urn:" not in text


def test_no_report_shows_a_password_or_a_token():
    urls = [
        "https://robin:S3CRET@a.example/p?page=2&api_key=S3CRET",
        "https://robin:S3@CRET@b.example/?X-Amz-Signature=S3CRET#access_token=S3CRET",
        "robin:S3CRET@c.example/a;jsessionid=S3CRET",
        "https://robin:S3/CRET@d.example/",
        "https://robin:S3#CRET@d.example/",
        "https://e.example/login?next=https%3A%2F%2Frobin%3AS3CRET%40b.example%2F",
        "https://e.example/login?next=%2Fx%253Faccess_token%253DS3CRET",
    ]
    pages = ["<p>x", "", "%PDF-1.4"]
    write_table("in.parquet", {"id": urls * 3, "url": urls * 3, "html": [page for page in pages for _ in urls]})
    run("in.parquet")
    shown = command("report out --html report.html").stdout + command("report out --json").stdout
    shown += Path("report.html").read_text()
    assert "CRET" not in shown and "robin" not in shown and "https://a.example/p?page=2&api_key=***" in shown


def test_a_site_s_last_night_is_shown_apart_from_its_earlier_ones():
    write_night("in/1.warc", {"up.example": [200] * 60, "down.example": [200] * 39 + [404], "old.example": [200]})
    run()
    assert "beside the earlier ones" not in command("report out").stdout
    write_night("in/2.warc", {"up.example": [200] * 30, "down.example": [503] * 3 + [200]})
    run()
    command("report out --html report.html")
    rows = html.parse("report.html").xpath("//section[contains(h2, 'beside the earlier ones')]//tr[td]")
    assert [[cell.text for cell in row] for row in rows] == [
        ["down.example", "4", "25%", "16", "40", "98%", "16", "3 × HTTP 503"],
        ["up.example", "30", "100%", "16", "60", "100%", "16", None],
        ["old.example", "0", None, None, "1", "100%", "16", None],
    ]
    down = report()["domains"]["down.example"]
    assert (down["pages"], down["last_run"]["causes"], down["earlier"]["causes"]) == (
        44,
        {"HTTP 503": 3},
        {"HTTP 404": 1},
    )
