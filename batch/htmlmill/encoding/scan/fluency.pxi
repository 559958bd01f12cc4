# How many bits a text costs in the language that suits it best. Mojibake costs half as much again as real text.
#
# The model is pairs of letters for alphabets and single characters for Chinese, Japanese and Korean. All languages
# are scored at once, in loops over lanes that the compiler turns into vector code.

from htmlmill.encoding import symbols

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
    """letters.json and symbols.py as arrays. Each letter and pair of letters has a row of its cost in each language."""

    cdef uint8_t kinds[PLANE]
    cdef uint8_t symbol_bits[PLANE]
    cdef uint16_t row_of_letter[PLANE]
    cdef uint16_t row_of_pair[MOST_PAIRED][MOST_PAIRED]
    cdef Row rows[MOST_ROWS]
    cdef int row_count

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


cdef enum:  # bits: estimates of -log2 of how often each happens, checked with benchmarks/encodings_compare.py
    FOREIGN_WORD = 10
    GLUED_SYMBOL = 10
    GLUED_SCRIPTS = 4
    LONE_IDEOGRAPH = 8  # glued to a Latin word, as in "it’s" read as GBK
    STRAY_CJK_SYMBOL = 14  # before any ideograph, as in "¡B" read as Big5
    OPENING_APOSTROPHE = 9
    STRAY_VOWEL_POINT = 20
    FIRST_CAPITAL = 2
    SECOND_CAPITAL = 3
    ODD_CASE = 9
    SYMBOL_IN_A_ROW = 2
    SYMBOL_SEEN_BEFORE = 6
    DEAREST_COMMON_SYMBOL = 12

cdef enum:  # tenths of a letter, set so that real text of every script costs about 4 bits a letter
    LETTER_WEIGHT = 10
    THAI_WEIGHT = 11
    SYMBOL_WEIGHT = 17
    SYLLABLE_WEIGHT = 21
    HAN_WEIGHT = 24

ctypedef struct Word:
    uint16_t bits[LANES]
    uint32_t shared_bits  # the same in every language
    uint32_t letters
    uint32_t capitals_in_a_row
    uint32_t weight
    uint16_t last_row
    bint has_non_ascii

ctypedef struct Tally:
    uint16_t bits[LANES]  # a sample is too short to overflow them
    uint32_t shared_bits
    uint32_t weight

ctypedef struct Reading:
    Tally whole
    Tally non_ascii  # the words and symbols that the encoding has a part in
    Word word
    uint16_t last_code
    uint8_t last_kind
    bint is_east_asian
    uint16_t symbols_seen[256]


cdef inline void add_step(LetterTable table, Word* word, uint16_t row) noexcept:
    cdef int lane
    cdef uint16_t pair = table.row_of_pair[word.last_row][row] if max(word.last_row, row) < MOST_PAIRED else 0
    cdef Row step = table.rows[pair if pair else row]
    for lane in range(LANES):
        word.bits[lane] += step.bits[lane]
    word.last_row = row


cdef inline void add_word(Tally* tally, const Word* word) noexcept:
    """Any word may be a name or a quotation from another language, at a price."""
    cdef int lane
    cdef uint16_t as_foreign = 0xFFFF - FOREIGN_WORD
    for lane in range(LANES):
        as_foreign = min(as_foreign, word.bits[lane])
    as_foreign += FOREIGN_WORD
    for lane in range(LANES):
        tally.bits[lane] += min(as_foreign, word.bits[lane])
    tally.shared_bits += word.shared_bits
    tally.weight += word.weight


cdef inline uint32_t least_bits(const Tally* tally) noexcept:
    cdef int lane
    cdef uint16_t least = tally.bits[0]
    for lane in range(LANES):
        least = min(least, tally.bits[lane])
    return least + tally.shared_bits


cdef inline int case_bits(const Word* word, uint8_t kind, uint8_t before) noexcept:
    if not kind & CAPITAL:
        return ODD_CASE if before & CAPITAL and word.capitals_in_a_row > 1 else 0
    if word.letters == 0:
        return FIRST_CAPITAL
    if not before & CAPITAL:
        return ODD_CASE
    return SECOND_CAPITAL if word.capitals_in_a_row == 1 else 0


cdef inline uint32_t weight_of(uint16_t code, uint8_t kind) noexcept:
    if kind & IDEOGRAPH:
        return HAN_WEIGHT if 0x4E00 <= code < 0xA000 else SYLLABLE_WEIGHT
    return THAI_WEIGHT if code >> 7 == 0x0E00 >> 7 else LETTER_WEIGHT


cdef inline void read_letter(LetterTable table, Reading* reading, uint16_t code, uint8_t kind) noexcept:
    cdef Word* word = &reading.word
    add_step(table, word, table.row_of_letter[code])
    word.shared_bits += case_bits(word, kind, reading.last_kind)
    if not (reading.last_kind & (LETTER | MAY_PRECEDE) or kind & IDEOGRAPH):
        reading.whole.shared_bits += GLUED_SYMBOL
        reading.non_ascii.shared_bits += GLUED_SYMBOL
    reading.is_east_asian |= kind & IDEOGRAPH
    word.letters += 1
    word.weight += weight_of(code, kind)
    word.capitals_in_a_row = word.capitals_in_a_row + 1 if kind & CAPITAL else 0
    word.has_non_ascii |= code >= 0x80


cdef inline void finish_word(LetterTable table, Reading* reading, bint letter_follows) noexcept:
    cdef Word* word = &reading.word
    if not reading.last_kind & IDEOGRAPH:
        add_step(table, word, EDGE_ROW)
        word.weight += LETTER_WEIGHT
    elif word.letters == 1 and (letter_follows or word.shared_bits >= GLUED_SCRIPTS):
        word.shared_bits += LONE_IDEOGRAPH
    add_word(&reading.whole, word)
    if word.has_non_ascii:
        add_word(&reading.non_ascii, word)
    memset(word, 0, sizeof(Word))
    word.last_row = EDGE_ROW
    word.shared_bits = GLUED_SCRIPTS if letter_follows else 0


cdef inline void read_symbol(LetterTable table, Reading* reading, uint16_t code, uint8_t kind) noexcept:
    cdef uint32_t bits = table.symbol_bits[code]
    cdef bint is_glued = reading.last_kind & (LETTER | IDEOGRAPH) == LETTER and not kind & MAY_FOLLOW
    cdef uint32_t glue = GLUED_SYMBOL if is_glued else 0
    if code == reading.last_code and not kind & JUNK:
        bits = min(bits, <uint32_t> SYMBOL_IN_A_ROW)
    if code >= 0x80:
        if code == ord("’") and reading.last_code == ord(" "):
            glue += OPENING_APOSTROPHE
        if code >= FIRST_IDEOGRAPH and not reading.is_east_asian:
            glue += STRAY_CJK_SYMBOL
            reading.is_east_asian = True
        reading.non_ascii.shared_bits += bits + glue
        reading.non_ascii.weight += SYMBOL_WEIGHT
    # A page that uses a bullet or a curly quote uses it often.
    if reading.symbols_seen[code & 0xFF] == code and bits <= DEAREST_COMMON_SYMBOL:
        bits = min(bits, <uint32_t> SYMBOL_SEEN_BEFORE)
    reading.symbols_seen[code & 0xFF] = code
    reading.whole.shared_bits += bits + glue


cdef inline void read_vowel_point(LetterTable table, Reading* reading, uint16_t code) noexcept:
    cdef bint is_on_hebrew_or_arabic = 0x05D0 <= reading.last_code <= 0x06D2
    cdef uint32_t bits = table.symbol_bits[code] if is_on_hebrew_or_arabic else STRAY_VOWEL_POINT
    reading.whole.shared_bits += bits
    reading.non_ascii.shared_bits += bits
    reading.non_ascii.weight += LETTER_WEIGHT


def cost_of(LetterTable table not None, str text not None, uint32_t limit):
    """The bits of the whole text, and the bits per letter of its non-ASCII words and symbols.

    The text ends with a space. Gives None as soon as the bits pass `limit`.
    """
    cdef Reading reading
    cdef Py_UCS4 character
    cdef uint16_t code
    cdef uint8_t kind
    memset(&reading, 0, sizeof(Reading))
    reading.last_kind, reading.word.last_row = MAY_PRECEDE, EDGE_ROW
    for character in text:
        code = min(<uint32_t> character, <uint32_t> PLANE - 1)
        kind = table.kinds[code]
        if kind & VOWEL_POINT:
            read_vowel_point(table, &reading, code)
            continue
        if reading.last_kind & LETTER and (kind ^ reading.last_kind) & (LETTER | IDEOGRAPH):
            finish_word(table, &reading, kind & LETTER)
            if least_bits(&reading.whole) > limit:
                return None
        if kind & LETTER:
            read_letter(table, &reading, code, kind)
        else:
            read_symbol(table, &reading, code, kind)
        reading.last_code, reading.last_kind = code, kind
    return (
        least_bits(&reading.whole),
        least_bits(&reading.non_ascii) * <double> LETTER_WEIGHT / max(reading.non_ascii.weight, 1u),
    )
