"""Takes line numbers that have no telling name out of a listing.

They are elements that start every line and count up. So may a highlighted column of data, but there a blank or a comma
follows each number, where code follows a line number directly.
"""

from htmlmill.text.core.buffer cimport Buffer, Stack, at, byte_before, part, put_byte, truncate
from htmlmill.text.core.outline cimport Extent, box_at
from htmlmill.text.core.scan cimport Bytes, Span, find_byte, first_byte, is_empty, is_letter, span, take_number, trimmed


cdef int drop_unnamed_numbers(State state, Run* listing) except -1:
    """`listing` is the last run. `number_ends` says where the numbers end that are elements at the start of a line."""
    cdef Buffer* text = &state.outline.text
    cdef Stack* ends = &state.listings.number_ends
    cdef int index, position, size = listing.text.start
    if ends.count < 2 or not _are_line_numbers(text, listing.text, ends):
        return 0
    for index in range(ends.count):
        position = (<int*>at(ends, index))[0]
        while position < text.size:
            position += 1
            put_byte(text, size, byte_before(text, position))
            size += 1
            if byte_before(text, position) == c"\n":
                break
    truncate(text, size)
    listing.text.end = size
    box_at(state.outline, listing.place.leaf).had_line_numbers = state.outline.needs_tidying = True
    return 0


cdef bint _are_line_numbers(Buffer* text, Extent listing, Stack* ends) except -1:
    cdef Span number, rest = part(text, listing.start, listing.end)
    cdef int index, value, previous = 0
    cdef bint touches_code = False
    cdef Bytes line_end
    for index in range(ends.count):
        line_end = find_byte(rest.start, rest.end, c"\n")
        number = span(rest.start, part(text, 0, (<int*>at(ends, index))[0]).end)
        if not number.start < number.end <= line_end:
            return False
        touches_code |= number.end[-1] == c" " or is_letter(first_byte(span(number.end, line_end)))
        number = trimmed(number)
        value = take_number(&number)
        if value < 0 or not is_empty(number) or index and value != previous + 1:
            return False
        previous, rest.start = value, line_end + (line_end < rest.end)
    return touches_code and is_empty(trimmed(rest))
