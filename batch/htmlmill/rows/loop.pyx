"""Converts a whole Arrow batch in one call.

A plain page starts with a tag, and has an ordinary URL and no settings of its own. If it is UTF-8, it goes from the
input's buffer to the output's without a Python object. Any other page goes through page.py, which would give a plain
one the same row.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t

from htmlmill.encoding.plain cimport is_plain_utf8, is_valid_utf8
from htmlmill.rows.columns cimport InputColumn, OutputColumn, as_str
from htmlmill.sniff cimport starts_with_tag
from htmlmill.text.converter cimport RESULT_COUNT, TextConverter
from htmlmill.text.core.scan cimport Bytes, Span, is_digit, is_empty, literal, span, span_of, starts_with
from htmlmill.text.select.selection cimport Selection

from array import array

import pyarrow as pa

from htmlmill.domains import NO_RULE, domain_of, rule_for
from htmlmill.page import NO_TEXT, Page, RawPage
from htmlmill.text.converter import RESULT_NAMES
from htmlmill.text.select import selection_of

cdef tuple NAMES = ("url", "domain", "html_content", "encoding", "encoding_source", "status", "error", *RESULT_NAMES)

cdef enum:
    URL, DOMAIN, HTML_CONTENT, ENCODING, ENCODING_SOURCE, STATUS, ERROR, FIRST_RESULT

cdef enum:
    NOT_PLAIN = -1

cdef Span NULL_VALUE = span(NULL, NULL)
cdef bytes NO_TEXT_ERROR = NO_TEXT.encode()


cdef class Batch:
    cdef object pages, decode
    cdef TextConverter formatter
    cdef Selection selection
    cdef InputColumn html, url, content_type, domain
    cdef Py_ssize_t size, max_page_bytes
    cdef bint is_text, keeps_html, allows_plain
    cdef tuple domain_rules
    cdef dict has_rule
    cdef list columns

    def __init__(self, pages, html, url, content_type, domain):
        options = pages.options
        self.pages, self.decode, self.formatter = pages, pages.decoder.decode, pages.formatter
        self.html, self.url = InputColumn(html), InputColumn(url)
        self.content_type, self.domain = InputColumn(content_type), InputColumn(domain)
        self.size, self.is_text = len(html), _holds_text(html.type)
        self.max_page_bytes, self.keeps_html = options.max_page_bytes, options.html
        self.allows_plain = not options.encoding
        self.selection = selection_of(options.keep, options.drop)
        self.domain_rules, self.has_rule = options.domains, {}
        self.columns = [OutputColumn(self.html if name == "html_content" else None) for name in NAMES]

    def convert(self, faults, int64_t[:] cursor, int64_t first_page):
        """The columns by name."""
        cdef Py_ssize_t row
        cdef bint has_faults = bool(faults)
        counts = array("i", bytes(4 * self.size))
        cdef int32_t[:] replacements = counts
        for row in range(self.size):
            PyErr_CheckSignals()
            cursor[0] = first_page + row
            if has_faults and row in faults:
                self._add_fault(row, faults[row])
            else:
                count = self._add_plain(row) if self.allows_plain else NOT_PLAIN
                replacements[row] = self._add_other(row) if count == NOT_PLAIN else count
        columns = {name: (<OutputColumn>column).finish() for name, column in zip(NAMES, self.columns)}
        return columns | {"replacements": pa.Array.from_buffers(pa.int32(), self.size, [None, pa.py_buffer(counts)])}

    cdef int _add_plain(self, Py_ssize_t row) except -2:
        """Returns the page's replacements, or NOT_PLAIN."""
        cdef Span html = self.html.get(row), url = self.url.get(row), content_type = self.content_type.get(row)
        cdef Span domain = _plain_host(url) if url.start else self.domain.get(row)
        cdef Span encoding = literal(b"utf-8"), source = literal(b"given" if self.is_text else b"utf8")
        if url.start and not domain.start or self._has_rule(domain) or not (
                html.end - html.start <= self.max_page_bytes and starts_with_tag(html)):
            return NOT_PLAIN
        cdef bint is_utf8 = is_valid_utf8(html.start, html.end - html.start) if self.is_text else is_plain_utf8(
            html.start, html.end - html.start, content_type.start, content_type.end - content_type.start)
        if self.is_text and not is_utf8:
            return NOT_PLAIN
        try:
            if not is_utf8:
                decoded = self.decode(
                    self.html.get_bytes(row), domain=as_str(domain), content_type=as_str(content_type))
                utf8, name, evidence = decoded.utf8, decoded.encoding.encode(), decoded.source.encode()
                html, encoding, source = span_of(utf8), span_of(name), span_of(evidence)
            self.formatter.convert(html, url, content_type, self.selection)
        except Exception:
            return NOT_PLAIN  # page.py meets it again, and words the error.
        if self.formatter.keep_missed:
            return NOT_PLAIN
        self._add(URL, url)
        self._add(DOMAIN, domain)
        self._add(HTML_CONTENT, html if self.keeps_html else NULL_VALUE)
        self._add(ENCODING, encoding)
        self._add(ENCODING_SOURCE, source)
        self._add_results()
        return 0 if is_utf8 else decoded.replacements

    cdef int _add_results(self) except -1:
        cdef Span* results = self.formatter.results
        cdef bint has_text = not is_empty(results[0])
        self._add(STATUS, literal(b"ok" if has_text else b"empty"))
        self._add(ERROR, NULL_VALUE if has_text else literal(NO_TEXT_ERROR))
        self._add(FIRST_RESULT, results[0] if has_text else literal(b""))
        for index in range(1, <int>RESULT_COUNT):
            self._add(FIRST_RESULT + index, NULL_VALUE if is_empty(results[index]) else results[index])
        return 0

    cdef bint _has_rule(self, Span domain) except -1:
        if not self.domain_rules or not domain.start:
            return False
        name = as_str(domain)
        if name not in self.has_rule:
            self.has_rule[name] = rule_for(name, self.domain_rules) is not NO_RULE
        return self.has_rule[name]

    cdef int _add_other(self, Py_ssize_t row) except -1:
        page, utf8 = self.pages.convert(RawPage(
            self.html.get_bytes(row), as_str(self.url.get(row)), as_str(self.content_type.get(row)),
            as_str(self.domain.get(row)), self.is_text))
        page.html_content = utf8 if self.keeps_html else None
        self._add_page(page)
        return page.replacements

    cdef int _add_fault(self, Py_ssize_t row, fault) except -1:
        url = as_str(self.url.get(row))
        domain = domain_of(url) or as_str(self.domain.get(row))
        return self._add_page(Page(url, domain, status=fault.status, error=fault.error))

    cdef int _add_page(self, page) except -1:
        for index in range(len(NAMES)):
            (<OutputColumn>self.columns[index]).add_object(getattr(page, NAMES[index]))
        return 0

    cdef inline int _add(self, int column, Span value) except -1:
        return (<OutputColumn>self.columns[column]).add(value)


cdef Span _plain_host(Span url) noexcept:
    """The host of a URL such as "https://example.org/a", which needs none of the care that domains.py takes."""
    cdef Bytes start = url.start + (8 if starts_with(url, b"https://") else 7 if starts_with(url, b"http://") else 0)
    cdef Bytes end = start
    while end < url.end and (c"a" <= end[0] <= c"z" or is_digit(end[0]) or end[0] in b".-"):
        end += 1
    if start == url.start or end == start or start[0] == c"." or end[-1] == c"." or end < url.end and end[0] != c"/":
        return NULL_VALUE
    if not c" " < url.end[-1] < 0x7F or not is_valid_utf8(url.start, url.end - url.start):
        return NULL_VALUE
    return span(start, end)


cdef bint _holds_text(arrow_type) except -1:
    if pa.types.is_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    return arrow_type in (pa.string(), pa.large_string(), pa.string_view())
