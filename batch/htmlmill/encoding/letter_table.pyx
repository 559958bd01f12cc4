"""letters.json and symbols.py, unpacked into arrays for fluency.pyx.

Each letter and each pair of letters has a row, with its cost in bits in every language.
"""

from libc.string cimport memset

from htmlmill.encoding import symbols


cdef class LetterTable:
    def __init__(self, dict languages not None):
        if len(languages) > LANES:
            raise ValueError(f"the letter model holds at most {LANES} languages")
        self.load_symbols()
        self.new_row()
        self.row_of_letter[ord(" ")] = self.new_row()
        tables = sorted(languages.values(), key=lambda table: not table["pairs"])
        for lane, table in enumerate(tables):
            for bits, letters in table["letters"].items():
                self.load_letters(letters, lane, int(bits))
        for lane, table in enumerate(tables):
            for bits, pairs in table["pairs"].items():
                self.load_pairs(pairs, lane, int(bits))

    cdef int new_row(self) except -1:
        cdef uint8_t unknown = symbols.UNKNOWN_LETTER_BITS
        if self.row_count == MOST_ROWS:
            raise ValueError("the letter model has too many letters and pairs")
        memset(&self.rows[self.row_count], unknown, sizeof(Row))
        self.row_count += 1
        return self.row_count - 1

    cdef load_symbols(self):
        cdef Py_UCS4 character
        cdef int code
        for code in range(PLANE):
            character = code
            if character.isalpha():
                self.kinds[code] = LETTER | (IDEOGRAPH if code >= FIRST_IDEOGRAPH else CAPITAL * character.isupper())
            elif code < 0x80:
                self.kinds[code] = MAY_PRECEDE | MAY_FOLLOW
        memset(self.symbol_bits, symbols.OTHER_SYMBOL_BITS, PLANE)
        for bits, chars in symbols.SYMBOL_BITS.items():
            for character in <str> chars:
                self.symbol_bits[character] = bits
                self.kinds[character] &= MAY_PRECEDE | MAY_FOLLOW
        for character in <str> symbols.JUNK:
            self.symbol_bits[character], self.kinds[character] = symbols.JUNK_BITS, JUNK
        for character in <str> symbols.VOWEL_POINTS:
            self.symbol_bits[character], self.kinds[character] = symbols.VOWEL_POINT_BITS, VOWEL_POINT
        for character in <str> symbols.MAY_PRECEDE_LETTER:
            self.kinds[character] |= MAY_PRECEDE
        for character in <str> symbols.MAY_FOLLOW_LETTER:
            self.kinds[character] |= MAY_FOLLOW

    cdef load_letters(self, str letters, int lane, uint8_t bits):
        cdef Py_UCS4 letter
        for letter in letters:
            if self.row_of_letter[<uint16_t> letter] == UNKNOWN_ROW:
                self.add_letter(<uint16_t> letter)
            self.rows[self.row_of_letter[<uint16_t> letter]].bits[lane] = bits

    cdef add_letter(self, uint16_t letter):
        self.row_of_letter[letter] = self.new_row()
        self.kinds[letter] |= LETTER  # vowel signs and tone marks too
        if letter < FIRST_IDEOGRAPH:
            capital = chr(letter).upper()
            if len(capital) == 1 and self.row_of_letter[<uint16_t> ord(capital)] == UNKNOWN_ROW:
                self.row_of_letter[<uint16_t> ord(capital)] = self.row_of_letter[letter]

    cdef load_pairs(self, str pairs, int lane, uint8_t bits):
        cdef Py_ssize_t at
        cdef uint16_t first, second
        for at in range(0, len(pairs) - 1, 2):
            first = self.row_of_letter[<uint16_t> <Py_UCS4> pairs[at]]
            second = self.row_of_letter[<uint16_t> <Py_UCS4> pairs[at + 1]]
            if max(first, second) >= MOST_PAIRED:
                raise ValueError("the letter model has too many letters in alphabets")
            if not self.row_of_pair[first][second]:
                self.row_of_pair[first][second] = self.new_row()
                self.rows[self.row_count - 1] = self.rows[second]
            self.rows[self.row_of_pair[first][second]].bits[lane] = bits
