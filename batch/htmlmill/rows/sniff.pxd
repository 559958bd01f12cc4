from htmlmill.text.core.scan cimport Span

cdef object announced_format(Span page)
cdef bint is_binary(Span page) noexcept
