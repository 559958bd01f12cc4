"""Cuts the outline into blocks and measures their text, in a way that needs no words or spaces."""

from htmlmill.text.core.buffer cimport MOST_LARGE_RECORDS, at, push_zeroed, restart, set_limit, top
from htmlmill.text.core.outline cimport (
    CODE, DISPLAY_FORMULA, EMPHASIS, HEADING, LINKED, STRONG, TO_FRAGMENT, VERBATIM, Element, Run, box_at, element_at,
    is_text, run_at, table_at, text_of,
)
from htmlmill.text.core.rules cimport TAG_COUNT, tag_id
from htmlmill.text.core.scan cimport Bytes, Span, code_point, is_empty, last_character, load_word, next_character
from htmlmill.text.main.wording cimport Words, add_words, wording_of

from htmlmill.text.main import phrases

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

cdef uint32_t CLOSINGS = phrases.mask("related", "comment", "share", "signup", "labels", "review")
cdef uint8_t HOLDERS[TAG_COUNT]
cdef uint64_t ASCII_COUNTS[128]

for tag, holder in {b"figcaption": IN_CAPTION, b"td": IN_CELL, b"dt": IN_TERM, b"summary": IN_TERM,
                    b"dd": IN_DESCRIPTION, b"li": IN_ITEM, b"p": IN_PARAGRAPH}.items():
    HOLDERS[tag_id(tag)] = holder
for byte in range(33, 127):
    ASCII_COUNTS[byte] = sum([1 << shift for shift, characters in (
        (SHOWS, chr(byte)), (DIGIT, "0123456789"), (STOP, ".,;!?"), (SYMBOL, "|/:@#$%&<>{}[]=_"), (CURRENCY, "$"),
    ) if chr(byte) in characters])


cdef int cut_blocks(Outline outline, Subject* subject, Stack* blocks) except -1:
    cdef int index, table, last_table = 0, breaks = 1, line_start = 0, images = 0, images_before
    cdef Block* block = NULL
    cdef Run* run
    cdef Words words
    restart(blocks, sizeof(Block))
    set_limit(&blocks.memory, MOST_LARGE_RECORDS * sizeof(Block),
              b"over a million lines, too many to choose its main content from")
    for index in range(outline.runs.count):
        run = run_at(outline, index)
        if run.breaks:
            line_start = index
        breaks = max(breaks, run.breaks)
        table = run.place.table if table_at(outline, run.place.table).is_data else 0
        if is_text(run):
            if breaks and not (table and table == last_table):
                if block:
                    block.wording = wording_of(&words, subject)
                block = _start_block(outline, blocks, run, table)
                block.runs.start, block.breaks, words.count = line_start, breaks, 0
            block.element = table_at(outline, table).element if table else run.place.element
            _measure(block, text_of(outline, run), run.marks)
            add_words(&words, text_of(outline, run))
            breaks, last_table = 0, table
        if not breaks or table and table == last_table:
            (<Block*>top(blocks)).runs.end = index + 1
    if block:
        block.wording = wording_of(&words, subject)
    for index in range(blocks.count):
        block = <Block*>at(blocks, index)
        _note_holder(outline, block)
        images_before, images = images, max(images, element_at(outline, block.element).images.start)
        block.follows_image = images > images_before
    push_zeroed(blocks)
    return 0


cdef Block* _start_block(Outline outline, Stack* blocks, Run* run, int table) except NULL:
    cdef Block* block = <Block*>push_zeroed(blocks)
    block.text_start = run.text.start
    if table or run.kind == VERBATIM:
        block.kind = TABLE_BLOCK if table else LISTING_BLOCK
    elif run.kind == DISPLAY_FORMULA:
        block.kind = FORMULA_BLOCK
    elif box_at(outline, run.place.leaf).kind == HEADING:
        block.kind = box_at(outline, run.place.leaf).number
    return block


cdef int _note_holder(Outline outline, Block* block) except -1:
    """Look past a few inline elements, and one paragraph, for the list item or caption that holds the block."""
    cdef Element* element = element_at(outline, block.element)
    for _ in range(MOST_INLINE_WRAPPERS):
        block.holder = HOLDERS[element.tag] or block.holder
        if element.is_block and HOLDERS[element.tag] != IN_PARAGRAPH:
            break
        element = element_at(outline, element.parent)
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
