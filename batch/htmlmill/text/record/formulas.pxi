# Writes MathML as one formula: as TeX where the page has it, and else as its symbols on one line.

cdef enum Destination:
    TO_SYMBOLS, TO_TEX, NOWHERE

cdef struct MathElement:
    int tag
    int children
    Destination destination
    bint is_bracketed

cdef struct MathMl:
    Stack open
    Buffer symbols
    Buffer tex
    bint is_display

# What stands before an element's first, second and third child. Without it, a half would read "12".
cdef dict JOINERS = {
    rule_named(name).tag: joiners
    for name, joiners in {
        b"mfrac": (b"", b"/"),
        b"msub": (b"", b"_"),
        b"msup": (b"", b"^"),
        b"msubsup": (b"", b"_", b"^"),
        b"munder": (b"", b"_"),
        b"mover": (b"", b"^"),
        b"munderover": (b"", b"_", b"^"),
        b"mroot": (b"", b"^1/"),
    }.items()
}
cdef set MATH_TOKENS = {rule_named(name).tag for name in b"mi mn mo ms mtext".split()}
cdef set UNSEEN_IN_MATH = {rule_named(name).tag for name in b"annotation annotation-xml mphantom script style".split()}


cdef int open_math(MathMl* math, Outline* outline, Node* node) except -1:
    cdef MathElement element = MathElement(node.tag, 0, TO_SYMBOLS, node.tag == TAG_MSQRT)
    cdef MathElement* parent = <MathElement*>top(&math.open) if math.open.count else NULL
    if not parent:
        reset(&math.symbols)
        reset(&math.tex)
        append(&math.tex, trimmed(value_of(outline, node, ATTR_ALTTEXT)))
        math.is_display = value_is(outline, node, ATTR_DISPLAY, b"block")
    elif node.tag == TAG_ANNOTATION and (
            value_is(outline, node, ATTR_ENCODING, b"application/x-tex")
            or value_is(outline, node, ATTR_ENCODING, b"tex")):
        reset(&math.tex)
        element.destination = TO_TEX
    elif node.tag in UNSEEN_IN_MATH or parent.destination != TO_SYMBOLS:
        element.destination = NOWHERE
    else:
        joiners = JOINERS.get(parent.tag, ())
        if parent.children < len(joiners):
            append_literal(&math.symbols, joiners[parent.children])
            element.is_bracketed |= node.tag not in MATH_TOKENS
        parent.children += 1
        append_literal(
            &math.symbols, b"\xe2\x88\x9a" if node.tag == TAG_MSQRT else b" " if node.tag == TAG_MTD else b"")
        append_literal(&math.symbols, b"(" if element.is_bracketed else b"")
    (<MathElement*>push(&math.open))[0] = element
    return 0


cdef int add_math_text(MathMl* math, Span text) except -1:
    cdef MathElement* element = <MathElement*>top(&math.open)
    if element.destination == TO_TEX:
        append(&math.tex, text)
    elif element.destination == TO_SYMBOLS and (element.tag in MATH_TOKENS or not is_empty(trimmed(text))):
        append(&math.symbols, text)
    return 0


cdef bint close_math(MathMl* math) except -1:
    """Returns whether that was the formula's end."""
    cdef MathElement* element = <MathElement*>top(&math.open)
    if element.is_bracketed and element.destination == TO_SYMBOLS:
        append_literal(&math.symbols, b")")
    pop(&math.open)
    return not math.open.count


cdef inline Span written_formula(MathMl* math) noexcept:
    return whole(&math.symbols if is_empty(trimmed(whole(&math.tex))) else &math.tex)
