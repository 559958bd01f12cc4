# Measures text for `text_share` in letters and digits, which are the same in both formats.

from libc.stdint cimport uint8_t

from htmlmill.text.core.outline cimport LINKED, Outline, run_at, text_of
from htmlmill.text.core.scan cimport Span
from htmlmill.text.record.state cimport State


cdef inline int count_letters(Span text) noexcept:
    """Of the signs outside ASCII it leaves out the common ones, by their first byte, so that it needs no branch."""
    cdef int count = 0
    cdef Py_ssize_t index
    cdef uint8_t byte
    for index in range(text.end - text.start):
        byte = text.start[index]
        count += (<uint8_t>((byte | 0x20) - c"a") < 26) | (<uint8_t>(byte - c"0") < 10) | (byte > 0xC2) & (byte != 0xE2)
    return count


cdef inline int count_unselected(State state, Span text) noexcept:
    cdef int letters = count_letters(text)
    state.unselected.letters += letters
    state.unselected.linked += letters if state.builder.marks & LINKED else 0
    return 0


cdef inline int count_outline(Outline outline) except -1:
    cdef int index, letters = 0
    for index in range(outline.runs.count):
        letters += count_letters(text_of(outline, run_at(outline, index)))
    return letters
