cimport cython

from htmlmill.text.core.buffer cimport Buffer
from htmlmill.text.core.rules cimport Rule
from htmlmill.text.core.scan cimport Bytes, Span
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.parse.nesting cimport Nesting
from htmlmill.text.parse.tokenizer cimport Tag
from htmlmill.text.record.formatter cimport Formatter


@cython.final
cdef class Visitor:
    cdef Formatter formatter
    cdef Nesting nesting
    cdef Listener listener  # None unless there are selectors or a tree is built.
    cdef Tag tag
    cdef Buffer decoding
    cdef bint is_composed
    cdef bint gave_up

    cdef bint visit(self, Span page, Span content_type, Listener listener, bint is_composed) except -1
    cdef inline Bytes _text(self, Bytes p, Bytes end) except NULL
    cdef inline Bytes _start_tag(self, Bytes p, Bytes end) except NULL
    cdef inline Bytes _end_tag(self, Bytes p, Bytes end) except NULL
    cdef Bytes _raw_content(self, Rule* rule, Bytes p, Bytes end) except NULL
    cdef Bytes _other_markup(self, Bytes p, Bytes end) except NULL
    cdef inline int _emit(self, Span text, bint has_references) except -1
    cdef inline bint _is_listened_to(self) noexcept
