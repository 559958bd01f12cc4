# The stack of open elements. Opening or closing an element tells the formatter.
#
# The standard answers "is a <p> open?" by walking down the stack, which is quadratic on deep pages. Here each
# element remembers the nearest boundaries below it, and each name its innermost element, so every answer is a lookup.
# Positions start at 1; 0 means "none".

from libc.stdint cimport uint8_t, uint16_t, uint64_t

from cpython.object cimport PyObject

from htmlmill.text.core.attributes cimport Attributes
from htmlmill.text.core.buffer cimport Stack, at, below_top, keep_first, pop, push, push_zeroed, restart
from htmlmill.text.core.rules cimport HOLDS_HTML, ITEM_TRANSPARENT, SCOPE, SLOT_COUNT, SPECIAL, TAG_COUNT, Rule, slot_of
from htmlmill.text.parse.listener cimport Listener
from htmlmill.text.record.formatter cimport Formatter

cdef enum:
    # Deeper elements become siblings, as they do in a browser, so that unclosed tags cannot fill the memory.
    DEEPEST_ELEMENT = 65_536

cdef struct Open:
    uint64_t key
    int same_name  # The next element below with the same slot.
    int scope
    int special
    int item_boundary
    int html  # The nearest element that is not SVG or MathML.
    uint16_t slot
    uint8_t name_size  # 0 if its end tag needs more than closing it.
    uint8_t nesting
    uint8_t in_foreign  # Its children are SVG or MathML.
    uint8_t ended  # Its end tag has come, but children are still open.

cdef struct OpenElements:
    PyObject* formatter
    PyObject* listener  # Or NULL.
    Stack stack
    Open* current
    int innermost[TAG_COUNT + SLOT_COUNT]


cdef inline int clear_open(OpenElements* open) except -1:
    while depth(open) > 0:
        open.innermost[element(open, depth(open)).slot] = 0
        keep_first(&open.stack, depth(open))
    restart(&open.stack, sizeof(Open))
    open.current = <Open*>push_zeroed(&open.stack)
    return 0


cdef inline int depth(OpenElements* open) noexcept:
    return open.stack.count - 1


cdef inline Open* element(OpenElements* open, int position) except NULL:
    return <Open*>at(&open.stack, position)


cdef inline int hashed_slot(uint64_t key) noexcept:
    """Unknown and foreign names share slots, so that an SVG <a> or <title> never counts as HTML's."""
    return TAG_COUNT + slot_of(key)


cdef inline int open_element(OpenElements* open, Rule* rule, uint64_t key, Attributes* attributes,
                             bint foreign) except -1:
    cdef int position = open.stack.count
    cdef int traits = (SCOPE | SPECIAL if rule.traits & HOLDS_HTML else 0) if foreign else rule.traits
    cdef Open* new = <Open*>push(&open.stack)
    cdef Open* parent = new - 1  # The first record stands for the page.
    new.key = key
    new.slot = rule.tag if rule.tag and not foreign else hashed_slot(key)
    new.same_name = open.innermost[new.slot]
    new.scope = position if traits & SCOPE else parent.scope
    new.special = position if traits & SPECIAL else parent.special
    new.item_boundary = position if traits & (SPECIAL | ITEM_TRANSPARENT) == SPECIAL else parent.item_boundary
    new.html = parent.html if foreign else position
    new.nesting = 0 if foreign else rule.nesting
    new.in_foreign = foreign and not traits
    new.ended = new.name_size = 0
    open.innermost[new.slot] = position
    open.current = new
    if open.listener:
        (<Listener>open.listener).head(rule, attributes, foreign)
    return (<Formatter>open.formatter).head(rule, attributes)


cdef inline int close_current(OpenElements* open) except -1:
    while True:
        if not open.current.ended:
            open.innermost[open.current.slot] = open.current.same_name
        open.current = <Open*>below_top(&open.stack)
        pop(&open.stack)
        (<Formatter>open.formatter).tail()
        if open.listener:
            (<Listener>open.listener).tail()
        if not open.current.ended:
            return 0


cdef inline int end_beneath_children(OpenElements* open, int position) except -1:
    """`position` must be the innermost element of its name. It closes when its last open child does."""
    cdef Open* target = element(open, position)
    target.ended = True
    open.innermost[target.slot] = target.same_name
    return 0
