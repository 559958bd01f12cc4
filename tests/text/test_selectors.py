import pytest

import htmlmill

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


def test_a_page_too_deep_for_lxml_fails_rather_than_losing_text():
    page = htmlmill.convert("<p>start" + "<div>" * 3000 + "end", drop=".ad")
    assert (page.status, page.text) == ("error", None)
    assert "lxml" in page.error
