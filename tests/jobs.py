"""What the tests of the job share: making inputs, running the command and reading what it wrote."""

import io
import json
import os
import quopri
import subprocess
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import fork_server
import htmlmill

COMMAND = [sys.executable, "-m", "htmlmill"]
SMALL = {"shard_bytes": "100KB"}  # About six small files to a shard.


def command(line, status=0, traceback=False, **settings):
    words = line.split() if isinstance(line, str) else list(map(str, line))
    if settings.keys() <= {"cwd"} and fork_server.can_run(words):
        result = fork_server.run(words, timeout=120, **settings)
    else:
        result = subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=120, **settings)
    assert ("Traceback" in result.stderr) == traceback, result.stderr
    assert status is None or result.returncode == status, result.stderr
    return result


def start(line, **settings):
    return subprocess.Popen([*COMMAND, *line.split()], stderr=subprocess.PIPE, text=True, **settings)


def run(inputs="in", output="out", **options):
    """A worker takes thirty times as long to start as a small job to run. So there is one only if the test asks for
    `workers`, or injects a fault into new processes.
    """
    needs_workers = options.keys() & {"workers", "page_timeout"} or fork_server.injected_code()
    defaults = {"executor": "local" if needs_workers else "inline", "workers": 1, "quiet": True}
    return htmlmill.run(inputs, output, **defaults | options)


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def write_pages(folder="in", count=40, word="page"):
    """Returns their texts."""
    for number in range(count):
        write(f"{folder}/{number:03}.html", f"<p>{word} {number}</p>")
    return sorted(f"{word} {number}" for number in range(count))


def write_table(path, columns, **settings):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(pa.table(columns), path, **settings)


def write_rows(path, count=30, word="row", **settings):
    """A Parquet file of 10 KB pages. Returns their texts."""
    pages = [f"<p>{word} {number}</p><!--{'x' * 10_000}-->".encode() for number in range(count)]
    write_table(path, {"html": pages}, **{"row_group_size": 10} | settings)
    return sorted(f"{word} {number}" for number in range(count))


def json_lines(*objects):
    return "".join(f"{json.dumps(item)}\n" for item in objects).encode()


def warc_record(body, *http_headers, number=0, kind="response", url=None, status="200 OK", extra=""):
    http_headers = http_headers or ("Content-Type: text/html",)
    block = "\r\n".join([f"HTTP/1.1 {status}", *http_headers, "", ""]).encode() + body
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Record-ID: <urn:example:{number}>\r\n"
        f"WARC-Date: 2024-05-06T07:08:09Z\r\nWARC-Target-URI: {url or f'https://example.org/{number}'}\r\n{extra}"
        f"Content-Type: application/http; msgtype={kind}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def tar_of(members, mode="w"):
    """`members` has each name's bytes, or is a list of such pairs."""
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode=mode) as archive:
        for name, data in members.items() if isinstance(members, dict) else members:
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return file.getvalue()


def zip_of(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def mhtml_of(page, url="https://example.org/a", date="Mon, 6 May 2024 09:08:09 +0200"):
    """As Chromium writes it, with a frame after the page."""
    part = "------B----\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
    head = (
        f"From: <Saved by Blink>\r\nSnapshot-Content-Location: {url}\r\nDate: {date}\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/related;\r\n\ttype="text/html";\r\n\tboundary="----B----"\r\n\r\n\r\n'
        f"{part}Content-Location: {url}\r\n\r\n"
    )
    body = quopri.encodestring(page).replace(b"\n", b"\r\n")
    return head.encode() + body + f"\r\n{part}\r\n<p>a frame\r\n------B------\r\n".encode()


def table(output="out"):
    return pq.read_table(output, page_checksum_verification=True, use_threads=False)


def rows(output="out"):
    return sorted(table(output).to_pylist(), key=lambda row: str(row["id"]))


def column(name, output="out"):
    """In the order of the input, if that is one file."""
    return table(output)[name].to_pylist()


def texts(output="out"):
    return sorted(filter(None, column("text", output)))


def snapshot(output="out"):
    """Differs if any file was written."""
    paths = Path(output).iterdir() if Path(output).is_dir() else [Path(output)]
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in paths}


def assert_complete(output="out"):
    others = [name for name in os.listdir(output) if not (name.startswith("part-") and name.endswith(".parquet"))]
    assert others == ["_SUCCESS"]
    assert not os.path.getsize(f"{output}/_SUCCESS")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result
