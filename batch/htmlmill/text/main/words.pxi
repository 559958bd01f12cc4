# What a block's words and numbers say: its phrases, and how it agrees with what the page declares.

cdef enum:
    MOST_WORDS = 20
    FILTER_BITS = 12

cdef enum:
    IN_TITLE = 1
    IN_SUMMARY = 2
    IN_DECLARED_TEXT = 4

# The first words of a text, as the keys of their stems.
cdef struct Words:
    int count
    uint64_t stems[MOST_WORDS]

# What the page says that it is about. subject.pxi reads it.
cdef struct Subject:
    uint64_t types  # What the names of its schema.org and Open Graph types hint at.
    int price  # The whole part, or 0.
    int title_words
    int declared_words
    bint has_summary
    bint is_live_blog
    Span origin  # Of its own URL.
    uint8_t marks[1 << FILTER_BITS]  # For the words of its title, and the pairs of words of its other texts.

cdef struct Wording:
    uint32_t phrases  # Of vocabulary/furniture.py.
    uint32_t opening  # The phrases that it starts with.
    uint8_t words
    uint8_t in_title  # The share of its words, from 0 to 255.
    uint8_t of_title  # The share of the title's words.
    uint8_t in_summary  # A count.
    uint8_t in_declared_text  # A share.

cdef Phrases FURNITURE_PHRASES = load_phrases({phrase_mask(key): it for key, it in furniture.PHRASES.items()}, True)


cdef inline unsigned int mark_place(uint64_t key) noexcept:
    return key * SCATTER >> 64 - FILTER_BITS


cdef void add_words(Words* words, Span text) noexcept:
    cdef int count = words.count
    while count < MOST_WORDS and (stem := take_stem(&text)):
        words.stems[count] = stem
        count += 1
    words.count = count


cdef Wording wording_of(Words* words, Subject* subject) noexcept:
    cdef Wording wording = Wording(0, 0, words.count, 0, 0, 0, 0)
    cdef int index, marks, shared = 0, declared = 0
    cdef uint64_t stem, earlier = 0, begun = 0
    for index in range(words.count):
        stem = words.stems[index]
        shared += subject.marks[mark_place(stem)] & IN_TITLE
        marks = subject.marks[mark_place(joined_keys(earlier, stem))] if index else 0
        wording.in_summary += marks & IN_SUMMARY != 0
        declared += marks & IN_DECLARED_TEXT != 0
        wording.phrases |= phrases_ending_with(&FURNITURE_PHRASES, stem, &begun)
        wording.opening, earlier = wording.phrases if index < 2 else wording.opening, stem
    wording.in_declared_text = 255 * declared // (words.count + 1)
    if shared:
        wording.in_title = 255 * shared // words.count
        wording.of_title = min(255, 255 * shared // subject.title_words)
    return wording


cdef enum Number:
    DAY = 1
    YEAR = 2
    MOMENT = 4  # A date in digits, or an age such as "3h".
    CLOCK = 8
    DECLARED_PRICE = 16


cdef int numbers_in(Span text, int price) noexcept:
    """What its numbers look like, in any language."""
    cdef int number, digits, parts = 0, found = 0
    cdef Bytes start
    while text.start < text.end:
        if not is_digit(text.start[0]):
            text.start += 1
            continue
        start = text.start
        found |= DECLARED_PRICE if price and _whole_amount(text) == price else 0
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


cdef int _whole_amount(Span text) noexcept:
    """1299 for "1,299.00", "1.299,00" and "1 299"."""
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
