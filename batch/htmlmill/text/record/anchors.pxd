cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.record.state cimport State


@cython.final
cdef class Target:
    cdef bytes name
    cdef int tag
    cdef int depth
    cdef int position  # How much text came before it.
    cdef bint is_taken
    cdef bint is_last_child  # Its parent has ended too.


@cython.final
cdef class Anchors:
    cdef dict by_heading  # From a heading's box to its anchor, in UTF-8.
    cdef set names
    cdef list open
    cdef Target empty  # The last one that held no text.
    cdef int empty_follows  # The heading that it stands for, unless the next one takes it.
    # The open heading, or else the last one.
    cdef int heading
    cdef int heading_depth
    cdef int heading_position  # Of its start while it is open, and then of its end.
    cdef bint in_heading
    cdef bytes best
    cdef int best_rank

    cdef int clear(self) except -1
    cdef int head(self, State state, Rule* rule, Attributes* attributes) except -1
    cdef int tail(self, State state) except -1
    cdef int _note_target(self, State state, int attribute, Attributes* attributes) except -1
    cdef int _start_heading(self, State state) except -1
    cdef int _end_target(self, State state, Target target) except -1
    cdef int _offer(self, Target target, int rank) except -1
