"""What must hold on every store. A subclass gives the fixture `bucket`, on a mock here and for real in interop/."""

import gzip
import json
import random
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

import htmlmill
from corpus.nights import crawl, curate, fetch, pages
from faults import on_poison, poisoned_worker, write_poison
from jobs import (
    COMMAND,
    SMALL,
    assert_complete,
    column,
    command,
    json_lines,
    rows,
    run,
    table,
    texts,
    warc_record,
    write,
    write_pages,
    write_rows,
    write_table,
)
from storage.buckets import ACCOUNT, ACCOUNT_KEY

SHORT_LEASE = "import htmlmill.output.lease as lease; lease.SECONDS = 4\n"
# A run with this gives up on another's lease after two seconds, but not on its own.
IMPATIENCE = "import htmlmill.output.lease as lease; lease.SECONDS, lease._TRUSTED_SHARE = 2, 30\n"
S3_KEYS = ["up/../x.html", "./here.html", "back\\slash.html"]  # These cannot be put on Azure.
ODD_KEYS = [
    "a//b.html",
    "/first.html",
    "//deep///er.html",
    "docs",
    "docs/",
    "docs/a.html",
    "sp ace+%20%2F#&=é中.html",
    "page.php?id=3",
    "star*[1].html",
    "https://example.org/a.html",
    "dot./end.",
]


def write_inputs():
    write_pages("in/a b#%20", 8)
    write_rows("in/t.parquet")
    write("in/j.jsonl.gz", gzip.compress(json_lines({"html": "<p>j", "n": 1})))
    write("in/w.warc", warc_record(b"<p>w"))


def write_noise(path, megabytes, word, **settings):
    """A table that does not compress, so that its output is as large."""
    noise = random.Random(megabytes).randbytes
    write_table(
        path, {"html": [f"<p>{word}"] * megabytes, "noise": [noise(1 << 20) for _ in range(megabytes)]}, **settings
    )


@contextmanager
def held_run(inject, output, *flags, code=""):
    """A run that has reached the poison page, and stays there until the file `go` exists."""
    write_poison()
    inject(SHORT_LEASE + code + on_poison("while first and not os.path.exists('go'): time.sleep(0.05)"))
    words = [*COMMAND, "run", "in", "-o", output, "--workers", "1", *flags]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as job:
        try:
            poisoned_worker()
            yield job
        finally:
            job.kill()


class Scenarios:
    def test_input_and_output_equal_a_local_run_and_are_incremental(self, bucket):
        write_inputs()
        bucket.upload()
        run("in", "local", **SMALL)
        result = command(["run", bucket.uri("in"), "-o", bucket.uri("out"), "--shard-bytes", "100KB", "--json"])
        first = bucket.download("out/")
        assert rows(first) == rows("local")
        assert_complete(first)
        written = b"".join(path.read_bytes() for path in Path(first).iterdir())
        written += (result.stdout + result.stderr + repr(rows(first))).encode()
        assert not any(word.encode() in written for word in bucket.secrets)
        assert run(bucket.uri("in/"), bucket.uri("out"), **SMALL).converted == 0

        write_rows("in/t.parquet", 4, "new")
        bucket.upload("in/t.parquet")
        bucket.delete("in/a b#%20/003.html")
        assert run(bucket.uri("in"), bucket.uri("out"), max_shrink="70%", **SMALL).kept == 1
        run("in", "local", max_shrink="70%", **SMALL)
        assert rows(bucket.download("out/")) == rows("local")
        assert "14 rows" in command(["report", bucket.uri("out")]).stdout

    def test_a_file_is_unchanged_however_it_is_found(self, bucket):
        write_pages(count=2)
        write_rows("in/t.parquet", 3)
        bucket.upload()
        ways = [["in"], ["in/*"], ["in/**"], ["in/000.html", "in/001.html", "in/t.parquet"], ["in"]]
        summaries = [run(map(bucket.uri, way), "out") for way in ways]
        assert [(summary.exit_status, summary.rows, summary.converted) for summary in summaries] == [
            (0, 5, 5),
            *[(0, 5, 0)] * 4,
        ]

    def test_a_glob_finds_folders_that_have_no_marker(self, bucket):
        for key in ("in/a.html", "in/x/pages/b.html", "in/y/pages/c.html", "in/y/other/d.html"):
            bucket.put(key, b"<p>page")
        assert [run(bucket.uri(way), f"out{len(way)}").rows for way in ("in/*", "in/*/pages")] == [4, 2]

    def test_a_single_file_is_written_and_replaced_and_nothing_stays_beside_it(self, bucket):
        for word, converted in (("first", 40), ("", 0), ("second", 40)):
            if word:
                expected = write_pages(word=word)
            assert run("in", bucket.uri("one/all.parquet")).converted == converted
            assert bucket.stored() == ["one/all.parquet"]
            assert texts(f"{bucket.download('one/')}/all.parquet") == expected

    def test_a_file_of_several_parts_arrives_whole(self, bucket):
        write_noise("in/t.parquet", 20, "large")
        assert run("in", bucket.uri("one/all.parquet")).complete
        assert column("noise", f"{bucket.download('one/')}/all.parquet") == column("noise", "in/t.parquet")

    def test_parts_of_one_split_run_together(self, bucket):
        expected = write_pages()
        words = [*COMMAND, "run", "in", "-o", bucket.uri("out"), "--shard-bytes=100KB", "--workers=1", "--quiet"]
        jobs = [subprocess.Popen([*words, f"--shard={part}/3"]) for part in range(3)]
        assert [job.wait(120) for job in jobs] == [0, 0, 0]
        folder = bucket.download("out/")
        assert texts(folder) == expected
        assert_complete(folder)

    @pytest.mark.parametrize("name", ["rows", "rows.parquet"])
    def test_compacted_rows_give_the_same_corpus_and_are_not_converted_again(self, bucket, name):
        stored = bucket.uri(f"out/{name}")
        for day in (1, 2, 3):
            crawl(*pages(20, day=day), fetch("news", "New" * day, day=day), name=f"{day}", rows=stored)
        curate(stored, "before")
        assert htmlmill.compact(stored, quiet=True).removed_rows == 41
        curate(stored, "after")
        assert table("after") == table("before") and run("crawl", stored).converted == 0
        assert len(table(f"{bucket.download('out/')}/{name}")) == 22

    def test_a_second_run_is_refused_and_the_first_goes_on(self, bucket, inject):
        write_pages("other", 3)
        with held_run(inject, bucket.uri("out")) as job:
            for flags in ([], ["--shard", "1/2"]):
                errors = command(["run", "other", "-o", bucket.uri("out"), "--prune", *flags], status=2).stderr
                assert "another htmlmill run" in errors
            write("go", "")
            assert job.wait(60) == 0
        folder = bucket.download("out/")
        assert texts(folder) == ["poison é"]
        assert_complete(folder)

    def test_a_killed_run_does_not_fail_the_next(self, bucket, inject):
        with held_run(inject, bucket.uri("out")):
            pass
        assert any(key.endswith(".lease") for key in bucket.stored("out/"))
        assert "waiting up to 4 s" in command(["run", "in", "-o", bucket.uri("out")]).stderr
        assert_complete(bucket.download("out/"))

    def test_a_suspended_run_does_not_undo_the_one_that_took_over(self, bucket, inject):
        expected = write_pages("other", 3)
        # The rival comes sooner than a real one may, so a renewal that was under way could bring the lease back.
        without_renewals = "lease.RENEWAL_SHARE = lease._TRUSTED_SHARE = 30\n"
        with held_run(inject, bucket.uri("out"), "--prune", code=without_renewals) as job:
            job.send_signal(signal.SIGSTOP)
            inject(IMPATIENCE)
            command(["run", "other", "-o", bucket.uri("out")])
            write("go", "")
            job.send_signal(signal.SIGCONT)
            assert job.wait(60) == 1 and "lost its lock" in job.stderr.read()
        folder = bucket.download("out/")
        assert texts(folder) == expected
        assert_complete(folder)


class KeyScenarios:
    odd_keys = (*ODD_KEYS, *S3_KEYS, "line\nbreak.html")

    def put_odd_keys(self, bucket, folder):
        for number, key in enumerate(self.odd_keys):
            bucket.put(f"{folder}{key}", f"<html><p>key {number}".encode())
        return sorted(f"key {number}" for number in range(len(self.odd_keys)))

    def test_every_key_is_read_under_its_own_name(self, bucket):
        expected = self.put_odd_keys(bucket, "in/")
        for key, data in {
            "in": b"",
            "in/marker/": b"",
            "in/t//t.jsonl": json_lines({"html": "<p>t", "id": "t"}),
        }.items():
            bucket.put(key, data)
        summaries = [run(bucket.uri(way), "out", prune=True) for way in ("in", "in/*", "in/**", "in")]
        assert [(summary.exit_status, summary.rows) for summary in summaries] == [(0, len(expected) + 1)] * 4
        assert [summary.converted for summary in summaries[1:]] == [0, 0, 0]
        assert texts() == [*expected, "t"]
        assert set(column("id")) == {"t", *(f"in/{key}".replace("\\", "\\\\") for key in self.odd_keys)}

    def test_a_whole_bucket_is_read(self, bucket):
        expected = self.put_odd_keys(bucket, "")
        assert [run(bucket.uri(""), "out").converted for _ in range(2)] == [len(expected), 0]
        assert texts() == expected

    def test_two_slashes_in_an_input_are_taken_as_typed_if_that_exists(self, bucket):
        for key in ("x//y/in/a.html", "x/y/in/a.html", "x/z/b.html", "x/z//c.html"):
            bucket.put(key, f"<p>{key}".encode())
        ways = {
            "x//y/in": ["x//y/in/a.html"],
            "x//y/in/a.html": ["x//y/in/a.html"],
            "x//y/*/*.html": ["x//y/in/a.html"],
            "x/y//in": ["x/y/in/a.html"],
            "x//z/*.html": ["x/z//c.html", "x/z/b.html"],
        }
        for number, (way, expected) in enumerate(ways.items()):
            assert [run(bucket.uri(way), f"out{number}").converted for _ in range(2)] == [len(expected), 0]
            assert texts(f"out{number}") == expected
        run(bucket.uri("x/z"), bucket.uri("/new//out/"))
        assert "new/out/_SUCCESS" in bucket.stored("new/")

    def test_an_empty_object_is_an_empty_page(self, bucket):
        bucket.put("in/empty.html", b"")
        bucket.put("in/a.html", b"<p>a")
        summary = json.loads(command(["run", bucket.uri("in"), "-o", "out", "--json"]).stdout)
        assert summary["status"] == {"ok": 1, "empty": 1}


class AzureScenarios(KeyScenarios):
    odd_keys = (*ODD_KEYS, "line\nbreak.html")

    def test_containers_of_one_account_stay_apart(self, bucket):
        other = type(bucket)(bucket.port)
        bucket.put("in/a.html", b"<p>one")
        other.put("in/a.html", b"<p>two")
        assert run([bucket.uri("in"), other.uri("in")], other.uri("out")).complete
        assert texts(other.download("out/")) == ["one", "two"] and bucket.stored() == ["in/a.html"]
        assert run(bucket.uri("in"), other.uri("out")).kept == 1

    def test_every_spelling_names_the_same_files(self, bucket, monkeypatch):
        bucket.put("in/a.html", b"<p>a")
        assert run(bucket.uri("in"), "out").converted == 1
        spellings = [
            f"abfss://{ACCOUNT}.blob.core.windows.net/{bucket.name}/in?{bucket.query}&{bucket.signature()}",
            f"abfs://{ACCOUNT}:{ACCOUNT_KEY}@{bucket.name}/in?{bucket.query}",
            f"abfss://{bucket.name}@{ACCOUNT}.dfs.core.windows.net/in?{bucket.query}",
        ]
        for spelling in spellings:
            summary = run(spelling, "out")
            assert (summary.rows, summary.converted, summary.kept) == (1, 0, 0)
            monkeypatch.setenv("AZURE_STORAGE_KEY", ACCOUNT_KEY)
        own_server = f"abfs://{ACCOUNT}:{ACCOUNT_KEY}@127.0.0.1:{bucket.port}/{bucket.name}/in?enable_tls=false"
        assert run(own_server, "other").converted == 1

    def test_a_signature_writes_and_stays_out_of_what_is_written(self, bucket):
        bucket.put("in/a.html", b"<p>a")
        uri = f"abfss://{bucket.name}@{ACCOUNT}.dfs.core.windows.net/{{}}?{bucket.query}&{bucket.signature()}"
        results = [
            command(["run", uri.replace("{}", name), "-o", uri.replace("{}", "out"), "--json"], status=status)
            for name, status in (("in", 0), ("missing", 2))
        ]
        written = (
            b"".join(map(bucket.get, bucket.stored()))
            + "".join(result.stdout + result.stderr for result in results).encode()
        )
        assert b"sig=" not in written and bucket.signature().rpartition("sig=")[2].encode() not in written

    def test_the_folders_of_a_hierarchical_namespace_are_no_pages(self, bucket):
        for name in ("in", "in/sub.html", "out"):
            bucket.put(name, b"", metadata={"hdi_isfolder": "true", "mode": "rwx"})
        bucket.put("in/sub.html/a.html", b"<p>a")
        for way in ("in", "in/*.html"):
            assert run(bucket.uri(way), bucket.uri("out")).status == {"ok": 1}

    def test_a_missing_container_is_refused_before_any_work(self, bucket):
        write_pages(count=1)
        missing = bucket.uri("out").replace(bucket.name, "missing")
        assert "ContainerNotFound" in command(["run", "in", "-o", missing], status=2).stderr
