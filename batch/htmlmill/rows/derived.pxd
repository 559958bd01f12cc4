from htmlmill.compiled.types cimport Span

cdef enum:
    HASH_DIGITS = 32

cdef struct Language:
    const char* code  # Or NULL.
    float share

cdef Language language_of(Span text) except *
cdef int spell_hash(Span text, unsigned char* digits) except -1
cdef Py_ssize_t count_words(Span text) noexcept
