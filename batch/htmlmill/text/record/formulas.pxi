# Finds the formula that an image or MathML stands for: its TeX where the page has it, and else its symbols on one line.

cdef enum:
    LONGEST_FORMULA_URL = 8192
    LONGEST_SERVICE = 128  # A formula starts within so many bytes of its URL.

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
        append(&math.tex, trimmed(
            value_of(outline, node, ATTR_ALTTEXT if has(node, ATTR_ALTTEXT) else ATTR_DATA_FORMULA)))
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


cdef inline bint read_formula_image(MathMl* math, Outline* outline, Node* image) except -1:
    """Whether an image is the drawing of a formula, which is then in `math.tex`."""
    cdef Span url = raw_value(outline, image, ATTR_DATA_SRC if has(image, ATTR_DATA_SRC) else ATTR_SRC)
    cdef Span alt = raw_value(outline, image, ATTR_ALT), tex
    if has(image, ATTR_DATA_FORMULA) and is_formula_like(raw_value(outline, image, ATTR_DATA_FORMULA)):
        tex = value_of(outline, image, ATTR_DATA_FORMULA)
    elif not is_empty(alt) and _has_tex_in_alt(classes_of(outline, image)):
        tex = value_of(outline, image, ATTR_ALT)
    elif _may_hold_formula(url) and (found := _formula_in(decoded(&outline.decoding, url))):
        tex = span_of(found)
    elif first_byte(alt) in b"$\\" and size_of(without_delimiters(alt)) < size_of(trimmed(alt)):
        tex = value_of(outline, image, ATTR_ALT)
    else:
        return False
    math.is_display = starts_with(tex, b"$$") or starts_with(tex, b"\\[") or starts_with(tex, b"\\begin{")
    reset(&math.tex)
    append(&math.tex, without_delimiters(tex))
    return True


cdef inline bint _has_tex_in_alt(Span classes) noexcept:
    """The classes under which MediaWiki, WordPress and Sphinx keep it there."""
    return starts_with(classes, b"mwe-math-fallback") or equals(classes, b"latex") or equals(classes, b"math") or (
        equals(classes, b"tex"))


cdef inline bint _may_hold_formula(Span url) noexcept:
    """It has a backslash, or a name that services give their formula or themselves."""
    cdef Span rest = first_bytes(url, LONGEST_SERVICE), before
    while (found := find_either(rest.start, rest.end, c"?", c"%")) < rest.end:
        if found[0] == c"?":
            before, rest = span(url.start, found), span(found, first_bytes(url, 2 * LONGEST_SERVICE).end)
            if ends_with(before, b"tex") or ends_with(before, b"tex.cgi") or ends_with(before, b"tex.exe") or (
                    ends_with(before, b".image")):
                return True
            return _has_formula_parameter(rest) or starts_with(rest, b"?\\")
        rest.start = found + 1
        if starts_with(rest, b"5c") or starts_with(rest, b"255c") or starts_with(rest, b"5e"):
            return True
    return False


cdef inline bint _has_formula_parameter(Span query) noexcept:
    cdef Span before = query
    while (found := find_either(query.start, query.end, c"=", c"%")) < query.end:
        before.end, query.start = found, found + 1
        if found[0] == c"%":
            if starts_with(query, b"5c") or starts_with(query, b"5e"):
                return True
        elif ends_with(before, b"tex") or ends_with(before, b"math") or ends_with(before, b"formula") or (
                ends_with(before, b"equation") or ends_with(before, b"chl") or first_byte(query) == c"\\"):
            return True
    return False


cdef bytes _formula_in(Span url):
    from htmlmill.text.formula_urls import formula_in

    return formula_in(as_str(url)).strip().encode() if size_of(url) <= LONGEST_FORMULA_URL else b""


cdef Span without_delimiters(Span tex) noexcept:
    """Those that mark TeX in a text. LaTeX2HTML writes an environment for the same."""
    cdef Span inside = trimmed(tex)
    cdef Py_ssize_t opening = 0, closing = 0
    tex = inside
    if starts_with(tex, b"$$") and ends_with(tex, b"$$") or starts_with(tex, b"\\(") and ends_with(tex, b"\\)") or (
            starts_with(tex, b"\\[") and ends_with(tex, b"\\]")):
        opening = closing = 2
    elif starts_with(tex, b"$") and ends_with(tex, b"$"):
        opening = closing = 1
    elif starts_with(tex, b"\\begin{displaymath}") and ends_with(tex, b"\\end{displaymath}"):
        opening, closing = len(b"\\begin{displaymath}"), len(b"\\end{displaymath}")
    elif starts_with(tex, b"\\begin{equation}") and ends_with(tex, b"\\end{equation}"):
        opening, closing = len(b"\\begin{equation}"), len(b"\\end{equation}")
    if size_of(tex) <= opening + closing or tex.start[opening] == c"$":  # "$$$" says that a restaurant is dear.
        return tex
    return trimmed(span(tex.start + opening, tex.end - closing))
