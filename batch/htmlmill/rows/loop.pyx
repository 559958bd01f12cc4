"""Takes the pages of Arrow arrays through the converter, and gathers their rows in Arrow arrays."""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

from htmlmill.rows.arrays cimport InputArray, OutputArray
from htmlmill.rows.converter cimport PageConverter
from htmlmill.rows.row cimport MAX_COLUMNS, RawPage, Row, as_bytes, column_number, holds_strings

import re

import pyarrow as pa

from htmlmill.rows.columns import derive

cdef int HTML = column_number("html_content"), TEXT = column_number("text")
cdef object _STATUS = re.compile(rb"\s*(\d{3})(?:\.0+)?(?:\s|$)")


cdef class PageArrays:
    """A batch of raw pages. `domain` serves where the URL names no host."""

    cdef InputArray html, url, content_type, domain, robots
    cdef list status_numbers
    cdef Py_ssize_t size
    cdef bint is_text

    def __init__(self, html, url, content_type, domain, http_status, robots):
        self.html, self.url = InputArray(html), InputArray(url)
        self.content_type, self.domain = InputArray(content_type), InputArray(domain)
        self.robots = InputArray(robots)
        if http_status is not None:
            self.status_numbers = _status_numbers(http_status)
        self.size, self.is_text = len(html), _holds_text(html.type)

    cdef RawPage get(self, Py_ssize_t row) noexcept:
        cdef RawPage page
        page.html, page.url, page.is_text = self.html.get(row), self.url.get(row), self.is_text
        page.content_type, page.domain = self.content_type.get(row), self.domain.get(row)
        page.robots = self.robots.get(row)
        page.http_status = 0 if self.status_numbers is None else self.status_numbers[row]
        return page


def convert_rows(
    PageConverter converter not None,
    PageArrays pages not None,
    Py_ssize_t start,
    list names not None,
    faults,
    int64_t[:] cursor,
    int64_t pages_before,
    Py_ssize_t full_bytes,
):
    """The named columns of the pages from `start`, until they end or a column is full. Strings come as Arrow arrays,
    and other values as lists. `cursor` shows the page being converted, counting `pages_before` as well.
    """
    cdef Row row = converter.row
    cdef RawPage page
    cdef Py_ssize_t index
    cdef int column, place
    cdef bint has_faults = bool(faults), is_full = False
    cdef int numbers[MAX_COLUMNS]
    cdef bint is_string[MAX_COLUMNS]
    cdef OutputArray strings
    cdef list texts = [], gathered = []
    for place, name in enumerate(names):
        numbers[place] = column = column_number(name)
        is_string[place] = holds_strings(column)
        gathered.append(OutputArray(pages.html if column == HTML else None, start) if is_string[place] else [])
    for index in range(start, pages.size):
        PyErr_CheckSignals()
        cursor[0], page = pages_before + index, pages.get(index)
        if has_faults and index in faults:
            converter.refuse(&page, faults[index].status, faults[index].error)
        else:
            converter.convert(&page)
        for place in range(len(gathered)):
            if is_string[place]:
                strings = <OutputArray>gathered[place]
                is_full |= strings.add(row.strings[numbers[place]]) >= full_bytes
            else:
                (<list>gathered[place]).append(row.objects[numbers[place]])
        texts.append(as_bytes(row.strings[TEXT]))
        if is_full:
            break
    cursor[0] = -1
    row.clear()
    finished = [(<OutputArray>it).finish() if isinstance(it, OutputArray) else it for it in gathered]
    return dict(zip(names, finished)) | derive(texts)


cdef list _status_numbers(column):
    """Tables have it as a number, or as text such as "404 Not Found". A column of another type holds none."""
    cdef InputArray values
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    if _holds_text(kind) or kind in (pa.binary(), pa.large_binary(), pa.binary_view()):
        values = InputArray(column)  # It may not be valid UTF-8.
        return [_status_number(as_bytes(values.get(row))) for row in range(len(column))]
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return [_status_number(value) for value in column.to_pylist()]
    return None


cdef int _status_number(value) except -1:
    if type(value) is not int:
        found = _STATUS.match(value if isinstance(value, bytes) else str(value).encode())
        value = int(found[1]) if found else 0
    return value if 100 <= value <= 999 else 0


cdef bint _holds_text(arrow_type) except -1:
    if pa.types.is_dictionary(arrow_type):
        arrow_type = arrow_type.value_type
    return arrow_type in (pa.string(), pa.large_string(), pa.string_view())
