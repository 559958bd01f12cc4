"""Takes line numbers and copy buttons out of listings, and from beside them."""

from libc.limits cimport INT_MAX

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.buffer cimport Stack, byte_before, push, top
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport CODE, VERBATIM, Position, Table, box_at, run_at, spaced_text, table_at
from htmlmill.text.core.scan cimport contains, first_byte, is_digit, is_empty, next_token, starts_with, take_number
from htmlmill.text.record.state cimport Frame, ancestor

cdef enum:
    LONGEST_BUTTON = 40
    MOST_READ = 256
    WIDEST_PADDING = 8


cdef bint is_gutter(State state, Span text) except -1:
    """Whether the current element, which is ending, holds what would be line numbers if a listing were beside it."""
    cdef Frame* frame = state.frame
    if frame.role == rules.ROLE_CELL and _counts_lines(state, text):
        return True
    # Prism and others name a listing that is to get line numbers so, and it may be a program's numeric output.
    return frame.signs & rules.IS_NAMED and _has_only_numbers(text) and not state.builder.last_run().marks & CODE and (
        kinds_in(frame.classes) & (names.LINE_NUMBER | names.LISTING) == names.LINE_NUMBER)


cdef bint is_copy_button(State state, Span text) except -1:
    cdef Frame* frame = state.frame
    cdef bint says_copy = starts_with(text, b"copy") and not starts_with(text, b"copyr") or starts_with(text, b"copied")
    if text.end - text.start > LONGEST_BUTTON:
        return False
    if frame.signs & rules.IS_CONTROL:
        return says_copy or kinds_in(frame.classes) & names.COPY != 0
    # On marketing pages "copy" is also a name for prose.
    return (says_copy or state.context.in_listing) and (
        kinds_in(frame.classes) | (kinds_in(ancestor(state, 1).classes) if says_copy else 0)) & names.COPY != 0


cdef bint drop_beside_listing(State state) except -1:
    """Take the current element's text back if it follows a listing. If not, it goes should one follow it."""
    cdef Position start = state.frame.start
    if start.runs and run_at(state.outline, start.runs - 1).kind == VERBATIM and (
            state.frame.role != rules.ROLE_CELL or state.frame.signs & rules.IS_NAMED):
        state.builder.retract(start)
        return True
    if not state.listings.litter.text <= start.text <= state.listings.litter_end:
        state.listings.litter = start
    state.listings.litter_end = state.outline.text.size
    return False


cdef int drop_before_listing(State state) except -1:
    if state.listings.litter_end == state.outline.text.size:
        state.retract_across(state.listings.litter)
    state.listings.litter_end = -1
    return 0


cdef int drop_listing_litter(State state, Span text) except -1:
    """`text` is that of the current element, which is ending inside a listing."""
    cdef Frame* frame = state.frame
    cdef Position start = frame.start
    cdef bint is_first = not start.runs or run_at(state.outline, start.runs - 1).place.leaf != state.builder.place.leaf
    cdef bint starts_line = is_first or byte_before(&state.outline.text, start.text) == c"\n"
    if not starts_line and text.start[0] == c"\n" and frame.breaks:  # The line feed that it started with, as a block.
        start.text, starts_line = start.text + 1, True
    cdef bint is_number = starts_line and _is_number(state, text)
    if is_number and not _is_named_line_number(frame):
        return _note_number_end(state)
    if is_number:
        box_at(state.outline, state.builder.place.leaf).had_line_numbers = state.outline.needs_tidying = True
    elif not (frame.signs & rules.IS_CONTROL and not state.builder.marks & CODE or (
            frame.signs & rules.IS_CONTROL or contains(frame.classes, b"copy")) and is_copy_button(state, text)):
        return 0
    return state.builder.retract(start)


cdef bint _is_number(State state, Span text) except -1:
    for _ in range(WIDEST_PADDING):
        text.start += 2 if starts_with(text, b"\xc2\xa0") else first_byte(text) in b" \t\n"
    return is_digit(first_byte(text)) and state.frame.role != rules.ROLE_CODE and _has_only_numbers(text)


cdef int _note_number_end(State state) except -1:
    cdef Stack* ends = &state.listings.number_ends
    if not (ends.count and (<int*>top(ends))[0] == state.outline.text.size):
        (<int*>push(ends))[0] = state.outline.text.size
    return 0


cdef bint _is_named_line_number(Frame* frame) noexcept:
    return frame.signs & rules.IS_ARIA_HIDDEN or frame.signs & rules.IS_LINK and starts_with(frame.name, b"#") or (
        kinds_in(frame.classes) & names.LINE_NUMBER != 0)


cdef bint _has_only_numbers(Span text) noexcept:
    """Of a long text only the end is read, so that elements inside each other do not all read the same numbers."""
    text.start = text.end - min(text.end - text.start, MOST_READ)
    while not is_empty(text) and (is_digit(text.start[0]) or text.start[0] in b" \t\n.:|\xc2\xa0"):
        text.start += 1
    return is_empty(text)


cdef bint _counts_lines(State state, Span text) except -1:
    """Whether the cell starts a row of a table with no headers, and counts up by one on each of several lines."""
    cdef Position start = state.frame.start
    cdef int number, previous = -1, count = 0
    cdef Table* table = table_at(state.outline, state.builder.place.table)
    if ancestor(state, 1).start.text < start.text or table.has_header or table.holds_table or (
            state.outline.runs.count == start.runs + 1 and not contains(text, b"\n")):
        return False
    text = spaced_text(state.outline, start, INT_MAX, &state.scratch)
    while not is_empty(line := next_token(&text)):
        number = take_number(&line)
        if not is_empty(line) or count and number != previous + 1:
            return False
        previous, count = number, count + 1
    return count > 1
