ctypedef struct Span:
    const unsigned char* start
    const unsigned char* end


cdef bint spells(Span text, const char* word) noexcept nogil
cdef Span charset_parameter(Span content_type) noexcept nogil
cdef Span xml_label(Span page) noexcept nogil
cdef Span next_meta_label(Span* rest) noexcept nogil
