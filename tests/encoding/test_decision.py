"""The order of the evidence."""

import random

import pytest

import htmlmill
from encoding.texts import CHINESE, GERMAN, IDS, JAPANESE, LEGACY, POLISH, RUSSIAN, encode, page
from htmlmill.encoding import Decoder

every_language = pytest.mark.parametrize(("text", "encoding"), LEGACY, ids=IDS)


@every_language
@pytest.mark.parametrize("label", [None, "utf-8", "iso-8859-1", "gbk", "windows-1251", "nonsense"])
def test_missing_or_wrong_label(text, encoding, label):
    html = page(text, label)
    decoded = htmlmill.decode(encode(html, encoding))
    assert (decoded.html, decoded.replacements) == (html, 0)


@every_language
def test_right_label_stands(text, encoding):
    decoder, html = Decoder(), page(text, encoding)
    decoded = decoder.decode(encode(html, encoding))
    assert (decoded.html, decoded.encoding, decoded.source) == (html, encoding, "meta")
    assert decoder.counts["overruled_labels"] == 0


@every_language
def test_meta_beats_a_latin1_header(text, encoding):
    html = page(text, encoding)
    assert htmlmill.decode(encode(html, encoding), content_type="text/html; charset=ISO-8859-1").html == html


@every_language
def test_valid_utf8_beats_any_label_without_a_detector(text, encoding):
    decoder, html = Decoder(), page(text, encoding)
    decoded = decoder.decode(html.encode())
    assert (decoded.html, decoded.encoding, decoded.source) == (html, "utf-8", "utf8")
    assert +decoder.counts == {"overruled_labels": 1}


@pytest.mark.parametrize(
    ("header", "meta", "source"),
    [("koi8-r", "windows-1251", "header"), ("windows-1251", "koi8-r", "meta"), ("koi8-r", "koi8-r", "header")],
)
def test_bytes_decide_between_header_and_meta(header, meta, source):
    decoded = htmlmill.decode(encode(page(RUSSIAN, meta), "koi8-r"), content_type=f'text/html;Charset="{header}"')
    assert (decoded.encoding, decoded.source) == ("koi8-r", source)


def test_header_wins_when_the_bytes_fit_both():
    raw = encode(page(GERMAN, "iso-8859-2"), "windows-1250")
    assert htmlmill.decode(raw, content_type="text/html; charset=windows-1250").source == "header"


@pytest.mark.parametrize("label", [None, "iso-8859-1"])
@pytest.mark.parametrize(
    "text",
    [
        "Tickets cost £5 at the door.",
        "© 2004",
        "It’s Rhonda’s turn, isn’t it? Let’s see who’s next.",
        "Meet me at the café.",
        "Home • News • About • Contact",
        "179,00\xa0€ 203,99\xa0€",
        "¡Bienvenido a su nueva cuenta!",
        "Bake at 180° for ½ hour",
        "Acme™ and Apex® are marks",
        "<h2>Prerequisites<a>¶</a></h2>",
        "Questo è tutto",
        "Fazi en ur gargañ ar skeudenn, kementad a c'houloù",
    ],
)
def test_western_page_with_a_few_symbols(text, label):
    html = page(text, label)
    assert htmlmill.decode(html.encode("cp1252")).html == html


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("魑魅魍魉 饕餮 耄耋 龃龉 觊觎 囹圄 蹀躞", "gbk"),
        ("ｺﾝﾆﾁﾊ ｹｲﾀｲ ｻｲﾄ ﾍ ﾖｳｺｿ", "shift_jis"),
        ("בְּרֵאשִׁית בָּרָא אֱלֹהִים", "windows-1255"),
        ("Il-ħobż tal-Malti huwa tajjeb ħafna biż-żejt", "iso-8859-3"),
        ("╔════╦════╗ ║ ░▒▓ ║ ╚════╩════╝", "ibm866"),
    ],
)
def test_label_stands_on_text_that_the_model_does_not_know(text, encoding):
    html = page(text, encoding)
    assert htmlmill.decode(encode(html, encoding)).html == html


def test_evidence_behind_a_long_script():
    html = "<script>" + "var a = b + c;\n" * 20_000 + "</script>" + page(RUSSIAN)
    assert htmlmill.decode(encode(html, "koi8-r")).html == html


def test_the_one_telling_letter_comes_late():
    common = " ".join(f"<p>{number}. kérdés{number} és válasz{number}</p>" for number in range(500))
    html = page(common + "<p>először</p> <p>műsor</p>")
    assert htmlmill.decode(encode(html, "iso-8859-2")).html == html


def test_one_bad_byte_does_not_rule_out_a_multi_byte_encoding():
    decoded = htmlmill.decode(b"<p>" + encode(JAPANESE, "euc-jp") + b"\xa4</p><p>" + encode("魚です", "euc-jp"))
    assert (decoded.html, decoded.replacements) == (f"<p>{JAPANESE}\ufffd</p><p>魚です", 1)


def test_utf8_fragment_does_not_mislead_on_a_legacy_page():
    raw = page(GERMAN * 3).encode("cp1252") + "<!-- Römer für -->".encode()
    assert htmlmill.decode(raw).encoding == "windows-1252"


def test_top_level_domain_settles_a_doubtful_page():
    raw = b"<p>t\xe2</p>"
    assert htmlmill.decode(raw, url="http://example.com/").html == "<p>tâ</p>"
    assert htmlmill.decode(raw, url="http://example.lv/").html == "<p>tā</p>"


@pytest.mark.parametrize("domain", ["пример.рф", "127.0.0.1", "[::1]", "localhost", "a.b_c", "a.", "a.\udcff"])
def test_any_domain_is_accepted(domain):
    assert Decoder().decode(encode(page(RUSSIAN), "koi8-r"), domain=domain).encoding == "koi8-r"


def test_given_encoding_beats_everything():
    decoded = Decoder().decode("\ufeffé".encode(), given="windows-1252")
    assert (decoded.html, decoded.source) == ("ï»¿Ã©", "given")


@pytest.mark.parametrize(("given", "actual"), [("utf-8", "utf-8"), ("utf-16le", "utf-16be"), ("utf-32le", "utf-32be")])
def test_given_unicode_encoding_drops_the_mark_and_follows_its_byte_order(given, actual):
    assert Decoder().decode(f"\ufeff{POLISH}".encode(actual), given=given).html == POLISH


def test_pinned_domain_beats_the_encoding_option():
    options = {"encoding": "koi8-r", "domains": {"*.gr": {"encoding": "greek"}}}
    pinned, other = (htmlmill.convert(b"<p>\xe1", url=url, **options) for url in ("http://a.gr/", "http://a.org/"))
    assert (pinned.text, pinned.encoding_source, other.text) == ("α", "given", "А")


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "windows-1251"), (JAPANESE, "shift_jis"), (CHINESE, "gbk")])
def test_charset_normalizer_alone(text, encoding):
    notes = []
    decoded = Decoder("charset-normalizer").decode(encode(page(text), encoding), notes=notes)
    assert decoded.html == page(text)
    assert f"charset-normalizer says {encoding}" in notes
    assert not any("chardetng" in note for note in notes)


def test_second_opinion_is_asked_only_when_nothing_reads_well():
    def detectors(raw):
        notes = []
        Decoder().decode(raw, notes=notes)
        return [note.split()[0] for note in notes if " says " in note]

    assert detectors(encode(page(RUSSIAN), "koi8-r")) == ["chardetng"]
    assert detectors(bytes(random.Random(0).choices(range(0x80, 0x100), k=90))) == ["chardetng", "charset-normalizer"]


def test_notes_give_the_evidence_and_the_reason():
    notes = []
    Decoder().decode(encode(page(RUSSIAN, "latin1"), "koi8-r"), content_type="text/html; charset=x", notes=notes)
    assert "label in the HTTP header: 'x', meaning no known encoding" in notes
    assert "label in the page: 'latin1', meaning windows-1252" in notes
    assert any(note.startswith("  koi8-r (detected) scores") and "Утром" in note for note in notes)
    assert notes[-1] == "koi8-r wins: no label fits the bytes as well"
