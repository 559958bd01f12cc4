from htmlmill.text.write.sheet cimport Sheet

cdef int write_rows(Sheet sheet, int first, int end) except -1
