"""What tells pages apart, and what tells a page's rows apart: `page_key` and the time of the fetch."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.credentials import PARAMETER_STEPS, Step
from htmlmill.domains import unicode_host

_CREDENTIALS: list[Step] = [
    # What follows the colon and is no port is a password, even with a /, ? or # that should have been escaped.
    ("@", r"((?:^|:)//)(?:[^/?#:@\[\s]*:[0-9]*[^0-9/?#@][^@]*@)?(?:[^/?#\\]*@)?", r"\1"),
    *PARAMETER_STEPS,
]
_LOGIN_WITHOUT_SCHEME: Step = ("@", r"^[^\s/?#:@]+:[^\s/?#]*@", "")
_FRAGMENT: Step = ("#", r"(?s)#.*", "")

_HAS_OTHER_SPELLINGS = r"%|^[^/]*[A-Z]|^[^/]*//[^/]*(?:[^a-z0-9./-]|xn--|$)"
_ORIGIN = re.compile(r"([^/]*//)([^/?]*?)(?::80|:443)?(?:/|(?=\?)|$)(.*)", re.S)

_NO_DAY = re.compile(r"\d{4}(-\d\d)?")
_DIGITS_ONLY = re.compile(r"(\d{8})(\d{4,})")
_YEARS = range(1990, 2100)  # Others are placeholders, such as 1970 or 9999, which would hold a row in place for ever.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def url_keys(urls: pa.Array) -> pa.Array:
    """URLs less their fragment and credentials. Null where nothing is left."""
    return _null_if_blank(_replaced(pc.ascii_trim_whitespace(urls), [*_CREDENTIALS, _LOGIN_WITHOUT_SCHEME, _FRAGMENT]))


def addresses(keys: pa.Array) -> pa.Array:
    """One spelling for each URL. A page seldom spells its canonical URL's host and escapes as the crawler did."""
    is_odd = pc.match_substring_regex(keys, _HAS_OTHER_SPELLINGS).fill_null(False)
    return pc.replace_with_mask(keys, is_odd, pa.array(map(_address, keys.filter(is_odd).to_pylist()), pa.string()))


def id_keys(ids: pa.Array) -> pa.Array:
    """An id may be a URL. It keeps what looks like a fragment, as `pages.parquet#7` must."""
    return _null_if_blank(_replaced(as_text(ids), _CREDENTIALS))


def without_credentials(ids: pa.Array, urls: pa.Array) -> pa.Array:
    """Ids in their own type, fit to be passed around."""
    if ids.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return ids
    clean = _replaced(text := as_text(ids), _CREDENTIALS)
    clean = pc.if_else(pc.equal(text, urls).fill_null(False), _replaced(clean, [_LOGIN_WITHOUT_SCHEME]), clean)
    return pc.if_else(pc.equal(clean, text), ids, clean.cast(ids.type))


def as_text(values: pa.Array) -> pa.Array:
    """Values of any type as valid UTF-8. Other bytes come as hex digits."""
    if values.type in (pa.string(), pa.large_string()):
        values = values.cast(pa.large_binary())  # Nothing has checked the strings that passed through.
    try:
        return values.cast(pa.string())
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return pa.array([None if it is None else _spelled(it) for it in values.to_pylist()], pa.string())


def fetch_times(dates: pa.Array) -> pa.Array:
    """Nanoseconds since 1970, or null where the value is no date."""
    encoded = as_text(dates).dictionary_encode()
    return pa.array(map(_nanoseconds, encoded.dictionary.to_pylist()), pa.int64()).take(encoded.indices)


def _address(key: str) -> str:
    parts = _ORIGIN.fullmatch(key)
    plain = f"{parts[1].lower()}{unicode_host(parts[2].lower())}/{unquote(parts[3])}" if parts else key
    return plain.encode(errors="replace").decode()  # Punycode can spell half of a surrogate pair.


def _nanoseconds(written: str) -> int | None:
    """WARC 1.1 allows any precision from a year to a nanosecond, and ARC wrote digits alone."""
    text = written.strip().upper()
    if _NO_DAY.fullmatch(text):
        text = f"{text}-01-01"[:10]
    elif digits := _DIGITS_ONLY.fullmatch(text):
        text = f"{digits[1]}T{digits[2]}"
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    if time.year not in _YEARS:
        return None
    return (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1) * 1000


def _replaced(texts: pa.Array, steps: list[Step]) -> pa.Array:
    """Few values hold a step's sign, and looking for it is far quicker than the pattern."""
    for sign, pattern, replacement in steps:
        if (has_sign := pc.match_substring(texts, sign).fill_null(False)).true_count:
            changed = pc.replace_substring_regex(texts.filter(has_sign), pattern, replacement)
            texts = pc.replace_with_mask(texts, has_sign, changed)
    return texts


def _null_if_blank(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(pc.ascii_trim_whitespace(texts), ""), pa.scalar(None, pa.string()), texts)


def _spelled(value: object) -> str:
    try:
        return value.decode() if isinstance(value, bytes) else str(value)
    except UnicodeDecodeError as error:
        return error.object.hex()
