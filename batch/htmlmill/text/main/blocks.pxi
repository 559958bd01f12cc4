# Cuts the outline into blocks and measures their text, in a way that needs no words or spaces.

# Sums over blocks. A block holds the sums up to itself, so those of any stretch take one subtraction.
cdef struct Sums:
    int size
    int linked
    int prose  # The size of long, unlinked text.
    int headings
    int teasers  # Headings that link to another page.
    int prices
    int times
    int closings  # Lines that often follow the content, such as "Related".
    int likely  # The size of the blocks that passed the screen.
    int believed  # The size, as far as it is believed.
    int kept

# A line of text, or a whole listing or data table: what is kept or dropped as one.
cdef struct Block:
    Sums before
    Extent runs
    int text_start
    int element
    int region
    int size
    int linked
    int strong
    int emphasised
    int code
    int digits
    int stops
    int symbols
    int prices
    int links
    int heading  # The last heading at or before it, or -1.
    int same_text  # Among the tallies.
    int same_path
    uint32_t fingerprint  # Of its first words, and the sum of all its characters.
    uint64_t inner_hints  # Of the elements inside its line.
    Wording wording
    const char* reason  # Why it is not kept. Only set for an explanation.
    uint8_t target  # Of its first link.
    uint8_t numbers
    uint8_t has_time
    uint8_t is_struck
    uint8_t has_colon
    uint8_t ending
    uint8_t kind  # A heading's level, or one of the kinds below.
    uint8_t holder
    uint8_t follows_image
    uint8_t is_likely
    uint8_t is_believed
    uint8_t is_copy
    uint8_t is_removed  # Of `Frame`, as is the next.
    uint8_t follows_frame
    uint8_t first_belief  # The screen's.
    uint8_t belief  # How likely it is main content, from 0 to 255.
    uint8_t kept
    uint8_t is_cut  # By a rule, so no gap that it leaves is filled.

cdef enum:
    LINE_BLOCK = 0
    LISTING_BLOCK = 7
    TABLE_BLOCK = 8
    FORMULA_BLOCK = 9
    # Text beyond this size in a block counts as prose. It is about a menu entry or a short heading.
    LABEL_SIZE = 30
    LABEL_WORDS = 8
    LONGEST_WITH_NUMBERS = 120  # In a longer line, a date or a price is a part of a sentence.

cdef enum Holder:
    IN_OTHER, IN_CAPTION, IN_CELL, IN_TERM, IN_DESCRIPTION, IN_ITEM, IN_PARAGRAPH

cdef enum Frame:
    IN_FOOTER = 1, IN_DIALOG

cdef enum Ending:
    ENDS_OPEN, ENDS_CUT, ENDS_COLON, ENDS_QUESTION, ENDS_SENTENCE


cdef inline bint is_heading(Block* block) noexcept:
    return LINE_BLOCK < block.kind < LISTING_BLOCK


cdef inline bint is_link(Block* block) noexcept:
    return 2 * block.linked > block.size


cdef inline bint is_title_like(Block* block) noexcept:
    return is_heading(block) or block.strong == block.size and block.size <= 4 * LABEL_SIZE


cdef inline bint is_price(Block* block) noexcept:
    return block.prices and block.digits and block.size < LABEL_SIZE and block.kind < LISTING_BLOCK


cdef inline int count_of(Stack* blocks) noexcept:
    """The stack ends with an empty block, which holds the sums of the page."""
    return blocks.count - 1


cdef inline Block* block_at(Stack* blocks, int index) noexcept:
    """Before and after the page stands the empty block."""
    return <Block*>blocks.memory.data + min(<unsigned int>index, <unsigned int>(blocks.count - 1))


cdef inline Sums sums_of(Stack* blocks, Extent extent) noexcept:
    cdef Sums* low = &block_at(blocks, max(extent.start, 0)).before
    cdef Sums* high = &block_at(blocks, max(extent.end, extent.start, 0)).before
    return Sums(high.size - low.size, high.linked - low.linked, high.prose - low.prose, high.headings - low.headings,
                high.teasers - low.teasers, high.prices - low.prices, high.times - low.times,
                high.closings - low.closings,
                high.likely - low.likely, high.believed - low.believed, high.kept - low.kept)


cdef inline bint holds(Extent extent, int index) noexcept:
    return extent.start <= index < extent.end


cdef inline bint encloses(Extent outer, Extent inner) noexcept:
    return outer.start <= inner.start and inner.end <= outer.end


cdef inline Extent within(Extent extent, Extent bounds) noexcept:
    return Extent(max(extent.start, bounds.start), min(extent.end, bounds.end))


cdef enum:
    # A Chinese, Japanese or Korean character says about as much as three letters.
    FIRST_WIDE_CHARACTER = 0x2E80
    WIDE_SIZE = 3
    MOST_INLINE_WRAPPERS = 4
    # A character's counts stand in the bytes of one number, so this many bytes can be added up at once.
    COUNTED_AT_ONCE = 240

cdef enum:
    SHOWS = 0
    DIGIT = 8
    STOP = 16
    SYMBOL = 24
    CURRENCY = 32
    COLON = 40
    CHECKSUM = 48

cdef uint32_t CLOSINGS = phrase_mask("related", "comment", "share", "signup", "labels", "review")
cdef uint32_t CURRENCY_NAME = phrase_mask("currency"), AGE = phrase_mask("period", "ago")
cdef uint8_t HOLDERS[TAG_COUNT]
cdef uint64_t ASCII_COUNTS[128]

for tag, holder in {b"figcaption": IN_CAPTION, b"td": IN_CELL, b"dt": IN_TERM, b"summary": IN_TERM,
                    b"dd": IN_DESCRIPTION, b"li": IN_ITEM, b"p": IN_PARAGRAPH}.items():
    HOLDERS[rule_named(tag).tag] = holder
for byte in range(33, 127):
    ASCII_COUNTS[byte] = sum([1 << shift for shift, characters in (
        (SHOWS, chr(byte)), (DIGIT, "0123456789"), (STOP, ".,;!?"), (SYMBOL, "|/:@#$%&<>{}[]=_"), (CURRENCY, "$"),
        (COLON, ":"),
    ) if chr(byte) in characters]) | (byte ** 3 * 40503 >> 7 & 0xFFFF) << CHECKSUM
ASCII_COUNTS[c'"'] = 0


cdef int cut_blocks(Layout* layout, Subject* subject, Stack* blocks) except -1:
    """What only Markdown has must not count: images, rules, a quotation's marks, and the ends of its links."""
    cdef int index = 0, images = 0, images_before
    cdef Block* block
    restart(blocks, sizeof(Block))
    set_limit(&blocks.memory, MOST_LARGE_RECORDS * sizeof(Block),
              b"over a million lines, too many to choose its main content from")
    while index < layout.runs.count:
        block = <Block*>push_zeroed(blocks)
        block.runs = Extent(index, _end_of_block(layout, index))
        index = block.runs.end
        if not _read_block(layout, subject, block):
            pop(blocks)
            continue
        _note_holder(layout, block)
        images_before, images = images, max(images, element_at(layout, block.element).images.start)
        block.follows_image = images > images_before
    push_zeroed(blocks)
    return 0


cdef inline int _data_table(Layout* layout, Run* run) except -1:
    return run.place.table if table_at(layout, run.place.table).is_data else 0


cdef inline int _end_of_block(Layout* layout, int index) except -1:
    cdef int table = _data_table(layout, run_at(layout, index))
    while (index := index + 1) < layout.runs.count and (
            not run_at(layout, index).breaks or table and run_at(layout, index).place.table == table):
        pass
    return index


cdef inline bint _read_block(Layout* layout, Subject* subject, Block* block) except -1:
    """False if it has no text."""
    cdef Span text
    cdef Words words
    cdef Run* run = NULL
    cdef int index = block.runs.start, table = _data_table(layout, run_at(layout, index))
    words.count = 0
    while index < block.runs.end:
        if not is_text(run_at(layout, index)) or run_at(layout, index).label:
            index += 1
            continue
        if not run:
            _start_block(layout, block, run_at(layout, index), table)
        run = run_at(layout, index)
        text = text_of(layout, run)
        while (index := index + 1) < block.runs.end and _goes_on(run, run_at(layout, index)):
            text.end = text_of(layout, run_at(layout, index)).end
        block.element = table_at(layout, table).element if table else run_at(layout, index - 1).place.element
        _measure(block, text, run.marks)
        add_words(&words, text)
    if not run:
        return False
    for index in range(words.count):
        block.fingerprint = joined_keys(block.fingerprint, words.stems[index]) * SCATTER >> 32
    block.wording = wording_of(&words, subject)
    if block.digits and block.size <= LONGEST_WITH_NUMBERS:
        _read_numbers(layout, block, subject.price)
    return True


cdef inline bint _goes_on(Run* run, Run* following) noexcept:
    return following.kind == run.kind and following.marks == run.marks and not (
        following.gap or following.breaks or following.label)


cdef inline int _start_block(Layout* layout, Block* block, Run* run, int table) except -1:
    block.text_start = run.text.start
    if table or run.kind == VERBATIM:
        block.kind = TABLE_BLOCK if table else LISTING_BLOCK
    elif run.kind == DISPLAY_FORMULA:
        block.kind = FORMULA_BLOCK
    elif box_at(layout, run.place.leaf).kind == HEADING:
        block.kind = box_at(layout, run.place.leaf).number
    return 0


cdef int _read_numbers(Layout* layout, Block* block, int price) except -1:
    cdef Run* run
    block.prices += block.wording.phrases & CURRENCY_NAME != 0
    block.is_struck = True
    for index in range(block.runs.start, block.runs.end):
        run = run_at(layout, index)
        if is_text(run) and not run.marks & STRUCK:
            block.numbers |= numbers_in(text_of(layout, run), price)
            block.is_struck = False
    block.has_time = has_age(block) or (
        block.numbers & (MOMENT | CLOCK) != 0 or block.numbers & (DAY | YEAR) == DAY | YEAR)
    return 0


cdef inline bint has_age(Block* block) noexcept:
    """Such as "3 days ago"."""
    return block.wording.phrases & AGE == AGE


cdef int _note_holder(Layout* layout, Block* block) except -1:
    """Look past a few inline elements, and one paragraph, for the list item or caption that holds the block."""
    cdef Element* element = element_at(layout, block.element)
    for _ in range(MOST_INLINE_WRAPPERS):
        block.holder = HOLDERS[element.tag] or block.holder
        if element.is_block and HOLDERS[element.tag] != IN_PARAGRAPH:
            break
        element = element_at(layout, element.parent)
    return 0


cdef void _measure(Block* block, Span text, int marks) noexcept:
    cdef int index, size = 0
    cdef uint64_t counts
    cdef unsigned int code
    cdef Bytes stop, p = text.start
    while p < text.end:
        counts, stop = 0, p + min(text.end - p, COUNTED_AT_ONCE)
        while p < stop:
            if stop - p >= 8 and not load_word(p, p + 8) & 0x8080808080808080ULL:
                for index in range(8):
                    counts += ASCII_COUNTS[p[index]]
                p += 8
            elif p[0] < 0x80:
                counts += ASCII_COUNTS[p[0]]
                p += 1
            else:
                code = code_point(p, text.end)
                counts += _counts_of(code) + (<uint64_t>code << CHECKSUM) if not is_blank(code) else 0
                p = next_character(p, text.end)
        size += counts >> SHOWS & 255
        block.digits += counts >> DIGIT & 255
        block.stops += counts >> STOP & 255
        block.symbols += counts >> SYMBOL & 255
        block.prices += counts >> CURRENCY & 255
        block.has_colon |= counts >> COLON & 255 != 0
        block.fingerprint = (block.fingerprint + (counts >> CHECKSUM)) & 0xFFFF
    block.size += size
    block.linked += size if marks & LINKED else 0
    block.strong += size if marks & STRONG else 0
    block.emphasised += size if marks & EMPHASIS else 0
    block.code += size if marks & CODE or block.kind == LISTING_BLOCK else 0
    while not is_empty(text) and text.end[-1] in b'" ':
        text.end -= 1
    if not is_empty(text):
        block.ending = _ending(code_point(last_character(text), text.end))


cdef inline uint64_t _counts_of(unsigned int code) noexcept:
    if code in (0xA3, 0xA5, 0xE3F, 0x5143, 0x5186, 0xC6D0, 0xFFE5) or 0x20A0 <= code < 0x20D0:
        return 1 | 1ULL << CURRENCY
    if code in (0xA9, 0xB7, 0xBB, 0x2022, 0x2605):
        return 1 | 1ULL << SYMBOL
    if code == 0xFF1A:
        return WIDE_SIZE | 1ULL << COLON
    return 1 | 1ULL << STOP if _is_stop(code) else WIDE_SIZE if code >= FIRST_WIDE_CHARACTER else 1


cdef inline bint _is_stop(unsigned int code) noexcept:
    """The commas and full stops of Arabic, Armenian, Chinese, Ethiopic, Indic and Japanese writing."""
    return code in (0x589, 0x60C, 0x61F, 0x6D4, 0x964, 0x1362, 0x3001, 0x3002, 0xFF01, 0xFF0C, 0xFF1B, 0xFF1F)


cdef uint8_t _ending(unsigned int code) noexcept:
    if code in (0x2026, c"]", 0xBB, 0x203A, 0x2192):  # A teaser's "…" or "more »".
        return ENDS_CUT
    if code in (c":", 0xFF1A):
        return ENDS_COLON
    if code in (c"?", 0xFF1F, 0x61F):
        return ENDS_QUESTION
    return ENDS_SENTENCE if code in (c".", c"!", 0x201C, 0x201D, 0x300D) or _is_stop(code) else ENDS_OPEN


cdef int add_up_blocks(Stack* blocks) except -1:
    cdef Sums sums = Sums(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    cdef int heading = -1
    cdef Block* block
    for index in range(blocks.count):
        block = block_at(blocks, index)
        block.before = sums
        sums.size += block.size
        sums.linked += block.linked
        sums.prose += max(0, block.size - block.linked - LABEL_SIZE)
        sums.prices += is_price(block)
        sums.times += block.has_time
        sums.closings += block.wording.words <= LABEL_WORDS and block.wording.phrases & CLOSINGS != 0
        if is_heading(block):
            sums.headings += 1
            sums.teasers += is_link(block) and block.target != TO_FRAGMENT
            heading = index
        block.heading = heading
    return 0
