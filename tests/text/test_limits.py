"""Small pages that could cost a great deal. benchmarks/memory.py measures them at full size."""

import pytest
from htmlmill.text.converter import TextConverter

import htmlmill
from htmlmill.compiled.limits import PageTooLargeError
from htmlmill.text.main import shipped_model


def convert(html, url=b"", markdown=False, model=None):
    converter = TextConverter(markdown=markdown, links=markdown, images=False, model=model)
    return converter.text_of(html, url)


@pytest.mark.parametrize("tag", [b"<i>", b"<div>", b"<x-y>", b"<svg><foreignObject>", b"<table><td>", b"<math><mi>"])
@pytest.mark.parametrize("model", [None, shipped_model()], ids=["all", "main"])
def test_unclosed_tags_keep_their_text(tag, model):
    html = b"<p>Surface " + tag * 1_100_000 + b" Bedrock<script>leak</script>"
    assert convert(html, model=model).split() == ["Surface", r"\mathrm{Bedrock}" if b"math" in tag else "Bedrock"]


def test_empty_elements_past_the_deepest_level_are_forgotten():
    assert convert(b"Surface" + b"<i>" * 11_000_000 + b" Bedrock") == "Surface Bedrock"


@pytest.mark.parametrize(
    ("empty", "text"),
    [(b"<i>", "ab"), (b"<i> <i>", "a b"), (b"<div><i>", "a\nb"), (b"<img><i>", "ab"), (b"<br>", "a\nb")],
)
def test_an_empty_element_has_the_same_effect_at_any_depth(empty, text):
    assert {convert(b"<b>" * depth + b"a" + empty + b"<i>b") for depth in (1, 70_000)} == {text}


@pytest.mark.parametrize(
    ("piece", "count", "limit"),
    [
        (b"<p>a", 5_000_001, "10 million elements"),
        (b"<ul>", 6_000_001, "6 million lines"),
        (b"<a id>", 6_000_001, "6 million attr"),
    ],
)
def test_too_many_parts_are_refused(piece, count, limit):
    with pytest.raises(PageTooLargeError, match=limit):
        convert(piece * count)


@pytest.mark.parametrize("line", [b"<td>a", b"a<br>"])
def test_main_content_has_a_lower_limit(line):
    html = b"<table>" * line.startswith(b"<td") + line * 1_000_001
    assert convert(html).count("a") == 1_000_001
    with pytest.raises(PageTooLargeError, match="main content"):
        convert(html, model=shipped_model())


def test_links_cannot_multiply_a_page_without_end():
    with pytest.raises(PageTooLargeError, match="URLs"):
        convert(b"<a href=#>a</a> " * 70_000, b"https://example.org/" + b"a" * 2000, markdown=True)


def test_a_converter_goes_on_after_a_refusal():
    converter = TextConverter(markdown=False, links=False, images=False, model=shipped_model())
    with pytest.raises(PageTooLargeError):
        converter.text_of(b"<b><pre>" + b"<i>a</i>" * 1_000_001)
    assert converter.text_of(b"<p>Closed  today.") == "Closed today."


@pytest.mark.parametrize("drop", [".ad", ".ad:last-child, b:nth-last-child(900), b + .ad:empty"])
@pytest.mark.parametrize(
    "html",
    [
        "<p>" + "".join(f"<b id={number}>" for number in range(200)) + "<p>x</p>" * 25_000,
        f"<p {' '.join(f'a{number}=1' for number in range(44_000))}>" + "x " * 25_000,
    ],
    ids=["open formatting", "attributes"],
)
def test_a_selector_does_not_multiply_a_page(html, drop):
    assert htmlmill.convert(html + "<p class=ad>", drop=drop).text.count("x") == 25_000


@pytest.mark.parametrize(
    ("html", "drop", "limit"),
    [
        ("<div>" * 3000 + "a", ".ad:last-child", "512 deep"),
        ("<i>a</i>" * 500_001, ".ad:last-child", "a million"),
        ("<p>a" * 21_000, ".ad:nth-last-child(odd)", "20,000 siblings"),
    ],
    ids=["depth", "nodes", "siblings"],
)
def test_only_a_selector_that_needs_lxml_has_its_limits(html, drop, limit):
    page = htmlmill.convert(html, drop=drop)
    assert (page.status, page.text) == ("too_large", None)
    assert limit in page.error
    assert htmlmill.convert(html, drop=".ad").text.count("a") == html.count("a")
