# Finds the TeX of an image that is the drawing of a formula.

cdef enum:
    LONGEST_FORMULA_URL = 8192
    LONGEST_SERVICE = 128  # A formula starts within so many bytes of its URL.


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
