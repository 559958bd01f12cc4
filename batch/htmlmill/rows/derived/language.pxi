# `text_language`, by Compact Language Detector 2. docs/columns.md compares it with the others.
#
# It calls the C++ library inside pycld2's extension. Its Python function adds a third to the time for a short text.
# The names are as GCC and Clang mangle them. The build pins pycld2's version, so they cannot change unnoticed.

from posix.dlfcn cimport RTLD_NOW, dlopen, dlsym

import os

from htmlmill.rows import _pycld2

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
cdef dict CODES = {}


cdef Guesses detect(Span text) noexcept:
    """`text` is valid UTF-8 with no control or noncharacter, and a NUL follows it."""
    cdef Guesses found
    cdef int letters
    cdef flag is_reliable = False
    cdef const char* start = <const char*>text.start
    DETECT(start, text.end - text.start, True, found.languages, found.percents, &letters, &is_reliable)
    # Japanese writes many terms in Latin letters, which may outweigh the grammar around them.
    if found.percents[1] >= 33 and equals(literal(LANGUAGE_CODE(found.languages[1])), b"ja") and (
            equals(literal(LANGUAGE_CODE(found.languages[0])), b"en")):
        found.languages[0], found.percents[0] = found.languages[1], found.percents[0] + found.percents[1]
        found.percents[1] = 0
    found.is_reliable = is_reliable
    return found


cdef str code_of(int language):
    if (code := CODES.get(language)) is None:
        code = CODES[language] = LANGUAGE_CODE(language).decode()
    return code


cdef enum:
    # With these, 99.6% of 3,628 real pages get the language that a 50 KB sample gives.
    FIRST_SAMPLE = 160
    SECOND_SAMPLE = 1000
    CLEAR_PERCENT = 90

# These have near twins that a short sample does not tell apart.
cdef set HAS_A_TWIN = {
    "id", "ms", "bs", "hr", "sr", "no", "nn", "da", "gl", "sco", "xh", "zu", "rw", "rn", "bh", "mk"}
ISO_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh", "xx-Bugi": "bug", "xx-Goth": "got", "un": None, "zzp": None}


def languages(texts):
    cdef Sampler sampler
    memset(&sampler, 0, sizeof(Sampler))
    try:
        return [_language(span_of(text), &sampler) if text else None for text in texts]
    finally:
        release_sampler(&sampler)


cdef str _language(Span text, Sampler* sampler):
    cdef Guesses found = detect(take_sample(sampler, text, FIRST_SAMPLE))
    cdef str code = code_of(found.languages[0])
    if text.end - text.start > FIRST_SAMPLE and (
            not found.is_reliable or found.percents[0] < CLEAR_PERCENT or code in HAS_A_TWIN):
        code = _commonest(detect(take_sample(sampler, text, SECOND_SAMPLE)))
    # Of a script that it has no language for, it gives only the script.
    return ISO_CODES.get(code, None if code.startswith("xx") else code)


cdef str _commonest(Guesses found):
    cdef int place, best = 0, most = 0
    for place in range(3):
        if found.percents[place] > most and code_of(found.languages[place]) != "un":
            best, most = place, found.percents[place]
    return code_of(found.languages[best])
