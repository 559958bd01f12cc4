"""Which input files are copies of each other, and which are nightly dumps of one table.

Their content decides wherever it can: equal pages make a copy, and pages in common make one table. A name counts only
for what it states, which is when a file was made. Where neither tells, the caller must stop and ask.
"""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

YEARS = range(1990, 2100)
"""The years that count as real. Others, such as 1970 or 9999, are dummies that would hold a row in place for ever."""
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# A number after the day may count parts, so a time of day must be spelled as one.
_DATE = re.compile(
    r"""(?<![0-9])(?:year=)?((?:19|20)\d\d)(?:[-_./](?:month=)?(\d\d?)[-_./](?:day=)?(\d\d?) | (\d\d)(\d\d))
    (?:(?:T|/hour=|[-_ ]?(?=\d\d[-_:.]?\d\d[-_:.]?\d\d)|(?=\d{4}))
       ([01]\d|2[0-3])(?:[-_:.]?([0-5]\d)(?:[-_:.]?([0-5]\d)\d{0,3})?)?)?(?![0-9])""",
    re.VERBOSE | re.IGNORECASE,
)
_RANDOM_NAME = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=\d*[a-f])[0-9a-f]{16,}")
_WHEN = re.compile(
    r"""(?<![a-z])(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun|to|yester)(?:day)?
    | jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?
    | nov(?:ember)?|dec(?:ember)?|(?:night|day|week|date|dt)[-_= ]?\d*)(?![a-z])
    | (?<!\d)(?:(?:19|20)\d\d[-_.]w?\d\d|1\d{9}(?:\d{3})?)(?!\d)""",
    re.VERBOSE,
)
_PART = re.compile(r"(?<![a-z])(?:part|shard|chunk|batch|train)[-_]?\d+")
_SUFFIXES = re.compile(r"(?:\.(?:jsonl?|ndjson|jl|[ct]sv|parquet|pq|arrows?|feather|ipc|snappy|gz|zstd?|bz2|xz|lz4))+$")
_WORDS = re.compile(r"[^\W\d_]+|\d+")
# These may tell a later dump from an earlier one, or one table from another.
_AMBIGUOUS = re.compile(r"\d+|old(?:er)?|new(?:er)?|latest|last|next|prev(?:ious)?|current|before|after|v|copy|bak")


def nanoseconds(time: datetime) -> int | None:
    """A time in nanoseconds since 1970, or None if its year is not in `YEARS`. A time without a zone is in UTC."""
    if time.year not in YEARS:
        return None
    return (time.replace(tzinfo=time.tzinfo or UTC) - EPOCH) // timedelta(microseconds=1) * 1000


@lru_cache(maxsize=1024)
def path_date(path: str) -> int | None:
    """The last date in a path, in nanoseconds."""
    for year, month, day, plain_month, plain_day, *time in reversed(_DATE.findall(_RANDOM_NAME.sub("", path))):
        try:
            numbers = map(int, (year, month or plain_month, day or plain_day, *filter(None, time)))
            return nanoseconds(datetime(*numbers))  # type: ignore[arg-type]
        except ValueError:
            continue
    return None


@lru_cache(maxsize=1024)
def table_name(path: str) -> str:
    """A path without its dates and other words for a time. Files with one such name are dumps of one table."""
    name = _WHEN.sub(" ", _DATE.sub(" ", _RANDOM_NAME.sub("", _SUFFIXES.sub("", path.lower()))))
    return "-".join(_WORDS.findall(_PART.sub(" ", name)) + _PART.findall(name))


def are_parts(table: str, other: str) -> bool:
    """Whether two tables' names say that they are parts of one data set."""
    return _PART.sub("", table) == _PART.sub("", other)


def are_ambiguous(table: str, other: str) -> bool:
    """Whether two tables' names may or may not be those of one table, as `cars`, `cars-2` and `cars-new` are."""
    first, second = (
        [word for word in name.split("-") if word and not _AMBIGUOUS.fullmatch(word)] for name in (table, other)
    )
    return first == second and not are_parts(table, other)


def is_another_night(path: str, other: str) -> bool:
    """Whether the names of two files with equal pages show them to be two nights, on which the pages changed back.

    Otherwise the later one is a copy, and no newer than the first.
    """
    stems = {_SUFFIXES.sub("", name.lower()) for name in (path, other)}
    return len(stems) == 2 and len({re.sub(r"\d+", "0", _WHEN.sub("0", stem)) for stem in stems}) == 1
