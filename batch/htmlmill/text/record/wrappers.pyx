"""Finds a wrapper that hides most of the page until a script runs.

That is known only at the page's end. So hidden text is merely measured, and such a page, which is rare, is read again.
"""

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has
from htmlmill.text.core.scan cimport count_non_space, trimmed
from htmlmill.text.record.folds cimport purpose_of
from htmlmill.text.record.state cimport ENDS_WRAPPER, MEASURES, MEASURES_LINKS, NOBODY, Frame, Wrapper

cdef enum:
    SMALLEST_WRAPPER = 200  # Bytes of text. Less is a message.
    # A page that shows this much is not waiting for a script, and its hidden text need not even be measured.
    MOST_SHOWN = 6000

cdef int MAIN = rules.tag_id(b"main"), ARTICLE = rules.tag_id(b"article"), H1 = rules.tag_id(b"h1")


cdef bint open_wrapper(State state, Attributes* attributes) except -1:
    """Whether to show the current element, which is hidden. If not, start to measure it."""
    cdef Frame* frame = state.frame
    state.wrappers.count += 1
    if state.wrappers.count == state.wrappers.revealed:
        return True
    if _shown(state) < MOST_SHOWN and not (state.wrappers.revealed or state.wrappers.current.number) and (
            (frame.signs & rules.IS_CONTAINER or not frame.tag) and not has(attributes, rules.ARIA_MODAL)):
        state.wrappers.current = Wrapper(state.wrappers.count, 0, 0, 0, False, _is_page_part(frame))
        state.context.reader = MEASURES
        frame.ending |= ENDS_WRAPPER
    return False


cdef void note_in_wrapper(State state, int role) noexcept:
    if role == rules.ROLE_SVG or state.frame.signs & rules.IS_CONTROL:
        state.context.reader = NOBODY
    elif role == rules.ROLE_LINK:
        state.context.reader = MEASURES_LINKS
    state.wrappers.current.has_heading |= role == rules.ROLE_HEADING
    state.wrappers.current.has_page_part |= _is_page_part(state.frame)


cdef void measure_hidden(State state, Span text) noexcept:
    cdef int size = count_non_space(text.start, text.end)
    if size and trimmed(text).start[0] not in b"{[":  # Pages keep JSON in hidden elements too.
        state.wrappers.current.size += size
        state.wrappers.current.linked += size if state.context.reader == MEASURES_LINKS else 0
        state.wrappers.current.texts += 1


cdef void close_wrapper(State state) noexcept:
    cdef Wrapper* wrapper = &state.wrappers.current
    if wrapper.size >= max(SMALLEST_WRAPPER, state.wrappers.largest.size + 1) and wrapper.linked < wrapper.size // 2:
        if not (purpose_of(state.frame) & (names.MENU | names.OVERLAY | names.MESSAGE)):
            state.wrappers.largest = wrapper[0]
    wrapper.number = 0


cdef int wrapper_to_reveal(State state) noexcept:
    """Its number, or 0. Hidden spam has no heading, and seldom outweighs the page three times over."""
    cdef Wrapper* wrapper = &state.wrappers.largest
    cdef int shown = _shown(state), prose = wrapper.size - wrapper.linked
    if shown >= MOST_SHOWN or wrapper.texts < 2:
        return 0
    if not state.wrappers.has_script:  # Some crawls take the scripts out.
        return wrapper.number if wrapper.has_page_part and prose > 4 * shown else 0
    return wrapper.number if prose > shown * (1 if wrapper.has_heading or wrapper.has_page_part else 3) else 0


cdef inline bint _is_page_part(Frame* frame) noexcept:
    return frame.tag == MAIN or frame.tag == ARTICLE or frame.tag == H1


cdef inline int _shown(State state) noexcept:
    return state.outline.text.size + state.unselected.letters
