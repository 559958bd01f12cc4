"""WARC archives: a row for each response or resource that is HTML, and a note of what other answers say."""

import io
import math
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import IO
from urllib.parse import quote_from_bytes, urljoin

import pyarrow as pa

from htmlmill.records import too_large
from htmlmill.sources.formats import http
from htmlmill.sources.formats.files import SCHEMA, WARC_COLUMNS, roles_with
from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.formats.http import Response, media_type, undo
from htmlmill.sources.formats.warc_records import MAX_HEADER_BYTES, Records, guess_cuts
from htmlmill.sources.html import HTML_TYPES, SNIFF_BYTES, looks_like_html
from htmlmill.sources.opt_outs import (
    LIKE_A_RULE_FILE,
    MAX_RULES_BYTES,
    NOT_RESERVED,
    REDIRECT,
    RULE_FILE_URL,
    robots_lines,
    rules_line,
)
from htmlmill.sources.streams import Inflated, dictionary_frame, head_of, stretch, window_bytes
from htmlmill.sources.types import Damaged, Inspection, Piece, Reading, Record, RowlessAnswer, Source, Unreadable
from htmlmill.urls.secrets import without_secrets

REACH = 8
"""How far apart a request and its answer may be. Crawlers write them together, with at most some metadata between."""
_REQUEST_LINE = re.compile(rb"\s*(?!CONNECT )([A-Z-]{1,20}) \S", re.IGNORECASE)
_METHOD_IN_URL = re.compile(r"[?&]__wb_method=([A-Za-z-]{1,20})")  # As pywb and Browsertrix add it.
_VAGUE_TYPES = {"", "application/octet-stream", "unknown/unknown", "application/unknown", "*/*"}
_TELLING = {*range(300, 400), 404, 410}  # The page has gone, has moved, or is as it was.
_REDIRECTS = (301, 302, 303, 307, 308)
_WHOLE = (200, 203)  # A proxy that has changed a response says so with 203.
_is_like_a_rule_file = re.compile(LIKE_A_RULE_FILE).search
_ANSWERS = ("response", "resource", "revisit")
_MAX_ROBOTS_CHARACTERS = 10_000  # No more are parsed.
_CUT_SHORT = "unspecified"  # The standard's word for a truncation whose reason is not known.


@dataclass(slots=True)
class Message:
    """A request or an answer."""

    number: int
    id: str | None
    concurrent: list[str]
    url: str | None
    method: str | None = None
    is_request: bool = False
    page: Record | None = None
    rowless: RowlessAnswer | None = None

    @classmethod
    def of(cls, number: int, headers: Headers, url: str | None = None) -> "Message":
        return cls(number, headers.get("warc-record-id"), headers.all("warc-concurrent-to"), url)

    def belongs_with(self, other: "Message") -> bool:
        return self.is_request != other.is_request and (self.id in other.concurrent or other.id in self.concurrent)


class Exchanges:
    """Finds the method of each answer's request. Either of the two may come first, and name the other."""

    def __init__(self) -> None:
        self._recent, self.waiting = deque[Message](), deque[Message]()
        self.unanswered: dict[str | None, Message] = {}
        """Requests other than GET, by the ids that they have or name. wpull may write their answers much later."""

    def add_request(self, request: Message, start: bytes) -> None:
        if not (line := _REQUEST_LINE.match(start)):
            return
        request.method, request.is_request = line[1].decode().upper(), True
        answers = self._partners(request)
        for answer in answers:
            answer.method = answer.method or request.method
        if request.method != "GET" and not answers:
            self.unanswered |= dict.fromkeys([request.id, *request.concurrent], request)

    def add_answer(self, answer: Message, is_ours: bool) -> None:
        """One that is not ours belongs to another piece, whose reader sees no further back than REACH."""
        marked = _METHOD_IN_URL.search(answer.url or "")
        answer.method, requests = marked[1].upper() if marked else None, self._partners(answer)
        if is_ours and self.unanswered:
            earlier = filter(None, map(self.unanswered.get, [answer.id, *answer.concurrent]))
            requests += filter(answer.belongs_with, earlier)
        for request in requests:
            answer.method = answer.method or request.method
            for id in (request.id, *request.concurrent):
                self.unanswered.pop(id, None)
        if answer.page or answer.rowless:
            self.waiting.append(answer)

    def settled(self, number: float) -> Iterator[Message]:
        """The answers, in order, about which no record after this one can say more."""
        while self.waiting and (self.waiting[0].method or number - self.waiting[0].number >= REACH):
            yield self.waiting.popleft()

    def _partners(self, message: Message) -> list[Message]:
        while self._recent and message.number - self._recent[0].number > REACH:
            self._recent.popleft()
        found = list(filter(message.belongs_with, self._recent))
        self._recent.append(message)
        return found


def inspect(source: Source, reading: Reading) -> Inspection:
    with source.open() as file:
        memory, size = window_bytes(file.read(32)), file.seek(0, io.SEEK_END)  # A store may serve it unpacked.
        if source.size and b"WARC/" not in head_of(file, 16, must_be_sound=True):
            raise Damaged("it is not a WARC archive")
        cuts = guess_cuts(file, size, reading.options.shard_bytes, reading.beat)
    pieces = [Piece(stop - start, offset=start) for start, stop in pairwise(cuts)]
    uncut = Piece(size) if len(pieces) > 1 else None
    return Inspection(SCHEMA, pieces, not source.size, roles_with(WARC_COLUMNS), memory=memory, uncut=uncut)


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    """A piece is `weight` bytes from `offset`."""
    stop = piece.offset + piece.weight
    with source.open() as file:
        size, dictionary = file.seek(0, io.SEEK_END), dictionary_frame(file)
        part, done = stretch(file, piece.offset, stop, dictionary if piece.offset else b""), 0
        rest = stretch(file, stop, size, dictionary) if stop < size else None
        try:
            for page in pages_of(part, reading, not piece.offset, rest):
                if piece.offset and not page.values["id"]:
                    raise Unreadable("a page without an id is numbered from the archive's start")
                yield page
                reading.heartbeat.advance(part.tell() - done)
                done = part.tell()
        except Damaged as error:
            if rest:
                raise Unreadable(f"it is damaged or cannot be cut at byte {stop:,}") from error
            raise


def pages_of(
    file: IO[bytes], reading: Reading, is_first: bool = True, rest: IO[bytes] | None = None
) -> Iterator[Record]:
    """A cut may part a request from its answer. So the first records after it, in `rest`, go to the piece before it,
    and each of the two readers sees all that lies within reach of its own records."""
    exchanges, number, first, stop = Exchanges(), 0, 0 if is_first else REACH + 1, math.inf
    moved_rules = set[str]()

    def pages(now: float) -> Iterator[Record]:
        for answer in exchanges.settled(now):
            if answer.rowless and answer.method in (None, "GET"):
                reading.gone.append(answer.rowless)
            if answer.page:
                answer.page.values["http_method"] = answer.method
                yield answer.page

    for part in filter(None, (file, rest)):
        stop = number + REACH + 1 if part is rest else stop
        records = Records(Inflated(part, reading.beat))
        while headers := records.next():
            kind = (headers.get("warc-type") or "unknown").lower()
            number += kind != "continuation"
            if number >= stop + REACH or (number >= stop and not exchanges.waiting and not exchanges.unanswered):
                break
            is_ours, reason = first <= number < stop, f"{kind if kind.isalpha() else 'unknown'} record"
            if kind == "request":
                exchanges.add_request(Message.of(number, headers), records.read(64))
            elif kind in _ANSWERS:
                answer = Message.of(number, headers, _url(headers))
                reason = _read_answer(answer, kind, records, headers, reading, moved_rules) if is_ours else ""
                exchanges.add_answer(answer, is_ours)
            if is_ours and reason:
                reading.skipped[reason] += 1
            yield from pages(number)
        if part is rest or not rest:
            yield from pages(math.inf)
        records.check()
    if rest and any(first <= it.number < stop for it in exchanges.unanswered.values()):
        raise Unreadable("the answer to one of its requests may lie far into the next piece")


def _read_answer(
    answer: Message, kind: str, records: Records, headers: Headers, reading: Reading, moved_rules: set[str]
) -> str:
    """Gives the answer its page, and what it says besides. Returns why it has no page, if it has none.

    `moved_rules` gathers the URLs to which a site's robots.txt or tdmrep.json has redirected.
    """
    (response, start), url, most = _response(records, headers, kind), answer.url, reading.options.max_page_bytes
    status, content_type = response.status, http.content_type(response.headers)
    if kind == "revisit" and not status:  # Heritrix leaves the block empty.
        status = 304 if "server-not-modified" in (headers.get("warc-profile") or "") else 200
    is_html = media_type(content_type) in HTML_TYPES
    is_identified = media_type(headers.get("warc-identified-payload-type")) in HTML_TYPES
    may_be_page = is_html or is_identified or media_type(content_type) in _VAGUE_TYPES
    is_rule_file = url is not None and (url in moved_rules or bool(_is_like_a_rule_file(url)))
    has_rules = is_rule_file and (status in _WHOLE or kind == "resource")

    def note(status: int, robots: str | None) -> None:
        if url:
            date = headers.get("warc-date")
            answer.rowless = RowlessAnswer(without_secrets(url, may_lack_scheme=True), date, status, robots)

    if url and is_rule_file and status in _REDIRECTS and (target := _redirect_target(url, response)):
        moved_rules.add(target)
        note(status, f"{REDIRECT}{without_secrets(target)}")
    if kind != "revisit" and (may_be_page or has_rules):
        body, page = _body(records, headers, response, start, max(most, MAX_RULES_BYTES) if has_rules else most)
        if has_rules and not page.flaw and not page.values["warc_truncated"]:  # Half a file must lift no reservation.
            address = RULE_FILE_URL.match(url or "")
            note(200, rules_line(address[0] if address else "", body))
        if is_html or (may_be_page and looks_like_html(body)):
            page.values.update(id=answer.id, url=url, warc_date=headers.get("warc-date"), http_status=status)
            page.values.update(content_type=content_type, robots=robots_lines(response.headers.all))
            answer.page = page
            return ""
        may_be_page &= not body
    # A revisit of a page shows that it is back. Some sites send their opt-out with each image and script as well.
    is_revisited = kind == "revisit" and (is_html or has_rules or (may_be_page and status == 200))
    has_usual_type = media_type(content_type) == "text/plain"  # Some servers give it to any answer without a body.
    if (
        status
        and not answer.rowless
        and (may_be_page or is_revisited or (status >= 300 and (status != 304 or has_usual_type)))
    ):
        robots = robots_lines(response.headers.all)
        if robots not in (None, NOT_RESERVED) or is_revisited or status in _TELLING:
            note(status, robots and robots[:_MAX_ROBOTS_CHARACTERS])
    if kind == "revisit":
        return "revisit record"
    is_bare = not status and kind == "response" and (is_identified or media_type(content_type) in _VAGUE_TYPES)
    return "record without HTTP headers" if is_bare else "response that is not HTML"


def _redirect_target(url: str, response: Response) -> str | None:
    try:
        return urljoin(url, location) if (location := response.headers.get("location")) else None
    except ValueError:
        return None


def _body(records: Records, headers: Headers, response: Response, start: bytes, most: int) -> tuple[bytes, Record]:
    """The body, cut a little past the limit, and the row that it would make."""
    limit = max(most, SNIFF_BYTES)
    stored_limit = limit + limit // 8  # Chunk sizes take room too.
    stored, truncated = _payload(records, headers, start, stored_limit + 1)
    declared = " ".join([*response.headers.all("transfer-encoding"), *response.headers.all("content-encoding")])
    body, flaw = undo(stored, declared.lower(), limit), None
    if len(body.page) > most or len(stored) > stored_limit:
        return body.page, Record({"warc_truncated": truncated}, fault=too_large(most))
    if records.left:
        flaw = "the archive ends inside this page"
    elif not truncated and _is_cut(response, len(stored), body.is_whole):
        truncated, flaw = _CUT_SHORT, "the page's compression breaks off" if body.is_compressed else None
    return body.page, Record({"html": body.page, "warc_truncated": truncated}, len(body.page), flaw=flaw)


def _response(records: Records, headers: Headers, kind: str) -> tuple[Response, bytes]:
    """The HTTP head, for which the record's own stands in where there is none, and the first bytes of the body."""
    is_http = media_type(headers.get("content-type")) == "application/http"
    data = records.read(SNIFF_BYTES)
    response = http.parse_response(data) if is_http or kind != "resource" else None
    if response and response.size > len(data) // 2:  # The head, or one that follows it, may go on.
        data += records.read(MAX_HEADER_BYTES)
        response = http.parse_response(data)
    response = response or Response(None, Headers(b"") if is_http else headers, 0)
    return response, data[response.size :]


def _payload(records: Records, first: Headers, start: bytes, limit: int) -> tuple[bytes, str | None]:
    """The stored body with the segments that follow at once, and why it is not whole, if the records say so."""
    parts, last, number = [start, records.read(max(limit - len(start), 0))], first, first.number("warc-segment-number")
    room = limit - sum(map(len, parts))
    while number and not last.get("warc-segment-total-length"):
        if records.left or room <= 0 or not (segment := records.next_segment(first.get("warc-record-id"), number + 1)):
            return b"".join(parts), last.get("warc-truncated") or _CUT_SHORT
        parts.append(records.read(room))
        last, number, room = segment, number + 1, room - len(parts[-1])
    return b"".join(parts), last.get("warc-truncated") or first.get("warc-truncated")


def _is_cut(response: Response, stored_bytes: int, is_whole: bool | None) -> bool:
    if is_whole is False or http.is_partial(response):
        return True
    return is_whole is None and response.status is not None and http.promises_more(response, stored_bytes)


def _url(headers: Headers) -> str | None:
    for raw in headers.raw("warc-target-uri"):
        raw = raw[1:-1] if raw.startswith(b"<") and raw.endswith(b">") else raw  # As in the examples of WARC 1.0.
        try:
            return raw.decode()
        except UnicodeDecodeError:
            return quote_from_bytes(raw, safe=bytes(range(33, 127)))
    return None
