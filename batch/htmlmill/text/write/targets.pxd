from htmlmill.text.core.urls cimport Base
from htmlmill.text.write.writer cimport Writer

cdef int resolve_targets(Writer writer, Base* base) except -1
