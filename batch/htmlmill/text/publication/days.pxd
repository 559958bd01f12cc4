from htmlmill.text.publication.choice cimport Publication

cdef int choose_date(Publication page) except -1
