# cython: infer_types=True
"""Records a page as an outline. It notes what each element says of itself, and takes back nothing that shows.

An engine turns the page into head, text and tail events, and record/nodes.pxi makes nodes of them.
"""

include "outline.pxi"
include "core/blanks.pxi"
include "record/tokenizer.pxi"
include "core/declarations.pxi"
include "record/geometry.pxi"
include "record/symbol_font.pxi"
include "record/style.pxi"
include "record/mathml.pxi"
include "record/content_mathml.pxi"
include "record/formulas.pxi"
include "record/nodes.pxi"
include "record/elements.pxi"
include "record/selectors.pxi"
include "record/nesting.pxi"
include "record/visitor.pxi"
include "record/composition.pxi"
include "record/plain_text.pxi"


@cython.final
cdef class Recorder:
    cdef Recording recording
    cdef Visitor visitor
    cdef Composer composer
    cdef Matcher matcher
    cdef TreeWalker walker  # It holds what the outline of a page from a tree refers to.
    cdef bytes rewritten  # The outline refers to this too.
    cdef bint prefers_tree

    def __init__(self, engine):
        self.visitor, self.composer, self.matcher = Visitor(), Composer(), Matcher()
        self.visitor.recording = self.visitor.nesting.open.recording = self.matcher.recording = &self.recording
        self.prefers_tree = engine == "elements"

    def __dealloc__(self):
        release_recording(&self.recording)

    def record(self, Document document not None, Selection selection):
        """Fill the document's outline. `selection` may be None. This chooses the engine."""
        self.recording.outline, self.walker, self.rewritten = &document.outline, None, None
        if is_plain_text(document.page, document.content_type):
            record_plain_text(&self.recording, document.page)
        elif selection is not None and selection.needs_tree:
            self._record_by_tree(document, selection)
        elif not self.prefers_tree:
            self._record_in_one_pass(document, selection)
        else:
            try:
                self._record_by_tree(document, selection)
            except PageTooLargeError:  # The visitor's limits are wider.
                self._record_in_one_pass(document, selection)
        finish_recording(&self.recording)

    cdef int _record_in_one_pass(self, Document document, Selection selection) except -1:
        self._visit(document, None if selection is None else self.matcher, selection)
        document.outline.keep_missed = selection is not None and selection.keep is not None and (
            not self.matcher.has_kept)
        return 0

    cdef int _record_by_tree(self, Document document, Selection selection) except -1:
        cdef TreeBuilder builder = TreeBuilder()
        cdef bint has_keep = selection is not None and selection.keep is not None
        self._visit(document, builder, selection)
        root, kept, dropped = builder.take_root(), (), ()
        if selection is not None:
            kept, dropped = [paths.matches(root, builder.sibling_pairs) for paths in selection.as_xpaths()]
        start_recording(&self.recording, document.page, False)
        self.walker = TreeWalker()
        self.walker.walk(&self.recording, root, has_keep, kept, dropped)
        document.outline.keep_missed = has_keep and not kept
        return 0

    cdef int _visit(self, Document document, Listener listener, Selection selection) except -1:
        cdef Span page = document.page
        cdef int needed, done = 0
        while True:
            start_recording(&self.recording, document.page, True)
            if listener is not None:
                listener.start(selection)
            if not (needed := self.visitor.visit(page, document.content_type, listener, done)):
                return 0
            page, done = self.composer.compose(page) if needed == COMPOSING else self._as_html(page), done | needed

    cdef Span _as_html(self, Span confluence_page) except *:
        from htmlmill.text.confluence import as_html

        self.rewritten = as_html(as_bytes(confluence_page))
        return span_of(self.rewritten)
