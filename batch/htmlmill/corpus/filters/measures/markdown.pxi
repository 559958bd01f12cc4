# What a reader sees of a line of Markdown, and C4's citations.

cdef enum:
    MOST_OPEN_BRACKETS = 4


cdef inline int skip_markers(Line* line, bint is_markdown) except -1:
    """htmlmill marks list items in both formats. Headings, quotes and definitions have signs in Markdown only."""
    cdef Bytes p, start, end = line.text.end
    while line.text.start < end:
        p = start = line.text.start
        if p[0] == c"*" or is_markdown and p[0] in b"-+:>":
            p += 1
        elif line.has_bullet and (has_prefix(line.text, "[ ]") or has_prefix(line.text, "[x]")):
            p += 3
        elif is_markdown and p[0] == c"#":
            while p < end and p[0] == c"#":
                p += 1
        else:
            while p < end and c"0" <= p[0] <= c"9":
                p += 1
            p = p + 1 if start < p < end and p - start < 4 and p[0] == c"." else start
        if p == start or p < end and p[0] != c" ":
            break
        line.has_bullet |= start[0] in b"*-+"
        line.is_heading |= start[0] == c"#"
        line.has_marker |= start[0] not in b"#:>"
        line.text = span(p, end)
        strip_spaces(&line.text)
    return 0


cdef bint is_frame_line(Span raw, Span* fence) except -1:
    """Whether the line is a listing's fence or the rule under a table's head. `fence` is set within a listing."""
    cdef Line line
    memset(&line, 0, sizeof(Line))
    line.text = raw
    strip_spaces(&line.text)
    skip_markers(&line, True)
    cdef Bytes p = line.text.start, end = line.text.end
    while p < end and p[0] == line.text.start[0] and p[0] in b"`~":
        p += 1
    cdef Py_ssize_t size = p - line.text.start
    if fence.start:
        if p < end or size < size_of(fence[0]) or line.text.start[0] != fence.start[0]:
            return False
        fence.start = NULL
        return True
    if size >= 3 and not memchr(p, line.text.start[0], end - p):
        fence[0] = span(line.text.start, p)
        return True
    return is_table_rule(raw)


cdef Py_ssize_t indentation_of(Span line) noexcept:
    """The colon that starts a definition in Markdown counts too."""
    cdef Bytes p = line.start
    while p < line.end and p[0] in b" :":
        p += 1
    return p - line.start


cdef inline bint is_table_rule(Span raw) noexcept:
    cdef Bytes p = raw.start
    cdef Py_ssize_t dashes = 0
    while p < raw.end and p[0] in b" >|:-":
        dashes += p[0] == c"-"
        p += 1
    return p == raw.end and dashes >= 3 and memchr(raw.start, c"|", size_of(raw)) != NULL


cdef Py_ssize_t without_signs(Span line, unsigned char* out) noexcept:
    """Writes what a reader sees of a line, and gives its size. An image leaves nothing."""
    cdef Bytes p = line.start, after, no_target_before = p
    cdef Py_ssize_t size = 0, depth = 0, opened
    cdef Py_ssize_t brackets[MOST_OPEN_BRACKETS]
    cdef bint is_row = p < line.end and p[0] == c"|", is_code = False
    cdef unsigned char byte
    while p < line.end:
        byte, p = p[0], p + 1
        if byte == c"`":
            is_code ^= p == line.end or p[0] != c"`"
            continue
        if is_code:
            pass
        elif byte == c"\\" and p < line.end and c"!" <= p[0] <= c"~" and not TRAITS[p[0]] & IN_WORD:
            byte, p = p[0], p + 1
        elif byte == c"*" and not (size and out[size - 1] == c" " and p < line.end and p[0] == c" "):
            continue
        elif byte == c"~" and p < line.end and p[0] == c"~":
            p += 1
            continue
        elif byte == c"|" and is_row:
            size -= size > 0 and out[size - 1] == c" "
            continue
        elif byte == c"[":
            if depth == MOST_OPEN_BRACKETS:
                depth = 0
            brackets[depth] = size
            depth += 1
        elif byte == c"]" and depth:
            depth -= 1
            opened, after = brackets[depth], _target_end(p, line.end, &no_target_before)
            if after > p:
                if opened and out[opened - 1] == c"!":
                    size = opened - 1
                else:
                    size -= 1
                    memmove(out + opened, out + opened + 1, size - opened)
                p = after
                continue
        out[size] = byte
        size += 1
    return size


cdef Bytes _target_end(Bytes start, Bytes end, Bytes* no_target_before) noexcept:
    """Past the link's target that starts here, if one does. No stretch is searched twice in vain."""
    cdef Bytes p = start + 1
    cdef Py_ssize_t depth = 1
    if p >= end or start[0] != c"(" or start < no_target_before[0]:
        return start
    cdef bint may_have_spaces = p[0] == c"<"
    while p < end and depth and (p[0] != c" " or may_have_spaces or p + 1 < end and p[1] == c'"'):
        may_have_spaces |= p[0] == c" "
        depth += (p[0] == c"(") - (p[0] == c")")
        p += 1 + (p[0] == c"\\" and p + 1 < end)
    if depth:
        no_target_before[0] = p
    return start if depth else p


cdef Py_ssize_t without_citations(Span line, unsigned char* out, bint is_markdown, bint spares_indices) noexcept:
    """Writes a line without `[1]`, `[edit]` and `[citation needed]`, and gives its size. An index, as in `argv[1]`,
    follows a letter.
    """
    cdef Bytes p = line.start, after, no_target_before = p
    cdef Py_ssize_t size = 0
    cdef bint is_code = False
    if not memchr(p, c"[", line.end - p):
        memcpy(out, p, line.end - p)
        return line.end - p
    while p < line.end:
        is_code ^= is_markdown and p[0] == c"`" and not (size and out[size - 1] in b"`\\")
        if is_markdown and p[0] == c"]" and not is_code:  # A link's target stays as it is.
            after = _target_end(p + 1, line.end, &no_target_before)
            memcpy(out + size, p, after - p)
            size, p = size + (after - p), after
            continue
        after = _citation_end(p, line.end) if p[0] in b"[\\" and not is_code else p
        if after > p and spares_indices and size and TRAITS[out[size - 1] & 0x7F] & IN_WORD:
            after = p
        elif after > p and is_markdown and _target_end(after, line.end, &no_target_before) > after:
            after = p  # The brackets are a link's own.
        elif after == p and is_markdown and p[0] == c"[" and not is_code:  # The citation may be a link's text.
            after = _citation_end(p + 1, line.end)
            if after > p + 1 and has_prefix(span(after, line.end), "]("):
                after = _target_end(after + 1, line.end, &no_target_before)
            else:
                after = p
        if after > p:
            p = after
        else:
            out[size] = p[0]
            size, p = size + 1, p + 1
    return size


cdef inline Bytes _citation_end(Bytes start, Bytes end) noexcept:
    cdef Bytes p = start + has_prefix(span(start, end), "\\")
    if not has_prefix(span(p, end), "["):
        return start
    p += 1
    if has_prefix(span(p, end), "edit") or has_prefix(span(p, end), "citation needed"):
        p += 4 if p[0] == c"e" else 15
    elif p < end and c"1" <= p[0] <= c"9":  # C4 also takes `[]` and `[0]`, which only code has.
        while p < end and c"0" <= p[0] <= c"9":
            p += 1
    else:
        return start
    p += has_prefix(span(p, end), "\\")
    is_parameter = has_prefix(span(p, end), "]=")  # As in a URL that is written out.
    return p + 1 if has_prefix(span(p, end), "]") and not is_parameter else start
