from htmlmill.text.publication.choice cimport Publication

cdef int choose_byline(Publication page) except -1
