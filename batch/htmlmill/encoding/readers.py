"""One function from bytes to text for each encoding. None raises: what cannot be decoded becomes U+FFFD."""

import codecs
import re
from collections.abc import Callable
from functools import cache

from htmlmill.encoding.decoded import Decoded
from htmlmill.encoding.scan import Transcoder, is_utf8

Reader = Callable[[bytes], str]

_MULTI_BYTE = ("gbk", "gb18030", "big5", "shift_jis", "euc-jp", "euc-kr")
_EVERY_BYTE = bytes(range(256))

_ISO_2022_CN_PART = re.compile(
    rb"\x1b\$\)(?P<set>.)|\x1b\$[*+].|\x1b[NO](?P<single>..)|\x0e(?P<shifted>[^\x0f\x1b\n]*)|(?P<plain>[^\x0e\x0f\x1b]+)"
)
_NOT_GBK = b"\xff"
_WITH_HIGH_BIT = bytes(byte | 0x80 if 0x20 < byte < 0x7F else byte for byte in range(256))


@cache
def reader(encoding: str) -> Reader:
    if _is_single_byte(encoding):
        table = _whatwg_reader(encoding)(_EVERY_BYTE)
        return lambda raw: codecs.charmap_decode(raw, "replace", table)[0]
    if encoding in _MULTI_BYTE:
        return _whatwg_reader(encoding)
    if encoding == "iso-2022-jp":
        return _read_iso_2022_jp
    if encoding == "iso-2022-cn":
        return _read_iso_2022_cn
    return lambda raw: raw.decode(encoding, "replace")


def read_page(raw: bytes, encoding: str, source: str) -> Decoded:
    if _is_single_byte(encoding):
        utf8, replacements = _transcoder(encoding).to_utf8(raw)
        return Decoded(utf8, encoding, source, replacements)
    if encoding == "utf-8" and not raw.startswith(codecs.BOM_UTF8) and is_utf8(raw):
        return Decoded(raw, encoding, source)
    return as_decoded(reader(encoding)(raw), raw, encoding, source)


def as_decoded(text: str, raw: bytes, encoding: str, source: str) -> Decoded:
    replacements = text.count("\ufffd")
    if replacements and encoding.startswith(("utf-", "gb")):
        # These encodings can spell U+FFFD, and one that the author wrote is no fault of decoding.
        replacements = max(0, replacements - raw.count("\ufffd".encode(encoding.replace("gbk", "gb18030"))))
    return Decoded(text.lstrip("\ufeff").encode(), encoding, source, replacements)


def _is_single_byte(encoding: str) -> bool:
    return encoding not in _MULTI_BYTE and not encoding.startswith(("utf-", "iso-2022-", "hz-"))


def _whatwg_reader(encoding: str) -> Reader:
    # Python's own codecs lack thousands of the web's characters. This import registers exact ones.
    import turbohtml.detect  # noqa: F401

    decode = codecs.lookup(f"whatwg-{encoding}").decode
    return lambda raw: decode(raw)[0]


@cache
def _transcoder(encoding: str) -> Transcoder:
    return Transcoder(reader(encoding)(_EVERY_BYTE))


def _read_iso_2022_jp(raw: bytes) -> str:
    # The standard makes an error of two escapes in a row, which is what joining two encoded strings gives.
    for escape in (b"\x1b(B", b"\x1b(J", b"\x1b$B"):
        raw = raw.replace(escape + b"\x1b", b"\x1b")
    return _whatwg_reader("iso-2022-jp")(raw)


def _read_iso_2022_cn(raw: bytes) -> str:
    """Reads the GB 2312 part of RFC 1922. No library at hand has the table for its CNS 11643 part."""
    as_gbk, is_gb2312 = bytearray(), True
    for part in _ISO_2022_CN_PART.finditer(raw):
        if part["set"]:
            is_gb2312 = part["set"] == b"A"
        elif shifted := part["shifted"]:
            as_gbk += shifted.translate(_WITH_HIGH_BIT) if is_gb2312 else _NOT_GBK * (len(shifted) // 2)
        else:
            as_gbk += _NOT_GBK if part["single"] else part["plain"] or b""
    return reader("gbk")(bytes(as_gbk))
