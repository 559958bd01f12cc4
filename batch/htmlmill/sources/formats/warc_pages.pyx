"""A WARC's records as rows: one for each response or resource that is HTML, and a note of what other responses say."""

cimport cython
from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uintptr_t

from htmlmill.sources.formats.headers cimport Headers
from htmlmill.sources.formats.http cimport NO_STATUS, Head, media_type, parse_head, undo
from htmlmill.sources.formats.warc_records cimport MAX_HEADER_BYTES, Records

import re
from urllib.parse import quote_from_bytes, urljoin

import pyarrow as pa

from htmlmill.records import too_large
from htmlmill.sources import html, opt_outs
from htmlmill.sources.formats.files import SCHEMA
from htmlmill.sources.types import BATCH_BYTES, BATCH_ROWS, RawBatch, RowlessResponse, Unreadable
from htmlmill.urls.secrets import without_secrets

include "htmlmill/compiled/spans.pxi"
include "warc_pages/responses.pxi"
include "warc_pages/exchanges.pxi"
include "warc_pages/batches.pxi"


def pages_of(stream, reading, bint is_first=True, rest=None):
    """An archive's pages, for `in_batches`. What else it says goes to `reading`.

    A cut may part a request from its response. So the first records after it, in `rest`, go to the piece before it,
    and each of the two readers sees all that lies within reach of its own records.
    """
    cdef Exchanges exchanges = Exchanges()
    cdef Responses responses = Responses(reading.options.max_page_bytes)
    cdef Py_ssize_t number = 0, first = 0 if is_first else REACH + 1, stop = PY_SSIZE_T_MAX
    cdef Records records
    cdef Headers headers
    cdef Message response
    cdef str kind, reason
    cdef bint is_ours
    skipped, rowless = reading.skipped, reading.responses
    for part in filter(None, (stream, rest)):
        if part is rest:
            stop = number + REACH + 1
        records = Records(part)
        while (headers := records.next()) is not None:
            kind = (headers.get("warc-type") or "unknown").lower()
            number += kind != "continuation"
            if number >= stop and (number - stop >= REACH or not (exchanges.waiting or exchanges.unanswered)):
                break
            is_ours = first <= number < stop
            if kind in ("response", "resource", "revisit"):
                response = Message(number, headers, _url(headers))
                reason = responses.read(response, kind, records, headers) if is_ours else ""
                if response.page is not None and not response.id and not is_first:
                    raise Unreadable("a page without an id is numbered from the archive's start")
                exchanges.add_response(response, is_ours)
            else:
                reason = f"{kind if kind.isalpha() else 'unknown'} record"
                if kind == "request":
                    exchanges.add_request(Message(number, headers, None), records.read(64))
            if is_ours and reason:
                skipped[reason] += 1
            while (page := exchanges.next_page(number, rowless)) is not None:
                yield page
        if part is rest or rest is None:
            while (page := exchanges.next_page(PY_SSIZE_T_MAX, rowless)) is not None:
                yield page
        records.check()
    for request in exchanges.unanswered.values() if rest is not None else ():
        if first <= (<Message>request).number < stop:
            raise Unreadable("the response to one of its requests may lie far into the next piece")


cdef str _url(Headers headers):
    cdef bytes raw = headers.raw("warc-target-uri")
    if raw is None:
        return None
    if raw.startswith(b"<") and raw.endswith(b">"):  # As in the examples of WARC 1.0.
        raw = raw[1:-1]
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        return quote_from_bytes(raw, safe=bytes(range(33, 127)))
