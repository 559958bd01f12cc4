"""Takes an engine's head, text and tail events, and decides what is shown and where lines end.

Every element passes through here, so each rule for a special case stands behind a test that nearly all of them fail.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcmp

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport append, below_top, pop, push
from htmlmill.text.core.names cimport MAY_LEAD, filter_place, leading_kinds
from htmlmill.text.core.outline cimport LINKED, Outline
from htmlmill.text.core.scan cimport contains, equals, is_empty, literal, starts_with, trimmed
from htmlmill.text.record.builder cimport has_plain_words
from htmlmill.text.record.children cimport end_with_text
from htmlmill.text.record.clues cimport wants_head
from htmlmill.text.record.elements cimport add_element, end_element
from htmlmill.text.record.folds cimport note_toggle
from htmlmill.text.record.hiding cimport decide_hiding
from htmlmill.text.record.labels cimport ACCESSIBLE_NAME, offer_label, set_label
from htmlmill.text.record.metadata cimport TITLE
from htmlmill.text.record.roles cimport close_role, open_role
from htmlmill.text.record.share cimport count_unselected
from htmlmill.text.record.state cimport (
    MEASURES, NOBODY, READS_DISPLAY_TEX, READS_JSON_LD, READS_LABEL, READS_TEX, READS_TITLE, Context, Reader, add_text,
    ancestor, flows, mended,
)
from htmlmill.text.record.style cimport BLOCK, INLINE, INVISIBLE, KEEP_ALL, KEEP_SPACES, no_style, read_style
from htmlmill.text.record.styling cimport apply_names_and_style, has_admonition_name
from htmlmill.text.record.words cimport part_words
from htmlmill.text.record.wrappers cimport measure_hidden

cdef int P = rules.tag_id(b"p")
cdef uint64_t MAY_HIDE = 1ULL << rules.HIDDEN | 1ULL << rules.POPOVER | 1ULL << rules.DATA_CFEMAIL
cdef uint64_t TOGGLES = 1ULL << rules.ARIA_CONTROLS | 1ULL << rules.ARIA_EXPANDED
cdef uint64_t TELLING = MAY_HIDE | TOGGLES | 1ULL << rules.STYLE | 1ULL << rules.ARIA_HIDDEN | 1ULL << rules.ROLE
# The roles that do not depend on the context or change it.
cdef uint64_t ORDINARY_ROLES = 1 | 1ULL << rules.ROLE_INPUT | 1ULL << rules.ROLE_SOURCE | (
    (2ULL << rules.ROLE_OPTION) - (1ULL << rules.ROLE_HEADING)) & ~(1ULL << rules.ROLE_PREFORMATTED)
cdef Context ORDINARY
ORDINARY.spacing = COLLAPSE


@cython.final
cdef class Formatter(State):
    def __init__(self, Outline outline, bint finds_anchors=False):
        State.__init__(self, outline)
        self.clues = Clues()
        self.metadata = Metadata(self.clues)
        self.anchors = Anchors() if finds_anchors else None

    cdef int clear(self, int wrapper) except -1:
        """`wrapper` is the number of a hidden element to show, or 0."""
        self.metadata.clear()
        self.clues.clear()
        if self.anchors is not None:
            self.anchors.clear()
        self.clear_state()
        self.wrappers.revealed = wrapper
        return 0

    cdef int head(self, Rule* rule, Attributes* attributes) except -1:
        cdef Frame* frame = self._push_frame(rule, attributes)
        if wants_head(self.clues, rule, attributes):
            self.clues.head(self, rule, attributes)
        if self.anchors is not None:
            self.anchors.head(self, rule, attributes)
        if not self._is_ordinary(rule, attributes):
            return self._head_in_full(rule, attributes)
        # Most elements are what their tag says and no more.
        frame.breaks, frame.role = rule.breaks, rule.role
        self.builder.breaks = max(self.builder.breaks, rule.breaks)
        if self.outline.keeps_elements:
            add_element(self.builder, rule, attributes).is_block = rule.breaks
        return open_role(self, 0, attributes) if rule.role else 0

    cdef int _head_in_full(self, Rule* rule, Attributes* attributes) except -1:
        cdef Frame* frame = self.frame
        if self.formulas.open.count:
            frame.role = rules.ROLE_MATH
            return self.formulas.head(rule.tag, attributes)
        cdef int role = self._role_here(rule, attributes)
        if role == rules.ROLE_ROOT:  # Hiding <html> or <body> is a trick to wait for scripts, so it is not obeyed.
            frame.classes = frame.name = literal(b"")
            self.outline.has_keep &= not self.builder.selected
            return 0
        cdef Style style = no_style()
        cdef uint32_t kinds = leading_kinds(frame.classes, max(attributes.readable, frame.classes.end))
        if has(attributes, rules.STYLE):
            read_style(&style, value_of(attributes, rules.STYLE))
        if has(attributes, rules.ARIA_HIDDEN) and not equals(raw_value(attributes, rules.ARIA_HIDDEN), b"false"):
            frame.signs |= rules.IS_ARIA_HIDDEN
        if (rules.ROLE_HIDDEN <= role <= rules.ROLE_TITLE or style.may_hide or kinds & names.EDIT_LINK
                or attributes.present & MAY_HIDE or frame.signs & rules.IS_ARIA_HIDDEN or self.hidden
                or self.context.reader):
            if decide_hiding(self, role, &style, kinds, attributes):
                return 0
        if attributes.present & TOGGLES:
            note_toggle(self, attributes)
        role = self._lay_out(rule, role, &style)
        if self.outline.keeps_elements:
            add_element(self.builder, rule, attributes).is_block = frame.breaks
        if kinds or style.marks_on | style.marks_off | style.signs or has(attributes, rules.ROLE) or (
                self.context.in_listing or self.outline.markdown and rule.signs & rules.IS_CONTAINER):
            role = apply_names_and_style(self, role, kinds, &style, attributes)
        if self.builder.place.cell and not frame.breaks:
            offer_label(self, role, attributes)
        frame.role = role
        return open_role(self, style.marks_off, attributes) if role else 0

    cdef int text(self, Span text) except -1:
        if self.clues.is_reading:
            self.clues.text(text)
        if self.hidden > self.context.table_hides or self.context.invisible:
            return self._read_hidden(text)
        if self.context.muted or is_empty(text) or self.hidden and is_empty(trimmed(text)):
            return 0
        if not self.builder.selected:
            return count_unselected(self, text)
        if self.formulas.open.count:
            return self.formulas.text(text)
        cdef Py_ssize_t size = self.outline.text.size
        cdef Span words
        cdef bint is_plain = flows(self) and has_plain_words(self.builder, text, &words)
        if not is_plain:
            text = mended(self, text)
        if self.listings.copies_code:
            append(&self.listings.code, text)
        if not (self.builder.gap | self.builder.breaks | self.context.in_listing) and text.start[0] > c" ":
            part_words(self, text)
        if is_plain:
            self.builder.flow_plain(text, words)
        else:
            add_text(self, text)
        self.frame.has_own_text |= self.outline.text.size > size
        return 0

    cdef int tail(self) except -1:
        cdef Frame* frame = self.frame
        cdef Frame* parent = <Frame*>below_top(&self.frames)
        if self.frames.count <= self.clues.tail_depth:
            self.clues.tail(self)
        if self.anchors is not None:
            self.anchors.tail(self)
        if frame.role == rules.ROLE_LINK:
            self.folds.linked += max(0, self.outline.text.size - frame.start.text) if frame.marks & LINKED else 0
            self.builder.link = 0
        if frame.role and frame.role != rules.ROLE_LINK or frame.ending:
            close_role(self)
        self.builder.marks ^= frame.marks
        if self.outline.text.size > frame.start.text:
            end_with_text(self, frame, parent)
        elif frame.signs & rules.IS_NAMED and not frame.hides:
            self.icon_at = self.outline.text.size
        if self.outline.keeps_elements:
            end_element(self.builder, frame.start, frame.outer_place.element)
        self.builder.breaks = max(self.builder.breaks, frame.breaks)
        self.builder.place = frame.outer_place
        self.context = frame.outer
        self.hidden += frame.lifted - frame.hides
        pop(&self.frames)
        self.frame = parent
        return 0

    cdef int end_early(self, int levels_up) except -1:
        """End the effect of a misnested element, such as the <b> of "<b><p></b>", while its children stay open."""
        cdef Frame* frame = ancestor(self, levels_up)
        self.hidden -= frame.hides
        self.builder.marks ^= frame.marks
        if frame.role == rules.ROLE_LINK:
            self.builder.link, frame.role = 0, rules.NO_ROLE
        frame.hides = frame.marks = 0
        return 0

    cdef inline Frame* _push_frame(self, Rule* rule, Attributes* attributes) except NULL:
        cdef Frame* frame = <Frame*>push(&self.frames)
        self.frame = frame
        frame.outer = self.context
        frame.outer_place = self.builder.place
        frame.start.text, frame.start.runs = self.outline.text.size, self.outline.runs.count
        frame.classes = raw_value(attributes, rules.CLASS)
        frame.name = raw_value(attributes, rules.HREF if rule.role == rules.ROLE_LINK else rules.ID)
        frame.aria_role = raw_value(attributes, rules.ROLE)
        frame.last.text.start = frame.last.text.end = self.outline.text.size
        frame.last.signs = 0
        frame.signs = rule.signs | rules.IS_ELEMENT | rules.IS_NAMED * (frame.classes.start != frame.classes.end)
        frame.tag = rule.tag
        frame.lifted = frame.ending = frame.role = frame.breaks = frame.marks = frame.hides = frame.has_own_text = 0
        return frame

    cdef inline bint _is_ordinary(self, Rule* rule, Attributes* attributes) noexcept:
        cdef Span classes = self.frame.classes
        if attributes.present & TELLING or not ORDINARY_ROLES >> rule.role & 1 or (
                self.hidden | self.formulas.open.count | self.builder.place.cell):
            return False
        if memcmp(&self.context.spacing, &ORDINARY.spacing, 8) != 0:
            return False
        return is_empty(classes) or not (MAY_LEAD[filter_place(classes, max(attributes.readable, classes.end))] or (
            self.outline.markdown and rule.signs & rules.IS_CONTAINER and has_admonition_name(classes, attributes)))

    cdef inline int _role_here(self, Rule* rule, Attributes* attributes) except -1:
        """The role that the tag has in this context. Also notes what the page says about itself, hidden or not."""
        cdef int role = rule.role
        if self.context.in_svg:
            if role == rules.ROLE_TITLE and self.builder.place.cell and not self.hidden:
                self.context.reader = READS_LABEL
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
            self.wrappers.has_script |= not self.context.reader
        return role

    cdef inline int _lay_out(self, Rule* rule, int role, Style* style) except -1:
        """Settle the element's line breaks and what its children inherit. Returns its role as it is laid out."""
        cdef bint is_table_part = rules.ROLE_TABLE <= role <= rules.ROLE_CELL
        cdef int breaks = 0 if self.context.in_svg else rule.breaks
        if style.display == BLOCK or style.out_of_flow or self.context.stacks_children or role == rules.ROLE_SVG_TEXT:
            breaks = max(breaks, 1)
        elif style.display == INLINE and rule.tag != P and not is_table_part and role != rules.ROLE_OPTION:
            breaks = 0
        self.frame.breaks = breaks
        self.builder.breaks = max(self.builder.breaks, breaks)
        if self.context.stacks_children != style.stacks_children:  # A needless write would stall the next copy.
            self.context.stacks_children = style.stacks_children and not self.context.in_listing
        if style.visibility:
            self.context.invisible = style.visibility == INVISIBLE
        if style.spacing:
            self.context.spacing = style.spacing
        elif role == rules.ROLE_PREFORMATTED:
            self.context.spacing = KEEP_SPACES

        if style.spacing == KEEP_ALL and breaks and role in (rules.NO_ROLE, rules.ROLE_CODE):
            role = rules.ROLE_PREFORMATTED
        cdef bint is_block = breaks or role == rules.ROLE_HEADING and self.builder.breaks
        if rules.ROLE_HEADING <= role <= rules.ROLE_CELL and (self.context.in_listing or not is_block):
            return rules.NO_ROLE
        return role

    cdef int _read_hidden(self, Span text) except -1:
        """Where the reader wants more than its size, `text` is the element's whole content."""
        cdef int reader = self.context.reader
        if reader >= MEASURES:
            measure_hidden(self, text)
        elif reader == READS_TITLE:
            self.metadata.offer(TITLE, 0, text)
        elif reader == READS_JSON_LD:
            self.metadata.add_json_ld(text)
        elif reader == READS_LABEL:
            set_label(self, text, ACCESSIBLE_NAME)
        elif reader and self.hidden == 1 and self.builder.selected and not self.context.in_listing:
            if self.formulas.follows_drawing():
                self.retract_across(self.formulas.drawing)
            self.formulas.add(text, reader == READS_DISPLAY_TEX)
        return 0


cdef Reader _script_reader(Span script_type) noexcept:
    if starts_with(script_type, b"math/tex"):
        return READS_DISPLAY_TEX if contains(script_type, b"display") else READS_TEX
    return READS_JSON_LD if starts_with(script_type, b"application/ld+json") else NOBODY
