# A text's words as hashes, and their shingles. Each word has two hashes: with its numbers, and with a 0 for each.

cdef enum:
    WORDS = 5
    # What a character does, beyond the letter that it stands for.
    IS_LEARNT = 1
    PARTS_WORDS = 2
    IS_A_LETTER = 4
    IS_A_DIGIT = 8
    GOES_ON_A_NUMBER = 16
    STANDS_ALONE = 32
    MAY_COMPOSE = 64

cdef uint8_t ROLES[0x110000]  # Filled in as characters turn up.


@cython.final
cdef class Words:
    cdef Buffer hashes, runs
    cdef Py_ssize_t count
    cdef bint may_be_decomposed

    def __dealloc__(self):
        release(&self.hashes)
        release(&self.runs)

    cdef int read(self, Span text) except -1:
        cdef Bytes p = text.start
        cdef uint64_t word = 0, wording = 0, eight
        cdef unsigned int code
        cdef int size, role, all_roles = 0
        cdef bint is_in_a_number = False
        reset(&self.hashes)
        # A word takes a byte and a space, or a letter of three bytes.
        cdef uint64_t* first = <uint64_t*>extend(&self.hashes, (size_of(text) // 2 + 2) * 2 * sizeof(uint64_t))
        cdef uint64_t* out = first
        while p < text.end:
            # Most words are a few ASCII letters, which are taken at once.
            if not word and text.end - p > 8 and (size := count_letters(eight := eight_at(p))):
                word = wording = (eight | 0x20 * EACH_BYTE) << 64 - 8 * size
                p, is_in_a_number = p + size, False
                if p[0] == c" ":
                    out[0] = out[1] = word
                    p, out, word, wording = p + 1, out + 2, 0, 0
                    continue
            if p[0] < 0x80:
                code, p = p[0], p + 1
            else:
                code, p = min(code_point(p, text.end), 0x10FFFFU), next_character(p, text.end)
            role = ROLES[code] or _learn_role(code)
            all_roles |= role
            if role & (PARTS_WORDS | STANDS_ALONE):
                out[0], out[1] = word, wording
                out += 2 * (word != 0)
                word = wording = 0
            if role & IS_A_LETTER:
                code = lower(code) if code < 0x80 else <unsigned int>Py_UNICODE_TOLOWER(code)
                word = _with_letter(word, code)
                if not role & IS_A_DIGIT:
                    wording = _with_letter(wording, code)
                elif not is_in_a_number:
                    wording = _with_letter(wording, c"0")
            if role & STANDS_ALONE:
                out[0], out[1] = word, wording
                out += 2
                word = wording = 0
            is_in_a_number = role & IS_A_DIGIT or is_in_a_number and role & GOES_ON_A_NUMBER
        out[0], out[1] = word, wording
        self.count, self.may_be_decomposed = (out - first) // 2 + (word != 0), all_roles & MAY_COMPOSE != 0
        return 0

    cdef inline Py_ssize_t shingle_count(self) noexcept:
        return max(self.count - WORDS + 1, 0)

    cdef Span shingles(self, bint with_numbers) except *:
        """They hold until the next call."""
        cdef const uint64_t* words = <const uint64_t*>whole(&self.hashes).start + (not with_numbers)
        cdef Py_ssize_t index
        reset(&self.runs)
        cdef uint64_t* out = <uint64_t*>extend(&self.runs, (self.count + 1) * sizeof(uint64_t))
        cdef uint64_t run = 0
        for index in range(self.count):
            out[index] = mixed(words[2 * index])
        for index in range(self.shingle_count()):  # Each word has its own rotation, so their order counts.
            run = out[index] ^ _rotated(out[index + 1], 13) ^ _rotated(out[index + 2], 26)
            out[index] = mixed(run ^ _rotated(out[index + 3], 39) ^ _rotated(out[index + 4], 52))
        return span(<Bytes>out, <Bytes>(out + self.shingle_count()))


cdef inline uint64_t _with_letter(uint64_t word, unsigned int code) noexcept:
    """Up to eight ASCII letters hash to their own bytes."""
    if code >= 0x80:
        return (word + code) * ODD
    return (word >> 8 | <uint64_t>code << 56) ^ (word & 0xFF) * ODD


cdef inline uint64_t _rotated(uint64_t value, int bits) noexcept:
    return value << bits | value >> (64 - bits)


cdef int _learn_role(unsigned int code) except -1:
    cdef str character = chr(code)
    cdef int role = IS_LEARNT
    if Py_UNICODE_ISALNUM(code):
        role |= IS_A_LETTER | IS_A_DIGIT * Py_UNICODE_ISDECIMAL(code) | STANDS_ALONE * _is_unspaced(code)
    elif is_blank(code):
        role |= PARTS_WORDS
    elif code in b".,":
        role |= GOES_ON_A_NUMBER
    is_jamo = 0x1100 <= code < 0x1200
    if is_jamo or unicodedata.category(character)[0] == "M" or not unicodedata.is_normalized("NFC", character):
        role |= MAY_COMPOSE
    ROLES[code] = role
    return role
