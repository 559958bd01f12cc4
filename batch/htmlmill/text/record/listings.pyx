"""Records listings, also those whose lines are elements, and those that are a <code> with no <pre>."""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint16_t

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, no_attributes
from htmlmill.text.core.buffer cimport append_byte, last_byte, reset, restart, whole
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport LISTING, VERBATIM, WORDS, Run, box_at, position_of, run_at, spaced_text
from htmlmill.text.core.rules cimport slot_of
from htmlmill.text.core.scan cimport (
    Span, contains, equals, find_byte, is_empty, literal, name_key, next_token, span, starts_with, trimmed,
)
from htmlmill.text.record.boxes cimport name_language, open_leaf
from htmlmill.text.record.builder cimport Builder
from htmlmill.text.record.gutters cimport drop_before_listing
from htmlmill.text.record.numbering cimport drop_unnamed_numbers
from htmlmill.text.record.state cimport (
    ENDS_AROUND_CODE, ENDS_CODE, ENDS_LINE, ENDS_LINE_LISTING, Frame, ancestor, own_text,
)
from htmlmill.text.record.style cimport KEEP_SPACES

cdef enum:
    # Highlighters put the language's class on the <pre>, or up to two wrappers above it.
    LANGUAGE_WRAPPERS = 2

cdef int DIV = rules.tag_id(b"div"), CODE_TAG = rules.tag_id(b"code"), TR = rules.tag_id(b"tr")
cdef int LI = rules.tag_id(b"li"), DD = rules.tag_id(b"dd")


cdef int open_listing(State state, Attributes* attributes) except -1:
    if state.context.spacing < KEEP_SPACES:
        return 0
    drop_before_listing(state)
    state.context.in_listing = True
    state.listings.copies_code = False
    state.listings.line_end = -1
    restart(&state.listings.number_ends, sizeof(int))
    if state.frame.ending & ENDS_LINE_LISTING and _continue_listing(state):
        return 0
    open_leaf(state.builder, LISTING, 0)
    if state.frame.ending & ENDS_LINE_LISTING:
        box_at(state.outline, state.builder.place.leaf).has_padding = state.outline.needs_tidying = True
    for level in range(LANGUAGE_WRAPPERS + 1):
        name_language(state.builder, ancestor(state, level).classes, attributes)
    return 0


cdef int close_listing(State state) except -1:
    cdef Run* run = state.builder.last_run()
    cdef Span line = trimmed(own_text(state))
    if not state.context.in_listing or not run or run.kind != VERBATIM or run.place.leaf != state.builder.place.leaf:
        return 0
    if run.place.leaf != state.listings.continued:
        drop_unnamed_numbers(state, run)
        state.builder.end_listing()
    elif is_empty(line):
        run.text.end = state.listings.trimmed_end
    else:
        run.text.end = line.end - whole(&state.outline.text).start
    run = state.builder.last_run()
    if state.frame.ending & ENDS_LINE_LISTING and run and run.place.leaf == state.builder.place.leaf:
        if state.outline.text.size == state.frame.start.text or last_byte(&state.outline.text) != c"\n":
            append_byte(&state.outline.text, c"\n")
        state.listings.continued, state.listings.continued_end = run.place.leaf, state.outline.text.size
        state.listings.trimmed_end = run.text.end
    return 0


cdef bint starts_line_listing(State state, uint32_t kinds) except -1:
    """Whether the current element is one line of a listing that has no <pre>, as in Doxygen or on GitHub."""
    return state.frame.breaks and (kinds & names.CODE_LINE or kinds & names.ANY_LINE and (
        equals(ancestor(state, 1).classes, b"fragment") or starts_with(state.frame.classes, b"line number")))


cdef bint _continue_listing(State state) except -1:
    cdef Run* run = state.builder.last_run()
    # Two listings in a row are in different wrappers. A line that is a cell or a <pre> has a wrapper of its own.
    cdef Frame* wrapper = ancestor(state, 1 if state.frame.tag == DIV else 2)
    if not (run != NULL and run.place.leaf and run.place.leaf == state.listings.continued and run.kind == VERBATIM
            and state.listings.continued_end == state.outline.text.size and wrapper.start.text <= run.text.start):
        return False
    state.builder.place.leaf = run.place.leaf
    state.builder.breaks = 0
    run.text.end = state.outline.text.size
    return True


cdef int open_line(State state, Attributes* attributes) except -1:
    """An element opens in a listing. If it and the one before are both lines, a line feed belongs between them."""
    cdef Frame* frame = state.frame
    cdef Run* run = state.builder.last_run()
    cdef bint follows_line = state.listings.line_end == state.outline.text.size
    cdef bint has_text = run != NULL and run.place.leaf == state.builder.place.leaf
    if has_text and not (follows_line or state.builder.breaks or last_byte(&state.outline.text) == c"\n"):
        return 0
    cdef uint16_t name = _line_name(state, has(attributes, rules.DATA_LINE))
    if not name:
        return 0
    if follows_line and has_text and name == state.listings.line_name and state.builder.selected:
        state.builder.breaks = 0
        state.builder.copy(literal(b"\n"))
        frame.start = position_of(state.outline)
    state.listings.line_end = -1
    frame.ending |= ENDS_LINE
    frame.line_name = name
    return 0


cdef int close_line(State state) except -1:
    if state.outline.text.size == state.frame.start.text or last_byte(&state.outline.text) != c"\n":
        state.listings.line_end, state.listings.line_name = state.outline.text.size, state.frame.line_name
    return 0


cdef uint16_t _line_name(State state, bint is_marked) except? 0:
    """The same for the lines of one listing, and 0 for what is no line."""
    cdef Span classes = state.frame.classes
    cdef uint32_t kinds = kinds_in(classes)
    if is_marked or state.frame.tag == TR or kinds & (names.ANY_LINE | names.CODE_LINE):
        return 1
    if not (kinds & names.LINE and not kinds & names.LINE_NUMBER or (
            state.frame.tag == CODE_TAG and ancestor(state, 1).role == rules.ROLE_PREFORMATTED)):
        return 0
    classes = next_token(&classes)
    return 2 + (0 if is_empty(classes) else slot_of(name_key(classes.start, classes.end - classes.start, classes.end)))


cdef int open_code(State state) except -1:
    """Whether a <code> is a listing shows at its end, so its text is also kept as it is written."""
    if state.frame.tag == CODE_TAG and not (state.builder.place.leaf or state.listings.copies_code) and (
            state.builder.breaks or not state.outline.runs.count or state.context.spacing >= KEEP_SPACES):
        reset(&state.listings.code)
        state.listings.copies_code, state.listings.code_end = True, -1
        state.listings.code_linked = state.folds.linked
        state.frame.ending |= ENDS_CODE
    return 0


cdef int close_code(State state) except -1:
    cdef Frame* frame = state.frame
    cdef Frame* parent = ancestor(state, 1)
    cdef bint is_whole = state.listings.copies_code, has_breaks = False
    cdef bint has_links = state.folds.linked > state.listings.code_linked
    cdef bint keeps_spaces = state.context.spacing >= KEEP_SPACES
    cdef Run* run
    state.listings.copies_code = False
    for index in range(frame.start.runs, state.outline.runs.count if is_whole else 0):
        run = run_at(state.outline, index)
        is_whole &= run.kind == WORDS and run.place.table == frame.outer_place.table
        has_breaks |= index > frame.start.runs and run.breaks > 0
    cdef bint has_lines = contains(trimmed(whole(&state.listings.code)), b"\n")
    if not is_whole or frame.start.runs >= state.outline.runs.count or not (has_breaks or has_lines):
        return 0
    if has_breaks and not (keeps_spaces and has_lines):
        spaced_text(state.outline, frame.start, INT_MAX, &state.listings.code)
    state.listings.code_start, state.listings.code_classes = frame.start, frame.classes
    state.listings.code_end = state.outline.text.size
    if keeps_spaces or has_breaks and not has_links or kinds_in(frame.classes) & names.LISTING and has_lines and (
            not starts_with(frame.classes, b"language-plaintext")):
        return close_around_code(state)
    # A line feed may be mere wrapping of the source. Then the code must be all that is left of its block.
    if not has_links and (parent.signs & rules.IS_CONTAINER or parent.tag == LI or parent.tag == DD):
        parent.ending |= ENDS_AROUND_CODE
    if not has_links and parent.role != rules.ROLE_CELL and _has_three_lines(state):
        return close_around_code(state)
    return 0


cdef bint _has_three_lines(State state) noexcept:
    cdef Span code = trimmed(whole(&state.listings.code))
    code.start = find_byte(code.start, code.end, c"\n")
    return not is_empty(code) and contains(span(code.start + 1, code.end), b"\n")


cdef int close_around_code(State state) except -1:
    """Record the last <code> again as a listing, unless text has followed it."""
    cdef Builder builder = state.builder
    cdef int outer_leaf = builder.place.leaf
    cdef Attributes nothing = no_attributes()
    if state.listings.code_end != state.outline.text.size or state.listings.code_start.runs >= state.outline.runs.count:
        return 0
    state.listings.code_end = -1
    builder.retract(state.listings.code_start)
    builder.breaks = max(builder.breaks, 1)
    open_leaf(builder, LISTING, 0)
    box_at(state.outline, builder.place.leaf).has_padding = state.outline.needs_tidying = True
    name_language(builder, state.listings.code_classes, &nothing)
    builder.copy(whole(&state.listings.code))
    builder.end_listing()
    builder.place.leaf, builder.breaks = outer_leaf, 1
    return 0
