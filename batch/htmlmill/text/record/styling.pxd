from libc.stdint cimport uint32_t

from htmlmill.text.core cimport names
from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.names cimport leading_kinds
from htmlmill.text.core.scan cimport Bytes, Span, find_space
from htmlmill.text.record.state cimport State
from htmlmill.text.record.style cimport Style

cdef enum:
    ADMONITION_NAMES = 3
    LONGEST_NAMES = 48  # Longer lists are those of page builders and utility frameworks.

cdef int apply_names_and_style(State state, int role, uint32_t kinds, Style* style, Attributes* attributes) except -1
cdef int close_admonition(State state) except -1


cdef inline bint has_admonition_name(Span classes, Attributes* attributes) noexcept:
    """Among the few after the first."""
    cdef Bytes readable = max(attributes.readable, classes.end)
    for _ in range(ADMONITION_NAMES - 1 if classes.end - classes.start <= LONGEST_NAMES else 0):
        classes.start = find_space(classes.start, classes.end + min(readable - classes.end, 17))
        if classes.end - classes.start < 2:
            break
        classes.start += 1
        if leading_kinds(classes, readable) & names.ADMONITION:
            return True
    return False


cdef inline void switch_marks(State state, int on, int off) noexcept:
    """Marks that nothing will read would only split the text into more runs."""
    cdef int changed = (~state.builder.marks & on & ~off | state.builder.marks & off) & state.outline.read_marks
    state.builder.marks ^= changed
    state.frame.marks ^= changed
