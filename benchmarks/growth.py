"""Time and output on pages made to hurt, at 0.3 and 3 MB. Ten times the input should cost about ten times as much."""

from collections.abc import Callable
from functools import partial

from timing import race

import htmlmill

SETTINGS = ({}, {"format": "markdown"}, {"content": "main"}, {"drop": ".ad, div > b ~ i"})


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
    "words across tags": repeat("<span class=a>Ab</span><a href=#>c</a>"),
    "nested folds": repeat("<div class=collapse hidden>a <a href=#>b</a>"),
    "nested duplicates": repeat("<p class=mobile>tide</p><div class=desktop><p>tide</p>"),
    "nested gutters": lambda size: "<div class=gutter>1" * (size // 40) + "<br>1" * (size // 10) + "<pre>a",
    "nested numbered cells": lambda size: "<table><td>1<br>" * (size // 26) + "2</table>" * (size // 26),
    "blank lines of code": repeat("<div class=cm-line></div>", "<div class=cm-line>a</div>"),
    "streamed segments": lambda size: "".join(
        f'<div hidden id="S:{n}">a<template id="P:{n + 1}"></template></div>' for n in range(size // 64)
    ),
    "nested shadow roots": repeat("<x-y><template shadowrootmode=open><slot></slot></template>a"),
    "nested comments": repeat("<div class=comment><b class=author>Ann</b><p>A remark, and a long one at that."),
    "nested posts": repeat(
        "<div class=post itemtype=https://schema.org/Comment><a class=username href=/u/ann>Ann</a>"
        "<div class=message itemprop=text><p>A remark, and a long one at that, which goes on and on.</p>",
        "<h1>Topic</h1>",
    ),
    "nested footers": repeat("<div class=has-footer><div class=site-footer><h1>a</h1><nav class=related><h2>1 comment"),
    "terms of a manual": repeat("<dl><dt><a href=#a>a()</a><dd><pre>a</pre></dl>"),
    "unclosed TeX": repeat(r"\( \[ $a \begin{b} c~"),
    "nested permalinks": repeat("<span class=headerlink><i class=material-icons>star</i><b class=old-price>$1</b>"),
    "nested hidden labels": repeat("<span aria-hidden=true><i class=sr-only>ab</i>ab"),
    "drawn formulas": repeat("<div><span class=MathJax>a</span><script type=math/tex>a</script>"),
    "nested invisible text": repeat("<div style=visibility:hidden>a<b style=visibility:visible>b"),
    "headlines and dates": repeat("<article><h1>Not found</h1><time class=author>1 May 2020</time>"),
    "empty elements": lambda size: "<title>404</title>a" + "<i class=a hidden></i><main><h1></h1>" * (size // 37),
    "nested fractions": repeat("<mfrac><mi>a</mi><mrow><mo>(</mo>", "<math>"),
    "a long formula": repeat(
        "<mo>(</mo><mfrac><mi>α</mi><mn>2</mn></mfrac><msup><mi>a</mi><mo>′</mo></msup>", "<math>"
    ),
    "tabs with no panels": repeat("<p><a role=tab href=#a1>a</a><a role=tab href=#a2>b</a><i id=c>c</i>"),
    "nested tabs": repeat("<div class=tabs><label for=a>a</label><label for=b>b</label><div>c</div><div>"),
    "a row of labels": repeat("<label for=tab>a</label><i></i>"),
    "buttons in a heading": repeat("a<button>Copy</button><wbr>", "<h1>"),
    "labelled listings": repeat("<div class=language-c><span class=lang>c</span><pre>a</pre>"),
    "Word's items": repeat("<div style='mso-list:l0 level2'><span style=mso-list:Ignore>iv.</span>a"),
    "flat lists": repeat("<ul class=lst-kix_a-0><li>a</ul><ol class=lst-kix_a-1><li>b</ol>"),
    "bold lines": repeat(f"<div><p><b>Tide</b></p>{'rope ' * 20}"),
    "signs in cells": repeat("<table><tr><td>$<td>(1<td>)<td>2<td>%</table>"),
    "nested macros": repeat('<ac:macro ac:name="code"><ac:parameter ac:name="title">a<![CDATA[b]]><ac:link a="'),
    "mojibake": repeat("cafÃ© IRMÃ” ö"),
}


def measure_growth(rounds: int) -> None:
    print(f"\n{'From 0.3 MB to 3 MB':30}{'seconds at 3 MB':>18}{'time':>8}{'output':>8}   (four settings together)")
    for name, make in PAGES.items():
        pages = {"small": make(300_000).encode(), "large": make(3_000_000).encode()}
        seconds = race({size: partial(_text_length, page) for size, page in pages.items()}, rounds)
        growth = _text_length(pages["large"]) / _text_length(pages["small"])
        print(f"  {name:28}{seconds['large']:18.3f}{seconds['large'] / seconds['small']:7.1f}x{growth:7.1f}x")


def _text_length(page: bytes) -> int:
    return sum(len(htmlmill.convert(page, no_html=True, **settings).text) for settings in SETTINGS)
