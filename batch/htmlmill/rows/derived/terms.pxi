# Tells a Chinese, Japanese or Korean sentence that has terms in Latin letters from a sentence that only quotes one of
# those languages. The terms often have more letters than the grammar around them, and the detector goes by letters.

cdef enum:
    JUDGED_BYTES = 240
    TERMS_PER_CHARACTER = 2  # At most, in words.
    # English has a function word in about every three words, which say as much as so many characters.
    CHARACTERS_PER_FUNCTION_WORD = 5


cdef bint has_latin_terms(Span line) noexcept:
    """Whether the line's start is such a sentence. A name with its spelling, as in "Wei Zhang 张伟", is none."""
    cdef int characters = 0, stretches = 0, words = 0, function_words = 0
    cdef bint is_east_asian = False, has_particle = False
    cdef Py_ssize_t index
    cdef unsigned int code
    cdef Bytes start, p = line.start, end = first_bytes(line, JUDGED_BYTES).end
    for index in range(end - p):
        characters += _starts_east_asian(p[index])
    while characters and p < end:
        start, code = p, code_point(p, line.end)
        if is_letter(code):
            while p < end and (is_alnum(p[0]) or p[0] == c"-"):
                p += 1
            words, is_east_asian = words + 1, False
            function_words += p - start < 8 and is_function_word(span(start, p))
            continue
        if _starts_east_asian(p[0]):
            stretches, is_east_asian = stretches + (not is_east_asian), True
            has_particle |= code in (0x7684, 0x306E, 0xC758)  # 的, の and 의
        p = next_character(p, line.end)
    return (stretches > 1 or has_particle) and words <= TERMS_PER_CHARACTER * characters and (
        function_words * CHARACTERS_PER_FUNCTION_WORD < characters)


cdef inline bint _starts_east_asian(unsigned char byte) noexcept:
    """From U+3000 to U+D7FF, which is nearly all kana, Han and Hangul."""
    return <unsigned char>(byte - 0xE3) <= 0xED - 0xE3
