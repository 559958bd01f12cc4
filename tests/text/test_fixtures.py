"""NAME.html must give NAME.txt and NAME.md, with each engine."""

from pathlib import Path

import pytest

import htmlmill

FIXTURES = Path(__file__).parents[1] / "fixtures" / "text"
FORMATS = {".txt": "text", ".md": "markdown"}


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize("name", sorted(path.name for path in FIXTURES.iterdir() if path.suffix in FORMATS))
def test_pair(name, engine):
    expected = FIXTURES / name
    html = expected.with_suffix(".html").read_bytes()
    page = htmlmill.convert(html, format=FORMATS[expected.suffix], engine=engine)
    assert page.text + "\n" == expected.read_text(encoding="utf-8")


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_other_line_ends_give_the_same_text(line_end, engine):
    for path in FIXTURES.glob("*.html"):
        html = b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", line_end)
        expected = path.with_suffix(".txt").read_text(encoding="utf-8")
        assert htmlmill.convert(html, engine=engine).text + "\n" == expected
