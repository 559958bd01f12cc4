from libc.stdint cimport uint32_t

from htmlmill.text.core.scan cimport Span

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

cpdef enum Topic:
    NO_TOPIC, NOT_FOUND, SERVER_ERROR, REFUSAL, SIGN_IN, CONSENT_WALL, SCRIPT, MOVED

# WEAK may well be a real page's title, as "404" and "Forbidden" may. A SENTENCE speaks to the visitor.
cpdef enum Strength:
    NO_MESSAGE, WEAK, CLEAR, SENTENCE

cdef struct Clause:
    uint32_t words  # Of `Word`.
    int others  # How many words the table lacks.
    int topic
    int strength

cdef Clause take_clause(Span* text) noexcept
