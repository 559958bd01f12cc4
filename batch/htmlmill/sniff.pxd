from htmlmill.text.core.scan cimport Span

cdef bint starts_with_tag(Span page) noexcept
