import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest

import htmlmill
from jobs import run, table, texts, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")
SCRIPT = "import htmlmill\nprint(htmlmill.run('in', 'out', workers=2).rows)\n"


@pytest.mark.parametrize("script", ["script.py", "-"])
def test_run_needs_no_main_guard(script):
    write_pages(count=3)
    write("script.py", SCRIPT)
    assert subprocess.run([sys.executable, script], input=SCRIPT, capture_output=True, text=True).stdout == "3\n"


def test_run_works_in_threads(here):
    expected = write_pages(count=3)
    with ThreadPoolExecutor() as threads:
        summaries = list(threads.map(lambda name: run([here / "in"], here / name), ["one", "two"]))
    assert all(isinstance(summary, htmlmill.Summary) for summary in summaries)
    assert texts("one") == texts("two") == expected


def test_keywords_beat_the_config():
    write("in/a.html", "<h1><a href='http://a.example/'>a</a></h1>")
    write("c.toml", 'format = "markdown"\nlinks = true')
    run(config="c.toml", links=False)
    assert texts() == ["# a"]


def test_convert_batch_gives_the_jobs_rows():
    columns = {"id": [1, 2], "URL": ["http://A.example/", None], "html": [b"<h1>caf\xe9", None], "title": ["x", "y"]}
    write_table("in.parquet", columns)
    run("in.parquet", format="markdown")
    batch = htmlmill.convert_batch(pa.record_batch(columns), format="markdown")
    assert isinstance(batch, pa.RecordBatch) and batch.schema == table().schema
    assert batch.drop_columns("source").to_pylist() == table().drop_columns("source").to_pylist()


@pytest.mark.parametrize("count", [0, 3])
def test_convert_batch_takes_a_table_of_chunks(count):
    pages = pa.chunked_array([["<p>a"]] * count, pa.string())
    result = htmlmill.convert_batch(pa.table({"page": pages}), html_column="page")
    assert result.select(["id", "text"]).to_pylist() == [{"id": None, "text": "a"}] * count


def test_convert_batch_explains_a_wrong_call():
    with pytest.raises(htmlmill.UsageError, match="batch_format"):
        htmlmill.convert_batch({"html": ["<p>"]})
    with pytest.raises(htmlmill.UsageError, match=r"page \(string\)"):
        htmlmill.convert_batch(pa.record_batch({"page": ["<p>"]}))
