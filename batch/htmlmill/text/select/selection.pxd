from libc.stdint cimport uint8_t, uint64_t
cimport cython

from htmlmill.text.core.buffer cimport Stack
from htmlmill.text.core.outline cimport Extent
from htmlmill.text.core.rules cimport SLOT_COUNT, slot_of
from htmlmill.text.core.scan cimport Span, name_key

cpdef enum TestKind:
    TEST_TYPE, TEST_EXISTS, TEST_EQUALS, TEST_HAS_TOKEN, TEST_HAS_LANGUAGE, TEST_STARTS_WITH, TEST_ENDS_WITH,
    TEST_CONTAINS, TEST_NTH_CHILD, TEST_NOT

cdef struct Test:
    TestKind kind
    Span name
    Span value
    uint64_t key  # Of the name.
    int attribute  # As which of the formatter's attributes the name is read.
    int step
    int offset
    int negated  # A compound.
    bint ignores_case

# Compounds are numbered from 1. One that another has on its left has a bit, in which open elements remember it.
cdef struct Compound:
    Extent tests
    int bit  # Or -1.
    int left_bit
    int next  # In its list of candidates.
    uint8_t combinator
    uint8_t actions


@cython.final
cdef class Selection:
    cdef readonly str keep
    cdef readonly str drop
    cdef readonly bint needs_tree
    cdef Stack tests
    cdef Stack compounds
    cdef list strings  # What the tests' spans point into.
    cdef int bits
    # The compounds to try on an element, by the tag, id or class name that each needs. The rest are tried on all.
    cdef int by_name[SLOT_COUNT]
    cdef int unnamed
    cdef bint names_classes
    cdef bint names_ids
    cdef tuple xpaths

    cdef int _add(self, compound, int actions, bint is_left) except -1
    cdef int _list_candidate(self, int index) except -1
    cdef Span _keep_string(self, str text) except *
    cdef tuple as_xpaths(self)


cdef inline unsigned int name_slot(Span name) noexcept:
    return slot_of(name_key(name.start, name.end - name.start, name.end))
