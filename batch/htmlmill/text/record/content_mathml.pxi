# Writes content MathML, which has an operator and then its arguments: <apply><plus/><ci>a</ci><ci>b</ci></apply>.

cdef enum:
    TIGHTEST = 99  # The level of what needs no brackets anywhere.


cdef int _write_application(MathMl* math, Term* application) except -1:
    cdef Term* head = application + 1
    cdef Term* first = _next(head)
    cdef bytes name = _operator_name(math, head)
    cdef int arguments = application.children - 1
    if name in INFIXES and arguments:
        return _write_infix(math, application, name)
    if name == b"divide" and arguments == 2:
        _write_group(math, b"\\frac{", first)
        return _write_group(math, b"{", _next(first))
    if name == b"power" and arguments == 2:
        _write_operand(math, first, first.kind == MATH_APPLICATION or _is_compound_number(math, first))
        return _write_group(math, b"^{", _next(first))
    if name == b"root" and arguments == 1:
        return _write_group(math, b"\\sqrt{", first)
    if name is None or not name.isalnum():
        _write_operand(math, head, head.kind == MATH_APPLICATION)
    else:
        _write_function_name(math, name)
    return _write_arguments(math, first, _next(application))


cdef int _write_function_name(MathMl* math, bytes name) except -1:
    cdef bytes command = (b"\\%s" if name in FUNCTIONS else b"\\operatorname{%s}") % name
    return _put(math, command)


cdef int _write_arguments(MathMl* math, Term* argument, Term* end) except -1:
    _put(math, b"(")
    while argument < end:
        _write_term(math, argument)
        argument = _next(argument)
        _put(math, b"," if argument < end else b"")
    return _put(math, b")")


cdef int _write_infix(MathMl* math, Term* application, bytes name) except -1:
    """The sign goes between the arguments, or before a single one."""
    cdef Term* first = _next(application + 1)
    cdef Term* argument = first
    level, sign = INFIXES[name]
    while argument < _next(application):
        if argument > first or application.children == 2:
            _put(math, sign)
        _write_operand(math, argument, _level_of(math, argument) <= level or _is_compound_number(math, argument))
        argument = _next(argument)
    return 0


cdef int _write_operand(MathMl* math, Term* term, bint has_brackets) except -1:
    _put(math, b"(" if has_brackets else b"")
    _write_term(math, term)
    return _put(math, b")" if has_brackets else b"")


cdef int _level_of(MathMl* math, Term* term) except -1:
    """How tightly a term's outermost operator binds."""
    if term.kind != MATH_APPLICATION or not term.children:
        return TIGHTEST
    return INFIXES.get(_operator_name(math, term + 1), [TIGHTEST])[0]


cdef bint _is_compound_number(MathMl* math, Term* term) except -1:
    """Whether it has a sign, or is a fraction or a complex number."""
    cdef Span digits = trimmed(part(&math.symbols, term.text.start, term.text.end))
    return term.kind == MATH_NUMBER and (_is_signed(digits) or contains(digits, b"/") or contains(digits, b"+"))


cdef int _separate_number(MathMl* math) except -1:
    """Adds what a <sep/> stands for, by the type of the number that it is in."""
    cdef Span kind = raw_value(math.outline, _node_of(math, _term(math, math.current).node), ATTR_TYPE)
    return append_literal(&math.symbols, b"/" if equals(kind, b"rational") else b"e" if equals(kind, b"e-notation")
                          else b"+i" if equals(kind, b"complex-cartesian") else b";")


cdef inline bytes _operator_name(MathMl* math, Term* term):
    """The name of an empty element, such as <plus/>, or None."""
    return _element_name(math, term) if term.kind == MATH_ROW and not term.children else None


cdef bytes _element_name(MathMl* math, Term* term):
    return (as_bytes(_local_name(math.outline, _node_of(math, term.node))) or b"").lower()
