"""Loads names.py into one hash table. Reading all of an element's names is slow, so the rules do it last."""

from htmlmill.text.core.rules cimport SLOT_COUNT, slot_of
from htmlmill.text.core.scan cimport find_byte, is_empty, name_key, next_word, span, span_of

from htmlmill.text.names import KINDS, LEADING

cdef enum:
    LONGEST_NAMES = 400  # Utility frameworks list dozens.

cdef struct Entry:
    uint64_t key
    uint32_t kinds

cdef Entry ENTRIES[SLOT_COUNT]
cdef Entry RECENT[SLOT_COUNT]  # By a hash of a whole list of names, because a page uses the same few again and again.
cdef uint32_t ON_ANY_SCREEN = FOR_SOME_SCREENS | SPACED | ROW


cdef uint32_t kinds_in(Span names) noexcept:
    cdef uint64_t key = names.end - names.start
    cdef Bytes p = names.start
    if is_empty(names):
        return 0
    names.end = names.start + min(names.end - names.start, LONGEST_NAMES)
    while True:
        key = (key ^ key >> 29 ^ load_word(p, names.end)) * 0xD6E8FEB86659FD93ULL
        if names.end - p <= 8:
            break
        p += min(8, names.end - p - 8)
    cdef Entry* known = &RECENT[slot_of(key)]
    if known.key != key:
        known[0] = Entry(key, _read_kinds(names))
    return known.kinds


cdef uint32_t _read_kinds(Span names) noexcept:
    cdef uint32_t kinds = 0
    cdef Bytes colon
    cdef Span name, rest = names
    while not is_empty(rest):
        name = next_token(&rest)
        colon = find_byte(name.start, name.end, c":")
        if colon < name.end:  # As in "md:hidden" and "hover:line-through", it holds only at times.
            name.start = colon + 1
            kinds |= (kinds_of_name(name) | _kinds_of_words(name, names.end)) & ON_ANY_SCREEN
        else:
            kinds |= kinds_of_name(name) | _kinds_of_words(name, names.end)
    return kinds


cdef uint32_t kinds_of_name(Span name) noexcept:
    return 0 if is_empty(name) else _entry(_whole_key(name)).kinds


cdef uint32_t _kinds_of_words(Span name, Bytes readable) noexcept:
    cdef uint32_t kinds = 0
    cdef uint64_t key, earlier = 0
    cdef Span word = next_word(&name)
    while not is_empty(word):
        key = name_key(word.start, word.end - word.start, readable)
        kinds |= _entry(key).kinds | (_entry(_pair_key(earlier, key)).kinds if earlier else 0)
        earlier, word = key, next_word(&name)
    return kinds


cdef inline uint64_t _whole_key(Span name) noexcept:
    return ~name_key(name.start, name.end - name.start, name.end)


cdef inline uint64_t _pair_key(uint64_t first, uint64_t second) noexcept:
    return first * 0xD6E8FEB86659FD93ULL + second


cdef inline Entry* _entry(uint64_t key) noexcept:
    cdef unsigned int slot = slot_of(key)
    while ENTRIES[slot].key != key and ENTRIES[slot].key:
        slot = (slot + 1) % SLOT_COUNT
    return &ENTRIES[slot]


cdef uint64_t _key(bytes written) except 0:
    cdef Span text = span_of(written)
    if written.startswith(b"."):
        return _whole_key(span(text.start + 1, text.end))
    if b"-" in written:
        first, second = written.split(b"-")
        return _pair_key(_key(first), _key(second))
    return name_key(text.start, len(written), text.end)


def _load():
    cdef Span name
    named = [(written, kind) for kind, names in (LEADING | KINDS).items() for written in names.encode().split()]
    if 2 * len(named) > SLOT_COUNT:
        raise OverflowError("names.py has more names than SLOT_COUNT in rules.pxd allows")
    for written, kind in named:
        _entry(_key(written)).key = _key(written)
        _entry(_key(written)).kinds |= <uint32_t>Kind[kind.upper()]
        if kind in LEADING:
            name = span_of(written)
            MAY_LEAD[filter_place(span(name.start + 1, name.end), name.end)] = True


_load()
