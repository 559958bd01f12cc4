"""Rows, corpora and changes in an object store on loopback."""

import os

import pytest

import htmlmill
from corpus.nights import crawl, curate, fetch, pages
from htmlmill.corpus import curate as job
from htmlmill.corpus.tables import parts
from jobs import command, table, write

pytestmark = pytest.mark.usefixtures("here")


@pytest.fixture(params=["s3", "azure"])
def bucket(request, monkeypatch):
    monkeypatch.setattr(parts, "PART_ROWS", 4)
    return request.getfixturevalue(request.param)


def test_two_nights_in_a_store_give_what_they_give_on_this_machine(bucket):
    for day, night in enumerate([pages(10), [fetch("1", status=404, day=2), fetch("new", day=2)]]):
        crawl(*night, name=f"{day}", rows=bucket.uri("rows"))
        curate(bucket.uri("rows"), f"local-{day}", dropped="dropped.parquet")
        for name in ("latest", f"{day}.jsonl.gz", "latest.jsonl"):
            assert not curate(
                bucket.uri("rows"), bucket.uri(f"out/{name}"), dropped=bucket.uri("out/d.parquet")
            ).refused
    htmlmill.diff("local-0", "local-1", "changes.parquet", quiet=True)
    result = command(
        ["diff", bucket.uri("out/0.jsonl.gz"), bucket.uri("out/latest"), "-o", bucket.uri("out/c.parquet")]
    )
    assert "1 added, 0 changed, 1 deleted" in result.stderr and not any(
        secret in result.stderr for secret in bucket.secrets
    )
    assert bucket.stored("out/latest/") == ["out/latest/part-00000.parquet"]
    assert not any(".shards" in key for key in bucket.stored())
    out = bucket.download("out/")
    for remote, local in (("latest", "local-1"), ("d.parquet", "dropped.parquet"), ("c.parquet", "changes.parquet")):
        assert table(f"{out}/{remote}").to_pylist() == table(local).to_pylist()


def test_a_blocklist_may_be_in_a_store(bucket):
    crawl(*pages(3))
    bucket.upload(write("lists/urls.txt", "example.org/1\nexample.org/2\nno list"))
    summary = curate(drop_urls=bucket.uri("lists/urls.txt"))
    assert summary.dropped == {"listed_url": 2} and "line 3" in summary.warnings[0]
    assert not any(secret in summary.warnings[0] for secret in bucket.secrets)


def test_what_a_store_holds_is_replaced_only_in_one_step_and_only_if_it_is_a_corpus(bucket):
    crawl(*pages(10))
    curate(output="parts"), curate(output=bucket.uri("good"))
    bucket.upload(*(f"parts/{name}" for name in os.listdir("parts")))
    bucket.put("mine/a.txt", b"mine"), bucket.put("mine.jsonl", b"{}\n")
    before = {key: bucket.get(key) for key in bucket.stored()}
    for key, message in (("parts", "one step"), ("mine", "a.txt"), ("mine.jsonl", "not a corpus"), ("", "inside it")):
        with pytest.raises(htmlmill.UsageError, match=message):
            curate(output=bucket.uri(key))
    assert curate(output=bucket.uri("good"), where="text = 'page 1'").exit_status == 1
    assert {key: bucket.get(key) for key in bucket.stored()} == before
    assert htmlmill.diff(bucket.uri("parts"), bucket.uri("good"), "changes.parquet", quiet=True).unchanged == 10


def test_a_failed_upload_leaves_the_old_corpus(s3):
    crawl(*pages(3))
    curate(output=s3.uri("corpus"))
    before = s3.get("corpus/part-00000.parquet")
    crawl(*pages(4))
    s3.server.judge = lambda method, path: "deny" if method == "PUT" and path.endswith(".parquet") else None
    [error] = command(["curate", "rows", "-o", s3.uri("corpus")], status=1).stderr.splitlines()
    assert "cannot write s3://" in error and not any(secret in error for secret in s3.secrets)
    assert [s3.get(key) for key in s3.stored()] == [before]


def test_a_single_file_that_is_replaced_meanwhile_is_noticed(bucket, monkeypatch):
    rows, decide = crawl(*pages(5), rows=bucket.uri("rows.parquet")), job.run_steps
    monkeypatch.setattr(
        job, "run_steps", lambda *given, **named: (decide(*given, **named), crawl(*pages(5, "next"), rows=rows))[0]
    )
    with pytest.raises(OSError, match="changed while it was being read"):
        curate(rows)
