from encoding.texts import GERMAN, JAPANESE, LEGACY, POLISH, RUSSIAN, encode, page
from htmlmill.encoding import Decoder
from htmlmill.encoding.cache import DomainCache


def visit(decoder, text, encoding, label=None, domain="example.com"):
    """Decodes one page, checks it, and gives the evidence that decided."""
    decoded = decoder.decode(encode(page(text, label), encoding), domain=domain)
    assert decoded.html == page(text, label)
    return decoded.source


def test_learns_from_a_detection():
    decoder = Decoder()
    assert [visit(decoder, RUSSIAN, "koi8-r") for _ in range(3)] == ["detected", "domain", "domain"]
    assert +decoder.counts == {"detector_calls": 1, "cache_hits": 2}


def test_a_declared_page_settles_a_later_one_that_is_too_short_to_detect():
    decoder = Decoder()
    visit(decoder, POLISH, "iso-8859-2", label="iso-8859-2")
    assert visit(decoder, "są", "iso-8859-2") == "domain"
    visit(decoder, RUSSIAN, "iso-8859-5", label="iso-8859-5", domain="example.org")
    assert visit(decoder, "и", "iso-8859-5", domain="example.org") == "domain"
    assert Decoder().decode(encode(page("и"), "iso-8859-5")).html != page("и")


def test_remembers_several_encodings():
    decoder, encodings = Decoder(), ["koi8-r", "windows-1251", "ibm866", "iso-8859-5"]
    assert [visit(decoder, RUSSIAN, encoding) for encoding in encodings * 2] == ["detected"] * 4 + ["domain"] * 4


def test_no_earlier_page_misleads_a_later_one():
    for first_text, first_encoding in LEGACY:
        for text, encoding in LEGACY:
            decoder = Decoder()
            visit(decoder, first_text, first_encoding, label=first_encoding)
            visit(decoder, text, encoding)


def test_a_guess_on_a_short_page_is_not_remembered():
    decoder = Decoder()
    decoder.decode(b"<p>\xe8</p>", domain="example.com")
    assert decoder.decode(b"<p>\xe8</p>", domain="example.com").source == "detected"


def test_an_overruled_label_is_not_remembered():
    decoder = Decoder()
    visit(decoder, JAPANESE, "euc-jp", label="iso-8859-1")
    assert visit(decoder, GERMAN, "windows-1252") == "detected"


def test_no_entry_is_shared():
    for decoder, domains in [(Decoder(), [None, None]), (Decoder(), "ab"), (Decoder(domain_cache=False), "aa")]:
        assert [visit(decoder, RUSSIAN, "koi8-r", domain=domain) for domain in domains] == ["detected", "detected"]


def test_forgets_the_domain_that_was_seen_longest_ago():
    cache = DomainCache()
    for number in range(30_000):
        cache.learn(str(number), "gbk")
        cache.learn("busy", "big5")
    assert (cache.recall("0"), cache.recall("29999"), cache.recall("busy")) == ((), ("gbk",), ("big5",))
