"""The report on a corpus."""

import json
import os
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from lxml import html

import htmlmill
from corpus.nights import SITE, crawl, curate, fetch, pages, prose
from htmlmill.corpus import account
from htmlmill.corpus.tables import parts
from jobs import command, snapshot, write_table

pytestmark = pytest.mark.usefixtures("here")
RELEASED = Path(__file__).parent / "corpus-0.2.0"
NOTICE = "Our views are not those of the harbour board."


def report(corpus="corpus"):
    return json.loads(command(["report", corpus, "--json"]).stdout)


def night(notice=NOTICE):
    signed = [fetch(f"{number}", f"{prose(number, 20 + 30 * number).capitalize()}.<p>{notice}") for number in range(6)]
    others = [fetch("", "Slide 1", url="https://www.b.example/1"), fetch("", status=404, url="https://b.example/2")]
    crawl(*signed, *others, signed[0] | {"warc_date": "2024-05-02"}, signed[1] | {"url": f"{SITE}copy"})


@pytest.mark.parametrize("corpus", ["corpus", "corpus.parquet", "corpus.jsonl.gz"])
def test_a_corpus_shows_what_went_and_what_is_left(corpus, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 3)
    night()
    curate(output=corpus, preset="search")
    found = report(corpus)
    assert (found["kind"], found["rows_in"], found["rows"], found["words"]) == ("corpus", 10, 6, 570)
    assert found["dropped_by_site"] == [
        {"site": "b.example", "dropped": {"not_found": 1, "stub": 1}},
        {"site": "example.org", "dropped": {"duplicate": 1}},
    ]
    assert found["template_lines"] == [{"site": "example.org", "line": NOTICE, "pages": 6}]
    assert found["lengths"] == {"10 to 29": 1, "30 to 99": 2, "100 to 299": 3}
    assert sum(found["text_language"].values()) == 6 and found["sites"] == {"example.org": 6}
    assert [row["text_words"] for row in found["largest"]] == [170, 140, 110, 80, 50, 20]
    assert sorted(row["page_key"] for row in found["sample"]) == [f"{SITE}{number}" for number in range(6)]
    shown = command(f"report {corpus} --html report.html").stdout
    assert shown.startswith("CORPUS") and "6 pages from 10 rows" in shown and NOTICE in shown
    funnel = html.parse("report.html").xpath("//section[h2='From rows to pages']//tr[td]")
    assert [(row[0].text, row[3].text) for row in funnel] == [
        *(("all rows", "10"), ("superseded", "9"), ("not_found", "8"), ("stub", "7"), ("duplicate", "6"))
    ]


def test_the_account_follows_a_night_that_leaves_the_pages_as_they_were():
    crawl(*pages(3))
    curate(output="c.jsonl"), curate(output="c.parquet")
    before = Path("c.jsonl").stat().st_ino
    crawl(fetch("0", status=503, day=2), name="later")
    for name in ("c.jsonl", "c.parquet"):
        curate(output=name)
        assert report(name)["dropped"] == {"http_error": 1}
    assert Path("c.jsonl").stat().st_ino == before
    before = snapshot("c.parquet"), snapshot(".c.jsonl.htmlmill")
    curate(output="c.jsonl"), curate(output="c.parquet")
    assert (snapshot("c.parquet"), snapshot(".c.jsonl.htmlmill")) == before


def test_the_account_is_bounded():
    lines = "\n\n".join(f"{prose(number, 99).capitalize()}." for number in range(3))
    urls = [f"https://{site}.example/{number}" for site in range(200) for number in range(6)]
    write_table("t.parquet", {"url": urls, "text": [f"{prose(url)}.\n\n{lines}" * (url[-1] != "0") for url in urls]})
    curate("t.parquet", "c.parquet", drop_templates=True)
    found = report("c.parquet")
    assert (len(found["dropped_by_site"]), len(found["template_lines"])) == (account.MAX_SITES, account.MAX_LINES)
    assert len(pq.read_metadata("c.parquet").metadata[b"htmlmill.curate"]) < 40_000 and len(found["sample"]) == 20


def test_what_pages_say_stays_text_and_no_secret_is_stored_or_shown():
    night("Log in at https://robin:S3CRET@a.example/?token=S3CRET, or &lt;script>alert(1)&lt;/script> today.")
    crawl(
        fetch("x?sig=S3CRET", "<title>&lt;img src=x></title>&lt;/pre>&lt;b> \u202e see //a.example/?key=S3CRET"),
        name="b",
    )
    curate(output="c.parquet", drop_templates=True)
    shown = command("report c.parquet --html report.html").stdout + json.dumps(report("c.parquet"))
    shown += Path("report.html").read_text() + str(pq.read_metadata("c.parquet").metadata[b"htmlmill.curate"])
    assert "CRET" not in shown and "robin" not in shown and "\u202e" not in shown and "<script>alert(1)" in shown
    assert html.parse("report.html").xpath("//script | //img | //b | //@src") == []


def test_the_account_has_no_address_that_was_masked():
    night("Write to ann.lee@harbour-office.org, or log in at 93.184.216.34 at any time.")
    curate(output="c.jsonl", preset="search", mask="email,ip")
    [line] = report("c.jsonl")["template_lines"]
    stored = Path(".c.jsonl.htmlmill").read_text()
    assert line["line"].startswith("Write to") and "ann.lee" not in stored and "93.184" not in stored


def test_no_mail_address_is_stored_as_a_site():
    write_table("t.parquet", {"id": ["ann@a.example/1", "ann@a.example/2"], "text": ["Same"] * 2})
    curate("t.parquet")
    assert report()["dropped_by_site"] == [{"site": "a.example", "dropped": {"duplicate": 1}}]


@pytest.mark.parametrize("name", ["folder", "corpus.jsonl"])
def test_a_corpus_from_release_0_2_0_shows_what_it_holds(name):
    found = report(RELEASED / name)
    assert (found["rows"], found["rows_in"], found["dropped"]) == (len(found["sample"]), None, None) and found["rows"]
    assert "does not say how it was made" in command(["report", RELEASED / name, "--html", "report.html"]).stdout


def test_chunks_few_columns_and_no_rows_give_a_report_too():
    night()
    curate(), curate(output="bare", columns="url"), curate(output="none", where="false")
    chunks = htmlmill.chunk("corpus", "chunks", max_chars=300, quiet=True).chunks
    for name, head in (("chunks", f"{chunks} chunks\n"), ("bare", "7 pages from"), ("none", "0 pages from 10 rows")):
        assert head in command(f"report {name} --html report.html").stdout


def test_wrong_calls(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 3)
    night()
    curate(dropped="dropped.parquet")
    assert "a list of dropped rows" in command("report dropped.parquet", 2).stderr
    assert "outside the output" in command("report corpus --html corpus/r.html", 2).stderr
    os.remove("corpus/part-00000.parquet")
    assert "not one whole corpus" in command("report corpus", 2).stderr
