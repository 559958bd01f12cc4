"""What readers hand to `curate` besides rows."""

import gzip
import json
import os
import random

import pyarrow as pa
import pytest

import htmlmill
from htmlmill.output.outputs import output_at
from htmlmill.sources.opt_outs import tdmrep_line
from jobs import column, json_lines, rows, run, tar_of, warc_record, write, zip_of

pytestmark = pytest.mark.usefixtures("here")
URL, DATE, TDMREP = "https://example.org/0", "2024-05-06T07:08:09Z", "https://example.org/.well-known/tdmrep.json"
HTML, PLAIN, IMAGE = (f"Content-Type: {kind}" for kind in ("text/html", "text/plain", "image/png"))
NOAI = "X-Robots-Tag: noai"
RULES = json.dumps([{"location": "/free/", "tdm-reservation": 0}, {"location": "/", "tdm-reservation": 1}]).encode()
LINE = 'tdmrep: [["/free/",0],["/",1]]'


def gone(output="out"):
    footers = sorted((shard.footer for shard in output_at(output, (0, 1)).shards()), key=lambda footer: footer.piece)
    return [entry for footer in footers for entry in footer.responses]


def read(*records, **options):
    summary = run(write("in.warc", b"".join(records)), executor="inline", max_empty=1, **options)
    assert summary.exit_status == 0
    return summary


def request(method, number, names=None):
    extra = "" if names is None else f"WARC-Concurrent-To: <urn:example:{names}>\r\n"
    line = f"{method} / HTTP/1.1".encode()
    return warc_record(
        b"", "Host: a", kind="request", number=number, extra=extra, status="x" * (len(line) - 9)
    ).replace(b"HTTP/1.1 " + b"x" * (len(line) - 9), line)


@pytest.mark.parametrize(
    ("kind", "status", "headers", "body", "robots"),
    [
        *(("response", status, [PLAIN], b"no", None) for status in (300, 301, 302, 303, 307, 308, 404, 410)),
        ("response", 404, ["Server: a"], b"", None),
        *((kind, 304, ["Server: a"], b"", None) for kind in ("response", "revisit")),
        ("response", 304, [NOAI], b"", "noai"),
        ("response", 304, [PLAIN, NOAI], b"", "noai"),
        ("response", 204, ["tdm-reservation: 1, 1"], b"", "tdm-reservation"),
        ("response", 503, [PLAIN, NOAI, "Content-Signal: ai-train=no"], b"later", "noai\ncontent-signal: ai-train=no"),
        ("response", 301, ["Content-Usage: train-ai=n"], b"", "content-usage: train-ai=n"),
        ("revisit", 200, [HTML], b"", None),
        ("revisit", 200, ["Server: a"], b"", None),
        ("revisit", 200, [HTML, NOAI], b"", "noai"),
        ("revisit", 304, [NOAI], b"", "noai"),
        ("revisit", 404, [HTML], b"", None),
        ("revisit", 503, [HTML], b"", None),
        ("revisit", 301, [PLAIN], b"", None),
    ],
)
def test_an_answer_that_says_something_about_a_page_is_noted(kind, status, headers, body, robots):
    assert read(warc_record(body, *headers, kind=kind, status=f"{status} X")).rows == 0
    assert gone() == [(URL, DATE, status, robots)]


def test_other_answers_are_not():
    answers = [
        *(warc_record(b"\x89PNG", IMAGE, NOAI, kind=kind) for kind in ("response", "revisit")),
        warc_record(b"\x89PNG", NOAI),
        warc_record(b"", IMAGE, NOAI, status="304 Not Modified"),
        warc_record(b"later", PLAIN, "tdm-reservation: 0", status="503 Busy"),
        warc_record(b"<p>gone", HTML, NOAI, status="404 Not Found"),
    ]
    assert read(*answers).rows == 1 and gone() == []


@pytest.mark.parametrize(("profile", "status"), [("server-not-modified", 304), ("identical-payload-digest", 200)])
def test_a_revisit_with_an_empty_block_is_a_fetch(profile, status):
    fields = f"WARC-Target-URI: https://example.org/\r\nWARC-Profile: http://netpreserve.org/warc/1.0/revisit/{profile}"
    read(f"WARC/1.0\r\nWARC-Type: revisit\r\n{fields}\r\nContent-Length: 0\r\n\r\n\r\n\r\n".encode())
    assert gone() == [("https://example.org/", None, status, None)]


@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_a_crawl_of_revisits_makes_a_small_footer_that_survives_rewriting(output):
    urls = [f"https://example.org/articles/{at}" for at in range(5000)]
    write("in/a.warc", b"".join(warc_record(b"", HTML, kind="revisit", url=url) for url in urls))
    run("in", output)
    write("in/b.jsonl", json_lines({"html": "<p>b", "new": 1}))
    run("in", output)
    assert gone(output) == [(url, DATE, 200, None) for url in urls]
    files = [output] if os.path.isfile(output) else [entry.path for entry in os.scandir(output)]
    assert sum(map(os.path.getsize, files)) < 20 * len(urls)


def test_opt_outs_reach_the_row_from_headers_and_from_columns():
    headers = ["tdm-reservation: 0", "TDM-Reservation: 1 , 1", "Content-Signal: ai-train=no", "Content-Usage: search=y"]
    read(warc_record(b"<p>a", HTML, NOAI, *headers))
    expected = ["noai", "tdm-reservation", "ai-train=no", "search=y"]
    assert column("robots") == [expected]
    cells = {"X-Robots-Tag": "noai", "tdm_reservation": 1, "content_signal": "ai-train=no", "Content-Usage": "search=y"}
    pages = [{"html": "<p>a", **cells}, {"html": "<p>b", "tdm_reservation": 0}]
    run(write("in.jsonl", json_lines(*pages)), "table", carry="")
    assert column("robots", "table") == [expected, ["tdm-reservation:0"]]
    assert htmlmill.convert_batch(pa.Table.from_pylist(pages))["robots"].to_pylist() == column("robots", "table")


def test_a_sites_tdmrep_file_is_noted_whatever_its_type_unless_it_broke_off():
    read(
        warc_record(gzip.compress(RULES), "Content-Type: application/json", url=TDMREP),
        warc_record(RULES, HTML, url=f"{TDMREP}?v=2"),
        warc_record(b"<html>No such page", HTML, url=TDMREP),
        warc_record(b"", "Content-Type: application/json", url=TDMREP, kind="revisit"),
        warc_record(b"no", PLAIN, url=TDMREP, status="404 Not Found"),
        warc_record(RULES[:30], PLAIN, f"Content-Length: {len(RULES)}", url=TDMREP),
        warc_record(RULES, PLAIN, url="https://example.org/~ann/.well-known/rules.json"),
    )
    assert [response[2:] for response in gone()] == [(200, LINE), (200, LINE), (200, None), (200, None), (404, None)]


@pytest.mark.parametrize(
    ("data", "rules"),
    [
        (b'\xef\xbb\xbf[{"location": "/\\u00e9*$", "tdm-reservation": "1"}]', [["/é*$", 1]]),
        (
            b'[{"location": "/a", "tdm-reservation": 2}, {"tdm-reservation": 1}, 3, {"location": "/"}]',
            [["/a", 0], ["/", 0]],
        ),
        *((body, []) for body in (b"", b'{"location": "/", "tdm-reservation": 1}')),
        *((body, None) for body in (b"[" * 9999, b"\xff", RULES[:-1])),
    ],
    ids=range(7),
)
def test_the_rules_of_a_tdmrep_file(data, rules):
    assert json.loads((tdmrep_line(data) or "null").removeprefix("tdmrep: ")) == rules


def test_a_long_tdmrep_file_is_bounded_and_loses_no_reservation():
    line = tdmrep_line(json.dumps([{"location": f"/{at}/", "tdm-reservation": at // 30_000} for at in range(30_001)]))
    assert len(line) < 70_000 and line.startswith('tdmrep: [["/0/",0],') and line.endswith(',0],["/",1]]')


@pytest.mark.parametrize("pack", [None, tar_of, zip_of])
@pytest.mark.parametrize(
    ("folder", "base_url", "url"),
    [
        ("example.org/", None, TDMREP),
        ("example.org:8080/", "http://", "http://example.org:8080/.well-known/tdmrep.json"),
        ("", "https://example.org/", TDMREP),
        ("", None, None),
        ("example.org/sub/", "https://", None),
    ],
)
def test_a_tdmrep_file_in_a_mirror_is_noted_if_its_site_can_be_told(pack, folder, base_url, url):
    files = {f"{folder}a.html": b"<p>a", f"{folder}.well-known/tdmrep.json": RULES}
    for name, data in ({"site.zip": pack(files)} if pack else files).items():
        os.utime(write(f"in/{name}", data), (1714979289, 1714979289))
    assert run(base_url=base_url).rows == 1 and run(base_url=base_url).converted == 0
    assert gone() == ([(url, None if pack else DATE, 200, LINE)] if url else [])


def test_a_change_to_a_mirrors_tdmrep_file_is_seen():
    write("in/example.org/a.html", "<p>a")
    for rules, line in ((RULES, LINE), ("[]", "tdmrep: []")):
        write("in/example.org/.well-known/tdmrep.json", rules)
        run()
        assert [response.robots for response in gone()] == [line]


def test_the_method_is_the_requests_or_the_urls():
    def answer(number, names=None, **settings):
        extra = "" if names is None else f"WARC-Concurrent-To: <urn:example:{names}>\r\n"
        return warc_record(b"<p>a", number=number, extra=extra, **settings)

    read(
        *(request("POST", 10), answer(0, names=10)),
        *(request("PUT", 11, names=1), answer(1)),
        *(answer(2), request("HEAD", 12, names=2)),
        *(answer(3, names=13), request("GET", 13)),
        *(request("POST", 14), answer(4)),
        answer(5, url="https://example.org/?q=1&__wb_method=post&a=b"),
        *(request("CONNECT", 16), answer(6, names=16)),
    )
    assert column("http_method") == ["POST", "PUT", "HEAD", "GET", None, "POST", None]


def exchanges(seed):
    """Records as crawlers write them, with each answer's method and whether it is a page."""
    chance, records, truth = random.Random(seed), [], []
    for number in range(0, 600, 3):
        method, is_page = chance.choice(["GET", "GET", "POST", "HEAD", None]), chance.random() < 0.6
        names = chance.random() < 0.5
        extra = f"WARC-Concurrent-To: <urn:example:{number + 1}>\r\n" * names
        body, status = chance.randbytes(200).hex().encode(), "200 OK" if is_page else "303 See Other"
        pair = [warc_record(body, HTML if is_page else PLAIN, number=number, extra=extra, status=status)]
        pair += [request(method, number + 1, None if names else number)] if method else []
        pair += [warc_record(b"", kind="metadata", number=number + 2)] * chance.randrange(7)
        chance.shuffle(pair)
        records += pair
        truth.append((f"https://example.org/{number}", method, is_page))
    return records, truth


@pytest.mark.parametrize(("seed", "pack"), [(1, bytes), (2, gzip.compress)])
@pytest.mark.parametrize("shard_bytes", [4000, 30_000, "9MB"])
def test_methods_hold_wherever_an_archive_is_cut(seed, pack, shard_bytes):
    records, truth = exchanges(seed)
    summary = read(*map(pack, records), shard_bytes=shard_bytes)
    assert list(zip(column("url"), column("http_method"), strict=True)) == [
        response[:2] for response in truth if response[2]
    ]
    assert [response.url for response in gone()] == [
        url for url, method, is_page in truth if not is_page and method in ("GET", None)
    ]
    assert summary.rows + summary.skipped.total() == len(records)
    assert (summary.shards_written > 8) == (shard_bytes != "9MB")


@pytest.mark.parametrize("distance", [*range(6, 20), 59])
def test_the_answer_to_a_post_may_come_at_any_distance(distance):
    records = [warc_record(b"<p>" + b"a" * 900, number=at) for at in range(60)]
    records.insert(59 - distance, request("POST", 99, names=59))
    read(*records, *records[:20], shard_bytes=8000)
    assert [row["url"] for row in rows() if row["http_method"]] == ["https://example.org/59"]
