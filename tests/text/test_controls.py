"""Permalinks, icons, doubled markers and twins."""

import re

import pytest

GOES = {
    "MkDocs": ("<h2>Tides<a class=headerlink href=#t>&para;</a></h2>", "Tides"),
    "VuePress": ("<h2><a class=header-anchor href=#t>#</a> Tides</h2>", "Tides"),
    "unnamed permalink": ("<h2>Tides <a href='/page#t'>🔗</a></h2>", "Tides"),
    "rustdoc": ("<section><a href=#m class=anchor>§</a><h4>Tides</h4></section>", "Tides"),
    "Doxygen": ("<h2><span class=permalink><a href=#a>&#9670;&nbsp;</a></span>Tides</h2>", "Tides"),
    "sign in a linked heading": ("<h2><a href=#t>Tides<span class=hash>#</span></a></h2>", "Tides"),
    "Starlight": (
        "<h2>Tides</h2><a class=sl-anchor-link href=#t><span class=sr-only>Section titled Tides</span></a>",
        "Tides",
    ),
    "a heading's buttons": ("<h2>Tides <button>Listen</button><a role=button>Print</a></h2>", "Tides"),
    "a button before the title": ("<h2><button>Copy link</button>Tides<a class=hash href=#t>#</a></h2>", "Tides"),
    "a section's toggle": ("<h2>Tides <button aria-expanded=true>Hide</button></h2>", "Tides"),
    "MediaWiki": ("<h2>Tides<span class=mw-editsection>[<a href=/e>edit</a>]</span></h2>", "Tides"),
    "Material Symbols": ("<button><span class=material-symbols-outlined>\n  search\n</span>Find</button>", "Find"),
    "Angular": ("Ring<mat-icon>phone</mat-icon>us", "Ring us"),
    "MUI": ("<span class='MuiIcon-root notranslate'>3d_rotation</span> Turn", "Turn"),
    "ligature by style": ("<span style=\"font-family:'Material Icons'\">home</span> Start", "Start"),
    "ligature by shape": ("<i class=icon>arrow_back</i> Back", "Back"),
    "glyphs": ("&#xf095; Ring &#xf005;&#xf005; us <i>&#xF0041;</i>", "Ring us"),
    "numbers": ("<ol><li>1. Row<li><b>2)</b> Rest<li>(3) Moor</ol>", "1. Row\n2. Rest\n3. Moor"),
    "step badges": ("<ol><li><span class=step>1</span>Row<li><div>2</div><p>Rest</ol>", "1. Row\n2. Rest"),
    "bullets": ("<ul><li>• Row<li><span class=ltx_tag>•</span><p>Rest</ul>", "* Row\n* Rest"),
    "dashes": ("<ul><li>- Row<li>- Rest</ul>", "* Row\n* Rest"),
    "Word's bullet": ("<ul><li><span style='mso-list:Ignore'>o&nbsp;</span>Row</ul>", "* Row"),
    "Tailwind twin": ("<span class='hidden sm:inline'>Sign in</span><span class=sm:hidden>Sign in</span>", "Sign in"),
    "Elementor twin": (
        "<div class=elementor-hidden-mobile><p>High<p>tide</div>"
        "<div class=elementor-hidden-desktop><p>High<p>tide</div>",
        "High\n\ntide",
    ),
    "three sizes": ("<p class=desktop>High tide<p class=tablet>High tide<p class=mobile>High tide", "High tide"),
    "marquee": ("<div>High tide</div>" + "<div aria-hidden=true>High tide</div>" * 2, "High tide"),
    "own text": ("<a href=/>Home <span class=visually-hidden>Home</span></a>", "Home"),
    "split price": (
        "<span class=a-offscreen>$19.99</span><span aria-hidden=true>$<b>19</b><sup>99</sup></span>",
        "$19.99",
    ),
    "longer for screen readers": ("<span aria-hidden=true>12</span><span class=sr-only>12 votes</span>", "12 votes"),
    "WooCommerce": (
        "<del aria-hidden=true>$48</del> <span class=screen-reader-text>Original price was: $48.</span>"
        "<ins aria-hidden=true>$36</ins><span class=screen-reader-text>Current price is: $36.</span>",
        "~~$48~~ $36",
    ),
}
STAYS = {
    "linked heading": ("<h2><a class=header-anchor href=#t>Tides</a></h2>", "Tides"),
    "section sign": ("<p>See <a href=#s4>§</a> 4 and <a href=#num>#</a>.", "See § 4 and #."),
    "footnote in a heading": ("<h2>Tides<a href=#n>*</a></h2>", "Tides*"),
    "skip link": ("<a href=#main><span class=sr-only>Skip to content</span></a>", "Skip to content"),
    "icon with a caption": ("<a class=icon-twitter href=/t>twitter</a> <span class=material>oak</span>", "twitter oak"),
    "name in prose": ("<span class=name>arrow_back</span>", "arrow_back"),
    "private character in a word": ("吉&#xe000;田 &#xe001;&#xe002;", "吉\ue000田 \ue001\ue002"),
    "private character in code": ("<pre>&#xe0b0; main</pre>", "\ue0b0 main"),
    "dates": ("<ol><li>1. Mai<li>3. Oktober</ol>", "1. 1. Mai\n2. 3. Oktober"),
    "amounts": ("<ol><li>1 egg<li>2 cups<li>3.5 oz</ol>", "1. 1 egg\n2. 2 cups\n3. 3.5 oz"),
    "pager": ("<ol><li><a href=?1>1</a><li><a href=?2>2</a></ol>", "1. 1\n2. 2"),
    "minus": ("<ul><li>- 5 at night<li>- 2 by day</ul>", "* - 5 at night\n* - 2 by day"),
    "refrain": ("<p class=a>Heave away<p class=b>Heave away", "Heave away\n\nHeave away"),
    "cells": ("<table><tr><td class=d-none>Yes<td class=d-md-none>Yes</table>", "Yes\tYes"),
    "different texts": ("<p class=desktop>Click here<p class=mobile>Touch here", "Click here\n\nTouch here"),
    "different numbers": ("<p class=desktop>Take 1.5 kg<p class=mobile>Take 15 kg", "Take 1.5 kg\n\nTake 15 kg"),
    "only for screen readers": ("<span aria-hidden=true>×</span><span class=sr-only>Close</span>", "× Close"),
    "doubled letter": ("<span aria-hidden=true>l</span><span class=c>l</span>", "ll"),
}


@pytest.mark.parametrize("name", GOES)
def test_controls_go(name, text, markdown):
    html, expected = GOES[name]
    assert text(html) == expected
    assert markdown(html, links=False).lstrip("# ") == expected


@pytest.mark.parametrize("name", STAYS)
def test_what_only_looks_like_a_control_stays(name, text):
    assert text(STAYS[name][0]) == STAYS[name][1]


def test_the_twin_with_the_link_stays(markdown):
    assert markdown("<span class=sr-only>High tide</span><a href=/a>High tide</a>") == "[High tide](/a)"


@pytest.mark.parametrize(
    "heading",
    [
        "1. <button>High tide</button>",
        "Step <button aria-expanded=false>Copy the chart</button>",
        "Tides in <button aria-haspopup=listbox>Hull</button>",
        "Rope, <button>20 m</button>",
        "The <button>neap</button> tide",
        "FAQ <button>When is it?</button>",
    ],
)
def test_a_button_that_is_part_of_the_title_stays(text, heading):
    assert text(f"<h2>{heading}</h2>") == re.sub("<.*?>", "", heading)
