"""`text_language`, by Compact Language Detector 2. docs/columns.md compares it with the others."""

from libc.string cimport memset

from htmlmill.rows.derived.cld2 cimport Guesses, code_of, detect
from htmlmill.rows.derived.prose cimport Sampler, release_sampler, take_sample
from htmlmill.text.core.scan cimport Span, span_of

cdef enum:
    # With these, 99.8% of 2,436 real pages get the language that a 50 KB sample gives.
    FIRST_SAMPLE = 160
    SECOND_SAMPLE = 2000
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
