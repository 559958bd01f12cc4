# What a block's words and numbers say: its phrases, and how it agrees with what the page declares.

cdef enum:
    # How many words are read of a title or a heading, and of any other block.
    TITLE_WORDS = 20
    FIRST_WORDS = 12

cdef enum:
    IN_TITLE = 1
    IN_SUMMARY = 2
    IN_SCHEMA = 4
    IN_INGREDIENTS = 8

# The first words of a text, as the keys of their stems.
cdef struct Words:
    int count
    uint64_t before  # The last one read of the block before. An amount and its ingredient may be two blocks.
    uint64_t stems[TITLE_WORDS]

cdef Phrases BOILERPLATE_PHRASES = load_phrases(
    {phrase_mask(name): phrases for name, phrases in boilerplate.PHRASES.items()}, True)


cdef inline uint8_t* marks_of(Schema* schema, uint64_t key) noexcept:
    return &schema.marks[key * SCATTER >> 64 - FILTER_BITS]


cdef void add_words(Words* words, Span text, int most) noexcept:
    cdef int count = words.count
    while count < most and text.start < text.end and (stem := take_stem(&text)):
        words.stems[count] = stem
        count += 1
    words.count = count


cdef inline Wording wording_of(Words* words, Schema* schema) noexcept:
    cdef int index, marks, in_title = 0, in_summary = 0, in_schema = 0
    cdef uint32_t phrases = 0, opening = 0
    cdef uint64_t stem, earlier = words.before, begun = 0
    for index in range(words.count):
        stem = words.stems[index]
        in_title += marks_of(schema, stem)[0] & IN_TITLE
        marks = marks_of(schema, joined_keys(earlier, stem))[0]
        in_summary += marks & IN_SUMMARY != 0
        in_schema += (marks & IN_SCHEMA | marks_of(schema, stem)[0] & IN_INGREDIENTS) != 0
        phrases |= phrases_ending_with(&BOILERPLATE_PHRASES, stem, &begun)
        opening, earlier = phrases if index < 2 else opening, stem
    return Wording(phrases, opening, words.count, share(in_title, words.count), share(in_title, schema.title_words),
                   share(in_summary, TITLE_WORDS), share(in_schema, words.count))


cdef enum Number:
    DAY = 1
    YEAR = 2
    MOMENT = 4  # A date in digits, or an age such as "3h".
    CLOCK = 8
    DECLARED_PRICE = 16
    MONEY = 32  # It stands with a currency.


cdef int numbers_in(Span text, int price) noexcept:
    """What the numbers in a text look like, in any language."""
    cdef int number, digits, parts = 0, found = 0
    cdef Bytes start
    while text.start < text.end:
        if not is_digit(text.start[0]):
            text.start += 1
            continue
        start = text.start
        found |= DECLARED_PRICE if price and whole_amount(text) == price else 0
        number = take_number(&text)
        digits = text.start - start
        found |= YEAR if 1990 <= number < 2100 else DAY if digits <= 2 and 0 < number <= 31 else 0
        if size_of(text) > 1 and is_digit(text.start[1]) and digits != 3:
            parts = parts + 1 if text.start[0] in b"./-" else 0
            found |= CLOCK if text.start[0] == c":" and digits <= 2 else 0
        else:
            found |= MOMENT if parts == 2 and digits in (2, 4) and first_byte(text) != c"." else 0  # Not "11.7.1".
            parts = 0
            found |= MOMENT if first_byte(text) in b"hdw" and (size_of(text) == 1 or text.start[1] == c" ") else 0
    return found


cdef int whole_amount(Span text) noexcept:
    """The whole part of the amount that starts a text: 1299 for "1,299.00", "1.299,00" and "1 299"."""
    cdef int64_t amount = take_number(&text)
    cdef int group
    cdef Bytes start
    while amount < 1000000 and not is_empty(text) and (
            text.start[0] in b".,'" or is_blank(code_point(text.start, text.end))):
        start = text.start = next_character(text.start, text.end)
        group = take_number(&text)
        if text.start - start != 3:
            break
        amount = 1000 * amount + group
    return amount
