from libc.stdint cimport uint8_t
cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.outline cimport Outline, Place, Position, Run
from htmlmill.text.core.scan cimport Bytes, Span


cdef extern from "htmlmill/text/record/plain_words.h":
    bint find_plain_words(Bytes p, size_t size, Bytes* start, Bytes* end)


@cython.final
cdef class Builder:
    cdef Outline outline
    cdef Span page  # Text that lies well inside it can be searched faster.
    cdef bint selected  # False outside --keep and inside --drop.
    cdef Place place
    cdef uint8_t marks
    cdef uint8_t splitting_marks  # A change in these starts a new run.
    cdef int link
    cdef int line_element  # The innermost element around the line so far. Elements are numbered as they open.
    cdef bint line_has_text
    cdef int sealed  # So many runs take no more words.
    # What has been seen since the last word, and waits for the next one.
    cdef int breaks
    cdef unsigned int gap
    cdef Buffer kept_spaces
    cdef unsigned char joint  # What parts a number before from a number after.

    cdef void clear(self) noexcept
    cdef int flow(self, Span text) except -1
    cdef int flow_plain(self, Span text, Span words) except -1
    cdef int flow_lines(self, Span text, bint keeps_lines, bint keeps_spaces) except -1
    cdef int copy(self, Span text) except -1
    cdef int end_listing(self) except -1
    cdef void end_line(self) noexcept
    cdef Run* add_piece(self, int kind, Span text) except NULL
    cdef inline Run* last_run(self) except? NULL
    cdef int retract(self, Position start) except -1
    cdef int split_runs(self, int position) except -1
    cdef int strike_since(self, int position) except -1
    cdef int _keep_space(self, unsigned char space) except -1
    cdef int _part_numbers(self, Span words) except -1
    cdef inline Bytes _skip_blanks(self, Bytes p, Span text) noexcept
    cdef inline int _add_words(self, Span words) except -1
    cdef inline Run* _start_run(self, int kind) except NULL


cdef inline bint is_padded(Builder builder, Span text) noexcept:
    """Whether the searches of scan.h may read a vector past the text's end."""
    return builder.page.start <= text.start < builder.page.end and builder.page.end - text.end >= 18


cdef inline bint has_plain_words(Builder builder, Span text, Span* words) noexcept:
    """Whether `flow_plain` can take a text, which is not empty."""
    return text.end - text.start <= 64 and builder.page.start <= text.start < builder.page.end and (
        builder.page.end - text.start >= 64
        and find_plain_words(text.start, text.end - text.start, &words.start, &words.end))
