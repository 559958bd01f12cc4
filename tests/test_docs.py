"""What the README and the manual show is so."""

import re
from pathlib import Path

import pytest

import htmlmill

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(`+).*?\1", "", prose(page))
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", text):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
