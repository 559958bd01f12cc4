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
        _write_operand(math, first, first.kind == MATH_APPLICATION)
        return _write_group(math, b"^{", _next(first))
    if name == b"root" and arguments == 1:
        return _write_group(math, b"\\sqrt{", first)
    if name is None or not name.isalnum():
        _write_operand(math, head, head.kind == MATH_APPLICATION)
    else:
        _put(math, command := (b"\\%s" if name in FUNCTIONS else b"\\operatorname{%s}") % name)
    _put(math, b"(")
    while first < _next(application):
        _write_term(math, first)
        first = _next(first)
        _put(math, b"," if first < _next(application) else b"")
    return _put(math, b")")


cdef int _write_infix(MathMl* math, Term* application, bytes name) except -1:
    """The sign goes between the arguments, or before a single one."""
    cdef Term* first = _next(application + 1)
    cdef Term* argument = first
    cdef bint follows_sign
    level, sign = INFIXES[name]
    while argument < _next(application):
        if follows_sign := argument > first or application.children == 2:
            _put(math, sign)
        inner = _level_of(math, argument)
        _write_operand(math, argument, inner < level or inner == level and follows_sign)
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


cdef bytes _operator_name(MathMl* math, Term* term):
    """The name of an empty element, such as <plus/>, or None."""
    if term.kind != MATH_ROW or term.children:
        return None
    return (as_bytes(_local_name(math.outline, _node_of(math, term.node))) or b"").lower()
