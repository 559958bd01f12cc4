# Tells text files from HTML. Read as HTML, a text would lose its lines, and its words after any "<".
#
# Types are often missing or wrong, so they only set how much markup it takes. Source code, logs and mail quote a tag
# now and then, where HTML has one on most lines.

cdef enum:
    SAMPLE = 64 << 10
    LONGEST_TAG = 4096
    ABOVE_DOCUMENT = 1024  # Room for the warnings that a server prints above a page.
    # How many lines a start tag, a comment or a reference vouches for. An end tag vouches for twice as many.
    LINES_PER_TAG = 2
    LINES_PER_TAG_IN_DOCUMENT = 16

# What follows a "<", and may be a tag.
cdef struct Candidate:
    Span name  # Empty unless it is a well-formed tag.
    Bytes end
    bint is_end_tag
    bint is_known
    bint has_values
    bint has_unknown_bare_attributes  # As in "a<b and c>d".


cdef bint is_plain_text(Span page, Span content_type) noexcept:
    cdef Span text = span(find_non_space(page.start, page.end), page.end)
    if is_empty(text):
        return False
    if _is_text_type(content_type):
        return not _starts_document(text)
    if _starts_with_markup(text):
        return False
    if contains(content_type, b"html"):
        return not (text.start[0] == c"<" or _has_any_markup(text))
    return not _has_enough_tags_per_line(text)


cdef int record_plain_text(Recording* recording, Span text) except -1:
    """Records a text file as one raw text, which no selector reaches into. A form feed ends a line."""
    cdef Buffer* out = &recording.outline.text
    start_recording(recording, text, False)
    recording.outline.is_plain_text, recording.spacing = True, KEEP_LINES
    record_text(recording, text)
    text = whole(out)
    while (found := find_page_break(text.start, text.end)) < text.end:
        if byte_before(out, found - out.data) == c"\r":  # Or the two breaks would become one, CRLF.
            put_byte(out, found - out.data - 1, c"\n")
        put_byte(out, found - out.data, c"\n")
        text.start = found
    return 0


cdef bint _is_text_type(Span content_type) noexcept:
    cdef Span name = trimmed(span(content_type.start, find_byte(content_type.start, content_type.end, c";")))
    if contains(name, b"html") or contains(name, b"xml"):
        return False
    return starts_with(name, b"text/") or starts_with(name, b"message/") or contains(name, b"json") or (
        contains(name, b"javascript"))


cdef bint _starts_document(Span text) noexcept:
    while starts_with(text, b"<!--") or starts_with(text, b"<?xml"):
        text.start = skip_comment(text.start, text.end) if text.start[1] == c"!" else (
            skip_past(text.start, text.end, c">"))
        text.start = find_non_space(text.start, text.end)
    return starts_with(text, b"<!doctype html") or (
        starts_with(text, b"<") and _is_document_tag(_read_candidate(text).name))


cdef bint _starts_with_markup(Span text) noexcept:
    """Whether it opens with real markup. The "<ada>" of a chat's log and a program's "<?php" do not count."""
    if text.end - text.start < 2 or text.start[0] != c"<":
        return False
    if text.start[1] in b"!?":
        return not starts_with(text, b"<?php")
    cdef Candidate tag = _read_candidate(text)
    return not is_empty(tag.name) and (
        tag.is_known or tag.has_values or tag.is_end_tag or find_end_tag(tag.end, text.end, tag.name) < text.end)


cdef bint _has_any_markup(Span text) noexcept:
    cdef Candidate tag
    while (found := find_either(text.start, text.end, c"<", c"&")) < text.end:
        text.start = found
        if is_reference(text, False) or starts_with(text, b"<!") or starts_with(text, b"</"):
            return True
        tag = _read_candidate(text)
        if not is_empty(tag.name) and (tag.has_values or not tag.has_unknown_bare_attributes):
            return True
        text.start = tag.end
    return False


cdef bint _has_enough_tags_per_line(Span text) noexcept:
    cdef Span rest = first_bytes(text, SAMPLE)
    cdef int weight = 0, document_tags = 0
    cdef bint is_one_line = _count_lines(rest, 2) == 1
    cdef Candidate tag
    while (found := find_either_wide(rest.start, rest.end, c"<", c"&")) < rest.end:
        rest.start = found
        tag = _read_candidate(rest)
        if is_reference(rest, True) or starts_with(rest, b"<!--"):
            weight += 1
        elif (tag.is_known or tag.has_values) and not tag.has_unknown_bare_attributes and (
                is_one_line or not _is_quoted(text, span(found, tag.end))):
            weight += 2 if tag.is_end_tag else 1
            # Tags such as <html> show a document only if the first of them is near the top.
            if _is_document_tag(tag.name) and (document_tags > 0 or found - text.start < ABOVE_DOCUMENT):
                document_tags += 1
        rest.start = tag.end
    weight *= LINES_PER_TAG_IN_DOCUMENT if document_tags > 1 else LINES_PER_TAG
    return weight >= _count_lines(first_bytes(text, SAMPLE), weight + 1)


cdef Candidate _read_candidate(Span text) noexcept:
    """Reads what may be a tag. A browser is less strict, and takes <stdio.h> and <ada@example.org> for tags."""
    cdef Candidate tag
    tag.name, tag.end, tag.is_end_tag = span(text.start, text.start), text.start + 1, starts_with(text, b"</")
    tag.is_known = tag.has_values = tag.has_unknown_bare_attributes = False
    cdef Span name, value
    cdef Span rest = span(text.start + 1 + tag.is_end_tag, text.start + min(text.end - text.start, LONGEST_TAG))
    cdef Bytes p = rest.start
    if text.start[0] != c"<" or is_empty(rest) or not is_letter(p[0]):
        return tag
    while p < rest.end and (is_alnum(p[0]) or p[0] == c"-" or p[0] == c":" and rest.end - p > 1 and is_letter(p[1])):
        p += 1
    cdef Span attributes = span(p, find_either(p, rest.end, c">", c"<"))
    if p == rest.end or p[0] > c" " and p[0] not in b"/>":
        return tag
    cdef bint is_closed = attributes.end < rest.end and attributes.end[0] == c">"
    while next_attribute(&attributes, &name, &value):
        tag.has_values |= name.end < value.start and is_letter(name.start[0]) and (
            is_closed or value.start[-1] in b"\"'")
        tag.has_unknown_bare_attributes |= name.end == value.start and not rule_of(key_of(name)).attribute
    if is_closed or tag.has_values:
        tag.name, tag.end = span(rest.start, p), attributes.end + is_closed
        tag.is_known = rule_of(key_of(tag.name)).tag != 0
    else:
        tag.has_unknown_bare_attributes = True
    return tag


cdef bint _is_document_tag(Span name) noexcept:
    return equals(name, b"html") or equals(name, b"head") or equals(name, b"body") or equals(name, b"title") or (
        equals(name, b"meta"))


cdef bint _is_quoted(Span text, Span tag) noexcept:
    """Whether a quotation mark touches the tag, as in a program's strings."""
    return tag.start > text.start and tag.start[-1] in b"\"'`" or tag.end < text.end and tag.end[0] in b"\"'`"


cdef int _count_lines(Span text, int enough) noexcept:
    """Counts the lines that are not blank, up to `enough`."""
    cdef int lines = 0
    while lines < enough and (start := find_non_space(text.start, text.end)) < text.end:
        text.start, lines = find_either_wide(start, text.end, c"\n", c"\r"), lines + 1
    return lines
