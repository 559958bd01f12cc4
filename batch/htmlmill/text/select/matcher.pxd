from libc.stdint cimport uint64_t
cimport cython

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Buffer, Stack
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.record.builder cimport Builder
from htmlmill.text.select.scope cimport Scope
from htmlmill.text.select.selection cimport Compound, Selection

# An open element. Four sets of bits follow it, one for each member of Relation.
cdef struct Level:
    int children
    int actions

cdef enum Relation:
    ITSELF, ITSELF_OR_ANCESTOR, LAST_CHILD, ANY_CHILD, RELATION_COUNT

# The element being matched.
cdef struct Subject:
    Rule* rule
    Attributes* attributes
    Level* level
    Level* parent


@cython.final
cdef class Matcher(Listener):
    cdef Builder builder
    cdef Selection selection
    cdef Stack levels  # The first stands for the document.
    cdef int words  # In one set of bits.
    cdef Buffer classes
    cdef Scope scope
    cdef bint has_kept

    cdef inline int _match(self, Subject* subject) except -1
    cdef int _try_decoded_classes(self, Subject* subject) except -1
    cdef int _try(self, int candidate, Subject* subject) except -1
    cdef bint _passes(self, Compound* compound, Subject* subject) except -1
    cdef inline uint64_t* _bits(self, Level* level, Relation relation) noexcept
