from htmlmill.text.core.scan cimport Span
from htmlmill.text.core.urls cimport Base
from htmlmill.text.write.sections cimport Sections
from htmlmill.text.write.writer cimport Writer

cdef Span write_outline(Writer writer, Base* base, Sections sections) except *
