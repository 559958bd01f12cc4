"""What crawlers' own exports say about each fetch."""

import csv
import json
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import htmlmill
from corpus.nights import SITE, outcome
from jobs import column, command, json_lines, run, table, write, write_table

pytestmark = pytest.mark.usefixtures("here")


def firecrawl(path, status=200, **more):
    return {
        "markdown": path,
        "html": f"<p>Page {path}",
        "metadata": {"sourceURL": SITE + path, "statusCode": status} | more,
    }


def apify(path, text, status, day):
    crawl = {"loadedUrl": SITE + path, "loadedTime": f"2024-05-0{day}T01:00:00.000Z", "httpStatusCode": status}
    return {"url": SITE + path, "crawl": crawl, "html": f"<p>{text}"}


def convert(name, content, **options):
    assert run(write(name, content), "rows", **options).exit_status == 0


PAGES = [firecrawl("a"), firecrawl("gone", 404), firecrawl("b", robots="noai")]
KEPT = {"a": "Page a"}, [("b", "opted_out"), ("gone", "not_found")]
EXPORTS = {
    "array": json.dumps(PAGES),
    "lines": json_lines(*PAGES),
    "envelope": json.dumps({"success": True, "warnings": [], "data": PAGES, "next": {"x": ["]"]}}),
    "indented envelope": "\ufeff" + json.dumps({"status": "complété", "data": PAGES}, indent=2, ensure_ascii=False),
    "an envelope on each line": json_lines({"data": PAGES[:1]}, {"data": []}, {"total": 3, "data": PAGES[1:]}),
    "one response on each line": json_lines(*({"success": True, "data": page} for page in PAGES)),
    "too many members for a struct": json.dumps(
        [page | {"metadata": page["metadata"] | {f"og:{n}": "x" for n in range(250)}} for page in PAGES]
    ),
    "the client's spelling": json.dumps(PAGES)
    .replace("sourceURL", "source_url")
    .replace("statusCode", "status_code")
    .replace('"html"', '"rawHtml"'),
}


@pytest.mark.parametrize("carry", [None, ""])
@pytest.mark.parametrize("export", EXPORTS)
def test_firecrawl(export, carry):
    convert("crawl.json", EXPORTS[export], carry=carry)
    assert column("page_kind", "rows") == ["content", "not_found", "content"]
    assert outcome() == KEPT
    assert "<p>" not in str(table("rows").drop_columns("html_content").to_pylist())


def test_an_envelope_is_cut_into_shards_and_one_that_breaks_off_is_damaged():
    text = json.dumps({"data": [firecrawl(f"{number}", padding="x" * 900) for number in range(300)]})
    convert("crawl.json", text, shard_bytes="50KB")
    assert sorted(column("url", "rows")) == sorted(f"{SITE}{number}" for number in range(300))
    write("cut.json", text[:-2])
    assert "cut short" in command("run cut.json -o other", status=1).stderr


def test_a_row_with_a_list_of_its_own_is_no_envelope():
    convert("crawl.jsonl", json_lines(*({"items": [{"html": "<p>Comment"}], "html": f"<p>{word}"} for word in "ab")))
    assert column("text", "rows") == ["a", "b"]


@pytest.mark.parametrize("carry", [None, ""])
def test_apify_keeps_the_last_good_row_in_the_order_of_its_dates(carry):
    nights = [apify("a", "Busy", 503, 3), apify("a", "Second", 200, 2), apify("a", "First", 200, 1)]
    convert("crawl.json", json.dumps(nights), carry=carry)
    assert outcome() == ({"a": "Second"}, [("a", "http_error"), ("a", "superseded")])


def test_apify_as_csv():
    write(
        "crawl.csv",
        f"url,crawl/httpStatusCode,metadata/headers/x-robots-tag,html\n{SITE}a,404,,<p>a\n{SITE}b,200,noai,<p>b",
    )
    run("crawl.csv", "rows")
    assert outcome() == ({}, [("a", "not_found"), ("b", "opted_out")])


@pytest.mark.parametrize(
    "fields",
    [{"httpStatus": 503}, {"HTTP Status": "503"}, {"response": {"status": 503}}, {"my_log": {"httpStatus": 503}}],
)
def test_a_status_in_any_spelling(fields):
    convert("crawl.jsonl", json_lines({"html": "<p>Text"} | fields))
    assert column("page_kind", "rows") == ["http_error"]


def test_what_is_about_something_else_is_passed_over():
    fields = {
        "image": {"url": "https://cdn.example/a.png", "statusCode": 404},
        "order": {"status": 410},
        "metadata": {"source_url": "https://example.org/"},
        "request": {"headers": {"X-Robots-Tag": "noai"}},
    }
    convert("crawl.jsonl", json_lines({"html": "<p>Text"} | fields))
    [row] = table("rows").to_pylist()
    assert (row["page_kind"], row["url"], row["robots"]) == ("content", None, None)


def test_crawl4ai_gives_the_first_status_and_the_last_page():
    def result(path, last, **more):
        return {
            "url": SITE + path,
            "html": f"<p>Page {path}",
            "status_code": 301,
            "redirected_status_code": last,
        } | more

    results = [result("a", 200), result("b", 404), result("c", None, redirected_url=f"{SITE}new"), result("d", None)]
    convert("crawl.json", json.dumps({"success": True, "results": results}))
    assert outcome() == ({"a": "Page a", "c": "Page c"}, [("b", "not_found"), ("d", "redirect")])


HEADERS = {
    "object": lambda name, value: {name: value, "Server": "x"},
    "lists": lambda name, value: {name.lower(): ["all", value]},
    "pairs": lambda name, value: [{"name": name, "value": value}],
    "json": lambda name, value: json.dumps({name: [value]}),
    "python": lambda name, value: repr({name.encode(): [value.encode()]}),
    "block": lambda name, value: f"Server: x\r\n{name}: {value}\r\n",
}
OPT_OUTS = {"X-Robots-Tag": "noai", "TDM-Reservation": "1", "Content-Signal": "ai-train=no", "Vary": "noai"}


@pytest.mark.parametrize("name", ["headers", "response_headers"])
@pytest.mark.parametrize("form", HEADERS)
def test_headers(form, name):
    pages = (
        {"url": SITE + key, "html": f"<p>{key}", name: HEADERS[form](key, value)} for key, value in OPT_OUTS.items()
    )
    convert("crawl.jsonl", json_lines(*pages))
    assert outcome()[0] == {"Vary": "Vary"}


def test_headers_as_a_map_also_give_the_encoding():
    headers = [[(b"Content-Type", [b"text/html; charset=koi8-r"]), (b"X-Robots-Tag", [b"noindex", b"noai"])]]
    kind = pa.map_(pa.binary(), pa.list_(pa.binary()))
    pages = pa.table({"html": ["<p>Да".encode("koi8-r")], "headers": pa.array(headers, kind)})
    [row] = htmlmill.convert_batch(pages).to_pylist()
    assert (row["text"], row["encoding_source"], row["robots"]) == ("Да", "header", ["noindex", "noai"])


def test_the_column_options_take_paths():
    def fetch(text, time):
        return {"doc": {"key": text, "where": {"href": f"{SITE}a"}, "source": f"<p>{text}"}, "log": {"when": time}}

    paths = {"html_column": "doc.source", "id_column": "doc.key", "url_column": "doc.where.href"}
    convert(
        "crawl.jsonl",
        json_lines(fetch("new", "2024-05-02"), fetch("old", "2024-05-01")),
        date_column="log.when",
        **paths,
    )
    assert column("id", "rows") == ["new", "old"] and "source" not in column("doc", "rows")[0]
    assert outcome()[0] == {"a": "new"}
    with pytest.raises(htmlmill.UsageError, match=r"no text column 'doc\.where\.link'"):
        run("crawl.jsonl", "other", **paths | {"url_column": "doc.where.link"})


def test_an_object_as_text_in_csv():
    with open("crawl.csv", "w", newline="") as file:
        csv.writer(file).writerows(
            [["html", "metadata"], *([page["html"], json.dumps(page["metadata"])] for page in PAGES)]
        )
    run("crawl.csv", "rows")
    assert outcome() == KEPT


@pytest.mark.parametrize("rows", ["rows", "bare"])
def test_rows_that_release_0_3_0_stored_come_right(rows):
    shutil.copytree(Path(__file__).parents[1] / "output/format_3/crawlers" / rows, "rows")
    kept = {"fire": "Page fire", "apify": "Second", "moved": "Page moved"}
    assert outcome()[0] == kept | ({"meta": "Page meta"} if rows == "bare" else {})
    assert all(column("url", "corpus")) and set(column("domain", "corpus")) == {"example.org"}


def test_a_table_of_a_pages_parts_keeps_them_all():
    parts = {"id": range(9), "url": [*(f"{SITE}a#s{n}" for n in range(8)), f"{SITE}b#top"], "text": list("abcdefghi")}
    write_table("parts.parquet", parts)
    expected = {f"a#s{number}": text for number, text in enumerate("abcdefgh")} | {"b": "i"}
    assert outcome("parts.parquet") == (expected, [])
    assert outcome(shutil.move("corpus", "first")) == (expected, [])
    write_table(
        "pages.parquet", {"id": parts["id"], "url": parts["url"], "html": [f"<p>{part}" for part in parts["text"]]}
    )
    run("pages.parquet", "rows")
    assert outcome() == (expected, [])
