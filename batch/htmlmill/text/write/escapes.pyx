"""Keeps a page's text from being read as Markdown, with a backslash only where CommonMark 0.31 or GFM needs one."""

from cpython.unicode cimport Py_UNICODE_ISALNUM

from htmlmill.text.core.buffer cimport append, append_byte, append_repeated, insert_byte, last_byte, part, whole
from htmlmill.text.core.scan cimport (
    Bytes, code_point, find_byte, find_markdown_syntax, find_url_syntax, is_alnum, is_blank, is_digit, is_empty,
    is_letter, last_character, span,
)
from htmlmill.text.core.urls cimport append_percent_encoded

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


cdef unsigned int last_code(Span text) noexcept:
    return c" " if is_empty(text) else code_point(last_character(text), text.end)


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


cdef int escape_line_start(Buffer* out, Py_ssize_t start) except -1:
    """Keep the finished line at `start` from being read as a list item, heading, quotation, rule or table."""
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
    return 0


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
