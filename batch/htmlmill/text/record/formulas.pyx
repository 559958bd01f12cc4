"""Records each formula once: as TeX where the page has it, and else as its MathML symbols on one line."""

cimport cython

from htmlmill.text.core.attributes cimport raw_value, value_of
from htmlmill.text.core.buffer cimport append, append_literal, keep_first, push, release, reset, restart, top, whole
from htmlmill.text.core.outline cimport DISPLAY_FORMULA, FORMULA, WORDS, Run, position_of
from htmlmill.text.core.rules cimport ALTTEXT, DISPLAY, ENCODING, tag_id
from htmlmill.text.core.scan cimport equals, is_empty, span, starts_with, trimmed

cdef enum Destination:
    SYMBOLS, TEX, NOWHERE

cdef struct Open:
    int tag
    int children
    Destination destination
    bint bracketed

# What stands before an element's first, second and third child. Without it, a half would read "12".
cdef dict JOINERS = {
    tag_id(b"mfrac"): (b"", b"/"),
    tag_id(b"msub"): (b"", b"_"),
    tag_id(b"msup"): (b"", b"^"),
    tag_id(b"msubsup"): (b"", b"_", b"^"),
    tag_id(b"munder"): (b"", b"_"),
    tag_id(b"mover"): (b"", b"^"),
    tag_id(b"munderover"): (b"", b"_", b"^"),
    tag_id(b"mroot"): (b"", b"^1/"),
}
cdef set TOKENS = {tag_id(name) for name in (b"mi", b"mn", b"mo", b"ms", b"mtext")}
cdef set UNSEEN = {tag_id(name) for name in (b"annotation", b"annotation-xml", b"mphantom", b"script", b"style")}
cdef int ANNOTATION = tag_id(b"annotation"), ROOT = tag_id(b"msqrt"), MATRIX_CELL = tag_id(b"mtd")


@cython.final
cdef class Formulas:
    def __init__(self, Builder builder):
        self.builder = builder

    def __dealloc__(self):
        release(&self.open.memory)
        release(&self.symbols)
        release(&self.tex)

    cdef void clear(self) noexcept:
        restart(&self.open, sizeof(Open))
        self.drawing_end, self.open_drawings = -1, 0

    cdef int head(self, int tag, Attributes* attributes) except -1:
        cdef Open element = Open(tag, 0, SYMBOLS, tag == ROOT)
        cdef Open* parent
        cdef Span encoding = raw_value(attributes, ENCODING)
        if not self.open.count:
            reset(&self.symbols)
            reset(&self.tex)
            append(&self.tex, trimmed(value_of(attributes, ALTTEXT)))
            self.is_display = equals(raw_value(attributes, DISPLAY), b"block")
        elif tag == ANNOTATION and (equals(encoding, b"application/x-tex") or equals(encoding, b"tex")):
            reset(&self.tex)
            element.destination = TEX
        elif tag in UNSEEN or (<Open*>top(&self.open)).destination != SYMBOLS:
            element.destination = NOWHERE
        else:
            parent = <Open*>top(&self.open)
            joiners = JOINERS.get(parent.tag, ())
            if parent.children < len(joiners):
                append_literal(&self.symbols, joiners[parent.children])
                element.bracketed |= tag not in TOKENS
            parent.children += 1
            append_literal(&self.symbols, b"\xe2\x88\x9a" if tag == ROOT else b" " if tag == MATRIX_CELL else b"")
            append_literal(&self.symbols, b"(" if element.bracketed else b"")
        (<Open*>push(&self.open))[0] = element
        return 0

    cdef int text(self, Span text) except -1:
        cdef Open* element = <Open*>top(&self.open)
        if element.destination == TEX:
            append(&self.tex, text)
        elif element.destination == SYMBOLS and (element.tag in TOKENS or not is_empty(trimmed(text))):
            append(&self.symbols, text)
        return 0

    cdef int tail(self) except -1:
        cdef Open* element = <Open*>top(&self.open)
        if element.bracketed and element.destination == SYMBOLS:
            append_literal(&self.symbols, b")")
        keep_first(&self.open, self.open.count - 1)
        if not self.open.count:
            self.add(whole(&self.symbols if is_empty(trimmed(whole(&self.tex))) else &self.tex), self.is_display)
        return 0

    cdef int add(self, Span formula, bint is_display) except -1:
        formula = trimmed(formula)
        # MediaWiki wraps every formula so.
        if starts_with(formula, b"{\\displaystyle") and formula.end[-1] == c"}":
            formula = span(formula.start + len(b"{\\displaystyle"), formula.end - 1)
        self.builder.breaks = max(self.builder.breaks, is_display)
        cdef Run* run = self.builder.add_piece(DISPLAY_FORMULA if is_display else FORMULA, formula)
        if run.text.start == run.text.end:
            self.builder.retract(Position(run.text.start, self.builder.outline.runs.count - 1))
        self.builder.breaks = max(self.builder.breaks, is_display)
        return 0

    cdef bint is_drawn_again(self, Span classes) except -1:
        """Whether an element is the drawing that KaTeX or MediaWiki puts after a formula's MathML."""
        cdef Run* run = self.builder.last_run()
        return run and run.kind in (FORMULA, DISPLAY_FORMULA) and (
            starts_with(classes, b"katex-html") or is_formula_image(classes) and not self.builder.gap)

    cdef int open_drawing(self) except -1:
        """A drawing straight after another is the same formula's, unless that one had its own MathML."""
        cdef Run* run = self.builder.last_run()
        if not self.open_drawings and (self.drawing_end != self.builder.outline.runs.count or not run or (
                run.kind != WORDS or self.builder.gap)):
            self.drawing = position_of(self.builder.outline)
        self.open_drawings += 1
        self.builder.sealed = self.builder.outline.runs.count
        return 0

    cdef void close_drawing(self) noexcept:
        self.open_drawings -= 1
        self.drawing_end = self.builder.sealed = self.builder.outline.runs.count

    cdef bint follows_drawing(self) noexcept:
        """MathJax puts its rendering before the MathML or the TeX, so it is known to be a copy only afterwards."""
        cdef bint follows = self.open_drawings or self.drawing_end == self.builder.outline.runs.count
        self.drawing_end = -1
        return follows


cdef bint is_formula_image(Span classes) noexcept:
    """The classes under which MediaWiki, WordPress and Sphinx keep TeX in an image's alt text."""
    return starts_with(classes, b"mwe-math-fallback") or equals(classes, b"latex") or equals(classes, b"math") or (
        equals(classes, b"tex"))
