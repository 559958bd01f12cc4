"""Every executor and number of workers gives the same corpus."""

import json
import os
import sys
from pathlib import Path
from random import Random

import pytest

from corpus.nights import crawl, fetch, prose
from jobs import command, table
from workers.test_ray import isolated  # noqa: F401

pytestmark = pytest.mark.usefixtures("here")
MANY_TASKS = """
from htmlmill.corpus.tables import parts
from htmlmill.corpus.engine import passes
from htmlmill.corpus import session
from htmlmill.corpus.tables import writing
parts.PART_ROWS, passes.PARTITION_RECORDS, session.FEW_ROWS, writing.FILES_WORTH_SPREADING = 100, 1500, 0, 2
"""
OPTIONS = ["--duplicates", "near", "--where", "text_words > 1", "--quiet"]


def write_nights():
    chance = Random(1)
    for day in (1, 2):
        texts = (f"{prose(chance.randrange(220), 120)} {prose(chance.randrange(3), 3)}" for _ in range(200))
        night = [fetch(f"{chance.randrange(250)}", body, chance.choice([200] * 8 + [404, 503]), day) for body in texts]
        crawl(*night, name=f"night-{day}")


def test_on_one_machine(inject):
    write_nights()
    summary = json.loads(command(["curate", "rows", "-o", "whole", *OPTIONS, "--json"]).stdout)
    assert min(summary["dropped"][reason] for reason in ("superseded", "duplicate", "near_duplicate", "not_found")) > 5
    inject(MANY_TASKS)
    results = []
    for name, flags in {"a": "--executor inline", "b": "--workers 1", "c": "--workers 3"}.items():
        command(["curate", "rows", "-o", name, "--dropped", f"{name}.parquet", *OPTIONS, *flags.split()])
        results.append([path.read_bytes() for path in [*sorted(Path(name).iterdir()), Path(f"{name}.parquet")]])
    assert results[0] == results[1] == results[2] and len(results[0]) > 2
    assert table("a").to_pylist() == table("whole").to_pylist()


def test_a_worker_that_is_killed_costs_nothing(inject):
    write_nights()
    command(["curate", "rows", "-o", "whole", *OPTIONS])
    inject(MANY_TASKS + killed_once("os.kill(os.getpid(), 9)"))
    command(["curate", "rows", "-o", "corpus", *OPTIONS])
    assert os.path.exists("met") and table("corpus").to_pylist() == table("whole").to_pylist()


def killed_once(action):
    """In the middle of the job, with a scratch file half written."""
    return f"""
import os, time
from htmlmill.corpus.duplicates import near
original = near.utf8_views
def utf8_views(*given):
    if not os.path.exists({os.path.abspath("met")!r}):
        open({os.path.abspath("met")!r}, "w").close()
        {action}
    return original(*given)
near.utf8_views = utf8_views
"""


ON_A_CLUSTER = """
import os, sys, threading, time
import pytest, ray
from moto.server import create_backend_app
from ray.cluster_utils import Cluster
import htmlmill
from storage.buckets import S3Bucket, clear_environment
from storage.mocks import served

clear_environment(pytest.MonkeyPatch())
LEAN = {"include_dashboard": False, "include_log_monitor": False}
cluster = Cluster(initialize_head=True, head_node_args={"num_cpus": 0, "no_monitor": True, **LEAN})
nodes = {}
for os.environ["NODE"] in "ab":  # Its workers inherit this.
    nodes[os.environ["NODE"]] = cluster.add_node(num_cpus=1, **LEAN)
ray.init(address=cluster.address)

def lose_a_node():
    while not os.path.exists("node") or not (lost := open("node").read()):
        time.sleep(0.05)
    cluster.remove_node(nodes[lost], allow_graceful=False)

threading.Thread(target=lose_a_node, daemon=True).start()
try:
    with served(create_backend_app("s3")) as server:
        bucket = S3Bucket(server.port)
        bucket.upload(*(f"rows/{name}" for name in os.listdir("rows")))
        options = {"executor": "ray", "quiet": True}
        htmlmill.curate(bucket.uri("rows"), bucket.uri("corpus"), duplicates="near", where="text_words > 1", **options)
        htmlmill.diff("before", bucket.uri("corpus"), "changes-on-ray.parquet", max_shrink=1, **options)
        assert htmlmill.compact(bucket.uri("rows"), **options).removed_rows > 20
        os.rename(bucket.download("rows/"), "compacted")
        assert not [key for key in bucket.stored() if ".shards" in key or "scratch" in key]
        assert len(cluster.worker_nodes) == 1
        os.rename(bucket.download("corpus/"), "corpus")
finally:
    ray.shutdown()
    cluster.shutdown()
"""


def test_on_three_nodes_that_lose_one_with_the_rows_in_a_store(isolated, inject, monkeypatch, request):  # noqa: F811
    write_nights()
    command(["curate", "rows", "-o", "whole", *OPTIONS]), command("curate rows -o before --where text_words%2=1")
    command("diff before whole -o changes.parquet --max-shrink 100%")
    note_node = f"open({os.path.abspath('node')!r}, 'w').write(os.environ['NODE']); time.sleep(100)"
    inject(MANY_TASKS + killed_once(note_node))
    monkeypatch.setenv("PYTHONPATH", f"{os.environ['PYTHONPATH']}:{request.config.rootpath / 'tests'}")
    isolated(sys.executable, "-c", ON_A_CLUSTER)
    assert len(os.listdir("corpus")) > 1 and table("corpus").to_pylist() == table("whole").to_pylist()
    assert table("changes-on-ray.parquet").to_pylist() == table("changes.parquet").to_pylist()
    command(["curate", "compacted", "-o", "after", *OPTIONS])
    assert table("after").to_pylist() == table("whole").to_pylist()
