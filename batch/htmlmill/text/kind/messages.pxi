# Cuts a text into clauses, and tells those that are the message of an error page or a wall.

cpdef enum Word:
    PAGE = 1 << 0
    ITEM = 1 << 1
    ASKED_FOR = 1 << 2
    NEGATION = 1 << 3
    FOUND = 1 << 4
    MISSING = 1 << 5
    NOT_FOUND_CODE = 1 << 6
    ERROR = 1 << 7
    SERVER_CODE = 1 << 8
    SERVER = 1 << 9
    TROUBLE = 1 << 10
    DENIED_CODE = 1 << 11
    DENIED = 1 << 12
    CHALLENGE = 1 << 13
    WAIT = 1 << 14
    LOGIN = 1 << 15
    TO_GO_ON = 1 << 16
    CONSENT_TITLE = 1 << 17
    CONSENT = 1 << 18
    ACCEPT = 1 << 19
    JAVASCRIPT = 1 << 20
    ENABLE = 1 << 21
    LOADING = 1 << 22
    REDIRECT = 1 << 23
    ADVICE = 1 << 24
    EXPLAINS = 1 << 25
    SYSTEM = 1 << 26
    AVAILABLE = 1 << 27
    MAINTENANCE = 1 << 28
    FILLER = 1 << 29
    FOR_SALE = 1 << 30

cdef enum Topic:
    NO_TOPIC, NOT_FOUND, SERVER_ERROR, REFUSAL, SIGN_IN, CONSENT_WALL, SCRIPT, MOVED

# WEAK may well be a real page's title, as "404" and "Forbidden" may. A SENTENCE speaks to the visitor.
cdef enum Strength:
    NO_MESSAGE, WEAK, CLEAR, SENTENCE

cdef struct Clause:
    uint32_t words  # Of `Word`.
    int others  # How many words the table lacks.
    int topic
    int strength

cdef enum:
    # How many other words may stand in a sentence that is unmistakable.
    OTHERS_IN_SENTENCE = 4
    OTHERS_IN_REQUEST = 12

cdef Phrases WORDS = load_phrases(
    {int(Word[key.upper()]): phrases for key, phrases in vocabulary.PHRASES.items()}, False)


cdef Clause take_clause(Span* text) noexcept:
    """`text` is not empty."""
    cdef Clause clause = Clause(0, 0, NO_TOPIC, NO_MESSAGE)
    cdef Span taken, rest = span(text.start, find_clause_end(text[0]))
    cdef uint32_t word
    cdef int others = 0
    while True:
        word = take_phrase(&WORDS, &rest, &taken)
        if is_empty(taken):
            break
        if taken.start > text.start and taken.start[-1] == c"/" and (
                taken.start - 1 == text.start or taken.start[-2] in b" '\"/"):  # A server quotes the path.
            rest.start, word = find_space(taken.start, rest.end), FILLER
        clause.words |= word
        others += 0 if word else 1 if stands_alone(code_point(taken.start, taken.end)) else 2
    clause.others = (others + 1) // 2
    text.start = rest.end + (rest.end < text.end)
    while text.start < text.end and text.start[0] & 0xC0 == 0x80:
        text.start += 1
    return _with_message(clause) if clause.words & ~FILLER else clause


cdef Bytes find_clause_end(Span text) noexcept:
    cdef Bytes p = text.start
    cdef bint is_last
    while (p := find_punctuation(p, text.end)) < text.end:
        is_last = p + 1 == text.end or p[1] <= c" "
        if p[0] in b"\n\t|()!?;" or p[0] in b".:" and is_last or p[0] in b"-_/" and p > text.start and (
                is_last and p[-1] == c" " or p + 1 < text.end and p[1] >= 0xE3):
            return p
        if p[0] >= 0xC2 and code_point(p, text.end) in (
                0xB7, 0xBB, 0x2013, 0x2014, 0x2022, 0x2026, 0x2039, 0x203A, 0x3002, 0xFF01, 0xFF0C, 0xFF1A, 0xFF5C):
            return p
        p += 1
    return p


cdef Clause _with_message(Clause clause) noexcept:
    cdef uint32_t words = clause.words
    cdef bint is_missing = words & MISSING or words & NEGATION and words & FOUND
    if clause.others > OTHERS_IN_REQUEST or words & EXPLAINS:
        return clause
    if words & CHALLENGE:
        return _as(clause, REFUSAL, SENTENCE)
    if words & JAVASCRIPT and words & ENABLE:
        return _as(clause, SCRIPT, SENTENCE)
    if clause.others <= OTHERS_IN_SENTENCE:
        if is_missing and words & ASKED_FOR and (words & (PAGE | ITEM) or not clause.others):
            return _as(clause, NOT_FOUND, SENTENCE)
        if words & LOGIN and words & TO_GO_ON:
            return _as(clause, SIGN_IN, SENTENCE)
        if words & CONSENT_TITLE:
            return _as(clause, CONSENT_WALL, CLEAR)
    if _tells_of_trouble(words, clause.others):
        return _as(clause, SERVER_ERROR, WEAK if clause.others else CLEAR)
    if is_missing and not clause.others:
        return _as(clause, NOT_FOUND, CLEAR if words & (PAGE | NOT_FOUND_CODE | ERROR) or (
            words & ITEM and words & FOUND) else WEAK)
    if words & REDIRECT:
        return _as(clause, MOVED, WEAK if clause.others else CLEAR)
    return clause if clause.others or words & ADVICE else _with_label(clause)


cdef inline bint _tells_of_trouble(uint32_t words, int others) noexcept:
    cdef bint is_unavailable = words & NEGATION and words & AVAILABLE
    if words & NOT_FOUND_CODE:
        return False
    if is_unavailable and words & MAINTENANCE or words & SYSTEM and words & ERROR and others <= OTHERS_IN_SENTENCE:
        return True
    return others <= 1 and (words & SERVER or is_unavailable and words & (SYSTEM | PAGE))


cdef Clause _with_label(Clause clause) noexcept:
    """A code and a word make each other clear."""
    cdef uint32_t words = clause.words, codes = words & (NOT_FOUND_CODE | SERVER_CODE | DENIED_CODE)
    cdef Strength strength = CLEAR if codes and words & (ERROR | DENIED | TROUBLE) else WEAK
    if words & (DENIED | DENIED_CODE | WAIT):
        return _as(clause, REFUSAL, strength)
    if words & (NOT_FOUND_CODE | SERVER_CODE | TROUBLE):
        return _as(clause, NOT_FOUND if words & NOT_FOUND_CODE else SERVER_ERROR, strength)
    return _as(clause, SIGN_IN, WEAK) if words & LOGIN else clause


cdef inline Clause _as(Clause clause, Topic topic, Strength strength) noexcept:
    return Clause(clause.words, clause.others, topic, strength)
