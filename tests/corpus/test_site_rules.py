"""A site's robots.txt and tdmrep.json, as crawls really hold them."""

import html
import json

import pytest

from corpus.nights import SITE, crawl, fetch, outcome
from jobs import run, warc_record, write

pytestmark = pytest.mark.usefixtures("here")

FILES = {
    "robots.txt": ("text/plain", "User-agent: *\nContent-Signal: /a ai-train=no\n"),
    ".well-known/tdmrep.json": ("application/json", json.dumps([{"location": "/a", "tdm-reservation": 1}])),
}


def kept(*records, paths=("a", "b")):
    pages = [warc_record(f"<p>Page {path}".encode(), url=SITE + path, number=path) for path in paths]
    run(write("night.warc", b"".join([*records, *pages])), "rows")
    return {key for key in outcome()[0] if key in paths}


def rule_file(name, url=None, body=None, **settings):
    kind, rules = FILES[name]
    return warc_record((body or rules).encode(), f"Content-Type: {kind}", url=url or SITE + name, **settings)


def redirect(url, target, kind="text/html"):
    headers = f"Content-Type: {kind}", f"Location: {target}"
    return warc_record(b"<p>Moved", *headers, url=url, status="301 Moved", number=url)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("kind", ["text/html", "text/plain"])
def test_behind_redirects(name, kind):
    hops = [redirect(SITE + name, "/moved", kind), redirect(f"{SITE}moved", "https://cdn.example/x/rules", kind)]
    assert kept(*hops, rule_file(name, "https://cdn.example/x/rules")) == {"b"}


def test_a_redirect_that_leads_nowhere_releases_nothing():
    later = redirect(f"{SITE}robots.txt", f"{SITE}robots.txt").replace(b"2024-05-06", b"2024-05-07")
    assert kept(rule_file("robots.txt"), later) == {"b"}


def test_behind_a_redirect_in_a_table():
    moved = fetch("robots.txt", status=302, headers={"Location": "https://cdn.example/robots-a.txt"})
    target = fetch("", url="https://cdn.example/robots-a.txt", html=FILES["robots.txt"][1])
    crawl(moved, target, fetch("a"), fetch("b", "Other"))
    assert ("a", "opted_out") in (found := outcome())[1] and "b" in found[0]


@pytest.mark.parametrize("name", FILES)
def test_through_a_proxy_or_a_browser(name):
    assert kept(rule_file(name, status="203 Non-Authoritative Information")) == {"b"}
    start = '<html><head><meta name="color-scheme" content="light dark"></head><body><pre style="white-space: pre">'
    shown = f"{start}{html.escape(FILES[name][1])}</pre></body></html>"
    assert kept(rule_file(name, body=shown)) == {"b"}
    crawl(fetch(name, html=shown), fetch("a"), rows="of-table")
    assert ("a", "opted_out") in outcome("of-table")[1]


def test_a_page_overrides_the_sites_reservation_but_not_its_signal():
    released = [fetch("a1", "One", tdm_reservation=0), fetch("a2", "Two", head="<meta name=tdm-reservation content=0>")]
    for name, expected in ((".well-known/tdmrep.json", {"a1", "a2"}), ("robots.txt", set())):
        crawl(fetch(name, html=FILES[name][1]), *released, fetch("a3", "Three"))
        assert outcome()[0].keys() - {name} == expected


def test_a_file_in_a_persons_folder_speaks_for_no_page():
    assert kept(rule_file("robots.txt", f"{SITE}~ann/robots.txt")) == {"a", "b"}


def test_an_escaped_star_or_dollar_is_that_character():
    rules = "Content-Usage: /a%2Ab train-ai=n\nContent-Usage: /c%24 train-ai=n"
    paths = ("a*b", "axb", "c", "c$", "c%24d")
    assert kept(rule_file("robots.txt", body=rules), paths=paths) == {"axb", "c"}


def test_the_longest_rule_is_measured_in_encoded_bytes():
    rules = "Content-Usage: /éé train-ai=n\nContent-Usage: /*.html train-ai=y"
    assert kept(rule_file("robots.txt", body=rules), paths=("%C3%A9%C3%A9.html", "b.html")) == {"b.html"}
