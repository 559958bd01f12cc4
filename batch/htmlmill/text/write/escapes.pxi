# Keeps a page's text from being read as Markdown, with a backslash only where CommonMark 0.31 or GFM needs one.
# TeX in the text is the exception, because a backslash would change the formula.

from cpython.unicode cimport Py_UNICODE_ISALNUM

# Where a piece of text stands.
cdef enum Setting:
    IN_LINK = 1
    IN_CELL = 2
    IN_HEADING = 4
    AFTER_BRACKET = 8  # In a paragraph that starts with "[".

# CommonMark's classes of character. UNSURE may or may not be punctuation, depending on the renderer's version.
cdef enum Neighbour:
    SPACE, LETTER, PUNCTUATION, UNSURE

cdef enum:
    LONGEST_ENTITY = 33
    LONGEST_MAILBOX = 65
    DEEPEST_BRACKETS = 3  # The least that CommonMark asks a renderer to allow in a destination.


cdef Neighbour neighbour_of(unsigned int code) noexcept:
    if code < 0x7F:
        return SPACE if code <= 0x20 else LETTER if is_alnum(code) else PUNCTUATION
    if is_blank(code) and code not in (0x200B, 0xFEFF):
        return SPACE
    if code <= 0x10FFFF and Py_UNICODE_ISALNUM(code):
        return LETTER
    if 0x2010 <= code <= 0x2027 or 0x3008 <= code <= 0x3011 or code in (
            0xAB, 0xBB, 0x60C, 0x964, 0x3001, 0x3002, 0xFF01, 0xFF08, 0xFF09, 0xFF0C, 0xFF1A, 0xFF1B, 0xFF1F):
        return PUNCTUATION
    return UNSURE


cdef int append_escaped(Buffer* out, Span text, unsigned int following, int setting) except -1:
    """`following` is the character that will be written after the text."""
    while not is_empty(text):
        text.start = append_escaped_part(out, text, following, setting)
    return 0


cdef Bytes append_escaped_part(Buffer* out, Span text, unsigned int following, int setting) except NULL:
    """Like append_escaped, but it stops where TeX may start, unless that is at the very start. Returns where."""
    cdef Bytes p, start = text.start
    while not is_empty(text):
        # Brackets alone are harmless, because the output defines no link references. What follows them decides.
        if last_byte(out) == c"]" and (text.start[0] == c"(" or text.start[0] == c":" and setting & AFTER_BRACKET):
            append_byte(out, c"\\")
        p = find_markdown_syntax(text.start, text.end)
        append(out, span(text.start, p))
        if p == text.end or p > start and p[0] in b"$\\":
            return p
        text.start = p + 1
        if _needs_backslash(p[0], last_code(whole(out)), text, following, setting) or (
                p[0] == c"~" and _may_close_tilde(whole(out))):
            append_byte(out, c"\\")
        append_byte(out, p[0])
    return text.end


cdef bint _may_close_tilde(Span written) noexcept:
    """GFM also strikes out what is between two single tildes of a paragraph, as in "8~12 or 18~22"."""
    cdef Bytes p = written.end
    if is_empty(written) or p[-1] in b" \n":
        return False
    while p > written.start and p[-1] != c"~" and not (p[-1] == c"\n" and (p - 1 == written.start or p[-2] != c" ")):
        p -= 1
    return p > written.start and p[-1] == c"~"


cdef bint _needs_backslash(unsigned char c, unsigned int before, Span rest, unsigned int following,
                           int setting) noexcept:
    cdef unsigned int after = following if is_empty(rest) else code_point(rest.start, rest.end)
    if c in b"*_":
        if c == c"_" and neighbour_of(before) == neighbour_of(after) == LETTER and not is_empty(rest):
            return False
        return before not in (c" ", c"\n") or after != c" " or is_empty(rest)
    if c == c"\\":
        return is_empty(rest) or neighbour_of(after) == PUNCTUATION
    if c == c"<":
        return is_letter(after) or after in (c"/", c"!", c"?") or _may_be_mailbox(rest, following)
    if c == c"&":
        return _may_be_entity(rest, following)
    if c == c"~":
        return before == c"~" or after == c"~"
    if c in b"[]":
        return setting & IN_LINK
    if c == c"|":
        return setting & IN_CELL
    return c == c"`"


cdef bint _may_be_entity(Span rest, unsigned int following) noexcept:
    cdef Bytes p = rest.start
    while p < rest.end and p - rest.start < LONGEST_ENTITY and (is_alnum(p[0]) or p[0] == c"#"):
        p += 1
    return following != c" " if p == rest.end else p > rest.start and p[0] == c";"


cdef bint _may_be_mailbox(Span rest, unsigned int following) noexcept:
    cdef Bytes p = rest.start
    while p < rest.end and p - rest.start < LONGEST_MAILBOX and p[0] not in b" <>@":
        p += 1
    return following != c" " if p == rest.end else p[0] not in b" <>"


cdef Py_ssize_t longest_backticks(Span text) noexcept:
    cdef Py_ssize_t longest = 0
    cdef Bytes first
    while not is_empty(text):
        first = text.start = find_byte(text.start, text.end, c"`")
        while not is_empty(text) and text.start[0] == c"`":
            text.start += 1
        longest = max(longest, text.start - first)
    return longest


cdef int append_code(Buffer* out, Span text, int setting) except -1:
    cdef Py_ssize_t fence = longest_backticks(text) + 1
    cdef bint padded = text.start[0] == c"`" or text.end[-1] == c"`"
    cdef Bytes pipe
    append_repeated(out, c"`", fence)
    append_repeated(out, c" ", padded)
    while not is_empty(text):
        pipe = find_byte(text.start + 1, text.end, c"|")
        append_repeated(out, c"\\", text.start[0] == c"|" and setting & IN_CELL != 0)
        append(out, span(text.start, pipe))
        text.start = pipe
    append_repeated(out, c" ", padded)
    return append_repeated(out, c"`", fence)


cdef int append_tex(Buffer* out, Span tex, int setting) except -1:
    """A backslash would change the formula, so spaces, which TeX ignores, keep it from being read as HTML or a link."""
    cdef unsigned char c, after
    while not is_empty(tex):
        c = tex.start[0]
        tex.start += 1
        after = c"$" if is_empty(tex) else tex.start[0]
        if c == c"\\" and not is_empty(tex) and after in b"\\`[]$":
            append_byte(out, c)
            c, tex.start = after, tex.start + 1
            after = c"$" if is_empty(tex) else tex.start[0]
        elif c in b"`$" or c == c"|" and setting & IN_CELL or c in b"[]" and setting & IN_LINK:
            append_byte(out, c"\\")
        elif c in b"(:" and last_byte(out) == c"]":
            append_byte(out, c" ")
        append_byte(out, c)
        if after != c" " and c == c"<":
            append_byte(out, c" ")
    return 0


cdef int append_destination(Buffer* out, Span url, bint markdown) except -1:
    cdef Bytes p = find_url_syntax(url.start, url.end)
    if p == url.end:
        return append(out, url)
    cdef bint balanced = _has_balanced_brackets(url)
    while not is_empty(url):
        p = find_url_syntax(url.start, url.end)
        append(out, span(url.start, p))
        if p == url.end:
            break
        url.start = p + 1
        if p[0] == c"&" or p[0] in b"()" and balanced:
            append_repeated(out, c"\\", markdown and p[0] == c"&" and _may_be_entity(url, c" "))
            append_byte(out, p[0])
        else:
            append_percent_encoded(out, p[0])
    return 0


cdef bint _has_balanced_brackets(Span url) noexcept:
    cdef int depth = 0
    while 0 <= depth <= DEEPEST_BRACKETS:
        url.start = find_url_syntax(url.start, url.end)
        if is_empty(url):
            break
        depth += (url.start[0] == c"(") - (url.start[0] == c")")
        url.start += 1
    return depth == 0


cdef bint escape_line_start(Buffer* out, Py_ssize_t start) except -1:
    """Keep the finished line at `start` from being read as a list item, heading, quotation, rule or table.

    Returns whether that took a backslash.
    """
    cdef Span line = part(out, start, out.size)
    cdef Bytes p = line.start
    cdef unsigned char first = 0 if is_empty(line) else p[0]
    if is_digit(first):
        while p < line.end and is_digit(p[0]):
            p += 1
        if p - line.start <= 9 and p < line.end and p[0] in b".)" and _ends_marker(p + 1, line.end):
            insert_byte(out, start + (p - line.start), c"\\")
    elif first == c"#":
        while p < line.end and p[0] == c"#":
            p += 1
        if p - line.start <= 6 and _ends_marker(p, line.end):
            insert_byte(out, start, c"\\")
    elif first == c"[":  # At the start of an item, a task's box.
        if line.end - p >= 3 and p[1] in b" xX" and p[2] == c"]" and _ends_marker(p + 3, line.end):
            insert_byte(out, start, c"\\")
    elif first == c">" or first in b"+-*" and _ends_marker(p + 1, line.end):
        insert_byte(out, start, c"\\")
    elif first in b"-=_|:":
        while p < line.end and p[0] in b"-=_|: ":
            p += 1
        if p == line.end and (first in b"=_" or find_byte(line.start, line.end, c"-") < line.end):
            insert_byte(out, start, c"\\")
    return out.size - start > size_of(line)


cdef inline bint _ends_marker(Bytes p, Bytes end) noexcept:
    return p == end or p[0] == c" "


cdef int escape_heading_end(Buffer* out, Py_ssize_t start) except -1:
    cdef Span line = part(out, start, out.size)
    cdef Bytes p = line.end
    while p > line.start and p[-1] == c"#":
        p -= 1
    if p < line.end and (p == line.start or p[-1] == c" "):
        insert_byte(out, start + (p - line.start), c"\\")
    return 0


cdef enum:
    MOST_LINES = 64  # Of a displayed formula.
    LONGEST_ENVIRONMENT = 24


cdef int append_prose(Output output, int index, unsigned int following, int setting) except -1:
    """Append a run's text, and note the formulas that it has as TeX. In Markdown, all else is escaped."""
    cdef Span text = text_of(output.layout, run_at(output.layout, index))
    cdef Bytes stop
    cdef Py_ssize_t start
    cdef bint goes_on
    while not is_empty(text):
        goes_on = _is_in_formula(output, text.start)
        if text.start[0] in b"$\\" and not goes_on:
            _find_formula(output, index, text)
        if _is_in_formula(output, text.start):
            start, stop = output.out.size, min(output.formula.end, text.end)
            _append_formula(output, span(text.start, stop), setting)
            if output.formula_is_sure:
                note_formula(output, start, setting, goes_on)
        elif output.markdown:
            stop = append_escaped_part(&output.out, text, following, setting)
        else:
            stop = find_either(text.start + 1, text.end, c"$", c"\\")
            append(&output.out, span(text.start, stop))
        text.start = stop
    return 0


cdef inline bint _is_in_formula(Output output, Bytes p) noexcept:
    return output.formula.start <= p < output.formula.end


cdef int _append_formula(Output output, Span piece, int setting) except -1:
    """Dollar signs are copied here, because append_tex is for what stands between them."""
    cdef Bytes end = piece.end
    if not output.markdown:
        return append(&output.out, piece)
    while piece.start == output.formula.start < piece.end and piece.start[0] == c"$":
        append_byte(&output.out, c"$")
        piece.start = output.formula.start = piece.start + 1
    while end == output.formula.end and piece.end > piece.start and piece.end[-1] == c"$" and (
            piece.end - 1 == piece.start or piece.end[-2] != c"\\"):
        piece.end -= 1
    append_tex(&output.out, piece, setting)
    return append(&output.out, span(piece.end, end))


cdef int _find_formula(Output output, int index, Span text) except -1:
    """If a formula starts `text`, which is the rest of a run, note how far it goes."""
    cdef Bytes end = NULL
    if starts_with(text, b"$$"):
        end = _find_closing(output, index, text, 2, literal(b"$$"), MOST_LINES)
    elif starts_with(text, b"$"):
        end = _find_closing(output, index, text, 1, literal(b"$"), 0)
        if end and not _is_between_dollars(span(text.start + 1, end - 1), span(end, text.end)):
            end = NULL
    elif starts_with(text, b"\\("):
        end = _find_closing(output, index, text, 2, literal(b"\\)"), 0)
    elif starts_with(text, b"\\["):
        end = _find_closing(output, index, text, 2, literal(b"\\]"), MOST_LINES)
    elif starts_with(text, b"\\begin{") and text.start >= output.no_environment_before:
        end = _find_environment_end(output, index, text)
    if end and last_byte(&output.out) != c"\\":
        output.formula = span(text.start, end)
        output.formula_is_sure = text.start[0] != c"$" or _looks_like_tex(output.formula)
    return 0


cdef bint _looks_like_tex(Span text) noexcept:
    """Dollar signs also rate a restaurant, as in "$$-$$$", and start a template's variables."""
    while first_byte(text) == c"$":
        text.start += 1
    while not is_empty(text) and text.end[-1] == c"$":
        text.end -= 1
    return is_formula_like(text) or (is_alnum(first_byte(text)) or first_byte(text) in b"([") and (
        not contains(text, b" ") or contains(text, b","))


cdef Bytes _find_environment_end(Output output, int index, Span text) except? NULL:
    cdef Span name = span(text.start + len(b"\\begin"), text.start + min(text.end - text.start, LONGEST_ENVIRONMENT))
    cdef Bytes brace = find_byte(name.start, name.end, c"}")
    if brace == name.end:
        return NULL
    truncate(&output.scratch, 0)
    append_literal(&output.scratch, b"\\end")
    append(&output.scratch, span(name.start, brace + 1))
    cdef Bytes end = _find_closing(output, index, text, brace + 1 - text.start, whole(&output.scratch), MOST_LINES)
    if not end:
        output.no_environment_before = text_of(
            output.layout, run_at(output.layout, min(index + MOST_LINES, output.layout.runs.count - 1))).end
    return end


cdef Bytes _find_closing(Output output, int index, Span text, Py_ssize_t opening_size, Span closing,
                         int most_lines) except? NULL:
    """Past the closing delimiter, or NULL. A second opening one ends the search, which keeps the time linear."""
    cdef Span opening = span(text.start, text.start + opening_size)
    cdef Run* run = run_at(output.layout, index)
    cdef Run* line
    text.start = opening.end
    for index in range(index + 1, index + most_lines + 2):
        while (found := find_either(text.start, text.end, c"$", c"\\")) < text.end:
            text.start = found
            if starts_with_bytes(text, closing):
                return found + (closing.end - closing.start) if found > opening.end else NULL
            if starts_with_bytes(text, opening):
                return NULL
            text.start += 1 + (found[0] == c"\\" and text.end - found > 1)
        if index == output.layout.runs.count:
            break
        line = run_at(output.layout, index)
        if not (line.breaks == 1 and line.kind == WORDS and line.marks == run.marks and line.link == run.link
                and line.place.box == run.place.box and line.place.cell == run.place.cell):
            break
        text = text_of(output.layout, line)
    return NULL


cdef bint _is_between_dollars(Span inside, Span after) noexcept:
    """Pandoc's rule tells a formula from two prices or two variables. What is plainly TeX may be looser."""
    if not is_empty(after) and is_digit(after.start[0]):
        return False
    cdef Bytes backslash = find_byte(inside.start, inside.end, c"\\")
    if inside.end - backslash > 2 and is_letter(backslash[1]) and not is_digit(inside.start[0]) or (
            contains(inside, b"_{") or contains(inside, b"^{")):
        return True
    if inside.start[0] == c" " or inside.end[-1] == c" " or not is_empty(after) and is_letter(after.start[0]):
        return False
    return not is_digit(inside.start[0]) or backslash < inside.end or contains(inside, b"^") or not contains(
        inside, b" ")
