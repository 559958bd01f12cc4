# `text_language` and its score, by Compact Language Detector 2. docs/contributing/text.md compares it with others.
#
# It calls the C++ library inside pycld2's extension. Its Python function adds a third to the time for a short text.
# The names are as GCC and Clang mangle them. The build pins pycld2's version, so they cannot change unnoticed.

from posix.dlfcn cimport RTLD_NOW, dlopen, dlsym

import os

from htmlmill.rows import _pycld2

cdef struct Language:
    const char* code  # Or NULL.
    float share

# The three likeliest languages, and how much of the text is in each.
cdef struct Guesses:
    int languages[3]
    int percents[3]
    bint is_reliable


cdef extern from "<stdbool.h>":
    ctypedef bint flag "bool"


ctypedef int (*Detect)(
    const char* text, int size, flag is_plain, int* languages, int* percents, int* letters, flag* is_reliable) noexcept
ctypedef const char* (*LanguageCode)(int language) noexcept


cdef void* _function(const char* name) except NULL:
    cdef void* library = dlopen(os.fsencode(_pycld2.__file__), RTLD_NOW)
    cdef void* found = dlsym(library, name) if library else NULL
    if not found:
        raise ImportError(f"{_pycld2.__file__} lacks {name.decode()}")
    return found


cdef Detect DETECT = <Detect>_function(b"_ZN4CLD224ExtDetectLanguageSummaryEPKcibPNS_8LanguageEPiS4_Pb")
cdef LanguageCode LANGUAGE_CODE = <LanguageCode>_function(b"_ZN4CLD212LanguageCodeENS_8LanguageE")


cdef Guesses detect(Span text) noexcept:
    """`text` is valid UTF-8 with no control or noncharacter, and a NUL follows it."""
    cdef Guesses found
    cdef int letters
    cdef flag is_reliable = False
    cdef const char* start = <const char*>text.start
    DETECT(start, text.end - text.start, True, found.languages, found.percents, &letters, &is_reliable)
    found.is_reliable = is_reliable
    return found


cdef enum:
    # With these, 99.6% of 3,628 real pages get the language that a 50 KB sample gives.
    FIRST_SAMPLE = 160
    SECOND_SAMPLE = 1000
    FEW_DOUBTS = 6  # If no more than one probe in so many is doubtful, they are taken for names and terms.
    CLEAR_PERCENT = 90
    BYTES_PER_DOUBT = 40
    FULL_PERCENT = 99  # The most that the detector gives.
    MOST_LANGUAGES = 614  # The detector's NUM_LANGUAGES.

# What the detector's number for a language stands for.
cdef struct Known:
    const char* code  # NULL for none.
    bint is_confusable
    bint is_unknown

# These have close relatives that a short sample does not tell apart.
CONFUSABLE = {"id", "ms", "bs", "hr", "sr", "no", "nn", "da", "gl", "sco", "xh", "zu", "rw", "rn", "bh", "mk"}
ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "xx-Bugi": "bug", "xx-Goth": "got", "un": None, "zzp": None}
cdef Known KNOWN[MOST_LANGUAGES]
cdef dict CODES = {}  # One copy of each, so that their addresses can be compared.
cdef const char* PROBED_CODES[LANGUAGE_COUNT]


cdef Language language_of(Span text, bytes blocks) except *:
    """The prose decides. With little of it, tables have a say too. With only a menu beside them, all blocks have."""
    cdef Language found
    cdef Span rest
    cdef Prose* prose
    if blocks is not None:
        rest = without_blocks(text, blocks, 1 << CODE_BLOCK | 1 << MATH_BLOCK | 1 << TABLE_BLOCK)
        prose = find_prose(rest)
        if not prose.is_running:
            rest = without_blocks(text, blocks, 1 << CODE_BLOCK | 1 << MATH_BLOCK)
            prose = find_prose(rest)
        if (prose.is_running or has_sentence(prose)) and (found := _language_of_prose(prose, size_of(rest))).code:
            return found
    return _language_of_prose(find_prose(text), size_of(text))


cdef Language _language_of_prose(Prose* prose, Py_ssize_t text_size) except *:
    cdef Probes probes
    cdef Guesses doubtful
    cdef Language found
    cdef int language, size, leader = 0
    if not prose.weight:
        return Language(NULL, 0)
    probe(prose, &probes)
    if probes.doubtful_count == probes.count:
        return _detected(prose, text_size)
    memset(&doubtful, 0, sizeof(Guesses))
    if probes.doubtful_count * FEW_DOUBTS > probes.count:
        size = max(<int>FIRST_SAMPLE, probes.doubtful_count * BYTES_PER_DOUBT)
        doubtful = detect(take_starts(prose, probes.doubtful, probes.doubtful_count, size))
    for language in range(<int>LANGUAGE_COUNT):
        leader = language if probes.votes[language] > probes.votes[leader] else leader
    found.code, found.share = PROBED_CODES[leader], _probed_share(&probes, &doubtful, PROBED_CODES[leader])
    if 2 * probes.votes[leader] <= probes.count and (
            100 * min(found.share, _share_of(&doubtful, found.code)) < CLEAR_PERCENT):
        found.code = _detected(prose, text_size).code
        found.share = _probed_share(&probes, &doubtful, found.code)
    return found


cdef Language _detected(Prose* prose, Py_ssize_t size) except *:
    cdef bint is_whole = prose.weight <= 2 * FIRST_SAMPLE  # A second look would cost more than the rest of it does.
    cdef Guesses found = detect(take_sample(prose, SECOND_SAMPLE if is_whole else FIRST_SAMPLE))
    cdef Known* known = _known(found.languages[0])
    if size > FIRST_SAMPLE and (not found.is_reliable or found.percents[0] < CLEAR_PERCENT or known.is_confusable):
        found = found if is_whole else detect(take_sample(prose, SECOND_SAMPLE))
        known = _commonest(&found)
    return Language(known.code, _share_of(&found, known.code))


cdef Known* _commonest(Guesses* found) noexcept:
    cdef int place, best = 0, most = 0
    for place in range(3):
        if found.percents[place] > most and not _known(found.languages[place]).is_unknown:
            best, most = place, found.percents[place]
    return _known(found.languages[best])


cdef float _share_of(Guesses* found, const char* code) noexcept:
    """Chinese has two numbers, one for each script."""
    cdef int place, percent = 0
    for place in range(3):
        if _known(found.languages[place]).code == code:
            percent += found.percents[place]
    return min(1.0, percent / <double>FULL_PERCENT)


cdef float _probed_share(Probes* probes, Guesses* doubtful, const char* code) noexcept:
    """Names and terms that are in no language do not count against the one around them."""
    cdef int language, place, votes = 0, percent = FULL_PERCENT
    for language in range(<int>LANGUAGE_COUNT):
        if PROBED_CODES[language] == code:
            votes += probes.votes[language]
    for place in range(3):
        other = _known(doubtful.languages[place]).code
        if other != NULL and other != code:
            percent -= doubtful.percents[place]
    cdef double own = probes.doubtful_count * max(0, percent) / <double>FULL_PERCENT
    return (votes + min(own, probes.doubtful_count - (probes.in_other_script if votes else 0))) / probes.count


cdef inline Known* _known(unsigned int language) noexcept:
    return &KNOWN[language % MOST_LANGUAGES]


cdef const char* _spelled(str code) except NULL:
    cdef bytes spelled = CODES.setdefault(code, code.encode())
    return spelled


def _load_languages():
    for number, code in enumerate(FUNCTION_WORDS):
        PROBED_CODES[number] = _spelled(code)
    for number in range(<int>MOST_LANGUAGES):
        own = LANGUAGE_CODE(number).decode()
        # Of a script that it has no language for, it gives only the script.
        if code := ISO_CODES.get(own, None if own.startswith("xx") else own):
            KNOWN[number].code = _spelled(code)
        KNOWN[number].is_confusable, KNOWN[number].is_unknown = own in CONFUSABLE, own == "un"


_load_languages()
