# Finds the TeX of a <math>: the page's own where it has that, and else its elements, written by vocabulary/mathml.py.
#
# A formula's *terms* are kept as the outline's nodes are, in one array in the page's order, and written when it ends.

from htmlmill.text.vocabulary import mathml

cdef enum:
    DEEPEST_TERM = 128  # Writing recurses. Deeper elements only add their text.
    INVISIBLE_TIMES = 0x2062
    MINUS = 0x2212
    PLUS_MINUS = 0xB1

# The order matters: up to MATH_STRING a term holds characters, and from MATH_ANNOTATION on it shows nothing.
cpdef enum MathKind:
    MATH_STRAY_TEXT, MATH_IDENTIFIER, MATH_NUMBER, MATH_OPERATOR, MATH_TEXT, MATH_STRING,
    MATH_ROW, MATH_SPACE, MATH_FRACTION, MATH_SQUARE_ROOT, MATH_ROOT, MATH_SUB, MATH_SUP, MATH_SUB_SUP, MATH_UNDER,
    MATH_OVER, MATH_UNDER_OVER, MATH_MULTISCRIPTS, MATH_PRESCRIPTS, MATH_TABLE, MATH_TABLE_ROW, MATH_LABELLED_ROW,
    MATH_FENCED, MATH_ENCLOSED, MATH_CHOICE, MATH_APPLICATION, MATH_COLLECTION,
    MATH_ANNOTATION, MATH_UNSEEN

cdef struct Term:
    int kind
    int node  # In the outline, for its attributes.
    int font_node  # The nearest one with a `mathvariant`, or 0.
    int parent
    int length  # In terms, with all inside it.
    int children
    int skipped  # How many open elements within it are no terms.
    Extent text  # Among the symbols.

cdef struct MathMl:
    Outline* outline
    Stack terms
    int current  # The innermost open term.
    int depth  # Of the open terms.
    bint reads_tex  # `current` is an annotation in TeX.
    bint is_display
    Buffer symbols
    Buffer token
    Buffer tex
    Py_ssize_t command_end  # Where the last control word ends in `tex`. A letter there needs a space.

cdef dict MATH_KINDS = {
    key_of(span_of(name.encode())): int(MathKind[f"MATH_{kind.upper()}"])
    for kind, names in mathml.ELEMENTS.items() for name in names.split()
}
cdef dict TEX_SYMBOLS = {}  # By code point. The first formula fills it.
cdef dict TEX_ESCAPES = {ord(character): tex.encode() for character, tex in mathml.ESCAPES.items()}
cdef set FUNCTIONS = set(mathml.FUNCTIONS.encode().split())
cdef set WITH_LIMITS = FUNCTIONS | {operator.encode() for operator in mathml.LARGE_OPERATORS}
cdef dict ACCENTS = {
    (kind, mark.encode()): command.encode()
    for kind, table in ((MATH_OVER, mathml.OVER), (MATH_UNDER, mathml.UNDER))
    for command, marks in table.items() for mark in marks
}
cdef dict MATRICES = {(left.encode(), right.encode()): name.encode() for (left, right), name in mathml.MATRICES.items()}
cdef dict ENCLOSURES = {notation.encode(): command.encode() for notation, command in mathml.ENCLOSURES.items()}
cdef dict INFIXES = {name.encode(): (level, sign.encode()) for level, signs in enumerate(mathml.INFIXES)
                     for name, sign in signs.items()}
cdef dict CONSTANTS = {name.encode(): tex.encode() for name, tex in mathml.CONSTANTS.items()}
cdef dict FONTS = {variant.encode(): command.encode() for variant, command in mathml.FONTS.items()}


cdef int start_math(MathMl* math, Outline* outline, Node* node) except -1:
    restart(&math.terms, sizeof(Term))
    reset(&math.symbols)
    reset(&math.tex)
    append(&math.tex, trimmed(value_of(outline, node, ATTR_ALTTEXT if has(node, ATTR_ALTTEXT) else ATTR_DATA_FORMULA)))
    math.outline, math.is_display = outline, value_is(outline, node, ATTR_DISPLAY, b"block")
    math.current = math.reads_tex = 0
    math.depth = 1
    cdef Term* root = <Term*>push_zeroed(&math.terms)
    root.kind = MATH_ROW
    return 0


cdef int open_math(MathMl* math, Node* node, Rule* rule) except -1:
    """An element opens within a <math>."""
    cdef Outline* outline = math.outline
    cdef int outer = _term(math, math.current).kind, number = outline.nodes.count - 1
    cdef int kind = MATH_KINDS.get(rule.key if rule.tag else key_of(_local_name(outline, node)), MATH_ROW)
    if outer >= MATH_ANNOTATION or kind < MATH_ANNOTATION and (outer <= MATH_STRING or math.depth >= DEEPEST_TERM):
        _term(math, math.current).skipped += 1
        return _separate_number(math) if outer == MATH_NUMBER and equals(_local_name(outline, node), b"sep") else 0
    math.current, math.depth = _add_term(math, kind, number), math.depth + 1
    if has(node, ATTR_MATHVARIANT):
        _term(math, math.current).font_node = number
    if kind == MATH_ANNOTATION and (value_is(outline, node, ATTR_ENCODING, b"application/x-tex")
                                    or value_is(outline, node, ATTR_ENCODING, b"tex")
                                    or value_is(outline, node, ATTR_ENCODING, b"latex")):
        reset(&math.tex)
        math.reads_tex = True
    return 0


cdef inline Span _local_name(Outline* outline, Node* node) noexcept:
    """XHTML may write <mml:mi>."""
    cdef Span name = raw_value(outline, node, CUSTOM_TAG_NAME)
    cdef Bytes colon = find_byte(name.start, name.end, c":")
    return span(colon + 1, name.end) if colon < name.end else name


cdef int _add_term(MathMl* math, int kind, int node) except -1:
    cdef Term* parent = _term(math, math.current)
    cdef Term term = Term(kind, node, parent.font_node, math.current, 1, 0, 0, Extent(math.symbols.size, 0))
    parent.children += 1
    (<Term*>push(&math.terms))[0] = term
    return math.terms.count - 1


cdef int add_math_text(MathMl* math, Span text) except -1:
    cdef int kind = _term(math, math.current).kind
    if math.reads_tex:
        append(&math.tex, text)
    elif kind <= MATH_STRING:
        append(&math.symbols, text)
    elif kind < MATH_ANNOTATION and not is_empty(trimmed(text)):
        _term(math, _add_term(math, MATH_STRAY_TEXT, 0)).text.end = math.symbols.size + size_of(text)
        append(&math.symbols, text)
    return 0


cdef bint close_math(MathMl* math) except -1:
    """Returns whether that was the formula's end. Its TeX is then in `math.tex`."""
    cdef Term* term = _term(math, math.current)
    if term.skipped:
        term.skipped -= 1
        return False
    term.length, term.text.end = math.terms.count - math.current, math.symbols.size
    math.current, math.depth, math.reads_tex = term.parent, math.depth - 1, False
    if not math.depth and math.symbols.size and _is_no_tex(trimmed(whole(&math.tex))):
        if not TEX_SYMBOLS:
            for character, tex in (mathml.styled_letters() | mathml.SYMBOLS).items():
                TEX_SYMBOLS[ord(character)] = tex.encode()
        reset(&math.tex)
        math.command_end = -1
        _write_row(math, term)
    return not math.depth


cdef bint _is_no_tex(Span text) noexcept:
    """Whether it is empty or words, as an `alttext` for screen readers is: "upper E equals m c squared"."""
    cdef int letters = 0, longest_word = 0
    cdef Py_ssize_t index
    for index in range(size_of(text)):
        if text.start[index] in b"\\^_{}=+<>()":
            return False
        letters = letters + 1 if is_letter(text.start[index]) else 0
        longest_word = max(longest_word, letters)
    return is_empty(text) or longest_word > 3 and contains(text, b" ")


cdef inline Term* _term(MathMl* math, int index) except NULL:
    return <Term*>records(&math.terms, index) + index


cdef inline Term* _next(Term* term) noexcept:
    return term + term.length


cdef inline Term* _unwrapped(Term* term) noexcept:
    """Generators put rows and styles around single terms."""
    while term.kind == MATH_ROW and term.children == 1:
        term += 1
    return term


cdef inline Node* _node_of(MathMl* math, int number) noexcept:
    return <Node*>math.outline.nodes.memory.data + number


cdef Span _characters(MathMl* math, Term* token) except *:
    """They hold until the next call."""
    reset(&math.token)
    append_collapsed(&math.token, part(&math.symbols, token.text.start, token.text.end))
    return whole(&math.token)


cdef bytes _symbol(MathMl* math, Term* term):
    """The characters of a term that is one token, or None."""
    term = _unwrapped(term)
    return as_bytes(_characters(math, term)) or b"" if term.kind <= MATH_STRING else None


cdef int _put_tex(MathMl* math, Span tex) except -1:
    cdef Bytes p = tex.end
    if is_empty(tex):
        return 0
    if math.command_end == math.tex.size and (is_alnum(tex.start[0]) or tex.start[0] >= 0x80):
        append_byte(&math.tex, c" ")
    append(&math.tex, tex)
    while p > tex.start and is_letter(p[-1]):
        p -= 1
    if tex.start < p < tex.end and p[-1] == c"\\":
        math.command_end = math.tex.size
    return 0


cdef inline int _put(MathMl* math, const char* tex) except -1:
    return _put_tex(math, literal(tex))


cdef int _open_command(MathMl* math, const char* name) except -1:
    append_byte(&math.tex, c"\\")
    append_literal(&math.tex, name)
    return append_byte(&math.tex, c"{")


cdef int _write_group(MathMl* math, const char* opening, Term* term) except -1:
    """`opening` ends with the brace that this closes."""
    _put(math, opening)
    _write_term(math, term)
    return _put(math, b"}")


cdef int _write_term(MathMl* math, Term* term) except -1:
    """An element with the wrong number of children is written as a row, so that nothing is lost."""
    cdef int kind = term.kind
    if kind == MATH_STRAY_TEXT:  # Some pages have TeX there.
        _put_tex(math, _characters(math, term))
    elif kind <= MATH_OPERATOR:
        _write_token(math, term)
    elif kind <= MATH_STRING:
        _write_text(math, term)
    elif kind == MATH_SPACE:
        _write_space(math, term)
    elif kind == MATH_FRACTION and term.children == 2:
        _write_fraction(math, b"\\genfrac{}{}{0pt}{}{" if _has_no_bar(math, term) else b"\\frac{", term)
    elif kind == MATH_ROOT and term.children == 2:
        _put(math, b"\\sqrt[")
        _write_term(math, _next(term + 1))
        _write_group(math, b"]{", term + 1)
    elif kind in (MATH_SQUARE_ROOT, MATH_ENCLOSED):
        _write_enclosed(math, term)
    elif MATH_SUB <= kind <= MATH_UNDER_OVER and term.children == 2 + (kind in (MATH_SUB_SUP, MATH_UNDER_OVER)):
        _write_scripted(math, term)
    elif kind == MATH_MULTISCRIPTS and term.children:
        _write_multiscripts(math, term)
    elif kind == MATH_TABLE:
        _write_table(math, term, b"matrix")
    elif kind == MATH_FENCED:
        _write_fenced(math, term)
    elif kind == MATH_CHOICE and term.children:
        _write_term(math, term + 1)
    elif kind == MATH_APPLICATION and term.children:
        _write_application(math, term)
    elif kind == MATH_COLLECTION:
        _write_function_name(math, _element_name(math, term))
        _write_arguments(math, term + 1, _next(term))
    elif (constant := CONSTANTS.get(_operator_name(math, term))) is not None:
        _put(math, constant)
    elif kind < MATH_ANNOTATION:
        _write_row(math, term)
    return 0


cdef int _write_row(MathMl* math, Term* row) except -1:
    cdef Term* child = row + 1
    cdef Term* closing
    cdef Term* end = _next(row)
    while child < end:
        if _next(child) < end and _unwrapped(_next(child)).kind in (MATH_TABLE, MATH_FRACTION):
            closing = _next(_next(child))
            if _write_with_fences(math, _symbol(math, child), _next(child),
                                  _symbol(math, closing) if closing < end else b""):
                child = _next(closing) if closing < end else end
                continue
        if child.kind == MATH_OPERATOR and _next(child) < end and _multiplies_by_a_number(math, child):
            _put(math, b"\\cdot")
        _write_term(math, child)
        child = _next(child)
    return 0


cdef bint _multiplies_by_a_number(MathMl* math, Term* sign) except -1:
    """Whether it is an invisible times before a number, without which 2 times 3 would be 23."""
    cdef Span written = trimmed(part(&math.symbols, sign.text.start, sign.text.end))
    cdef Span following = trimmed(part(&math.symbols, _next(sign).text.start, _next(sign).text.end))
    return last_code(written) == INVISIBLE_TIMES and (is_digit(first_byte(following)) or _is_signed(following)
                                                      or first_byte(following) in b".,")


cdef inline bint _is_signed(Span symbols) noexcept:
    return not is_empty(symbols) and code_point(symbols.start, symbols.end) in (c"-", c"+", MINUS, PLUS_MINUS)


cdef bint _write_with_fences(MathMl* math, bytes opening, Term* inside, bytes closing) except -1:
    """Writes a matrix or a binomial, whose TeX includes its fences. False if this is neither."""
    cdef bytes name = MATRICES.get((opening, closing))
    inside = _unwrapped(inside)
    if name is not None and inside.kind == MATH_TABLE:
        _write_table(math, inside, name)
    elif name == b"pmatrix" and inside.kind == MATH_FRACTION and inside.children == 2 and _has_no_bar(math, inside):
        _write_fraction(math, b"\\binom{", inside)
    else:
        return False
    return True


cdef int _write_token(MathMl* math, Term* token) except -1:
    cdef Span text = _characters(math, token)
    cdef Span variant = raw_value(math.outline, _node_of(math, token.font_node), ATTR_MATHVARIANT)
    cdef bint is_word = size_of(text) > 1 and is_letter(text.start[0]) and token.kind != MATH_NUMBER
    cdef bytes font = FONTS.get(as_bytes(variant)) if token.font_node else None
    if is_word and (name := as_bytes(text).replace(b" ", b"")) in FUNCTIONS:
        return _put(math, name := b"\\" + name)
    if font is None and is_word and not equals(variant, b"italic"):
        font = b"operatorname" if token.kind == MATH_OPERATOR else b"mathrm"
    elif font is None and equals(variant, b"normal") and is_letter(first_byte(text)):
        font = b"mathrm"
    if font is None or is_empty(text):
        return _write_symbols(math, text)
    _open_command(math, font)
    _write_symbols(math, text)
    return _put(math, b"}")


cdef int _write_symbols(MathMl* math, Span text) except -1:
    cdef Span character
    cdef bytes tex
    while not is_empty(text):
        character = span(text.start, next_character(text.start, text.end))
        tex = None if is_alnum(text.start[0]) else TEX_SYMBOLS.get(code_point(text.start, text.end))
        _put_tex(math, span_of(tex) if tex is not None else literal(b"\\,") if text.start[0] == c" " else character)
        text.start = character.end
    return 0


cdef int _write_text(MathMl* math, Term* token) except -1:
    """The blanks at its ends stay, since TeX has no others between a word and a symbol."""
    cdef Span written = part(&math.symbols, token.text.start, token.text.end), text = _characters(math, token)
    cdef const char* quote = b'"' if token.kind == MATH_STRING else b""
    if is_empty(text):
        return _put(math, b"\\;") if not is_empty(written) and is_blank(last_code(written)) else 0
    _put(math, b"\\text{ " if is_blank(code_point(written.start, written.end)) else b"\\text{")
    _put(math, quote)
    for index in range(size_of(text)):
        if not is_alnum(text.start[index]) and text.start[index] in TEX_ESCAPES:
            append(&math.tex, span_of(TEX_ESCAPES[text.start[index]]))
        else:
            append_byte(&math.tex, text.start[index])
    _put(math, quote)
    return _put(math, b" }" if is_blank(last_code(written)) else b"}")


cdef int _write_space(MathMl* math, Term* space) except -1:
    cdef Span width = raw_value(math.outline, _node_of(math, space.node), ATTR_WIDTH)
    if first_byte(width) == c"-" or starts_with(width, b"negative"):
        return 0
    cdef float pixels = take_length(&width)
    return _put(math, b"" if pixels == 0 else b"\\quad" if pixels >= EM else b"\\,")


cdef bint _has_no_bar(MathMl* math, Term* fraction) noexcept:
    cdef Span thickness = raw_value(math.outline, _node_of(math, fraction.node), ATTR_WIDTH)
    return take_length(&thickness) == 0


cdef int _write_fraction(MathMl* math, const char* opening, Term* fraction) except -1:
    _write_group(math, opening, fraction + 1)
    return _write_group(math, b"{", _next(fraction + 1))


cdef int _write_enclosed(MathMl* math, Term* term) except -1:
    cdef Span notations = raw_value(math.outline, _node_of(math, term.node), ATTR_TYPE)
    cdef bytes command = b"sqrt" if term.kind == MATH_SQUARE_ROOT else ENCLOSURES.get(
        as_bytes(next_token(&notations)) or b"longdiv")
    if command is None:
        return _write_row(math, term)
    _open_command(math, command)
    _write_row(math, term)
    return _put(math, b"}")


cdef int _write_scripted(MathMl* math, Term* term) except -1:
    """A base with what stands beside, under or over it."""
    cdef Term* base = term + 1
    cdef Term* below = NULL if term.kind in (MATH_SUP, MATH_OVER) else _next(base)
    cdef Term* above = NULL if term.kind in (MATH_SUB, MATH_UNDER) else _next(below if below else base)
    cdef bytes accent = _accent_of(math, term)
    if accent is not None:
        _open_command(math, accent)
        return _write_group(math, b"", base)
    if term.kind < MATH_UNDER or _takes_limits(math, _unwrapped(base)):
        _write_base(math, base)
        return _write_scripts(math, below, above)
    if above:
        _write_group(math, b"\\overset{", above)
        _put(math, b"{")
    if below:
        _write_group(math, b"\\underset{", below)
        _put(math, b"{")
    _write_term(math, base)
    return _put(math, b"}}" if above and below else b"}")


cdef bytes _accent_of(MathMl* math, Term* term):
    if term.kind not in (MATH_UNDER, MATH_OVER) or term.children != 2:
        return None
    return ACCENTS.get((term.kind, _symbol(math, _next(term + 1))))


cdef bint _takes_limits(MathMl* math, Term* base) except -1:
    if base.kind == MATH_ROW and base.children == 2 and _symbol(math, _next(base + 1)) == b"":
        base += 1  # An invisible "function application" follows it.
    return _symbol(math, base) in WITH_LIMITS or (_accent_of(math, base) or b"").endswith(b"brace")


cdef int _write_base(MathMl* math, Term* base) except -1:
    """In braces, unless it is plain that a script belongs to all of it."""
    cdef Term* inner = _unwrapped(base)
    cdef Py_ssize_t start = math.tex.size
    if not (inner.kind in (MATH_IDENTIFIER, MATH_NUMBER, MATH_OPERATOR, MATH_TEXT, MATH_FENCED)
            or _accent_of(math, inner) is not None or _is_bracketed(math, inner)):
        return _write_group(math, b"{", base)
    _write_term(math, base)
    return _put(math, b"{}") if math.tex.size == start else 0


cdef bint _is_bracketed(MathMl* math, Term* row) except -1:
    cdef Term* last = row + 1
    if row.kind != MATH_ROW or row.children < 2:
        return False
    while _next(last) < _next(row):
        last = _next(last)
    return (_symbol(math, row + 1), _symbol(math, last)) in MATRICES


cdef int _write_scripts(MathMl* math, Term* below, Term* above) except -1:
    """Either may be NULL, or empty."""
    if below and below.text.start < below.text.end:
        _write_group(math, b"_{", below)
    if above and above.text.start < above.text.end:
        symbol = _symbol(math, above)
        if symbol and not symbol.decode().strip("'′″‴’°"):  # These are raised already.
            return _write_term(math, above)
        _write_group(math, b"^{", above)
    return 0


cdef int _write_multiscripts(MathMl* math, Term* term) except -1:
    cdef Term* base = term + 1
    cdef Term* divider = _next(base)
    while divider < _next(term) and divider.kind != MATH_PRESCRIPTS:
        divider = _next(divider)
    if divider < _next(term):
        _put(math, b"{}")
        _write_script_pairs(math, _next(divider), _next(term))
    _write_base(math, base)
    return _write_script_pairs(math, _next(base), divider)


cdef int _write_script_pairs(MathMl* math, Term* below, Term* end) except -1:
    cdef Term* above
    while below < end:
        above = _next(below)
        _write_scripts(math, below, above if above < end else NULL)
        below = _next(above) if above < end else end
        _put(math, b"{}" if below < end else b"")
    return 0


cdef int _write_table(MathMl* math, Term* table, bytes environment) except -1:
    cdef Term* row = table + 1
    append(&math.tex, span_of(b"\\begin{%s} " % environment))
    while row < _next(table):
        _put(math, b" \\\\ " if row > table + 1 else b"")
        if row.kind in (MATH_TABLE_ROW, MATH_LABELLED_ROW):
            _write_cells(math, row)
        else:
            _write_term(math, row)
        row = _next(row)
    return append(&math.tex, span_of(b" \\end{%s}" % environment))


cdef int _write_cells(MathMl* math, Term* row) except -1:
    """A label, such as an equation's number, is the first child and is shown last."""
    cdef bint has_label = row.kind == MATH_LABELLED_ROW and row.children
    cdef Term* first = _next(row + 1) if has_label else row + 1
    cdef Term* cell = first
    while cell < _next(row):
        _put(math, b" & " if cell > first else b"")
        _write_term(math, cell)
        cell = _next(cell)
    if has_label:
        _put(math, b" \\qquad ")
        _write_term(math, row + 1)
    return 0


cdef int _write_fenced(MathMl* math, Term* term) except -1:
    """The last of the separators serves for all further children."""
    cdef bytes opening = _setting(math, term, ATTR_OPEN, b"("), closing = _setting(math, term, ATTR_CLOSE, b")")
    cdef bytes separators = _setting(math, term, ATTR_SEPARATORS, b",")
    cdef Span rest = span_of(separators), separator = literal(b"")
    cdef Term* child = term + 1
    if term.children == 1 and _write_with_fences(math, opening, child, closing):
        return 0
    _write_symbols(math, span_of(opening))
    while child < _next(term):
        _write_symbols(math, separator)
        _write_term(math, child)
        if not is_empty(rest):
            separator = span(rest.start, next_character(rest.start, rest.end))
            rest.start = separator.end
        child = _next(child)
    return _write_symbols(math, span_of(closing))


cdef bytes _setting(MathMl* math, Term* term, int attribute, bytes default):
    """An attribute's characters, without blanks."""
    cdef Node* node = _node_of(math, term.node)
    if not has(node, attribute):
        return default
    reset(&math.token)
    append_collapsed(&math.token, value_of(math.outline, node, attribute))
    return (as_bytes(whole(&math.token)) or b"").replace(b" ", b"")
