import hashlib
import json
import os
from pathlib import Path

import duckdb
import polars
import pyarrow.parquet as pq
import pytest

from htmlmill import UsageError
from htmlmill.rows.schema import OWN_NAMES
from jobs import (
    SMALL,
    assert_complete,
    column,
    command,
    rows,
    run,
    snapshot,
    table,
    texts,
    write,
    write_pages,
    write_rows,
    write_table,
)

pytestmark = pytest.mark.usefixtures("here")


def test_a_page_gives_the_documented_row():
    write("in/example.org/a.html", "<div>Text</div>")
    run()
    assert rows() == [
        {
            "id": "in/example.org/a.html",
            "url": None,
            "domain": "example.org",
            "html_content": "<div>Text</div>",
            "text": "Text",
            **dict.fromkeys(["title", "lang", "description", "canonical_url", "published"]),
            "encoding": "utf-8",
            "encoding_source": "utf8",
            "replacements": 0,
            "status": "ok",
            "error": None,
            "text_language": None,
            "text_language_score": None,
            "text_hash": hashlib.sha256(b"Text").hexdigest()[:32],
            "text_words": 1,
            "text_share": 1,
            "page_kind": "content",
            **dict.fromkeys(["robots", "byline", "published_date", "page_license", "text_blocks"]),
            "source": "in/example.org/a.html",
        }
    ]


def test_rows_and_files_do_not_depend_on_the_workers_or_on_where_the_output_is():
    write_pages()
    write_rows("in/big.parquet", 90, row_group_size=90)
    run(**SMALL)
    run("in", "deep/er/out", workers=3, **SMALL)
    assert rows() == rows("deep/er/out")
    assert sorted(os.listdir("out")) == sorted(os.listdir("deep/er/out"))
    assert len(set(column("id"))) == 130


def test_other_tools_read_the_folder_as_it_is():
    write_pages()
    write_table("in/t.parquet", {"html": ["<p>x"], "score": [0.5]})
    run(**SMALL)
    assert_complete()
    assert duckdb.sql("select count(*), sum(score) from 'out/*.parquet'").fetchall() == [(41, 0.5)]
    assert (
        polars.read_parquet("out").shape == table().shape == (41, len({*OWN_NAMES, "score"} - {"sections", "outlinks"}))
    )


def test_bad_pages_get_a_status_and_the_job_goes_on():
    pages = [b"<p>good", None, b"", b"%PDF-1.7 x", b"\x89PNG\r\n\x1a\n\0\0", b"<p>" + b"x" * 2000]
    write_table("in.parquet", {"html": pages})
    summary = run("in.parquet", max_page_bytes=1000)
    assert column("status") == ["ok", "empty", "empty", "not_html", "not_html", "too_large"]
    assert all(column("error")[1:])
    assert (summary.failed, summary.exit_status) == (3, 1)
    assert run("in.parquet", max_page_bytes=1000).exit_status == 1  # Running again does not make it pass.
    assert run("in.parquet", max_page_bytes=1000, max_failed="50%").exit_status == 0


def test_pages_have_checksums():
    write_table("in.parquet", {"html": [os.urandom(4000).hex()]})
    run("in.parquet")
    [shard] = Path("out").glob("part-*")
    data = bytearray(shard.read_bytes())
    data[1500] ^= 1
    shard.write_bytes(data)
    with pytest.raises(OSError, match="checksum"):
        table()


def test_a_single_file_is_in_input_order_and_incremental():
    write_rows("z.parquet", 30, "z")
    write_pages(count=12)
    run(["z.parquet", "in"], "all.parquet", workers=2, **SMALL)
    expected = [f"z {number}" for number in range(30)] + [f"page {number}" for number in range(12)]
    assert column("text", "all.parquet") == expected
    assert sorted(os.listdir()) == ["all.parquet", "in", "z.parquet"]

    before = snapshot("all.parquet")
    assert run(["z.parquet", "in"], "all.parquet", **SMALL).converted == 0
    assert snapshot("all.parquet") == before

    os.remove("in/003.html")
    write("in/011.html", "<p>changed")
    summary = run(["z.parquet", "in"], "all.parquet", **SMALL)
    expected.remove("page 3")
    assert column("text", "all.parquet") == [*expected[:-1], "changed", "page 3"]
    assert (summary.kept, summary.converted < 12) == (1, True)
    run("in", "all.parquet", prune=True, max_shrink="80%", **SMALL)
    assert column("text", "all.parquet") == [*expected[30:-1], "changed"]


@pytest.mark.parametrize("name", ["out/notes.txt", "out/part-00000.parquet", "out/sub/x", "out", "out.parquet"])
def test_someone_elses_files_are_refused_and_untouched(name):
    write_pages(count=1)
    write_table(name, {"mine": [1]})
    before = sorted(Path().rglob("*")), Path(name).read_bytes()
    with pytest.raises(UsageError):
        run("in", name.split("/")[0], prune=True)
    assert (sorted(Path().rglob("*")), Path(name).read_bytes()) == before


def test_hidden_files_in_the_output_are_left_alone():
    write_pages(count=1)
    write("out/.gitkeep", "mine")
    assert run(prune=True).complete
    assert Path("out/.gitkeep").read_text() == "mine"


def test_a_shard_that_was_deleted_or_cut_short_is_made_again():
    expected = write_pages()
    run(**SMALL)
    first, second, *_ = Path("out").glob("part-*")
    first.unlink()
    second.write_bytes(second.read_bytes()[:100])
    assert run(**SMALL).shards_written == 2
    assert texts() == expected
    assert_complete()


def test_a_damaged_shard_that_cannot_be_made_again_is_named_and_kept():
    write_rows("a.parquet", 3)
    write_rows("b.parquet", 3)
    run("a.parquet")
    [shard] = Path("out").glob("part-*")
    shard.write_bytes(shard.read_bytes()[:-9])
    assert shard.name in command("run b.parquet -o out --prune", status=1).stderr
    assert shard.exists() and not Path("out/_SUCCESS").exists()


def test_an_output_from_a_later_format_is_refused():
    write_pages(count=1)
    run()
    [shard] = Path("out").glob("part-*")
    pq.write_table(table().replace_schema_metadata({"htmlmill": '{"format": 99}'}), shard)
    with pytest.raises(UsageError, match="upgrade"):
        run()


@pytest.mark.parametrize(("name", "count"), [("wcxb", 1358), ("web", 657), ("encodings", 3182)])
def test_the_reference_sets_give_the_same_rows_with_one_worker_and_two(shared, name, count):
    for workers in (1, 2):
        run(shared / f"data/{name}.parquet", f"out{workers}", workers=workers, shard_bytes="4MB")
    assert table("out1").equals(table("out2"))
    assert duckdb.sql("select count(distinct id) from 'out2/*.parquet'").fetchall() == [(count,)]
    assert len(polars.read_parquet("out2", columns=["text"])) == count


def test_a_long_list_of_files_stays_out_of_the_parquet_footer(inject):
    inject("import htmlmill.output.versions as it; it.MAX_INLINE_BYTES = 1000")
    expected = write_pages(count=300)
    command("run in -o out.parquet --shard-bytes 100KB")
    metadata = pq.read_metadata("out.parquet")
    assert metadata.serialized_size < 10_000 and json.loads(metadata.metadata[b"htmlmill"])["format"] == 2
    assert texts("out.parquet") == sorted(polars.read_parquet("out.parquet")["text"]) == expected
    assert duckdb.sql("select count(distinct text) from 'out.parquet'").fetchall() == [(300,)]
    assert run("in", "out.parquet", **SMALL).converted == 0


def test_a_file_that_cannot_be_read_back_replaces_nothing(inject):
    expected = write_pages(count=3)
    run("in", "out.parquet")
    write("in/new.html", "<p>new")
    inject("""
import htmlmill.output.shards as it
encode = it.encode
it.encode = lambda footers, *rest: encode(footers, *rest) if len(footers) == 1 else "?"
""")
    write_rows("in/t.parquet", 1)
    assert "cannot be read back" in command("run in -o out.parquet", status=1).stderr
    assert texts("out.parquet") == expected
    inject()
    assert run("in", "out.parquet").converted == 0 and len(texts("out.parquet")) == 5


def test_an_output_named_like_another_format_is_refused():
    write_pages(count=1)
    for name in ("x.jsonl", "x.JSONL.gz", "x.csv"):
        assert "only Parquet" in command(f"run in -o {name}", status=2).stderr
    assert os.listdir() == ["in"]
