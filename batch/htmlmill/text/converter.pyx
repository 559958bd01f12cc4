"""The steps from a page to its text: an engine feeds the formatter, and the formatter's outline is written."""

cimport cython

from htmlmill.text.core.buffer cimport Buffer, whole
from htmlmill.text.core.outline cimport Outline
from htmlmill.text.core.scan cimport is_empty, span_of
from htmlmill.text.record.metadata cimport SUMMARY, TITLE
from htmlmill.text.record.tidy cimport tidy_outline
from htmlmill.text.record.wrappers cimport wrapper_to_reveal
from htmlmill.text.write.lines cimport write_outline

from functools import partial

from htmlmill.text.limits import PageTooLargeError
from htmlmill.text.parse.events import Events
from htmlmill.text.record.metadata import FIELD_NAMES

RESULT_NAMES = ("text", *FIELD_NAMES)


@cython.final
cdef class TextConverter:
    """Converts pages one after another, reusing its memory. Pages and URLs must be valid UTF-8.

    With a `model` from main/model.py, it keeps only the main content. A page past a limit raises PageTooLargeError.
    """

    def __init__(self, *, bint markdown, bint links, bint images, model, engine="visitor"):
        cdef Outline outline = Outline(markdown, links, images, model is not None)
        self.formatter = Formatter(outline)
        self.visitor = Visitor(self.formatter)
        self.composer = Composer()
        self.matcher = Matcher(self.formatter.builder)
        self.writer = Writer(outline)
        self.prefers_tree = engine == "elements"
        self.extractor = None if model is None else Extractor(outline, model)

    def convert_page(self, bytes page not None, bytes url not None, bytes content_type not None, Selection selection):
        self.convert(span_of(page), span_of(url), span_of(content_type), selection)
        return self._results()

    def with_visitor(self, bytes page not None, bytes url not None, bytes content_type not None):
        self._convert_in_one_pass(span_of(page), span_of(url), span_of(content_type), None)
        return self._results()

    def with_engine(self, engine, bytes url not None):
        self._feed(engine, span_of(url), False)
        return self._results()

    cdef int convert(self, Span page, Span url, Span content_type, Selection selection) except -1:
        """`selection` may be None. This chooses the engine."""
        if selection is not None and selection.needs_tree:
            return self._convert_by_tree(page, url, content_type, selection)
        if self.prefers_tree:
            try:
                return self._convert_by_tree(page, url, content_type, selection)
            except PageTooLargeError:
                self.tree_builder = None  # The visitor's limits are wider.
        return self._convert_in_one_pass(page, url, content_type, selection)

    cdef int _convert_in_one_pass(self, Span page, Span url, Span content_type, Selection selection) except -1:
        cdef Listener listener = None if selection is None else self.matcher
        page = self._visit(page, content_type, listener, selection, 0)
        if wrapper := wrapper_to_reveal(self.formatter):
            self._visit(page, content_type, listener, selection, wrapper)
        self.keep_missed = selection is not None and selection.keep is not None and not self.matcher.has_kept
        return self._finish(url)

    cdef int _convert_by_tree(self, Span page, Span url, Span content_type, Selection selection) except -1:
        from htmlmill.text.parse.elements import walk

        self.tree_builder = self.tree_builder or TreeBuilder()
        self._visit(page, content_type, self.tree_builder, selection, 0)
        root, kept, dropped = self.tree_builder.take_root(), (), ()
        if selection is not None:
            kept, dropped = [paths.matches(root, self.tree_builder.sibling_pairs) for paths in selection.as_xpaths()]
        cdef bint has_keep = selection is not None and selection.keep is not None
        self.keep_missed = has_keep and not kept
        return self._feed(partial(walk, root, kept, dropped), url, has_keep)

    cdef Span _visit(self, Span page, Span content_type, Listener listener, Selection selection, int wrapper) except *:
        """Returns the page as it was read, which may be a composed copy. `wrapper` is one to reveal, or 0."""
        cdef bint is_composed = wrapper > 0
        while True:
            self.formatter.clear(wrapper)
            if listener is not None:
                listener.start(selection)
            if self.visitor.visit(page, content_type, listener, is_composed):
                return page
            page, is_composed = self.composer.compose(page), True

    cdef int _feed(self, engine, Span url, bint has_keep) except -1:
        self.formatter.clear(0)
        events = Events(self.formatter, has_keep)  # It holds what the outline refers to.
        engine(events)
        if wrapper := wrapper_to_reveal(self.formatter):
            self.formatter.clear(wrapper)
            events = Events(self.formatter, has_keep)
            engine(events)
        return self._finish(url)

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
