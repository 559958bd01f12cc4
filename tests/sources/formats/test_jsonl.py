import bz2
import gzip
import lzma
import os

import pyarrow as pa
import pytest

from jobs import SMALL, column, json_lines, rows, run, table, write

pytestmark = pytest.mark.usefixtures("here")
CLEAN = json_lines({"url": "a.example/x", "html": "<p>é", "n": 1}, {"url": None, "html": "<p>b", "n": 2})


def test_ordinary_variety_gives_the_clean_result():
    variants = {
        "clean.jsonl": CLEAN,
        "bom.JSONL": b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
        "blank.ndjson": b"\n" + CLEAN.replace(b"\n", b"\n \t\n"),
        "unescaped.jsonl": CLEAN.replace(b"\\u00e9", "é".encode()).rstrip(),
        "a.json.gz": gzip.compress(CLEAN[:30]) + gzip.compress(CLEAN[30:]),
        "a.jsonl.zst": pa.compress(CLEAN, "zstd", asbytes=True),
        "a.jsonl.lz4": pa.compress(CLEAN, "lz4", asbytes=True),
        "a.jsonl.bz2": bz2.compress(CLEAN),
        "a.jsonl.xz": lzma.compress(CLEAN),
        "not-really.jsonl.gz": CLEAN,
    }
    for name, data in variants.items():
        write(f"in/{name}", data)
    write("in/empty.jsonl", "")
    assert run().exit_status == 0
    found = [(row["id"][-2:], row["domain"], row["text"], row["n"]) for row in rows()]
    assert found == [("#0", "a.example", "é", 1), ("#1", None, "b", 2)] * len(variants)


def test_one_bad_line_costs_one_row():
    lines = [b'{"html": "<p>cut', b"[1]", b'{"html": "\xff"}', b'{"html": 5}', b"[" * 100_000]
    write("in.jsonl", b'{"id": "good", "html": "<p>x"}\n\n'.join([b"", *(line + b"\n" for line in lines), b""]))
    assert run("in.jsonl", max_failed=1).complete
    assert column("status") == ["ok", "error"] * 5 + ["ok"]
    assert [error.split()[1].strip(":") for error in column("error") if error] == ["3", "6", "9", "12", "15"]
    assert column("id")[:2] == ["good", "in.jsonl#1"]


def test_fields_get_types_that_hold_every_line():
    first = {"html": "<p>x", "id": 1, "wide": 1, "mixed": 1, "long": 2**60, "deep": {"a": [1]}, "half": "\ud83d"}
    last = {
        "html": "<p>\ud83d",
        "id": 2,
        "wide": 0.5,
        "mixed": {"k": "é"},
        "long": 0.5,
        "deep": {"b": True},
        "late": "z",
    }
    write("in.jsonl", json_lines(*[first] * 3000, last))
    run("in.jsonl", **SMALL)
    assert table().select(["id", "wide", "mixed", "long", "deep", "half", "late", "text"])[2999:].to_pydict() == {
        "id": [1, 2],
        "wide": [1.0, 0.5],
        "mixed": ["1", '{"k": "é"}'],
        "long": [str(2**60), "0.5"],
        "deep": [{"a": [1], "b": None}, {"a": None, "b": True}],
        "half": ["\ufffd", None],
        "late": [None, "z"],
        "text": ["x", "\ufffd"],
    }


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_large_file_is_shared_among_workers(compress):
    write("in.jsonl", compress(json_lines(*({"html": f"<p>{number}<!--{'x' * 9000}-->"} for number in range(100)))))
    assert run("in.jsonl", workers=2, **SMALL).shards_written > 7
    assert column("text") == [str(number) for number in range(100)]


def test_an_overlong_line_is_not_held_but_escapes_do_not_make_one():
    write("in.jsonl.gz", gzip.compress(json_lines({"html": "x" * 9_000_000}, {"html": "я" * 900_000}, {"html": "z"})))
    run("in.jsonl.gz", max_page_bytes="2MB")
    assert column("status") == ["too_large", "ok", "ok"]


@pytest.mark.parametrize("codec", ["gzip", "zstd"])
def test_a_cut_file_keeps_its_lines_and_is_named(codec):
    lines = [json_lines({"html": os.urandom(500).hex()}) for _ in range(10)]
    write("in.jsonl.gz", b"".join(pa.compress(line, codec, asbytes=True) for line in lines)[:-200])
    summary = run("in.jsonl.gz")
    assert list(summary.problems.values()) == ["it is cut short"]
    assert summary.status["ok"] == 9


@pytest.mark.parametrize("data", [CLEAN.decode().encode("utf-16"), b'[\n {\n  "html": "<p>x"\n }\n]\n'])
def test_a_file_that_is_not_json_lines_is_named(data):
    write("in.json", data)
    [problem] = run("in.json").problems.values()
    assert "not JSON Lines, one object a line in UTF-8" in problem


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_file_that_ends_inside_a_line_is_named_and_never_replaces_good_rows(compress):
    lines = json_lines(*({"html": f"<p>{number}"} for number in range(3)))
    write("in.jsonl", compress(lines))
    run("in.jsonl")
    write("in.jsonl", compress(lines[:25]))
    assert list(run("in.jsonl").problems.values()) == ["it is cut short"]
    assert column("text") == ["0", "1", "2"]
    run("in.jsonl", "fresh")
    assert column("status", "fresh") == ["ok", "error"]
