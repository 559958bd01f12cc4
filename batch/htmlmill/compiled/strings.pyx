"""Searches in Arrow's arrays of strings, at the speed of memory. Arrow's own take a step for each byte."""

import pyarrow.compute as pc

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/strings.pxi"


def contain(strings, *parts):
    """Whether each string has any of these parts, with false for a null."""
    cdef Strings searched = Strings(strings)
    cdef bytearray bits = bytearray(searched.count // 8 + 1)
    for part in parts if searched.count else ():
        encoded = part.encode()
        _mark_those_with(searched, span_of(encoded), bits)
    return pa.Array.from_buffers(pa.bool_(), searched.count, [None, pa.py_buffer(bits)])


def search(strings, pattern, signs=()):
    """Whether RE2 finds a pattern in each string, with false for a null.

    If `signs` are given, it is only sought in the strings that contain one of them.
    """
    if not signs:
        return pc.match_substring_regex(strings, pattern).fill_null(False)
    has_sign = contain(strings, *signs)
    if not has_sign.true_count:
        return has_sign
    return pc.replace_with_mask(has_sign, has_sign, pc.match_substring_regex(strings.filter(has_sign), pattern))


cdef void _mark_those_with(Strings strings, Span part, unsigned char* bits) noexcept:
    """Seeks the part's last byte through all the strings at once."""
    cdef Bytes p = strings.at(0).start, end = strings.at(strings.count - 1).end
    cdef Py_ssize_t index = 0, size = size_of(part)
    while (p := find_far(p, end, part.end[-1])) < end:
        p += 1
        while strings.at(index).end < p:
            index += 1
        if p - strings.at(index).start >= size and same_bytes(span(p - size, p), part):
            bits[index // 8] |= 1 << index % 8
            p = strings.at(index).end
