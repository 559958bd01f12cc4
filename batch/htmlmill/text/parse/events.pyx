"""The formatter's events for an engine that is written in Python."""

from htmlmill.text.core.attributes cimport Attributes, no_attributes, set_once
from htmlmill.text.core.rules cimport rule_named
from htmlmill.text.core.scan cimport span_of
from htmlmill.text.record.formatter cimport Formatter
from htmlmill.text.select.scope cimport DROP, KEEP, Scope, change_scope


cdef class Events:
    cdef Formatter formatter
    cdef list values  # The formatter keeps views of attribute values until the page is written.
    cdef Scope scope
    cdef list actions  # Of the open elements.

    def __init__(self, Formatter formatter, bint has_keep):
        self.formatter, self.values, self.actions = formatter, [], []
        self.scope = Scope(not has_keep, 0)
        change_scope(&self.scope, formatter.builder, 0, 0)

    def head(self, str tag, attributes, bint keeps, bint drops):
        """`keeps` and `drops` say whether --keep and --drop match the element."""
        cdef Attributes read = no_attributes()
        cdef int attribute
        for name, value in attributes:
            attribute = rule_named(name.encode()).attribute
            if attribute:
                self.values.append(value.encode())
                set_once(&read, attribute, span_of(self.values[-1]))
        self.actions.append(KEEP * keeps | DROP * drops)
        change_scope(&self.scope, self.formatter.builder, self.actions[-1], 1)
        self.formatter.head(rule_named(tag.encode()), &read)

    def text(self, str text):
        cdef bytes utf8 = text.encode()
        self.formatter.text(span_of(utf8))

    def tail(self):
        self.formatter.tail()
        change_scope(&self.scope, self.formatter.builder, self.actions.pop(), -1)

    def end_early(self, int levels_up):
        """A misnested element ends while its children stay open."""
        change_scope(&self.scope, self.formatter.builder, self.actions[-1 - levels_up], -1)
        self.actions[-1 - levels_up] = 0
        self.formatter.end_early(levels_up)
