cimport cython

from htmlmill.compiled.types cimport Span
from htmlmill.text.core cimport Document


@cython.final
cdef class TextConverter:
    cdef Document document
    cdef object writer
    # The stages' bound methods, which spare each page the search for them.
    cdef object record, keep_shown, keep_selected, lay_out, write
    cdef object describe  # None unless something needs the metadata, or the base of links.
    cdef object classify  # None unless something needs the metadata.
    cdef object find_headings  # None unless something shows or reads headings.
    cdef object link_finder  # None unless the outlinks are wanted.
    cdef readonly object extractor  # None unless only the main content is wanted.
    cdef bint finds_sections, reads_url
    cdef public list notes  # If it is set, it receives the reasons for what the extractor drops.
    # Of the last page.
    cdef float share  # How much of its text was kept.
    cdef list sections, outlinks
    cdef bytes blocks  # As blocks.pxd says, or None.

    cdef int convert(self, Span page, Span url, Span content_type, selection) except -1
