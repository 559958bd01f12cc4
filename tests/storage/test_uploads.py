"""Uploads that fail, are killed or arrive damaged."""

import itertools
import os
import resource
import subprocess
import threading

import pytest

from jobs import COMMAND, column, command, run, texts, write_pages
from storage.scenarios import IMPATIENCE, write_noise

FILE = "one/all.parquet"


@pytest.fixture(params=["s3", "azure"])
def bucket(request):
    return request.getfixturevalue(request.param)


def on_uploads(bucket, suffix, verdicts):
    verdicts = iter(verdicts)
    bucket.server.judge = lambda method, path: method == "PUT" and path.endswith(suffix) and next(verdicts, None)


def file_texts(bucket):
    return set(texts(f"{bucket.download('one/')}/all.parquet"))


def test_a_large_file_is_neither_copied_nor_sent_in_one_request_and_damage_on_the_way_is_mended(bucket):
    write_noise("in/t.parquet", 20, "large")
    on_uploads(bucket, FILE, [None, "flip", "forget"])
    assert run("in", bucket.uri(FILE)).complete and bucket.server.largest <= 16 << 20
    assert column("noise", f"{bucket.download('one/')}/all.parquet") == column("noise", "in/t.parquet")


def test_a_failed_upload_leaves_the_old_file_and_the_shards(bucket):
    write_noise("in/t.parquet", 1, "old")
    run("in", bucket.uri(FILE))
    write_noise("in/t.parquet", 20, "new")
    on_uploads(bucket, FILE, [None, "deny"])
    assert "cannot write to" in command(["run", "in", "-o", bucket.uri(FILE)], status=1).stderr
    assert file_texts(bucket) == {"old"} and not getattr(bucket, "uploads", list)()
    assert run("in", bucket.uri(FILE)).converted == 0
    assert file_texts(bucket) == {"new"} and bucket.stored() == [FILE]


def test_a_killed_upload_leaves_the_old_file_and_the_next_run_clears_it_away(s3, inject):
    write_noise("in/t.parquet", 1, "old")
    run("in", s3.uri(FILE))
    write_noise("in/t.parquet", 20, "new")
    s3.client.create_multipart_upload(Bucket=s3.name, Key=f"{FILE}.of-someone-else")
    inject(IMPATIENCE)
    reached, killed = threading.Event(), threading.Event()
    s3.server.judge = lambda method, path: method == "PUT" and path.endswith(FILE) and (reached.set() or killed.wait())
    with subprocess.Popen([*COMMAND, "run", "in", "-o", s3.uri(FILE)]) as job:
        assert reached.wait(60)
        job.kill()
    killed.set()
    assert file_texts(s3) == {"old"} and FILE in s3.uploads()
    command(["run", "in", "-o", s3.uri(FILE)])
    assert file_texts(s3) == {"new"} and s3.uploads() == [f"{FILE}.of-someone-else"]


def test_a_lost_answer_to_the_last_request_is_no_failure(s3):
    write_noise("in/t.parquet", 20, "large")
    verdicts = iter([None, "forget"])
    s3.server.judge = lambda method, path: method == "POST" and path.endswith(FILE) and next(verdicts, None)
    assert run("in", s3.uri(FILE)).complete and file_texts(s3) == {"large"}


def test_nothing_is_deleted_unless_the_store_gives_its_replacement_back(bucket):
    old = write_pages(count=3, word="old")
    run("in", bucket.uri("out"))
    new = write_pages(count=3, word="newer")
    on_uploads(bucket, ".parquet", itertools.repeat("cut"))
    assert "does not give back" in command(["run", "in", "-o", bucket.uri("out")], status=1).stderr
    assert texts(bucket.download("out/")) == old
    on_uploads(bucket, ".parquet", ["cut"])
    assert run("in", bucket.uri("out")).complete and texts(bucket.download("out/")) == new


def test_a_full_temporary_folder_is_named(s3):
    write_noise("in/t.parquet", 1, "large")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    assert "TMPDIR" in command(["run", "in", "-o", s3.uri("out")], status=1, preexec_fn=limit).stderr
    assert s3.stored() == []


@pytest.mark.parametrize("scheme", ["hdfs", "viewfs", "hf"])
def test_an_output_that_cannot_be_committed_is_refused_before_any_work(here, scheme):
    write_pages(count=1)
    errors = command(f"run in -o {scheme}://robin:PW@127.0.0.1:1/out", status=2).stderr
    assert f"cannot commit an output to {scheme}://" in errors and "PW" not in errors and os.listdir() == ["in"]
