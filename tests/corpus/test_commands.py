"""The ways in: flags, config files, Python and make."""

import json
import os
import pty
import shlex
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

import htmlmill
from corpus.nights import crawl, fetch, pages
from htmlmill.options import COMMANDS, names_of
from jobs import COMMAND, command, snapshot, table, texts, write

pytestmark = pytest.mark.usefixtures("here")
ROOT = Path(__file__).parents[2]


def python(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def test_the_summary_accounts_for_every_row():
    crawl(*pages(3), fetch("0", status=503, day=2), fetch("copy", "page 1"))
    result = command("curate rows -o corpus --json")
    assert result.stderr.splitlines()[1:] == [
        "  dropped: duplicate 1, http_error 1",
        "  last good row kept: 1 page whose newest failed",
    ]
    summary = json.loads(result.stdout)
    assert (summary["rows_in"], summary["rows_out"], summary["exit_status"]) == (5, 3, 0)
    result = command("curate rows -o corpus --quiet")
    assert result.stdout == result.stderr == ""


def test_one_config_serves_both_commands_and_curates_keys_redo_no_rows():
    crawl(*pages(3), content="main")
    before = snapshot("rows")
    write("c.toml", 'content = "main"\nwhere = "text <> \'page 0\'"\nduplicates = "near"\ndropped = "d.parquet"')
    command("run crawl/night.jsonl -o rows --config c.toml")
    assert snapshot("rows").keys() == before.keys()
    command("curate rows -o corpus --config c.toml")
    assert texts("corpus") == ["page 1", "page 2"] and len(table("d.parquet")) == 1
    assert (
        htmlmill.curate(Path("rows"), "corpus", config="c.toml", where="true", dropped=Path("d.parquet")).rows_out == 3
    )
    with pytest.raises(htmlmill.UsageError, match="option of `curate`"):
        htmlmill.run("crawl", "other", languages="en")


@pytest.mark.parametrize("word", ["curate", "compact", "chunk", "diff"])
def test_every_option_has_its_flag_and_its_line_in_the_manual(word):
    names = names_of(COMMANDS[word])
    usage, manual = command(f"{word} --help").stdout.replace(",", " "), (ROOT / "docs" / "options.md").read_text()
    flags = {name: "step" if name == "steps" else name.replace("_", "-") for name in names if name != "thresholds"}
    assert [flag for flag in flags.values() if f"--{flag} " not in usage] == []
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_no_module_hides_a_function():
    code = "import htmlmill.corpus.engine.rows as rows, htmlmill.corpus.curate, pickle\nfrom htmlmill import curate\n"
    code += "print(curate is htmlmill.curate is pickle.loads(pickle.dumps(curate)), curate.__name__, rows.REASON.name)"
    assert python(code) == "True curate reason\n"


def test_only_curate_and_diff_import_duckdb():
    write("a.html", "<p>a")
    calls = "c.main(['show', 'a.html']); c.main(['run', 'a.html', '-o', 'out', '--executor', 'inline', '--quiet'])"
    assert python(f"import sys, htmlmill.cli as c; {calls}; print('duckdb' in sys.modules)") == "a\nFalse\n"


def test_a_terminal_sees_each_step():
    crawl(*pages(3))
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    subprocess.run([*COMMAND, "curate", "rows", "-o", "corpus", "--duplicates", "near"], stderr=theirs, check=True)
    os.close(theirs)
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        shown = terminal.read(4096)
    assert all(part in shown for part in (b"reading:", b"finding similar texts", b"writing corpus:", b"%|"))


def test_make_corpus():
    os.symlink(ROOT / "examples", "examples")
    recipe = subprocess.check_output(["make", "-sn", "-C", ROOT, "-o", ".venv/built", "corpus"], text=True)
    recipe = recipe.replace(".venv/bin/htmlmill", ".venv/bin/python -m htmlmill")
    recipe = recipe.replace(".venv/bin/python", shlex.quote(sys.executable))
    shown = subprocess.check_output(["sh", "-ec", recipe], text=True)
    assert [line.split()[:2] for line in shown.splitlines()] == [
        ["changed", "https://harbour.example/guides/mooring"],
        ["changed", "https://harbour.example/tides"],
        ["added", "https://harbour.example/news/dredging"],
        ["deleted", "https://harbour.example/regatta"],
    ]
