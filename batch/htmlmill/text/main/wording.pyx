"""Compares the first words of a block with phrases.py, and with the page's title and description."""

from libc.string cimport memset

from htmlmill.text.core.scan cimport Bytes, code_point, next_character, span_of

from htmlmill.text.main.phrases import PHRASES

cdef enum:
    STEM = 6
    # Latin, Greek, Cyrillic and Armenian end here. Later scripts have no case.
    CASED = 0x590
    COPYRIGHT_SIGN = 0xA9
    SLOT_BITS = 13
    SLOTS = 8192
    IN_TITLE = 1
    IN_SUMMARY = 2

cdef struct Phrase:
    uint32_t key
    uint32_t kinds

cdef Phrase KNOWN[SLOTS]
cdef int PHRASE_COUNT = len(PHRASES)
# Each letter in lower case and without its accent, since Greek capitals have none. 0 for what parts words.
cdef unsigned short FOLDED[CASED]


cdef int phrase_count() noexcept:
    return PHRASE_COUNT


cdef void add_words(Words* words, Span text) noexcept:
    cdef Bytes p = text.start
    cdef unsigned int code, letters = 0
    cdef uint32_t stem = 0
    cdef int count = words.count
    cdef bint stands_alone
    while p < text.end and count < MOST_WORDS:
        if p[0] < 0x80:
            code = FOLDED[p[0]]
            p += 1
        else:
            code = code_point(p, text.end)
            p = next_character(p, text.end)
            stands_alone = 0x3040 <= code < 0xA000 or code == COPYRIGHT_SIGN
            if stands_alone:
                if letters:
                    words.stems[count], count = stem, count + 1
                if count < MOST_WORDS:
                    words.stems[count], count = code, count + 1
                stem = letters = 0
                continue
            code = FOLDED[code] if code < CASED else 0 if 0x2000 <= code < 0x3040 or code >= 0xFE00 else code
        # Without a branch, which the ends of words would make the processor mispredict.
        words.stems[count] = stem
        count += (code == 0) & (letters != 0)
        stem = (stem * 0x01000193U + code if letters < STEM else stem) & -<uint32_t>(code != 0)
        letters = (letters + 1) & -<uint32_t>(code != 0)
    if letters and count < MOST_WORDS:
        words.stems[count], count = stem, count + 1
    words.count = count


cdef void read_subject(Subject* subject, Span title, Span summary) noexcept:
    cdef Words words
    cdef int index
    memset(subject, 0, sizeof(Subject))
    words.count = 0
    add_words(&words, title)
    subject.title_words = words.count
    for index in range(words.count):
        subject.marks[_place(words.stems[index])] |= IN_TITLE
    words.count = 0
    add_words(&words, summary)
    for index in range(1, words.count):
        subject.marks[_place(_pair(words.stems[index - 1], words.stems[index]))] |= IN_SUMMARY


cdef Wording wording_of(Words* words, Subject* subject) noexcept:
    cdef Wording wording = Wording(0, 0, words.count, 0, 0, 0)
    cdef int index, shared = 0
    cdef uint32_t pair
    for index in range(words.count):
        shared += subject.marks[_place(words.stems[index])] & IN_TITLE
        if index:
            pair = _pair(words.stems[index - 1], words.stems[index])
            wording.in_summary += subject.marks[_place(pair)] >= IN_SUMMARY
            wording.phrases |= _phrase(pair).kinds
        wording.phrases |= _phrase(words.stems[index]).kinds
        if index < 2:
            wording.opening = wording.phrases
    if shared:
        wording.in_title = 255 * shared // words.count
        wording.of_title = min(255, 255 * shared // subject.title_words)
    return wording


cdef inline uint32_t _pair(uint32_t first, uint32_t second) noexcept:
    return first * 0x85EBCA6BU + second + 1


cdef inline unsigned int _place(uint32_t key) noexcept:
    return <uint32_t>(key * 0x9E3779B1U) // (0x100000000ULL // <int>FILTER_SIZE)


cdef inline Phrase* _phrase(uint32_t key) noexcept:
    """An empty slot if the phrase is not known."""
    cdef unsigned int slot = <uint32_t>(key * 0x9E3779B1U) >> 32 - SLOT_BITS
    while KNOWN[slot].key and KNOWN[slot].key != key:
        slot = (slot + 1) % SLOTS
    return &KNOWN[slot]


def _load():
    from unicodedata import normalize

    cdef Words words
    cdef uint32_t key
    for code in range(<int>CASED):
        FOLDED[code] = ord(normalize("NFD", chr(code).casefold())[0]) if chr(code).isalnum() else 0
    for kind, phrases in enumerate(PHRASES.values()):
        for phrase in phrases.encode().split():
            words.count = 0
            add_words(&words, span_of(phrase))
            if not 0 < words.count < 3:
                raise ValueError(f"{phrase.decode()} in phrases.py is not one word or two")
            key = words.stems[0] if words.count == 1 else _pair(words.stems[0], words.stems[1])
            _phrase(key).key = key
            _phrase(key).kinds |= 1 << kind


_load()
