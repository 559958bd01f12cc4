"""Looks up class names, schema.org types and the words of bylines in tables.py."""

from libc.stdint cimport uint8_t

from htmlmill.text.core.phrases cimport Phrases
from htmlmill.text.core.scan cimport contains, is_empty, next_token, next_word

from htmlmill.text.publication import tables

cdef enum:
    LONGEST_NAMES = 160  # Longer lists are those of utility frameworks, or of a post's rubrics.
    FILTER_BITS = 13

cdef Phrases NAMES = Phrases({int(Meaning[key.upper()]): words for key, words in tables.NAMES.items()})
cdef Phrases TYPES = Phrases({int(Meaning[key.upper()]): words for key, words in tables.TYPES.items()})
cdef Phrases WORDS = Phrases({int(Word[key.upper()]): words for key, words in tables.WORDS.items()})
cdef uint8_t STARTS_NAME[1 << FILTER_BITS]


cdef inline unsigned int _place(uint32_t four_bytes) noexcept:
    return <uint32_t>((four_bytes | 0x20202020U) * 0x9E3779B1U) >> 32 - FILTER_BITS


for _kind in ("author", "date", "published"):
    for _name in tables.NAMES[_kind].encode().split(b", "):
        STARTS_NAME[_place(int.from_bytes(_name[:4]))] = True


cdef bint may_name_clue(Span names) noexcept:
    """Whether any four bytes start a name for a date or an author. It is many times faster than reading the words."""
    cdef uint32_t window = 0
    cdef uint8_t found = 0
    cdef Py_ssize_t index
    for index in range(min(names.end - names.start, LONGEST_NAMES)):
        window = window << 8 | names.start[index]
        found |= STARTS_NAME[_place(window)]
    return found


cdef uint32_t meaning_of_names(Span names) noexcept:
    cdef uint32_t meaning, meanings = 0
    cdef Span name
    names.end = names.start + min(names.end - names.start, LONGEST_NAMES)
    while not is_empty(name := next_token(&names)):
        meaning = NAMES.all_in(next_word(&name))
        if not meaning & WRAPPER:
            while not is_empty(name):
                meaning |= NAMES.all_in(next_word(&name))
            meanings |= meaning
    return meanings & ~WRAPPER


cdef uint32_t meaning_of_type(Span name) noexcept:
    """Of a type or of its URL: ARTICLE, PAGE, NEUTRAL or OTHER, which may be a THING or MEDIA too."""
    cdef Span word, last = name, rest = name
    while not is_empty(word := next_word(&rest)):
        last = word
    cdef uint32_t meaning = TYPES.all_in(last)
    if meaning == PAGE and (contains(name, b"collection") or contains(name, b"profile") or contains(name, b"search")):
        return NEUTRAL
    if contains(name, b"videoobject") or contains(name, b"audioobject"):
        return MEDIA | OTHER
    return meaning if meaning & ~THING else meaning | OTHER


cdef uint32_t take_phrase(Span* text, Span* taken) noexcept:
    return WORDS.take(text, taken)


cdef uint32_t words_in(Span text) noexcept:
    return WORDS.all_in(text)


cdef bint is_author_label(Span text) noexcept:
    cdef Span taken
    return WORDS.take(&text, &taken) & BY and not WORDS.take(&text, &taken) and is_empty(taken)
