# Makes the outline's nodes of an engine's events. An element gets what its own tag and attributes say, and what it
# inherits. Whatever depends on its text or its neighbours is left to the passes.

import re

cdef enum:
    MOST_NODES = 10_000_000
    LONGEST_EMOJI = 48  # Bytes, as in a family or in ":slightly_smiling_face:".
    LONGEST_MASKED = 512
    ROW_ANCESTORS = 6  # Wrappers with no role may stand between the parts of an ARIA table.
    ITEM_ANCESTORS = 8

cdef enum Action:
    KEEP = 1
    DROP = 2

# What has followed the last text, if that ends in a character that may be Chinese or Japanese.
cdef enum Wrap:
    NO_WRAP, MAY_WRAP, HAS_WRAPPED

# An open element, and what to restore when it ends. The engine keeps it.
cdef struct Frame:
    int node
    uint8_t switched_marks
    uint8_t outer_spacing
    uint8_t outer_context

cdef struct Recording:
    Outline* outline
    int current  # The innermost open element.
    unsigned int gap  # Since the last node.
    uint32_t selection  # The flags that the next node gets from --keep and --drop.
    int kept  # How many open elements --keep matches. One more if there is no --keep.
    int dropped
    uint8_t marks
    uint8_t spacing
    uint8_t context
    uint8_t wrap
    Buffer repaired
    MathMl math

cdef uint64_t TELLING_ATTRIBUTES = (1ULL << ATTR_HIDDEN | 1ULL << ATTR_POPOVER | 1ULL << ATTR_DATA_CFEMAIL
                                    | 1ULL << ATTR_STYLE | 1ULL << ATTR_ARIA_HIDDEN | 1ULL << ATTR_ROLE
                                    | 1ULL << ATTR_DATA_FORMULA | 1ULL << ATTR_FOR)
# The roles that neither depend on the context nor change it.
cdef uint64_t ORDINARY_ROLES = 1 | 1ULL << ROLE_METADATA | 1ULL << ROLE_SUPERSCRIPT | 1ULL << ROLE_INPUT | (
    1ULL << ROLE_SOURCE | (1ULL << ROLE_IMAGE) - (1ULL << ROLE_HEADING) - (1ULL << ROLE_PREFORMATTED))
for _number in range(<int>RULE_COUNT):  # Every tag has bit 0.
    TABLES.rules[_number].telling = TELLING_ATTRIBUTES | ~ORDINARY_ROLES >> TABLES.rules[_number].role & 1
rule_named(b"font").telling |= 1ULL << ATTR_TYPE  # Its `face`.
# A version or an IP address, an image for dense screens, a Git remote, or a file or unit whose ending is no domain.
NO_ADDRESS = (
    r"(?a)[!-?A-~]+@(v?\d+(\.(\d+|x))+(-[\w.+-]*\d|\.\d+[.-][\w.+-]+)?|latest|next)"
    r"|git@[\w.-]+"
    r"|[!-?A-~]+@[\w.-]+\.(png|jpe?g|gif|svg|webp|avif|css|m?js|json|html|tgz|service|socket|timer|target)"
)


cdef int start_recording(Recording* recording, Span page, bint has_references) except -1:
    cdef Outline* outline = recording.outline
    restart(&outline.nodes, sizeof(Node))
    set_limit(&outline.nodes.memory, MOST_NODES * sizeof(Node), b"over 10 million elements and pieces of text")
    restart(&outline.values, sizeof(Value))
    set_limit(&outline.values.memory, MOST_RECORDS * sizeof(Value), b"over 6 million attributes")
    reset(&outline.text)
    reset(&outline.notes)
    restart(&outline.tab_hints, sizeof(int))
    restart(&outline.tabs, sizeof(Tab))
    reserve(&outline.text, size_of(page))
    outline.source, outline.has_references = page, has_references
    outline.has_mojibake = outline.has_script = outline.is_plain_text = outline.has_keep = outline.keep_missed = False
    outline.has_concealed = outline.has_striking_class = False
    outline.flags = outline.contexts = outline.unselected_letters = recording.wrap = 0
    recording.current = recording.gap = recording.selection = recording.marks = recording.context = 0
    recording.spacing = COLLAPSE
    _add_node(recording, NO_ROLE, 0)
    return 0


cdef int finish_recording(Recording* recording) except -1:
    cdef Outline* outline = recording.outline
    outline.end = outline.first_erased = _add_node(recording, NO_ROLE, 0)
    outline.root = _node_at(recording, 0)
    outline.root.length, outline.end.length = outline.end - outline.root, 0
    return 0


cdef void release_recording(Recording* recording) noexcept:
    release(&recording.repaired)
    release(&recording.math.terms.memory)
    release(&recording.math.token)
    release(&recording.math.symbols)
    release(&recording.math.tex)


cdef inline void start_selecting(Recording* recording, bint has_keep) noexcept:
    recording.kept, recording.dropped = not has_keep, 0
    change_selection(recording, 0, 0)


cdef inline void change_selection(Recording* recording, int actions, int step) noexcept:
    """`step` is 1 as an element with these actions opens, and -1 as it ends. Each kept one starts a line."""
    if actions & KEEP and not recording.kept:
        recording.selection |= STARTS_SELECTION
        recording.outline.has_keep = True
    recording.kept += step if actions & KEEP else 0
    recording.dropped += step if actions & DROP else 0
    recording.selection &= STARTS_SELECTION
    recording.selection |= 0 if recording.kept > 0 and not recording.dropped else IS_UNSELECTED
    recording.outline.flags |= recording.selection


cdef inline int record_head(Recording* recording, Frame* frame, Rule* rule, Tag* tag) except -1:
    cdef Outline* outline = recording.outline
    cdef uint32_t flags = rule.flags | IS_ELEMENT
    cdef uint8_t leading = 0, outer_marks = recording.marks, context = recording.context
    cdef Span classes = tag_value(tag, ATTR_CLASS)
    if not is_empty(classes):
        flags |= IS_NAMED | HAS_CLASS
        leading = leading_kinds(classes, max(tag.readable, classes.end))
        if rarely(classes.end[-1] | 0x20 == c"h"):
            outline.has_striking_class |= ends_with(classes, b"-through")
    if rarely(not rule.tag):
        add_value(tag, CUSTOM_TAG_NAME, tag.name)
    cdef uint64_t present = tag.present
    cdef uint8_t marks = outer_marks | rule.marks | LINKED * ((rule.role == ROLE_LINK) & present >> ATTR_HREF)
    cdef int values = _keep_values(outline, tag), number = outline.nodes.count
    frame[0] = Frame(number, outer_marks ^ marks, recording.spacing, context)
    cdef Node* node = _add_node(recording, rule.role, flags)
    node.attributes, node.values, node.leading, node.marks = present - 1, values, leading, marks
    node.tag, node.breaks, recording.current = rule.tag, rule.breaks, number
    if present & rule.telling | leading | context:  # Most elements are what their tag says and no more.
        return _describe(recording, frame, node, rule)
    recording.marks = marks
    return 0


cdef inline int record_tail(Recording* recording, Frame* frame) except -1:
    if rarely(recording.context & (IN_MATH | IN_SYMBOL_FONT)):
        _end_notation(recording, frame)
    cdef Frame ended = frame[0]
    cdef Node* node = _node_at(recording, ended.node)
    node.length = node.length or recording.outline.nodes.count - ended.node
    node.gap_at_end, recording.gap, recording.current = recording.gap, 0, ended.node - node.up
    recording.marks ^= ended.switched_marks
    recording.spacing, recording.context = ended.outer_spacing, ended.outer_context
    return 0


cdef int _end_notation(Recording* recording, Frame* frame) except -1:
    """Formulas and symbols are written once all of them has been read."""
    if recording.context & IN_MATH:
        if close_math(&recording.math):
            _add_formula(recording, whole(&recording.math.tex), recording.math.is_display)
    elif not frame.outer_context & IN_SYMBOL_FONT:
        translate_symbols(recording.outline, frame.node)
    return 0


cdef int record_early_end(Recording* recording, Frame* frame) except -1:
    """A misnested element, such as the <b> of "<b><p></b>", ends while its children stay open."""
    cdef Node* node = _node_at(recording, frame.node)
    node.length = node.length or recording.outline.nodes.count - frame.node
    recording.marks ^= frame.switched_marks
    frame.switched_marks = 0
    return 0


cdef void forget_empty_element(Recording* recording, int breaks) noexcept:
    """Takes back the element that has just ended, if it has no effect beside a sibling with these line ends.

    Only past the deepest level, where a few bytes of unclosed tags would cost a node each.
    """
    cdef Outline* outline = recording.outline
    cdef Node* node = _node_at(recording, outline.nodes.count - 1)
    if node.length == 1 and node - node.up == _node_at(recording, recording.current) and node.breaks <= breaks and not (
            node.role or node.attributes or node.flags & STARTS_SELECTION):
        recording.gap = joined_gaps(node.gap, node.gap_at_end)
        pop(&outline.nodes)


cdef inline bint is_hiding(Recording* recording) noexcept:
    return _node_at(recording, recording.current).flags & (IS_HIDDEN | IS_CLOSED) != 0


cdef inline bint wants_text(Recording* recording) noexcept:
    """An engine may skip text, and the decoding of it, while this is false."""
    return not recording.context & MUTED or _node_at(recording, recording.current).role in (
        ROLE_TITLE, ROLE_JSON_LD, ROLE_TEX)


cdef inline bint flows(Recording* recording) noexcept:
    """Whether any stretch of blank space is one gap here."""
    return not (recording.context & (IN_LISTING | IN_MATH | MUTED) | recording.marks & CODE
                | recording.spacing ^ COLLAPSE)


cdef int record_text(Recording* recording, Span text) except -1:
    cdef Outline* outline = recording.outline
    cdef Node* parent = _node_at(recording, recording.current)
    if recording.context & IN_MATH:
        return 0 if recording.selection & IS_UNSELECTED else add_math_text(&recording.math, text)
    if recording.context & (MUTED | IN_SYMBOL_FONT) == IN_SYMBOL_FONT and PRIVATE_SYMBOL.search(as_str(text) or ""):
        return _add_private_symbols(recording, text)
    if not recording.context & MUTED:
        return _add_text(recording, _repaired(recording, text), 0)
    if parent.role == ROLE_TEX:
        return _add_formula(recording, text, contains(raw_value(outline, parent, ATTR_TYPE), b"display"))
    if parent.role in (ROLE_TITLE, ROLE_JSON_LD):
        _add_node(recording, ROLE_NOTE, 0).values = outline.notes.size
        while not is_empty(text):
            stop = find_far(text.start, text.end, 0)
            append(&outline.notes, span(text.start, stop))
            text.start = stop + (stop < text.end)
        append_byte(&outline.notes, 0)
    return 0


cdef int _add_private_symbols(Recording* recording, Span text) except -1:
    """These cannot wait for their element's end, because `_add_text` takes private characters for icons."""
    cdef bytes symbols = as_str(text).translate(SYMBOL_FONT).encode()
    recording.context ^= IN_SYMBOL_FONT
    _add_text(recording, span_of(symbols), 0)
    recording.context ^= IN_SYMBOL_FONT
    return 0


cdef inline Bytes record_plain_words(Recording* recording, Bytes start, Bytes end) except NULL:
    """A shortcut for most texts that flow, which finds their end as it copies them. `start` if it cannot."""
    cdef Buffer* text = &recording.outline.text
    cdef unsigned int gap = recording.gap
    cdef Bytes stop, p = start
    if p[0] <= c" ":
        stop = find_non_space(p, end)
        if stop == p or stop == end:
            return start
        if rarely(recording.wrap == MAY_WRAP) and has_line_end(span(p, stop)):
            recording.wrap = HAS_WRAPPED
        gap, p = c" ", stop
        if p[0] == c"<":  # Mere indentation.
            recording.gap = gap
            return p
    if text.capacity - text.size < end - p or p[0] == c"<":
        return start
    cdef unsigned char* out = text.data + text.size
    while True:
        stop = copy_ascii_words(p, end, out)
        if 0xC2 < stop[0] < 0xE0:
            stop = copy_words(stop, end, out + (stop - p))
        out += stop - p
        p = stop if stop[0] == c"<" else find_non_space(stop, end)
        if p == end or p == stop and p[0] != c"<":
            return start
        if p[0] == c"<":
            break
        out[0] = c" "
        out += 1
    recording.gap = gap
    _add_text_node(recording, ROLE_WORDS, 0)
    text.size, recording.gap = out - text.data, c" " if p > stop else 0
    return p


cdef inline Node* _node_at(Recording* recording, int index) noexcept:
    return <Node*>recording.outline.nodes.memory.data + index


cdef inline Node* _add_node(Recording* recording, int role, uint32_t flags) except NULL:
    """An open element's length is 0."""
    cdef Outline* outline = recording.outline
    cdef Node* node = <Node*>extend(&outline.nodes.memory, sizeof(Node))
    cdef int number = outline.nodes.count
    cdef uint32_t selection = recording.selection
    node[0] = Node(
        attributes=0, values=0, up=number - recording.current, length=role >= ROLE_WORDS, position=outline.text.size,
        flags=selection | flags, gap=recording.gap, gap_at_end=0, tag=0, role=role, breaks=0, leading=0, concealment=0,
        marks=recording.marks, spacing=recording.spacing, context=recording.context)
    outline.nodes.count, recording.gap, recording.selection = number + 1, 0, selection & IS_UNSELECTED
    return node


cdef inline Node* _add_text_node(Recording* recording, int role, uint32_t flags) except NULL:
    _node_at(recording, recording.current).flags |= HAS_OWN_TEXT
    return _add_node(recording, role, flags)


cdef inline int _keep_values(Outline* outline, Tag* tag) except -1:
    """Returns where they start. Two are copied in any case, which is all that most tags have."""
    cdef int count = tag.count, first = outline.values.count
    cdef Value* values = <Value*>extend(&outline.values.memory, count * sizeof(Value))
    outline.values.count = first + count
    memcpy(values, tag.values, 2 * sizeof(Value))
    for index in range(2, count):
        values[index] = tag.values[index]
    assume(first >= 0)
    return first


cdef int _add_text(Recording* recording, Span text, uint32_t flags) except -1:
    cdef Buffer* out = &recording.outline.text
    cdef Span page = recording.outline.source
    cdef bint is_padded = page.start <= text.start < page.end and page.end - text.end >= 18
    cdef Bytes stop
    if not flows(recording):
        if not is_empty(text):
            _add_text_node(recording, ROLE_RAW_TEXT, flags)
        return append(out, text)
    cdef Bytes p = skip_blanks(text.start, text, &recording.gap)
    if recording.wrap:
        flags |= _follow_wrap(recording, span(text.start, p), text)
    if p == text.end:
        return 0
    # A soft hyphen at its start goes on with a word. A zero-width space and a tag character say nothing of that.
    flags |= JOINS_WORDS if p > text.start and text.start[0] not in b"\xe2\xf3" else 0
    _add_text_node(recording, ROLE_WORDS, flags)
    stop = p
    while p < text.end:
        if recording.gap and not is_wrap(out, span(stop, p), text):
            append_character(out, recording.gap)
        stop, recording.gap = words_end(p, text.end, is_padded), 0
        append(out, span(p, stop))
        p = skip_blanks(stop, text, &recording.gap)
    recording.wrap = NO_WRAP
    if stop[-1] >= 0x80 and last_character(span(text.start, stop))[0] >= 0xE2:
        recording.wrap = HAS_WRAPPED if stop < p and has_line_end(span(stop, p)) else MAY_WRAP
    return 0


cdef inline uint32_t _follow_wrap(Recording* recording, Span blanks, Span text) noexcept:
    """Takes in the blanks that start a text, and returns the flag for its words."""
    if not is_empty(blanks) and has_line_end(blanks):
        recording.wrap = HAS_WRAPPED
    return FOLLOWS_WRAP if recording.wrap == HAS_WRAPPED and blanks.end < text.end and wraps_without_space(
        last_code(whole(&recording.outline.text)), code_point(blanks.end, text.end)) else 0


cdef inline Span _repaired(Recording* recording, Span text) except *:
    """Code may be about mojibake, so it is repaired only on a page whose prose has needed that."""
    if not recording.outline.has_mojibake and (recording.context & IN_LISTING or recording.marks & CODE):
        return text
    cdef Span repaired = mended(&recording.repaired, text, recording.outline.has_mojibake)
    recording.outline.has_mojibake |= repaired.start != text.start
    return repaired


cdef int _add_formula(Recording* recording, Span formula, bint is_display) except -1:
    formula = trimmed(formula)
    if starts_with(formula, b"{\\displaystyle") and formula.end[-1] == c"}":  # MediaWiki wraps every formula so.
        formula = span(formula.start + len(b"{\\displaystyle"), formula.end - 1)
    cdef Node* node = _add_node(recording, ROLE_DISPLAY_FORMULA if is_display else ROLE_FORMULA, 0)
    append_collapsed(&recording.outline.text, formula)
    recording.outline.contexts |= IN_MATH
    if node.position == recording.outline.text.size:
        node.role = ROLE_ERASED
    return 0


cdef int _describe(Recording* recording, Frame* frame, Node* node, Rule* rule) except -1:
    """All that an element's context, attributes and first class name add to its tag."""
    cdef Outline* outline = recording.outline
    cdef Style style
    memset(&style, 0, sizeof(Style))
    if node.context & IN_MATH:
        node.role = node.breaks = node.leading = frame.switched_marks = 0
        return open_math(&recording.math, node, rule)
    if node.role == ROLE_ROOT and not node.context & IN_SVG:
        # Hiding <html> or <body> is a trick to wait for scripts, so it is not obeyed.
        node.flags &= ~(IS_NAMED | HAS_CLASS)
        node.leading = frame.switched_marks = 0
        outline.has_keep &= node.flags & IS_UNSELECTED != 0
        return 0
    if has(node, ATTR_STYLE):
        read_style(&style, value_of(outline, node, ATTR_STYLE))
    if has(node, ATTR_ARIA_HIDDEN) and not value_is(outline, node, ATTR_ARIA_HIDDEN, b"false"):
        node.flags |= IS_ARIA_HIDDEN
    node.flags |= style.flags
    _settle_font(outline, node, style.font)
    _settle_role(outline, node)
    if has(node, ATTR_ROLE):
        _settle_aria_role(node, trimmed(raw_value(outline, node, ATTR_ROLE)))
    if node.role != ROLE_TEX:
        _settle_hiding(node, &style)
        _settle_lines(node, &style)
    if style.may_conceal | style.font_size and not node.context & IN_SVG:
        _settle_concealment(outline, node, &style)
    if not frame.outer_context & IN_LISTING:
        _settle_names(outline, node)
        if style.is_list_marker | style.may_pad_marker and not node.role:
            _settle_list_marker(node, style.is_list_marker)
        if has(node, ATTR_FOR) or node.leading & CLASS_TAB_STRIP or value_is(outline, node, ATTR_ROLE, b"tab"):
            (<int*>push(&outline.tab_hints))[0] = outline.nodes.count - 1
        node.marks = (node.marks | style.marks_on) & ~(style.marks_off & ~STRUCK | style.marks_off & ~recording.marks)
        node.marks |= STRUCK if node.leading & CLASS_STRUCK else 0
    if node.role == ROLE_PREFORMATTED:
        node.context = node.context & ~STACKS_CHILDREN | IN_LISTING
    elif node.role == ROLE_CODE and not recording.marks & CODE:
        recording.marks ^= OTHER_CODE
        node.marks ^= OTHER_CODE
    frame.switched_marks, recording.marks = recording.marks ^ node.marks, node.marks
    recording.spacing, recording.context = node.spacing, node.context
    # A script or a style sheet has no text that a pass would have to take out.
    cdef bint is_textless = rule.content and node.context & (MUTED | IN_SVG) == MUTED
    outline.flags |= node.flags & ~IS_HIDDEN if is_textless else node.flags
    outline.contexts |= node.context
    if has(node, ATTR_DATA_FORMULA) and node.role not in (ROLE_IMAGE, ROLE_MATH) and (
            not frame.outer_context & (MUTED | IN_LISTING)):  # A pass weighs it against the element's own text.
        return _add_formula(recording, without_delimiters(value_of(outline, node, ATTR_DATA_FORMULA)),
                            node.breaks and node.flags & IS_CONTAINER)
    return 0 if node.context & MUTED else _add_content(recording, node)


cdef inline void _settle_role(Outline* outline, Node* node) noexcept:
    """The role that the tag has where it stands, and whose text shows inside it."""
    cdef Span kind
    if node.context & IN_SVG:
        node.breaks, node.marks = 0, parent_of(node).marks
        if node.role in (ROLE_SVG_NOTE, ROLE_SCRIPT) or value_is(outline, node, ATTR_DISPLAY, b"none"):
            node.role = ROLE_HIDDEN
        elif node.role not in (ROLE_SVG_TEXT, ROLE_SVG_HTML, ROLE_HIDDEN, ROLE_TITLE):
            node.role = NO_ROLE
    elif node.role in (ROLE_SVG_TEXT, ROLE_SVG_HTML, ROLE_SVG_NOTE):
        node.role = NO_ROLE
    if ROLE_HIDDEN <= node.role <= ROLE_TITLE and node.role != ROLE_DIALOG or node.role in (ROLE_SVG, ROLE_SELECT):
        node.context |= MUTED | (IN_SVG if node.role == ROLE_SVG else IN_TEMPLATE if node.role == ROLE_TEMPLATE else 0)
    elif node.role in (ROLE_OPTION, ROLE_SVG_TEXT, ROLE_SVG_HTML):
        node.context &= ~(MUTED if node.role == ROLE_SVG_TEXT else MUTED | IN_SVG)
    if node.role == ROLE_SCRIPT and not node.context & IN_TEMPLATE:
        kind = raw_value(outline, node, ATTR_TYPE)
        if starts_with(kind, b"application/ld+json"):
            node.role = ROLE_JSON_LD
        elif not starts_with(kind, b"math/tex"):
            outline.has_script = True
        elif not node.context & IN_LISTING:
            node.role = ROLE_TEX


cdef inline void _settle_font(Outline* outline, Node* node, int font) noexcept:
    """Symbol counts only on a piece of a line. A block has it from the bullet that starts it."""
    if not font and node.tag == TAG_FONT and has(node, ATTR_TYPE):
        font = SYMBOL if is_symbol_font(raw_value(outline, node, ATTR_TYPE)) else OTHER_FONT
    if font or node.breaks:
        node.context = node.context & ~IN_SYMBOL_FONT | (IN_SYMBOL_FONT if font == SYMBOL and not node.breaks else 0)


cdef inline void _settle_aria_role(Node* node, Span role) noexcept:
    if equals(role, b"button") or equals(role, b"tab"):
        node.flags |= IS_CONTROL
    elif ends_with(role, b"note") or equals(role, b"tooltip") or equals(role, b"complementary"):
        node.flags |= IS_ASIDE
    else:
        _settle_table_role(node, role)


cdef void _settle_table_role(Node* node, Span role) noexcept:
    """An ARIA table's parts count where they stand in each other as a table's do."""
    cdef int wanted = NO_ROLE
    cdef Node* around = node
    if equals(role, b"table") or equals(role, b"grid") or equals(role, b"treegrid"):
        wanted = ROLE_TABLE
    elif equals(role, b"row") or equals(role, b"rowgroup"):
        wanted = ROLE_ROW if equals(role, b"row") else ROLE_ROW_GROUP
    elif equals(role, b"cell") or equals(role, b"gridcell") or equals(role, b"columnheader") or (
            equals(role, b"rowheader")):
        wanted = ROLE_CELL
    if not wanted or node.context & (IN_SVG | MUTED) or not (
            node.role in (NO_ROLE, ROLE_LINK) or ROLE_HEADING <= node.role <= ROLE_DESCRIPTION):
        return
    for _ in range(0 if wanted == ROLE_TABLE else ROW_ANCESTORS):
        if ROLE_TABLE <= (around := parent_of(around)).role <= ROLE_CELL:
            break
    if wanted == ROLE_TABLE or not TABLES.roles[around.tag] == around.role and (
            around.role == ROLE_ROW if wanted == ROLE_CELL else ROLE_TABLE <= around.role <= ROLE_ROW_GROUP):
        node.role, node.breaks = wanted, 1


cdef void _settle_concealment(Outline* outline, Node* node, Style* style) noexcept:
    cdef bint is_box = (node.breaks or node.flags & IS_SPACED) and (
        not ROLE_ROW_GROUP <= TABLES.roles[node.tag] <= ROLE_ROW and node.tag not in (TAG_TABLE, TAG_TD, TAG_TH))
    if style.may_conceal:
        node.concealment = concealment_of(value_of(outline, node, ATTR_STYLE), is_box)
    node.concealment = node.concealment or style.font_size
    outline.has_concealed |= node.concealment > OWN_FONT_SIZE


cdef inline void _settle_hiding(Node* node, Style* style) noexcept:
    if node.role in (ROLE_HIDDEN, ROLE_TEMPLATE, ROLE_SCRIPT, ROLE_JSON_LD, ROLE_TITLE) or (
            node.leading & CLASS_EDIT_LINK
            or style.unselectable and node.context & IN_LISTING  # A line's number, or a prompt.
            or style.is_list_marker and _is_in_item(node)
            or not style.display and (
                has(node, ATTR_POPOVER) or node.role == ROLE_DIALOG and not has(node, ATTR_OPEN))):
        node.flags |= IS_HIDDEN
    elif style.skips_content or (style.display == NOT_DISPLAYED if style.display else has(node, ATTR_HIDDEN)):
        node.flags |= IS_CLOSED


cdef bint _is_in_item(Node* node) noexcept:
    for _ in range(ITEM_ANCESTORS):
        node = parent_of(node)
        if node.role == ROLE_ITEM:
            return True
    return False


cdef void _settle_list_marker(Node* node, bint is_marker) noexcept:
    """Word's items are paragraphs. `node` is the marker that starts one, or else the padding after that."""
    cdef Node* paragraph = node
    for _ in range(ITEM_ANCESTORS):
        paragraph = parent_of(paragraph)
        if paragraph.breaks:
            break
    if paragraph.tag in (TAG_P, TAG_DIV) and not paragraph.role and (
            is_marker == (paragraph.position == node.position)):
        paragraph.role, node.role = ROLE_LIST_PARAGRAPH, ROLE_LIST_MARKER


cdef inline void _settle_lines(Node* node, Style* style) noexcept:
    """Its line ends and how its blank space is kept. A structure that is no block, or is in a listing, is none."""
    if style.display == BLOCK or style.out_of_flow or node.context & STACKS_CHILDREN or node.role == ROLE_SVG_TEXT:
        node.breaks = max(node.breaks, 1)
    elif style.display == INLINE and node.tag != TAG_P and not (
            ROLE_TABLE <= node.role <= ROLE_CELL or node.role == ROLE_OPTION):
        node.breaks = 0
    node.context &= ~STACKS_CHILDREN
    node.context |= STACKS_CHILDREN if style.stacks_children and not node.context & IN_LISTING else 0
    node.spacing = style.spacing or (KEEP_SPACES if node.role == ROLE_PREFORMATTED else node.spacing)
    if style.spacing == KEEP_ALL and node.breaks and node.role in (NO_ROLE, ROLE_CODE) and not node.marks & ~CODE & (
            ~parent_of(node).marks):
        node.role, node.marks = ROLE_PREFORMATTED, parent_of(node).marks
    if ROLE_HEADING <= node.role <= ROLE_CELL and (
            node.context & IN_LISTING or not node.breaks and node.role != ROLE_HEADING
            or node.role == ROLE_PREFORMATTED and node.spacing < KEEP_SPACES):
        node.role = NO_ROLE


cdef inline void _settle_names(Outline* outline, Node* node) noexcept:
    if node.leading & (CLASS_DRAWING | CLASS_TOKEN_HOLDER):
        node.context |= IN_TOKENS
        node.flags |= IS_DRAWING if node.leading & CLASS_DRAWING else 0
    # One line of a listing that has no <pre>, as in Doxygen or on GitHub.
    if node.breaks and (node.leading & CLASS_CODE_LINE or node.leading & CLASS_ANY_LINE and (
            equals(classes_of(outline, parent_of(node)), b"fragment")
            or starts_with(classes_of(outline, node), b"line number"))):
        node.role, node.spacing = ROLE_PREFORMATTED, KEEP_SPACES
        node.flags |= IS_CODE_LINE


cdef inline int _add_content(Recording* recording, Node* node) except -1:
    """The text that some elements stand for. Adding it moves the nodes."""
    cdef Outline* outline = recording.outline
    cdef Span alt
    if node.role == ROLE_IMAGE:
        alt = raw_value(outline, node, ATTR_ALT)
        if not (is_empty(alt) or is_letter(alt.start[0])) and _is_emoji(
                outline, node, alt := trimmed(_repaired(recording, value_of(outline, node, ATTR_ALT)))):
            node.role = NO_ROLE
            return _add_text(recording, alt, JOINS_WORDS)
        if not node.context & IN_LISTING and read_formula_image(&recording.math, outline, node):
            node.role = ROLE_MATH
            return _add_formula(recording, whole(&recording.math.tex), recording.math.is_display)
    elif node.role == ROLE_LINE_BREAK and node.context & IN_LISTING:
        node.role = NO_ROLE
        return _add_text(recording, literal(b"\n"), 0)
    elif node.role == ROLE_MATH and not node.context & IN_LISTING:
        recording.context |= IN_MATH
        return start_math(&recording.math, outline, node)
    elif has(node, ATTR_DATA_CFEMAIL) and (text := _unmasked(raw_value(outline, node, ATTR_DATA_CFEMAIL))):
        node.role = node.breaks = 0
        _add_text(recording, span_of(text), JOINS_WORDS)
        recording.context |= MUTED
    return 0


cdef bint _is_emoji(Outline* outline, Node* image, Span alt) noexcept:
    """Whether an image is a character of the text, which its alt text spells."""
    cdef unsigned int code
    if not 0 < size_of(alt) <= LONGEST_EMOJI or is_letter(alt.start[0]):
        return False
    while not is_empty(alt):
        code = code_point(alt.start, alt.end)
        if not (0x2600 <= code < 0x27C0 or 0x1F000 <= code < 0x1FB00 or code in (0x200D, 0x2B50, 0xFE0F)):
            return kinds_of(outline, image) & CLASS_EMOJI != 0
        alt.start = next_character(alt.start, alt.end)
    return True


cdef bytes _unmasked(Span masked):
    """What Cloudflare took for a mail address, such as "name@2.4.1". None for a real one, which stays masked."""
    if not 4 <= size_of(masked) <= LONGEST_MASKED:
        return None
    try:
        key, *coded = bytes.fromhex(as_str(masked))
    except ValueError:
        return None
    text = bytes([byte ^ key for byte in coded])
    return text if re.fullmatch(NO_ADDRESS, text.decode("latin-1")) else None
