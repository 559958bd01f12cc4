# What an HTTP status says of a page's kind.

from htmlmill.text.core.scan cimport Span, contains, literal, span


cdef inline Span kind_by_status(int status) noexcept:
    """NULL if it leaves that to the page. A status that promises no whole page is an error until one is seen."""
    if status in (404, 410):
        return literal(b"not_found")
    if status in (401, 402, 403, 407, 451, 511, 999):  # Some sites answer crawlers with 999.
        return literal(b"blocked")
    if 300 <= status < 400 and status != 304:
        return literal(b"redirect")
    return span(NULL, NULL) if status in (0, 200, 201, 202, 203, 226) else literal(b"http_error")


cdef inline bint is_whole_anyway(int status, Span page) noexcept:
    """A crawler may store its cached copy with a 304, and a range that it asked for may hold the whole page."""
    cdef Py_ssize_t edge = min(page.end - page.start, 2048)
    if status == 206:
        return contains(span(page.start, page.start + edge), b"<html") and contains(
            span(page.end - edge, page.end), b"</html")
    return status == 304 and edge > 0
