import json

import pyarrow.parquet as pq
import pytest

from htmlmill.output import versions
from jobs import SMALL, rows, run, write, write_pages, write_rows


def read_by_spark(spark, path):
    return sorted((row.asDict(True) for row in spark.read.parquet(str(path)).collect()), key=lambda row: row["id"])


@pytest.fixture(autouse=True)
def inputs(here):
    write_pages()
    write_rows("in/t.parquet")


def test_spark_reads_a_folder_also_while_a_run_holds_it(spark, here):
    run(**SMALL)
    for name, content in (("ab.lease", ""), ("ab.lock", ""), ("ab.tmp", "PAR1 unfinished")):
        write(f"out/.htmlmill-0of1-{name}", content)
    assert read_by_spark(spark, here / "out") == rows() and len(rows()) == 70


@pytest.mark.parametrize(("inline_bytes", "is_in_the_body"), [(versions.MAX_INLINE_BYTES, False), (0, True)])
def test_spark_reads_a_single_file(spark, here, monkeypatch, inline_bytes, is_in_the_body):
    monkeypatch.setattr(versions, "MAX_INLINE_BYTES", inline_bytes)
    run("in", "out.parquet", executor="inline", **SMALL)
    footer = json.loads(pq.read_metadata("out.parquet").metadata[b"htmlmill"])
    assert (footer["format"], "offset" in footer) == (3, is_in_the_body)
    assert read_by_spark(spark, here / "out.parquet") == rows("out.parquet") and len(rows("out.parquet")) == 70
