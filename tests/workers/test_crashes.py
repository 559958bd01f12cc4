import json
import os
import resource
import signal
from pathlib import Path

import pytest

from faults import CRASH, HANG, POISON, on_poison, poisoned_worker, write_poison
from jobs import (
    SMALL,
    assert_complete,
    column,
    command,
    is_running,
    rows,
    run,
    snapshot,
    start,
    texts,
    wait_until,
    write,
    write_pages,
    write_table,
)

pytestmark = pytest.mark.usefixtures("here")
RUN = "run in -o out --shard-bytes 100KB --workers 2"


def failures():
    return {row["id"]: row["status"] for row in rows() if row["status"] != "ok"}


@pytest.mark.parametrize(("action", "status"), [(CRASH, "error"), (HANG, "timeout"), ("os._exit(9)", "error")])
def test_only_the_page_at_fault_fails_and_a_later_run_retries_it(inject, action, status):
    write_pages()
    write_poison()
    write_table("in/t.parquet", {"html": [b"<p>x"] * 3000 + [POISON, b"<p>y"]})
    inject(on_poison(action))
    command(f"{RUN} --page-timeout 1")
    assert failures() == {"in/020.html": status, "in/t.parquet#3000": status}
    assert len(rows()) == 3042
    assert_complete()
    inject()
    assert run(**SMALL).shards_written == 2
    assert failures() == {} and len(rows()) == 3042


def test_a_retry_that_fails_again_rewrites_nothing(inject):
    write_pages()
    write_poison()
    inject(on_poison(CRASH))
    command(RUN)
    before = snapshot()
    command(RUN)
    assert len(Path("met").read_text().split()) == 4
    assert snapshot() == before


@pytest.mark.parametrize("name", ["SIGKILL", "SIGSTOP"])
def test_a_worker_that_is_lost_once_costs_no_page(inject, name):
    write_pages()
    write_poison()
    inject(on_poison(f"first and os.kill(os.getpid(), signal.{name})"))
    summary = json.loads(command(f"{RUN} --page-timeout 2 --json").stdout)
    assert (summary["workers_lost"], summary["status"]) == (1, {"ok": 40})
    assert_complete()


def test_a_file_whose_read_hangs_fails_alone(inject):
    write_pages(count=5)
    inject(
        "import sys, time; sys.addaudithook(lambda e, a: e == 'open' and '002.html' in str(a[0]) and time.sleep(99))"
    )
    assert "002.html" in command(f"{RUN} --page-timeout 1", status=1).stderr
    assert failures() == {"in/002.html": "timeout"}


def on_first_write(action):
    return f"import os, sys; sys.addaudithook(lambda event, at: event == 'open' and '.tmp' in str(at[0]) and {action})"


def test_workers_that_never_get_anywhere_end_the_job_with_an_error(inject):
    write_pages(count=2)
    inject(on_first_write("os._exit(3)"))
    assert "exit status 3" in command(RUN, status=1).stderr
    assert not Path("out/_SUCCESS").exists()


@pytest.mark.parametrize("executor", ["local", "inline"])
def test_a_bug_in_a_task_shows_its_traceback_and_takes_the_blame(inject, executor):
    write_pages(count=2)
    inject(on_first_write("{}['{x}']"))
    errors = command(f"{RUN} --quiet --executor {executor}", status=1, traceback=True).stderr
    assert "KeyError: '{x}'" in errors and "commit.py" in errors and "a bug in htmlmill" in errors
    assert "could not read" not in errors and not Path("out/_SUCCESS").exists()


def test_a_bug_in_a_page_costs_its_row_is_shown_once_and_is_mended_by_the_next_run(inject):
    write_pages()
    write_poison()
    write_poison("in/021.html")
    inject(on_poison("1 / 0"))
    errors = command(f"{RUN} --quiet", status=1, traceback=True).stderr
    assert errors.count("Traceback") == 1 and "ZeroDivisionError" in errors and "a bug in htmlmill" in errors
    assert failures() == {"in/020.html": "error", "in/021.html": "error"}
    inject()
    assert run(**SMALL).exit_status == 0 and failures() == {}


def test_the_command_runs_a_job_without_importing_numpy_or_pandas(inject):
    write_pages(count=1)
    inject("import atexit, sys; atexit.register(lambda: print({'numpy', 'pandas'} & set(sys.modules)))")
    assert command("run in -o out").stdout == "set()\n"


def test_the_inline_executor_gives_the_same_rows_from_the_calling_process(inject):
    write_pages()
    write_poison()
    write_table("in/t.parquet", {"html": [b"<p>x"] * 3000})
    run("in", "local", **SMALL)
    inject(on_poison("pass"))
    with start(f"{RUN} --executor inline") as job:
        job.communicate()
    assert poisoned_worker() == job.pid and rows() == rows("local")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_driver_leaves_no_workers_and_the_next_run_carries_on(inject, number):
    write_pages()
    run(**SMALL)
    write_poison()
    inject(on_poison(HANG))
    with start(RUN) as job:
        worker = poisoned_worker()
        assert not Path("out/_SUCCESS").exists()
        job.send_signal(number)
        assert "Traceback" not in job.communicate(timeout=30)[1]
    assert job.returncode == (-number if number == signal.SIGKILL else 130)
    wait_until(lambda: not is_running(worker))
    assert number == signal.SIGKILL or not list(Path("out").glob(".*"))
    inject()
    assert run(**SMALL).converted < 20
    assert len(set(column("id"))) == len(rows()) == 40
    assert_complete()


def test_a_second_run_on_the_same_shards_is_refused(inject):
    write_poison()
    inject(on_poison(HANG))
    with start(RUN) as job:
        try:
            poisoned_worker()
            for flags in ("", "--shard 1/2"):
                assert "another htmlmill run" in command(f"{RUN} {flags}", status=2).stderr
        finally:
            job.terminate()


def test_a_full_disk_gives_a_clear_error_and_a_folder_to_carry_on_from():
    write_pages()
    run(**SMALL)
    write("in/039.html", os.urandom(100_000).hex())

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    [line] = command(RUN, status=1, preexec_fn=limit).stderr.splitlines()
    assert "cannot write to" in line and "File too large" in line
    assert all(name.startswith("part-") for name in os.listdir("out"))
    assert len(rows()) == 40
    assert run(**SMALL).complete
    assert len(rows()) == 40 and "page 39" not in texts()
