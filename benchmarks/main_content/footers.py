"""How often a page's main content changes when a line is added to its footer, as a date is every night."""

import argparse
import re
from pathlib import Path

import pyarrow.parquet as pq
from htmlmill.text.converter import TextConverter

import htmlmill
from htmlmill.text.main import shipped_model

LINES = (
    b"<p>Last updated 2031-03-14 09:26:53 UTC</p>",
    b'<div><a href="/accessibility">Accessibility statement</a></div>',
    b"<p>Our offices are closed on public holidays, and letters are answered on the next working day.</p>",
)
_FOOTER_START = re.compile(rb"""<footer\b[^>]*>|<div\b[^>]*\b(?:id|class)=["']?footer["' >][^>]*(?<!>)>""", re.I)
_BODY_END = re.compile(rb"</body", re.I)


def with_line(utf8: bytes, line: bytes) -> bytes:
    """The line goes into the page's last footer. A page without one gets one."""
    if footers := list(_FOOTER_START.finditer(utf8)):
        place = footers[-1].end()
    else:
        place = max((match.start() for match in _BODY_END.finditer(utf8)), default=len(utf8))
        line = b'<div class="footer">%s</div>' % line
    return utf8[:place] + line + utf8[place:]


def changes(engine: TextConverter, utf8: bytes) -> list[bool]:
    """For each of the lines, whether it changes the kept text. A page without any text is not counted."""
    before, *after = (engine.text_of(page) for page in (utf8, *(with_line(utf8, line) for line in LINES)))
    return [text != before for text in after] if before else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", type=Path, help="Parquet files with an html column")
    engine = TextConverter(markdown=False, links=False, images=False, model=shipped_model())
    for corpus in parser.parse_args().corpora:
        pages = pq.read_table(corpus, columns=["html"])["html"].to_pylist()
        results = [result for page in pages if (result := changes(engine, htmlmill.decode(page).utf8))]
        shares = ", ".join(f"{sum(changed) / len(results):.2%}" for changed in zip(*results, strict=True))
        print(f"{corpus.stem}: a date, a link and a sentence change {shares} of {len(results)} pages")


if __name__ == "__main__":
    main()
