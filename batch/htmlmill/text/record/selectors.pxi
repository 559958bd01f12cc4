# Matches --keep and --drop as the visitor goes, from what is open and what came before.

from functools import lru_cache

cpdef enum TestKind:
    TEST_TYPE, TEST_EXISTS, TEST_EQUALS, TEST_HAS_TOKEN, TEST_HAS_LANGUAGE, TEST_STARTS_WITH, TEST_ENDS_WITH,
    TEST_CONTAINS, TEST_NTH_CHILD, TEST_NOT

cdef struct Test:
    TestKind kind
    Span name
    Span value
    uint64_t key  # Of the name.
    int attribute  # As which of the outline's attributes the name is read.
    int step
    int offset
    int negated  # A compound.
    bint ignores_case

# Compounds are numbered from 1. One that another has on its left has a bit, in which open elements remember it.
cdef struct Compound:
    Extent tests
    int bit  # Or -1.
    int left_bit
    int next  # In its list of candidates.
    uint8_t combinator
    uint8_t actions

# An open element. Four sets of bits follow it, one for each member of Relation.
cdef struct Level:
    int children
    int actions

cdef enum Relation:
    ITSELF, ITSELF_OR_ANCESTOR, LAST_CHILD, ANY_CHILD, RELATION_COUNT

# The element being matched.
cdef struct Subject:
    Rule* rule
    Tag* tag
    Level* level
    Level* parent

cdef enum:
    MOST_BITS = 2048  # Each open element has four of each.


@cython.final
cdef class Selection:
    """It never changes, so any number of converters may share it. The selectors must have passed compile_selector."""

    cdef readonly str keep
    cdef readonly str drop
    cdef readonly bint needs_tree
    cdef Stack tests
    cdef Stack compounds
    cdef list strings  # What the tests' spans point into.
    cdef int bits
    # The compounds to try on an element, by the tag, id or class name that each needs. The rest are tried on all.
    cdef int by_name[SLOT_COUNT]
    cdef int unnamed
    cdef bint names_classes
    cdef bint names_ids
    cdef tuple xpaths

    def __init__(self, str keep, str drop):
        from htmlmill.text.selectors.compounds import NeedsTreeError, compounds_of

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
                record.key = key_of(record.name)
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
            elif not is_empty(test.value) and (test.kind == TEST_HAS_TOKEN and test.attribute == ATTR_CLASS
                                               or test.kind == TEST_EQUALS and test.attribute == ATTR_ID):
                first = &self.by_name[name_slot(test.value)]
                self.names_classes |= test.attribute == ATTR_CLASS
                self.names_ids |= test.attribute == ATTR_ID
        compound.next, first[0] = first[0], index
        return 0

    cdef Span _keep_string(self, str text) except *:
        self.strings.append(text.encode(errors="surrogatepass"))
        return span_of(self.strings[-1])

    cdef tuple as_xpaths(self):
        """Those of `keep`, and those of `drop`."""
        if self.xpaths is None:
            from htmlmill.text.selectors.xpaths import xpaths_of

            self.xpaths = xpaths_of(self.keep), xpaths_of(self.drop)
        return self.xpaths

    def attributes_read(self):
        keep, drop = self.as_xpaths()
        return keep.attributes | drop.attributes


@lru_cache(maxsize=4096)
def selection_of(keep, drop):
    """What `Recorder.record` takes for a pair of selectors. None if there are none."""
    return Selection(keep, drop) if keep or drop else None


cdef enum:
    LONGEST_CLASSES = 1024


@cython.final
cdef class Matcher(Listener):
    cdef Recording* recording
    cdef Selection selection
    cdef Stack levels  # The first stands for the document.
    cdef int words  # In one set of bits.
    cdef Buffer classes
    cdef Buffer decoding
    cdef bint has_kept

    def __dealloc__(self):
        release(&self.levels.memory)
        release(&self.classes)
        release(&self.decoding)

    cdef int start(self, selection) except -1:
        """The recording must have started."""
        Listener.start(self, selection)
        self.selection, self.has_kept = selection, False
        self.words = (self.selection.bits + 63) // 64
        restart(&self.levels, sizeof(Level) + <int>RELATION_COUNT * self.words * sizeof(uint64_t))
        push_zeroed(&self.levels)
        start_selecting(self.recording, self.selection.keep is not None)
        return 0

    cdef int enter(self, Rule* rule, Tag* tag) except -1:
        cdef Level* level = <Level*>push(&self.levels)
        cdef Subject subject = Subject(rule, tag, level, <Level*>below_top(&self.levels))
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
            change_selection(self.recording, level.actions, -1)
        pop(&self.levels)
        return 0

    cdef int amend(self, int level, Rule* rule, Tag* tag) except -1:
        """What is open inside it learns of its new ancestor, but is not matched again."""
        cdef Subject subject = Subject(
            rule, tag, <Level*>at(&self.levels, level + 1), <Level*>at(&self.levels, level))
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
        change_selection(self.recording, level.actions, -1)
        level.actions = 0
        return 0

    cdef int add_text(self, Span text) except -1:
        return 0

    cdef inline int _match(self, Subject* subject) except -1:
        cdef Tag* tag = subject.tag
        cdef int* by_name = self.selection.by_name
        cdef int word, candidate = by_name[slot_of(subject.rule.key) if subject.rule.tag else name_slot(tag.name)]
        cdef Span name, classes
        for word in range(self.words):
            self._bits(subject.level, ITSELF)[word] = 0
            self._bits(subject.level, ITSELF_OR_ANCESTOR)[word] = self._bits(subject.parent, ITSELF_OR_ANCESTOR)[word]
        if candidate:
            self._try(candidate, subject)
        if self.selection.unnamed:
            self._try(self.selection.unnamed, subject)
        if self.selection.names_ids and not is_empty(name := decoded(&self.decoding, tag_value(tag, ATTR_ID))):
            self._try(by_name[name_slot(name)], subject)
        if self.selection.names_classes:
            classes = tag_value(tag, ATTR_CLASS)
            while classes.start < classes.end:
                name = span(classes.start, find_class_syntax(classes.start, classes.end, tag.readable))
                # A reference needs decoding, and in a long list a name that is there again is not tried again.
                if name.end < classes.end and name.end[0] == c"&" or classes.end - classes.start > LONGEST_CLASSES:
                    self._try_decoded_classes(subject)
                    break
                if name.start < name.end and (candidate := by_name[slot_of(
                        name_key(name.start, name.end - name.start, tag.readable))]):
                    self._try(candidate, subject)
                classes.start = name.end + (name.end < classes.end)
        if subject.level.actions:
            self.has_kept |= subject.level.actions & KEEP
            change_selection(self.recording, subject.level.actions, 1)
            if subject.rule.role == ROLE_ROOT:  # If it is implied, it gets no node.
                self.recording.outline.has_keep = False
        return 0

    cdef int _try_decoded_classes(self, Subject* subject) except -1:
        cdef Span name, classes
        cdef unsigned char is_tried[SLOT_COUNT]
        memset(is_tried, 0, sizeof(is_tried))
        reset(&self.classes)
        append(&self.classes, decoded(&self.decoding, tag_value(subject.tag, ATTR_CLASS)))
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
                        subject.tag.name, test.name)):
                    return False
            elif test.kind == TEST_NOT:
                if self._passes(<Compound*>at(&self.selection.compounds, test.negated), subject):
                    return False
            elif test.kind == TEST_NTH_CHILD:
                if not _is_nth(subject.parent.children - test.offset, test.step):
                    return False
            elif not _passes_attribute_test(test, subject.tag, &self.decoding):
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


cdef bint _passes_attribute_test(Test* test, Tag* tag, Buffer* room) except -1:
    """Selectors Level 4, "Attribute selectors"."""
    cdef Span value
    if not has_value(tag, test.attribute):
        return False
    if test.attribute == ATTR_CLASS or test.attribute == ATTR_ID:
        value = tag_value(tag, test.attribute)
    elif not _find(tag, test, &value):
        return False
    return test.kind == TEST_EXISTS or _compare(test, decoded(room, value))


cdef bint _find(Tag* tag, Test* test, Span* value) noexcept:
    """The visitor keeps only the outline's attributes, so the tag is read again."""
    cdef Span name, rest = tag.source
    if is_empty(rest):  # It may be an element that the visitor opened again, because it is hidden.
        value[0] = rest
        return test.attribute == ATTR_HIDDEN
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


cdef inline unsigned int name_slot(Span name) noexcept:
    return slot_of(key_of(name))
