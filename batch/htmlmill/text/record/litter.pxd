from htmlmill.text.core cimport rules
from htmlmill.text.core.scan cimport Span, first_byte, is_digit, literal, same_bytes, span
from htmlmill.text.record.state cimport Frame, State

cdef enum:
    LONGEST_LITTER = 64  # Bytes of text, but for line numbers.
    LONGEST_SIGN = 7

cdef bint drop_litter(State state, Span text) except -1


cdef inline bint _ends_with_through(Span classes) noexcept:
    return classes.end - classes.start > 7 and same_bytes(span(classes.end - 8, classes.end), literal(b"-through"))


cdef inline bint may_be_litter(Frame* frame, Span text) noexcept:
    """A quick test on an element and its text, which is not empty. It has no branches, which would be mispredicted."""
    cdef unsigned char first = text.start[0], last = text.end[-1]
    cdef Py_ssize_t size = text.end - text.start
    cdef int is_named = frame.signs & rules.IS_NAMED != 0, is_short = size <= LONGEST_LITTER
    cdef int is_number = is_digit(first) & (is_named | (frame.role == rules.ROLE_CELL)) | (
        is_digit(last) & is_named & is_short)
    cdef int is_ligature = is_named & is_short & frame.has_own_text & (<unsigned char>(first - c"a") < 26)
    cdef int is_sign = (size <= LONGEST_SIGN) & ((first == c"#") | (first >= 0x80))
    cdef int says_copy = is_short & ((first | 0x20 == c"c") | (first == c"K") | (first >= 0x80)) & (
        (frame.signs & rules.IS_CONTROL != 0) | is_named & (text.start[min(2, size - 1)] == c"p"))
    cdef int is_to_fragment = is_short & (first_byte(frame.name) == c"#")
    cdef int may_be_struck = is_short & is_named & _ends_with_through(frame.classes)
    return may_be_struck | is_number | is_ligature | is_sign | says_copy | is_to_fragment
