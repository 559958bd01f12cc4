"""An S3 server on loopback."""

import gzip
import json
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from htmlmill.storage import locate
from jobs import (
    SMALL,
    assert_complete,
    command,
    json_lines,
    rows,
    run,
    start,
    texts,
    warc_record,
    write,
    write_pages,
    write_rows,
)

boto3 = pytest.importorskip("boto3")
moto_server = pytest.importorskip("moto.server")
serving = pytest.importorskip("werkzeug.serving")
KEY, SECRET = "MADEUPKEYID", "made/up+secret"


class Unreliable:
    """Moto's server. `judge` may have it deny a request, or drop the connection half way through the answer."""

    def __init__(self):
        self.judge = lambda method, path: None
        self.moto = moto_server.DomainDispatcherApplication(moto_server.create_backend_app)

    def __call__(self, environ, respond):
        verdict = self.judge(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        if verdict == "deny":
            respond("403 Forbidden", [])
            return [f"<Error><Code>AccessDenied</Code><Message>{KEY} may not</Message></Error>".encode()]
        body = b"".join(self.moto(environ, respond))
        return [body[: len(body) // 2] if verdict == "drop" else body]


@pytest.fixture
def s3(here, monkeypatch):
    for name in [name for name in os.environ if name.startswith("AWS_") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"):
        monkeypatch.setenv(name, os.devnull)
    server = serving.make_server("127.0.0.1", 0, Unreliable(), threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=f"http://127.0.0.1:{server.port}",
        aws_access_key_id=KEY,
        aws_secret_access_key=SECRET,
    )
    client.create_bucket(Bucket=(bucket := f"b{server.port}"))
    query = f"endpoint_override=127.0.0.1:{server.port}&scheme=http&region=us-east-1"

    def upload(*paths):
        for path in filter(Path.is_file, map(Path, paths or Path("in").rglob("*"))):
            client.put_object(Bucket=bucket, Key=str(path), Body=path.read_bytes())

    def download(prefix, folder):
        for item in client.list_objects_v2(Bucket=bucket, Prefix=prefix).get("Contents", ()):
            if not item["Key"].endswith("/"):
                data = client.get_object(Bucket=bucket, Key=item["Key"])["Body"].read()
                write(f"{folder}/{item['Key'].rpartition('/')[2]}", data)
        return folder

    yield SimpleNamespace(
        uri=lambda key: f"s3://{KEY}:{SECRET}@{bucket}/{key}?{query}",
        delete=lambda key: client.delete_object(Bucket=bucket, Key=key),
        upload=upload,
        download=download,
        server=server.app,
    )
    server.shutdown()


def write_inputs():
    write_pages("in/a b#%20", 8)
    write_rows("in/t.parquet")
    write("in/j.jsonl.gz", gzip.compress(json_lines({"html": "<p>j", "n": 1})))
    write("in/w.warc", warc_record(b"<p>w"))


def test_input_and_output_on_s3_equal_a_local_run_and_are_incremental(s3):
    write_inputs()
    s3.upload()
    run("in", "local", **SMALL)
    result = command(["run", s3.uri("in"), "-o", s3.uri("out"), "--shard-bytes", "100KB", "--json"])
    assert rows(s3.download("out/", "first")) == rows("local")
    assert_complete("first")
    written = b"".join(path.read_bytes() for path in Path("first").iterdir()) + (result.stdout + result.stderr).encode()
    assert not any(word.encode() in written + repr(rows("first")).encode() for word in (KEY, "secret", "127.0.0.1"))

    changes = []
    s3.server.judge = lambda method, path: method in ("GET", "HEAD") or changes.append(path)
    assert run(s3.uri("in/"), s3.uri("out"), **SMALL).converted == 0
    assert changes == []

    write_rows("in/t.parquet", 4, "new")
    s3.upload("in/t.parquet")
    s3.delete("in/a b#%20/003.html")
    assert run(s3.uri("in"), s3.uri("out"), **SMALL).kept == 1
    run("in", "local", **SMALL)
    assert rows(s3.download("out/", "second")) == rows("local")


@pytest.mark.parametrize("name", ["t.parquet", "j.jsonl.gz", "w.warc", "003.html"])
def test_a_connection_that_drops_in_the_middle_of_a_read_is_retried(s3, name):
    write_inputs()
    s3.upload()
    verdicts = [None] * (name != "003.html") + ["drop"] * 5  # More in a row than the S3 client retries by itself.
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
    assert "_SUCCESS" not in os.listdir(s3.download("out/", "first"))
    s3.server.judge = lambda method, path: None
    assert run(s3.uri("in/*.parquet"), s3.uri("out")).converted == 2
    assert texts(s3.download("out/", "second")) == expected
    assert "5 rows" in command(["report", s3.uri("out")]).stdout


def test_parts_and_single_files_work_on_s3(s3):
    expected = write_pages()
    assert [run("in", s3.uri("out"), shard=(part, 2), **SMALL).complete for part in (0, 1)] == [False, True]
    assert texts(s3.download("out/", "parts")) == expected
    for converted in (40, 0):
        assert run("in", s3.uri("one/all.parquet")).converted == converted
    assert os.listdir(s3.download("one/", "one")) == ["all.parquet"]
    assert texts("one/all.parquet") == expected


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
