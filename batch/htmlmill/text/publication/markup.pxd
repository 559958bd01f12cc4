from libc.stdint cimport uint32_t

from htmlmill.text.core.scan cimport Span

cpdef enum Meaning:
    AUTHOR = 1
    DATE = 2
    PUBLISHED = 4
    OTHER_DATE = 8
    OTHER = 16
    WRAPPER = 32
    ARTICLE = 64
    PAGE = 128
    NEUTRAL = 256
    THING = 512
    MEDIA = 1024

cpdef enum Word:
    BY = 1
    AND = 2
    PARTICLE = 4
    POSTED = 8
    OTHER_DAY = 16
    OTHER_CREDIT = 32
    NOT_NAME = 64
    NOBODY = 128
    MAKER = 256
    FIRM = 512
    BEFORE_DATE = 1024

cdef bint may_name_clue(Span names) noexcept
cdef uint32_t meaning_of_names(Span names) noexcept
cdef uint32_t meaning_of_type(Span name) noexcept
cdef uint32_t take_phrase(Span* text, Span* taken) noexcept
cdef uint32_t words_in(Span text) noexcept
cdef bint is_author_label(Span text) noexcept
