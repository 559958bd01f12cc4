"""When a row was fetched: by a column of its table, or else by a date in its file's path."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.tables.inputs import Origin
from htmlmill.job.lineage import EPOCH, YEARS, nanoseconds, path_date
from htmlmill.rows.casts import as_text

_SECOND = 10**9
HOUR = 3600 * _SECOND
DAY = 24 * HOUR
SAME_NIGHT = 6 * HOUR
_FIRST, _LAST = (int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (YEARS.start, YEARS.stop))
_NANOSECONDS = pa.timestamp("ns", "UTC")

_NO_DAY = re.compile(r"\d{4}(-\d\d)?")
_DIGITS_ONLY = re.compile(r"(\d{8})(\d{4}|\d{6}|\d{9})?")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.-](\d\d?)[/.-](\d\d?)\b")
_NAMED_ZONE = re.compile(r"\s*\[.*\]$|(?<=[+-]\d{4}) [A-Z]{2,5}$|\s*\b(?:UTC|GMT)(?=$|[+-])")
_TWELVE_HOURS = re.compile(r"\b(\d\d?)(:\d\d(?::\d\d)?)\s*([AP])\.?M\b\.?", re.IGNORECASE)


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
    return pa.array(map(_parsed_time, encoded.dictionary.to_pylist()), pa.int64()).take(encoded.indices)


def possible_times(stated: pa.Array, origins: list[Origin], numbers: pa.Array) -> pa.Array:
    """The stated times, with that of its file for a fetch that states none. `numbers` says which origin each has.

    No fetch is later than the time when its file was first read, or a wrong clock would pin its pages for years.
    """

    def of_origins(values: Iterable[int]) -> pa.Array:
        return pa.array(values, pa.int64()).take(numbers)

    times = pc.coalesce(stated, of_origins(path_date(origin.path) or origin.first_mtime for origin in origins))
    read = of_origins(origin.first_read or _LAST * _SECOND for origin in origins)
    if not (is_too_late := pc.greater(times, read)).true_count:
        return times
    written = pc.min_element_wise(read, of_origins(origin.first_mtime for origin in origins))
    # A clock in another zone is off by less than a day, and then the file's own time must not set it back further.
    is_near = pc.less(pc.subtract(times, read), DAY)
    latest = pc.if_else(is_near, pc.max_element_wise(written, pc.subtract(read, DAY)), written)
    return pc.if_else(is_too_late, pc.multiply(pc.divide(latest, _SECOND), _SECOND), times)


def _in_24_hours(match: re.Match[str]) -> str:
    hour, rest, half = match.group(1, 2, 3)
    return f"{int(hour) % 12 + (12 if half in 'pP' else 0):02}{rest}"


def _parsed_time(written: str) -> int | None:
    """Parses a date in any known format to nanoseconds.

    WARC 1.1 allows any precision from a year to a nanosecond, and ARC wrote digits alone.
    """
    written = _TWELVE_HOURS.sub(_in_24_hours, written)
    text = _NAMED_ZONE.sub("", written.strip().upper())
    if _NO_DAY.fullmatch(text):
        text = f"{text}-01-01"[:10]
    elif digits := _DIGITS_ONLY.fullmatch(text):
        text = f"{digits[1]}T{digits[2][:6]}" if digits[2] else text
    text = _YEAR_FIRST.sub(lambda match: f"{match[1]}-{match[2]:0>2}-{match[3]:0>2}", text)
    text = text.replace(" +", "+").replace(" -", "-")
    for read in (_iso_date, _epoch_number, parsedate_to_datetime):
        try:
            if (time := nanoseconds(read(text if read is _iso_date else written))) is not None:
                return time
        except (ValueError, OverflowError):
            continue
    return None


def _iso_date(text: str) -> datetime:
    if text.isdecimal() and len(text) != len("20250301"):  # Python would take any digit for the T.
        raise ValueError(text)
    return datetime.fromisoformat(text)


def _epoch_number(text: str) -> datetime:
    """Parses a Unix time in seconds, milliseconds, microseconds or nanoseconds.

    The years that count are too few for two units to fit.
    """
    number = float(text)
    while _LAST <= number < float("inf"):
        number /= 1000
    return EPOCH + timedelta(seconds=number)
