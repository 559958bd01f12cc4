# Finds the method of each response's request. Either of the two may come first, and name the other.

cdef enum:
    # How far apart a request and its response may be. Crawlers write them together, with at most some metadata between.
    REACH = 8

cdef object match_request_line = re.compile(rb"\s*(?!CONNECT )([A-Z-]{1,20}) \S", re.IGNORECASE).match
cdef object find_method_in_url = re.compile(r"[?&]__wb_method=([A-Za-z-]{1,20})").search  # Of pywb and Browsertrix.


@cython.final
@cython.no_gc
cdef class Message:
    """A request or a response."""

    cdef Py_ssize_t number
    cdef str id, url, method
    cdef list concurrent
    cdef bint is_request
    cdef Page page
    cdef object rowless

    def __init__(self, Py_ssize_t number, Headers headers, str url):
        self.number, self.url = number, url
        self.id, self.concurrent = headers.get("warc-record-id"), headers.all("warc-concurrent-to")

    cdef bint belongs_with(self, Message other) except -1:
        return self.is_request != other.is_request and (self.id in other.concurrent or other.id in self.concurrent)


@cython.final
cdef class Exchanges:
    cdef list recent, waiting
    # Requests other than GET, by the ids that they have or name. wpull may write their responses much later.
    cdef dict unanswered

    def __init__(self):
        self.recent, self.waiting, self.unanswered = [], [], {}

    cdef int add_request(self, Message request, bytes start) except -1:
        cdef Message response
        if not (line := match_request_line(start)):
            return 0
        request.method, request.is_request = line[1].decode().upper(), True
        responses = self._partners(request)
        for response in responses:
            response.method = response.method or request.method
        if request.method != "GET" and not responses:
            self.unanswered.update(dict.fromkeys([request.id, *request.concurrent], request))
        return 0

    cdef int add_response(self, Message response, bint is_ours) except -1:
        """One that is not ours belongs to another piece, whose reader sees no further back than REACH."""
        cdef Message request
        if response.url and "=" in response.url and (marked := find_method_in_url(response.url)):
            response.method = marked[1].upper()
        requests = self._partners(response)
        if is_ours and self.unanswered:
            for record_id in (response.id, *response.concurrent):
                request = self.unanswered.get(record_id)
                if request is not None and response.belongs_with(request):
                    requests.append(request)
        for request in requests:
            response.method = response.method or request.method
            for record_id in (request.id, *request.concurrent):
                self.unanswered.pop(record_id, None)
        if response.page is not None or response.rowless is not None:
            self.waiting.append(response)
        return 0

    cdef Page next_page(self, Py_ssize_t number, rowless):
        """The next page in order, if no record after this one can say more about it.

        The responses before it that give no row are added to `rowless`.
        """
        cdef Message response
        while self.waiting:
            response = self.waiting[0]
            if not response.method and number - response.number < REACH:
                break
            del self.waiting[0]
            if response.rowless is not None and response.method in (None, "GET"):
                rowless.append(response.rowless)
            if response.page is not None:
                response.page.method = response.method
                return response.page
        return None

    cdef list _partners(self, Message message):
        while self.recent and message.number - (<Message>self.recent[0]).number > REACH:
            del self.recent[0]
        found = [other for other in self.recent if message.belongs_with(other)]
        self.recent.append(message)
        return found
