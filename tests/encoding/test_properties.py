"""What holds for any bytes."""

import itertools
import random

import pytest

from encoding.texts import LEGACY, encode
from htmlmill.encoding import Decoder
from htmlmill.encoding.scan import is_plain, is_utf8

PIECES = [
    *(encode(text[:12], encoding) for text, encoding in LEGACY),
    *(text[:12].encode() for text, _ in LEGACY),
    *(f"<meta charset={label}>".encode() for label in ["utf-8", "latin1", "gbk", "hz-gb-2312", "utf-16", "x"]),
    *(b"<p> <!-- --> <?xml <meta \" ' = ~{ \0 <\0p\0>\0 \x1b$B \x1b$)C \x1b$)A \x0e \x1bN".split()),
    *(b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\xed\xa0\x80", b"\xa9", b" ", b"x" * 70),
]
CONTENT_TYPES = [None, "text/html", "charset=utf-8", "charset=koi8-r", "charset=utf-16", "charset='", "charset=\udcff"]


def odd_pages(seed, count):
    draw = random.Random(seed)
    for _ in range(count):
        raw = b"".join(draw.choices(PIECES, k=draw.randrange(6)))
        yield raw[: draw.choice([None, None, -1])], draw.choice(CONTENT_TYPES), draw.choice([None, "a.ru", "b.com"])


def test_validation_agrees_with_python_at_every_block_edge():
    draw = random.Random(0)
    edges = bytes.fromhex("41 80 8f 90 9f a0 bf c1 c2 df e0 e1 ed f0 f1 f4 f5")
    for sequence in itertools.product(edges, repeat=4):
        data = (
            b"a" * draw.choice([0, 14, *range(60, 65), *range(124, 129)])
            + bytes(sequence)
            + b"a" * draw.choice([0, 70])
        )
        assert is_utf8(data) == (data.decode(errors="ignore").encode() == data), data


@pytest.mark.parametrize("detector", ["auto", "charset-normalizer"])
def test_any_bytes_give_valid_utf8_and_notes_change_nothing(detector):
    quiet, explaining = Decoder(detector), Decoder(detector)
    for raw, content_type, domain in odd_pages(1, 1500):
        decoded = quiet.decode(raw, domain=domain, content_type=content_type)
        assert not decoded.html.startswith("\ufeff")
        assert 0 <= decoded.replacements <= decoded.html.count("\ufffd")
        assert explaining.decode(raw, domain=domain, content_type=content_type, notes=[]) == decoded
    assert quiet.counts == explaining.counts


def test_the_full_decision_agrees_with_the_shortcut(monkeypatch):
    monkeypatch.setattr("htmlmill.encoding.decoder.is_plain", lambda page, content_type: False)
    plain = [page for page in odd_pages(2, 5000) if is_plain(page[0], (page[1] or "").encode(errors="replace"))]
    assert len(plain) > 500
    for raw, content_type, domain in plain:
        decoder = Decoder()
        decoded = decoder.decode(raw, domain=domain, content_type=content_type)
        assert (decoded.utf8, decoded.source, decoded.replacements, +decoder.counts) == (raw, "utf8", 0, {})


@pytest.mark.parametrize(
    "unit", [b"<meta>", b"<meta charset=x>", b"<meta content='charset ", b"<!--", b"<a b='", b"\xe4"]
)
def test_long_repetitions(unit):
    raw = unit * 200_000 + b" caf\xe9 "
    assert len(Decoder().decode(raw, content_type="charset=latin1").html) >= len(raw) // 2
