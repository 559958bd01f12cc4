"""A result appears whole or not at all, and replaces only its like."""

import bz2
import gzip
import json
import lzma
import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import htmlmill
from corpus.nights import crawl, curate, fetch, pages
from htmlmill.corpus import curate as job
from htmlmill.corpus.tables import parts
from jobs import command, snapshot, table, texts, wait_until, write

pytestmark = pytest.mark.usefixtures("here")
KINDS = ["corpus", "corpus.parquet", "corpus.jsonl.gz"]
SMALL_PARTS = "from htmlmill.corpus.tables import parts; parts.PART_ROWS = 4\n"
INFLATE = {
    "jsonl": bytes,
    "gz": gzip.decompress,
    "bz2": bz2.decompress,
    "xz": lzma.decompress,
    "zst": lambda data: pa.input_stream(pa.py_buffer(data), "zstd").read(),
}


def lines(path):
    return [
        json.loads(line) for line in INFLATE[path.rpartition(".")[2]](Path(path).read_bytes()).decode().splitlines()
    ]


def texts_of(path):
    return sorted(row["text"] for row in lines(path)) if ".jsonl" in path else texts(path)


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_a_folder_holds_only_parquet_and_loads_by_its_path(monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 4)
    crawl(*pages(10))
    curate()
    assert sorted(os.listdir("corpus")) == [f"part-0000{n}.parquet" for n in range(3)]
    assert sorted(os.listdir()) == ["corpus", "crawl", "rows"]
    with duckdb.connect() as database:
        counts = [
            len(table("corpus")),
            len(polars.read_parquet("corpus")),
            len(database.read_parquet("corpus").fetchall()),
        ]
    assert counts == [10] * 3


@pytest.mark.parametrize("suffix", ["", ".gz", ".zst", ".bz2", ".xz"])
def test_json_lines_has_the_same_rows(suffix):
    crawl(*pages(3), fetch("odd", "é 語", note='"\\\u2028\x85\n', tags=[{"k": 1}]))
    curate(), curate(output=f"c.jsonl{suffix}")
    assert lines(f"c.jsonl{suffix}") == table("corpus").to_pylist()


@pytest.mark.parametrize("corpus", KINDS)
def test_a_corpus_does_not_shrink_too_far(corpus):
    crawl(*pages(10))
    curate(output=corpus, dropped="d.parquet")
    crawl(*pages(6, status=404, day=2), name="next")
    before = everything()
    result = command(f"curate rows -o {corpus} --dropped d.parquet --quiet --json", status=1)
    assert "from 10 pages to 4" in result.stderr and json.loads(result.stdout)["dropped"]["not_found"] == 6
    assert everything() == before
    assert curate(output=corpus, max_shrink="60%").exit_status == 0 and len(texts_of(corpus)) == 4


def test_many_rows_and_no_page_is_a_bad_night_unless_it_is_meant():
    crawl(*pages(100, status=503))
    assert "all rows would be dropped" in command("curate rows -o by-day/1", status=1).stderr
    assert not os.path.exists("by-day")
    for corpus in KINDS:
        assert curate(output=corpus, max_shrink=1).exit_status == 0 and texts_of(corpus) == []
        assert curate(output=corpus, max_shrink=1).previous_rows == 0


@pytest.mark.parametrize("name", ["it's [é]*", os.fsdecode(b"caf\xe9")])
def test_any_name_will_do(name):
    curate(crawl(*pages(3), rows=f"{name} rows"), name)
    assert htmlmill.diff(name, name, f"{name}.parquet", quiet=True).unchanged == 3


def copy_by_arrow():
    file = pq.ParquetFile("good.parquet")
    pq.write_table(file.read().replace_schema_metadata(file.metadata.metadata), "x.parquet")


def edit_json_lines():
    curate(output="x.jsonl")
    write("x.jsonl", Path("x.jsonl").read_text().replace("page 1", "mine 1"))


@pytest.mark.parametrize(
    ("prepare", "line", "message"),
    [
        (lambda: write("x/notes.txt", ""), "curate rows -o x", "holds notes.txt"),
        (lambda: write("good/README.md", ""), "curate rows -o good", "holds README.md"),
        (lambda: write("x/part-00000.parquet", "mine"), "curate rows -o x", "did not write"),
        (lambda: shutil.copytree("rows", "x"), "curate rows -o x", "did not write"),
        (lambda: curate(output="x/monday"), "curate rows -o x/", "holds monday"),
        (lambda: write("x", "mine"), "curate rows -o x", "is not a corpus"),
        (lambda: crawl(*pages(2), name="x", rows="x.parquet"), "curate rows -o x.parquet", "is not a corpus"),
        (copy_by_arrow, "curate rows -o x.parquet", "is not a corpus"),
        (edit_json_lines, "curate rows -o x.jsonl", "is not a corpus"),
        (None, "curate rows -o crawl/night.jsonl", "is not a corpus"),
        (None, "curate rows -o x --dropped good.parquet", "is not a list of dropped rows"),
        (lambda: curate(output="c", dropped="x.parquet"), "diff good good -o x.parquet", "is not a list of changes"),
        (None, "diff good good.parquet -o good.parquet", "named twice"),
        (None, "diff good good -o good/x.parquet", "is inside"),
        (None, "curate rows -o rows", "named twice"),
        (None, "curate rows -o rows/corpus", "is inside"),
        (None, "curate rows -o x --dropped x/dropped.parquet", "is inside"),
        (None, "curate rows -o x.parquet --dropped ./x.parquet", "named twice"),
        (None, "curate rows -o x --dropped dropped.csv", "must be NAME.parquet"),
        (None, "curate rows -o x.csv", "must be a folder"),
        (None, "curate rows -o x.parquet.gz", "must be a folder"),
        (None, "curate rows -o -", "must be a folder"),
        (None, "curate rows -o .", "name a folder inside it"),
        (None, "curate rows -o good.parquet/x", "cannot"),
        (lambda: os.mkfifo("x.jsonl"), "curate rows -o x.jsonl", "not a regular file"),
        (None, "curate rows -o x --content main", "unknown option"),
    ],
)
def test_nothing_of_anyone_elses_is_replaced(prepare, line, message):
    crawl(*pages(3))
    curate(output="good"), curate(output="good.parquet")
    prepare and prepare()
    before = everything()
    [error] = command(line, status=2).stderr.splitlines()
    assert message in error and everything() == before


@pytest.mark.parametrize("path", ["corpus/mine.txt", "corpus.parquet"])
def test_a_file_that_turns_up_meanwhile_is_not_replaced(path, monkeypatch):
    crawl(*pages(3))
    decide = job.run_steps
    monkeypatch.setattr(job, "run_steps", lambda *given, **named: (decide(*given, **named), write(path, "mine"))[0])
    with pytest.raises(OSError, match="something else changed"):
        curate(output=path.partition("/")[0])
    assert Path(path).read_text() == "mine"


@pytest.mark.parametrize("corpus", KINDS)
def test_links_modes_and_hidden_files_outlast_a_replacement(corpus):
    crawl(*pages(3))
    curate(output=f"real/{corpus}")
    os.symlink(f"real/{corpus}", corpus)
    if corpus == "corpus":
        write("corpus/.git/HEAD", "mine")
    os.chmod(corpus, 0o700)
    crawl(*pages(4))
    curate(output=corpus)
    assert os.path.islink(corpus) and len(texts_of(corpus)) == 4 and stat.S_IMODE(os.stat(corpus).st_mode) == 0o700
    assert corpus != "corpus" or Path("corpus/.git/HEAD").read_text() == "mine"


def killed_at(number, can_exchange):
    """Code that kills the command before its nth change to the file system. Those to scratch files are all alike, so
    only the first of each kind counts.
    """
    return f"""{SMALL_PARTS}
import itertools, os, sys
from htmlmill.output import swap
if not {can_exchange}:
    swap._exchange = lambda *_: False
changes, in_scratch = itertools.count(1), set()
def hook(event, arguments):
    if event not in ("os.rename", "os.remove", "ctypes.dlsym") or ".lock" in str(arguments):
        return
    folder = os.path.realpath(f"/proc/self/fd/{{arguments[1]}}") if event == "os.remove" else ""
    if "-scratch" in str(arguments[:2]) + folder:
        if (kind := (event, "-scratch" in folder)) in in_scratch:
            return
        in_scratch.add(kind)
    if next(changes) == {number}:
        os.kill(os.getpid(), 9)
sys.addaudithook(hook)
"""


@pytest.mark.parametrize(("corpus", "can_exchange"), [*((kind, True) for kind in KINDS), ("corpus", False)])
def test_a_kill_at_any_point_leaves_the_old_corpus_or_the_new(corpus, can_exchange, inject, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 4)
    crawl(*pages(9, "old"), name="old", rows="old"), crawl(*pages(6, "new"), name="new", rows="new")
    old, new, seen = texts("old"), texts("new"), []
    curate("old", f"out/{corpus}", dropped="out/dropped.parquet")
    clean = sorted(os.listdir("out"))
    for number in range(1, 99):
        inject(killed_at(number, can_exchange))
        status = command(f"curate new -o out/{corpus} --dropped out/dropped.parquet", status=None).returncode
        seen.append(texts_of(f"out/{corpus}") if os.path.exists(f"out/{corpus}") else None)
        assert seen[-1] in [old, new] + [None] * (not can_exchange)
        assert curate("old", f"out/{corpus}", dropped="out/dropped.parquet").previous_rows == len(seen[-1] or old)
        assert texts_of(f"out/{corpus}") == old and sorted(os.listdir("out")) == clean
        if status != -signal.SIGKILL:
            break
    assert status == 0 and seen[0] == old and seen[-1] == new and (None in seen) != can_exchange


def test_a_second_call_is_kept_off_and_an_interrupt_leaves_nothing():
    crawl(*pages(3))
    slow = "(select count(*) from range(1000000000000) where range + text_words < 0) = 0"
    process = subprocess.Popen(
        [sys.executable, "-m", "htmlmill", "curate", "rows", "-o", "corpus", "--where", slow],
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        wait_until(lambda: list(Path().glob(".corpus*/*scratch*")))
        assert "another htmlmill" in command("curate rows -o corpus", status=2).stderr
        process.send_signal(signal.SIGTERM)
        assert process.communicate(timeout=60)[1] == "htmlmill: interrupted\n" and process.returncode == 130
    finally:
        process.kill()
    assert sorted(os.listdir()) == ["crawl", "rows"]


@pytest.mark.parametrize("corpus", KINDS)
def test_a_full_disk_costs_nothing(corpus, inject):
    crawl(*pages(3))
    curate(output=corpus)
    crawl(*(fetch(f"{n}", os.urandom(9000).hex()) for n in range(3)))
    inject("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))")
    before = everything()
    [error] = command(f"curate rows -o {corpus}", status=1).stderr.splitlines()
    assert "cannot write" in error and everything() == before


@pytest.mark.parametrize("corpus", KINDS)
def test_make_sees_when_there_is_work(corpus):
    mill = f"{sys.executable} -m htmlmill"
    rules = f"""
.DELETE_ON_ERROR:
changes.parquet: first {corpus}
\t{mill} diff first {corpus} -o $@
{corpus}: rows/_SUCCESS settings.toml
\t{mill} curate rows -o $@ --config settings.toml
"""
    write("Makefile", rules), write("settings.toml", "")

    def make(*flags):
        return subprocess.run(["make", "-s", *flags], capture_output=True).returncode

    crawl(*pages(10))
    curate(output="first")
    assert (make(), make("-q")) == (0, 0)
    before = snapshot(corpus), os.stat(corpus).st_mtime_ns, snapshot("changes.parquet")
    curate(output=corpus), htmlmill.diff("first", corpus, "changes.parquet", quiet=True)
    assert (snapshot(corpus), os.stat(corpus).st_mtime_ns, snapshot("changes.parquet")) == before
    write("settings.toml", "# The same corpus.")
    assert (make("-q"), make(), make("-q")) == (1, 0, 0)
    write("settings.toml", "where = 'false'")
    assert (make(), make("-q"), len(texts_of(corpus))) == (2, 1, 10)
