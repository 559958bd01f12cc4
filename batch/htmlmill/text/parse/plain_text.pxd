from htmlmill.text.core.scan cimport Span

cdef bint is_plain_text(Span page, Span content_type) noexcept
