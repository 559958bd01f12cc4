import bz2
import gzip
import json
import lzma
import os
import re
from random import Random

import pyarrow as pa
import pytest

from htmlmill import UsageError
from htmlmill.sources.formats.json_scan import Use, parse_objects
from htmlmill.sources.formats.jsonl import Uses
from jobs import SMALL, column, json_lines, rows, run, table, write

pytestmark = pytest.mark.usefixtures("here")
CLEAN = json_lines({"url": "a.example/x", "html": "<p>é", "n": 1}, {"url": None, "html": "<p>b", "n": 2})


def test_ordinary_variety_gives_the_clean_result():
    variants = {
        "clean.jsonl": CLEAN,
        "bom.JSONL": b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"),
        "blank.ndjson": b"\n" + CLEAN.replace(b"\n", b"\n \t\n"),
        "unescaped.jsonl": CLEAN.replace(b"\\u00e9", "é".encode()).rstrip(),
        "typed.jsonl": b"```json\n// two pages\n" + CLEAN.replace(b"\n", b",\n") + b"```\n",
        "mac.jsonl": CLEAN.replace(b"\n", b"\r"),
        "copied.json": b"```json\n[" + CLEAN.replace(b"\n", b",\n") + b"]\n```\n",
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


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN.decode().encode("utf-16"), "it is in UTF-16 or UTF-32, and JSON must be UTF-8"),
        (CLEAN.decode().encode("utf-16-be"), "iconv"),
        ('{"html": "<p>é"}\n'.encode("cp1252"), "line 1 is not UTF-8"),
        (b'["<p>x"]', "neither JSON Lines nor a JSON array of objects: line 1 is not a JSON object"),
    ],
)
def test_a_file_that_is_not_json_objects_is_named(data, message):
    write("in/a.json", data)
    write("in/b.html", "<p>b")
    [problem] = run().problems.values()
    assert message in problem
    assert column("text") == ["b"]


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


def test_one_bad_item_of_an_array_costs_one_row():
    write("in.json", '[{"html": "<p>a}]"}, null, {"html": bad},\n"x", {"html": 5}, {"html": "<p>b", "n": [{}, 1]},]')
    assert run("in.json", max_failed=1).complete
    assert column("text") == ["a}]", None, None, None, None, "b"]
    assert [error.split()[1].strip(":") for error in column("error") if error] == ["2", "3", "4", "5"]


def test_an_array_that_is_cut_anywhere_is_named():
    data = json.dumps([{"html": "<p>a", "n": [1]}, {"html": "<p>]"}]).encode()
    for cut in range(data.index(b"}") + 1, len(data)):
        write(f"in/{cut}.json", data[:cut])
    summary = run(executor="inline", max_failed=1)
    assert list(summary.problems.values()) == ["it is cut short"] * len(os.listdir("in"))
    assert column("text").count("a") == len(os.listdir("in"))


def random_line(random):
    def text():
        letters = [
            "a",
            "<p>",
            " " * 70,
            '"',
            "\\",
            "\\\\",
            "/",
            "\n",
            "\t",
            "\0",
            "é",
            "一",
            "😀",
            "\ud83d",
            "\udc00",
            "}",
        ]
        return "".join(
            random.choices(letters, [90, 30, 4, 30, 9, 9, 9, 9, 3, 1, 9, 9, 3, 0.02, 0.02, 3], k=random.randrange(150))
        )

    others = [0, 7, -1, 10**17, 10**30, 1.5e300, None, True, [], {"a": [text(), {}]}, text(), text()]
    item = {key: random.choice(others) for key in random.sample(["a", "é", "\\", "skipped"], random.randrange(4))}
    members = [*item.items(), ("html", text())]
    random.shuffle(members)
    line = json.dumps(
        dict(members), ensure_ascii=random.random() < 0.5, separators=random.choice([(",", ":"), (" , ", " : ")])
    )
    line = line.encode(errors="surrogatepass")
    for _ in range(random.choice([0, 0, 1, 2])):
        at = random.randrange(len(line))
        line = (
            line[:at]
            + random.choice([b"", b'"', b"\\", b"\\u", b"\xc0", b"\xed\xa0", b"0", b"}", b","])
            + line[at + 1 :]
        )
    return line


def test_the_scanner_agrees_with_the_json_module_or_leaves_the_line_to_it():
    random, taken, odd = Random(1), 0, object()
    uses = Uses(lambda key: Use.PAGE if key == "html" else Use.VALUE)
    shapes = Uses(lambda key: Use.SKIP if key == "skipped" else Use.SHAPE)
    for _ in range(5000):
        line = bytearray(random_line(random))
        pages = bytearray(len(line))
        [row], ends, [has_page] = parse_objects(line, [0, len(line)], False, uses, lambda _: (odd, None), pages)
        if row is not odd:
            expected, taken = json.loads(line.decode(), strict=False), taken + 1
            assert row | ({"html": pages[: ends[1]].decode()} if has_page else {}) == expected
            [shape], _, _ = parse_objects(line, [0, len(line)], False, shapes, lambda _: (odd, None), pages)
            assert shape == {
                key: "" if type(value) is str else value for key, value in expected.items() if key != "skipped"
            }
    assert taken > 3000


def leaves(kind):
    return sum(leaves(kind.field(index).type) for index in range(kind.num_fields)) or 1


@pytest.mark.parametrize(
    "fields",
    [
        lambda at: {"x": {f"k{at % 150}": {f"j{at % 151}": 1}}},
        lambda at: {"x": [{f"k{at % 150}": [{f"j{at % 151}": 1}]}]},
        lambda at: {"x": [{f"k{number % 150}": 1} for number in range(30_000 if at == 5 else 1)]},
    ],
)
def test_keys_that_keep_changing_give_json_text_and_spare_the_other_columns(fields):
    lines = [{"html": "<p>x", "meta": {"n": at}} | fields(at) for at in range(3000)]
    write("in.jsonl", json_lines(*lines))
    run("in.jsonl")
    assert list(map(json.loads, column("x"))) == [line["x"] for line in lines]
    assert column("meta") == [line["meta"] for line in lines]


def test_the_leaves_of_all_columns_together_are_bounded():
    write("in.jsonl", json_lines(*({"html": "<p>x", f"c{at % 50}": {f"k{at % 101}": 1}} for at in range(6000))))
    run("in.jsonl")
    assert 500 < sum(leaves(field.type) for field in table().schema if re.fullmatch(r"c\d+", field.name)) <= 1000


def test_fields_that_are_not_carried_cannot_make_a_file_fail():
    write("in.jsonl", json_lines(*({"HTML": "<p>x", "ID": at, "n": at, f"k{at}": 1} for at in range(5000))))
    assert "name those to keep with --carry" in run("in.jsonl").errors()[0]
    assert run("in.jsonl", carry="n").complete
    assert column("id") == column("n") == list(range(5000))
    write("other.jsonl", json_lines({"page": "<p>x", "n": 1}))
    with pytest.raises(UsageError, match=r"its columns are page \(string\), n"):
        run("other.jsonl", "other", carry="n")


@pytest.mark.parametrize("shard_bytes", [7, 64, 700])
def test_rows_do_not_depend_on_where_the_first_pass_is_cut(shard_bytes):
    random = Random(shard_bytes)
    values = [1, 0.5, 2**60, "x", None, [], [1], [{"a": 0.5}], [{"a": 1, "b": []}], {"a": 1}, {"a": {"b": 1}}, {}]
    kinds = {f"c{at}": random.sample(values, 2) for at in range(60)}
    items = (
        {"html": f"<p>{at}"} | {key: random.choice(kinds[key]) for key in random.sample([*kinds], 6)}
        for at in range(40)
    )
    lines = [random.choice([b"", b"", b"\n", b"broken\n"]) + json_lines(item) for item in items]
    write("in.jsonl", b"\xef\xbb\xbf" + b"".join(lines))
    run("in.jsonl", "whole", max_failed=1, executor="inline")
    assert run("in.jsonl", shard_bytes=shard_bytes, max_failed=1, executor="inline").shards_written > 4
    assert table().equals(table("whole"))


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ('```json\n{"data": [PAGE, PAGE]}\n```\n', ["ok", "ok"]),
        ('// The response\n{"data": [PAGE, PAGE]}', ["ok", "ok"]),
        ('{"content": "Done", "body": null, "data": [PAGE, PAGE]}', ["ok", "ok"]),
        ('{"data": [null, PAGE, PAGE]}', ["error", "ok", "ok"]),
        ('{"content": "<p>a page", "data": [PAGE, PAGE]}', ["ok"]),
    ],
)
def test_what_stands_around_an_envelopes_pages(text, statuses):
    summary = run(write("in.json", text.replace("PAGE", '{"html": "<p>a page"}')), max_failed=1)
    assert (column("status"), summary.problems) == (statuses, {})
    assert list(filter(None, column("text"))) == ["a page"] * statuses.count("ok")
