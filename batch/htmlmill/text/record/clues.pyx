"""Notes what may tell a page's date, author or kind: headings, microdata, <time>, and the text around the headline.

It keeps its own copy of these few passages, so that selectors, hiding and the format have no effect on them.
publication/ and rows/kinds/ weigh them once the page is read.
"""

cimport cython
from libc.limits cimport INT_MAX

from htmlmill.text.core cimport rules
from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport (
    append, append_byte, last_byte, pop, push, push_zeroed, put_byte, release, reset, restart, top,
)
from htmlmill.text.core.outline cimport LINKED
from htmlmill.text.core.scan cimport equals, first_byte, has_token, literal, span, trimmed
from htmlmill.text.publication cimport markup
from htmlmill.text.publication.markup cimport may_name_clue, meaning_of_names, meaning_of_type

from htmlmill.text.core.rules import TAG_NAMES

cdef enum:
    # Real pages have their own date and author among the first few.
    MOST_CLUES = 300
    MOST_SCOPES = 1000
    MOST_HEADINGS = 80
    LONGEST_CLUE = 400
    # Bytes and elements. A standfirst, a picture and buttons for sharing may come between a headline and its byline.
    AFTER_HEADLINE = 900
    ELEMENTS_AFTER_HEADLINE = 120
    # Enough to reach a second author, or the headline from a date above it.
    NEARBY = 100
    ELEMENTS_NEARBY = 12

cdef struct Open:
    int depth
    int clue  # Or -1 for a scope.

cdef int H1 = rules.tag_id(b"h1"), TIME_TAG = rules.tag_id(b"time"), ARTICLE = rules.tag_id(b"article")
cdef int ASIDE = rules.tag_id(b"aside"), NAV = rules.tag_id(b"nav"), ABBR = rules.tag_id(b"abbr")
cdef int FIGURE = rules.tag_id(b"figure"), BLOCKQUOTE = rules.tag_id(b"blockquote"), FOOTER = rules.tag_id(b"footer")
cdef uint64_t SILENT_ROLES = (1ULL << rules.ROLE_HIDDEN | 1ULL << rules.ROLE_TEMPLATE | 1ULL << rules.ROLE_SCRIPT
                              | 1ULL << rules.ROLE_TITLE | 1ULL << rules.ROLE_SVG | 1ULL << rules.ROLE_SELECT)
cdef uint8_t IS_BLOCK[TAG_COUNT]
for _tag, _name in enumerate(TAG_NAMES):
    IS_BLOCK[_tag] = rules.rule_named(_name.encode()).breaks > 0 or _name == "br"


@cython.final
cdef class Clues:
    def __init__(self):
        self.titles = Titles()
        self.wanted_attributes = 1ULL << rules.ITEMPROP | 1ULL << rules.ITEMTYPE | 1ULL << rules.REL
        for name in b"article aside blockquote footer h1 h2 h3 input nav time".split():
            self.wanted_tags[rules.tag_id(name)] = True

    def __dealloc__(self):
        release(&self.passages)
        release(&self.values)
        release(&self.found.memory)
        release(&self.scopes.memory)
        release(&self.open.memory)

    cdef int clear(self) except -1:
        self.titles.clear()
        reset(&self.passages)
        reset(&self.values)
        restart(&self.found, sizeof(Clue))
        restart(&self.scopes, sizeof(Scope))
        restart(&self.open, sizeof(Open))
        push_zeroed(&self.scopes)
        self.is_reading = self.tail_depth = self.scope = self.passage = self.headline_match = self.headline_end = 0
        self.headings = self.has_password = self.open_clues = self.open_authors = self.mute_depth = 0
        self.elements_left = self.text_limit = self.footer_passage = 0
        self.headline = self.heading = -1
        return 0

    cdef int declare(self, int subject, int source, Span value) except -1:
        """What a <meta> name says is about the page, wherever it stands."""
        cdef Clue* clue = self._add(subject, source, value)
        if clue:
            clue.scope = clue.passage = 0
        return 0

    cdef int head(self, State state, Rule* rule, Attributes* attributes) except -1:
        if self.mute_depth or state.context.in_template or state.context.in_svg:
            return 0
        if rule.role == rules.ROLE_INPUT:
            self.has_password |= equals(raw_value(attributes, rules.TYPE), b"password")
        if self.is_reading:
            self.elements_left -= 1
            self._add_edge(IS_BLOCK[rule.tag])
            if SILENT_ROLES >> rule.role & 1:
                self.mute_depth = state.frames.count
                return 0
            if rule.role == rules.ROLE_LINK and self.heading >= 0 and has(attributes, rules.HREF):
                clue_at(self, self.heading).is_linked |= first_byte(raw_value(attributes, rules.HREF)) != c"#"
        if self.scopes.count < MOST_SCOPES and rule.role != rules.ROLE_ROOT:
            self._read_element(state, rule, attributes)
        return self._settle()

    cdef int text(self, Span text) except -1:
        cdef Py_ssize_t index, start = self.passages.size
        cdef Scope* scope = scope_at(self, self.scope)
        if self.mute_depth or start >= self.text_limit or scope.is_other and not (scope.is_article or self.open_clues):
            return 0
        text = trimmed(text)
        text = _shortened(text, self.text_limit - start + 3)
        append(&self.passages, text)
        for index in range(start, self.passages.size):
            self.passages.data[index] = max(self.passages.data[index], c" ")
        return self._settle()

    cdef int tail(self, State state) except -1:
        cdef int index, depth = state.frames.count
        cdef Clue* clue
        if self.mute_depth:
            self.mute_depth *= depth != self.mute_depth
            return 0
        while self.open.count and (<Open*>top(&self.open)).depth == depth:
            index = (<Open*>top(&self.open)).clue
            pop(&self.open)
            if index < 0:
                self.scope = scope_at(self, self.scope).parent
                continue
            clue = clue_at(self, index)
            clue.text.end = self.passages.size
            self.open_clues -= 1
            self.open_authors -= clue.subject == AN_AUTHOR and clue.source == MARKED
            if clue.subject == A_HEADING:
                self._close_heading(index)
            else:
                self._read_on(NEARBY, ELEMENTS_NEARBY)
        if self.is_reading:
            self._add_edge(IS_BLOCK[state.frame.tag])
        return self._settle()

    cdef int _read_element(self, State state, Rule* rule, Attributes* attributes) except -1:
        cdef int count = self.found.count
        cdef uint32_t meaning = 0
        if has(attributes, rules.ITEMTYPE):
            self._open_scope(state, meaning_of_type(raw_value(attributes, rules.ITEMTYPE)))
        if rule.tag == ARTICLE and not has(attributes, rules.ITEMTYPE):
            self._open_scope(state, markup.ARTICLE | meaning_of_names(state.frame.classes) & markup.OTHER)
        elif rule.tag in (ASIDE, NAV, BLOCKQUOTE, FIGURE):
            self._open_scope(state, markup.OTHER)
        elif rule.tag == FOOTER and self.headline >= 0 and self.scope == clue_at(self, self.headline).scope != 0:
            self._read_on(3 * NEARBY, 3 * ELEMENTS_NEARBY)
            self.footer_passage = self.passage
        if H1 <= rule.tag < H1 + 6:
            return self._open_heading(state)
        if has(attributes, rules.ITEMPROP):
            self._read_property(state, attributes)
        if self.found.count > count or rule.role == rules.ROLE_METADATA:
            return 0
        if rule.role == rules.ROLE_LINK and has_token(raw_value(attributes, rules.REL), b"author"):
            return self._open_clue(state, AN_AUTHOR, MARKED, literal(b""))
        cdef Span id = raw_value(attributes, rules.ID)
        if rule.tag == TIME_TAG or self.elements_left > 0 and rule.tag != ARTICLE and (
                may_name_clue(state.frame.classes) or may_name_clue(id)):
            meaning = meaning_of_names(state.frame.classes) | meaning_of_names(id)
        if rule.tag == TIME_TAG or meaning & (markup.DATE | markup.PUBLISHED):
            source = TIME if rule.tag == TIME_TAG else NAMED
            if has(attributes, rules.PUBDATE) or meaning & markup.PUBLISHED and rule.tag in (TIME_TAG, ABBR):
                source = MARKED
            elif meaning & (markup.OTHER_DATE | markup.OTHER) or has(attributes, rules.ITEMPROP):
                source = NO_SOURCE
            self._open_clue(state, A_DATE, source, _date_attribute(rule, attributes))
        if meaning & markup.AUTHOR:
            self._open_clue(state, AN_AUTHOR, NO_SOURCE if meaning & markup.OTHER else NAMED, literal(b""))
        return 0

    cdef int _read_property(self, State state, Attributes* attributes) except -1:
        cdef Span names = raw_value(attributes, rules.ITEMPROP)
        cdef int subject = AN_AUTHOR, source = MICRODATA
        if has_token(names, b"datepublished"):
            subject = A_DATE
        elif has_token(names, b"datecreated"):
            subject, source = A_DATE, MARKED
        elif has_token(names, b"author"):
            source = MICRODATA if has(attributes, rules.CONTENT) and not has(attributes, rules.ITEMTYPE) else MARKED
        elif not (self.open_authors and has_token(names, b"name")):
            return 0
        return self._open_clue(state, subject, source, value_of(
            attributes, rules.DATETIME if has(attributes, rules.DATETIME) else rules.CONTENT if has(
                attributes, rules.CONTENT) or subject != A_DATE else rules.TITLE))

    cdef int _open_scope(self, State state, uint32_t meaning) except -1:
        if not meaning & (markup.ARTICLE | markup.OTHER):
            return 0
        cdef Scope* scope = <Scope*>push_zeroed(&self.scopes)
        scope.parent, scope.is_article, scope.is_other = self.scope, meaning & markup.ARTICLE, meaning & markup.OTHER
        self.scope = self.scopes.count - 1
        (<Open*>push(&self.open))[0] = Open(state.frames.count, -1)
        if scope.is_article and not self.headline_match and self.headings < MOST_HEADINGS:
            self._read_on(2 * NEARBY, 3 * ELEMENTS_NEARBY)
        return 0

    cdef int _open_heading(self, State state) except -1:
        cdef int count = self.found.count, level = state.frame.tag - H1 + 1
        cdef Scope* scope = scope_at(self, self.scope)
        if not scope.headings:
            scope.clues_before = count
        scope.headings += 1
        self.headings += 1
        # Past the headline's passage, only the first heading of an article and a rival for the headline matter.
        if self.heading >= 0 or not (level == 1 or self.elements_left > 0 or self.headings < MOST_HEADINGS and (
                scope.is_article and scope.headings == 1 or not self.titles.is_matched)):
            return 0
        self._open_clue(state, A_HEADING, NO_SOURCE, literal(b""))
        if self.found.count > count:
            self.heading = count
            clue_at(self, count).level, clue_at(self, count).is_linked = level, state.builder.marks & LINKED != 0
        return 0

    cdef int _close_heading(self, int index) except -1:
        """The headline is the heading that says most of the title, or else the first <h1> that is not a link."""
        cdef Clue* heading = clue_at(self, index)
        cdef Scope* scope = scope_at(self, heading.scope)
        self.heading = -1
        scope.has_linked_heading |= heading.is_linked and scope.headings == 1
        cdef int match = self.titles.match(text_of_clue(self, heading), heading.level)
        if match > self.headline_match or self.headline < 0 and heading.level == 1 and not heading.is_linked and (
                heading.text.end > heading.text.start + 1):
            self.headline, self.headline_match = index, match
            self._read_on(AFTER_HEADLINE, ELEMENTS_AFTER_HEADLINE)
        return 0

    cdef Clue* _add(self, int subject, int source, Span value) except? NULL:
        if self.found.count == MOST_CLUES:
            return NULL
        cdef Clue* clue = <Clue*>push_zeroed(&self.found)
        clue.subject, clue.source, clue.scope, clue.passage = subject, source, self.scope, self.passage
        clue.text = Extent(self.passages.size, self.passages.size)
        clue.value.start = self.values.size
        append(&self.values, _shortened(value, LONGEST_CLUE))
        clue.value.end = self.values.size
        return clue

    cdef int _open_clue(self, State state, int subject, int source, Span value) except -1:
        if self.found.count < MOST_CLUES:
            self._read_on(LONGEST_CLUE, 0)
            self._add(subject, source, value)
            (<Open*>push(&self.open))[0] = Open(state.frames.count, self.found.count - 1)
            self.open_clues += 1
            self.open_authors += subject == AN_AUTHOR and source == MARKED
        return 0

    cdef void _read_on(self, int size, int elements) noexcept:
        if not self.is_reading:
            self.passage, self.is_reading, self.text_limit = self.passage + 1, True, 0
        self.text_limit = max(self.text_limit, self.passages.size + size)
        self.elements_left = max(self.elements_left, elements)

    cdef int _add_edge(self, bint is_block) except -1:
        cdef unsigned char last = last_byte(&self.passages)
        if last == INLINE_EDGE and is_block:
            put_byte(&self.passages, self.passages.size - 1, BLOCK_EDGE)
        elif last != INLINE_EDGE and last != BLOCK_EDGE:
            append_byte(&self.passages, BLOCK_EDGE if is_block else INLINE_EDGE)
        return 0

    cdef int _settle(self) except -1:
        if self.is_reading and self.headline >= 0 and clue_at(self, self.headline).passage == self.passage:
            self.headline_end = self.passages.size
        if self.is_reading and self.passages.size >= self.text_limit:
            self.elements_left = 0
        if self.is_reading and not (self.open_clues or self.elements_left > 0):
            self._add_edge(True)
            self.is_reading = False
        self.tail_depth = INT_MAX if self.is_reading else (<Open*>top(&self.open)).depth if self.open.count else 0
        return 0


cdef inline Span _date_attribute(Rule* rule, Attributes* attributes) except *:
    return value_of(attributes, rules.TITLE if rule.tag == ABBR else rules.DATETIME)


cdef inline Span _shortened(Span text, Py_ssize_t size) noexcept:
    if text.end - text.start <= size:
        return text
    while size and text.start[size] & 0xC0 == 0x80:
        size -= 1
    return span(text.start, text.start + size)
