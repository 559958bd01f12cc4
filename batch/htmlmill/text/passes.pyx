# cython: infer_types=True
"""The passes over the outline, which decide what of it is text.

A pass reads nodes, and may change their flags and marks, `hide` an element or `erase` some nodes. It adds no node and
no text. After a `sweep`, the next pass sees only the text that is left. The question that a pass asks of every node is
joined with `&` and `|`, because a processor would guess wrong at each `and`.
"""

include "outline.pxi"
include "core/languages.pxi"
include "passes/hiding.pxi"
include "passes/concealment.pxi"
include "passes/controls.pxi"
include "passes/gutters.pxi"
include "passes/duplicates.pxi"
include "passes/tabs.pxi"
include "passes/bold_headings.pxi"


def keep_shown(Document document not None):
    """Leaves what a reader can see or open, less the interface's controls. No option has a say in this."""
    cdef Outline* outline = &document.outline
    drop_icon_ligatures(outline)
    drop_concealed(outline)
    open_folds(outline)
    drop_hidden(outline)
    drop_formula_drawings(outline)
    sweep(outline)
    drop_permalinks_and_strike_prices(outline)
    drop_gutters(outline)
    sweep(outline)


def keep_selected(Document document not None, bint is_for_main):
    """Applies --keep and --drop. Duplicate siblings go later, or a selector that drops one would lose both."""
    cdef Outline* outline = &document.outline
    drop_unselected(outline)
    sweep(outline)
    if is_for_main:  # These are inside sentences, and main.pyx drops only whole lines.
        drop_window_hints(outline)
        sweep(outline)
    drop_duplicate_siblings(outline)
    pair_tabs(outline)


def find_headings(Document document not None):
    """Makes headings of bold lines that head sections. Plain text does not show that, so it can do without."""
    promote_bold_lines(&document.outline)


cdef inline void erase_text(Outline* outline, Node* text) noexcept:
    text.role, outline.first_erased = ROLE_ERASED, min(outline.first_erased, text)


cdef int keep_as_note(Outline* outline, Node* erased, Span text) except -1:
    erased.role, erased.values = ROLE_NOTE, outline.notes.size
    append(&outline.notes, text)
    return append_byte(&outline.notes, 0)


cdef void hide(Outline* outline, Node* element) noexcept:
    """As if it were not on the page, so that it ends no line either."""
    cdef Node* node = element + 1
    element.flags |= IS_HIDDEN
    while node < after(element):
        if is_text_node(node):
            erase_text(outline, node)
        node += 1


cdef void erase(Outline* outline, Node* start, Node* end) noexcept:
    """Takes out what these nodes show. The blank space and the line ends before and after that stay."""
    cdef Node* first = NULL
    cdef Node* last = NULL
    cdef Node* node = start
    while node < end:
        if is_text_node(node):
            first, last = first if first else node, node
        node = _next_unerased(node)
    node = start
    while node < end:
        following = _next_unerased(node)
        if is_text_node(node):
            erase_text(outline, node)
        elif after(node) <= end:
            node.flags = node.flags & ~IS_NAMED | IS_ERASED
            if node.role == ROLE_TABLE and text_size(node):  # A table around it still only arranges the page.
                mark_ancestors(start, HAD_TABLE)
        if first and first < node <= last:
            node.gap = 0
            node.flags |= IS_HIDDEN if after(node) <= last else 0
        if first and first < after(node) <= last:
            node.gap_at_end = 0
        node = following


cdef void mark_ancestors(Node* node, uint32_t flag) noexcept:
    for _ in range(DEEPEST_LOOK):
        if (node := parent_of(node)).flags & flag:
            break
        node.flags |= flag


cdef inline Node* _next_unerased(Node* node) noexcept:
    return after(node) if node.flags & (IS_ERASED | IS_INVISIBLE | IS_UNSELECTED) == IS_ERASED else node + 1


cdef void sweep(Outline* outline) noexcept:
    """Closes up the outline's text where some has been erased."""
    cdef Node* node = outline.first_erased
    cdef int size, removed = 0, start = node.position  # `start` is that of the text that has yet to move.
    while node < outline.end:
        if node.role >= ROLE_ERASED and (size := node[1].position - node.position):
            memmove(outline.text.data + start - removed, outline.text.data + start, node.position - start)
            start = node.position + size
            node.position -= removed
            removed += size
        else:
            node.position -= removed
        node += 1
    if removed:
        memmove(outline.text.data + start - removed, outline.text.data + start, node.position - start)
    outline.text.size = node.position = node.position - removed
    outline.first_erased = outline.end


cdef inline unsigned char byte_before_node(Outline* outline, Node* node) noexcept:
    """The outline must have some text. At its start, this is its first byte."""
    return outline.text.data[node.position - (node.position > 0)]


cdef inline Node* text_before(Outline* outline, Node* node) noexcept:
    """NULL if there is none near."""
    for _ in range(min(node - outline.root, DEEPEST_LOOK)):
        node -= 1
        if is_text_node(node):
            return node
    return NULL


cdef bint has_gap(Node* text, Node* later) noexcept:
    """Whether blank space stands between a text and a later node."""
    cdef Node* closed = text
    cdef Node* node = text + 1
    while node <= later and node - text < DEEPEST_LOOK:
        if node.gap:
            return True
        node = after(node) if node.flags & IS_HIDDEN else node + 1
    for _ in range(DEEPEST_LOOK):
        if after(closed := parent_of(closed)) <= later and closed.gap_at_end:
            return True
    return False
