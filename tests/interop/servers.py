"""Starts real store servers on loopback, with made-up keys, and ends them again."""

import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager

from storage.buckets import ACCOUNT, ACCOUNT_KEY, KEY, SECRET

CEPH_PROGRAMS = ("ceph", "ceph-mon", "ceph-osd", "monmaptool", "radosgw", "radosgw-admin")
# Arrow leaves a download open while it makes other requests, which the emulator would never get to.
_THREADED_GCS = """
import http.server, runpy
http.server.HTTPServer = http.server.ThreadingHTTPServer
runpy.run_module("gcp_storage_emulator", run_name="__main__")
"""
_CEPH_CONFIG = """
[global]
fsid = {cluster}
mon host = v2:127.0.0.1:{monitor}
public addr = 127.0.0.1
cluster addr = 127.0.0.1
ms bind msgr1 = false
auth cluster required = none
auth service required = none
auth client required = none
ms mon client mode = crc
run dir = {folder}
crash dir = {folder}
admin socket =
log file = {folder}/$name.log
mon cluster log file = {folder}/cluster.log
mon data = {folder}/mon
mon data avail crit = 0
osd data = {folder}/osd
osd pool default size = 1
osd pool default pg num = 4
osd pool default pgp num = 4
osd crush chooseleaf type = 0
osd memory target = 1G
bluestore block size = 20G
rgw data = {folder}/rgw
rgw frontends = beast endpoint=127.0.0.1:{port}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(words, log, port=None, **settings):
    with open(log, "w") as file, subprocess.Popen(words, stdout=file, stderr=file, **settings) as process:
        try:
            deadline = time.monotonic() + 300
            while port and not _is_listening(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield
        finally:
            process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def ceph(folder):
    """Ceph's S3 gateway, on a cluster of one monitor and one disk, which is a sparse file. Gives its port."""
    cluster, monitor, port = uuid.uuid4(), free_port(), free_port()
    (config := folder / "ceph.conf").write_text(
        _CEPH_CONFIG.format(cluster=cluster, monitor=monitor, port=port, folder=folder)
    )
    (folder / "osd").mkdir()

    def call(*words):
        result = subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, result.stderr

    def daemon(program, *words, port=None):
        return serving([program, "-f", "-c", config, *words], folder / f"{program}.out", port)

    call("monmaptool", "--create", "--fsid", cluster, "--addv", "a", f"[v2:127.0.0.1:{monitor}]", folder / "map")
    call("ceph-mon", "-c", config, "-i", "a", "--mkfs", "--monmap", folder / "map")
    with ExitStack() as stack:
        stack.enter_context(daemon("ceph-mon", "-i", "a", port=monitor))
        call("ceph", "-c", config, "osd", "new", disk := uuid.uuid4())
        call("ceph-osd", "-c", config, "-i", "0", "--mkfs", "--osd-uuid", disk)
        stack.enter_context(daemon("ceph-osd", "-i", "0"))
        user = ["--uid=test", "--display-name=test", f"--access-key={KEY}", f"--secret={SECRET}"]
        call("radosgw-admin", "-c", config, "user", "create", *user)
        stack.enter_context(daemon("radosgw", port=port))
        yield port


@contextmanager
def azurite(program, folder, environment):
    """Microsoft's emulator of a flat Blob Storage account. Gives its port."""
    port = free_port()
    words = [program, "--blobHost", "127.0.0.1", "--blobPort", str(port), "--location", folder]
    words += ["--silent", "--disableTelemetry", "--skipApiVersionCheck"]
    with serving(words, folder / "log", port, env=environment | {"AZURITE_ACCOUNTS": f"{ACCOUNT}:{ACCOUNT_KEY}"}):
        yield port


@contextmanager
def gcs_emulator(folder):
    port = free_port()
    words = [sys.executable, "-c", _THREADED_GCS, "start", "--host=127.0.0.1", f"--port={port}", "--in-memory"]
    with serving(words, folder / "log", port, cwd=folder):
        yield port
