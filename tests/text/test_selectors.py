from random import Random

import pytest
import turbohtml
from lxml import etree
from lxml.cssselect import CSSSelector

import htmlmill
from htmlmill.text.record import selection_of
from random_pages import TYPES, selectable, selector, tag_soup, well_formed

PAGE = """<title>Tides</title><nav>Menu</nav>
<article><h1>Today</h1>high<div class="ad">Buy</div>low <span class="time">6:10</span><span class="time">7:40</span>
<p hidden class="time">never</p></article><pre>a <b class="code">x\n  y</b></pre></html><p class="late">After"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"keep": "article", "drop": ".ad, .time"}, "Today\n\nhigh\nlow"),
        ({"keep": ".time"}, "6:10\n7:40"),
        ({"keep": ["article h1", "H1", "nav"]}, "Menu\n\nToday"),
        ({"keep": ".code"}, "x\n  y"),
        ({"keep": ".late"}, "After"),
        ({"drop": "article, pre"}, "Menu\n\nAfter"),
        ({"keep": ".absent"}, ""),
    ],
)
def test_keep_and_drop(options, expected):
    page = htmlmill.convert(PAGE, **options)
    assert (page.text, page.title) == (expected, "Tides")


def test_selectors_see_the_tree_that_a_browser_builds():
    html = "<title>t</title><main><table><tr><td>a</table></main>"
    assert htmlmill.convert(html, keep="body > main tbody > tr", drop="head").text == "a"
    assert "'.absent'" in htmlmill.convert(html, keep=".absent").error


def test_a_domain_replaces_keep_and_adds_to_drop():
    options = {"keep": "nav", "drop": ".time", "domains": {"example.org": {"keep": "article", "drop": ".ad"}}}
    assert htmlmill.convert(PAGE, url="https://www.example.org/", **options).text == "Today\n\nhigh\nlow"
    assert htmlmill.convert(PAGE, url="https://notexample.org/", **options).text == "Menu"


@pytest.mark.parametrize("css", ["p >", "a::before", "svg|a", " "])
def test_a_bad_selector_is_a_wrong_call(css):
    with pytest.raises(htmlmill.UsageError, match="keep"):
        htmlmill.convert(PAGE, keep=css)


@pytest.mark.parametrize("engine", ["visitor", "elements"])
@pytest.mark.parametrize(
    ("html", "options", "expected"),
    [
        ("<body class=home><p>a<p class=ad>b", {"drop": "body.home > .ad"}, "a"),
        ("<html lang=de><title>t</title>a", {"keep": "html[lang=de] body"}, "a"),
        ("<head><noscript><img></noscript></head><body id=b><p>a", {"keep": "#b > p"}, "a"),
        ("<noscript>Enable scripts</noscript><p>a", {"drop": "noscript"}, "a"),
        ("<a class=ad><p>x</a>a", {"drop": ".ad"}, "a"),
        ("<ul><li>x<li>a<li>x</ul>", {"drop": "li:first-child, li + li + li"}, "* a"),
        ("<p><o:p>x</o:p>a", {"drop": "o\\:p"}, "a"),
        ("<p lang=EN>x<p>a", {"drop": "[lang=en i]"}, "a"),
        ("<svg><g><path/><text>x</text></g></svg>a", {"drop": "path + text"}, "a"),
        ('<main><template id="P:0"></template></main>x<div hidden id="S:0">a</div>', {"keep": "main"}, "a"),
    ],
)
def test_what_selectors_see(html, options, expected, engine):
    assert htmlmill.convert(html, engine=engine, **options).text == expected


def test_a_keep_that_matches_only_what_has_no_text_is_not_blamed():
    for keep in ("title", "title:last-child"):
        assert "keep" not in htmlmill.convert(PAGE, keep=keep).error
    assert "'.absent:last-child'" in htmlmill.convert(PAGE, keep=".absent:last-child").error


def test_a_long_list_of_selectors_stays_on_the_compiled_pass():
    drop = ", ".join(f"#side-{number} .ad" for number in range(1000))
    assert not selection_of(None, drop).needs_tree
    assert htmlmill.convert("<div id=side-999><p class=ad>x</div><p class=ad>a", drop=drop).text == "a"


def marked_by_lxml(html, css):
    """The page as a parser that follows the standard builds it, with an attribute on all that cssselect matches."""
    document, originals = turbohtml.parse(html), {}

    def copy(element):
        values = {name: element.attr(name) or "" for name in element.attrs}
        new = etree.Element(element.tag, values)
        originals[new] = element
        for child in element.children:
            if isinstance(child, turbohtml.Element):
                new.append(copy(child))
            elif isinstance(child, turbohtml.Text):
                new.append(etree.Comment())
                new[-1].tail = child.text
        return new

    for element in CSSSelector(css, translator="html")(copy(document.root)):
        originals[element].attrs["data-hit"] = ""
    return document.html


@pytest.mark.parametrize("looks_ahead", [False, True])
@pytest.mark.parametrize("option", ["keep", "drop"])
def test_selectors_match_what_lxml_does(option, looks_ahead):
    random, changed = Random(7), 0
    for _ in range(500):
        html = selectable(random, well_formed(random, tricky=False))
        css = ", ".join(selector(random, looks_ahead=looks_ahead) for _ in range(random.randint(2, 8)))
        assert looks_ahead or not selection_of(css, None).needs_tree
        expected = htmlmill.convert(marked_by_lxml(html, css), **{option: "[data-hit]"}).text
        for engine in ("visitor", "elements"):
            assert htmlmill.convert(html, engine=engine, **{option: css}).text == expected, (css, html)
        changed += expected not in ("", htmlmill.convert(html).text)
    assert changed > 40, "too few of the selectors match a part of their page"


def test_both_engines_select_alike_in_tag_soup():
    random = Random(8)
    for _ in range(1000):
        html = selectable(random, "<p>" + tag_soup(random, [*TYPES[3:], "form", "svg", "select", "template"]))
        options = {"keep": random.choice([None, selector(random)]), "drop": selector(random)}
        one, other = (htmlmill.convert(html, engine=engine, **options) for engine in ("visitor", "elements"))
        assert one == other, (options, html)
