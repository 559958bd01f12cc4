from htmlmill.text.write.writer cimport Writer

cdef int append_prose(Writer writer, int index, unsigned int following, int setting) except -1
