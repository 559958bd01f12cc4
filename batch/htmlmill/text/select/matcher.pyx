"""Matches selectors as the visitor goes, from what is open and what came before, and tells the builder what to keep."""

cimport cython
from libc.string cimport memset

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport raw_value, value_of
from htmlmill.text.core.buffer cimport (
    append, at, below_top, pop, push, push_zeroed, release, reset, restart, top, whole,
)
from htmlmill.text.core.rules cimport SLOT_COUNT, slot_of
from htmlmill.text.core.scan cimport Span, find_class_syntax, is_empty, name_key, next_token, same_letters, span
from htmlmill.text.parse.listener cimport IN_BODY
from htmlmill.text.select.attributes cimport passes_attribute_test
from htmlmill.text.select.scope cimport KEEP, change_scope
from htmlmill.text.select.selection cimport TEST_NOT, TEST_NTH_CHILD, TEST_TYPE, Test, name_slot

cdef enum:
    LONGEST_CLASSES = 1024


@cython.final
cdef class Matcher(Listener):
    def __init__(self, Builder builder):
        self.builder = builder

    def __dealloc__(self):
        release(&self.levels.memory)
        release(&self.classes)

    cdef int start(self, selection) except -1:
        """The builder must have been cleared."""
        Listener.start(self, selection)
        self.selection, self.has_kept = selection, False
        self.words = (self.selection.bits + 63) // 64
        restart(&self.levels, sizeof(Level) + <int>RELATION_COUNT * self.words * sizeof(uint64_t))
        push_zeroed(&self.levels)
        self.scope = Scope(self.selection.keep is None, 0)
        change_scope(&self.scope, self.builder, 0, 0)
        return 0

    cdef int enter(self, Rule* rule, Attributes* attributes) except -1:
        cdef Level* level = <Level*>push(&self.levels)
        cdef Subject subject = Subject(rule, attributes, level, <Level*>below_top(&self.levels))
        cdef int word
        level.children = level.actions = 0
        subject.parent.children += 1
        for word in range(self.words):
            self._bits(level, LAST_CHILD)[word] = self._bits(level, ANY_CHILD)[word] = 0
        self.wants_text = self.section != IN_BODY
        return self._match(&subject)

    cdef int leave(self) except -1:
        cdef Level* level = <Level*>top(&self.levels)
        cdef Level* parent = <Level*>below_top(&self.levels)
        cdef int word
        for word in range(self.words):
            self._bits(parent, LAST_CHILD)[word] = self._bits(level, ITSELF)[word]
            self._bits(parent, ANY_CHILD)[word] |= self._bits(level, ITSELF)[word]
        if level.actions:
            change_scope(&self.scope, self.builder, level.actions, -1)
        pop(&self.levels)
        return 0

    cdef int amend(self, int level, Rule* rule, Attributes* attributes) except -1:
        """What is open inside it learns of its new ancestor, but is not matched again."""
        cdef Subject subject = Subject(
            rule, attributes, <Level*>at(&self.levels, level + 1), <Level*>at(&self.levels, level))
        cdef int inner, word
        self.end_early(self.levels.count - 2 - level)
        self._match(&subject)
        for inner in range(level + 2, self.levels.count):
            for word in range(self.words):
                self._bits(<Level*>at(&self.levels, inner), ITSELF_OR_ANCESTOR)[word] |= (
                    self._bits(subject.level, ITSELF)[word])
        return 0

    cdef int end_early(self, int levels_up) except -1:
        cdef Level* level = <Level*>at(&self.levels, self.levels.count - 1 - levels_up)
        change_scope(&self.scope, self.builder, level.actions, -1)
        level.actions = 0
        return 0

    cdef int add_text(self, Span text) except -1:
        return 0

    cdef inline int _match(self, Subject* subject) except -1:
        cdef Attributes* attributes = subject.attributes
        cdef int* by_name = self.selection.by_name
        cdef int word, candidate = by_name[slot_of(subject.rule.key) if subject.rule.tag else name_slot(
            attributes.tag_name)]
        cdef Span name, classes
        for word in range(self.words):
            self._bits(subject.level, ITSELF)[word] = 0
            self._bits(subject.level, ITSELF_OR_ANCESTOR)[word] = self._bits(subject.parent, ITSELF_OR_ANCESTOR)[word]
        if candidate:
            self._try(candidate, subject)
        if self.selection.unnamed:
            self._try(self.selection.unnamed, subject)
        if self.selection.names_ids and not is_empty(name := value_of(attributes, rules.ID)):
            self._try(by_name[name_slot(name)], subject)
        if self.selection.names_classes:
            classes = raw_value(attributes, rules.CLASS)
            while classes.start < classes.end:
                name = span(classes.start, find_class_syntax(classes.start, classes.end, attributes.readable))
                # A reference needs decoding, and in a long list a name that is there again is not tried again.
                if name.end < classes.end and name.end[0] == c"&" or classes.end - classes.start > LONGEST_CLASSES:
                    self._try_decoded_classes(subject)
                    break
                if name.start < name.end and (candidate := by_name[slot_of(
                        name_key(name.start, name.end - name.start, attributes.readable))]):
                    self._try(candidate, subject)
                classes.start = name.end + (name.end < classes.end)
        if subject.level.actions:
            self.has_kept |= subject.level.actions & KEEP
            change_scope(&self.scope, self.builder, subject.level.actions, 1)
            if subject.rule.role == rules.ROLE_ROOT:  # If it is implied, the formatter does not learn of it.
                self.builder.outline.has_keep = False
        return 0

    cdef int _try_decoded_classes(self, Subject* subject) except -1:
        cdef Span name, classes
        cdef unsigned char is_tried[SLOT_COUNT]
        memset(is_tried, 0, sizeof(is_tried))
        reset(&self.classes)
        append(&self.classes, value_of(subject.attributes, rules.CLASS))
        classes = whole(&self.classes)
        while not is_empty(name := next_token(&classes)):
            if not is_tried[name_slot(name)]:
                is_tried[name_slot(name)] = True
                self._try(self.selection.by_name[name_slot(name)], subject)
        return 0

    cdef int _try(self, int candidate, Subject* subject) except -1:
        cdef Compound* compound
        while candidate:
            compound = <Compound*>at(&self.selection.compounds, candidate)
            if self._passes(compound, subject):
                subject.level.actions |= compound.actions
                if compound.bit >= 0:
                    self._bits(subject.level, ITSELF)[compound.bit // 64] |= 1ULL << compound.bit % 64
                    self._bits(subject.level, ITSELF_OR_ANCESTOR)[compound.bit // 64] |= 1ULL << compound.bit % 64
            candidate = compound.next
        return 0

    cdef bint _passes(self, Compound* compound, Subject* subject) except -1:
        cdef Test* test
        cdef int number
        if compound.combinator and not self._bits(subject.parent, _relation(compound.combinator))[
                compound.left_bit // 64] >> compound.left_bit % 64 & 1:
            return False
        for number in range(compound.tests.start, compound.tests.end):
            test = <Test*>at(&self.selection.tests, number)
            if test.kind == TEST_TYPE:
                if not (subject.rule.key == test.key if subject.rule.tag else same_letters(
                        subject.attributes.tag_name, test.name)):
                    return False
            elif test.kind == TEST_NOT:
                if self._passes(<Compound*>at(&self.selection.compounds, test.negated), subject):
                    return False
            elif test.kind == TEST_NTH_CHILD:
                if not _is_nth(subject.parent.children - test.offset, test.step):
                    return False
            elif not passes_attribute_test(test, subject.attributes):
                return False
        return True

    cdef inline uint64_t* _bits(self, Level* level, Relation relation) noexcept:
        return <uint64_t*>(level + 1) + <int>relation * self.words


cdef inline Relation _relation(unsigned char combinator) noexcept:
    """Of the element on the combinator's left to the subject's parent."""
    if combinator == c" ":
        return ITSELF_OR_ANCESTOR
    return ITSELF if combinator == c">" else LAST_CHILD if combinator == c"+" else ANY_CHILD


cdef inline bint _is_nth(int distance, int step) noexcept:
    return distance == 0 or step != 0 and distance % step == 0 and distance // step > 0
