from htmlmill.text.core.scan cimport Span

cdef Py_ssize_t count_words(Span text) noexcept
