"""What the README and the manual show is so."""

import gzip
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

import htmlmill
from htmlmill.rows.columns import COLUMNS
from htmlmill.sources.reader import FORMATS, Format
from jobs import column, command, run, texts, write

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def block(language):
    return re.search(rf"```{language}\n(.*?)\n```", (ROOT / "README.md").read_text(), re.DOTALL)[1]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_readme_s_page_turns_into_what_it_says(tmp_path, monkeypatch):
    assert htmlmill.convert(block("html"), content="main", format="markdown").text == block("markdown")
    monkeypatch.chdir(tmp_path)
    Path("page.html").write_text(block("html"))
    *steps, last = block("python").splitlines()
    names = {}
    exec("\n".join(steps), names)
    expression, shown = last.split("#")
    assert eval(expression, names) == eval(shown)


@pytest.fixture
def clone(here):
    """Stands for a clone in which `make run` has worked."""
    (here / "examples").symlink_to(ROOT / "examples")
    (here / ".venv/bin").mkdir(parents=True)
    (here / ".venv/bin/activate").write_text(f"PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH")
    return here


def shell(script):
    script = f"unset MAKEFLAGS MAKELEVEL\n{script}"
    done = subprocess.run(["sh", "-ec", script], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_readme_s_first_commands_give_a_corpus(clone):
    assert "12 pages from 12 rows" in shell(block("sh").partition("\n")[2])


@pytest.mark.parametrize("guide", ["search", "pretraining"])
def test_a_guide_runs_from_top_to_bottom_and_prints_what_it_shows(guide, clone):
    script, shown = [], []
    blocks = re.findall(r"(.*?)```(\w+)\n(.*?)```", (ROOT / f"docs/{guide}.md").read_text(), re.DOTALL)
    for before, language, body in blocks:
        if language == "console":
            script += [line[2:] for line in body.splitlines() if line.startswith("$ ")]
            shown += [line for line in body.splitlines() if not line.startswith("$ ")]
        else:
            name = re.search(r"Save this as `(.*?)`", before)[1]
            script.append(f"printf %s {shlex.quote(body)} > {name}")
    printed = shell("\n".join(script)).replace(str(clone / "out" / guide), "…")
    seconds = re.compile(r"[\d.]+ s\)")
    assert seconds.sub("", printed).splitlines() == [seconds.sub("", line) for line in shown]


def test_a_derived_column_is_added_as_the_architecture_says(here):
    recipes = (ROOT / "docs/architecture.md").read_text()
    field = re.search(r"## Adding a column.*?```python\n *(.*?)\n", recipes, re.DOTALL)[1]
    package, unwanted = Path(htmlmill.__file__).parent, shutil.ignore_patterns("columns.py", "__pycache__")
    shutil.copytree(package, "htmlmill", copy_function=os.symlink, ignore=unwanted)
    for original in package.rglob("columns.py"):
        source = original.read_text().replace("    byline: str", f"    {field}\n    byline: str")
        Path("htmlmill", original.relative_to(package)).write_text(source)
    write("in/a.html", "<p>Mühle"), write("in/b.html", "%PDF-1.7")
    command("run in -o out --max-failed 1")  # Python finds the package in the current folder first.
    assert column("text_bytes") == [6, None]
    assert json.loads(command("show in/a.html --json").stdout)["text_bytes"] == 6


def test_a_format_is_added_as_the_architecture_says(here, monkeypatch):
    source = re.search(r"## Adding a format.*?```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text(), re.S)[
        1
    ]
    exec(source, vars(module := ModuleType("htmlmill.sources.formats.lines")))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    monkeypatch.setitem(FORMATS, "lines", Format("lines", "lines", signatures=(b"https://",)))
    write("in/a", "https://a.example/ <p>One\n"), write("in/b", gzip.compress(b"https://b.example/ <p>Two"))
    assert run(["in/a", "in/b"]).exit_status == 0 and texts() == ["One", "Two"]


def test_every_column_is_described_once():
    table = (ROOT / "docs/columns.md").read_text().partition("\n## ")[0]
    described = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    assert sorted(described) == sorted([*COLUMNS, "id", "source"])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    text = re.sub(r"(`+).*?\1", "", prose(page))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
