# The one matcher for phrases. It reads a text word by word, whatever its letter case and punctuation.
#
# A table is one hash table that holds each phrase's beginnings too. In a table of *stems*, only a word's first six
# letters count, without their accents.

from cpython.unicode cimport Py_UNICODE_TOLOWER

cdef enum:
    STEM_LETTERS = 6
    CASED = 0x590  # Latin, Greek, Cyrillic and Armenian end here. Later scripts have no case.
    COPYRIGHT_SIGN = 0xA9

cdef struct Phrase:
    uint64_t key
    uint32_t meaning  # 0 if these words only start a phrase.
    bint goes_on

cdef struct Phrases:
    Phrase* entries
    uint8_t* known  # A bit for each eighth of a slot that a key hashes to. It spares most words the larger table.
    int bits

cdef Phrase NO_PHRASE
cdef uint16_t UNACCENTED[CASED]


cdef Phrases load_phrases(dict table, bint of_stems) except *:
    """`table` gives each meaning, a number, its phrases, parted by commas. Those of one phrase are or-ed."""
    cdef Phrases phrases
    cdef Buffer memory = Buffer(NULL, 0, 0, 0, NULL)  # It serves until the process ends.
    cdef Span rest, word
    cdef uint64_t key, following
    cdef int words = 1
    if of_stems:
        from unicodedata import normalize

        for code in range(<int>CASED):  # Greek capitals have no accents.
            UNACCENTED[code] = ord(normalize("NFD", chr(code).casefold())[0])
    written = [(phrase, meaning) for meaning, listed in table.items() for phrase in listed.encode().split(b",")]
    for phrase, _ in written:
        rest = span_of(phrase)
        while take_word(&rest, &word):
            words += 1
    phrases.bits = int(words).bit_length() + 1
    append_repeated(&memory, 0, (sizeof(Phrase) + 1) << phrases.bits)
    phrases.entries, phrases.known = <Phrase*>memory.data, memory.data + (sizeof(Phrase) << phrases.bits)
    for phrase, meaning in written:
        rest = span_of(phrase)
        if not (key := _take(&rest, &word, of_stems)):
            raise ValueError("a table has a phrase with no word")
        while following := _take(&rest, &word, of_stems):
            _claim_phrase(&phrases, key).goes_on = True
            key = joined_keys(key, following)
        _claim_phrase(&phrases, key).meaning |= <uint32_t>meaning
    return phrases


cdef Phrase* _claim_phrase(Phrases* phrases, uint64_t key) noexcept:
    cdef size_t eighth = key * SCATTER >> 61 - phrases.bits
    phrases.known[eighth // 8] |= 1 << eighth % 8
    cdef Phrase* entry = _phrase(phrases, key)
    entry.key = key
    return entry


cdef uint32_t take_phrase(Phrases* phrases, Span* text, Span* taken) noexcept:
    """Take the longest phrase at the start and return its meaning, or else a word. `taken` is empty at the end."""
    cdef uint64_t following, key = _take(text, taken, False)
    cdef Phrase* entry = _phrase(phrases, key)
    cdef uint32_t meaning = entry.meaning
    cdef Span word, rest = text[0]
    while entry.goes_on and (following := take_word(&rest, &word)):
        key = joined_keys(key, following)
        entry = _phrase(phrases, key)
        if entry.meaning:
            meaning, text.start, taken.end = entry.meaning, word.end, word.end
    return meaning


cdef inline uint32_t phrases_in(Phrases* phrases, Span text) noexcept:
    cdef uint32_t meanings = 0
    cdef Span taken
    while not is_empty(text):
        meanings |= take_phrase(phrases, &text, &taken)
    return meanings


cdef inline uint32_t phrases_ending_with(Phrases* phrases, uint64_t word, uint64_t* begun) noexcept:
    """For a caller that takes the words itself. `begun` carries the phrase that the words before may be part of."""
    cdef Phrase* entry = _phrase(phrases, word)
    cdef Phrase* longer = _phrase(phrases, joined_keys(begun[0], word)) if begun[0] else entry
    begun[0] = longer.key if longer.goes_on else entry.key if entry.goes_on else 0
    return entry.meaning | longer.meaning


cdef uint64_t take_word(Span* text, Span* word) noexcept:
    """Take the first word or number, and return its key. 0 if there is none."""
    return _take(text, word, False)


cdef inline uint64_t take_stem(Span* text) noexcept:
    cdef Span word
    return _take(text, &word, True)


cdef inline uint64_t joined_keys(uint64_t first, uint64_t second) noexcept:
    return (first ^ first >> 29) * 0xD6E8FEB86659FD93ULL + second


cdef inline bint stands_alone(unsigned int code) noexcept:
    """In Thai, Chinese, Japanese and Korean, a phrase may start and end at any character."""
    return code >= 0x3005 or 0xE00 <= code < 0xF00


cdef inline bint _is_word_character(unsigned int code) noexcept:
    """Unlike `isalnum`, it takes in the vowel signs of Indic scripts and Thai."""
    if code < 0xC0:
        return is_alnum(code)
    return not (0x2000 <= code < 0x3005 or 0x3008 <= code < 0x3021 or 0xFE00 <= code < 0xFF21 or code >= 0x1F000
                or code in (0xD7, 0x60C, 0x61F, 0x964, 0x30FB, 0xFF5C, 0xFF5E))


cdef inline uint64_t _take(Span* text, Span* word, bint is_stem) noexcept:
    cdef uint64_t key = 0
    cdef unsigned int code = 0
    cdef int letters = 0
    cdef Bytes p = text.start, end = text.end
    p += p < end and p[0] == c" "
    while p < end and not is_letter(code := p[0]) and not _is_word_character(code := code_point(p, end)):
        p = next_character(p, end)
        if is_stem and code == COPYRIGHT_SIGN:
            text.start = p
            return code
    word.start = p
    cdef bint is_number = is_digit(code)
    if p < end and is_letter(code):
        letters = _take_letters(p, end, &key)
        key >>= 8 * max(0, letters - STEM_LETTERS) if is_stem else 0
        p += letters
        if p == end or letters < 8 and p[0] < 0x80:  # Most words end here.
            text.start = word.end = p
            return key
    while p < end:
        if is_digit(p[0]) if is_number else is_letter(p[0]):
            code, p = p[0] | 0x20, p + 1
        elif is_number or p[0] < 0x80 or not _is_word_character(code := code_point(p, end)) or (
                stands_alone(code) and p > word.start):
            break
        else:
            code = code if code >= CASED else UNACCENTED[code] if is_stem else <unsigned int>Py_UNICODE_TOLOWER(code)
            p = next_character(p, end)
        letters += 1
        if not is_stem or letters <= STEM_LETTERS:  # The key of up to eight ASCII letters is their bytes.
            key = (key << 8) + (key >> 56) * SCATTER + (code if code < 0x80 else code * SCATTER)
        if stands_alone(code):
            break
    text.start = word.end = p
    return key if p > word.start else 0


cdef inline int _take_letters(Bytes p, Bytes end, uint64_t* key) noexcept:
    """One to eight ASCII letters at once. A loop would be mispredicted at the end of nearly every word."""
    cdef uint64_t ones = 0x0101010101010101ULL, loaded = load_word(p, end)
    cdef uint64_t lowered = (loaded | 0x20 * ones) & 0x7F * ones
    cdef uint64_t letters = lowered + (0x80 - c"a") * ones & ~(lowered + (0x7F - c"z") * ones) & ~loaded
    cdef uint64_t others = ~letters & 0x80 * ones
    cdef int size = lowest_bit(others) >> 3 if others else 8
    key[0] = swap_bytes(lowered) >> 64 - 8 * size
    return size


cdef inline Phrase* _phrase(Phrases* phrases, uint64_t key) noexcept:
    """An empty entry if the phrase is not known."""
    cdef size_t eighth = key * SCATTER >> 61 - phrases.bits, slot = eighth // 8
    if not phrases.known[slot] >> eighth % 8 & 1:
        return &NO_PHRASE
    while phrases.entries[slot].key != key and phrases.entries[slot].key:
        slot = (slot + 1) & ((1 << phrases.bits) - 1)
    return &phrases.entries[slot]
