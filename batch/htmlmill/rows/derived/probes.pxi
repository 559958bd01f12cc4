# Tells the commonest languages in Latin letters by their function words, at even distances in a text's prose.
#
# That takes a tenth of the detector's time. It also sees where two such languages take turns, which the detector takes
# for one. What it cannot tell at a glance is doubtful, and left to the detector.

cdef enum:
    PROBES = 12
    PROBE_BYTES = 63  # With the byte before them, they are one wide mask.
    MOST_ACCENTS = 9  # A probe with more characters outside ASCII is in another script.
    WORD_BITS = 11
    LANGUAGE_COUNT = 7
    # What a probe finds, beside a bit for each language.
    IS_TELLING = 0x80
    ANY_LANGUAGE = IS_TELLING - 1
    OTHER_SCRIPT = ANY_LANGUAGE

# Words of up to seven bytes. The first of a language are rare in all others, and the second in the others here.
FUNCTION_WORDS = {
    "en": ("the and that with from you your this which they their these been were when what how its there would",
           "of to are for by be it or at we has have can not all more our new about"),
    "de": ("und für von ist nicht sich zu auch auf eine einen wird sind werden bei oder nach wir zum zur über",
           "der den dem mit ein im sie ich aus wie"),
    "fr": ("est une dans pour vous nous avec aux sont cette être leur qu'il", "les et sur pas ce"),
    "es": ("los y más pero muy fue sus hay sin", "el las"),
    "it": ("della che sono gli delle nel nella anche più degli alla questo", "di è dei"),
    "pt": ("não uma são em pelo pela você foi muito", "os ao dos com"),
    "nl": ("een zijn niet voor wordt naar bij ook deze uit", "het van op"),
}
# These make a probe doubtful. They belong to languages that share many of the words above.
WORDS_OF_RELATIVES = "tae frae wi nie vir unha amb els ass vun fir og och att yn fan"

cdef uint64_t WORDS[1 << WORD_BITS]  # A word's bytes, with what it tells in the highest.

cdef struct Probes:
    int count
    int votes[LANGUAGE_COUNT]
    int doubtful_count
    Span doubtful[PROBES]  # From each such probe to the end of its line.
    int in_other_script  # Of the doubtful ones.


cdef void probe(Prose* prose, Probes* probes) noexcept:
    """A language gets its votes only with two different telling words, as a single one may be another's too."""
    cdef Line* line = <Line*>prose.lines.memory.data
    cdef Py_ssize_t place, passed = 0
    cdef Span window
    cdef int index, language, found
    cdef int languages[PROBES]
    cdef uint64_t words
    cdef uint64_t telling[LANGUAGE_COUNT]
    memset(probes, 0, sizeof(Probes))
    memset(telling, 0, sizeof(telling))
    probes.count = min(prose.weight // PROSE_LINE, <int>PROBES)
    for index in range(probes.count):
        place = prose.weight * (2 * index + 1) // (2 * probes.count)
        while passed + line.weight <= place:
            passed += line.weight
            line += 1
        window = _window_at(line.text, size_of(line.text) * (place - passed) // line.weight)
        words = 0
        found = _words_in(window, line.text, &words)
        probes.in_other_script += found == OTHER_SCRIPT
        if not found and size_of(line.text) > PROBE_BYTES:
            found = _words_in(_window_beside(window, line.text), line.text, &words)
        probes.doubtful[index] = span(window.start, line.text.end)
        languages[index] = language = lowest_bit(found) if count_bits(found & ANY_LANGUAGE) == 1 else -1
        if language >= 0:
            probes.votes[language] += 1
            telling[language] |= words
    for language in range(<int>LANGUAGE_COUNT):
        if count_bits(telling[language]) < 2:
            probes.votes[language] = 0
    for index in range(probes.count):
        if languages[index] < 0 or not probes.votes[languages[index]]:
            probes.doubtful[probes.doubtful_count] = probes.doubtful[index]
            probes.doubtful_count += 1


cdef inline Span _window_at(Span line, Py_ssize_t middle) noexcept:
    line.start += max(0, min(middle - PROBE_BYTES // 2, size_of(line) - PROBE_BYTES))
    return first_bytes(line, PROBE_BYTES)


cdef inline Span _window_beside(Span window, Span line) noexcept:
    cdef Py_ssize_t step = PROBE_BYTES if line.end - window.end > window.start - line.start else -PROBE_BYTES
    return _window_at(line, window.start - line.start + PROBE_BYTES // 2 + step)


cdef int _words_in(Span window, Span line, uint64_t* telling) noexcept:
    """What those between two spaces tell. Each telling one sets a bit of its own, as far as 64 bits go."""
    cdef unsigned char padded[64 + 8]
    cdef uint64_t key
    cdef uint64_t* entry
    cdef int start, size, found = 0
    memset(padded, 0, sizeof(padded))
    padded[0] = c" " if window.start == line.start else window.start[-1]
    memcpy(&padded[1], window.start, size_of(window))
    if count_bits(mask_of_leads(padded)) > MOST_ACCENTS:
        return OTHER_SCRIPT
    cdef uint64_t spaces = mask_of_either(padded, c" ", c" ")
    while spaces & spaces - 1:
        start = lowest_bit(spaces) + 1
        spaces &= spaces - 1
        size = lowest_bit(spaces) - start
        key = _word_key(load_word(&padded[start], &padded[start] + 8), size) if size < 8 else 0
        entry = _entry_of(key)
        found |= entry[0] >> 56
        telling[0] |= entry[0] >> 63 << (entry - &WORDS[0]) % 64
    return found


cdef inline bint is_function_word(Span word) noexcept:
    """It has under eight bytes."""
    return _entry_of(_word_key(load_word(word.start, word.end), size_of(word)))[0] != 0


cdef inline uint64_t _word_key(uint64_t word, int size) noexcept:
    """A capital at its start does not count, unless that is all there is."""
    return (word | 0x20 * (size > 1 and word & 0x80 == 0)) & (1ULL << 8 * size) - 1


cdef inline uint64_t* _entry_of(uint64_t key) noexcept:
    """An empty one if the word is not known."""
    cdef unsigned int place = key * SCATTER >> 64 - WORD_BITS
    while (WORDS[place] != 0) & (WORDS[place] << 8 != key << 8):
        place = (place + 1) % (1 << WORD_BITS)
    return &WORDS[place]


def _load_words(str words, uint64_t meaning):
    for word in words.encode().split():
        key = int.from_bytes(word, "little")
        _entry_of(key)[0] = key | meaning << 56


for _number, (_telling, _others) in enumerate(FUNCTION_WORDS.values()):
    _load_words(_telling, 1 << _number | IS_TELLING)
    _load_words(_others, 1 << _number)
_load_words(WORDS_OF_RELATIVES, ANY_LANGUAGE | IS_TELLING)
