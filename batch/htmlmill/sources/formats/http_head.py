"""What the head of a stored HTTP response says about its body."""

import re
from typing import NamedTuple

from htmlmill.sources.formats.headers import BLANK_LINE, Headers

_STATUS_LINE = re.compile(rb"\s*HTTP/[0-9.]+ +([0-9]{3})\b(.*)", re.IGNORECASE)
_AFTER_MEDIA_TYPE = re.compile(r"""[;,\s"']""")  # Servers leave out the semicolon, or add quotes.
_NEXT_TYPE = re.compile(r",\s*(?=[\w*]+/)")
_CHARSET = re.compile(r";\s*charset=[^;]+", re.IGNORECASE)
_RANGE = re.compile(r"bytes +(\d{1,20})-(\d{1,20})/(\d{1,20})", re.IGNORECASE)
_NO_BODY = (204, 304)


class Response(NamedTuple):
    status: int | None
    headers: Headers
    size: int
    """Where the body begins."""


def parse_response(data: bytes) -> Response | None:
    """The final response at the start of the data. Interim ones and a proxy's answers to CONNECT come before it."""
    response, start = None, 0
    while line := _STATUS_LINE.match(data, start):
        blank = BLANK_LINE.search(data, line.end())
        start = blank.end() if blank else len(data)
        response = Response(status := int(line[1]), Headers(data[line.end() : start]), start)
        is_from_proxy = status == 407 or b"established" in line[2].lower()
        if status >= 200 and not is_from_proxy and response.headers.raw("content-type"):
            break
    return response


def media_type(content_type: str | None) -> str:
    return _AFTER_MEDIA_TYPE.split((content_type or "").strip(" \"'"), maxsplit=1)[0].lower()


def content_type(headers: Headers) -> str | None:
    """As in Fetch's "extract a MIME type": the last valid one counts, and keeps the charset of equal ones before it."""
    values = [part for value in headers.all("content-type") for part in _NEXT_TYPE.split(value)]
    valid = [value for value in values if "/" in media_type(value) and media_type(value) != "*/*"] or values[-1:]
    if not valid:
        return None
    for earlier in reversed(valid[:-1]):
        if _CHARSET.search(valid[-1]) or media_type(earlier) != media_type(valid[-1]):
            break
        if charset := _CHARSET.search(earlier):
            return valid[-1] + charset[0]
    return valid[-1]


def is_partial(response: Response) -> bool:
    """Whether it answers a request for a range with less than the whole page."""
    part = _RANGE.match(response.headers.get("content-range") or "") if response.status == 206 else None
    return part is not None and int(part[2]) - int(part[1]) + 1 < int(part[3])


def promises_more(response: Response, body_bytes: int) -> bool:
    """Whether a body that is stored with neither chunks nor compression is shorter than its headers say."""
    headers = response.headers
    # The length is that of the body as it was sent, which says nothing about one that the crawler has decoded.
    was_decoded = any(value.lower() not in ("", "identity") for value in headers.all("content-encoding"))
    if was_decoded or response.status in _NO_BODY or headers.raw("transfer-encoding"):
        return False
    lengths = {part.strip() for value in headers.all("content-length") for part in value.split(",")}
    return bool(lengths) and all(re.fullmatch("[0-9]{1,30}", it) and int(it) > body_bytes for it in lengths)
