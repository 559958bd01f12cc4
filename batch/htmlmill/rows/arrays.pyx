"""Takes the pages of Arrow arrays through the converter, and gathers their rows in Arrow arrays."""

from cpython.exc cimport PyErr_CheckSignals
from cpython.memoryview cimport PyMemoryView_GET_BUFFER
from libc.stdint cimport uintptr_t

from htmlmill.rows.converter cimport MAX_COLUMNS, PageConverter, RawPage, Row, column_number
from htmlmill.rows.derived cimport Texts
from htmlmill.text.blocks cimport TextBlock

from collections import Counter

import pyarrow as pa

from htmlmill.rows.columns import BLOCK_KINDS, COLUMNS
from htmlmill.rows.schema import page_field
from htmlmill.sources.fetches import status_numbers

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "arrays/columns.pxi"

cdef int HTML = column_number("html_content"), TEXT = column_number("text"), BLOCKS = column_number("text_blocks")
cdef list DERIVATIONS = [column.from_text for column in COLUMNS.values()]
cdef list TYPES = [page_field(name).type for name in COLUMNS]
cdef list COLUMN_FORMS = [FORMS.get(kind, OBJECTS) for kind in TYPES]
cdef set TEXT_TYPES = {pa.string().id, pa.large_string().id, pa.string_view().id}


cdef class PageArrays:
    """A batch of raw pages. `domain` serves where the URL names no host."""

    cdef InputArray html, url, content_type, domain, robots
    cdef list status_numbers
    cdef Py_ssize_t size
    cdef bint is_text

    def __init__(self, html, url, content_type, domain, http_status, robots):
        self.html, self.url = InputArray(html), _input(url)
        self.content_type, self.domain, self.robots = _input(content_type), _input(domain), _input(robots)
        if http_status is not None:
            self.status_numbers = status_numbers(http_status)
        self.size, self.is_text = len(html), _holds_text(html.type)

    cdef RawPage get(self, Py_ssize_t row) noexcept:
        cdef RawPage page
        page.html, page.url, page.is_text = self.html.get(row), self.url.get(row), self.is_text
        page.content_type, page.domain = self.content_type.get(row), self.domain.get(row)
        page.robots = self.robots.get(row)
        page.http_status = 0 if self.status_numbers is None else self.status_numbers[row] or 0
        return page


cdef InputArray ALL_NULLS = InputArray(None)


cdef inline InputArray _input(array):
    return ALL_NULLS if array is None else InputArray(array)


def convert_rows(
    PageConverter converter not None,
    PageArrays pages not None,
    Py_ssize_t start,
    faults,
    failures,
    cursor,
    int64_t pages_before,
    Py_ssize_t full_bytes,
):
    """The converter's columns for the pages from `start`, until they end or a column is full.

    `cursor` shows the page being converted, counting `pages_before` as well.
    """
    cdef Row row = converter.row
    cdef RawPage page
    cdef Py_ssize_t index, place
    cdef int64_t* shown = _writable_number(cursor)
    cdef bint has_faults = bool(faults or failures), is_full = False
    cdef OutputArray array
    cdef int column, count = 0
    cdef int columns[MAX_COLUMNS]
    cdef list arrays = [None] * len(TYPES)
    for column in converter.columns:
        array = arrays[column] = new_array(TYPES[column], COLUMN_FORMS[column], pages.size - start)
        if DERIVATIONS[column] is None:
            columns[count], count = column, count + 1
        if column == HTML:
            array.origin, array.origin_start = pages.html, start
        elif column == TEXT:  # Room for what most pages give, since growing step by step would copy it all again.
            reserve(&array.values, min(TEXT_PER_PAGE * (pages.size - start), <int>MOST_ROOM))
    for index in range(start, pages.size):
        PyErr_CheckSignals()
        shown[0], page = pages_before + index, pages.get(index)
        if has_faults and index in faults:
            converter.refuse(&page, faults[index].status, faults[index].error)
        else:
            converter.convert(&page)
        if has_faults and index in failures:
            converter.fail("error", failures[index])
        for place in range(count):
            column = columns[place]
            array = <OutputArray>arrays[column]
            if array.form == STRINGS:
                is_full |= array.add_string(row.strings[column]) >= full_bytes
            else:
                is_full |= array.add(row.objects[column])
        if is_full:
            break
    shown[0] = -1
    row.clear()
    if count < len(converter.columns):
        _derive(arrays, converter.columns)
    return [finish_column(arrays[column], column) for column in converter.columns]


cdef int _derive(list arrays, list columns) except -1:
    """The columns that follow from the text. Each is made for all pages in turn, while its code is in the cache."""
    cdef OutputArray array, text_column = arrays[TEXT]
    cdef Texts texts = Texts.__new__(Texts, text_column)
    cdef Py_ssize_t row
    cdef int column
    for row in range(<Py_ssize_t>text_column.rows):
        texts.add(text_column.string_at(row))
    texts.blocks = (<OutputArray>arrays[BLOCKS]).objects
    for column in columns:
        if (from_text := DERIVATIONS[column]) is not None:
            array = arrays[column]
            for value in from_text(texts):
                array.add(value)
    return 0


def doubtful_values(array):
    """Those that may spell a page in some other way. A page's own start is a tag, and a dump has no line feed."""
    cdef InputArray values = InputArray(array)
    cdef Py_ssize_t row, size = len(array)
    cdef Span value
    cdef bint has_lines = False
    for row in range(size):
        value = values.get(row)
        has_lines = has_lines or find_far(value.start, value.end, c"\n") < value.end
    doubtful = []
    for row in range(size):
        value = values.get(row)
        if not (is_empty(value) or has_lines and first_byte(value) != c"b" and (
                contains(first_bytes(value, 1024), b"<") or _starts_with_words(value))):
            doubtful.append(as_bytes(first_bytes(value, 2048) if has_lines else value))
    return doubtful


cdef bint _starts_with_words(Span value) noexcept:
    """As a text file does. Neither hex nor Base64 has spaces, unless behind "b'" or "data:"."""
    value = first_bytes(trimmed(value), 60)
    return find_byte(value.start, value.end, c" ") < value.end and first_byte(value) not in b"bd"


cdef int64_t* _writable_number(view) except NULL:
    if not isinstance(view, memoryview) or view.readonly or view.nbytes < 8:
        raise TypeError("the cursor must be a writable memoryview of eight bytes")
    return <int64_t*>PyMemoryView_GET_BUFFER(view).buf


cdef bint _holds_text(arrow_type) except -1:
    return (arrow_type.value_type if isinstance(arrow_type, pa.DictionaryType) else arrow_type).id in TEXT_TYPES
