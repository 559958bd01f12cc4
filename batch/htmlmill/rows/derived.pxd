cimport cython

from htmlmill.compiled.types cimport Span, Stack

cdef enum:
    HASH_DIGITS = 32

cdef int spell_hash(Span text, unsigned char* digits) except -1


@cython.final
cdef class Texts:
    cdef object owner  # Of their bytes.
    cdef Stack spans  # One that starts at NULL stands for None.
    cdef list blocks  # For each text, or None for all.
    cdef list languages, language_scores  # One detection gives both.

    cdef int add(self, Span text) except -1
    cdef Span* get(self, Py_ssize_t index) except NULL
    cdef Texts with_languages(self)
