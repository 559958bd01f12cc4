"""The expected URLs are the WHATWG URL standard's, less credentials."""

from html import escape
from random import Random
from urllib.parse import urljoin

import pytest

import htmlmill

PAGE_URL = "https://example.org/a/b?q#f"
RESOLVED = {
    "": "https://example.org/a/b?q",
    "#top": "https://example.org/a/b?q#top",
    "?": "https://example.org/a/b?",
    "c//../d": "https://example.org/a/c/d",
    "%2E%2e/c": "https://example.org/c",
    "..\\c\\d?e=/../f": "https://example.org/c/d?e=/../f",
    "\\\\other.example\\c": "https://other.example/c",
    "///other.example": "https://other.example/",
    "https:c": "https://example.org/a/c",
    "http:other.example": "http://other.example/",
    "HTTPS://Other.Example:443/c/./../d": "https://other.example/d",
    "//other.example:080": "https://other.example:80/",
    " /c\n/d\te ": "https://example.org/c/de",
    "/café au {lait}?é='#é": "https://example.org/caf%C3%A9%20au%20%7Blait%7D?%C3%A9=%27#%C3%A9",
    "//Faß.example/": "https://xn--fa-hia.example/",
    "//0x7f.1": "https://127.0.0.1/",
    "//[0:0::1]:8": "https://[::1]:8/",
    "MailTo:Warden@Example.org": "mailto:Warden@Example.org",
    "https://": None,
    "//a b/": None,
    "//other.example:65536": None,
    "//1.2.3.4.5": None,
    "java\nscript:go()": None,
}


@pytest.mark.parametrize("reference", RESOLVED)
def test_a_link_resolves_or_keeps_only_its_text(reference):
    text = htmlmill.convert(f'<a href="{escape(reference)}">a</a>', url=PAGE_URL, links=True).text
    assert text == (f"[a]({RESOLVED[reference]})" if RESOLVED[reference] else "a")


def test_ordinary_links_resolve_as_urljoin_does():
    random = Random(3)
    for _ in range(2000):
        base = "https://example.org" + random.choice(["/", "/a", "/a/b/", "/a/b/c?q=/1#f", "/?q"])
        path = "/".join(random.choices(["a", "b.c", ".", "..", "..."], k=random.randint(0, 4)))
        target = random.choice(["", "/"]) + path + random.choice(["", "", "?x=../1", "#y/../z"]) or "//other.example/a"
        text = htmlmill.convert(f'<a href="{target}">a</a>', url=base, links=True).text
        assert text == f"[a]({urljoin(base, target)})"


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<base href=""><base href="/d/">', "https://example.org/a/c"),
        ('<base target="_top"><base href="/d/">', "https://example.org/d/c"),
        ('<base href="javascript:a"><base href="/d/">', "https://example.org/a/c"),
        ('<base href="https://">', "https://example.org/a/c"),
    ],
)
def test_the_first_base_with_an_href_counts(head, expected):
    assert htmlmill.convert(f"{head}<a href=c>a</a>", url=PAGE_URL, links=True).text == f"[a]({expected})"


@pytest.mark.parametrize("rel", ["noncanonical", "canonical-amp", "alternate", "CANONICAL", "nofollow\tcanonical "])
def test_rel_is_a_list_of_tokens(rel):
    found = htmlmill.convert(f'<link rel="{rel}" href="/c">a', url=PAGE_URL).canonical_url
    assert found == ("https://example.org/c" if "canonical" in rel.lower().split() else None)


@pytest.mark.parametrize("url", ["https://robin:PW@a.example/p", "//robin:P@W@a.example", "sftp://robin:PW@a.example/"])
@pytest.mark.parametrize("reference", ["", "#f", "?q", "c", "/c", "https://robin:PW@a.example/", "//robin:PW@b/"])
@pytest.mark.parametrize("head", ["", "<base href=d/>", "<base href='https://robin:PW@a.example'>"])
def test_credentials_are_never_copied(url, reference, head):
    html = f'{head}<link rel=canonical href="{reference}"><a href="{reference}">a</a><img src="{reference}">'
    for page in (htmlmill.convert(html, url=given, format="markdown") for given in (url, None)):
        assert "a" in page.text
        assert not {"W", "@"} & set(f"{page.text}{page.canonical_url}")


@pytest.mark.parametrize(
    ("url", "base"),
    [
        ("https://example.org/a?access_token=W", "https://example.org/a"),
        ("https://example.org/a?API-Key=W&id=7&password=W#f", "https://example.org/a?id=7"),
        ("HTTP://Example.org/a;jsessionid=W?id=7", "http://example.org/a?id=7"),
        ("https://example.org/a;PHPSESSID=W/b?x=1;jsessionid=W&id=7", "https://example.org/a/b?x=1&id=7"),
        ("https://example.org/a?PHPSESSID=W;topic=7&amp;api_key=W", "https://example.org/a?topic=7"),
        ("https://example.org/a?next=/b?password=W&id=7", "https://example.org/a?next=/b&id=7"),
        ("https://u:p&password=W@example.org/a", "https://example.org/a"),
        pytest.param("https://example.org/a" + "?passwd=" * 100_000, "https://example.org/a", id="huge"),
        ("example.org/a?X-Amz-Credential=W&X-Amz-Signature=W", "http://example.org/a"),
        ("https://example.org/a?key=7&token=8&no_password=9", "https://example.org/a?key=7&token=8&no_password=9"),
    ],
)
def test_a_token_in_the_pages_url_is_not_copied(url, base):
    page = htmlmill.convert('<link rel=canonical href="#"><a href="#top">a</a>', url=url, format="markdown")
    assert (page.text, page.canonical_url, page.url) == (f"[a]({base}#top)", f"{base}#", url)


def test_an_image_with_an_invalid_url_goes():
    assert htmlmill.convert("<p>a<p><img src='http://' alt=b> c", format="markdown").text == "a\n\nc"
