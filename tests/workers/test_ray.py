"""A real Ray, in a network namespace that has only loopback: Ray looks for cloud metadata servers when it starts."""

import ast
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
from itertools import pairwise

import pytest

from faults import CRASH, on_poison, write_poison
from isolation import can_isolate, isolated_command
from jobs import COMMAND, SMALL, assert_complete, command, json_lines, rows, run, table, write, write_pages, write_rows

pytestmark = pytest.mark.usefixtures("here")

ON_RAY = [*COMMAND, "run", "in", "-o", "out", "--executor", "ray", "--json"]


@pytest.fixture
def isolated():
    """Runs a command with its own network."""
    if not importlib.util.find_spec("ray"):
        pytest.skip("needs Ray")
    if not can_isolate():
        pytest.skip("needs a network namespace")
    with tempfile.TemporaryDirectory() as short_path:  # Ray's socket names must be short.
        settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_ADDRESS": "local"}
        settings |= {"RAY_enable_worker_prestart": "0", "RAY_prestart_worker_first_driver": "0"}  # Idle ones cost time.

        def call(*words):
            environment = os.environ | settings | {"RAY_TMPDIR": short_path}
            words = isolated_command(*words)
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


def test_a_pretraining_corpus_on_ray_equals_a_local_one(isolated):
    pages = [
        {"url": f"https://{letter}.org/", "html": f"<p>Home<p>{f'Ask {letter}@corp.com or {letter * 2}. ' * 5}"}
        for letter in "abc"
    ]
    run(write("in.jsonl", json_lines(*pages)), "rows")
    write("list.txt", "b.org")
    words = "curate rows --preset pretraining --min-language-score 0 --quality c4 --drop-urls list.txt -o"
    command(f"{words} local")
    summary = json.loads(isolated(*COMMAND, *words.split(), "out", "--executor", "ray", "--json"))
    assert (summary["dropped"], summary["masked"]["email"], summary["removed_lines"]) == ({"listed_url": 1}, 10, 2)
    assert table("out") == table("local")


def test_tasks_ask_for_their_memory_but_never_for_more_than_a_node_has(isolated):
    write(
        "hungry.py",
        """
import dataclasses, time

@dataclasses.dataclass
class Task:
    memory: int
    weight: int = 0

    def run(self, heartbeat, faults):
        started = time.time()
        time.sleep(2)
        return started, time.time()
""",
    )
    script = """
import ray, hungry
from htmlmill.workers.ray_pool import RayPool
ray.init(num_cpus=3, include_dashboard=False, _memory=1 << 30)
tasks = [hungry.Task(megabytes << 20) for megabytes in (300, 300, 5000)]
print(sorted(span for _, span in RayPool(None, 60, "hungry").run(tasks)))
"""
    spans = ast.literal_eval(isolated(sys.executable, "-c", script).splitlines()[-1])
    assert len(spans) == 3 and all(earlier[1] <= later[0] for earlier, later in pairwise(spans))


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
