# Cuts the laid-out text into blocks and measures them, in a way that needs no words or spaces.
#
# What only Markdown has must not count: images, rules, a quotation's marks, and the ends of its links.

cdef enum BlockKind:
    LINE_BLOCK = 0
    LISTING_BLOCK = 7
    TABLE_BLOCK = 8
    FORMULA_BLOCK = 9

# The element that a line is the text of.
cdef enum Holder:
    IN_OTHER, IN_OPTION, IN_BUTTON, IN_CAPTION, IN_CELL, IN_TERM, IN_DESCRIPTION, IN_ITEM, IN_PARAGRAPH

cdef enum Ending:
    ENDS_OPEN, ENDS_CUT, ENDS_COLON, ENDS_QUESTION, ENDS_SENTENCE

cdef enum:
    # A menu entry or a short heading is about this large. Text beyond that in a line counts as prose.
    LABEL_SIZE = 30
    LABEL_WORDS = 8
    LONGEST_SHORT_LINE = 120  # In a longer one, a date, a price or a named element is a part of a sentence.
    MOST_INLINE_WRAPPERS = 4

# A line of text, or a whole listing or data table.
cdef struct Line:
    Extent runs
    int first_text  # Among the runs.
    int element  # The innermost one around it.
    int item  # The list item or option that it is the text of, or 0.
    uint8_t holder
    uint8_t kind
    uint8_t is_link

cdef uint32_t CLOSINGS = phrase_mask("related", "comment", "share", "signup", "labels", "review")
cdef uint32_t CURRENCY_NAME = phrase_mask("currency"), AGE = phrase_mask("period", "ago")
cdef uint8_t HOLDERS[TAG_COUNT]
for tag, holder in {b"option": IN_OPTION, b"button": IN_BUTTON, b"figcaption": IN_CAPTION, b"td": IN_CELL,
                    b"dt": IN_TERM, b"summary": IN_TERM, b"dd": IN_DESCRIPTION, b"li": IN_ITEM,
                    b"p": IN_PARAGRAPH}.items():
    HOLDERS[rule_named(tag).tag] = holder


cdef inline bint is_heading(Block* block) noexcept:
    return LINE_BLOCK < block.kind < LISTING_BLOCK


cdef inline bint is_link(Block* block) noexcept:
    return 2 * block.linked > block.size


cdef inline bint is_title_like(Block* block) noexcept:
    return is_heading(block) or block.strong == block.size and block.size <= LONGEST_SHORT_LINE


cdef inline bint is_price(Block* block) noexcept:
    return block.numbers & MONEY != 0 and block.size < LABEL_SIZE and block.kind < LISTING_BLOCK


cdef inline bint has_age(Block* block) noexcept:
    """Whether it has words such as "days ago"."""
    return block.wording.phrases & AGE == AGE


cdef int cut_blocks(Analysis* page) except -1:
    cdef int end, start = 0, images = 0, images_before
    cdef Block* block
    cdef Words words
    words.count = 0
    _find_lines(page)
    restart(&page.blocks, sizeof(Block))
    while start < page.lines.count:
        end = _end_of_block(page, start)
        block = <Block*>memset(push(&page.blocks), 0, sizeof(Block))
        _read_block(page, block, _line_at(page, start), end - start, &words)
        images_before, images = images, max(images, element_at(page.layout, block.element).images.start)
        block.follows_image = images > images_before
        start = end
    push_zeroed(&page.blocks)
    return 0


cdef inline Line* _line_at(Analysis* page, int index) except NULL:
    return <Line*>records(&page.lines, index) + index


cdef inline bint _counts(Run* run) noexcept:
    return is_text(run) and not run.label


cdef int _find_lines(Analysis* page) except -1:
    cdef Layout* layout = page.layout
    cdef Line* line = NULL
    cdef Run* run
    cdef int index, table, start = 0, last_table = 0
    restart(&page.lines, sizeof(Line))
    set_limit(&page.lines.memory, MOST_LARGE_RECORDS * sizeof(Line),
              b"over a million lines, too many to choose its main content from")
    for index in range(layout.runs.count):
        run = run_at(layout, index)
        table = run.place.table if table_at(layout, run.place.table).is_data else 0
        if run.breaks and (not table or table != last_table):
            line, start = NULL, index
        last_table = table
        if _counts(run):
            if not line:
                line = <Line*>push(&page.lines)
                line.runs.start, line.first_text = start, index
                line.kind, line.is_link = _kind_of_line(layout, run, table), True
            line.element = table_at(layout, table).element if table else run.place.element
            line.is_link &= run.marks & LINKED != 0
        if line:
            line.runs.end = index + 1
    for index in range(page.lines.count):
        _find_holder(layout, _line_at(page, index))
    return 0


cdef inline int _kind_of_line(Layout* layout, Run* run, int table) except -1:
    if table or run.kind == VERBATIM:
        return TABLE_BLOCK if table else LISTING_BLOCK
    if run.kind == DISPLAY_FORMULA:
        return FORMULA_BLOCK
    return box_at(layout, run.place.leaf).number if box_at(layout, run.place.leaf).kind == HEADING else LINE_BLOCK


cdef inline int _find_holder(Layout* layout, Line* line) except -1:
    """Look past a few inline elements, and one paragraph, for the list item or caption that holds the line."""
    cdef int index = line.element
    cdef Element* element
    line.holder = line.item = 0
    for _ in range(MOST_INLINE_WRAPPERS):
        element = element_at(layout, index)
        line.holder = HOLDERS[element.tag] or line.holder
        if element.is_block and element.tag != TAG_P or element.tag == TAG_BUTTON:
            line.item = index if element.tag in (TAG_LI, TAG_OPTION) and line.kind == LINE_BLOCK else 0
            break
        index = element.parent
    return 0


cdef inline int _end_of_block(Analysis* page, int start) except -1:
    """The line after the block that starts here. The one-line items of a list, and of lists in it, are one block.

    So a menu costs little, and no list is kept in scraps. A lone link before other items may be a poster's name.
    """
    cdef Line* first = _line_at(page, start)
    cdef int end = start + 1
    if not _is_whole_item(page, start):
        return end
    cdef Node* list_node = element_at(page.layout, element_at(page.layout, first.item).parent).node
    while list_node and end < page.lines.count and _is_whole_item(page, end) and (
            element_at(page.layout, _line_at(page, end).item).node < after(list_node)):
        if end == start + 1 and first.is_link and not _line_at(page, end).is_link:
            break
        end += 1
    return end


cdef inline bint _is_whole_item(Analysis* page, int index) except -1:
    cdef Line* line = _line_at(page, index)
    return line.item and not (index and line[-1].item == line.item) and not (
        index + 1 < page.lines.count and line[1].item == line.item)


cdef inline int _read_block(Analysis* page, Block* block, Line* first, int lines, Words* words) except -1:
    cdef Layout* layout = page.layout
    cdef Span text = literal(b"")
    cdef Run* run = NULL
    cdef int most_words = TITLE_WORDS if LINE_BLOCK < first.kind < LISTING_BLOCK else FIRST_WORDS
    cdef int index = first.first_text, first_words = 0
    block.runs, block.lines = Extent(first.runs.start, first[lines - 1].runs.end), lines
    block.kind, block.holder, block.text_start = first.kind, first.holder, run_at(layout, index).text.start
    block.element = first[lines - 1].element
    while block.element > first.element:  # A parent comes before its children.
        block.element = element_at(layout, block.element).parent
    words.before = words.stems[words.count - 1] if words.count else 0
    words.count = 0
    while index < block.runs.end:
        run = run_at(layout, index)
        if not _counts(run):
            index += 1
            continue
        text = text_of(layout, run)
        while (index := index + 1) < block.runs.end and _goes_on(run, run_at(layout, index)):
            text.end = text_of(layout, run_at(layout, index)).end
        _measure(block, text, run.marks)
        if words.count < most_words and (index <= first.runs.end or not first.is_link):
            add_words(words, text, most_words)
            first_words = words.count if index <= first.runs.end else first_words
    block.ending = _ending_of(text)
    for index in range(min(first_words, FIRST_WORDS)):
        block.fingerprint = joined_keys(block.fingerprint, words.stems[index]) * SCATTER >> 32
    block.wording = wording_of(words, &page.schema)
    if block.digits and block.size <= LONGEST_SHORT_LINE:
        _read_numbers(page, block)
    return 0


cdef inline bint _goes_on(Run* run, Run* following) noexcept:
    """Whether only Markdown parts the two runs."""
    return following.kind == run.kind and following.marks == run.marks and not (
        following.gap or following.breaks or following.label)


cdef int _read_numbers(Analysis* page, Block* block) except -1:
    cdef Run* run
    cdef bint has_money = block.wording.phrases & CURRENCY_NAME != 0
    block.is_struck = True
    for index in range(block.runs.start, block.runs.end):
        run = run_at(page.layout, index)
        if _counts(run):
            has_money |= _has_currency_sign(text_of(page.layout, run))
            if not run.marks & STRUCK:
                block.numbers |= numbers_in(text_of(page.layout, run), page.schema.price)
                block.is_struck = False
    block.numbers |= MONEY if has_money else 0
    block.has_time = has_age(block) or (
        block.numbers & (MOMENT | CLOCK) != 0 or block.numbers & (DAY | YEAR) == DAY | YEAR)
    return 0


cdef inline bint _has_currency_sign(Span text) noexcept:
    cdef unsigned int code
    if find_byte(text.start, text.end, c"$") < text.end:
        return True
    while (start := find_non_ascii(text.start, text.end)) < text.end:
        code, text.start = code_point(start, text.end), next_character(start, text.end)
        if is_currency(code) or code in (0xE3F, 0x5143, 0x5186, 0xC6D0):  # Baht, yuan, yen and won.
            return True
    return False


# What each byte adds to a block's counts. They stand in the parts of one number, so one addition serves all.
cdef enum:
    SIZE_SHIFT = 0
    DIGIT_SHIFT = 12
    STOP_SHIFT = 24
    SYMBOL_SHIFT = 36
    CHECKSUM_SHIFT = 48
    MOST_COUNTED = 4095
    COUNTED_AT_ONCE = 4000  # Bytes. No part can overflow.
    WIDE_SIZE = 3  # A Chinese, Japanese or Korean character says about as much as three letters.

cdef uint64_t COUNTS[256]
for shift, characters in ((SIZE_SHIFT, bytes([*range(33, 127), *range(0xC2, 0xE3)]).replace(b'"', b"")),
                          (SIZE_SHIFT, bytes(range(0xE3, 0xF8)) * WIDE_SIZE), (DIGIT_SHIFT, b"0123456789"),
                          (STOP_SHIFT, b".,;!?\xEF"), (SYMBOL_SHIFT, b"|/:@#$%&<>{}[]=_")):
    for byte in characters:
        COUNTS[byte] += 1 << shift
for byte in set(range(33, 256)) - set(b'"'):
    COUNTS[byte] += (byte ** 3 * 40503 >> 7 & 0xFFFF) << CHECKSUM_SHIFT


cdef inline void _measure(Block* block, Span text, int marks) noexcept:
    cdef int size = 0
    cdef uint64_t counts
    cdef Span piece
    while not is_empty(text):
        piece = first_bytes(text, COUNTED_AT_ONCE)
        counts, text.start = _count_bytes(piece), piece.end
        size += counts >> SIZE_SHIFT & MOST_COUNTED
        block.digits += counts >> DIGIT_SHIFT & MOST_COUNTED
        block.stops += counts >> STOP_SHIFT & MOST_COUNTED
        block.symbols += counts >> SYMBOL_SHIFT & MOST_COUNTED
        block.checksum += counts >> CHECKSUM_SHIFT
    block.size += size
    block.linked += size if marks & LINKED else 0
    block.strong += size if marks & STRONG else 0
    block.emphasised += size if marks & EMPHASIS else 0
    block.code += size if marks & CODE or block.kind == LISTING_BLOCK else 0


cdef inline uint64_t _count_bytes(Span text) noexcept:
    """Add up COUNTS, eight bytes at a time. The text is not empty, and is a buffer's, so a load may pass its end."""
    cdef uint64_t last, counts = 0
    cdef int place
    while size_of(text) > 8:
        for place in range(8):
            counts += COUNTS[text.start[place]]
        text.start += 8
    last = load_word(text.start, text.start + 8) & ~0ULL >> 8 * (8 - size_of(text))
    for place in range(8):
        counts += COUNTS[last >> 8 * place & 255]
    return counts


cdef inline uint8_t _ending_of(Span text) noexcept:
    while not is_empty(text) and text.end[-1] in b'" ':
        text.end -= 1
    cdef unsigned int code = last_code(text)
    if code in (0x2026, c"]", 0xBB, 0x203A, 0x2192):  # A teaser's "…" or "more »".
        return ENDS_CUT
    if code in (c":", 0xFF1A):
        return ENDS_COLON
    if code in (c"?", 0xFF1F, 0x61F):
        return ENDS_QUESTION
    # With closing quotation marks, and the full stops of Armenian, Arabic, Indic, Ethiopic and Chinese writing.
    return ENDS_SENTENCE if code in (
        c".", c"!", 0x201C, 0x201D, 0x300D, 0x589, 0x6D4, 0x964, 0x1362, 0x3002, 0xFF01) else ENDS_OPEN


cdef int add_up_blocks(Analysis* page) except -1:
    cdef Sums sums = Sums(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
    cdef int heading = -1
    cdef Block* block
    for index in range(page.blocks.count):
        block = block_at(page, index)
        block.before = sums
        sums.size += block.size
        sums.lines += block.lines
        sums.linked += block.linked
        sums.prose += max(0, block.size - block.linked - LABEL_SIZE * block.lines)
        sums.prices += is_price(block)
        sums.times += block.has_time
        sums.closings += (block.wording.words <= LABEL_WORDS) & (block.wording.phrases & CLOSINGS != 0)
        sums.declared += <int64_t>block.size * block.wording.in_schema >> 8
        sums.headings += is_heading(block)
        sums.top_headings += block.kind == 1
        block.heading = heading = index if is_heading(block) else heading
    return 0
