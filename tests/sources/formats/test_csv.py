import csv
import gzip
import io
from itertools import pairwise
from random import Random

import pytest

from htmlmill import UsageError
from htmlmill.sources.formats.row_ends import CsvRows
from jobs import SMALL, column, json_lines, rows, run, table, write, write_table

pytestmark = pytest.mark.usefixtures("here")
FILLER = 'x,""' * 3000
CLEAN = 'id,html,n\n1,"<p class=""a"">é, b</p>",5\n2,<p>c,\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n\r\n").rstrip(),
        f"Export of 6 May\n\n{CLEAN},,\n \n",
        'ID , HTML , n\n1, "<p class=""a"">é, b</p>", 5\n2, <p>c\n',
        '"id"|"html"|"n"|\n"1"|"<p class=""a"">é, b</p>"|"5"|\n"2"|"<p>c"|""|\n',
        'id,html,n\n1,"<p class=\\"a\\">é, b</p>",5\n\ufeffid,html,n\n2,<p>c,\n',
    ],
)
def test_ordinary_variety_gives_the_clean_result(text):
    write("in.csv", CLEAN)
    run("in.csv", "clean", executor="inline")
    write("in.csv", text)
    assert run("in.csv", executor="inline").exit_status == 0
    assert table().equals(table("clean")) and column("text") == ["é, b", "c"]


def test_no_value_changes():
    columns = {
        "zeros": ["007", "1"],
        "long": ["12345678901234567890123", "1"],
        "price": ["1.50", "2.5"],
        "either": ["1", "1.0"],
        "words": ["NA", "null"],
        "signs": ["+1", "-0"],
        "powers": ["1e5", " 2"],
        "day": ["2024-01-02", "01/02/2024"],
        "flag": ["True", "false"],
    }
    typed = {"n": [2**60 + 1, -3], "share": [0.25, -1.0], "seen": [True, False]}
    cells = (
        columns
        | {name: [str(value).lower() for value in values] for name, values in typed.items()}
        | {"html": ["<p>x"] * 2}
    )
    write("in.csv", "\n".join(map(",".join, [cells, *zip(*cells.values(), strict=True)])))
    run("in.csv")
    assert table().select([*columns, *typed]).to_pydict() == columns | typed


def test_columns_combine_with_those_of_other_files():
    write("in/a.csv", f"html,id,n,m\n<p>a,7,{2**60 + 1},3\n")
    write("in/b.jsonl", json_lines({"html": "<p>b", "id": "b", "n": 0.5, "m": 0.5}))
    write_table("in/c.parquet", {"html": ["<p>c"], "id": ["c"], "m": [4]})
    run()
    assert [(row["id"], row["n"], row["m"]) for row in rows()] == [
        ("7", str(2**60 + 1), 3),
        ("b", "0.5", 0.5),
        ("c", None, 4),
    ]


def test_one_bad_row_costs_one_row():
    lines = [
        b"id,html,note",
        b"1,<p>a,b,c",
        b'2,"<p>"b,x',
        b"3",
        b"4,<p>d,\xe9",
        b'5,"' + b"x\n" * 2_000_000 + b'",y',
        b"6,<p>e,z",
    ]
    write("in.csv", b"\n".join(lines))
    assert run("in.csv", max_failed=1, max_page_bytes="1MB").complete
    assert column("status") == ["error"] * 4 + ["too_large", "ok"]
    assert [error[:5] for error in column("error")[:5]] == ["row 2", "row 3", "row 4", "its '", "row 6"]


def test_a_page_that_is_not_utf8_is_decoded_as_bytes():
    page = "<meta charset=windows-1251><p>Привет"
    write("in.csv", b"html\n" + page.encode("cp1251") + b"\n" + page.encode())
    run("in.csv")
    assert (column("text"), column("encoding_source")) == (["Привет"] * 2, ["meta", "given"])


@pytest.mark.parametrize("end", ['2,"<p>cut', "2"])
def test_a_file_that_ends_inside_a_row_is_named(end):
    write("in.csv", f"id,html\n1,<p>a\n{end}")
    assert "it is cut short" in run("in.csv").errors()[0]
    assert column("status") == ["ok", "error"]


def test_a_file_with_no_header_or_no_html_is_refused():
    write("in.csv", '1,"<p>a\n<p>b"\n')
    assert "write it with a header" in run("in.csv").errors()[0]
    write("in.csv", "id;page\n1;<p>a\n")
    with pytest.raises(UsageError, match=r"--html-column: its columns are id \(int64\), page \(string\)"):
        run("in.csv")
    run("in.csv", html_column="page")
    assert column("text") == ["a"]


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_a_large_file_is_shared_among_workers(pack):
    write("in.csv", pack("html\r\n" + "".join(f'"<p>{at}<!--{FILLER}\n-->"\r\n' for at in range(100))))
    assert run("in.csv", workers=2, **SMALL).shards_written > 7
    assert column("text") == [str(number) for number in range(100)]
    assert column("id") == [f"in.csv#{number}" for number in range(100)]


@pytest.mark.parametrize("has_backslashes", [False, True])
def test_rows_are_those_that_the_csv_module_wrote_wherever_the_reads_end(has_backslashes):
    random, text = Random(1), io.StringIO(newline="")
    cells = [["".join(random.choices('ab ,"\\\r\né', k=random.randrange(8))) for _ in range(3)] for _ in range(2000)]
    dialect = {"doublequote": False, "escapechar": "\\", "quoting": csv.QUOTE_ALL} if has_backslashes else {}
    csv.writer(text, **dialect).writerows(cells)
    data, splitter, ends, start = text.getvalue().encode(), CsvRows(b",", has_backslashes, False), [0], 0
    while start < len(data):
        stop = min(start + random.randrange(1, 30), len(data))
        ends += splitter.find(data, start, stop, len(data), 99)
        start = stop
    found = [splitter.cells(data[begin:end], bytearray(999)) for begin, end in pairwise(ends)]
    assert [[cell.decode() for cell in row] for row in found] == cells
