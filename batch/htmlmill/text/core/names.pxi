# The one matcher for class names and ids. It reads a list of names once, and remembers all that it means.

from htmlmill.text.vocabulary import names as vocabulary

cdef enum:
    LONGEST_NAMES = 400  # Utility frameworks and blog engines list dozens.
    LONGEST_HINTS = 96  # Those that name the element come first.
    ENTRY_BITS = 12
    ENTRY_COUNT = 4096
    REMEMBERED_BITS = 11
    REMEMBERED_COUNT = 2048
    SHORTEST_STEM = 3
    SHORTEST_REST = 2
    LONGEST_HASH = 16
    LONGEST_BY_CHANCE = 3  # A hash may spell a word of so many letters.
    # What a name such as "md:hidden" may mean, which holds only at times. "hover:line-through" strikes nothing.
    ON_ANY_SCREEN = CLASS_FOR_SOME_SCREENS | CLASS_SPACED | CLASS_ROW

cdef enum EntryTrait:
    STARTS_PAIR = 1
    IS_STATE = 2
    NAMES_SUBJECT = 4

# A word, a pair of words, a stem or a whole name. An unknown one has an empty entry.
cdef struct Entry:
    uint64_t key
    uint64_t hints
    uint32_t text
    uint16_t page
    uint16_t traits

cdef struct Remembered:
    uint64_t key
    Meaning meaning

cdef Entry ENTRIES[ENTRY_COUNT]
cdef Entry NO_ENTRY
cdef uint8_t KNOWN[ENTRY_COUNT]  # A bit for each eighth of a slot that a key hashes to, as in phrases.pxi.
# By a hash of the first three letters of a stem, and of its last three: a bit for each size that such a stem has.
cdef uint16_t STEM_STARTS[ENTRY_COUNT]
cdef uint16_t STEM_ENDS[ENTRY_COUNT]
cdef Remembered REMEMBERED[REMEMBERED_COUNT]
cdef uint64_t COMMENT_HINT = vocabulary.hint_mask("comment"), FORUM_HINT = vocabulary.hint_mask("forum")


cdef Meaning* meaning_of(Span names) noexcept:
    """It holds until the next call."""
    names = first_bytes(names, LONGEST_NAMES)
    cdef uint64_t key = _hash_of(names)
    cdef Remembered* known = &REMEMBERED[key >> 64 - REMEMBERED_BITS]
    if known.key != key:
        known.key = key
        _read_names(&known.meaning, names)
    return &known.meaning


cdef inline uint64_t _hash_of(Span names) noexcept:
    """Four loads that overlap cover most lists, with no loop whose end a processor would have to guess."""
    cdef Py_ssize_t last = size_of(names) - 8, place
    cdef uint64_t key = (size_of(names) + 1) * SCATTER
    if last < 0:
        return _mixed(key, load_word(names.start, names.end))
    for place in range(0, 24, 8):
        key = _mixed(key, _word_at(names.start + min(place, last)))
    for place in range(24, last, 8):
        key = _mixed(key, _word_at(names.start + place))
    return _mixed(key, _word_at(names.start + last))


cdef inline uint64_t _mixed(uint64_t key, uint64_t word) noexcept:
    return (key ^ key >> 29 ^ word) * 0xD6E8FEB86659FD93ULL


cdef inline uint64_t _word_at(Bytes p) noexcept:
    return load_word(p, p + 8)


cdef uint8_t meaning_of_first(Span names) noexcept:
    return _entry(~key_of(next_token(&names))).text & 2 * CLASS_EDIT_LINK - 1


cdef void _read_names(Meaning* meaning, Span written) noexcept:
    cdef unsigned char padded[LONGEST_NAMES + 32]  # So that no load or search needs care at the end.
    cdef Bytes colon, readable = &padded[0] + sizeof(padded)
    cdef Span name, rest = span(padded, &padded[0] + size_of(written))
    cdef Entry found
    if not is_empty(written):  # An empty one may have no address.
        memcpy(padded, written.start, size_of(written))
    memset(&padded[size_of(written)], c" ", 32)
    meaning.text = meaning.page = meaning.hints = 0
    meaning.first_name = _hash_first_name(rest)
    while rest.start < rest.end:
        name = span(rest.start, find_space(rest.start, readable))
        rest.start = name.end + 1
        if is_empty(name):
            continue
        colon = find_either(name.start, readable, c":", c" ")
        found = _read_name(span(colon + 1 if colon < name.end else name.start, name.end), readable)
        meaning.text |= found.text & ON_ANY_SCREEN if colon < name.end else found.text
        meaning.page |= found.page
        meaning.hints |= found.hints if name.start - &padded[0] < LONGEST_HINTS else 0
    if meaning.hints & COMMENT_HINT:  # A blog's "comment thread-odd" is no forum.
        meaning.hints &= ~FORUM_HINT


cdef inline Entry _read_name(Span name, Bytes readable) noexcept:
    cdef Entry found = _entry(~name_key(name.start, size_of(name), readable) if name.start < name.end else 0)[0]
    cdef Entry* entry
    cdef Span word
    cdef uint64_t key, earlier = 0
    cdef Span rest = name
    while not is_empty(word := next_word(&rest)):
        key = name_key(word.start, size_of(word), readable)
        if earlier:
            _add_entry(&found, _entry(_pair_key(earlier, key)))
        entry = _entry(key)
        if entry.key and size_of(word) <= LONGEST_BY_CHANCE and _is_generated(name, word):
            continue
        earlier = key if entry.traits & STARTS_PAIR else 0
        _add_entry(&found, entry)
        if not entry.hints and size_of(word) >= SHORTEST_STEM + SHORTEST_REST:
            _add_stems(&found, word, readable)
    if found.traits & IS_STATE:
        found.page &= NAMES_NOT_FOUND
        found.hints = 0
    return found


cdef bint _is_generated(Span name, Span word) noexcept:
    """Whether a word of a name is part of a hash, such as "kAdQrs" or "1ad9fx": three short pieces or more."""
    cdef int pieces = 1
    while word.start > name.start and is_alnum(word.start[-1]) and size_of(word) < LONGEST_HASH:
        word.start -= 1
    while word.end < name.end and is_alnum(word.end[0]) and size_of(word) < LONGEST_HASH:
        word.end += 1
    for index in range(1, size_of(word)):
        pieces += is_digit(word.start[index]) != is_digit(word.start[index - 1]) or (
            word.start[index - 1] >= c"a" > word.start[index])
    return pieces >= 3 and 2 * size_of(word) < 5 * pieces


cdef inline void _add_stems(Entry* found, Span word, Bytes readable) noexcept:
    cdef unsigned int fitting = (2 << min(size_of(word) - SHORTEST_REST, 15)) - 1
    cdef unsigned int starts = STEM_STARTS[_stem_place(word.start)] & fitting
    cdef unsigned int ends = STEM_ENDS[_stem_place(word.end - SHORTEST_STEM)] & fitting
    while starts:
        _add_entry(found, _entry(name_key(word.start, lowest_bit(starts), readable) + 1))
        starts &= starts - 1
    while ends:
        _add_entry(found, _entry(name_key(word.end - lowest_bit(ends), lowest_bit(ends), readable) + 1))
        ends &= ends - 1


cdef inline void _add_entry(Entry* found, Entry* entry) noexcept:
    found.text |= entry.text
    if not found.traits & NAMES_SUBJECT:
        found.page |= entry.page
        found.hints |= entry.hints
        found.traits |= entry.traits


cdef inline uint32_t _hash_first_name(Span names) noexcept:
    cdef uint32_t hashed = 0
    cdef Span rest = names, first = next_token(&rest)
    if equals(first, b"odd") or equals(first, b"even"):
        names = next_token(&rest)
    while names.start < names.end and (names.start[0] > c"9" or names.start[0] == c"-"):
        hashed = hashed * 33 + names.start[0]
        names.start += 1
    return hashed << 8


cdef inline uint64_t _pair_key(uint64_t first, uint64_t second) noexcept:
    return first * 0xD6E8FEB86659FD93ULL + second


cdef inline unsigned int _stem_place(Bytes p) noexcept:
    return <uint64_t>(p[0] << 16 | p[1] << 8 | p[2] | 0x202020) * SCATTER >> 64 - ENTRY_BITS


cdef inline Entry* _entry(uint64_t key) noexcept:
    cdef unsigned int eighth = key * SCATTER >> 61 - ENTRY_BITS, slot = eighth // 8
    if not KNOWN[slot] >> eighth % 8 & 1:
        return &NO_ENTRY
    while ENTRIES[slot].key != key and ENTRIES[slot].key:
        slot = (slot + 1) % ENTRY_COUNT
    return &ENTRIES[slot]


cdef uint64_t _store(uint64_t key, uint32_t text, uint16_t page, uint64_t hints, uint16_t traits) noexcept:
    cdef unsigned int eighth = key * SCATTER >> 61 - ENTRY_BITS
    KNOWN[eighth // 8] |= 1 << eighth % 8
    cdef Entry* entry = _entry(key)
    entry[0] = Entry(key, entry.hints | hints, entry.text | text, entry.page | page, entry.traits | traits)
    return key


cdef int _add_name(str entry, uint32_t text, uint16_t page, uint64_t hints, uint16_t traits) except -1:
    """A whole name's key is that of a word with its bits flipped, and a stem's is one more."""
    cdef bytes letters = entry.strip("<>.*").encode()
    cdef Span name = span_of(letters)
    cdef uint64_t key = key_of(name)
    if entry.startswith("<"):
        TABLES.hints[rule_named(letters).tag] |= hints
        return 0
    if entry.startswith("."):
        key = ~key
    elif "-" in entry:
        first, second = letters.split(b"-")
        key = _pair_key(_store(key_of(span_of(first)), 0, 0, 0, STARTS_PAIR), key_of(span_of(second)))
    elif entry.endswith("*"):
        STEM_STARTS[_stem_place(name.start)] |= 1 << len(letters)
        STEM_ENDS[_stem_place(name.end - SHORTEST_STEM)] |= 1 << len(letters)
        _store(key + 1, text, page, hints, traits)
    _store(key, text, page, hints, traits)
    return 0


def _load_names():
    cdef Span name
    if len(vocabulary.HINTS) > 64:
        raise OverflowError("names.py has more hints than the 64 bits that stand for them")
    for entry, kind in _entries(vocabulary.LEADING | vocabulary.TEXT, TextName, "CLASS_"):
        _add_name(entry, kind, 0, 0, 0)
        if kind <= CLASS_EDIT_LINK:
            letters = entry.removeprefix(".").encode()
            name = span_of(letters)
            TABLES.may_lead[leading_place(name, name.end)] = True
    for entry, kind in _entries(vocabulary.PAGE, PageName, "NAMES_"):
        _add_name(entry, 0, kind, 0, 0)
    for number, entries in enumerate(vocabulary.HINTS.values()):
        for entry in entries.split():
            _add_name(entry, 0, 0, 1 << number, 0)
    for entry in vocabulary.STATES.split():
        _add_name(entry, 0, 0, 0, IS_STATE)
    for entry in vocabulary.SUBJECTS.split():
        _add_name(entry, 0, 0, 0, NAMES_SUBJECT)


_load_names()
