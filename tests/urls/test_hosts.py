from fnmatch import fnmatchcase
from random import Random

import pytest

import htmlmill
from htmlmill.urls.hosts import DomainRule, DomainRules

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
        rules, host = DomainRules(tuple(DomainRule(it, drop=it) for it in patterns)), name(["a", "b", "ab", "c"])
        matching = [it for it in patterns if fnmatchcase(host, it) or fnmatchcase(host, f"*.{it}")]
        assert rules.merged_for(host).drop == max(matching, key=lambda it: (len(it), it), default=None)
