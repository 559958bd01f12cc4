"""The formatter's fixtures in every encoding, and the reference sets where they are at hand."""

import json
import re
from pathlib import Path

import pytest
import webencodings

import htmlmill
from encoding.texts import encode
from htmlmill.charsets import canonical_name
from htmlmill.encoding import Decoder
from htmlmill.encoding.labels import declared_labels

TESTS = Path(__file__).parent.parent
DATA = TESTS.parent.parent / "shared/data"
FIXTURES = sorted((TESTS / "fixtures/text").glob("*.html"))
ENCODINGS = [
    *sorted(set(webencodings.LABELS.values()) - {"replacement", "x-user-defined"}),
    *("utf-32le", "utf-32be", "iso-2022-kr", "hz-gb-2312"),
]

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the reference sets are not at ../shared/data")


def holds(html, encoding):
    """Python's encoders and the standard disagree on a few symbols, so encoding without an error is not enough."""
    try:
        return Decoder().decode(encode(html, encoding), given=encoding).html == html
    except UnicodeEncodeError:
        return False


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_fixture_gives_the_same_text_in_every_encoding_that_holds_it(path):
    html = path.read_bytes().decode()
    texts = {
        encoding: htmlmill.convert(encode(html, encoding), content_type=f"text/html; charset={encoding}").text
        for encoding in ENCODINGS
        if holds(html, encoding)
    }
    assert {"utf-16be", "gb18030"} <= texts.keys()
    assert texts == dict.fromkeys(texts, htmlmill.convert(html.encode()).text)


@needs_data
def test_reported_cases():
    cases = [json.loads(line) for line in (DATA / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
    for case in cases:
        if "hex" in case:
            html = htmlmill.decode(bytes.fromhex(case["hex"]), content_type=case.get("content_type")).html
            assert all(part in html for part in case["contains"]), case["id"]
        else:
            raw = case["html"].encode(case.get("codec", "utf-8"))
            assert htmlmill.decode(raw, content_type=case.get("content_type")).html == case["html"].lstrip("\ufeff")


@needs_data
def test_html5lib_declarations():
    data = b"\n".join(path.read_bytes() for path in sorted((DATA / "html5lib-encoding").glob("*.dat")))
    cases = re.findall(rb"#data\n(.*?)\n#encoding\n(\S+)", data, re.DOTALL)
    assert len(cases) == data.count(b"#data\n")
    for raw, expected in cases:
        found = [label.encoding for label in declared_labels(raw, b"")] or ["windows-1252"]
        decoded = htmlmill.decode(raw)
        assert (decoded.encoding if decoded.source == "bom" else found[0]) == canonical_name(expected.decode()), raw
