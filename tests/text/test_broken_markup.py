"""Markup as it is in the wild. Unless a name says otherwise, the expected text is what a browser shows."""

from html.entities import html5

import pytest

import htmlmill

BOTH_ENGINES = {
    "bare less-than": ("a <4 b < c <", "a <4 b < c <"),
    "numeric references": ("&#128;&#x41&#0;&#xD800;&#99999999999;&#;&#x", "€A\ufffd\ufffd\ufffd&#;&#x"),
    "bare names": ("&notit; &amp &ampx &nosuch; &", "¬it; & &x &nosuch; &"),
    "NUL": ("wind\0mill", "windmill"),
    "controls cannot reach a terminal": ("a\x1b[2Jb\x07c<pre>d\x1be</pre>", "a [2Jb c\nd e"),
    "short comments": ("a<!-->b<!--->c<!-- x --!>d<!-- -- > -->e", "abcde"),
    "bogus comments": ("<p>a<?php x ?>b<![if IE]>c</ x>d", "abcd"),
    "unclosed comment": ("a<!-- b <p>c", "a"),
    "quoted bracket": ("<p title='>' lang=\">\">a", "a"),
    "unfinished tag": ('a<p title="b>c', "a"),
    "script that writes a script": ("<script><!-- w('<script>x</script>') //--></script>a", "a"),
    "script whose comment never ends": ("<script><!-- x </script >a", "a"),
    "end tag prefix": ("<style></styles>x</STYLE>a", "a"),
    "raw text that shows": ("<xmp><b>&amp;</xmp>", "<b>&amp;"),
    "self-closed script is empty": ("<script src=a /><title/><p>a<script>x</script>", "a"),
    "self-closed script with an end tag": ("<p>a<script src=a />x()</script>b", "ab"),
    "after the end": ("<body>a</body></html><p>b", "a\n\nb"),
    "no body": ("<title>t</title><main>a</main>", "a"),
    "hidden item ends at the next": ("<ul><li hidden><p>x<li>a</ul>", "* a"),
    "hidden paragraph ends at a block": ("<p hidden>x<div>a</div>", "a"),
    "hidden cell ends at the next": ("<table><tr><td hidden>x<td>a</table>", "a"),
    "hidden void element": ("<p>a<embed hidden>b<source hidden>c<wbr hidden>d", "abcd"),
    "first attribute wins": ('<p style="color:red" style="display:none">a', "a"),
    "style with a comment": ('<p style="/* a; */ display: /* b */ none">x</p>a', "a"),
    "style with a reference": ('<p style="display&#58;none">x</p>a', "a"),
    "style with a missing semicolon": ('<p style="display:none color:red">a', "a"),
    "content-visibility": ('<p style="content-visibility:hidden">x<p style="content-visibility:auto">a', "a"),
    "deep nesting": ("<div>" * 5000 + "a<script>x</script><p hidden>x</p><div>b", "a\nb"),
    "unclosed fonts": ("<p><font>a" * 3000, "\n\n".join("a" * 3000)),
    "huge attribute": (f"<p title='{'x' * 12_000_000}'>a<p>b", "a\n\nb"),
    "stray paragraph end": ("a</p>b</br>c", "a\n\nb\nc"),
    "end tag outside its scope": ("<div hidden><table><td></div>x</table></div>a", "a"),
    "inline end tag cannot close a block": ("<span hidden><div></span>x</div></span>a", "a"),
    "misnested formatting keeps the block": ("<b><p>a</b>b</p>c", "ab\n\nc"),
    "misnested formatting stops hiding": ("<b hidden><p>x</b>a", "a"),
    "hidden formatting goes on": ("<p><font hidden>x<p>x</font>a", "a"),
    "hidden formatting ends with its cell": ("<table><td><font hidden>x<td>a</table>b", "a\nb"),
    "link ends at the next link": ("<a hidden>x<a>a", "a"),
    "cells outside a table": ("<td hidden>a<tr>b", "ab"),
    "form in a table": ("<table><form hidden><tr><td>a</table>", "a"),
    "nested form is ignored": ("<form><form hidden>a", "a"),
    "stray text comes before its table": ("<table><tr><td>a<td>b</tr>c</table>", "c\na\tb"),
    "template holds anything": ("<div><template></div><td>x</template>a", "a"),
    "select ends at an input": ("<select><option>a<input>b", "a\nb"),
    "CDATA only in SVG": ("<![CDATA[x]]><svg><text><![CDATA[<a>]]></text></svg>", "<a>"),
    "SVG script may close itself": ("<svg><script/><title/></svg>a<script>x</script>", "a"),
    "frameset": ("<frameset><frame><noframes>x</noframes></frameset>x", ""),
    "late frameset": ("a<frameset>b", "ab"),
    "hidden table left open": ("<table hidden><tr><td>x</td></tr>a<p>b<tr><td>x", "a\n\nb"),
    "hidden paragraph ends at a section": ("<p hidden><span>x<section>a</section>", "a"),
    "item ends what is open in it": ("<ul><li><div hidden>x</li><li>a</ul>", "* a"),
    "ruby with implied ends": ("<ruby>漢<rt>kan<rb>字<rt>ji</ruby>", "漢字"),
    "inline heading": ("Bus X<h2 style=display:inline>14</h2> stops", "Bus X14 stops"),
    "plaintext": ("<p>a<plaintext><b>&amp;", "a\n\n<b>&amp;"),
    "text after a formula": ("<math><mi>a</mi></math><span aria-hidden=true>, b</span>", "a, b"),
    "table that starts with an empty cell": ("<table><tr><th><th>Q1<tr><th>a<td>1</table>", "-\tQ1\na\t1"),
    "numbers stay apart": ("10<sup>2</sup> 2<sup>nd</sup> m<sup>2</sup> <del>$10</del>$8", "10^2 2nd m2 ~~$10~~ $8"),
    "XHTML closes any element": ("<?xml version='1.0'?><div hidden/><p><![CDATA[a<b]]></p>", "a<b"),
    "deep hiding": ("<div hidden>" + "<div>" * 50_000 + "x" + "</div>" * 50_000 + "x</div>a", "a"),
}


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize("name", BOTH_ENGINES)
def test_both_engines(name, engine):
    html, expected = BOTH_ENGINES[name]
    assert htmlmill.convert(html, engine=engine).text == expected


def test_every_named_reference():
    page = htmlmill.convert("<pre>" + "".join(f"[&{name}]" for name in html5))
    assert page.text == "".join(f"[{character}]" for character in html5.values())


@pytest.mark.parametrize("text_format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("", "<ul><li>a"),
        ("", "<blockquote>a"),
        ("", "<dl><dd>a"),
        ("<table><tr>" + "<th>h" * 500, "<tr><td colspan=499><td>a"),
        ("<table><tr>" + "<th rowspan=0>h" * 500, "<tr><td>a"),
        (f"<a href=/{'x' * 5000}>", "a<br>"),
    ],
    ids=["lists", "quotations", "descriptions", "colspan", "rowspan", "unclosed link"],
)
def test_no_page_multiplies_its_text(start, piece, text_format):
    html = start + piece * 5000
    text = htmlmill.convert(html, format=text_format).text
    assert text.count("a") == 5000
    assert len(text) < 5 * len(html)


def test_an_element_that_ends_before_its_hidden_child_does_is_closed_once():
    page = htmlmill.convert("<div><code>a<code hidden><p></code></code><span>b</span></p>c</div>")
    assert (page.status, "".join(page.text.split())) == ("ok", "abc")
