"""A real Ray, in a network namespace that has only loopback: Ray looks for cloud metadata servers when it starts."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile

import pytest

from faults import CRASH, on_poison, write_poison
from jobs import COMMAND, SMALL, assert_complete, command, json_lines, rows, run, write, write_pages, write_rows

pytestmark = pytest.mark.usefixtures("here")

ON_RAY = [*COMMAND, "run", "in", "-o", "out", "--executor", "ray", "--json"]
LOOPBACK_UP = """
import fcntl, os, socket, struct, sys
fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH22x", b"lo", 1))  # SIOCSIFFLAGS, IFF_UP
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def isolated():
    """Runs a command with its own network."""
    unshare = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]
    if not importlib.util.find_spec("ray"):
        pytest.skip("needs Ray")
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs a network namespace")
    with tempfile.TemporaryDirectory() as short_path:  # Ray's socket names must be short.
        settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_ADDRESS": "local"}

        def call(*words):
            environment = os.environ | settings | {"RAY_TMPDIR": short_path}
            words = [*unshare, sys.executable, "-c", LOOPBACK_UP, *words]
            result = subprocess.run(words, env=environment, capture_output=True, text=True, timeout=180)
            assert result.returncode == 0, result.stderr
            return result.stdout

        yield call


def test_a_ray_run_equals_a_local_run_although_it_loses_a_worker(isolated, inject):
    write_pages()
    write_poison()
    write_rows("in/t.parquet", 90, row_group_size=90)
    write("in/j.jsonl", json_lines({"html": "<p>j", "n": 1}))
    run("in", "local", **SMALL)
    inject(on_poison("first and (os.kill(os.getppid(), signal.SIGKILL), time.sleep(60))"))  # Its parent is Ray's.
    summary = json.loads(isolated(*ON_RAY, "--shard-bytes", "100KB"))
    assert summary["converted"] == 131
    with open("met") as file:
        assert len(file.readlines()) == 2
    assert rows() == rows("local")
    assert_complete()


def test_a_page_that_kills_its_worker_fails_alone_on_ray(isolated, inject):
    write_pages()
    write_poison()
    inject(on_poison(CRASH))
    summary = json.loads(isolated(*ON_RAY))
    assert summary["status"] == {"ok": 39, "error": 1}


def test_the_ray_data_example_in_the_manual_runs(isolated, request):
    pytest.importorskip("pandas")
    manual = (request.config.rootpath / "docs/scaling.md").read_text()
    write(
        "example.py", "import ray; ray.init(include_dashboard=False)\n" + manual.split("```python\n")[1].split("```")[0]
    )
    expected = write_rows("crawl/t.parquet", 5)
    isolated(sys.executable, "example.py")
    assert sorted(row["text"] for row in rows("corpus")) == expected


def test_without_ray_the_job_runs_and_the_executor_says_what_to_install(inject):
    write_pages(count=1)
    inject("import sys; sys.modules.update(ray=None, boto3=None, moto=None)")
    assert "`ray` extra" in command("run in -o out --executor ray", status=2).stderr
    command("run in -o out")
    assert len(rows()) == 1
