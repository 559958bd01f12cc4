from htmlmill.text.write.sheet cimport Sheet

cdef int write_runs(Sheet sheet, int first, int end, int setting) except -1
