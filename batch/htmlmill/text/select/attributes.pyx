"""Runs a selector's test on an attribute (Selectors Level 4, "Attribute selectors")."""

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport decoded, has, raw_value
from htmlmill.text.core.scan cimport (
    Bytes, Span, find_either, is_empty, is_letter, next_token, same_bytes, same_letters, span,
)
from htmlmill.text.parse.tokenizer cimport next_attribute
from htmlmill.text.select.selection cimport (
    TEST_CONTAINS, TEST_ENDS_WITH, TEST_EQUALS, TEST_EXISTS, TEST_HAS_LANGUAGE, TEST_HAS_TOKEN, TEST_STARTS_WITH,
)


cdef bint passes_attribute_test(Test* test, Attributes* attributes) except -1:
    cdef Span value
    if not has(attributes, test.attribute):
        return False
    if test.attribute == rules.CLASS or test.attribute == rules.ID:
        value = raw_value(attributes, test.attribute)
    elif not _find(attributes, test, &value):
        return False
    return test.kind == TEST_EXISTS or _compare(test, decoded(attributes, value))


cdef bint _find(Attributes* attributes, Test* test, Span* value) noexcept:
    """The visitor keeps only the formatter's attributes, so the tag is read again."""
    cdef Span name, rest = attributes.source
    if is_empty(rest):  # An element that the visitor opened again, because it is hidden.
        value[0] = rest
        return True
    while next_attribute(&rest, &name, value):
        if same_letters(name, test.name):
            return True
    return False


cdef bint _compare(Test* test, Span value) noexcept:
    cdef Py_ssize_t size = test.value.end - test.value.start, spare = value.end - value.start - size
    cdef Span token
    if spare < 0 or not size and test.kind not in (TEST_EQUALS, TEST_HAS_LANGUAGE):
        return False
    if test.kind == TEST_HAS_TOKEN:
        while not is_empty(token := next_token(&value)):
            if token.end - token.start == size and _is_at(test, token.start):
                return True
        return False
    if test.kind == TEST_CONTAINS:
        return _occurs(test, span(value.start, value.start + spare + 1))
    if test.kind == TEST_ENDS_WITH:
        return _is_at(test, value.start + spare)
    return _is_at(test, value.start) and (
        not spare or test.kind == TEST_STARTS_WITH or test.kind == TEST_HAS_LANGUAGE and value.start[size] == c"-")


cdef bint _occurs(Test* test, Span starts) noexcept:
    cdef unsigned char first = test.value.start[0]
    cdef unsigned char other = first ^ 0x20 if test.ignores_case and is_letter(first) else first
    while (found := find_either(starts.start, starts.end, first, other)) < starts.end:
        if _is_at(test, found):
            return True
        starts.start = found + 1
    return False


cdef inline bint _is_at(Test* test, Bytes p) noexcept:
    cdef Span text = span(p, p + (test.value.end - test.value.start))
    return same_letters(text, test.value) if test.ignores_case else same_bytes(text, test.value)
