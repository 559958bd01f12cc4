"""Time and output on pages made to hurt, at 1 and 10 MB. Ten times the input should cost about ten times as much."""

from collections.abc import Callable
from functools import partial

from timing import race

import htmlmill

SETTINGS = ({}, {"format": "markdown"}, {"content": "main"})


def repeat(piece: str, start: str = "") -> Callable[[int], str]:
    return lambda size: start + piece * (size // len(piece))


PAGES: dict[str, Callable[[int], str]] = {
    "nested divs": repeat("<div>a"),
    "nested lists": repeat("<ul><li>a"),
    "nested quotes": repeat("<blockquote>a"),
    "nested tables": repeat("<table><tr><td>a"),
    "unclosed <p><font>": repeat("<p><font>a"),
    "stray end tags": lambda size: "<span><x-y>" * (size // 40) + "</b></li></x-z></p>a" * (size // 28),
    "misnested <b>": lambda size: "<b>" * (size // 16) + "<div>a" * (size // 16) + "</b>" * (size // 16),
    "an attribute every 10 bytes": lambda size: f"<p {' '.join(f'a{n:06}=1' for n in range(size // 10))}>a",
    "huge colspan": repeat("<tr><td colspan=999999999 rowspan=65534>a<td>b", "<table>"),
    "unclosed comment": repeat("- -> ", "a<!--"),
    "a run of &": repeat("&"),
    "a run of <": repeat("<"),
    "self-closed scripts": repeat("<script/>a<title/>"),
    "emphasis on one line": repeat("<b>a.</b>b<i>.c</i>"),
}


def measure_growth(rounds: int) -> None:
    print(f"\n{'From 1 MB to 10 MB':30}{'seconds at 10 MB':>18}{'time':>8}{'output':>8}   (text, markdown and main)")
    for name, make in PAGES.items():
        pages = {"small": make(1_000_000).encode(), "large": make(10_000_000).encode()}
        seconds = race({size: partial(_text_length, page) for size, page in pages.items()}, rounds)
        growth = _text_length(pages["large"]) / _text_length(pages["small"])
        print(f"  {name:28}{seconds['large']:18.3f}{seconds['large'] / seconds['small']:7.1f}x{growth:7.1f}x")


def _text_length(page: bytes) -> int:
    return sum(len(htmlmill.convert(page, no_html=True, **settings).text) for settings in SETTINGS)
