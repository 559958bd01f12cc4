"""What a visible element does to the outline when it opens and when it closes, by its role in tags.py."""

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has, value_of
from htmlmill.text.core.buffer cimport at, top
from htmlmill.text.core.outline cimport (
    CODE, DESCRIPTION, DIVIDER, EMPHASIS, HEADING, LINKED, LISTING, OTHER_CODE, QUOTE, STRONG,
)
from htmlmill.text.core.scan cimport literal
from htmlmill.text.record cimport boxes, tables
from htmlmill.text.record.context cimport add_text, shows
from htmlmill.text.record.formulas cimport is_formula_image
from htmlmill.text.record.links cimport add_image, open_link
from htmlmill.text.record.style cimport KEEP_SPACES

cdef enum:
    # Highlighters put the language's class on the <pre>, or up to two wrappers above it.
    LANGUAGE_WRAPPERS = 2

cdef int H1 = rules.tag_id(b"h1"), TH = rules.tag_id(b"th"), THEAD = rules.tag_id(b"thead")


cdef int open_role(Formulas formulas, Context* context, Stack* frames, int tag, Attributes* attributes) except -1:
    """The element's own frame is on top of `frames`."""
    cdef Builder builder = formulas.builder
    cdef Frame* frame = <Frame*>top(frames)
    cdef int role = frame.role
    if role == rules.ROLE_PREFORMATTED:
        _open_listing(builder, context, frames, attributes)
    elif rules.ROLE_HEADING <= role <= rules.ROLE_CELL:
        _open_structure(builder, context, role, tag, attributes)
    elif role == rules.ROLE_LINK:
        frame.marks = LINKED if open_link(builder, attributes) else 0
    elif role in (rules.ROLE_STRONG, rules.ROLE_EMPHASIS, rules.ROLE_CODE):
        frame.marks = ~builder.marks & (
            STRONG if role == rules.ROLE_STRONG else EMPHASIS if role == rules.ROLE_EMPHASIS else CODE)
        builder.marks ^= frame.marks | (OTHER_CODE if frame.marks == CODE else 0)
        if context.in_listing and role == rules.ROLE_CODE:
            boxes.name_language(builder, frame.classes, attributes)
    elif role == rules.ROLE_SUPERSCRIPT:
        builder.joint = c"^"
    elif role == rules.ROLE_SELECT:
        context.muted = True
    elif role in (rules.ROLE_OPTION, rules.ROLE_SVG_TEXT, rules.ROLE_SVG_HTML):
        context.muted = False
        context.in_svg = role == rules.ROLE_SVG_TEXT
    elif role == rules.ROLE_LINE_BREAK and not context.in_listing:
        builder.end_line()
    elif shows(builder, context):
        _add_content(formulas, context, frame, tag, attributes)
    return 0


cdef int close_role(Formulas formulas, Context* context, Frame* frame) except -1:
    cdef Builder builder = formulas.builder
    end_marks(builder, frame)
    if frame.role == rules.ROLE_MATH and formulas.open.count:
        formulas.tail()
    elif frame.role == rules.ROLE_PREFORMATTED:
        builder.end_listing()
    elif frame.role == rules.ROLE_TABLE:
        tables.close_table(builder, frame.outer_place.table)
    elif frame.role == rules.ROLE_ROW_GROUP:
        tables.start_row_group(builder, False)
    elif frame.role in (rules.ROLE_SUPERSCRIPT, rules.ROLE_STRUCK):
        builder.joint = c" " if frame.role == rules.ROLE_STRUCK else 0
    elif frame.role == rules.ROLE_QUOTATION and builder.outline.markdown and shows(builder, context):
        add_text(builder, context, literal(b'"'))
    return 0


cdef inline int _open_structure(Builder builder, Context* context, int role, int tag, Attributes* attributes) except -1:
    if role == rules.ROLE_HEADING:
        boxes.open_leaf(builder, HEADING, tag - H1 + 1)
    elif role in (rules.ROLE_BULLETS, rules.ROLE_NUMBERS):
        context.list = boxes.open_list(builder, context.list, role == rules.ROLE_NUMBERS, attributes)
    elif role == rules.ROLE_ITEM:
        boxes.open_item(builder, context.list, attributes)
    elif role == rules.ROLE_DESCRIPTION:
        boxes.open_box(builder, DESCRIPTION)
    elif role == rules.ROLE_QUOTE and builder.outline.markdown:
        boxes.open_box(builder, QUOTE)
    elif role == rules.ROLE_TABLE:
        tables.open_table(builder, attributes)
    elif role == rules.ROLE_ROW_GROUP:
        tables.start_row_group(builder, tag == THEAD)
    elif role == rules.ROLE_ROW:
        tables.start_row(builder)
    elif role == rules.ROLE_CELL:
        tables.open_cell(builder, tag == TH, attributes)
    return 0


cdef int _open_listing(Builder builder, Context* context, Stack* frames, Attributes* attributes) except -1:
    cdef int depth
    if context.spacing < KEEP_SPACES:
        return 0
    context.in_listing = True
    boxes.open_leaf(builder, LISTING, 0)
    for depth in range(frames.count - 1, max(-1, frames.count - 2 - LANGUAGE_WRAPPERS), -1):
        boxes.name_language(builder, (<Frame*>at(frames, depth)).classes, attributes)
    return 0


cdef int _add_content(Formulas formulas, Context* context, Frame* frame, int tag, Attributes* attributes) except -1:
    """Elements that show something of their own. In a listing, only characters count."""
    cdef Builder builder = formulas.builder
    if frame.role == rules.ROLE_LINE_BREAK:
        add_text(builder, context, literal(b"\n"))
    elif frame.role == rules.ROLE_QUOTATION and builder.outline.markdown:
        add_text(builder, context, literal(b'"'))
    elif context.in_listing:
        pass
    elif frame.role == rules.ROLE_IMAGE and is_formula_image(frame.classes) and has(attributes, rules.ALT):
        formulas.add(value_of(attributes, rules.ALT), False)
    elif frame.role == rules.ROLE_IMAGE and builder.outline.shows_images:
        add_image(builder, attributes)
    elif frame.role == rules.ROLE_RULE and builder.outline.markdown:
        builder.add_piece(DIVIDER, literal(b""))
        frame.breaks = 1
    elif frame.role == rules.ROLE_MATH:
        formulas.head(tag, attributes)
    return 0
