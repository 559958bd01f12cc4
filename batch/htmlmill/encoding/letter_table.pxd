from libc.stdint cimport uint8_t, uint16_t


cdef enum:
    LANES = 48  # one for each language
    PLANE = 0x10000
    MOST_ROWS = 0x8000
    MOST_PAIRED = 512  # letters of alphabets take the first rows, so that their pairs fit a square table
    UNKNOWN_ROW = 0
    EDGE_ROW = 1
    FIRST_IDEOGRAPH = 0x3000  # kana and Hangul count as ideographs: they too are scored singly

cdef enum:  # what a character is
    LETTER = 1
    CAPITAL = 2
    IDEOGRAPH = 4
    MAY_PRECEDE = 8
    MAY_FOLLOW = 16
    JUNK = 32
    VOWEL_POINT = 64

ctypedef struct Row:
    uint8_t bits[LANES]


cdef class LetterTable:
    cdef uint8_t kinds[PLANE]
    cdef uint8_t symbol_bits[PLANE]
    cdef uint16_t row_of_letter[PLANE]
    cdef uint16_t row_of_pair[MOST_PAIRED][MOST_PAIRED]
    cdef Row rows[MOST_ROWS]
    cdef int row_count

    cdef int new_row(self) except -1
    cdef load_symbols(self)
    cdef load_letters(self, str letters, int lane, uint8_t bits)
    cdef add_letter(self, uint16_t letter)
    cdef load_pairs(self, str pairs, int lane, uint8_t bits)
