from fnmatch import fnmatchcase
from random import Random

import pytest

import htmlmill
from htmlmill.output.hosts import may_have_any, packed_hosts
from htmlmill.urls.rules import DomainRule, DomainRules, fixed_ending, merged

SPELLINGS = ["bücher.рф", "xn--bcher-kva.xn--p1ai", "BÜCHER.РФ", "bu\u0308cher.xn--p1ai"]


@pytest.mark.parametrize("pattern", [*SPELLINGS, "*.рф", "bü*"])
@pytest.mark.parametrize("host", [*SPELLINGS, "www.b%C3%BCcher.рф"])
def test_an_international_name_matches_in_any_spelling(pattern, host):
    assert htmlmill.convert("<p>a<nav>b", url=f"https://{host}/", domains={pattern: {"drop": "nav"}}).text == "a"


def test_a_domain_may_have_its_own_content_mode():
    page = "<nav><a href=/>Home</a></nav><main><h1>Tides</h1><p>High water is at six, and low water at noon.</main>"
    rules = {"a.example": {"content": "main"}}
    assert "Home" not in htmlmill.convert(page, url="https://a.example/", domains=rules).text
    assert "Home" in htmlmill.convert(page, url="https://b.example/", domains=rules).text


def test_the_index_finds_the_rule_that_trying_all_would():
    random = Random(1)

    def name(labels):
        return ".".join(random.choices(labels, k=random.randint(1, 3)))

    for _ in range(300):
        patterns = {name(["a", "b", "ab", "*", "a*", "?", "[ab]"]) for _ in range(6)}
        rules, host = (
            DomainRules(tuple(DomainRule(pattern, drop=pattern) for pattern in patterns)),
            name(["a", "b", "ab", "c"]),
        )
        matching = [pattern for pattern in patterns if fnmatchcase(host, pattern) or fnmatchcase(host, f"*.{pattern}")]
        assert merged(rules.matching(host, None)).drop == max(
            matching, key=lambda pattern: (len(pattern), pattern), default=None
        )
        assert all(may_have_any(packed_hosts([host]), [fixed_ending(pattern)]) for pattern in matching)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://example.org/", "host"),
        ("https://www.example.org/~anna", "www"),
        ("https://example.org/~ann-lee/", "host"),
        ("https://example.org/x/~ann", "host"),
        ("https://example.org/~ann", "ann"),
        ("http://www.example.org:8080/%7EAnn/a.html?b", "ann"),
        ("example.org/~ann?page=2", "ann"),
        ("https://example.org/~ann/../~bob/", "host"),
        ("https://example.org/~ann/b%C3%BCcher/1", "books"),
        ("https://example.org/wiki/Tides/print", "print"),
        ("https://example.org/index.php?board=1&page=2", "board"),
        ("https://example.org/index.php?board=12", "host"),
    ],
)
def test_the_rule_with_the_longest_path_wins(url, expected):
    sites = {
        "host": "example.org",
        "www": "www.example.org",
        "ann": "https://Example.org/~ann/",
        "books": "example.org/~ann/bücher",
        "print": "*.org/wiki/*/print",
        "board": "example.org/index.php?board=1",
    }
    page = "".join(f"<p class={name}>{name}" for name in sites)
    assert (
        htmlmill.convert(page, url=url, domains={host: {"keep": f".{name}"} for name, host in sites.items()}).text
        == expected
    )


def test_a_path_inherits_what_its_rule_does_not_set():
    rules = {"example.org": {"drop": "nav"}, "example.org/~ann": {"keep": "main"}}
    assert htmlmill.convert("<p>a<main>b<nav>c", url="https://example.org/~ann/", domains=rules).text == "b"


def test_the_record_of_hosts_is_small_and_seldom_mistaken():
    others = [f"other-{number}.example" for number in range(2000)]
    for count, most_bytes, most_mistakes in [(1, 16, 1), (300, 2800, 5), (1000, 2800, 100)]:
        packed = packed_hosts(f"www.site-{number}.example" for number in range(count))
        assert len(packed) <= most_bytes
        assert sum(may_have_any(packed, [other]) for other in others) <= most_mistakes
