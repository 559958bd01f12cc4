"""Takes an engine's head, text and tail events, and decides what is shown and where lines end."""

cimport cython
from libc.string cimport memset

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport at, keep_first, push, release, restart, top
from htmlmill.text.core.outline cimport Element
from htmlmill.text.core.scan cimport contains, equals, starts_with
from htmlmill.text.record.context cimport add_text, shows
from htmlmill.text.record.metadata cimport TITLE
from htmlmill.text.record.roles cimport close_role, end_marks, open_role
from htmlmill.text.record.style cimport (
    BLOCK, COLLAPSE, INLINE, INVISIBLE, KEEP_ALL, KEEP_SPACES, NOT_DISPLAYED, no_style, read_style,
)

cdef enum Reader:
    NOBODY, READS_TITLE, READS_JSON_LD, READS_TEX, READS_DISPLAY_TEX

cdef int P = rules.tag_id(b"p")


@cython.final
cdef class Formatter:
    def __init__(self, Outline outline):
        self.outline = outline
        self.builder = Builder(outline)
        self.metadata = Metadata()
        self.formulas = Formulas(self.builder)

    def __dealloc__(self):
        release(&self.frames.memory)

    cdef int clear(self) except -1:
        self.outline.clear()
        self.builder.clear()
        self.metadata.clear()
        self.formulas.clear()
        restart(&self.frames, sizeof(Frame))
        memset(&self.context, 0, sizeof(Context))
        self.context.spacing = COLLAPSE
        self.hidden = 0
        return 0

    cdef int head(self, Rule* rule, Attributes* attributes) except -1:
        cdef Frame* frame = <Frame*>push(&self.frames)
        frame.outer = self.context
        frame.outer_place = self.builder.place
        frame.classes = raw_value(attributes, rules.CLASS)
        frame.lifted = frame.role = frame.breaks = frame.marks = frame.hides = frame.is_preview = 0
        if self.formulas.open.count:
            frame.role = rules.ROLE_MATH
            return self.formulas.head(rule.tag, attributes)

        cdef int role = self._role_here(rule, attributes)
        cdef Style style = no_style()
        if role == rules.ROLE_ROOT:  # Hiding <html> or <body> is a trick to wait for scripts, so it is not obeyed.
            return 0
        if has(attributes, rules.STYLE):
            style = read_style(value_of(attributes, rules.STYLE))
        frame.hides = self._hides(role, style, attributes)
        self.hidden += frame.hides
        if self.hidden:
            self._track_table_hiding(frame, role)
            if self.hidden:
                return 0
        self._lay_out(frame, rule, role, style)
        if starts_with(frame.classes, b"mathjax") and not self.context.in_listing:
            frame.is_preview = True
            self.formulas.open_preview()
        if self.outline.keeps_elements:
            _add_element(self.builder, rule.tag, frame.breaks, attributes)
        return open_role(self.formulas, &self.context, &self.frames, rule.tag, attributes) if frame.role else 0

    cdef int text(self, Span text) except -1:
        if self.hidden > self.context.table_hides:
            return self._read_hidden(text)
        if not shows(self.builder, &self.context):
            return 0
        return self.formulas.text(text) if self.formulas.open.count else add_text(self.builder, &self.context, text)

    cdef int tail(self) except -1:
        cdef Frame* frame = <Frame*>top(&self.frames)
        if frame.role:
            close_role(self.formulas, &self.context, frame)
        if frame.is_preview:
            self.formulas.close_preview()
        self.builder.breaks = max(self.builder.breaks, frame.breaks)
        self.builder.place = frame.outer_place
        self.builder.line_element = min(self.builder.line_element, frame.outer_place.element)
        self.context = frame.outer
        self.hidden += frame.lifted - frame.hides
        keep_first(&self.frames, self.frames.count - 1)
        return 0

    cdef bint hides_content(self) except -1:
        return (<Frame*>top(&self.frames)).hides

    cdef int end_early(self, int depth) except -1:
        """End the effect of a misnested element, such as the <b> of "<b><p></b>", while its children stay open."""
        cdef Frame* frame = <Frame*>at(&self.frames, depth)
        self.hidden -= frame.hides
        end_marks(self.builder, frame)
        frame.hides = frame.marks = 0
        return 0

    cdef inline int _role_here(self, Rule* rule, Attributes* attributes) except -1:
        """The role that the tag has in this context. Also notes what the page says about itself, hidden or not."""
        cdef int role = rule.role
        if self.context.in_svg:
            if role in (rules.ROLE_SVG_NOTE, rules.ROLE_TITLE, rules.ROLE_SCRIPT) or (
                    equals(raw_value(attributes, rules.DISPLAY), b"none")):
                return rules.ROLE_HIDDEN
            return role if role in (rules.ROLE_SVG_TEXT, rules.ROLE_SVG_HTML, rules.ROLE_HIDDEN) else rules.NO_ROLE
        if role in (rules.ROLE_SVG_TEXT, rules.ROLE_SVG_HTML, rules.ROLE_SVG_NOTE):
            return rules.NO_ROLE
        if role == rules.ROLE_SVG:
            self.context.in_svg = self.context.muted = True
        elif role == rules.ROLE_TEMPLATE:
            self.context.in_template = True
        elif self.context.in_template:
            pass
        elif role in (rules.ROLE_METADATA, rules.ROLE_ROOT):
            self.metadata.read_tag(rule.tag, attributes)
        elif role == rules.ROLE_TITLE:
            self.context.reader = READS_TITLE
        elif role == rules.ROLE_SCRIPT:
            self.context.reader = _script_reader(raw_value(attributes, rules.TYPE))
        return role

    cdef inline bint _hides(self, int role, Style style, Attributes* attributes) except -1:
        if role in (rules.ROLE_HIDDEN, rules.ROLE_TEMPLATE, rules.ROLE_SCRIPT, rules.ROLE_TITLE):
            return True
        if style.skips_content or style.unselectable and self.context.in_listing:  # The second is a line's number.
            return True
        if style.display:
            return style.display == NOT_DISPLAYED
        if role == rules.ROLE_DIALOG and not has(attributes, rules.OPEN):
            return True
        if has(attributes, rules.HIDDEN) or has(attributes, rules.POPOVER):
            return True
        return has(attributes, rules.ARIA_HIDDEN) and self.formulas.is_drawn_again(raw_value(attributes, rules.CLASS))

    cdef void _track_table_hiding(self, Frame* frame, int role) noexcept:
        """A browser moves what is in a table but in no cell out of the table, and so out of its hiding."""
        if role in (rules.ROLE_TABLE, rules.ROLE_ROW_GROUP, rules.ROLE_ROW):
            self.context.table_hides += frame.hides
            return
        if role not in (rules.ROLE_CELL, rules.ROLE_CAPTION):
            frame.lifted = self.context.table_hides
            self.hidden -= frame.lifted
        self.context.table_hides = 0

    cdef inline int _lay_out(self, Frame* frame, Rule* rule, int role, Style style) except -1:
        """Settle the element's line breaks, its role and what its children inherit."""
        cdef bint is_table_part = rules.ROLE_TABLE <= role <= rules.ROLE_CELL
        frame.breaks = 0 if self.context.in_svg else rule.breaks
        if style.display == BLOCK or style.out_of_flow or self.context.stacks_children or role == rules.ROLE_SVG_TEXT:
            frame.breaks = max(frame.breaks, 1)
        elif style.display == INLINE and rule.tag != P and not is_table_part and role != rules.ROLE_OPTION:
            frame.breaks = 0
        self.builder.breaks = max(self.builder.breaks, frame.breaks)
        if self.context.stacks_children != style.stacks_children:  # A needless write would stall the next copy.
            self.context.stacks_children = style.stacks_children and not self.context.in_listing
        if style.visibility:
            self.context.invisible = style.visibility == INVISIBLE
        if style.spacing:
            self.context.spacing = style.spacing
        elif role == rules.ROLE_PREFORMATTED:
            self.context.spacing = KEEP_SPACES

        if style.spacing == KEEP_ALL and frame.breaks and role in (rules.NO_ROLE, rules.ROLE_CODE):
            role = rules.ROLE_PREFORMATTED
        cdef bint is_block = frame.breaks or role == rules.ROLE_HEADING and self.builder.breaks
        if rules.ROLE_HEADING <= role <= rules.ROLE_CELL and (self.context.in_listing or not is_block):
            role = rules.NO_ROLE
        # Marks that nothing will read would only split the text into more runs.
        if not (self.outline.markdown or self.outline.keeps_elements) and (
                role in (rules.ROLE_STRONG, rules.ROLE_EMPHASIS)
                or role == rules.ROLE_LINK and not self.outline.shows_links):
            role = rules.NO_ROLE
        frame.role = role
        return 0

    cdef int _read_hidden(self, Span text) except -1:
        """`text` is the element's whole content."""
        cdef int reader = self.context.reader
        if reader == READS_TITLE:
            self.metadata.offer(TITLE, 0, text)
        elif reader == READS_JSON_LD:
            self.metadata.read_json_ld(text)
        elif reader and self.hidden == 1 and self.builder.selected and not self.context.in_listing:
            self.formulas.drop_preview()
            self.formulas.add(text, reader == READS_DISPLAY_TEX)
        return 0


cdef Reader _script_reader(Span script_type) noexcept:
    if starts_with(script_type, b"math/tex"):
        return READS_DISPLAY_TEX if contains(script_type, b"display") else READS_TEX
    return READS_JSON_LD if equals(script_type, b"application/ld+json") else NOBODY


cdef int _add_element(Builder builder, int tag, bint is_block, Attributes* attributes) except -1:
    cdef Element* element = <Element*>push(&builder.outline.elements)
    element.parent = builder.place.element
    element.tag = tag
    element.is_block = is_block
    element.names[0] = raw_value(attributes, rules.CLASS)
    element.names[1] = raw_value(attributes, rules.ID)
    element.names[2] = raw_value(attributes, rules.ROLE)
    element.names[3] = raw_value(attributes, rules.ITEMPROP)
    builder.place.element = builder.outline.elements.count - 1
    return 0
