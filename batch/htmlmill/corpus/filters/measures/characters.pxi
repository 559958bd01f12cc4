# What the rules ask about a character, and about the ends of a text.
#
# Every text that is measured is padded, so that a whole window can be read from any place in it.

cdef enum:
    WINDOW = 64  # Bytes, with a bit for each in a mask.
    BULLET = 0x2022
    ELLIPSIS = 0x2026

cdef enum:  # A character's traits.
    KNOWN = 1
    SPACE = 2
    LETTER = 4
    IN_WORD = 8  # Letters, digits and combining marks.
    ALONE = 16  # A letter that counts as a word, because spaces do not part its script's words.
    SYMBOL = 32
    ENDS_SENTENCE = 64
    DIGIT = 128

cdef unsigned char TRAITS[0x110000]  # Filled in as characters turn up.
cdef str SENTENCE_ENDS = ".!?։؟۔܀܁܂߹।॥།၊။።፧፨᙮។៕᠃᠉᥄᥅‼‽⁇⁈⁉。﹒﹖﹗！．？｡"
# The starts of their letters' names. Korean has spaces, but its published thresholds count the parts of words.
_SCRIPTS_WITHOUT_SPACES = tuple("CJK HIRAGANA KATAKANA HALFWIDTH HANGUL THAI LAO KHMER MYANMAR TIBETAN".split())


cdef inline unsigned char traits_of(unsigned int code) except 0:
    return TRAITS[code] or _learn(code)


cdef inline unsigned char traits_at(Bytes p, Bytes end) except 0:
    return traits_of(take_character(&p, end))


cdef unsigned char _learn(unsigned int code) except 0:
    cdef str character = chr(code), kind = unicodedata.category(character)
    cdef unsigned char traits = KNOWN
    if character.isspace() or code in (0, 0x200B):
        traits |= SPACE
    elif kind[0] in "LMN" or kind == "Cf" or code == 0xF0B:  # Persian has joiners in its words, and Tibetan dots.
        traits |= IN_WORD
        if kind[0] == "L":
            traits |= LETTER
        elif kind == "Nd":
            traits |= DIGIT
        if kind[0] != "N" and unicodedata.name(character, "").startswith(_SCRIPTS_WITHOUT_SPACES):
            traits |= ALONE
    elif character in SENTENCE_ENDS:
        traits |= ENDS_SENTENCE
    elif kind[0] == "S" and code > 0x7F:
        traits |= SYMBOL
    TRAITS[code] = traits
    return traits


cdef inline unsigned int take_character(Bytes* p, Bytes end) noexcept:
    cdef unsigned int code = p[0][0]
    p[0] += 1
    if code < 0x80:
        return code
    code &= 0x1F if code < 0xE0 else 0x0F if code < 0xF0 else 0x07
    while p[0] < end and p[0][0] & 0xC0 == 0x80:
        code = code << 6 | p[0][0] & 0x3F
        p[0] += 1
    return min(code, 0x10FFFFU)


cdef inline int strip_spaces(Span* text) except -1:
    cdef Bytes p
    while text.start < text.end:
        p = text.start
        if not traits_of(take_character(&p, text.end)) & SPACE:
            break
        text.start = p
    while text.start < text.end and traits_at(last_character(text[0]), text.end) & SPACE:
        text.end = last_character(text[0])
    return 0


cdef inline Py_ssize_t characters_in(Span text) noexcept:
    cdef Py_ssize_t count = 0
    while size_of(text) >= WINDOW:
        count, text.start = count + count_bits(mask_of_starts(text.start)), text.start + WINDOW
    return count + count_bits(mask_of_starts(text.start) & (1ULL << size_of(text)) - 1)


cdef inline bint has_prefix(Span text, const char* prefix) noexcept:
    """Letter case counts."""
    return starts_with_bytes(text, literal(prefix))


for _code in range(0x80):
    _learn(_code)
