import base64
import gzip
import os
import zlib

import pyarrow as pa
import pytest

import htmlmill
from htmlmill.sources.spelling import find_spelling
from jobs import column, command, json_lines, rows, run, table, write, write_table

pytestmark = pytest.mark.usefixtures("here")
# Only the first shows its spelling in every case.
PAGES = [
    '<html>\n<p>Café\'s \\ "open"\n</html>',
    "<script>a='<p>\\n</p>'</script><p>l'été\r\n\tnext | C:\\new",
    f"<!--{'x' * 3000}--><pre>a\n\tb</pre>",
    "<b>plain</b>",
    "Too many requests",
]


def dumped(text):
    return text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t")


def b64(page):
    return base64.b64encode(page).decode()


SPELLINGS = {
    "pandas": repr,
    "dump": lambda page: dumped(page.decode()),
    "duckdb": lambda page: "".join(
        chr(byte) if 32 <= byte < 127 and byte not in b"'\"\\" else f"\\x{byte:02X}" for byte in page
    ),
    "hex": bytes.hex,
    "hex in a dump": lambda page: f"\\\\x{page.hex()}",
    "base64": b64,
    "base64 without padding": lambda page: base64.urlsafe_b64encode(page).decode().rstrip("="),
    "base64 in a dump": lambda page: dumped(base64.encodebytes(page).decode()),
    "base64 in pandas": lambda page: repr(base64.b64encode(page)),
    "gzip in pandas": lambda page: repr(gzip.compress(page)),
    "data URL": lambda page: f"data:text/html;base64,{b64(page)}",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_column_has_one_spelling_however_it_is_cut(name):
    expected = [*[None] * 9, *PAGES * 3]
    values = [page and SPELLINGS[name](page.encode()) for page in expected]
    write("in.jsonl", json_lines(*({"html": value} for value in values)))
    write_table("in.parquet", {"html": values}, row_group_size=1)
    for source in ("in.jsonl", "in.parquet"):
        for size in (1, 1000, "1MB"):
            run(source, output := f"{source}-{size}", shard_bytes=size, executor="inline")
            assert column("html_content", output) == expected
    whole = pa.table({"html": values})
    for batch in (whole.to_batches()[0], pa.Table.from_batches(whole.to_batches(1))):
        assert htmlmill.convert_batch(batch)["html_content"].to_pylist() == expected


@pytest.mark.parametrize("name", ["pandas", "hex", "base64"])
def test_spaces_around_a_spelled_page_mean_nothing(name):
    write("in.csv", "html\n" + f" {SPELLINGS[name](b'<p>a')} \n" * 2)
    run("in.csv")
    assert column("text") == ["a", "a"]


def test_base64_is_decoded_as_bytes():
    page = "<meta charset=windows-1251><p>Привет"
    raw = [page.encode("cp1251"), b"%PDF-1.7 and so on", gzip.compress(b"<p>" + bytes(9_000_000)), b"Too many requests"]
    write_table("in.parquet", {"html": [None, *map(b64, raw), b64(page.encode())], "n": range(6)})
    run("in.parquet", max_page_bytes="1MB")
    assert column("text") == [None, "Привет", None, None, "Too many requests", "Привет"]
    assert column("status")[2:4] == ["not_html", "too_large"]
    assert (column("n"), column("id")[-1]) == (list(range(6)), "in.parquet#5")


def test_base64_of_what_cannot_be_inflated_is_no_text():
    write_table("in.parquet", {"html": [b64(zlib.compress(f"<p>{list(range(999))}".encode()))]})
    run("in.parquet")
    assert column("status") == ["not_html"]


@pytest.mark.parametrize(("name", "cut"), [("base64", 1), ("base64", 2), ("base64", 3), ("hex", 1), ("pandas", 1)])
def test_a_value_that_is_cut_short_or_spelled_otherwise_is_an_error(name, cut):
    whole = SPELLINGS[name](PAGES[0].encode())
    write_table("in.parquet", {"html": [whole[:-cut], "<p>bare", "None", *[whole] * 30]})
    run("in.parquet")
    assert column("status")[:4] == ["error", "error", "error", "ok"]
    assert column("error")[0].startswith("the page is cut short, or not in ")


@pytest.mark.parametrize("other", [bytes.decode, repr, bytes.hex])
def test_a_column_whose_values_disagree_ends_the_job_before_it_writes(other):
    values = [spell(PAGES[0].encode()) for spell in (b64, other) * 5]
    write_table("in.parquet", {"html": values})
    assert "in.parquet are spelled in Base64 and others are not" in command("run in.parquet -o out", status=2).stderr
    assert not os.path.exists("out")
    with pytest.raises(htmlmill.UsageError, match="some pages in the batch"):
        htmlmill.convert_batch(pa.table({"html": values}))


@pytest.mark.parametrize("spell", [b64, repr, lambda page: f"\\x{page.hex()}"])
def test_one_spelled_page_among_many_never_passes_for_text(spell):
    write_table("in.parquet", {"html": [spell(PAGES[0].encode()), *PAGES * 10]})
    assert run("in.parquet").status == {"ok": 50, "not_html": 1}
    assert column("html_content")[1:] == PAGES * 10


@pytest.mark.parametrize("mark", "\t|,")
def test_a_text_dump_has_escapes_and_nulls_in_every_column(mark):
    cells = [[f"https://a.example/{at}", "200", '"Q" \\ and\tmore', page] for at, page in enumerate(PAGES[::-1])]
    cells += [[None, None, '"', "<p>no address"], ["https://a.example/", "404", None, None]]
    lines = [[r"\N" if value is None else dumped(value).replace(mark, f"\\{mark}") for value in row] for row in cells]
    write(
        "in.tsv",
        "".join(f"{mark.join(fields_of)}\n" for fields_of in [["url", "http_status", "note", "html"], *lines, ["\\."]]),
    )
    for size in (1, "1MB"):
        assert run("in.tsv", shard_bytes=size, executor="inline").exit_status == 0
        found = table().select(["url", "http_status", "note", "html_content"]).to_pylist()
        assert [[*row.values()] for row in found] == [
            [url, status and int(status), *rest] for url, status, *rest in cells
        ]


def test_a_dump_may_show_itself_by_a_null_alone():
    write("in.tsv", "url\thtml\n\\N\t<p>a\\\\b\nhttps://a.example/\t\\N\n")
    run("in.tsv")
    assert [(row["url"], row["text"]) for row in rows()] == [(None, "a\\b"), ("https://a.example/", None)]


@pytest.mark.parametrize("page", [r"<p>C:\new", r"<p>a</p>\n<p>\d"])
def test_backslashes_that_may_or_may_not_be_escapes_end_the_job(page):
    write("in.tsv", f"id\thtml\n1\t{page}\n")
    assert "may be the escapes of a database's text dump" in command("run in.tsv -o out", status=2).stderr
    assert not os.path.exists("out")


def test_an_odd_page_in_a_file_of_its_own_ends_no_job():
    for name, page in {"a": r"<p>a</p>\n<p>\d", "b": "b'<p>cut"}.items():
        write(f"in/{name}.json", json_lines({"html": page}))
    run()
    assert [(row["status"], row["html_content"]) for row in rows()] == [("ok", r"<p>a</p>\n<p>\d"), ("error", None)]


def test_a_quoted_file_is_no_dump_but_may_have_its_nulls():
    write("in.tsv", 'note\thtml\n\\N\t<p>a\nb\t"<p>C:\\new ""c"""\n')
    run("in.tsv")
    assert (column("note"), column("text")) == ([None, "b"], ["a", 'C:\\new "c"'])


@pytest.mark.parametrize(
    "value",
    [
        *(rb"<script>a='<p>\n</p>\n<p>'</script>", rb"<p>C:\new</p>", b"<b>\\n</b>\n", b"b'day'", rb"<code>\n</code>"),
        *(b"Forbidden", b"deadbeef" * 20, b"x" * 400, b"404\n", b"a b", b"<script>a='\\x3Cp>'</script>"),
        *(b"C:\\x64 <b>\n", rb"<p>\x41 is A", b"Mixed\nCase\nWords\n" * 50),
    ],
)
def test_values_that_only_resemble_a_spelling_stay(value):
    assert find_spelling([value], "") == ()


def test_one_page_in_base64_never_passes_for_text():
    page = htmlmill.convert(base64.b64encode(b"<!DOCTYPE html><p>x"))
    assert (page.status, page.error) == ("not_html", "the page is in Base64")
