from htmlmill.text.main.analysis cimport Analysis

cdef enum Evidence:
    NAMED  # A name or a heading is enough.
    SIGNED  # They must have authors or times, since a manual may have a section on comments.
    UNDER_POST  # They must follow a blog's post, since a forum may call its posts comments.

cdef int cut_comments(Analysis* page, Evidence needed, bint with_reviews) except -1
