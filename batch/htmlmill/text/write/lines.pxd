from htmlmill.text.core.scan cimport Span
from htmlmill.text.write.writer cimport Writer

cdef Span write_outline(Writer writer, Span base_url) except *
