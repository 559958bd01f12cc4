from htmlmill.text.write.writer cimport Writer

cdef int write_rows(Writer writer, int first, int end) except -1
