"""Takes JSON objects apart without making a `str` of their pages, or even decoding the fields that are not wanted.

It knows only the plain spelling of an object's top level. Nested values and fractions go to the json module, and so
does every object that is odd in any way, which leaves the last word on errors to that module.
"""

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.string cimport memcmp, memcpy

from json import JSONDecoder

ctypedef const unsigned char* Bytes

cdef extern from "htmlmill/sources/formats/json_strings.h":
    Bytes find_string_end(Bytes start, Bytes end)
    Bytes copy_simple(Bytes p, Bytes end, unsigned char** out)

cpdef enum Use:
    SKIP  # The field is left out.
    SHAPE  # A string becomes "", since only its type matters.
    VALUE
    PAGE  # A string goes to the buffer of pages instead of the dict.

cdef object decode_json = JSONDecoder(strict=False).decode
cdef signed char HEX[256]
HEX = [int(chr(byte), 16) if byte in b"0123456789abcdefABCDEF" else -1 for byte in range(256)]


def parse_objects(const unsigned char[::1] data, list bounds, bint in_array, uses, parse_odd, unsigned char[::1] pages):
    """A row for the text between each two bounds, where its page ends in `pages`, and whether it has one.

    `uses` gives each key's Use. `parse_odd(index)` gives the row, or None for none, and the page's bytes or None.
    """
    cdef Py_ssize_t index, start, stop, size = 0, page_size
    cdef list rows = [], ends = [0], has_page = []
    cdef bytes page
    if not 0 <= bounds[0] <= bounds[-1] <= data.shape[0] or pages.shape[0] < bounds[-1] - bounds[0]:
        raise ValueError("the bounds are outside the buffers")
    for index in range(len(bounds) - 1):
        start, stop, page_size = bounds[index], bounds[index + 1], -1
        while in_array and start < stop and data[start] in b"[], \t\r\n":
            start += 1
        try:
            row = _object(&data[0] + start, &data[0] + stop, uses, &pages[0] + size, &page_size)
        except (ValueError, RecursionError):
            row = None
        if row is None:
            row, page = parse_odd(index)
            if row is None:
                continue
            page_size = -1 if page is None else min(len(page), stop - start)
            if page_size > 0:
                memcpy(&pages[0] + size, <char*>page, page_size)
        size += max(page_size, 0)
        rows.append(row)
        ends.append(size)
        has_page.append(page_size >= 0)
    return rows, ends, has_page


cdef dict _object(Bytes p, Bytes end, uses, unsigned char* out, Py_ssize_t* page_size):
    """None if it is odd. Strings are unescaped at `out`, behind the page once that is there."""
    cdef dict row = {}
    cdef Bytes stop
    cdef Py_ssize_t size
    cdef Use use
    p = _skip_space(p, end)
    if p == end or p[0] != c"{":
        return None
    while True:
        p = _skip_space(p + 1, end)
        if p == end or p[0] != c'"' or not (p := _unescape(p + 1, end, out, &size)):
            return None
        key = PyUnicode_DecodeUTF8(<char*>out, size, NULL)
        p, use = _skip_space(p, end), uses[key]
        if p == end or p[0] != c":" or (p := _skip_space(p + 1, end)) == end or use == PAGE and page_size[0] >= 0:
            return None
        if p[0] == c'"' and use in (VALUE, PAGE):
            if not (stop := _unescape(p + 1, end, out, &size)) or use == PAGE and key in row:
                return None
            if use == PAGE:
                page_size[0], out = size, out + size
            else:
                row[key] = PyUnicode_DecodeUTF8(<char*>out, size, NULL)
        elif (stop := _value_end(p, end)) == end:
            return None
        elif use != SKIP:
            row[key] = "" if p[0] == c'"' else _other_value(p, stop)
        p = _skip_space(stop, end)
        if p == end or p[0] != c",":
            return row if p < end and p[0] == c"}" and _skip_space(p + 1, end) == end else None


cdef inline Bytes _skip_space(Bytes p, Bytes end) noexcept:
    while p < end and p[0] in b" \t\r\n":
        p += 1
    return p


cdef Bytes _value_end(Bytes p, Bytes end) noexcept:
    """The comma or brace after a value, or `end`."""
    cdef Py_ssize_t depth = 0
    cdef bint is_string = p[0] == c'"'
    while p < end and (depth or p[0] not in b",}]"):
        if p[0] == c'"':
            p = find_string_end(p + 1, end)
            if is_string or p == end:
                return p + (p < end)
        depth += (p[0] in b"{[") - (p[0] in b"}]")
        p += 1
    return p


cdef object _other_value(Bytes start, Bytes end):
    cdef Bytes p = start
    cdef long long number = 0
    while p < end and p - start < 18 and c"0" <= p[0] <= c"9":
        number, p = 10 * number + (p[0] - c"0"), p + 1
    if start < p == end and (start[0] != c"0" or end - start == 1):
        return number
    if end - start == 4 and not memcmp(start, b"null", 4):
        return None
    return decode_json(PyUnicode_DecodeUTF8(<char*>start, end - start, NULL))


cdef Bytes _unescape(Bytes p, Bytes end, unsigned char* start, Py_ssize_t* size) noexcept:
    """Writes a string's content as UTF-8, which is never longer. Gives what follows it, or NULL if it is odd."""
    cdef unsigned char* out = start
    cdef int code, low, count, place
    while True:
        if (p := copy_simple(p, end, &out)) == end:
            return NULL
        if p[0] == c'"':
            size[0] = out - start
            return p + 1
        elif p[0] == c"\\":
            if _code_unit(p, end) < 0:
                return NULL
            while (code := _code_unit(p, end)) >= 0:
                if 0xD800 <= code < 0xE000:
                    low = _code_unit(p + 6, end)
                    if code >= 0xDC00 or not 0xDC00 <= low < 0xE000:
                        return NULL
                    code, p = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00), p + 6
                p, out = p + 6, _write_utf8(out, code)
        else:
            while p < end and p[0] >= 0x80:
                if not (count := _utf8_size(p, end)):
                    return NULL
                for place in range(count):
                    out[place] = p[place]
                p, out = p + count, out + count


cdef inline int _code_unit(Bytes p, Bytes end) noexcept:
    """The number in an escape of six bytes, or -1."""
    if end - p < 6 or p[0] != c"\\" or p[1] != c"u" or (HEX[p[2]] | HEX[p[3]] | HEX[p[4]] | HEX[p[5]]) < 0:
        return -1
    return HEX[p[2]] << 12 | HEX[p[3]] << 8 | HEX[p[4]] << 4 | HEX[p[5]]


cdef inline unsigned char* _write_utf8(unsigned char* out, int code) noexcept:
    if code < 0x80:
        out[0] = code
        return out + 1
    cdef int place, more = 1 + (code >= 0x800) + (code >= 0x10000)
    out[0] = (0xFF80 >> more | code >> 6 * more) & 0xFF
    for place in range(1, more + 1):
        out[place] = 0x80 | (code >> 6 * (more - place) & 0x3F)
    return out + more + 1


cdef inline int _utf8_size(Bytes p, Bytes end) noexcept:
    """That of the character that begins here, or 0 if it is not well formed (Unicode, table 3-7)."""
    cdef int place, size = 2 + (p[0] >= 0xE0) + (p[0] >= 0xF0)
    cdef int lowest = 0xA0 if p[0] == 0xE0 else 0x90 if p[0] == 0xF0 else 0x80
    cdef int highest = 0x9F if p[0] == 0xED else 0x8F if p[0] == 0xF4 else 0xBF
    if not 0xC2 <= p[0] <= 0xF4 or end - p < size or not lowest <= p[1] <= highest:
        return 0
    for place in range(2, size):
        if p[place] & 0xC0 != 0x80:
            return 0
    return size
