"""The words of a page's titles, which tell its own headline from those of its teasers and from the site's name."""

cimport cython

from htmlmill.text.core.phrases cimport take_word

cdef enum:
    FULL_HEADLINE = 4  # Words. A site's name seldom has as many.


@cython.final
cdef class Titles:
    cdef void clear(self) noexcept:
        self.count = self.site = self.is_matched = 0
        self.shortest = MOST_WORDS

    cdef void add(self, Span title) noexcept:
        cdef Span word
        cdef uint64_t key
        cdef int before = self.count
        while self.count < MOST_WORDS and (key := take_word(&title, &word)):
            self.words[self.count] = key
            self.count += 1
        if self.count > before:
            self.shortest = min(self.shortest, self.count - before)

    cdef void name_site(self, Span name) noexcept:
        self.site = self.site or _key(name)

    cdef bint is_site(self, Span name) noexcept:
        return self.site and self.site == _key(name)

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

    cdef int shared_words(self, Span text, int* others) noexcept:
        """How many of its words the titles have. The rest are added to `others`."""
        cdef Span word
        cdef uint64_t key
        cdef int index, shared = 0
        cdef bint is_shared
        while key := take_word(&text, &word):
            is_shared = False
            for index in range(self.count):
                is_shared |= self.words[index] == key
            shared += is_shared
            others[0] += not is_shared
        return shared


cdef uint64_t _key(Span name) noexcept:
    cdef Span word
    cdef uint64_t key, whole = 0
    while key := take_word(&name, &word):
        whole = whole * 0xD6E8FEB86659FD93ULL + key
    return whole
