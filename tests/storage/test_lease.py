"""The lease's timing, and file systems without `flock`. scenarios.py has two runs meeting on each store."""

import errno
import fcntl
import os
import pickle
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import polars
import pytest

from faults import poisoned_worker
from htmlmill.errors import JobError, UsageError
from htmlmill.output import lease
from htmlmill.output.commit import claim_workplace, folder_beside
from htmlmill.output.lock import locked
from htmlmill.storage import Local, locate
from jobs import assert_complete, command, rows, run, texts, wait_until, write, write_pages
from storage.scenarios import IMPATIENCE, SHORT_LEASE, held_run

pytestmark = pytest.mark.usefixtures("here")


def without_flock(number=errno.ENOLCK):
    return f"import fcntl\ndef flock(*_): raise OSError({number}, 'no locks')\nfcntl.flock = flock\n"


@pytest.fixture
def no_flock(monkeypatch):
    monkeypatch.setattr(fcntl, "flock", fcntl.flock)
    exec(without_flock(), {})


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP])
@pytest.mark.parametrize("output", ["out", "out.parquet"])
def test_a_file_system_without_flock_takes_an_output(inject, number, output):
    expected = write_pages(count=2)
    inject(without_flock(number))
    command(f"run in -o new/{output}")
    assert texts(f"new/{output}") == expected and not list(Path("new").rglob(".*"))


def test_without_flock_runs_are_kept_apart_and_readers_pass_over_the_lease(inject):
    write_pages(count=3)
    run()
    with held_run(inject, "out", code=without_flock()) as job:
        assert "another htmlmill run" in command("run in -o out", status=2).stderr
        inject(SHORT_LEASE)
        assert "another htmlmill run" in command("run in -o out", status=2).stderr  # Here `flock` works.
        assert list(Path("out").glob(".*.lease"))
        assert len(rows()) == len(polars.read_parquet("out")) == len(duckdb.sql("from 'out/*.parquet'")) == 3
        job.kill()
    inject(IMPATIENCE)
    command("run in -o out")
    assert_complete()


def test_a_run_that_was_suspended_past_its_time_deletes_nothing_even_with_no_rival(s3, inject):
    write_pages(count=3)
    run("in", s3.uri("out"))
    shards = {key for key in s3.stored() if key.endswith(".parquet")}
    with held_run(inject, s3.uri("out")) as job:
        job.send_signal(signal.SIGSTOP)
        write("go", "")
        time.sleep(3.5)
        job.send_signal(signal.SIGCONT)
        assert job.wait(60) == 1 and "lost its lock" in job.stderr.read()
    assert shards <= set(s3.stored()) and all(key.endswith(".parquet") for key in s3.stored())


def test_a_worker_commits_nothing_once_the_lease_is_gone(s3, inject):
    requests = []
    with held_run(inject, s3.uri("out")) as job:
        job.send_signal(signal.SIGSTOP)  # So only the worker can notice.
        time.sleep(0.5)
        s3.delete(*s3.stored())
        s3.server.judge = lambda method, path: requests.append((method, path.rpartition(".")[2]))
        write("go", "")
        wait_until(lambda: ("HEAD", "lease") in requests)
        time.sleep(0.5)
        assert poisoned_worker() and s3.stored() == []


def test_an_interrupted_run_takes_its_lease_away(s3, inject):
    with held_run(inject, s3.uri("out")) as job:
        job.terminate()
        assert job.wait(60) == 130
    assert s3.stored() == []


def test_a_store_that_cannot_be_written_is_refused_before_any_work(s3):
    write_pages(count=1)
    s3.server.judge = lambda method, path: method == "PUT" and "deny"
    assert "cannot write to" in command(["run", "in", "-o", s3.uri("out")], status=2).stderr


@pytest.mark.parametrize("hours", [-5, 5])
def test_this_machines_clock_has_no_say_in_who_holds_a_lease(s3, monkeypatch, hours):
    monkeypatch.setattr(lease, "SECONDS", 8)
    storage, folder = locate(s3.uri("out"))
    real = lease.clocks
    monkeypatch.setattr(lease, "clocks", lambda: (real()[0], real()[1] + 3600 * hours))
    with locked(storage, folder), pytest.raises(UsageError, match="another"), locked(storage, folder):
        pass


def test_a_pause_that_only_the_stores_clock_shows_ends_the_lease(here, no_flock, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 1)
    monkeypatch.setattr(lease, "clocks", lambda: (0, 0))
    touch = Local.touch
    with pytest.raises(JobError, match="lost its lock"), locked(Local(), str(here)) as claim:
        monkeypatch.setattr(Local, "touch", lambda *words: (time.sleep(1), touch(*words)))
        wait_until(lambda: not os.path.exists(claim.location))


@pytest.mark.parametrize("age", [3600, -3600])
@pytest.mark.parametrize("name", ["0of1-ab.lease", "3of4-ab.lease", "0of1.lock"])
def test_a_dead_runs_file_goes_even_if_the_clock_was_set_back(here, no_flock, monkeypatch, age, name):
    monkeypatch.setattr(lease, "SECONDS", 0.5)
    monkeypatch.setattr(lease, "_TRUSTED_SHARE", 60)
    os.utime(write(f".htmlmill-{name}", ""), (time.time() - age,) * 2)
    with locked(Local(), str(here)):
        assert len(os.listdir()) == 1
    assert os.listdir() == []


@pytest.mark.parametrize("kind", ["flock", "no_flock", "s3"])
def test_of_runs_that_start_together_exactly_one_gets_in(here, request, monkeypatch, kind):
    monkeypatch.setattr(lease, "SECONDS", 8)
    fixture = kind != "flock" and request.getfixturevalue(kind)
    storage, folder = locate(fixture.uri("out") if fixture else str(here))
    outcomes = []

    def contend(part):
        try:
            with locked(storage, folder, part):
                outcomes.append("in")
                wait_until(lambda: len(outcomes) == 4)
        except UsageError:
            outcomes.append("refused")

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(contend, [(0, 1), (0, 1), (0, 2), (1, 3)]))
    assert outcomes == ["in", "refused", "refused", "refused"] and storage.names(folder) == []


@pytest.mark.parametrize("is_remote", [False, True])
def test_any_file_can_be_committed_and_no_change_is_made_without_the_claim(s3, is_remote):
    storage, location = locate(s3.uri("new/a.jsonl") if is_remote else "new/a.jsonl")

    def commit(place, data):
        draft = place.draft()
        with draft.writing() as file:
            file.write(data)
        draft.commit(location)

    with pytest.raises(JobError), claim_workplace(storage, location, folder_beside(location)) as place:
        commit(place, b"first")
        storage.delete(place.claim.location)
        for held in (place, pickle.loads(pickle.dumps(place))):
            for change in (
                lambda taken: commit(taken, b"second"),
                lambda taken: taken.delete(location),
                lambda taken: taken.mark(True),
            ):
                with pytest.raises(JobError, match="lost its lock"):
                    change(held)
    assert storage.read(location, 99) == b"first" and storage.names(os.path.dirname(location)) == ["a.jsonl"]
