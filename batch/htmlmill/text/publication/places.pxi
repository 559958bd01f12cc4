# Tells the page's own clues from those of its comments, teasers and side bars, by where they stand to its headline.

cdef enum:
    MOST_TITLE_WORDS = 160
    FULL_HEADLINE = 4  # Words. A site's name seldom has as many.


@cython.final
cdef class Titles:
    """The words of a page's titles, which tell its own headline from its teasers' and from the site's name."""

    cdef uint64_t words[MOST_TITLE_WORDS]
    cdef int count
    cdef int shortest  # The words of the shortest title.
    cdef uint64_t site
    cdef bint is_matched  # An <h1> has said most of a title.

    cdef void clear(self) noexcept:
        self.count = self.site = self.is_matched = 0
        self.shortest = MOST_TITLE_WORDS

    cdef void add(self, Span title) noexcept:
        cdef Span word
        cdef uint64_t key
        cdef int before = self.count
        while self.count < MOST_TITLE_WORDS and (key := take_word(&title, &word)):
            self.words[self.count] = key
            self.count += 1
        if self.count > before:
            self.shortest = min(self.shortest, self.count - before)

    cdef void name_site(self, Span name) noexcept:
        self.site = self.site or _name_key(name)

    cdef bint is_site(self, Span name) noexcept:
        return self.site and self.site == _name_key(name)

    cdef int match(self, Span heading, int level) noexcept:
        """How well a heading agrees with the titles, or 0. An <h1> may be reworded; a lower one may not."""
        cdef int others = 0
        if level > 3 or self.is_matched and level > 1:
            return 0
        cdef int shared = self.shared_words(heading, &others)
        if others > (shared if level == 1 else shared // 8) or self.is_site(heading):
            return 0
        self.is_matched |= level == 1 and shared >= FULL_HEADLINE and 2 * shared >= self.shortest
        return 2 * shared if level == 1 else shared if 3 * shared >= self.shortest else 0

    cdef bint is_said_by(self, Span text) noexcept:
        """Whether a text is a good part of a title, and nothing else. Most fail at their first word."""
        cdef Span word, rest = text
        cdef uint64_t key
        cdef int shared = 0
        while key := take_word(&rest, &word):
            if not self._has(key):
                return False
            shared += 1
        return shared > 1 and 3 * shared >= self.shortest and not self.is_site(text)

    cdef inline bint _has(self, uint64_t key) noexcept:
        cdef bint is_there = False
        for index in range(self.count):
            is_there |= self.words[index] == key
        return is_there

    cdef int shared_words(self, Span text, int* others) noexcept:
        """How many of its words the titles have. The rest are added to `others`."""
        cdef Span word
        cdef uint64_t key
        cdef int shared = 0
        while key := take_word(&text, &word):
            is_shared = self._has(key)
            shared += is_shared
            others[0] += not is_shared
        return shared


cdef uint64_t _name_key(Span name) noexcept:
    cdef Span word
    cdef uint64_t key, joined = 0
    while key := take_word(&name, &word):
        joined = joined_keys(joined, key)
    return joined


cdef enum:
    BEFORE_HEADLINE = 150  # Bytes.
    # A teaser's date or author may stand this far above its linked heading.
    ABOVE_TEASER = 100


@cython.final
cdef class Places:
    cdef Clues clues
    cdef Clue* headline  # Or NULL.
    cdef bint has_article  # Whether an article holds the headline.
    cdef int rivals  # The articles that do not.
    cdef int first_rival  # The first of them after the headline.
    cdef int near_start  # In the clues' text.
    cdef int near_end

    def __init__(self, Clues clues):
        self.clues = clues

    cdef int settle(self) except -1:
        cdef Clues clues = self.clues
        cdef Clue* clue
        cdef Scope* scope
        cdef int index
        self.headline = clue_at(clues, clues.headline) if clues.headline >= 0 else NULL
        self.has_article = self.rivals = self.first_rival = self.near_start = self.near_end = 0
        index = self.headline.scope if self.headline else 0
        while not scope_at(clues, index).holds_headline:  # The page is its own parent.
            scope_at(clues, index).holds_headline = True
            index = scope_at(clues, index).parent
        for index in range(1, clues.scopes.count):
            scope = scope_at(clues, index)
            if scope.is_article and self._holds_headline(index):
                self.has_article = True
            elif scope.is_article and not scope.is_other and self._holds_headline(scope.parent):
                self.rivals += 1
                self.first_rival = self.first_rival or index
        if not self.headline:
            return 0
        self.near_start = self.headline.text.start - BEFORE_HEADLINE
        self.near_end = min(clues.headline_end, self.headline.text.end + AFTER_HEADLINE)
        for index in range(clues.found.count):
            clue = clue_at(clues, index)
            if clue.subject != A_HEADING or not clue.is_linked or clue.passage != self.headline.passage:
                continue
            if index < clues.headline and not self.has_article:
                self.near_start = self.headline.text.start
            elif index > clues.headline:
                self.near_end = min(self.near_end, clue.text.start - (0 if self.has_article else ABOVE_TEASER))
        return 0

    cdef bint is_own(self, int index) except -1:
        """Whether no element around the clue says that it is about something else."""
        cdef Clue* clue = clue_at(self.clues, index)
        cdef int number = clue.scope, outermost = 0
        cdef Scope* scope = scope_at(self.clues, number)
        if scope.is_other and not scope.is_article:
            return False
        while not self._holds_headline(number):
            if scope.is_other or scope.has_linked_heading:
                return False
            outermost, number = number, scope.parent
            scope = scope_at(self.clues, number)
        if not outermost:
            return True
        scope = scope_at(self.clues, outermost)
        if self.has_article:  # Some pages keep their microdata in an item of its own.
            return self.rivals == 1 and not scope.headings and clue.source == MICRODATA
        # The headline stands above the article, or above the posts of a thread.
        return self.rivals == 1 or outermost == self.first_rival and not scope.headings and self.headline != NULL and (
            index > self.clues.headline)

    cdef bint is_near(self, Clue* clue) noexcept:
        return self.headline != NULL and clue.passage == self.headline.passage and (
            self.near_start <= clue.text.start <= self.near_end)

    cdef bint is_in_place(self, int index) except -1:
        """Whether a clue is the page's own, and as close to the headline as its source has to be."""
        cdef Clue* clue = clue_at(self.clues, index)
        if not clue.passage:
            return True
        if not self.is_own(index):
            return False
        if clue.source == MICRODATA or self.is_near(clue):
            return True
        return clue.scope != 0 and (clue.source == MARKED or clue.passage == self.clues.footer_passage) or (
            not self.headline and self.clues.headings == 0 and clue.source == MARKED)

    cdef Span after_headline(self) noexcept:
        return part(&self.clues.passages, self.headline.text.end if self.headline else 0, self.near_end)

    cdef bint is_in_clue(self, Span text, int subject) except -1:
        """Whether the text starts in a heading, or in a clue of this subject that is known to be another's."""
        cdef Clue* clue
        cdef Span around
        for index in range(self.clues.found.count):
            clue = clue_at(self.clues, index)
            around = text_of_clue(self.clues, clue)
            if around.start <= text.start < around.end and (clue.subject == A_HEADING and clue == self.headline or (
                    clue.subject == subject and clue.source == NO_SOURCE) or not self.is_own(index)):
                return True
        return False

    cdef bint _holds_headline(self, int scope) except -1:
        return scope_at(self.clues, scope).holds_headline
