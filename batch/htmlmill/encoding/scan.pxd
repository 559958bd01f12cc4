from htmlmill.compiled.types cimport Span

cdef struct PlainPage:
    Span utf8  # Without its byte-order mark. It starts at NULL if the page needs the whole decision.
    Span other_label  # Its first, if the page is not ASCII and that does not say UTF-8.

cdef bint is_valid_utf8(Span text) noexcept
cdef PlainPage as_plain_utf8(Span page, Span content_type) noexcept
