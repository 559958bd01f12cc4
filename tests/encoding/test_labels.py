import itertools

import pytest
import turbohtml.detect  # noqa: F401  (registers the whatwg-* codecs)
import webencodings

from htmlmill.charsets import canonical_name
from htmlmill.encoding import Decoder
from htmlmill.encoding.labels import declared_labels

STANDARD = sorted(set(webencodings.LABELS.values()) - {"replacement"})


def test_every_standard_label_names_an_encoding():
    unknown = [label for label in webencodings.LABELS if not canonical_name(f" {label.upper()}\n")]
    assert unknown == ["replacement"]


@pytest.mark.parametrize("label", ["utf-7", "idna", "unicode_escape", "", "\u212aoi8-r", "\udcff"])
def test_other_names_are_no_labels(label):
    assert canonical_name(label) is None


@pytest.mark.parametrize("encoding", [name for name in STANDARD if not name.startswith("utf-")])
def test_decoders_follow_the_standard(encoding):
    raw = b"".join(bytes([lead, trail, 32]) for lead in range(0x80, 0x100) for trail in range(0x30, 0x100)) + b"\xfe"
    decoded, expected = Decoder().decode(raw, given=encoding), raw.decode(f"whatwg-{encoding}")
    assert (decoded.html, decoded.replacements) == (expected, expected.count("\ufffd"))


@pytest.mark.parametrize(
    ("raw", "encoding", "text"),
    [(b"\xad\xa2", "euc-jp", "②"), (b"\x80", "gbk", "€"), (b"\x81", "windows-1252", "\x81"), (b"\xae", "koi8-u", "ў")],
)
def test_characters_that_pythons_codecs_lack(raw, encoding, text):
    assert Decoder().decode(raw, given=encoding).html == text


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<META CHARSET = 'KOI8-R'/>", ["koi8-r"]),
        ('<meta content="text/html; charset=sjis" http-equiv=Content-Type>', ["shift_jis"]),
        ('<meta name=description content="about charset=sjis">', []),
        ("<!-- <meta charset=gbk> --><!--><meta charset=big5>", ["big5"]),
        ('<a title="<meta charset=gbk>"><script charset=gbk></script><metal charset=gbk>', []),
        ("<p>" + "x" * 100_000 + "<meta charset=gbk>", ["gbk"]),
        ("<meta charset=bogus><meta charset=gbk><meta charset=big5>", ["gbk", "big5"]),
        ("\n<?xml version='1.0' encoding='euc-kr'?><meta charset=gbk>", ["gbk", "euc-kr"]),
        ("<meta charset=utf-16><meta charset=x-user-defined>", ["utf-8", "windows-1252"]),
        ("<meta charset=gbk", []),
    ],
    ids=lambda value: str(value)[:40],
)
def test_labels_in_a_page(html, expected):
    assert [label.encoding for label in declared_labels(html.encode(), b"")] == expected


@pytest.mark.parametrize("meta", ["<META CHARSET=koi8-r>", f"<meta a='{'x' * 300}' charset=koi8-r b='{'x' * 300}'>"])
def test_label_is_found_at_any_distance_from_either_end(meta):
    for before, after in itertools.product([0, 1, 200], range(300)):
        assert declared_labels(b"x" * before + meta.encode() + b"x" * after, b"") == [("koi8-r", "meta")]
