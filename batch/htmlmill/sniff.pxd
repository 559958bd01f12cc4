from htmlmill.text.core.scan cimport Span

cdef bint may_be_binary(Span page) except -1
