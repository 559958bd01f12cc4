"""When a row was fetched: by a column of its table, or else by a date in its file's path."""

import re
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.inputs import Origin
from htmlmill.rows.casts import as_text

DAY = 86_400 * 10**9
SAME_NIGHT = DAY // 4
_YEARS = range(1990, 2100)  # Others are placeholders, such as 1970 or 9999, which would hold a row in place for ever.
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FIRST, _LAST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (_YEARS.start, _YEARS.stop))
_NANOSECONDS = pa.timestamp("ns", "UTC")

_NO_DAY = re.compile(r"\d{4}(-\d\d)?")
_DIGITS_ONLY = re.compile(r"(\d{8})(\d{4}|\d{6}|\d{9})?")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.-](\d\d?)[/.-](\d\d?)\b")
_NAMED_ZONE = re.compile(r"\s*\[.*\]$|(?<=[+-]\d{4}) [A-Z]{2,5}$|\s*\b(?:UTC|GMT)(?=$|[+-])")
# A number after the day may count parts, so a time of day must be spelled as one.
_IN_A_PATH = re.compile(
    r"""(?<![0-9])(?:year=)?((?:19|20)\d\d)(?:[-_./](?:month=)?(\d\d?)[-_./](?:day=)?(\d\d?) | (\d\d)(\d\d))
    (?:(?:T|/hour=|[-_ ]?(?=\d\d[-_:.]?\d\d[-_:.]?\d\d)|(?=\d{4}))
       ([01]\d|2[0-3])(?:[-_:.]?([0-5]\d)(?:[-_:.]?([0-5]\d)\d{0,3})?)?)?(?![0-9])""",
    re.VERBOSE | re.IGNORECASE,
)
_TWELVE_HOURS = re.compile(r"\b(\d\d?)(:\d\d(?::\d\d)?)\s*([AP])\.?M\b\.?", re.IGNORECASE)
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{16,}")


def fetch_times(dates: pa.Array) -> pa.Array:
    """Nanoseconds since 1970, or null where a value is no date."""
    while pa.types.is_struct(dates.type) and dates.type.num_fields == 1:  # As in MongoDB's {"$date": ...}.
        dates = dates.flatten()[0]
    try:  # Arrow reads ISO 8601 with a zone, as archives have it, a hundred times as fast.
        if pa.types.is_string(dates.type) or pa.types.is_timestamp(dates.type):
            times = dates.cast(_NANOSECONDS).cast(pa.int64())
            is_sane = pc.and_(pc.greater_equal(times, _FIRST * 10**9), pc.less(times, _LAST * 10**9))
            return pc.if_else(is_sane, times, None)
    except pa.ArrowInvalid:
        pass
    encoded = as_text(dates).dictionary_encode()
    return pa.array(map(_nanoseconds, encoded.dictionary.to_pylist()), pa.int64()).take(encoded.indices)


def file_time(origin: Origin) -> int:
    """For what does not say when it was fetched."""
    return path_date(origin.path) or origin.first_mtime


def without_dates(path: str) -> str:
    return _IN_A_PATH.sub("", _RANDOM_NAME.sub("", path))


@lru_cache(maxsize=1024)
def path_date(path: str) -> int | None:
    """The last, if it has several."""
    for year, month, day, plain_month, plain_day, *time in reversed(_IN_A_PATH.findall(_RANDOM_NAME.sub("", path))):
        try:
            numbers = [int(it) for it in (year, month or plain_month, day or plain_day, *filter(None, time))]
            return _since_1970(datetime(*numbers))  # type: ignore[arg-type]
        except ValueError:
            continue
    return None


def _nanoseconds(written: str) -> int | None:
    """WARC 1.1 allows any precision from a year to a nanosecond, and ARC wrote digits alone."""
    written = _TWELVE_HOURS.sub(lambda it: f"{int(it[1]) % 12 + 12 * (it[3] in 'pP'):02}{it[2]}", written)
    text = _NAMED_ZONE.sub("", written.strip().upper())
    if _NO_DAY.fullmatch(text):
        text = f"{text}-01-01"[:10]
    elif digits := _DIGITS_ONLY.fullmatch(text):
        text = f"{digits[1]}T{digits[2][:6]}" if digits[2] else text
    text = _YEAR_FIRST.sub(lambda it: f"{it[1]}-{it[2]:0>2}-{it[3]:0>2}", text).replace(" +", "+").replace(" -", "-")
    for read in (_iso_date, _epoch_number, parsedate_to_datetime):
        try:
            if (time := _since_1970(read(text if read is _iso_date else written))) is not None:
                return time
        except (ValueError, OverflowError):
            continue
    return None


def _iso_date(text: str) -> datetime:
    if text.isdecimal() and len(text) != len("20250301"):  # Python would take any digit for the T.
        raise ValueError(text)
    return datetime.fromisoformat(text)


def _epoch_number(text: str) -> datetime:
    """Seconds, or any thousandth of them. The years that count are too few for two units to fit."""
    number = float(text)
    while _LAST <= number < float("inf"):
        number /= 1000
    return _EPOCH + timedelta(seconds=number)


def _since_1970(time: datetime) -> int | None:
    if time.year not in _YEARS:
        return None
    return (time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1) * 1000
