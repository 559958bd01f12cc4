cimport cython

from htmlmill.text.core.scan cimport Span
from htmlmill.text.main.extractor cimport Extractor
from htmlmill.text.parse.composition cimport Composer
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.parse.tree cimport TreeBuilder
from htmlmill.text.parse.visitor cimport Visitor
from htmlmill.text.record.formatter cimport Formatter
from htmlmill.text.select.matcher cimport Matcher
from htmlmill.text.select.selection cimport Selection
from htmlmill.text.write.writer cimport Writer

cdef enum:
    RESULT_COUNT = 6


@cython.final
cdef class TextConverter:
    cdef Formatter formatter
    cdef Visitor visitor
    cdef Composer composer
    cdef Matcher matcher
    cdef TreeBuilder tree_builder
    cdef Writer writer
    cdef bint prefers_tree
    cdef readonly Extractor extractor  # None unless only the main content is wanted.
    cdef Span results[RESULT_COUNT]  # Named by RESULT_NAMES. They hold until the next page.
    cdef readonly bint keep_missed  # Whether the last page had nothing that the selection's `keep` matches.

    cdef int convert(self, Span page, Span url, Span content_type, Selection selection) except -1
    cdef int _convert_in_one_pass(self, Span page, Span url, Span content_type, Selection selection) except -1
    cdef int _convert_by_tree(self, Span page, Span url, Span content_type, Selection selection) except -1
    cdef Span _visit(self, Span page, Span content_type, Listener listener, Selection selection, int wrapper) except *
    cdef int _feed(self, engine, Span url, bint has_keep) except -1
    cdef int _finish(self, Span url) except -1
    cdef dict _results(self)
