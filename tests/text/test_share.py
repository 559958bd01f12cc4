import pytest

import htmlmill

PAGE = "<nav><a href=/a/b>abcde</a></nav><ul><li><b>äöü</b>, 12!<li>abcdefghij</ul><p hidden>unseen<script>x</script>"


@pytest.fixture(params=[(engine, format) for engine in ("visitor", "elements") for format in ("text", "markdown")])
def convert(request):
    engine, format = request.param
    return lambda html, **options: htmlmill.convert(html, engine=engine, format=format, **options)


@pytest.mark.parametrize(
    ("selectors", "share"),
    [
        ({}, 1),
        ({"keep": "ul"}, 0.75),
        ({"drop": "ul"}, 0.25),
        ({"keep": "ul", "drop": "li:last-child"}, 0.25),
        ({"drop": "p, script, table"}, 1),
        ({"keep": "table"}, 0),
    ],
)
def test_selectors_keep_a_share_of_the_visible_letters_and_digits(convert, selectors, share):
    assert convert(PAGE, **selectors).text_share == share


@pytest.mark.parametrize("selectors", [{}, {"drop": "nav"}])
def test_main_content_is_measured_against_the_whole_page(convert, selectors):
    story = "<p>The mill at the head of the creek stood idle for sixty years, and then it was mended.</p>" * 8
    html = f"<nav>{'<a href=/x>Another page</a> ' * 30}</nav><main>{story}</main><footer>All rights reserved</footer>"
    main, whole = convert(html, content="main", links=False, **selectors), convert(html, links=False)
    assert main.text_share < 0.7
    assert main.text_share == pytest.approx(sum(map(str.isalnum, main.text)) / sum(map(str.isalnum, whole.text)))


def test_a_page_that_was_not_converted_has_none(convert):
    assert convert(b"%PDF-1.4").text_share is None
