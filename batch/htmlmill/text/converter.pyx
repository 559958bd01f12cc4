"""The steps from a page to its text: an engine feeds the formatter, and the formatter's outline is written."""

cimport cython

from htmlmill.text.core.buffer cimport Buffer, whole
from htmlmill.text.core.outline cimport Outline
from htmlmill.text.core.scan cimport is_empty, span_of
from htmlmill.text.record.metadata cimport SUMMARY, TITLE
from htmlmill.text.record.tidy cimport tidy_outline
from htmlmill.text.record.wrappers cimport wrapper_to_reveal
from htmlmill.text.write.lines cimport write_outline

from htmlmill.text.parse.events import Events
from htmlmill.text.record.metadata import FIELD_NAMES

RESULT_NAMES = ("text", *FIELD_NAMES)


@cython.final
cdef class TextConverter:
    """Converts pages one after another, reusing its memory. Pages and URLs must be valid UTF-8.

    With a `model` from main/model.py, it keeps only the main content.
    """

    def __init__(self, *, bint markdown, bint links, bint images, model):
        cdef Outline outline = Outline(markdown, links, images, model is not None)
        self.formatter = Formatter(outline)
        self.visitor = Visitor(self.formatter)
        self.composer = Composer()
        self.writer = Writer(outline)
        self.extractor = None if model is None else Extractor(outline, model)

    def with_visitor(self, bytes page not None, bytes url not None, bytes content_type not None):
        self.convert(span_of(page), span_of(url), span_of(content_type))
        return self._results()

    def with_engine(self, engine, bytes url not None):
        self.formatter.clear()
        events = Events(self.formatter)
        engine(events)
        if self._must_reveal():
            engine(events)
        self._finish(span_of(url))
        return self._results()

    cdef int convert(self, Span page, Span url, Span content_type) except -1:
        self.formatter.clear()
        if not self.visitor.visit(page, content_type, False):
            page = self.composer.compose(page)
            self.formatter.clear()
            self.visitor.visit(page, content_type, True)
        if self._must_reveal():
            self.visitor.visit(page, content_type, True)
        return self._finish(url)

    cdef bint _must_reveal(self) except -1:
        """Whether a wrapper hid most of the page. If so, the formatter is ready to be fed again, and to show it."""
        cdef int wrapper = wrapper_to_reveal(self.formatter)
        if wrapper:
            self.formatter.clear()
            self.formatter.wrappers.revealed = wrapper
        return wrapper > 0

    cdef int _finish(self, Span url) except -1:
        cdef int field
        cdef Buffer* declared = self.formatter.metadata.values
        self.formatter.metadata.resolve(url)
        tidy_outline(self.formatter.outline)
        if self.extractor is not None:
            self.extractor.keep_main(whole(&declared[<int>TITLE]), whole(&declared[<int>SUMMARY]))
        self.results[0] = write_outline(self.writer, &self.formatter.metadata.base)
        for field in range(1, RESULT_COUNT):
            self.results[field] = whole(&declared[field - 1])
        return 0

    cdef dict _results(self):
        cdef Span value
        cdef dict results = {}
        for index in range(<int>RESULT_COUNT):
            value = self.results[index]
            results[RESULT_NAMES[index]] = None if is_empty(value) else (
                (<const char*>value.start)[:value.end - value.start].decode("utf-8"))
        return results
