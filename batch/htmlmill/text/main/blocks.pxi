# Cuts the outline into blocks and measures their text, in a way that needs no words or spaces.

cdef enum:
    MOST_WORDS = 20
    FILTER_BITS = 12
    IN_TITLE = 1
    IN_SUMMARY = 2

# The first words of a text, as the keys of their stems.
cdef struct Words:
    int count
    uint64_t stems[MOST_WORDS]

# What the page says it is about: the words of its title, and the pairs of words of its description.
cdef struct Subject:
    int title_words
    uint8_t marks[1 << FILTER_BITS]

# What a block's first words have in common with vocabulary/furniture.py and the subject.
cdef struct Wording:
    uint32_t phrases
    uint32_t opening  # The phrases that it starts with.
    uint8_t words
    uint8_t in_title  # The share of its words, from 0 to 255.
    uint8_t of_title  # The share of the title's words.
    uint8_t in_summary  # A count.

# Sums over blocks. A block holds the sums up to itself, so those of any stretch take one subtraction.
cdef struct Sums:
    int size
    int linked
    int prose  # The size of long, unlinked text.
    int headings
    int teasers  # Headings that link to another page.
    int prices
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
    uint32_t fingerprint
    uint64_t inner_hints  # Of the elements inside its line.
    Wording wording
    uint8_t target  # Of its first link.
    uint8_t ending
    uint8_t kind  # A heading's level, or one of the kinds below.
    uint8_t holder
    uint8_t breaks
    uint8_t follows_image
    uint8_t is_likely
    uint8_t is_believed
    uint8_t is_copy
    uint8_t is_in_footer
    uint8_t follows_footer
    uint8_t first_belief  # The screen's.
    uint8_t belief  # How likely it is main content, from 0 to 255.
    uint8_t kept

cdef enum:
    LINE_BLOCK = 0
    LISTING_BLOCK = 7
    TABLE_BLOCK = 8
    FORMULA_BLOCK = 9
    # Text beyond this size in a block counts as prose. It is about a menu entry or a short heading.
    LABEL_SIZE = 30
    LABEL_WORDS = 8

cdef enum Holder:
    IN_OTHER, IN_CAPTION, IN_CELL, IN_TERM, IN_DESCRIPTION, IN_ITEM, IN_PARAGRAPH

cdef enum Ending:
    ENDS_OPEN, ENDS_CUT, ENDS_COLON, ENDS_QUESTION, ENDS_SENTENCE


cdef inline bint is_heading(Block* block) noexcept:
    return LINE_BLOCK < block.kind < LISTING_BLOCK


cdef inline bint is_link(Block* block) noexcept:
    return 2 * block.linked > block.size


cdef inline bint is_price(Block* block) noexcept:
    return block.prices and block.digits and block.size < LABEL_SIZE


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
                high.teasers - low.teasers, high.prices - low.prices, high.closings - low.closings,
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
    # A character's counts stand in the bytes of one number, so this many can be added up before one overflows.
    COUNTED_AT_ONCE = 85

cdef enum:
    SHOWS = 0
    DIGIT = 8
    STOP = 16
    SYMBOL = 24
    CURRENCY = 32

cdef uint32_t CLOSINGS = phrase_mask("related", "comment", "share", "signup", "labels", "review")
cdef uint8_t HOLDERS[TAG_COUNT]
cdef uint64_t ASCII_COUNTS[128]

for tag, holder in {b"figcaption": IN_CAPTION, b"td": IN_CELL, b"dt": IN_TERM, b"summary": IN_TERM,
                    b"dd": IN_DESCRIPTION, b"li": IN_ITEM, b"p": IN_PARAGRAPH}.items():
    HOLDERS[rule_named(tag).tag] = holder
for byte in range(33, 127):
    ASCII_COUNTS[byte] = sum([1 << shift for shift, characters in (
        (SHOWS, chr(byte)), (DIGIT, "0123456789"), (STOP, ".,;!?"), (SYMBOL, "|/:@#$%&<>{}[]=_"), (CURRENCY, "$"),
    ) if chr(byte) in characters])


cdef int cut_blocks(Layout* layout, Subject* subject, Stack* blocks) except -1:
    cdef int index, table, last_table = 0, breaks = 1, line_start = 0, images = 0, images_before
    cdef Block* block = NULL
    cdef Run* run
    cdef Words words
    restart(blocks, sizeof(Block))
    set_limit(&blocks.memory, MOST_LARGE_RECORDS * sizeof(Block),
              b"over a million lines, too many to choose its main content from")
    for index in range(layout.runs.count):
        run = run_at(layout, index)
        if run.breaks:
            line_start = index
        breaks = max(breaks, run.breaks)
        table = run.place.table if table_at(layout, run.place.table).is_data else 0
        if is_text(run):
            if breaks and not (table and table == last_table):
                if block:
                    block.wording = wording_of(&words, subject)
                block = _start_block(layout, blocks, run, table)
                block.runs.start, block.breaks, words.count = line_start, breaks, 0
            block.element = table_at(layout, table).element if table else run.place.element
            _measure(block, text_of(layout, run), run.marks)
            add_words(&words, text_of(layout, run))
            breaks, last_table = 0, table
        if not breaks or table and table == last_table:
            (<Block*>top(blocks)).runs.end = index + 1
    if block:
        block.wording = wording_of(&words, subject)
    for index in range(blocks.count):
        block = <Block*>at(blocks, index)
        _note_holder(layout, block)
        images_before, images = images, max(images, element_at(layout, block.element).images.start)
        block.follows_image = images > images_before
    push_zeroed(blocks)
    return 0


cdef Block* _start_block(Layout* layout, Stack* blocks, Run* run, int table) except NULL:
    cdef Block* block = <Block*>push_zeroed(blocks)
    block.text_start = run.text.start
    if table or run.kind == VERBATIM:
        block.kind = TABLE_BLOCK if table else LISTING_BLOCK
    elif run.kind == DISPLAY_FORMULA:
        block.kind = FORMULA_BLOCK
    elif box_at(layout, run.place.leaf).kind == HEADING:
        block.kind = box_at(layout, run.place.leaf).number
    return block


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
    cdef int size = 0
    cdef uint64_t counts
    cdef Bytes stop, p = text.start
    while p < text.end:
        counts, stop = 0, p + min(text.end - p, COUNTED_AT_ONCE)
        while p < stop:
            if p[0] < 0x80:
                counts += ASCII_COUNTS[p[0]]
                p += 1
            else:
                counts += _counts_of(code_point(p, text.end))
                p = next_character(p, text.end)
        size += counts >> SHOWS & 255
        block.digits += counts >> DIGIT & 255
        block.stops += counts >> STOP & 255
        block.symbols += counts >> SYMBOL & 255
        block.prices += counts >> CURRENCY & 255
    p = text.start
    while p < text.end:
        block.fingerprint = (block.fingerprint + load_word(p, text.end)) * 0x9E3779B97F4A7C15ULL >> 32
        p += 8
    block.size += size
    block.linked += size if marks & LINKED else 0
    block.strong += size if marks & STRONG else 0
    block.emphasised += size if marks & EMPHASIS else 0
    block.code += size if marks & CODE or block.kind == LISTING_BLOCK else 0
    if not is_empty(text):
        block.ending = _ending(code_point(last_character(text), text.end))


cdef inline uint64_t _counts_of(unsigned int code) noexcept:
    if code in (0xA3, 0xA5, 0x5143, 0x5186, 0xFFE5) or 0x20A0 <= code < 0x20D0:
        return 1 | 1ULL << CURRENCY
    if code in (0xA9, 0xB7, 0xBB, 0x2022, 0x2605):
        return 1 | 1ULL << SYMBOL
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
    return ENDS_SENTENCE if code in (c".", c"!", c'"', 0x201C, 0x201D, 0x300D) or _is_stop(code) else ENDS_OPEN


cdef int add_up_blocks(Stack* blocks) except -1:
    cdef Sums sums = Sums(0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    cdef int heading = -1
    cdef Block* block
    for index in range(blocks.count):
        block = block_at(blocks, index)
        block.before = sums
        sums.size += block.size
        sums.linked += block.linked
        sums.prose += max(0, block.size - block.linked - LABEL_SIZE)
        sums.prices += is_price(block)
        sums.closings += block.wording.words <= LABEL_WORDS and block.wording.phrases & CLOSINGS != 0
        if is_heading(block):
            sums.headings += 1
            sums.teasers += is_link(block) and block.target != TO_FRAGMENT
            heading = index
        block.heading = heading
    return 0


cdef Phrases FURNITURE_PHRASES = load_phrases({phrase_mask(key): it for key, it in furniture.PHRASES.items()}, True)


cdef void add_words(Words* words, Span text) noexcept:
    cdef int count = words.count
    while count < MOST_WORDS and (stem := take_stem(&text)):
        words.stems[count] = stem
        count += 1
    words.count = count


cdef void read_subject(Subject* subject, Span title, Span summary) noexcept:
    cdef Words words
    cdef int index
    memset(subject, 0, sizeof(Subject))
    words.count = 0
    add_words(&words, title)
    subject.title_words = words.count
    for index in range(words.count):
        subject.marks[_mark_place(words.stems[index])] |= IN_TITLE
    words.count = 0
    add_words(&words, summary)
    for index in range(1, words.count):
        subject.marks[_mark_place(joined_keys(words.stems[index - 1], words.stems[index]))] |= IN_SUMMARY


cdef Wording wording_of(Words* words, Subject* subject) noexcept:
    cdef Wording wording = Wording(0, 0, words.count, 0, 0, 0)
    cdef int index, shared = 0
    cdef uint64_t stem, earlier = 0, begun = 0
    for index in range(words.count):
        stem = words.stems[index]
        shared += subject.marks[_mark_place(stem)] & IN_TITLE
        wording.in_summary += (index > 0) & (subject.marks[_mark_place(joined_keys(earlier, stem))] >= IN_SUMMARY)
        wording.phrases |= phrases_ending_with(&FURNITURE_PHRASES, stem, &begun)
        wording.opening, earlier = wording.phrases if index < 2 else wording.opening, stem
    if shared:
        wording.in_title = 255 * shared // words.count
        wording.of_title = min(255, 255 * shared // subject.title_words)
    return wording


cdef inline unsigned int _mark_place(uint64_t key) noexcept:
    return key * SCATTER >> 64 - FILTER_BITS
