cimport cython

from htmlmill.text.core.scan cimport Span
from htmlmill.text.main.extractor cimport Extractor
from htmlmill.text.parse.composition cimport Composer
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.parse.tree cimport TreeBuilder
from htmlmill.text.parse.visitor cimport Visitor
from htmlmill.text.publication.choice cimport Publication
from htmlmill.text.record.formatter cimport Formatter
from htmlmill.text.select.matcher cimport Matcher
from htmlmill.text.select.selection cimport Selection
from htmlmill.text.write.sections cimport Sections
from htmlmill.text.write.writer cimport Writer

cdef enum:
    RESULT_COUNT = 7


@cython.final
cdef class TextConverter:
    cdef Formatter formatter
    cdef Visitor visitor
    cdef Composer composer
    cdef Matcher matcher
    cdef TreeBuilder tree_builder
    cdef object events  # It holds what the outline of a page from a tree refers to.
    cdef Publication publication
    cdef Writer writer
    cdef Sections sections  # None unless they are wanted.
    cdef bint prefers_tree
    cdef bint is_plain_text
    cdef bint is_kept_whole  # Whether the page has no main content but all of it.
    cdef readonly Extractor extractor  # None unless only the main content is wanted.
    cdef Span results[RESULT_COUNT]  # Named by RESULT_NAMES. They hold until the next page.
    cdef float share  # How much of the page's text was kept.
    cdef readonly bint keep_missed  # Whether the last page had nothing that the selection's `keep` matches.

    cdef int record(self, Span page, Span url, Span content_type, Selection selection) except -1
    cdef int write(self) except -1
    cdef list written_sections(self)
    cdef int _record_plain_text(self, Span text) except -1
    cdef int _record_in_one_pass(self, Span page, Span content_type, Selection selection) except -1
    cdef int _record_by_tree(self, Span page, Span content_type, Selection selection) except -1
    cdef Span _visit(self, Span page, Span content_type, Listener listener, Selection selection, int wrapper) except *
    cdef int _feed(self, engine, bint has_keep) except -1
    cdef int _settle(self, Span url) except -1
    cdef dict _results(self)
