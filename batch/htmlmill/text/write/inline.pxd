from htmlmill.text.write.writer cimport Writer

cdef int write_runs(Writer writer, int first, int end, int setting) except -1
