from htmlmill.text.core.scan cimport Span
from htmlmill.text.write.sheet cimport Sheet

cdef Span write_outline(Sheet sheet, Span base_url) except *
