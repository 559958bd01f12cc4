"""Calls the C++ library inside pycld2's extension. Its Python function adds a third to the time for a short text.

The names are as GCC and Clang mangle them. The build pins pycld2's version, so they cannot change unnoticed.
"""

from posix.dlfcn cimport RTLD_NOW, dlopen, dlsym

import os

from htmlmill.rows.derived import _pycld2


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
    found.is_reliable = is_reliable
    return found


cdef str code_of(int language):
    if (code := CODES.get(language)) is None:
        code = CODES[language] = LANGUAGE_CODE(language).decode()
    return code
