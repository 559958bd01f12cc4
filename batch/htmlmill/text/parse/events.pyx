"""The formatter's events for an engine that is written in Python."""

from htmlmill.text.core.attributes cimport Attributes, no_attributes, set_once
from htmlmill.text.core.rules cimport rule_named
from htmlmill.text.core.scan cimport span_of
from htmlmill.text.record.formatter cimport Formatter


cdef class Events:
    cdef Formatter formatter
    cdef list values  # The formatter keeps views of attribute values until the page is written.

    def __init__(self, Formatter formatter):
        self.formatter = formatter
        self.values = []

    def head(self, str tag, attributes):
        cdef Attributes read = no_attributes()
        cdef int attribute
        for name, value in attributes:
            attribute = rule_named(name.encode()).attribute
            if attribute:
                self.values.append(value.encode())
                set_once(&read, attribute, span_of(self.values[len(self.values) - 1]))
        self.formatter.head(rule_named(tag.encode()), &read)

    def text(self, str text):
        cdef bytes utf8 = text.encode()
        self.formatter.text(span_of(utf8))

    def tail(self):
        self.formatter.tail()

    def select(self, bint selected, bint on_new_line=False):
        """Say whether the text from here on is wanted. What is left out still parts the words around it."""
        self.formatter.builder.selected = selected
        self.formatter.builder.breaks = max(self.formatter.builder.breaks, on_new_line)
