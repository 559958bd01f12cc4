from random import Random

import pyarrow as pa
import pytest

from htmlmill.urls.keys import loose_keys, page_key, page_keys
from htmlmill.urls.sites import sites


@pytest.mark.parametrize(
    ("url", "key"),
    [
        ("HTTPS://A.Example:443", "https://a.example/"),
        ("http://a.example.:80?x=1", "http://a.example/?x=1"),
        ("http://a.example:443/A", "http://a.example:443/A"),
        ("https://a.example:/x?", "https://a.example/x"),
        ("A.example/X", "a.example/X"),
        ("https://Bücher.example/", "https://xn--bcher-kva.example/"),
        ("https://a.example/café é?q=é", "https://a.example/caf%C3%A9%20%C3%A9?q=%C3%A9"),
        ("https://a.example/%7eme/%c3%a9%28%41%29", "https://a.example/~me/%C3%A9(A)"),
        ("https://a.example/a%2fb?x=%26%3d+%2B&y=100%", "https://a.example/a%2Fb?x=%26%3D+%2B&y=100%"),
        ("https://a.example/a/./b/../c/..?../x", "https://a.example/a/?../x"),
        ("https://a.example/x?utm_source=a&id=7&gclid=b&FBCLID=c", "https://a.example/x?id=7"),
        ("https://a.example/x?utm_source=a&amp;utm_medium=b#top", "https://a.example/x"),
        ("https://a.example/x?b=1&a=2&ref=3&my_utm_x=4", "https://a.example/x?b=1&a=2&ref=3&my_utm_x=4"),
        ("https://a.example/?access%5Ftoken=SECRET", "https://a.example/"),
        ("https://a.example#/install", "https://a.example/#/install"),
        ("https://a.example/#!/faq#third", "https://a.example/#!/faq"),
        ("https://a.example/#!faq?access_token=SECRET&tab=2", "https://a.example/#!faq?tab=2"),
        *(
            (f"https://a.example/#{fragment}", "https://a.example/")
            for fragment in ("", "/", "!", "!/", "top", "/?utm_id=1")
        ),
        ("urn:isbn:0451450523", "urn:isbn:0451450523"),
        ("/Docs/a b.html#x", "/Docs/a b.html"),
        ("#top", ""),
    ],
)
def test_the_spellings_of_a_url_have_one_key(url, key):
    assert page_key(url) == page_key(key) == key


def test_the_quick_way_gives_the_same_keys():
    chance = Random(1)
    starts = ["https://a.example/", "http://a.example", "https://.a.example/", "https://A.example./", "//", ""]
    bits = [*"a/.?&;=#@:%~ é[\n", "%C3", "%2F", "%2f", "%41", "%20", "utm_x=", "jsessionid=", "/..", "//"]
    urls = [chance.choice(starts) + "".join(chance.choices(bits, k=chance.randrange(6))) for _ in range(20_000)]
    assert page_keys(pa.array([*urls, None])).to_pylist() == [*(page_key(url) or None for url in urls), None]


def test_loose_keys_and_sites():
    keys = pa.array(["https://www.a.example/x/?y", "http://a.example/x?y", "a.example/x/?y", "https://b.a.example:1/"])
    assert loose_keys(keys).to_pylist() == ["a.example/x?y"] * 3 + ["b.a.example:1"]
    assert sites(keys).to_pylist() == ["a.example"] * 3 + ["b.a.example:1"]
    assert sites(pa.array(["7", "crawl/a.html", "t.parquet#0"])).to_pylist() == [""] * 3


def test_hosts_without_a_dot_are_different_sites():
    keys = pa.array(["http://wiki/a", "http://tracker/a", "localhost/a", "www.example/a", None])
    assert sites(keys).to_pylist() == ["wiki", "tracker", "localhost", "www.example", ""]
