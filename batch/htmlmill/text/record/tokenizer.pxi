# Finds where tags, comments and raw text end (HTML standard, "Tokenization").
# It departs from the standard in one way: inside a tag, every control character counts as a space.

cdef enum:
    ATTRIBUTE_REACH = 66  # Bytes that the shortcut for an attribute may read.

# A start or end tag. Its spans are views into the page.
cdef struct Tag:
    uint64_t key
    Span name
    Span source  # All of it after its name. Both are empty for an element that the page only implies.
    Bytes readable  # The end of the page that holds the values, or NULL if each stands alone.
    bint self_closing
    uint64_t present  # A bit for each `Attribute`. Bit 0, for those that nobody reads, is always set.
    int count
    Value values[<int>CUSTOM_TAG_NAME + 1]


cdef inline void clear_tag(Tag* tag) noexcept:
    tag.name = tag.source = literal(b"")
    tag.present, tag.count = 1, 0
    tag.readable = NULL


cdef inline void add_value(Tag* tag, int name, Span value) noexcept:
    """Unless nobody reads it, or the tag has one of that name. The next one then takes its place."""
    tag.values[tag.count] = Value(value.start, size_of(value), name)
    tag.count += ~tag.present >> name & 1
    tag.present |= 1ULL << name


cdef inline bint has_value(Tag* tag, int name) noexcept:
    return tag.present >> name & 1


cdef inline Span tag_value(Tag* tag, int name) noexcept:
    return find_value(tag.values, tag.present, name)


cdef inline Bytes read_tag(Bytes p, Bytes end, Tag* tag) noexcept:
    """Read from a tag's first letter to past its ">". NULL if the page ends first."""
    cdef Bytes stop
    tag.name = span(p, read_name(p, end, &tag.key))
    tag.self_closing, tag.present, tag.count = False, 1, 0
    p = tag.name.end
    while p < end and p[0] != c">":
        if p[0] == c" " and end - p > ATTRIBUTE_REACH and (stop := _read_usual_attribute(p + 1, end, tag)):
            p = stop
        elif p[0] <= c" " or p[0] == c"/":
            p += 1
            tag.self_closing = p[-1] == c"/" and p < end and p[0] == c">"
        else:
            p = _read_attribute(p, end, tag)
    tag.source = span(tag.name.end, p)
    return p + 1 if p < end else <Bytes>NULL


cdef inline Bytes _read_usual_attribute(Bytes p, Bytes end, Tag* tag) noexcept:
    """A shortcut for a short name, "=" and a quoted value. NULL if it takes `_read_attribute`.

    The value ends at the second quotation mark, so the search for that does not have to wait for the name's end.
    """
    cdef size_t size = plain_name_size(p)
    cdef Span value = span(p + size + 2, p)
    cdef uint64_t quotes
    cdef Bytes reach = p + ATTRIBUTE_REACH
    if rarely(p[size] != c"=" or not size):
        return NULL
    if p[size + 1] == c'"':
        quotes = mask_of_either(p, c'"', c'"')
    elif p[size + 1] == c"'":
        quotes = mask_of_either(p, c"'", c"'")
    else:
        return NULL
    if rarely(not (quotes := quotes & quotes - 1)):
        if (stop := find_either_wide(p + 64, end, p[size + 1], p[size + 1])) == end:
            return end
        value.end = stop
    else:
        value.end = p + lowest_bit(quotes)
    # Nearly all names are short, and the key of those takes fewer steps.
    key = name_key(p, size, reach) if rarely(size > 8) else name_key(p, min(size, 8U), reach)
    add_value(tag, rule_of(key).attribute, value)
    assume(value.end + 1 != NULL)
    return value.end + 1


cdef Bytes _read_attribute(Bytes p, Bytes end, Tag* tag) noexcept:
    cdef Span value
    cdef Bytes name_end = find_attribute_name_end(p + 1, end), stop = _read_value(name_end, end, &value)
    add_value(tag, rule_of(name_key(p, name_end - p, end)).attribute, value)
    return stop


cdef inline bint next_attribute(Span* source, Span* name, Span* value) noexcept:
    """Take the first attribute of a tag that has been read. False if none is left."""
    while source.start < source.end and (source.start[0] <= c" " or source.start[0] == c"/"):
        source.start += 1
    if source.start == source.end:
        return False
    name[0] = span(source.start, find_attribute_name_end(source.start + 1, source.end))
    source.start = _read_value(name.end, source.end, value)
    return True


cdef inline bint is_end_tag_of(Bytes p, Bytes end, uint64_t key, int size) noexcept:
    """Whether exactly the short name that is expected stands at `p`, and then a ">". The size is under 8."""
    cdef uint64_t lowered = load_word(p, end) | key >> 1 & 0x2020202020202020ULL
    return size and not (lowered ^ key ^ <uint64_t>c">" << 8 * size) << 56 - 8 * size


cdef inline Bytes _read_value(Bytes p, Bytes end, Span* value) noexcept:
    p = _skip_spaces(p, end)
    if p == end or p[0] != c"=":
        value[0] = span(p, p)
        return p
    p = _skip_spaces(p + 1, end)
    if p < end and p[0] in b"\"'":
        value[0] = span(p + 1, find_byte(p + 1, end, p[0]))
        return value.end + (value.end < end)
    value[0] = span(p, find_bare_value_end(p, end))
    return value.end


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
