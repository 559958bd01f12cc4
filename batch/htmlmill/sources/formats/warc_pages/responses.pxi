# What a response, a resource or a revisit holds: a page, a site's rules, or news of a page.

cdef enum:
    MAX_ROBOTS_CHARACTERS = 10_000  # No more are parsed.

cdef Py_ssize_t SNIFF_BYTES = html.SNIFF_BYTES
cdef tuple HTML_TYPES = html.HTML_TYPES, OPT_OUT_HEADERS = opt_outs.HEADERS
cdef set VAGUE_TYPES = {"", "application/octet-stream", "unknown/unknown", "application/unknown", "*/*"}
cdef str CUT_SHORT = "unspecified"  # The standard's word for a truncation whose reason is not known.
cdef object is_like_a_rule_file = re.compile(opt_outs.LIKE_A_RULE_FILE).search


@cython.final
@cython.no_gc
cdef class Page:
    cdef bytes body  # Cut a little past the limit.
    cdef object status
    cdef str id, url, date, content_type, robots, truncated, method
    cdef object fault  # Why it is not to be converted.
    cdef str failure  # Why it gets the status `error`, though it is converted as far as it goes.

    cdef bint is_whole(self) noexcept:
        return self.failure is None and self.truncated is None


@cython.final
cdef class Responses:
    cdef Py_ssize_t max_page_bytes
    cdef set moved_rules  # The URLs to which a site's robots.txt or tdmrep.json has redirected.

    def __init__(self, max_page_bytes):
        self.max_page_bytes, self.moved_rules = max_page_bytes, set()

    cdef str read(self, Message response, str kind, Records records, Headers headers):
        """Gives the response its page, and what it says besides. Returns why it has no page, if it has none."""
        cdef Head head = _read_head(records, headers, kind)
        cdef int status = head.status
        cdef str url = response.url, content_type = head.content_type(), media = media_type(content_type)
        if kind == "revisit" and status <= 0:  # Heritrix leaves the block empty.
            status = 304 if "server-not-modified" in (headers.get("warc-profile") or "") else 200
        cdef bint is_html = media in HTML_TYPES
        cdef bint is_untyped = not is_html and (
            media in VAGUE_TYPES or media_type(headers.get("warc-identified-payload-type")) in HTML_TYPES)
        cdef bint may_be_page = is_html or is_untyped
        cdef bint is_rule_file = url is not None and (url in self.moved_rules or is_like_a_rule_file(url) is not None)
        # A proxy that has changed a response says so with 203.
        cdef bint has_rules = is_rule_file and (status in (200, 203) or kind == "resource")

        if is_rule_file and status in (301, 302, 303, 307, 308) and (target := _redirect_target(url, head)):
            self.moved_rules.add(target)
            _note(response, headers, status, f"{opt_outs.REDIRECT}{without_secrets(target)}")
        if kind != "revisit" and (may_be_page or has_rules):
            most = max(self.max_page_bytes, opt_outs.MAX_RULES_BYTES) if has_rules else self.max_page_bytes
            page = _read_page(records, headers, head, most)
            if has_rules and page.is_whole():  # Half a file must lift no reservation.
                address = opt_outs.RULE_FILE_URL.match(url)
                _note(response, headers, 200, opt_outs.rules_line(address[0] if address else "", page.body))
            if is_html or (may_be_page and html.looks_like_html(page.body)):
                page.id, page.url, page.date = response.id, url, headers.get("warc-date")
                page.status = None if status == NO_STATUS else status
                page.body = page.body if page.fault is None else b""
                page.content_type, page.robots = content_type, _robots(head.headers)
                response.page = page
                return ""
            may_be_page &= not page.body
        # A revisit of a page shows that it is back. Some sites send their opt-out with each image and script as well.
        is_revisited = kind == "revisit" and (is_html or has_rules or (may_be_page and status == 200))
        # Some servers give text/plain to any response without a body.
        may_be_of_page = may_be_page or is_revisited or (status >= 300 and (status != 304 or media == "text/plain"))
        if status > 0 and response.rowless is None and may_be_of_page:
            robots = _robots(head.headers)
            is_news = 300 <= status < 400 or status in (404, 410)  # The page has moved, is as it was, or has gone.
            if robots not in (None, opt_outs.NOT_RESERVED) or is_revisited or is_news:
                _note(response, headers, status, robots and robots[:MAX_ROBOTS_CHARACTERS])
        if kind == "revisit":
            return "revisit record"
        is_bare = status <= 0 and kind == "response" and is_untyped
        return "record without HTTP headers" if is_bare else "response that is not HTML"


cdef int _note(Message response, Headers headers, int status, str robots) except -1:
    if response.url:
        url = without_secrets(response.url, may_lack_scheme=True)
        response.rowless = RowlessResponse(url, headers.get("warc-date"), status, robots)
    return 0


cdef str _robots(Headers headers):
    for name in OPT_OUT_HEADERS:
        if headers.has(name):
            return opt_outs.robots_lines((<object>headers).all)
    return None


cdef str _redirect_target(str url, Head head):
    try:
        return urljoin(url, location) if (location := head.headers.get("location")) else None
    except ValueError:
        return None


cdef Head _read_head(Records records, Headers headers, str kind):
    """The HTTP head, for which the record's own stands in where there is none."""
    cdef Span data = records.peek(SNIFF_BYTES)
    cdef Head head = parse_head(data) if kind != "resource" or _holds_http(headers) else None
    if head is None:
        return Head(NO_STATUS, Headers(b"") if _holds_http(headers) else headers, 0)
    if head.size > size_of(data) // 2 and records.left > size_of(data):  # It, or one that follows it, may go on.
        head = parse_head(records.peek(SNIFF_BYTES + MAX_HEADER_BYTES)) or head
    records.skip(head.size)
    return head


cdef bint _holds_http(Headers headers) except -1:
    return media_type(headers.get("content-type")) == "application/http"


cdef Page _read_page(Records records, Headers headers, Head head, Py_ssize_t most):
    cdef Py_ssize_t limit = max(most, SNIFF_BYTES)
    cdef Py_ssize_t stored_limit = limit + limit // 8  # Chunk sizes take room too.
    cdef Page page = Page.__new__(Page)
    cdef bytes stored
    stored, page.truncated = _read_payload(records, headers, stored_limit + 1)
    encodings = head.headers.all("transfer-encoding") + head.headers.all("content-encoding")
    page.body, is_whole, was_compressed = undo(stored, " ".join(encodings).lower() if encodings else "", limit)
    if len(page.body) > most or len(stored) > stored_limit:
        page.fault = too_large(most)
    elif records.left:
        page.failure = "the archive ends inside this page"
    elif not page.truncated and (
        is_whole is False or head.is_partial() or (is_whole is None and head.promises_more(len(stored)))
    ):
        page.truncated, page.failure = CUT_SHORT, "the page's compression breaks off" if was_compressed else None
    return page


cdef tuple _read_payload(Records records, Headers first, Py_ssize_t limit):
    """The stored body with the segments that follow at once, and why it is not whole, if the records say so."""
    cdef list parts = [records.read(limit)]
    cdef Py_ssize_t room = limit - len(parts[0])
    cdef Headers segment, last = first
    number = first.number("warc-segment-number")
    while number and not last.get("warc-segment-total-length"):
        number += 1
        segment = None if records.left or room <= 0 else records.next_segment(first.get("warc-record-id"), number)
        if segment is None:
            return b"".join(parts), last.get("warc-truncated") or CUT_SHORT
        parts.append(records.read(room))
        last, room = segment, room - len(parts[-1])
    return b"".join(parts), last.get("warc-truncated") or first.get("warc-truncated")
