"""Takes back a text that repeats its neighbour because one of them is for screen readers or for another screen size.

A refrain repeats too, so the markup must say that only one of the two is meant at a time.
"""

from libc.stdint cimport uint32_t
from libc.string cimport strchr

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.buffer cimport part
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport REMOVED, STRUCK, Run, run_at
from htmlmill.text.core.scan cimport (
    Bytes, Span, code_point, first_byte, is_alnum, is_blank, is_currency, is_digit, is_empty, next_character,
    same_bytes, span, starts_with_bytes, trimmed,
)
from htmlmill.text.record.state cimport Child, own_text

cdef enum:
    # A screen reader's version may add a few words, as in "Original price was: $48".
    MOST_ADDED = 48
    LONGEST_REWORDED = 96


cdef bint drop_twin(State state, Frame* parent) except -1:
    """The current element, which is ending, may repeat the child before it, or its parent's own text.

    Returns whether it was taken back. Where it says more than that child, the child goes instead.
    """
    cdef Frame* frame = state.frame
    cdef Child* sibling = &parent.last
    cdef bint has_sibling = sibling.text.start < sibling.text.end == frame.start.text
    cdef int start = sibling.text.start if has_sibling else sibling.text.end
    cdef Span earlier = part(&state.outline.text, start, frame.start.text), later = own_text(state)
    cdef Py_ssize_t earlier_size = earlier.end - earlier.start, later_size = later.end - later.start
    cdef bint one_is_hidden = ((sibling.signs if has_sibling else 0) ^ frame.signs) & rules.IS_ARIA_HIDDEN
    cdef bint is_short = max(earlier_size, later_size) <= LONGEST_REWORDED
    if abs(earlier_size - later_size) > MOST_ADDED + min(earlier_size, later_size) // 4 or (
            frame.role == rules.ROLE_CELL or frame.role == rules.ROLE_ROW):
        return False
    cdef bint is_same = _read_alike(earlier, later, b" \t\n\".,^" if one_is_hidden else b" \t\n\"")
    if not (is_same or one_is_hidden and is_short):
        return False
    cdef uint32_t kinds = kinds_in(frame.classes), sibling_kinds = kinds_in(sibling.classes) if has_sibling else 0
    cdef Run* run = state.builder.last_run()
    cdef bint is_struck = run.marks & STRUCK
    if is_same:
        if not (one_is_hidden or (kinds ^ sibling_kinds) & names.FOR_SCREEN_READERS or (
                kinds & sibling_kinds & names.FOR_SOME_SCREENS and not same_bytes(frame.classes, sibling.classes))):
            return False
        if is_short and sibling_kinds & names.FOR_SCREEN_READERS and (
                is_struck or frame.signs & (rules.IS_LINK | rules.IS_HEADING)):
            return _drop_earlier(state, start)
    elif frame.signs & rules.IS_ARIA_HIDDEN:
        if is_struck or not (sibling_kinds & names.FOR_SCREEN_READERS and _quotes(earlier, later)):
            return False
    elif not (kinds & names.FOR_SCREEN_READERS and _quotes(later, earlier)):
        return False
    elif not _has_currency(earlier):  # A price is plain enough by itself, and an old one is struck out.
        return _drop_earlier(state, start)
    state.builder.retract(frame.start)
    return True


cdef bint _drop_earlier(State state, int start) except -1:
    cdef int index, first = state.builder.split_runs(start), end = state.builder.split_runs(state.frame.start.text)
    for index in range(first, end):
        run_at(state.outline, index).kind = REMOVED
    state.outline.needs_tidying = True
    return False


cdef bint _has_currency(Span text) noexcept:
    while not is_empty(text) and not is_currency(code_point(text.start, text.end)):
        text.start = next_character(text.start, text.end)
    return not is_empty(text)


cdef bint _read_alike(Span one, Span other, const char* ignored) noexcept:
    """Whether both have the same two characters or more, less those that a style sheet may supply, such as blanks."""
    cdef int count = 0
    while True:
        while not is_empty(one) and _is_ignored(one, ignored):
            one.start = next_character(one.start, one.end)
        while not is_empty(other) and _is_ignored(other, ignored):
            other.start = next_character(other.start, other.end)
        if is_empty(one) or is_empty(other):
            return is_empty(one) and is_empty(other) and count > 1
        if code_point(one.start, one.end) != code_point(other.start, other.end):
            return False
        one.start, other.start = next_character(one.start, one.end), next_character(other.start, other.end)
        count += 1


cdef inline bint _is_ignored(Span text, const char* ignored) noexcept:
    return not is_alnum(text.start[0]) and (
        strchr(ignored, text.start[0]) != NULL or is_blank(code_point(text.start, text.end)))


cdef bint _quotes(Span text, Span quoted) noexcept:
    """Whether `text` has `quoted` as whole words."""
    cdef Bytes p = text.start
    quoted = trimmed(quoted)
    cdef Py_ssize_t size = quoted.end - quoted.start
    while (size > 1 or is_digit(first_byte(quoted))) and text.end - p >= size:
        if starts_with_bytes(span(p, text.end), quoted) and (p == text.start or not is_alnum(p[-1])) and (
                p + size == text.end or not is_alnum(p[size])):
            return True
        p += 1
    return False
