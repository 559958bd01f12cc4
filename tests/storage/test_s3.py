"""An S3 server on loopback."""

import json
import os
import re
import threading
from pathlib import Path

import pytest
from werkzeug import Response

from htmlmill.storage import locate
from jobs import command, rows, run, start, texts, write, write_pages, write_rows
from storage.buckets import KEY, SECRET
from storage.mocks import served
from storage.scenarios import ODD_KEYS, S3_KEYS, KeyScenarios, Scenarios, write_inputs


class TestS3(Scenarios, KeyScenarios):
    odd_keys = (*ODD_KEYS, *S3_KEYS)  # Moto takes no line break in a key.

    @pytest.fixture
    def bucket(self, s3):
        return s3


def test_a_night_with_nothing_to_do_writes_only_its_lease(s3):
    write_inputs()
    s3.upload()
    run(s3.uri("in"), s3.uri("out"))
    requests = []
    s3.server.judge = lambda method, path: requests.append((method, path))
    assert run(s3.uri("in"), s3.uri("out")).converted == 0
    assert [method for method, path in requests if path.endswith(".lease") and method != "HEAD"] == ["PUT", "DELETE"]
    assert all(method in ("GET", "HEAD") and "/in/" not in path for method, path in requests if ".lease" not in path)


@pytest.mark.parametrize(
    ("pattern", "replacement"),
    [(r"\.\d+Z<", ".678Z<"), (r"<LastModified>\d{4}", "<LastModified>2001"), (r"<ETag>[^<]*", "<ETag>other")],
    ids=["milliseconds", "another time", "another ETag"],
)
def test_a_listing_that_differs_from_head_changes_no_file(s3, pattern, replacement):
    s3.server.edit = lambda body: re.sub(pattern.encode(), replacement.encode(), body)
    Scenarios().test_a_file_is_unchanged_however_it_is_found(s3)


def test_a_rewrite_that_keeps_the_size_and_the_time_is_seen(s3):
    s3.server.edit = lambda body: re.sub(rb"<LastModified>[^<]*", b"<LastModified>2024-01-01T00:00:00.000Z", body)
    padding = b" " * (1 << 20)  # The checksum of a table covers only its ends.
    for word in ("old", "new"):
        s3.put("in/a.html", f"<p>{word}".encode())
        s3.put("in/t.jsonl", b'{"html":"%s<p>%s%s"}' % (padding, word.encode(), padding))
        assert run(s3.uri("in"), "out").exit_status == 0
        assert texts() == [word, word]


def test_a_table_that_is_replaced_while_it_is_read_gives_no_rows(s3):
    s3.put("in/t.jsonl", b'{"html":"<p>old"}')

    def replace(method, path):
        if method == "GET" and path.endswith(".jsonl") and list(Path("out").glob(".*.tmp")):
            s3.put("in/t.jsonl", b'{"html":"<p>new"}')

    s3.server.judge = replace
    assert "changed while it was being read" in command(["run", s3.uri("in"), "-o", "out"], status=1).stderr
    assert os.listdir("out") == []


def test_a_file_may_be_named_where_listing_is_forbidden(s3):
    expected = write_rows("in/t.parquet", 3)
    s3.upload()
    s3.server.judge = lambda method, path: "deny" if path.strip("/") == s3.name else None
    assert run(s3.uri("in/t.parquet"), "out").exit_status == 0 and texts() == expected
    assert "AccessDenied" in command(["run", s3.uri("in"), "-o", "out"], status=2).stderr


def test_the_server_and_the_keys_may_come_from_the_environment_or_be_absent(s3, monkeypatch):
    s3.client.put_object(Bucket=s3.name, Key="in/a.html", Body=b"<p>a", ACL="public-read")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{s3.port}")
    assert run(f"s3://{s3.name}/in", "public").converted == 1 and s3.server.authorization is None
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", KEY)
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", SECRET)
    assert run(f"s3://{s3.name}/in", "private").converted == 1 and KEY in s3.server.authorization


def test_a_wrong_key_is_named_as_the_cause(s3):
    s3.server.judge = lambda method, path: "deny"
    assert "AccessDenied" in command(["run", s3.uri("in"), "-o", "out"], status=2).stderr


@pytest.mark.parametrize("kind", ["s3", "azure"])
def test_a_server_that_is_down_is_not_named(request, inject, kind):
    bucket = request.getfixturevalue(kind)
    inject("from htmlmill.storage import remote; remote._PAUSES = ()")
    errors = command(["run", bucket.uri("in").replace(f":{bucket.port}", ":1"), "-o", "out"], status=2).stderr
    assert "connect" in errors and not any(word in errors for word in bucket.secrets)


def test_a_bucket_is_created_only_on_request(s3):
    write_pages(count=1)
    uri = s3.uri("out").replace(s3.name, f"{s3.name}-new")
    assert "NoSuchBucket" in command(["run", "in", "-o", uri], status=2).stderr
    assert run("in", f"{uri}&allow_bucket_creation=true").complete


def test_buckets_of_one_name_on_two_servers_are_not_taken_for_one(s3):
    other = s3.uri("in").replace("127.0.0.1", "localhost")
    assert "on two servers" in command(["run", s3.uri("in"), other, "-o", "out"], status=2).stderr


@pytest.mark.parametrize("name", ["t.parquet", "j.jsonl.gz", "w.warc", "003.html"])
def test_a_connection_that_drops_in_the_middle_of_a_read_is_retried(s3, name):
    write_inputs()
    s3.upload()
    verdicts = [None] * (name != "003.html") + ["drop"] * 5
    s3.server.judge = lambda method, path: (
        verdicts.pop(0) if method == "GET" and path.endswith(name) and verdicts else 0
    )
    assert run(s3.uri("in"), "out").complete
    assert verdicts == []
    run("in", "local")
    assert rows() == rows("local")


def test_a_refusal_is_named_without_the_key_and_the_next_run_resumes(s3):
    expected = sorted(write_rows("in/a.parquet", 3, "a") + write_rows("in/b.parquet", 2, "b"))
    s3.upload()
    s3.server.judge = lambda method, path: "deny" if method == "GET" and path.endswith("/b.parquet") else None
    result = command(["run", s3.uri("in/*.parquet"), "-o", s3.uri("out"), "--json"], status=1)
    assert [name[-9:] for name in json.loads(result.stdout)["problems"]] == ["b.parquet"]
    assert KEY not in result.stdout + result.stderr
    assert "_SUCCESS" not in os.listdir(s3.download("out/"))
    s3.server.judge = lambda method, path: None
    assert run(s3.uri("in/*.parquet"), s3.uri("out")).converted == 2
    assert texts(s3.download("out/")) == expected
    assert "5 rows" in command(["report", s3.uri("out")]).stdout


def test_a_silent_server_does_not_hold_up_an_interrupt(s3):
    asked, released = threading.Event(), threading.Event()
    s3.server.judge = lambda method, path: asked.set() or released.wait()
    with start(f"run {s3.uri('in')} -o out") as job:
        try:
            assert asked.wait(60)
            job.terminate()
            assert job.wait(10) == 130
        finally:
            released.set()


def test_wrong_calls_do_not_echo_credentials(s3):
    for words in (
        ["run", s3.uri("missing"), "-o", "out"],
        ["run", s3.uri("in").replace("s3:", "s4:"), "-o", "out"],
        ["run", s3.uri("in").replace("scheme=", "schema="), "-o", "out"],
        ["report", "out", s3.uri("in")],
        [s3.uri("in")],
    ):
        errors = command(words, status=2).stderr
        assert KEY not in errors and "secret" not in errors


def test_a_secret_that_begins_like_a_port_stays_out_of_the_location(s3):
    uri = s3.uri("in")
    assert locate(f"s3://{KEY}:12/secret@{uri.rpartition('@')[2]}")[1] == locate(uri)[1]


@pytest.fixture
def proxy(s3, monkeypatch):
    """Answers for the store itself, refuses tunnels, and keeps the address of each request."""
    asked = []

    def answer(environ, respond):
        asked.append(f"{environ['REQUEST_METHOD']} {environ['REQUEST_URI']}")
        if environ["REQUEST_METHOD"] == "CONNECT":
            return Response(status=403)(environ, respond)
        if environ["HTTP_HOST"].startswith(f"{s3.name}."):
            environ |= {"HTTP_HOST": "localhost", "PATH_INFO": f"/{s3.name}{environ['PATH_INFO']}"}
        target = f"{environ['PATH_INFO']}?{environ['QUERY_STRING']}"
        return s3.server.app(environ | {"RAW_URI": target, "REQUEST_URI": target}, respond)

    with served(answer) as server:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://robin:proxypass@127.0.0.1:{server.port}")
        yield asked


@pytest.mark.parametrize("style", [None, "virtual"])
def test_the_proxy_and_the_addressing_style_are_the_users(s3, proxy, monkeypatch, style):
    s3.put("in/a.html", b"<p>a")
    if style:
        monkeypatch.setenv("AWS_CONFIG_FILE", str(write("config", f"[default]\ns3 =\n  addressing_style = {style}\n")))
    assert run(s3.uri("in").replace("127.0.0.1", "localhost"), "out").exit_status == 0 and texts() == ["a"]
    bucket = f"{s3.name}.localhost:{s3.port}" if style else f"localhost:{s3.port}/{s3.name}"
    assert f"GET http://{bucket}/in/a.html" in proxy


def test_https_goes_through_the_proxy_unless_the_host_is_exempt(s3, proxy, inject, monkeypatch):
    inject("from htmlmill.storage import remote; remote._PAUSES = ()")
    errors = command(["run", s3.uri("in").replace("scheme=http", "scheme=https"), "-o", "out"], status=2).stderr
    assert "the proxy" in errors and "proxypass" not in errors and proxy[0].startswith("CONNECT")
    proxy.clear()
    s3.put("in/a.html", b"<p>a")
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert run(s3.uri("in"), "out").converted == 1 and proxy == []
