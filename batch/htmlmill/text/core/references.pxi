# Character references, as in the HTML standard's "Character reference state".

from html.entities import html5

cdef enum:
    SHORT_BITS = 12
    SHORT_COUNT = 4096
    LONGEST_NAME = 32
    LONGEST_BARE_NAME = 6  # Only a few old names, such as "&eacute", work without their semicolon.

# The references that are one character and have a short name, which is nearly all that pages use, need no Python.
cdef struct Short:
    uint64_t name
    unsigned int code

cdef Short SHORT[SHORT_COUNT]
cdef dict NAMED = {name.encode(): text.encode() for name, text in html5.items()}
# Numbers from 128 to 159 mean what those bytes mean in windows-1252.
cdef str C1 = "".join([bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)])


cdef int append_decoded(Buffer* out, Span text, bint in_attribute) except -1:
    cdef Bytes mark
    while True:
        mark = find_byte(text.start, text.end, c"&")
        append(out, span(text.start, mark))
        if mark == text.end:
            return 0
        text.start = append_reference(out, mark, text.end, in_attribute)


cdef Bytes append_reference(Buffer* out, Bytes p, Bytes end, bint in_attribute) except NULL:
    """Decode what follows the "&" at `p` and return where it ends. A mere ampersand stands for itself."""
    cdef Bytes after
    p += 1
    after = _numeric(out, p + 1, end) if p < end and p[0] == c"#" else _named(out, p, end, in_attribute)
    if after:
        return after
    append_byte(out, c"&")
    return p


cdef bint is_reference(Span text, bint is_whole_word) noexcept:
    """Whether the text starts with one. Without its semicolon, a name before "=" is a URL's parameter."""
    cdef Bytes p = text.start + 1
    cdef Py_ssize_t size = 0
    if text.start[0] != c"&" or p == text.end:
        return False
    if p[0] == c"#":
        return text.end - p > 1 and (is_digit(p[1]) or lower(p[1]) == c"x")
    while p + size < text.end and size < LONGEST_NAME and is_alnum(p[size]):
        size += 1
    if p + size < text.end and p[size] in b";=":
        return p[size] == c";" and (p[:size + 1] in NAMED or not is_whole_word)
    if is_whole_word:
        return p[:size] in NAMED
    for size in range(min(size, LONGEST_BARE_NAME), 1, -1):
        if p[:size] in NAMED:
            return True
    return False


cdef Bytes _numeric(Buffer* out, Bytes p, Bytes end) except? NULL:
    cdef bint is_hex = p < end and lower(p[0]) == c"x"
    cdef unsigned int code = 0
    cdef Bytes first = p + is_hex
    p = first
    while p < end and (is_digit(p[0]) or is_hex and c"a" <= lower(p[0]) <= c"f"):
        code = code * (16 if is_hex else 10) + (p[0] - c"0" if is_digit(p[0]) else lower(p[0]) - c"a" + 10)
        code = min(code, 0x110000)
        p += 1
    if p == first:
        return NULL
    if code == 0 or code > 0x10FFFF or 0xD800 <= code <= 0xDFFF:
        code = 0xFFFD
    elif 0x80 <= code < 0xA0:
        code = <Py_UCS4>C1[code - 0x80]
    append_character(out, code)
    return p + (p < end and p[0] == c";")


cdef Bytes _named(Buffer* out, Bytes p, Bytes end, bint in_attribute) except? NULL:
    cdef Py_ssize_t size = 0
    while p + size < end and size < LONGEST_NAME and is_alnum(p[size]):
        size += 1
    if size <= 8 and p + size < end and p[size] == c";" and (code := _short_name(p, size, end).code):
        append_character(out, code)
        return p + size + 1
    if p + size < end and p[size] == c";" and (text := NAMED.get(p[:size + 1])) is not None:
        append(out, span_of(text))
        return p + size + 1
    # In a URL such as "?a=1&copy=2", a bare name is a parameter.
    if in_attribute and p + size < end and p[size] == c"=":
        return NULL
    for size in range(min(size, LONGEST_BARE_NAME), 1, -1):
        if (text := NAMED.get(p[:size])) is not None:
            if in_attribute and p + size < end and is_alnum(p[size]):
                return NULL
            append(out, span_of(text))
            return p + size
    return NULL


cdef inline Short* _short_name(Bytes p, Py_ssize_t size, Bytes end) noexcept:
    """The name's entry, or else the free one where it belongs."""
    cdef uint64_t name = load_word(p, end) & (~0ULL >> 64 - 8 * size if size else 0)
    cdef unsigned int slot = name * SCATTER >> 64 - SHORT_BITS
    while SHORT[slot].code and SHORT[slot].name != name:
        slot = (slot + 1) % SHORT_COUNT
    return &SHORT[slot]


def _load_references():
    cdef Span name
    for written, text in html5.items():
        if len(text) == 1 and len(written) <= 9 and written.endswith(";"):
            letters = written[:-1].encode()
            name = span_of(letters)
            _short_name(name.start, len(letters), name.end)[0] = Short(load_word(name.start, name.end), ord(text))


_load_references()
