"""Cuts the outline into blocks and measures their text, in a way that needs no words or spaces."""

from htmlmill.text.core.buffer cimport MOST_LARGE_RECORDS, at, push_zeroed, restart, set_limit, top
from htmlmill.text.core.outline cimport (
    DISPLAY_FORMULA, EMPHASIS, HEADING, LINKED, STRONG, VERBATIM, Element, Run, box_at, element_at, is_text, run_at,
    table_at, text_of,
)
from htmlmill.text.core.rules cimport tag_id
from htmlmill.text.core.scan cimport Bytes, code_point, is_digit, is_empty, last_character, next_character

cdef enum:
    # A Chinese, Japanese or Korean character says about as much as three letters.
    FIRST_WIDE_CHARACTER = 0x2E80
    WIDE_SIZE = 3
    # Text beyond this size in a block counts as prose. It is about a menu entry or a short heading.
    LABEL_SIZE = 30
    LONGEST_TITLE = 200
    MOST_INLINE_WRAPPERS = 4

cdef int P = tag_id(b"p"), LI = tag_id(b"li"), DT = tag_id(b"dt"), DD = tag_id(b"dd")
cdef int CAPTION = tag_id(b"figcaption")
cdef uint8_t ASCII_CLASSES[128]
cdef enum:
    SHOWS = 1
    DIGIT = 2
    STOP = 4
    SYMBOL = 8
    CURRENCY = 16

for byte in range(33, 127):
    ASCII_CLASSES[byte] = SHOWS | DIGIT * is_digit(byte) | STOP * (chr(byte) in ".,;!?") | SYMBOL * (
        chr(byte) in "|/:@#$%&<>{}[]=_") | CURRENCY * (byte == c"$")


cdef int cut_blocks(Outline outline, Span title, Span summary, Stack* blocks) except -1:
    cdef int index, table, last_table = 0, breaks = 1, line_start = 0
    cdef Block* block
    cdef Run* run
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
                block = _start_block(outline, blocks, run, table)
                block.runs.start = line_start
                block.breaks = breaks
                block.in_title = _is_in(text_of(outline, run), title)
                block.in_summary = _shared_start(text_of(outline, run), summary)
            block = <Block*>top(blocks)
            block.element = table_at(outline, table).element if table else run.place.element
            _measure(block, text_of(outline, run), run.marks)
            breaks, last_table = 0, table
        if not breaks or table and table == last_table:
            (<Block*>top(blocks)).runs.end = index + 1
    for index in range(blocks.count):
        _note_container(outline, <Block*>at(blocks, index))
    push_zeroed(blocks)
    return _add_up(blocks)


cdef Block* _start_block(Outline outline, Stack* blocks, Run* run, int table) except NULL:
    cdef Block* block = <Block*>push_zeroed(blocks)
    if table or run.kind == VERBATIM:
        block.kind = TABLE_BLOCK if table else LISTING_BLOCK
    elif run.kind == DISPLAY_FORMULA:
        block.kind = FORMULA_BLOCK
    elif box_at(outline, run.place.leaf).kind == HEADING:
        block.kind = box_at(outline, run.place.leaf).number
    return block


cdef int _note_container(Outline outline, Block* block) except -1:
    """Look past a few inline elements, and one paragraph, for the list item or caption that holds the block."""
    cdef Element* element = element_at(outline, block.element)
    for _ in range(MOST_INLINE_WRAPPERS):
        if element.is_block and element.tag != P:
            break
        element = element_at(outline, element.parent)
    block.in_list = element.tag == LI or element.tag == DT or element.tag == DD
    block.is_term = element.tag == DT
    block.is_caption = element.tag == CAPTION
    return 0


cdef void _measure(Block* block, Span text, int marks) noexcept:
    cdef int size = 0, digits = 0, stops = 0, symbols = 0, prices = 0
    cdef uint32_t fingerprint = block.fingerprint
    cdef unsigned int code
    cdef uint8_t classes
    cdef Bytes p = text.start
    while p < text.end:
        code = p[0]
        if code < 0x80:
            classes = ASCII_CLASSES[code]
            p += 1
        else:
            code = code_point(p, text.end)
            classes = _classes_of(code)
            size += WIDE_SIZE - 1 if code >= FIRST_WIDE_CHARACTER and classes == SHOWS else 0
            p = next_character(p, text.end)
        size += classes & SHOWS
        digits += classes & DIGIT
        stops += classes & STOP
        symbols += classes & SYMBOL
        prices += classes & CURRENCY
        fingerprint = fingerprint * 33 + code if classes else fingerprint
    block.size += size
    block.digits += digits // DIGIT
    block.stops += stops // STOP
    block.symbols += symbols // SYMBOL
    block.prices += prices // CURRENCY
    block.fingerprint = fingerprint
    block.linked += size if marks & LINKED else 0
    block.strong += size if marks & STRONG else 0
    block.emphasised += size if marks & EMPHASIS else 0
    if not is_empty(text):
        block.ends_sentence = _ending(code_point(last_character(text), text.end))


cdef inline uint8_t _classes_of(unsigned int code) noexcept:
    if code in (0xA3, 0xA5, 0x5143, 0x5186, 0xFFE5) or 0x20A0 <= code < 0x20D0:
        return SHOWS | CURRENCY
    if code in (0xA9, 0xB7, 0xBB, 0x2022, 0x2605):
        return SHOWS | SYMBOL
    return SHOWS | STOP if _is_stop(code) else SHOWS


cdef inline bint _is_stop(unsigned int code) noexcept:
    """The commas and full stops of Arabic, Armenian, Chinese, Ethiopic, Indic and Japanese writing."""
    return code in (0x589, 0x60C, 0x61F, 0x6D4, 0x964, 0x1362, 0x3001, 0x3002, 0xFF01, 0xFF0C, 0xFF1B, 0xFF1F)


cdef uint8_t _ending(unsigned int code) noexcept:
    if code in (0x2026, c"]", 0xBB, 0x203A, 0x2192):  # A teaser's "…" or "more »".
        return 1
    if code in (c":", 0xFF1A):
        return 2
    if code in (c"?", 0xFF1F, 0x61F):
        return 3
    return 4 if code in (c".", c"!", c'"', 0x201C, 0x201D, 0x300D) or _is_stop(code) else 0


cdef uint8_t _shared_start(Span text, Span other) noexcept:
    cdef Py_ssize_t shared = 0, limit = min(text.end - text.start, other.end - other.start, LONGEST_TITLE)
    while shared < limit and text.start[shared] == other.start[shared]:
        shared += 1
    return shared


cdef uint8_t _is_in(Span text, Span title) noexcept:
    """How much of the title, out of 255, this text repeats from its start or up to its end."""
    cdef Py_ssize_t size = text.end - text.start, title_size = title.end - title.start
    cdef Py_ssize_t limit = min(size, title_size, LONGEST_TITLE), head = _shared_start(text, title), tail = 0
    while tail < limit and text.end[-1 - tail] == title.end[-1 - tail]:
        tail += 1
    return 255 * max(head, tail) // max(size, title_size, 1)


cdef int _add_up(Stack* blocks) except -1:
    cdef Sums sums = Sums(0, 0, 0, 0, 0, 0)
    cdef int heading = -1
    cdef Block* block
    for index in range(blocks.count):
        block = block_at(blocks, index)
        block.before = sums
        sums.size += block.size
        sums.linked += block.linked
        sums.prose += max(0, block.size - block.linked - LABEL_SIZE)
        sums.prices += block.prices and block.digits and block.size < LABEL_SIZE
        if is_heading(block):
            sums.headings += 1
            heading = index
        block.heading = heading
    return 0
