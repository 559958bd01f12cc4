import json
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from htmlmill.options import FIELDS
from jobs import COMMAND, command, rows, texts, write, write_pages, write_table

pytestmark = pytest.mark.usefixtures("here")


def test_the_summary_goes_to_standard_error_and_json_to_standard_output():
    write_pages(count=3)
    result = command("run in -o out")
    assert result.stdout == "" and "status: ok 3" in result.stderr and "utf8 3" in result.stderr
    assert "%|" not in result.stderr  # No bar in a log.
    result = command("run in -o out --json --quiet")
    summary = json.loads(result.stdout)
    assert result.stderr == ""
    assert (summary["rows"], summary["converted"], summary["status"], summary["exit_status"]) == (3, 0, {"ok": 3}, 0)


def test_a_terminal_gets_a_bar_with_rate_and_time_left():
    write_pages(count=3)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    subprocess.run([*COMMAND, "run", "in", "-o", "out"], stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while chunk := terminal.read(4096):
            shown += chunk
    assert b"%|" in shown and b"B/s]" in shown and b"<" in shown


def test_flags_beat_the_config_and_inputs_may_follow_them():
    write("a.html", "<h1>a</h1>")
    write("b.html", "<h1>b</h1>")
    write("c.toml", '\ufeffformat = "markdown"\r\nno-html = true\r\nworkers = 1\r\n')
    command("run a.html -o out --config c.toml --html b.html")
    assert texts() == ["# a", "# b"] and rows()[0]["html_content"] == "<h1>a</h1>"


def test_a_daemon_may_start_the_job_with_its_standard_streams_closed():
    expected = write_pages(count=2)
    subprocess.run([*COMMAND, "run", "in", "-o", "out"], preexec_fn=lambda: os.closerange(0, 3), check=True)
    assert texts() == expected


def test_every_option_has_its_flag():
    usage = command("run --help").stdout
    assert [name for name in FIELDS if f"--{name.replace('_', '-')} " not in usage.replace(",", " ")] == ["domains"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run missing -o out", "missing does not exist"),
        ("run in missing -o out", "missing does not exist"),
        ("run in -o out --preset search", "one of `htmlmill curate`"),
        ("run empty -o out", "no pages in"),
        ("run pictures -o out", "no pages in"),
        ("run no-rows.parquet -o new/out", "no pages in"),
        ("run in/*.htm -o out", "nothing matches"),
        ("run /dev/null -o out", "not a regular file"),
        ("run https://example.org/ -o out", "does not fetch"),
        ("run in -o in", "which htmlmill did not write"),
        ("run in -o in/000.html/out", "cannot"),
        ("run in -o -", "must be a folder or NAME.parquet"),
        ("run in -o pipe", "not a regular file"),
        ("report pipe", "not a regular file"),
        ("run file://in -o out", "no absolute path"),
        ("run in -o out --max-page-bytes 99999999999999999999", "expected a size"),
        ("run in", "-o/--output"),
        ("run in -o out --fromat text", "did you mean '--format'"),
        ("run in -o out --workers 0", "workers: expected a whole number"),
        ("run in -o out --shard 3/3", "I from 0"),
        ("run in -o out --config missing.toml", "cannot read the config"),
        ("show a b", "one argument too many"),
        ("", "run|curate|compact|chunk"),
    ],
)
def test_a_wrong_call_gives_one_line_and_writes_nothing(line, message):
    write_pages(count=1)
    os.mkdir("empty")
    os.mkfifo("pipe")
    write("pictures/logo.png", b"\x89PNG")
    write("pictures/README", "Pictures.")
    write_table("no-rows.parquet", {"html": []})
    before = sorted(os.listdir()), os.listdir("in")
    [error] = command(line, status=2).stderr.splitlines()
    assert message in error
    assert (sorted(os.listdir()), os.listdir("in")) == before


def test_file_names_cannot_steer_the_terminal():
    write("in/\x1b]0;title\x07\n\u202e.parquet", "not Parquet")
    [error] = command("run in -o out --quiet", status=1).stderr.splitlines()
    assert r"\x1b]0;title\x07\n\u202e.parquet" in error


def test_show_starts_without_the_jobs_libraries():
    write("a.html", "<p>a")
    code = "import sys, htmlmill.cli as c; c.main(['show', 'a.html']); print({'pyarrow', 'tqdm'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "a\nset()\n"
