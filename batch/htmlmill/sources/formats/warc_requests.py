"""Finds the method of the request that each answer in a WARC is to. Either may come first, and name the other."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from htmlmill.sources.formats.headers import Headers
from htmlmill.sources.types import Record, RowlessAnswer

REACH = 8
"""How many records apart the two may be. Crawlers write them together, with at most some metadata between."""
_REQUEST_LINE = re.compile(rb"\s*(?!CONNECT )([A-Z-]{1,20}) \S", re.IGNORECASE)
_METHOD_IN_URL = re.compile(r"[?&]__wb_method=([A-Za-z-]{1,20})")  # As pywb and Browsertrix add it.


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
