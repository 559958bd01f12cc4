# Finds a page's charset labels: the HTML standard's "prescan a byte stream to determine its encoding".
#
# The scan only moves forward, so its time is linear. It returns labels as written; labels.py says what they mean.

cdef enum:
    BLOCK = 128
    LOOK_BACK = 6  # from the last letter of "charset" to its first


cdef inline bint is_space(unsigned char byte) noexcept:
    return byte in b" \t\n\f\r"


cdef inline Span nothing() noexcept:
    return span(NULL, NULL)


cdef inline bint take(Span* rest, const char* word) noexcept:
    """Steps over `word`, given in lower case, if the text starts with it in any case."""
    cdef const unsigned char* at = rest.start
    while word[0]:
        if at >= rest.end or (at[0] | 0x20 if is_letter(at[0]) else at[0]) != <unsigned char> word[0]:
            return False
        at += 1
        word += 1
    rest.start = at
    return True


cdef bint spells(Span text, const char* word) noexcept:
    return take(&text, word) and is_empty(text)


cdef inline void skip_spaces(Span* rest) noexcept:
    while rest.start < rest.end and is_space(rest.start[0]):
        rest.start += 1


cdef inline bint skip_past(Span* rest, unsigned char byte) noexcept:
    cdef const void* found = NULL if is_empty(rest[0]) else memchr(rest.start, byte, rest.end - rest.start)
    rest.start = <const unsigned char*> found + 1 if found else rest.end
    return found != NULL


cdef inline Span take_value(Span* rest, unsigned char stop) noexcept:
    """A quoted value, or a bare one that ends at a space or at `stop`. An unclosed quote gives nothing."""
    cdef const unsigned char* start
    skip_spaces(rest)
    start = rest.start
    if take(rest, '"') or take(rest, "'"):
        return span(start + 1, rest.start - 1) if skip_past(rest, start[0]) else nothing()
    while rest.start < rest.end and not is_space(rest.start[0]) and rest.start[0] != stop:
        rest.start += 1
    return span(start, rest.start)


cdef Span value_after(Span text, const char* name, unsigned char stop) noexcept:
    while not is_empty(text):
        if not take(&text, name):
            text.start += 1
            continue
        skip_spaces(&text)
        if take(&text, "="):
            return take_value(&text, stop)
    return nothing()


cdef Span charset_parameter(Span content_type) noexcept:
    return value_after(content_type, "charset", c";")


cdef Span xml_label(Span page) noexcept:
    cdef Span rest = page
    skip_spaces(&rest)
    if not take(&rest, "<?xml") or not skip_past(&rest, c">"):
        return nothing()
    return value_after(span(page.start, rest.start), "encoding", c"?")


cdef inline bint next_attribute(Span* rest, Span* name, Span* value) noexcept:
    """The standard's "get an attribute". Stops on the tag's closing bracket, or at the end of the page."""
    while rest.start < rest.end and (is_space(rest.start[0]) or rest.start[0] == c"/"):
        rest.start += 1
    if is_empty(rest[0]) or rest.start[0] == c">":
        return False
    name.start = rest.start
    rest.start += 1
    while rest.start < rest.end and not is_space(rest.start[0]) and rest.start[0] not in b"=/>":
        rest.start += 1
    name.end = rest.start
    skip_spaces(rest)
    value[0] = take_value(rest, c">") if take(rest, "=") else nothing()
    return True


cdef Span read_meta(Span* rest) noexcept:
    cdef Span name, value, charset = nothing(), in_content = nothing()
    cdef bint is_content_type = False
    while next_attribute(rest, &name, &value):
        if spells(name, "charset") and is_empty(charset):
            charset = value
        elif spells(name, "content") and is_empty(in_content):
            in_content = charset_parameter(value)
        elif spells(name, "http-equiv"):
            is_content_type |= spells(value, "content-type")
    if is_empty(rest[0]):
        return nothing()
    return in_content if is_empty(charset) and is_content_type else charset


cdef inline void skip_tag(Span* rest) noexcept:
    cdef Span name, value
    while rest.start < rest.end and not is_space(rest.start[0]) and rest.start[0] != c">":
        rest.start += 1
    while next_attribute(rest, &name, &value):
        pass


cdef inline void skip_comment(Span* rest) noexcept:
    # The opening dashes count too, so "<!-->" is a whole comment.
    while skip_past(rest, c">") and memcmp(rest.start - 3, b"--", 2):
        pass


cdef inline unsigned char may_be_charset(const unsigned char* at) noexcept:
    """Tests four letters of the seven, without a branch."""
    cdef unsigned char differences = (at[0] ^ c"c") | (at[1] ^ c"h") | (at[4] ^ c"s") | (at[6] ^ c"t")
    return <unsigned char> (differences | 0x20) == 0x20


cdef const unsigned char* labels_end(Span page) noexcept:
    """A place that no tag with a label starts after. Finding it is several times faster than reading the tags."""
    cdef const unsigned char* block
    cdef const unsigned char* stop = page.end
    cdef unsigned char found = 0
    cdef int at
    while stop - page.start >= BLOCK + LOOK_BACK:
        block = stop - BLOCK - LOOK_BACK
        for at in range(BLOCK):  # the compiler makes vector code of this
            found |= may_be_charset(block + at)
        if found:
            break
        stop -= BLOCK
    return stop


cdef Span next_meta_label(Span* rest) noexcept:
    return meta_label_before(rest, labels_end(rest[0]))


cdef Span meta_label_before(Span* rest, const unsigned char* stop) noexcept:
    cdef Span label
    while skip_past(rest, c"<") and rest.start < stop:
        if take(rest, "!--"):
            skip_comment(rest)
        elif take(rest, "meta"):
            if rest.start < rest.end and (is_space(rest.start[0]) or rest.start[0] == c"/"):
                label = read_meta(rest)
                if not is_empty(label):
                    return label
            else:
                skip_tag(rest)
        elif is_letter(rest.start[0]):
            skip_tag(rest)
        elif rest.start[0] in b"!/?":
            skip_past(rest, c">")
    return nothing()


cdef inline str text_of(Span label):
    return "" if is_empty(label) else label.start[:label.end - label.start].decode("latin-1")


def header_label(bytes content_type not None):
    return text_of(charset_parameter(span_of(content_type)))


def page_labels(bytes page not None, Py_ssize_t most):
    """The first `most` labels of <meta> elements, then the XML declaration's."""
    cdef Span label, rest = span_of(page)
    cdef const unsigned char* stop = labels_end(rest)
    labels = []
    while len(labels) < most:
        label = meta_label_before(&rest, stop)
        if is_empty(label):
            break
        labels.append(text_of(label))
    label = xml_label(span_of(page))
    return labels if is_empty(label) else [*labels, text_of(label)]
