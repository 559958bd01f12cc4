import pytest

import htmlmill

URL = "https://example.org/farm/index.html?access_token=s3cret"
PROSE = "Surveyors have counted every fruit tree in the upper valley, walking from farm to farm with a notebook. " * 3


@pytest.fixture(params=["visitor", "elements"])
def links(request):
    def convert(html, url=URL, **options):
        page = htmlmill.convert(html, url=url, engine=request.param, outlinks=True, **options)
        assert page.text == htmlmill.convert(html, url=url, engine=request.param, **options).text
        return [
            (link["url"].removeprefix("https://example.org"), link["text"], link["in_text"]) for link in page.outlinks
        ]

    return convert


def test_links_resolve_against_the_base(links):
    assert links("<a href=' ../a b?x=1&amp;y#z'>A</a><a href=//bücher.example>B</a>") == [
        ("/a%20b?x=1&y#z", "A", True),
        ("https://xn--bcher-kva.example/", "B", True),
    ]
    assert links("<a href=a>A</a><base href=/shop/>") == [("/shop/a", "A", True)]
    assert links("<a href=a>A</a>", url=None) == [("a", "A", True)]


def test_links_have_no_secrets(links):
    found = links(
        "<a href='https://ada:s3cret@example.org/a;jsessionid=s3cret?api_key=s3cret&p=2'>A</a>"
        "<a href='/b#access_token=s3cret&state=1'>B</a><a href=?p=3>C</a>"
        "<a href=/d hidden>https://example.org/d?password=s3cret</a>"
    )
    assert [url for url, *_ in found] == ["/a?p=2", "/b#state=1", "/farm/index.html?p=3", "/d"]
    assert "s3cret" not in str(found)


@pytest.mark.parametrize(
    ("value", "left"),
    [
        ("https%3A%2F%2Fx.org%2F%3Faccess_token%3Ds3cret", "https%3A%2F%2Fx.org%2F"),
        ("https%3A%2F%2Fada%3As3cret%40x.org%2F", "https%3A%2F%2Fx.org%2F"),
        ("%2Fa%3Fto%3D%252Fb%253Fapi_key%253Ds3cret%26p%3D2", "%2Fa%3Fto%3D%252Fb%26p%3D2"),
        ("%252Fb%253Fapi_key%253Ds3cret", "%252Fb"),
        ("/a%3fp%3d%ff", "/a%3fp%3d%ff"),
    ],
)
def test_a_url_in_a_parameter_has_no_secrets(links, value, left):
    assert links(f"<a href='/login?next={value}&x=1'>A</a>")[0][0] == f"/login?next={left}&x=1"


@pytest.mark.parametrize(
    "target", ["javascript:go()", " Java\tScript:go()", "data:,x", "mailto:a@b.org", "tel:1", "#top", "", "http://["]
)
def test_what_leads_to_no_other_page_is_left_out(links, target):
    assert links(f"<a href='{target}'>A</a><iframe src='{target}'></iframe><template><a href=/t>T</a></template>") == []


def test_frames_and_areas_are_links(links):
    frames = "<frameset><frame src=a title=Menu><!-- <frame src=x> --><frameset><FRAME src=b></frameset><a href=y>"
    assert links(frames) == [("/farm/a", "Menu", False), ("/farm/b", "", False)]
    page = "<iframe src=/a></iframe><iframe src=about:blank data-src=/b></iframe><map><area href=/c alt=Barn></map>"
    assert links(page) == [("/a", "", False), ("/b", "", False), ("/c", "Barn", False)]


def test_a_link_without_words_has_its_label(links):
    page = (
        "<a href=/a><img src=a.png alt='A pear'></a><a href=/b aria-label=Search><i class=material-icons>search</i></a>"
        "<a href=/c><svg><title>Basket</title></svg></a><svg><a xlink:href=/d><text>Node</text></a></svg>"
    )
    others = [("/b", "Search", False), ("/c", "Basket", False), ("/d", "Node", True)]
    assert links(page) == [("/a", "A pear", False), *others]
    assert links(page, format="markdown") == [("/a", "A pear", True), *others]


@pytest.mark.parametrize("hiding", ["hidden", "style=display:none", "style='position:absolute;left:-9999px'"])
def test_hidden_links_are_not_in_the_text(links, hiding):
    page = f"<nav {hiding}><a href=/a><div>Old</div>tr<b>ee</b>s<span class=n>12</span></a></nav><a href=/a>Trees</a>"
    assert links(page) == [("/a", "Old trees 12", False), ("/a", "Trees", True)]


@pytest.mark.parametrize("format", ["text", "markdown"])
@pytest.mark.parametrize("options", [{"content": "main"}, {"keep": "article"}, {"drop": "nav, footer:last-child"}])
def test_only_links_in_the_kept_text_are_in_it(links, format, options):
    page = (
        "<nav><a href=/>Home</a><a href=/survey>survey</a></nav>"
        f"<article><h1>Trees</h1><p>{PROSE}See the <a href=/survey>survey</a>.<p>{PROSE}"
        "<pre>count(<a href=/api>trees</a>)</pre></article><footer><a href=/terms>Terms</a></footer>"
    )
    assert [in_text for *_, in_text in links(page, format=format, **options)] == [False, False, True, True, False]


def test_a_links_lines_stay_apart(links):
    assert links("<a href=/a>图集<br>图册</a>") == [("/a", "图集 图册", True)]


def test_links_that_are_closed_badly(links):
    assert links("<a href=/a><p>Pears</a> and more") == [("/a", "Pears", True)]
    [(_, words, _)] = links("<a href=/a>" + "é" * 5000)
    assert words == "é" * 500


def test_pages_without_links():
    assert htmlmill.convert("<p>a", outlinks=True).outlinks == []
    assert htmlmill.convert("see <a href=/a>", content_type="text/plain", outlinks=True).outlinks == []
    assert htmlmill.convert(b"%PDF-1.4", outlinks=True).outlinks is None
    assert htmlmill.convert("<a href=/a>a</a>").outlinks is None


def test_links_cannot_multiply_a_long_base():
    page = htmlmill.convert("<a href=a></a>" * 40_000, url=f"https://example.org/{'x' * 2000}/", outlinks=True)
    assert (page.status, page.error) == ("too_large", "the page has over 64 MiB of outlinks")
