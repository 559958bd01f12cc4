"""Real Spark and real stores. `make test-interop` runs these in a network namespace that has only loopback."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from interop import servers
from isolation import is_isolated
from storage.buckets import clear_environment

pytest.register_assert_rewrite("storage.scenarios")


@pytest.fixture(scope="session", autouse=True)
def loopback_only():
    """Whatever a test starts shares its namespace, so it can reach the other servers and nothing else."""
    if not is_isolated():
        pytest.skip("needs a network namespace with only loopback; run `make test-interop`")
    with pytest.MonkeyPatch.context() as monkeypatch:
        clear_environment(monkeypatch)
        yield


@pytest.fixture(scope="session")
def ceph_port():
    if missing := [name for name in servers.CEPH_PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"needs Ceph's {missing[0]}; on Debian: apt install radosgw ceph-mon ceph-osd")
    with tempfile.TemporaryDirectory() as folder, servers.ceph(Path(folder)) as port:
        yield port


@pytest.fixture(scope="session")
def azurite_port(pytestconfig, tmp_path_factory):
    if not (program := pytestconfig.rootpath / ".venv/azurite/node_modules/.bin/azurite-blob").exists():
        pytest.skip("needs Azurite, which `make test-interop` installs if there is npm")
    with servers.azurite(program, tmp_path_factory.mktemp("azurite"), dict(os.environ)) as port:
        yield port


@pytest.fixture(scope="session")
def gcs_port(tmp_path_factory):
    pytest.importorskip("gcp_storage_emulator")
    with servers.gcs_emulator(tmp_path_factory.mktemp("gcs")) as port:
        yield port


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """One session for all tests. Give it absolute paths."""
    sql = pytest.importorskip("pyspark.sql")
    if not shutil.which("java") and not os.environ.get("JAVA_HOME"):
        pytest.skip("Spark needs Java 17 or later")
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.warehouse.dir": str(tmp_path_factory.mktemp("warehouse")),
    }
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        monkeypatch.setenv("SPARK_LOCAL_HOSTNAME", "localhost")
        monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
        with sql.SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
            yield session
