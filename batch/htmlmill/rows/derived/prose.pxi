# A sample of a text's running prose, from all over it.
#
# Menus, listings and addresses say little about a page's language, and a banner at its top is often in another.

cdef struct Prose:
    Stack lines
    Py_ssize_t weight  # Of all lines.
    bint is_running  # Else it has too few long lines, and the short ones count too.
    Buffer sample
    Buffer without_blocks

cdef enum:
    PROSE_LINE = 60  # Bytes. Shorter lines are mostly menus, labels and code.
    LEAST_PROSE = 120  # With less, the short lines are all there is to go by.
    WINDOWS = 6
    LONGEST_WORD = 48  # A longer stretch without a space is cut, as in Chinese.

cdef struct Line:
    Span text
    Py_ssize_t weight

cdef struct Scan:
    Span text
    Bytes line  # Where the current one starts.
    Bytes step  # It does not end before here.

cdef Prose PROSE  # Its memory serves one text after another.


def prose_sample(bytes text not None, Py_ssize_t size):
    """For tests, which cannot call `take_sample`."""
    return as_bytes(take_sample(find_prose(span_of(text)), size))


cdef Span without_blocks(Span text, bytes packed, int kinds) except *:
    """The text less its blocks of some kinds, for which `kinds` has a bit each. It holds until the next call."""
    cdef TextBlock* blocks = <TextBlock*><char*>packed
    cdef Buffer* out = &PROSE.without_blocks
    cdef Py_ssize_t index, passed = 0
    cdef Bytes start
    reset(out)
    for index in range(len(packed) // <int>sizeof(TextBlock)):
        if kinds >> blocks[index].kind & 1 and passed <= blocks[index].start <= blocks[index].end:
            start = skip_characters(text.start, text.end, blocks[index].start - passed)
            append(out, span(text.start, start))
            text.start = skip_characters(start, text.end, blocks[index].end - blocks[index].start)
            passed = blocks[index].end
    append(out, text)
    return whole(out)


cdef Prose* find_prose(Span text) except NULL:
    """It holds until the next call."""
    PROSE.weight = _find_lines(text, PROSE_LINE, &PROSE.lines)
    PROSE.is_running = PROSE.weight >= LEAST_PROSE
    if not PROSE.is_running:
        PROSE.weight = _find_lines(text, 1, &PROSE.lines)
    return &PROSE


cdef bint has_sentence(Prose* prose) except -1:
    """Whether any line ends as one does, or as what introduces a listing."""
    for index in range(prose.lines.count):
        if last_code(trimmed((<Line*>at(&prose.lines, index)).text)) in (c".", c":", c"!", c"?", 0x3002, 0xFF1A):
            return True
    return False


cdef Span take_sample(Prose* prose, Py_ssize_t size) except *:
    """About `size` bytes of words, with no control or noncharacter, and with a NUL after them."""
    reset(&prose.sample)
    _take_windows(&prose.lines, prose.weight, size, &prose.sample)
    return _terminated(&prose.sample)


cdef Span take_starts(Prose* prose, Span* texts, int count, Py_ssize_t size) except *:
    """Such a sample from the starts of these texts."""
    cdef int index
    cdef bint has_terms
    reset(&prose.sample)
    for index in range(count):
        text = first_bytes(texts[index], size)
        while text.start < text.end and text.start[0] & 0xC0 == 0x80:
            text.start += 1
        has_terms = has_latin_terms(span(text.start, texts[index].end))
        while text.start < text.end and prose.sample.size < size * (index + 1) // count:
            text.start = _take_word(span(text.start, texts[index].end), has_terms, &prose.sample)
    return _terminated(&prose.sample)


cdef inline Span _terminated(Buffer* sample) except *:
    append_byte(sample, 0)
    return part(sample, 0, sample.size - 1)


cdef Py_ssize_t _find_lines(Span text, Py_ssize_t shortest, Stack* lines) except -1:
    """Returns their weight in all."""
    cdef Py_ssize_t total = 0, weight
    cdef bint in_listing = False
    cdef Span line
    cdef Line* found
    cdef Scan scan = Scan(text, text.start, text.start)
    cdef Bytes bracket = find_far(text.start, text.end, c"]"), fence = _find_fence(text, text.start)
    restart(lines, sizeof(Line))
    while lines.count < MOST_RECORDS and not is_empty(line := _take_line(&scan, shortest)):
        while fence < line.start:
            in_listing, fence = not in_listing, _find_fence(text, fence + 1)
        if fence == line.start or shortest > 1 and (in_listing or _is_code(line)):
            continue
        if bracket < line.start:
            bracket = find_far(line.start, text.end, c"]")
        weight = size_of(line) - _size_of_targets(span(min(bracket, line.end), line.end))
        if weight >= shortest:
            found = <Line*>push(lines)
            found.text, found.weight = line, weight
            total += weight
    return total


cdef inline Span _take_line(Scan* scan, Py_ssize_t shortest) noexcept:
    """The next that has so many bytes. Empty at the text's end.

    Long ones are looked for in steps of their least size, where only a step's first line end can be that of one.
    """
    cdef Span line
    cdef uint64_t ends
    while shortest == PROSE_LINE and scan.text.end - scan.step >= 64:
        ends = mask_of_either(scan.step, c"\n", c"\n") & (1ULL << PROSE_LINE) - 1
        line = span(scan.line, scan.step + lowest_bit(ends | 1ULL << 63) if ends else scan.line)
        scan.line = scan.step + 64 - leading_zeros(ends | 1) if ends else scan.line
        scan.step += PROSE_LINE
        if size_of(line) >= PROSE_LINE:
            return line
    while scan.line < scan.text.end:
        line = span(scan.line, find_byte(scan.step, scan.text.end, c"\n"))
        scan.line = scan.step = line.end + (line.end < scan.text.end)
        if size_of(line) >= shortest:
            return line
    return span(scan.line, scan.line)


cdef Bytes _find_fence(Span text, Bytes p) noexcept:
    """The next line that starts or ends a listing in Markdown."""
    while (p := find_far(p, text.end, c"`")) < text.end:
        if (p == text.start or p[-1] == c"\n") and starts_with(span(p, text.end), b"```"):
            break
        p += 1
    return p


cdef bint _is_code(Span line) noexcept:
    return line.end[-1] in b";{}" or line.start[0] in b"{<$\t"


cdef Py_ssize_t _size_of_targets(Span line) noexcept:
    """Those of Markdown's links, in the rest of a line from its first "]"."""
    cdef Py_ssize_t size = 0
    cdef Bytes p = line.start, end
    while p + 1 < line.end:
        end = find_byte(p, line.end, c")") if p[1] == c"(" else p + 1
        size += end - p
        p = find_byte(end, line.end, c"]")
    return size


cdef int _take_windows(Stack* lines, Py_ssize_t total, Py_ssize_t size, Buffer* sample) except -1:
    """Cuts the prose into equal stretches, and takes the start of each."""
    cdef Py_ssize_t stride = total // WINDOWS + 1, window = size // WINDOWS, passed = 0, next_start = 0, wanted = 0
    cdef Py_ssize_t before, skipped
    cdef Line* line
    cdef Bytes p
    cdef bint has_terms = False
    if total <= size:
        stride = window = total + size
    for index in range(lines.count):
        line = <Line*>at(lines, index)
        p = line.text.start
        if wanted > 0 or next_start < passed + line.weight:
            has_terms = has_latin_terms(line.text)
        while p < line.text.end and (wanted > 0 or next_start < passed + line.weight):
            if wanted <= 0:
                skipped = (line.text.end - line.text.start) * max(0, next_start - passed) // line.weight
                p = max(p, _word_start(line.text, line.text.start + skipped))
                wanted, next_start = window, next_start + stride
            before = sample.size
            p = _take_word(span(p, line.text.end), has_terms, sample)
            wanted -= max(1, sample.size - before)
        passed += line.weight
    return 0


cdef Bytes _word_start(Span line, Bytes p) noexcept:
    cdef Bytes start = p
    while start > line.start and start[-1] != c" " and p - start < LONGEST_WORD:
        start -= 1
    while start > line.start and start[0] & 0xC0 == 0x80:
        start -= 1
    return start


cdef Bytes _take_word(Span rest, bint has_terms, Buffer* sample) except NULL:
    """Returns where the next begins. Addresses and identifiers are passed over, and so are Latin terms."""
    cdef Bytes p = rest.start
    cdef unsigned int code
    cdef bint is_word = True
    while p < rest.end and p - rest.start < LONGEST_WORD and is_letter(p[0]):  # Most words are no more than this.
        p += 1
    while p < rest.end and (p - rest.start < LONGEST_WORD or not is_word):
        code = code_point(p, rest.end)
        if is_blank(code) or code == c"]" or 0xFDD0 <= code <= 0xFDEF or code & 0xFFFE == 0xFFFE:
            break
        if code >= 0x80 and not is_word:
            return p
        is_word &= code not in (c"/", c"_", c"=", c"@", c"\\", c"{")
        p = next_character(p, rest.end)
    if is_word and has_terms:
        _append_outside_ascii(sample, span(rest.start, p))
    elif is_word and p > rest.start:
        append(sample, span(rest.start, p))
        append_byte(sample, c" ")
    if p + 1 < rest.end and p[0] == c"]" and p[1] == c"(":
        return find_byte(p, rest.end, c")")
    return next_character(p, rest.end) if p == rest.start else p + (p < rest.end and p[0] == c" ")


cdef int _append_outside_ascii(Buffer* sample, Span word) except -1:
    cdef Py_ssize_t index
    for index in range(size_of(word)):
        if word.start[index] >= 0x80:
            append_byte(sample, word.start[index])
    return 0
