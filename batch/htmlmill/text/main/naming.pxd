from libc.stdint cimport uint32_t, uint64_t

from htmlmill.text.core.outline cimport Element

cdef enum:
    MOST_HINTS = 64
    REMEMBERED_NAMES = 2048

# What one attribute's value says.
cdef struct Name:
    uint64_t key
    uint64_t hints
    uint32_t first_word  # A hash that is the same for "post-17 odd" and "post-18 even".

# A page uses the same few lists of classes again and again.
cdef struct Names:
    Name recent[REMEMBERED_NAMES]

cdef int hint_count() noexcept
cdef Name name_of(Names* names, Element* element) noexcept
