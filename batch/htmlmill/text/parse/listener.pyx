"""Gives the visitor's events the shape of the tree that selectors expect, with its <html>, <head> and <body>.

The formatter needs none of the three, so the visitor does not keep them open, and a page may leave them out.
"""

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport no_attributes
from htmlmill.text.core.rules cimport rule_named
from htmlmill.text.core.scan cimport is_empty, trimmed

cdef Rule* HTML = rule_named(b"html")
cdef Rule* HEAD = rule_named(b"head")
cdef Rule* BODY = rule_named(b"body")


cdef class Listener:
    cdef int start(self, selection) except -1:
        """A page starts. Subclasses extend it."""
        self.section = BEFORE_HTML
        self.depth = self.skips_element = self.has_attributes[0] = self.has_attributes[1] = 0
        self.wants_text = True
        return 0

    cdef int head(self, Rule* rule, Attributes* attributes, bint is_foreign) except -1:
        if rule.nesting == rules.NESTS_DOCUMENT and not is_foreign:
            self.skips_element = True
            return self._document_tag(rule.tag, attributes)
        if self.section != IN_BODY and not self.depth:
            self._advance(IN_HEAD if rule.traits & rules.FITS_HEAD else IN_BODY)
        self.depth += 1
        return self.enter(rule, attributes)

    cdef int tail(self) except -1:
        if self.skips_element:
            self.skips_element = False
            return 0
        self.depth -= 1
        return self.leave()

    cdef int text(self, Span text) except -1:
        if self.section != IN_BODY and not self.depth:
            if is_empty(trimmed(text)):
                return 0
            self._advance(IN_BODY)
        return self.add_text(text)

    cdef int _document_tag(self, int tag, Attributes* attributes) except -1:
        """Its attributes go to the element that is open already, as in a browser. Those of a second tag do not."""
        cdef int level = tag == BODY.tag
        if tag == HEAD.tag and self.section < IN_HEAD:
            self._advance(BEFORE_HEAD)
            self.section = IN_HEAD
            return self.enter(HEAD, attributes)
        if tag != HTML.tag and tag != BODY.tag or self.depth and self.section != IN_BODY:
            return 0
        self._advance(IN_BODY if level else BEFORE_HEAD)
        if not self.has_attributes[level]:
            self.has_attributes[level] = True
            self.amend(level, BODY if level else HTML, attributes)
        return 0

    cdef int _advance(self, Section section) except -1:
        cdef Attributes nothing = no_attributes()
        while self.section < section:
            if self.section == IN_HEAD:
                self.leave()
            self.section = <Section>(self.section + 1)
            self.enter(HTML if self.section == BEFORE_HEAD else HEAD if self.section == IN_HEAD else BODY, &nothing)
        return 0

    cdef int enter(self, Rule* rule, Attributes* attributes) except -1:
        raise NotImplementedError

    cdef int leave(self) except -1:
        raise NotImplementedError

    cdef int amend(self, int level, Rule* rule, Attributes* attributes) except -1:
        """Level 0 is <html>, and 1 is <body>."""
        raise NotImplementedError

    cdef int end_early(self, int levels_up) except -1:
        """A misnested element ends while its children stay open."""
        raise NotImplementedError

    cdef int add_text(self, Span text) except -1:
        raise NotImplementedError
