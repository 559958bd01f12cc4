cimport cython

from htmlmill.compiled.types cimport Span, Stack


@cython.final
cdef class Headers:
    cdef bytes block
    cdef Stack fields

    @staticmethod
    cdef Headers of(bytes block)
    cdef int _index(self, bytes block) except -1
    cdef Span _find(self, str name, int* place) except *
    cdef bint has(self, str name) except -1
    cdef bytes raw(self, str name)
    cpdef str get(self, str name)
    cpdef list all(self, str name)
    cdef object number(self, str name)

cdef Span stripped(Span text) noexcept
