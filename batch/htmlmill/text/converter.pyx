# cython: infer_types=True
"""The stages from a page to its text, in their order. docs/architecture.md says what each may do."""

from htmlmill.text.kind import Classifier
from htmlmill.text.layout import Typesetter
from htmlmill.text.passes import find_headings, keep_selected, keep_shown
from htmlmill.text.publication import Publication
from htmlmill.text.record import Recorder
from htmlmill.text.write import Writer

include "outline.pxi"
include "runs.pxi"


@cython.final
cdef class TextConverter:
    """Converts pages one after another, reusing its memory. Pages and URLs must be valid UTF-8.

    With a `model` from main.pyx, it keeps only the main content. A page past a limit raises PageTooLargeError.
    Without `metadata` the text is the same, and the stages that it does not depend on are left out.
    """

    def __init__(self, *, bint markdown, bint links, bint images, model, engine="visitor", bint sections=False,
                 bint outlinks=False, bint metadata=True):
        self.document, self.finds_sections = Document(), sections
        self.record, self.keep_shown, self.keep_selected = Recorder(engine).record, keep_shown, keep_selected
        finds_blocks = metadata
        metadata |= model is not None  # The choice of the main content goes by the title and the kind.
        if markdown or sections or model is not None:
            self.find_headings = find_headings
        self.reads_url = metadata or links or images or outlinks
        if self.reads_url:
            self.describe = Publication().describe if metadata else Publication().find_base
        if metadata:
            self.classify = Classifier().classify
        self.lay_out = Typesetter(
            markdown=markdown, links=links, images=images, keeps_elements=model is not None, keeps_link_places=outlinks
        ).lay_out
        self.writer = Writer(finds_sections=sections, finds_blocks=finds_blocks)
        self.write = self.writer.write
        if outlinks:
            from htmlmill.text.outlinks import Outlinks

            self.link_finder = Outlinks()
        if model is not None:
            from htmlmill.text.main import Extractor

            self.extractor = Extractor(model)

    cdef int convert(self, Span page, Span url, Span content_type, selection) except -1:
        """Fills `document`, which holds until the next page. `selection` may be None."""
        cdef Document document = self.document
        document.page, document.url, document.content_type = page, url, content_type
        self.record(document, selection)
        if self.describe is not None:
            self.describe(document)
        if self.link_finder is not None:
            self.link_finder.find(document)
        self.keep_shown(document)
        if self.classify is not None:
            self.classify(document)
        if self.find_headings is not None:
            self.find_headings(document)
        if self.finds_sections:
            self.writer.find_anchors(document)
        self.keep_selected(document, self.extractor is not None)
        self.lay_out(document)

        cdef bint chooses = self.extractor is not None and not (
            document.outline.is_plain_text or equals(literal(document.kind), b"file_list"))
        cdef int kept = _count_letters(&document.layout) if chooses or document.outline.unselected_letters else 0
        cdef int letters = kept + document.outline.unselected_letters
        if chooses:
            self.extractor.keep_main(document, self.notes)
            kept = _count_letters(&document.layout)
        self.share = <double>kept / letters if letters else 1
        self.sections, self.blocks = self.write(document)
        if self.link_finder is not None:
            self.outlinks = self.link_finder.describe(document)
        return 0

    def text_of(self, bytes page not None, bytes url=b""):
        """For training and tests, which need no row."""
        self.convert(span_of(page), span_of(url), literal(b""), None)
        return as_str(self.document.text) or ""


cdef int _count_letters(Layout* layout) except -1:
    """Runs that follow each other in the text are counted as one."""
    cdef Extent stretch = Extent(0, 0)
    cdef int letters = 0
    for index in range(layout.runs.count):
        if run_at(layout, index).text.start != stretch.end:
            letters += count_letters(part(&layout.text, stretch.start, stretch.end))
            stretch.start = run_at(layout, index).text.start
        stretch.end = run_at(layout, index).text.end
    return letters + count_letters(part(&layout.text, stretch.start, stretch.end))
