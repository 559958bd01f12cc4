"""What tells pages apart, and what tells a page's rows apart: `page_key` and the time of the fetch."""

import re
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.urls import secrets

_NO_DAY = re.compile(r"\d{4}(-\d\d)?")
_DIGITS_ONLY = re.compile(r"(\d{8})(\d{4,})")
_YEARS = range(1990, 2100)  # Others are placeholders, such as 1970 or 9999, which would hold a row in place for ever.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def id_keys(ids: pa.Array) -> pa.Array:
    """An id may be a URL. It keeps what looks like a fragment, as `pages.parquet#7` must."""
    clean = [it and secrets.without_credentials(it, False) for it in as_text(ids).to_pylist()]
    return _null_if_blank(pa.array(clean, pa.string()))


def without_credentials(ids: pa.Array, urls: pa.Array) -> pa.Array:
    """Ids in their own type, fit to be passed around."""
    if ids.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return ids
    pairs = zip((text := as_text(ids)).to_pylist(), urls.to_pylist(), strict=True)
    clean = pa.array([it and secrets.without_credentials(it, it == url) for it, url in pairs], pa.string())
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


def _null_if_blank(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(pc.ascii_trim_whitespace(texts), ""), pa.scalar(None, pa.string()), texts)


def _spelled(value: object) -> str:
    try:
        return value.decode() if isinstance(value, bytes) else str(value)
    except UnicodeDecodeError as error:
        return error.object.hex()
