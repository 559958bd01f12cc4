# Reading bytes: spans, searches, comparisons and UTF-8.

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memchr, memcmp, memcpy, memmove, memset, strchr, strlen

from htmlmill.compiled.types cimport Buffer, Bytes, Extent, Span, Stack


cdef extern from "htmlmill/compiled/search.h" nogil:
    Bytes find_byte(Bytes p, Bytes end, unsigned char a)
    Bytes find_either(Bytes p, Bytes end, unsigned char a, unsigned char b)
    Bytes find_either_wide(Bytes p, Bytes end, unsigned char a, unsigned char b)
    Bytes find_far(Bytes p, Bytes end, unsigned char a)
    Bytes find_page_break(Bytes p, Bytes end)
    Bytes find_space(Bytes p, Bytes end)
    Bytes find_class_syntax(Bytes p, Bytes end, Bytes readable)
    Bytes find_non_ascii(Bytes p, Bytes end)
    Bytes find_non_space(Bytes p, Bytes end)
    Bytes find_tag_name_end(Bytes p, Bytes end)
    Bytes find_attribute_name_end(Bytes p, Bytes end)
    Bytes find_bare_value_end(Bytes p, Bytes end)
    Bytes find_style_syntax(Bytes p, Bytes end)
    Bytes find_date_syntax(Bytes p, Bytes end)
    int count_non_space(Bytes p, Bytes end)
    Bytes find_mojibake(Bytes p, Bytes end)
    Bytes find_odd_space(Bytes p, Bytes end, bint padded)
    Bytes copy_ascii_words(Bytes p, Bytes end, unsigned char* out)
    Bytes copy_words(Bytes p, Bytes end, unsigned char* out)
    Bytes find_punctuation(Bytes p, Bytes end)
    Bytes find_control(Bytes p, Bytes end)
    Bytes find_control_or_tag(Bytes p, Bytes end)
    Bytes find_markdown_syntax(Bytes p, Bytes end)
    Bytes find_url_syntax(Bytes p, Bytes end)
    Bytes find_host_syntax(Bytes p, Bytes end)
    Bytes find_url_part_syntax(Bytes p, Bytes end)
    uint64_t mask_of_either "hm_wide_mask"(Bytes p, unsigned char a, unsigned char b)
    uint64_t mask_of_starts(Bytes p)
    uint64_t mask_of_leads(Bytes p)
    uint64_t mask_of_cyrillic(Bytes p)
    bint is_wide_ascii(Bytes p)
    uint64_t mask_of_filled(Bytes p)
    uint64_t mask_of_alnum(Bytes p)
    uint64_t load_word(Bytes p, Bytes end)
    size_t plain_name_size(Bytes p)
    Bytes read_name(Bytes p, Bytes end, uint64_t* key)
    uint64_t name_key(Bytes p, size_t size, Bytes end)
    # The first two are undefined for 0.
    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    int leading_zeros "__builtin_clzll"(uint64_t bits)
    int count_bits "__builtin_popcountll"(uint64_t bits)
    bint rarely "hm_rarely"(bint condition)  # Lets the compiler put what follows out of the way.
    void assume "hm_assume"(bint condition)
    uint64_t swap_bytes "__builtin_bswap64"(uint64_t bits)
    const uint64_t SCATTER "0x9E3779B97F4A7C15ULL"  # Multiplying by it spreads a key over the high bits.


cdef inline Span span(Bytes start, Bytes end) noexcept:
    cdef Span result
    result.start = start
    result.end = end
    return result


cdef inline Span span_of(bytes data) noexcept:
    cdef Bytes start = data
    return span(start, start + len(data))


cdef inline Span literal(const char* text) noexcept:
    return span(<Bytes>text, <Bytes>text + strlen(text))


cdef inline bytes as_bytes(Span text):
    """None for a span that starts at NULL, as is `as_str`."""
    return text.start[:text.end - text.start] if text.start else None


cdef inline str as_str(Span text):
    return (<const char*>text.start)[:text.end - text.start].decode("utf-8", "replace") if text.start else None


cdef inline Py_ssize_t size_of(Span text) noexcept:
    return text.end - text.start


cdef inline Span first_bytes(Span text, Py_ssize_t size) noexcept:
    return span(text.start, text.start + min(size_of(text), size))


cdef inline bint is_empty(Span text) noexcept:
    return text.start == text.end


cdef inline unsigned char first_byte(Span text) noexcept:
    """0 if there is none."""
    return (text.start if text.start != text.end else <Bytes>b"")[0]


cdef inline bint is_letter(unsigned int c) noexcept:
    return <unsigned int>((c | 0x20) - c"a") < 26


cdef inline bint is_digit(unsigned int c) noexcept:
    return <unsigned int>(c - c"0") < 10


cdef inline bint is_alnum(unsigned int c) noexcept:
    return is_letter(c) or is_digit(c)


cdef inline unsigned char lower(unsigned char c) noexcept:
    return c | 0x20 if is_letter(c) else c


cdef inline bint starts_with_bytes(Span text, Span prefix) noexcept:
    cdef Py_ssize_t size = prefix.end - prefix.start
    return not size or text.end - text.start >= size and not memcmp(text.start, prefix.start, size)


cdef inline bint same_bytes(Span one, Span other) noexcept:
    return one.end - one.start == other.end - other.start and starts_with_bytes(one, other)


cdef inline bint same_letters(Span one, Span other) noexcept:
    """Ignores ASCII case."""
    cdef Py_ssize_t index
    if one.end - one.start != other.end - other.start:
        return False
    for index in range(one.end - one.start):
        if lower(one.start[index]) != lower(other.start[index]):
            return False
    return True


cdef inline bint starts_with(Span text, const char* prefix) noexcept:
    """Ignores ASCII case, as do `equals` and `find_text`; `prefix` is in lower case."""
    cdef Py_ssize_t index, size = strlen(prefix)
    if text.end - text.start < size:
        return False
    for index in range(size):
        if lower(text.start[index]) != <unsigned char>prefix[index]:
            return False
    return True


cdef inline bint equals(Span text, const char* word) noexcept:
    return <size_t>(text.end - text.start) == strlen(word) and starts_with(text, word)


cdef inline bint ends_with(Span text, const char* suffix) noexcept:
    return <size_t>size_of(text) >= strlen(suffix) and starts_with(span(text.end - strlen(suffix), text.end), suffix)


cdef inline Bytes find_text(Span text, const char* word) noexcept:
    cdef unsigned char first = word[0]
    while True:
        text.start = find_either(text.start, text.end, first, first ^ 0x20 if is_letter(first) else first)
        if is_empty(text) or starts_with(text, word):
            return text.start
        text.start += 1


cdef inline bint contains(Span text, const char* word) noexcept:
    return find_text(text, word) < text.end


cdef inline Span trimmed(Span text) noexcept:
    while text.start < text.end and text.start[0] <= c" ":
        text.start += 1
    while text.start < text.end and text.end[-1] <= c" ":
        text.end -= 1
    return text


cdef inline Span next_token(Span* tokens) noexcept:
    """Take the first of a list that blanks part, such as a class or rel attribute. Empty at the list's end."""
    cdef Span token
    while tokens.start < tokens.end and tokens.start[0] <= c" ":
        tokens.start += 1
    token = span(tokens.start, find_space(tokens.start, tokens.end))
    tokens.start = token.end
    return token


cdef inline Span next_word(Span* name) noexcept:
    """Take the first word of a class name. Words end at anything but a letter, and where camelCase starts the next."""
    while name.start < name.end and not is_letter(name.start[0]):
        name.start += 1
    cdef Span word = span(name.start, name.start + (name.start < name.end))
    while word.end < name.end and (c"a" <= word.end[0] <= c"z" or is_letter(word.end[0]) and word.end[-1] < c"a"):
        word.end += 1
    name.start = word.end
    return word


cdef inline int take_number(Span* text) noexcept:
    """Take the digits at the start, up to the nine that a Markdown list allows. -1 if there are none."""
    cdef long long number = 0 if text.start < text.end and is_digit(text.start[0]) else -1
    while text.start < text.end and is_digit(text.start[0]):
        number = min(number * 10 + text.start[0] - c"0", 999_999_999)
        text.start += 1
    return number


cdef inline bint has_token(Span tokens, const char* word) noexcept:
    while not is_empty(tokens):
        if equals(next_token(&tokens), word):
            return True
    return False


cdef inline Bytes next_character(Bytes p, Bytes end) noexcept:
    p += 1
    while p < end and p[0] & 0xC0 == 0x80:
        p += 1
    return p


cdef inline Bytes last_character(Span text) noexcept:
    cdef Bytes p = text.end - 1
    while p > text.start and p[0] & 0xC0 == 0x80:
        p -= 1
    return p


cdef inline unsigned int code_point(Bytes p, Bytes end) noexcept:
    """Of valid UTF-8. A character that the end cuts short gives its first byte."""
    cdef unsigned int code = p[0]
    if code < 0xC0 or end - p < 2:
        return code
    if code < 0xE0:
        return (code & 0x1F) << 6 | p[1] & 0x3F
    if end - p < 3 + (code >= 0xF0):
        return code
    code = (code & 0x0F) << 12 | (p[1] & 0x3F) << 6 | p[2] & 0x3F
    return code if p[0] < 0xF0 else code << 6 | p[3] & 0x3F


cdef inline unsigned int last_code(Span text) noexcept:
    """A space if there is none."""
    return c" " if is_empty(text) else code_point(last_character(text), text.end)


cdef inline bint is_blank(unsigned int code) noexcept:
    """A space of any width, or a control, which shows as a gap too."""
    if code <= 0xA0:
        return code <= 0x20 or code >= 0x7F
    return 0x2000 <= code <= 0x200B or code in (0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF)


cdef inline bint is_unseen(unsigned int code) noexcept:
    """NUL, the soft hyphen, the word joiner and its kin, and a stray byte order mark show nothing anywhere."""
    return code in (0, 0xAD, 0xFEFF) or 0x2060 <= code <= 0x2064 or 0x206A <= code <= 0x206F


cdef inline bint is_private(unsigned int code) noexcept:
    return 0xE000 <= code < 0xF900 or code >= 0xF0000


cdef inline bint is_currency(unsigned int code) noexcept:
    return code in (c"$", 0xA3, 0xA5, 0xFFE5) or 0x20A0 <= code < 0x20D0
