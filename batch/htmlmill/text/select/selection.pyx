"""A --keep and a --drop, compiled once. selection.pxd describes the records."""

cimport cython

from htmlmill.text.core cimport rules
from htmlmill.text.core.buffer cimport at, push_zeroed, release, restart
from htmlmill.text.core.rules cimport rule_of
from htmlmill.text.core.scan cimport is_empty, span_of
from htmlmill.text.select.scope cimport DROP, KEEP

cdef enum:
    MOST_BITS = 2048  # Each open element has four of each.


@cython.final
cdef class Selection:
    """It never changes, so any number of converters may share it. The selectors must have passed compile_selector."""

    def __init__(self, str keep, str drop):
        from htmlmill.text.select.compounds import NeedsTreeError, compounds_of

        self.keep, self.drop, self.strings = keep or None, drop or None, []
        restart(&self.tests, sizeof(Test))
        restart(&self.compounds, sizeof(Compound))
        push_zeroed(&self.compounds)
        try:
            for css, action in ((keep, KEEP), (drop, DROP)):
                for compound in compounds_of(css) if css else ():
                    self._add(compound, action, False)
        except NeedsTreeError:
            self.needs_tree = True
        self.needs_tree |= self.bits > MOST_BITS

    def __dealloc__(self):
        release(&self.tests.memory)
        release(&self.compounds.memory)

    cdef int _add(self, compound, int actions, bint is_left) except -1:
        """Returns the compound's number."""
        cdef int left = self._add(compound.left, 0, True) if compound.left else 0
        cdef list negated = [self._add(test.negated, 0, False) if test.negated else 0 for test in compound.tests]
        cdef Compound* new = <Compound*>push_zeroed(&self.compounds)
        cdef Test* record
        new.tests = Extent(self.tests.count, self.tests.count + len(negated))
        new.combinator, new.actions = ord(compound.combinator or "\0"), actions
        new.left_bit, new.bit = (<Compound*>at(&self.compounds, left)).bit, self.bits if is_left else -1
        self.bits += is_left
        for test, other in zip(compound.tests, negated):
            record = <Test*>push_zeroed(&self.tests)
            record.kind, record.negated = TestKind[f"TEST_{test.kind.upper()}"], other
            record.name, record.value = self._keep_string(test.name), self._keep_string(test.value)
            record.step, record.offset, record.ignores_case = test.step, test.offset, test.ignores_case
            if test.name:
                record.key = name_key(record.name.start, record.name.end - record.name.start, record.name.end)
                record.attribute = rule_of(record.key).attribute
        if actions or is_left:
            self._list_candidate(self.compounds.count - 1)
        return self.compounds.count - 1

    cdef int _list_candidate(self, int index) except -1:
        """An id or a class rules out more elements than a tag does."""
        cdef Compound* compound = <Compound*>at(&self.compounds, index)
        cdef int* first = &self.unnamed
        cdef Test* test
        for number in range(compound.tests.start, compound.tests.end):
            test = <Test*>at(&self.tests, number)
            if test.kind == TEST_TYPE:
                first = &self.by_name[slot_of(test.key)]
            elif not is_empty(test.value) and (test.kind == TEST_HAS_TOKEN and test.attribute == rules.CLASS
                                               or test.kind == TEST_EQUALS and test.attribute == rules.ID):
                first = &self.by_name[name_slot(test.value)]
                self.names_classes |= test.attribute == rules.CLASS
                self.names_ids |= test.attribute == rules.ID
        compound.next, first[0] = first[0], index
        return 0

    cdef Span _keep_string(self, str text) except *:
        self.strings.append(text.encode(errors="surrogatepass"))
        return span_of(self.strings[-1])

    cdef tuple as_xpaths(self):
        """Those of `keep`, and those of `drop`."""
        if self.xpaths is None:
            from htmlmill.text.select.xpaths import xpaths_of

            self.xpaths = xpaths_of(self.keep), xpaths_of(self.drop)
        return self.xpaths

    def attributes_read(self):
        keep, drop = self.as_xpaths()
        return keep.attributes | drop.attributes
