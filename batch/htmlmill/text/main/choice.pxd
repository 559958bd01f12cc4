from htmlmill.text.main.survey cimport Survey

cdef int choose_blocks(Survey* survey) except -1
