"""Looks up an element's tag and names in hints.py."""

from htmlmill.text.core.rules cimport TAG_COUNT, tag_id
from htmlmill.text.core.scan cimport Bytes, Span, equals, is_empty, load_word, name_key, next_token, next_word, span_of

from htmlmill.text.main.hints import HINTS, STATES, SUBJECTS, mask

cdef enum:
    # Utility frameworks and blog engines list dozens of classes. Those that name the element come first.
    LONGEST_NAMES = 96
    SLOT_BITS = 11
    SLOTS = 2048
    SHORTEST_STEM = 3
    LONGEST_STEM = 13
    SHORTEST_REST = 2

cdef struct Word:
    uint64_t key
    uint64_t hints
    uint64_t stem_hints
    bint is_state
    bint names_subject

cdef uint64_t TAG_HINTS[TAG_COUNT]
cdef Word WORDS[SLOTS]
cdef uint64_t MAIN = mask("main"), COMMENT = mask("comment"), FORUM = mask("forum")
cdef int HINT_COUNT = len(HINTS)


cdef int hint_count() noexcept:
    return HINT_COUNT


cdef Name name_of(Names* names, Element* element) noexcept:
    cdef Name name = Name(0, TAG_HINTS[element.tag], element.tag)
    cdef Name* known
    cdef int which
    for which in range(4):
        if not is_empty(element.names[which]):
            known = _remembered(names, element.names[which])
            name.hints |= known.hints
            name.first_word += known.first_word if which == 0 else 0
    if equals(element.names[2], b"main") or equals(element.names[3], b"articlebody"):
        name.hints |= MAIN
    return name


cdef inline Name* _remembered(Names* names, Span value) noexcept:
    value.end = value.start + min(value.end - value.start, LONGEST_NAMES)
    cdef uint64_t key = value.end - value.start
    cdef Bytes p = value.start
    while p < value.end:
        key = (key ^ load_word(max(value.start, min(p, value.end - 8)), value.end)) * 0x9E3779B97F4A7C15ULL
        key ^= key >> 32
        p += 8
    cdef Name* name = &names.recent[key % <int>REMEMBERED_NAMES]
    if name.key != key:
        name[0] = Name(key, _hints_in(value), _first_word(value))
    return name


cdef uint32_t _first_word(Span classes) noexcept:
    cdef uint32_t hashed = 0
    cdef Span rest = classes, first = next_token(&rest)
    if equals(first, b"odd") or equals(first, b"even"):
        classes = next_token(&rest)
    while classes.start < classes.end and (classes.start[0] > c"9" or classes.start[0] == c"-"):
        hashed = hashed * 33 + classes.start[0]
        classes.start += 1
    return hashed << 8


cdef uint64_t _hints_in(Span value) noexcept:
    cdef uint64_t hints = 0
    cdef Span name, rest = value
    while not is_empty(name := next_token(&rest)):
        hints |= _hints_of_name(name, value.end)
    return hints & ~FORUM if hints & COMMENT else hints  # A blog's "comment thread-odd" is no forum.


cdef inline uint64_t _hints_of_name(Span rest, Bytes readable) noexcept:
    cdef uint64_t hints = 0
    cdef Span word
    cdef Word* known
    cdef Py_ssize_t size
    while not is_empty(word := next_word(&rest)):
        known = _word(name_key(word.start, word.end - word.start, readable))
        if known.is_state:
            return 0
        hints |= known.hints
        if known.names_subject:
            break
        if not known.key:
            for size in range(SHORTEST_STEM, min(word.end - word.start - SHORTEST_REST, LONGEST_STEM) + 1):
                hints |= _word(name_key(word.start, size, readable)).stem_hints
                hints |= _word(name_key(word.end - size, size, readable)).stem_hints
    return hints


cdef inline Word* _word(uint64_t key) noexcept:
    """An empty slot if the word is not known."""
    cdef unsigned int slot = key * 0x9E3779B97F4A7C15ULL >> 64 - SLOT_BITS
    while WORDS[slot].key != key and WORDS[slot].key:
        slot = (slot + 1) % SLOTS
    return &WORDS[slot]


cdef Word* _add_word(bytes name) except NULL:
    cdef Span text = span_of(name)
    cdef uint64_t key = name_key(text.start, text.end - text.start, text.end)
    cdef Word* word = _word(key)
    word.key = key
    return word


def _load():
    cdef Word* word
    if HINT_COUNT > MOST_HINTS:
        raise OverflowError("hints.py has more hints than MOST_HINTS in naming.pxd allows")
    for hint, names in enumerate(HINTS.values()):
        for name in names.encode().split():
            if name.startswith(b"<"):
                TAG_HINTS[tag_id(name.strip(b"<>"))] |= 1 << hint
            else:
                word = _add_word(name.removesuffix(b"*"))
                word.hints |= 1 << hint
                word.stem_hints |= 1 << hint if name.endswith(b"*") else 0
    for name in STATES.encode().split():
        _add_word(name).is_state = True
    for name in SUBJECTS.encode().split():
        _add_word(name).names_subject = True


_load()
