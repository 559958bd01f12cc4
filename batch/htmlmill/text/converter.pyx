"""The steps from a page to its text: an engine feeds the formatter, and the formatter's outline is written."""

cimport cython

from htmlmill.text.core.buffer cimport Buffer, whole
from htmlmill.text.core.outline cimport LISTING, Outline
from htmlmill.text.core.scan cimport Bytes, contains, find_either, is_empty, literal, span, span_of, trimmed
from htmlmill.text.parse.plain_text cimport is_plain_text
from htmlmill.text.record.boxes cimport open_leaf
from htmlmill.text.record.builder cimport Builder
from htmlmill.text.record.metadata cimport SUMMARY, TITLE
from htmlmill.text.record.share cimport count_outline
from htmlmill.text.record.state cimport mended
from htmlmill.text.record.tidy cimport tidy_outline
from htmlmill.text.record.wrappers cimport wrapper_to_reveal
from htmlmill.text.write.lines cimport write_outline

from functools import partial

from htmlmill.text.limits import PageTooLargeError
from htmlmill.text.parse.events import Events
from htmlmill.text.record.metadata import FIELD_NAMES

RESULT_NAMES = ("text", "published", "byline", *FIELD_NAMES)

cdef enum:
    FIRST_FIELD = 3


@cython.final
cdef class TextConverter:
    """Converts pages one after another, reusing its memory. Pages and URLs must be valid UTF-8.

    With a `model` from main/model.py, it keeps only the main content. A page past a limit raises PageTooLargeError.
    """

    def __init__(self, *, bint markdown, bint links, bint images, model, engine="visitor", bint sections=False,
                 bint keeps_elements=False):
        cdef Outline outline = Outline(markdown, links, images, keeps_elements or model is not None)
        self.formatter = Formatter(outline, sections)
        self.visitor = Visitor(self.formatter)
        self.composer = Composer()
        self.matcher = Matcher(self.formatter.builder)
        self.publication = Publication(self.formatter.metadata)
        self.writer = Writer(outline)
        self.sections = Sections(outline) if sections else None
        self.prefers_tree = engine == "elements"
        self.extractor = None if model is None else Extractor(outline, model)

    def with_visitor(self, bytes page not None, bytes url not None, bytes content_type not None):
        self._record_in_one_pass(span_of(page), span_of(content_type), None)
        self._settle(span_of(url))
        self.write()
        return self._results()

    cdef int record(self, Span page, Span url, Span content_type, Selection selection) except -1:
        """Fill the formatter's outline and metadata. `selection` may be None. This chooses the engine."""
        self.is_plain_text = self.is_kept_whole = is_plain_text(page, content_type)
        if self.is_plain_text:
            self._record_plain_text(page)
        elif selection is not None and selection.needs_tree:
            self._record_by_tree(page, content_type, selection)
        elif not self.prefers_tree:
            self._record_in_one_pass(page, content_type, selection)
        else:
            try:
                self._record_by_tree(page, content_type, selection)
            except PageTooLargeError:
                self.tree_builder = None  # The visitor's limits are wider.
                self._record_in_one_pass(page, content_type, selection)
        return self._settle(url)

    cdef int write(self) except -1:
        """Fill `results` and `share` for the page that was recorded last."""
        cdef Outline outline = self.formatter.outline
        cdef Buffer* declared = self.formatter.metadata.values
        cdef int field, kept = 0, letters = self.formatter.unselected.letters
        if letters or self.extractor is not None:
            kept = count_outline(outline)
            letters += kept
        if self.extractor is not None and not self.is_kept_whole:
            self.extractor.keep_main(whole(&declared[<int>TITLE]), whole(&declared[<int>SUMMARY]))
            kept = count_outline(outline)
        self.share = <double>kept / letters if letters else 1
        if self.sections is not None:
            self.sections.clear()
        self.results[0] = write_outline(self.writer, &self.formatter.metadata.base, self.sections)
        self.results[1], self.results[2] = whole(&self.publication.published), whole(&self.publication.byline)
        for field in range(FIRST_FIELD, RESULT_COUNT):
            self.results[field] = whole(&declared[field - FIRST_FIELD])
        self.events = None
        return 0

    cdef list written_sections(self):
        return self.sections.describe(whole(&self.writer.out), self.results[0], self.formatter.anchors.by_heading)

    cdef int _record_plain_text(self, Span text) except -1:
        """No selector reaches into it. Only in a listing does Markdown keep indentation and columns."""
        cdef Bytes stop
        cdef Builder builder = self.formatter.builder
        cdef bint is_listing = not builder.outline.markdown or _is_laid_out(text)
        self.formatter.clear(0)
        self.keep_missed = False
        if is_listing:
            open_leaf(builder, LISTING, 0)
        text = mended(self.formatter, text)
        while not is_empty(text):
            stop = find_either(text.start, text.end, c"\f", c"\v")
            if is_listing:
                builder.copy(span(text.start, stop))
                builder.copy(literal(b"\n"))
            else:
                builder.flow_lines(span(text.start, stop), True, False)
                builder.end_line()
            text.start = stop + (stop < text.end)
        return builder.end_listing()

    cdef int _record_in_one_pass(self, Span page, Span content_type, Selection selection) except -1:
        cdef Listener listener = None if selection is None else self.matcher
        page = self._visit(page, content_type, listener, selection, 0)
        if wrapper := wrapper_to_reveal(self.formatter):
            self._visit(page, content_type, listener, selection, wrapper)
        self.keep_missed = selection is not None and selection.keep is not None and not self.matcher.has_kept
        return 0

    cdef int _record_by_tree(self, Span page, Span content_type, Selection selection) except -1:
        from htmlmill.text.parse.elements import walk

        self.tree_builder = self.tree_builder or TreeBuilder()
        self._visit(page, content_type, self.tree_builder, selection, 0)
        root, kept, dropped = self.tree_builder.take_root(), (), ()
        if selection is not None:
            kept, dropped = [paths.matches(root, self.tree_builder.sibling_pairs) for paths in selection.as_xpaths()]
        cdef bint has_keep = selection is not None and selection.keep is not None
        self.keep_missed = has_keep and not kept
        return self._feed(partial(walk, root, kept, dropped), has_keep)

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

    cdef int _feed(self, engine, bint has_keep) except -1:
        self.formatter.clear(0)
        self.events = Events(self.formatter, has_keep)
        engine(self.events)
        if wrapper := wrapper_to_reveal(self.formatter):
            self.formatter.clear(wrapper)
            self.events = Events(self.formatter, has_keep)
            engine(self.events)
        return 0

    cdef int _settle(self, Span url) except -1:
        self.formatter.metadata.resolve(url)
        self.publication.settle()
        return tidy_outline(self.formatter.outline)

    cdef dict _results(self):
        cdef Span value
        cdef dict results = {}
        for index in range(<int>RESULT_COUNT):
            value = self.results[index]
            results[RESULT_NAMES[index]] = None if is_empty(value) else (
                (<const char*>value.start)[:value.end - value.start].decode("utf-8"))
        return results


cdef bint _is_laid_out(Span text) noexcept:
    text = trimmed(text)
    return contains(text, b"\t") or contains(text, b"\n ") or contains(text, b"   ")
