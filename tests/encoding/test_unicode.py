"""Marks, wide and seven-bit encodings, damaged UTF-8, and pages that are text already."""

import pytest

import htmlmill
from encoding.texts import CHINESE, GERMAN, JAPANESE, RUSSIAN, encode, page
from htmlmill.encoding import Decoder

WIDE = ["utf-16le", "utf-16be", "utf-32le", "utf-32be"]


@pytest.mark.parametrize("encoding", ["utf-8", *WIDE])
@pytest.mark.parametrize("marks", [1, 2])
def test_mark_beats_labels_and_is_dropped(encoding, marks):
    html = page(JAPANESE + "😀", "koi8-r")
    decoded = htmlmill.decode(("\ufeff" * marks + html).encode(encoding), content_type="text/html; charset=gbk")
    assert (decoded.html, decoded.encoding, decoded.source) == (html, encoding, "bom")


@pytest.mark.parametrize("encoding", WIDE)
@pytest.mark.parametrize("html", [page("ASCII only"), page(RUSSIAN, "utf-8"), f"<p>{CHINESE * 50}", "no tags at all"])
def test_wide_encoding_without_a_mark(encoding, html):
    decoded = htmlmill.decode(html.encode(encoding))
    assert (decoded.html, decoded.encoding) == (html, encoding)


def test_utf16_header_is_believed_only_without_ascii_markup():
    assert htmlmill.decode(CHINESE.encode("utf-16le"), content_type="text/html; charset=utf-16").html == CHINESE
    assert htmlmill.decode(page(GERMAN).encode("cp1252"), content_type="text/html; charset=utf-16").html == page(GERMAN)


@pytest.mark.parametrize("html", ["<p>wind\0mill</p>", "\0" * 64 + page(GERMAN), "<pre>\x1b[31mred\x1b(B\x1b[m</pre>"])
def test_zeros_and_terminal_codes_leave_utf8_alone(html):
    decoded = htmlmill.decode(html.encode())
    assert (decoded.html, decoded.source) == (html, "utf8")


@pytest.mark.parametrize(
    ("text", "encoding", "label"),
    [
        ("한국어 문서", "iso-2022-kr", None),
        ("한국어", "iso-2022-kr", "csISO2022KR"),
        (CHINESE, "hz-gb-2312", "HZ-GB-2312"),
    ],
)
def test_encodings_that_browsers_refuse(text, encoding, label):
    decoded = htmlmill.decode(encode(page(text, label), encoding))
    assert (decoded.html, decoded.encoding) == (page(text, label), encoding)


def test_iso_2022_cn_reads_gb2312_and_counts_the_rest():
    decoded = htmlmill.decode(b"<p>\x1b$)A\x0e=;;;\x1b$)G\x0eG(_P\x0f</p>")
    assert (decoded.html, decoded.replacements) == ("<p>交换\ufffd\ufffd</p>", 2)


def test_joined_iso_2022_jp_strings_with_a_stray_byte():
    raw = b"<p>" + "明日".encode("iso2022_jp") + "は休み".encode("iso2022_jp") + b"\xa9</p>"
    assert htmlmill.decode(raw).html == "<p>明日は休み\ufffd</p>"


@pytest.mark.parametrize("text", [GERMAN, RUSSIAN, JAPANESE, "नमस्ते दुनिया", "Un café 😀"])
@pytest.mark.parametrize("stray", ["© 2004", "Menu dégustation", "It’s “new” – try it", "10\xa0km"])
def test_stray_windows_1252_in_utf8_is_repaired(text, stray):
    decoded = htmlmill.decode(f"<p>{text}</p>".encode() + f"<p>{stray}</p>".encode("cp1252"))
    assert (decoded.html, decoded.encoding, decoded.replacements) == (f"<p>{text}</p><p>{stray}</p>", "utf-8", 0)


@pytest.mark.parametrize(("text", "encoding"), [(RUSSIAN, "windows-1251"), (CHINESE, "gbk"), (JAPANESE, "shift_jis")])
def test_block_in_another_encoding_is_repaired(text, encoding):
    decoded = htmlmill.decode(page(text * 20).encode() + encode(f"<p>{text}</p>", encoding))
    assert decoded.html == page(text * 20) + f"<p>{text}</p>"


@pytest.mark.parametrize("word", ["für", "привет"])
def test_windows_quotes_around_a_utf8_word(word):
    assert htmlmill.decode(page(GERMAN).encode() + b"\x93" + word.encode() + b"\x94").html.endswith(f"“{word}”")


def test_utf8_mark_before_a_legacy_page():
    assert htmlmill.decode(b"\xef\xbb\xbf" + encode(page(RUSSIAN), "windows-1251")).html == page(RUSSIAN)


@pytest.mark.parametrize("text", ["Grüße ü", RUSSIAN[:-1], JAPANESE, "only a quote ”", "emoji 😀"])
def test_cut_tail(text):
    decoded = htmlmill.decode(f"<p>{text}".encode()[:-1])
    assert (decoded.html, decoded.encoding, decoded.replacements) == (f"<p>{text[:-1]}\ufffd", "utf-8", 1)


def test_legacy_letter_at_the_end_is_no_cut_tail():
    assert htmlmill.decode("<p>Meet me at the café".encode("cp1252")).html.endswith("café")


@pytest.mark.parametrize(("text", "teaser"), [(GERMAN, "fü"), (RUSSIAN, "море"), (JAPANESE, "明日")])
def test_character_cut_by_a_teaser_is_not_given_a_meaning(text, teaser):
    decoded = htmlmill.decode(page(text).encode() + teaser.encode()[:-1] + b"...</p>")
    assert (decoded.html, decoded.replacements) == (f"{page(text)}{teaser[:-1]}\ufffd...</p>", 1)


@pytest.mark.parametrize("junk", [b" \x81 ", b" \x8d\x90 "])
def test_meaningless_bytes_are_counted(junk):
    decoded = htmlmill.decode(page(GERMAN * 4).encode() + junk)
    assert (decoded.html.count("\ufffd"), decoded.replacements) == (len(junk) - 2, len(junk) - 2)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16le", "gb18030"])
def test_the_authors_own_replacement_character_is_not_counted(encoding):
    assert Decoder().decode("a\ufffdb".encode(encoding) + b"\xff", given=encoding).replacements == 1


@pytest.mark.parametrize("as_column", [str, str.encode])
def test_text_is_not_decoded_again(as_column):
    decoder, html = Decoder(), page(RUSSIAN, "koi8-r")
    decoded = decoder.from_text(as_column("\ufeff" + html))
    assert (decoded.html, decoded.encoding, decoded.source, decoder.counts) == (html, "utf-8", "given", {})


def test_surrogates_in_text():
    decoded = Decoder().from_text("a\udc80b\ud83d\ude00\ufffd")
    assert (decoded.html, decoded.replacements) == ("a\ufffdb😀\ufffd", 1)


def test_string_column_that_was_never_decoded():
    assert Decoder().from_text(encode(page(RUSSIAN), "koi8-r")).html == page(RUSSIAN)
