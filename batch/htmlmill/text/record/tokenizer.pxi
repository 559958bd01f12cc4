# Finds where tags, comments and raw text end (HTML standard, "Tokenization").
# It departs from the standard in one way: inside a tag, every control character counts as a space.

# A start or end tag. Its spans are views into the page.
cdef struct Tag:
    uint64_t key
    Span name
    Span source  # All of it after its name. Both are empty for an element that the page only implies.
    Bytes readable  # The end of the page that holds the values, or NULL if each stands alone.
    bint self_closing
    uint64_t present  # A bit for each `Attribute`.
    int count
    Value values[<int>CUSTOM_TAG_NAME + 1]


cdef inline void clear_tag(Tag* tag) noexcept:
    tag.name = tag.source = literal(b"")
    tag.present = tag.count = 0
    tag.readable = NULL


cdef inline void add_value(Tag* tag, int name, Span value) noexcept:
    """Unless nobody reads it, or the tag has one of that name. The next one then takes its place."""
    tag.values[tag.count] = Value(value.start, size_of(value), name)
    tag.count += ~(tag.present | 1) >> name & 1
    tag.present |= 1ULL << name


cdef inline bint has_value(Tag* tag, int name) noexcept:
    return tag.present >> name & 1


cdef inline Span tag_value(Tag* tag, int name) noexcept:
    return find_value(tag.values, tag.present, name)


cdef inline Bytes read_tag(Bytes p, Bytes end, Tag* tag) noexcept:
    """Read from a tag's first letter to past its ">". NULL if the page ends first."""
    cdef Bytes name
    cdef Span value
    cdef int attribute
    tag.name = span(p, read_name(p, end, &tag.key))
    tag.self_closing = False
    tag.present = tag.count = 0
    p = tag.name.end
    while p < end:
        if p[0] == c">":
            tag.source = span(tag.name.end, p)
            return p + 1
        if p[0] == c" " and end - p > 1 and is_letter(p[1]):
            p += 1
        elif p[0] <= c" " or p[0] == c"/":
            p += 1
            tag.self_closing = p[-1] == c"/" and p < end and p[0] == c">"
            continue
        if load_word(p, end) << 8 == _word(b'class=" ') << 8:  # Half of all attributes.
            p = _read_quoted(p + 7, end, c'"', &value)
            add_value(tag, ATTR_CLASS, value)
            continue
        if load_word(p, end) << 16 == _word(b'href="  ') << 16:
            p = _read_quoted(p + 6, end, c'"', &value)
            add_value(tag, ATTR_HREF, value)
            continue
        name = p
        p = find_attribute_name_end(p + 1, end)
        attribute = rule_of(name_key(name, p - name, end)).attribute
        p = _read_value(p, end, &value)
        add_value(tag, attribute, value)
    return NULL


cdef inline int name_size(Tag* tag) noexcept:
    return min(size_of(tag.name), 255)


cdef inline bint next_attribute(Span* source, Span* name, Span* value) noexcept:
    """Take the first attribute of a tag that has been read. False if none is left."""
    while source.start < source.end and (source.start[0] <= c" " or source.start[0] == c"/"):
        source.start += 1
    if source.start == source.end:
        return False
    name[0] = span(source.start, find_attribute_name_end(source.start + 1, source.end))
    source.start = _read_value(name.end, source.end, value)
    return True


cdef inline Bytes skip_end_tag(Bytes p, Bytes end, uint64_t key, int size) noexcept:
    """Past the end tag whose name starts at `p`, if it is exactly the short name that is expected. Else NULL."""
    if not 0 < size < 8 or load_word(p, end) << 56 - 8 * size != (key | <uint64_t>c">" << 8 * size) << 56 - 8 * size:
        return NULL
    return p + size + 1


cdef inline Bytes _read_value(Bytes p, Bytes end, Span* value) noexcept:
    if end - p > 1 and p[0] == c"=" and p[1] == c'"':
        return _read_quoted(p + 2, end, c'"', value)
    p = _skip_spaces(p, end)
    if p == end or p[0] != c"=":
        value[0] = span(p, p)
        return p
    p = _skip_spaces(p + 1, end)
    if p < end and p[0] in b"\"'":
        return _read_quoted(p + 1, end, p[0], value)
    value[0] = span(p, find_bare_value_end(p, end))
    return value.end


cdef inline Bytes _read_quoted(Bytes p, Bytes end, unsigned char quote, Span* value) noexcept:
    value[0] = span(p, find_either_wide(p, end, quote, quote))
    return value.end + (value.end < end)


cdef inline uint64_t _word(const char* eight_bytes) noexcept:
    return load_word(<Bytes>eight_bytes, <Bytes>eight_bytes + 8)


cdef inline Bytes _skip_spaces(Bytes p, Bytes end) noexcept:
    while p < end and p[0] <= c" ":
        p += 1
    return p


cdef inline Bytes skip_past(Bytes p, Bytes end, unsigned char last) noexcept:
    p = find_byte(p, end, last)
    return p + (p < end)


cdef inline Bytes skip_comment(Bytes start, Bytes end) noexcept:
    """From "<!--" to past "-->" or "--!>". The opening dashes count too, so "<!-->" is a whole comment."""
    cdef Bytes p = start + 4
    while True:
        p = find_byte(p, end, c">")
        if p == end:
            return end
        if p[-2] == c"-" and (p[-1] == c"-" or p[-1] == c"!" and p[-3] == c"-" and p - start >= 7):
            return p + 1
        p += 1


cdef inline bint is_named(Bytes p, Bytes end, Span name) noexcept:
    """Whether the whole of a tag's name stands at `p`."""
    cdef Py_ssize_t size = name.end - name.start
    return end - p > size and (p[size] <= c" " or p[size] in b"/>") and same_letters(span(p, p + size), name)


cdef inline bint is_end_tag(Bytes p, Bytes end, Span name) noexcept:
    return end - p > 2 and p[1] == c"/" and is_named(p + 2, end, name)


cdef inline Bytes find_end_tag(Bytes p, Bytes end, Span name) noexcept:
    while True:
        p = find_far(p, end, c"<")
        if p == end or is_end_tag(p, end, name):
            return p
        p += 1


cdef inline bint has_own_end_tag(Bytes p, Bytes end, Span name) noexcept:
    """Whether an end tag of this name comes before the next start tag of it."""
    while True:
        p = find_far(p, end, c"<")
        if p == end or is_named(p + 1, end, name):
            return False
        if is_end_tag(p, end, name):
            return True
        p += 1


cdef inline Bytes find_raw_text_end(int content, Bytes p, Bytes end, Span name) noexcept:
    if content == CONTENT_SCRIPT:
        return find_script_end(p, end, name)
    return end if content == CONTENT_PLAINTEXT else find_end_tag(p, end, name)


cdef inline Bytes find_script_end(Bytes p, Bytes end, Span name) noexcept:
    """Between "<!--" and "-->", a script may write a script of its own, whose end tag does not count."""
    cdef bint escaped = False, in_inner_script = False
    while True:
        p = find_either(p, end, c"<", c">") if escaped else find_far(p, end, c"<")
        if p == end:
            return end
        if p[0] == c">":
            if p[-1] == c"-" and p[-2] == c"-":
                escaped = in_inner_script = False
        elif is_end_tag(p, end, name):
            if not in_inner_script:
                return p
            in_inner_script = False
        elif escaped:
            in_inner_script |= is_named(p + 1, end, name)
        else:
            escaped = starts_with(span(p, end), b"<!--")
        p += 1
