# UTF-8 with faults in it: how much of a page is UTF-8, and which of its bytes are something else.

cdef enum:
    SHORTEST_GLUED_UTF8 = 9  # bytes: three Chinese characters, or five Russian letters


cdef inline Py_ssize_t next_high_byte(const unsigned char* data, Py_ssize_t at, Py_ssize_t size) noexcept:
    cdef uint64_t words[2]
    while at + 16 <= size and data[at] < 0x80:
        memcpy(words, data + at, 16)
        if (words[0] | words[1]) & 0x8080808080808080ULL:
            break
        at += 16
    while at < size and data[at] < 0x80:
        at += 1
    return at


cdef inline bint is_separator(unsigned char byte) noexcept:
    """Whether the byte stands for itself in every encoding. Letters and digits can end a multi-byte character."""
    return byte < 0x30 or 0x3A <= byte < 0x40


cdef inline Py_ssize_t word_end(const unsigned char* data, Py_ssize_t at, Py_ssize_t size) noexcept:
    while at < size and not is_separator(data[at]):
        at += 1
    return at


cdef inline int sequence_at(const unsigned char* data, Py_ssize_t at, Py_ssize_t end) noexcept:
    """The length of the UTF-8 character at a non-ASCII byte, or minus the length of the fault there."""
    cdef unsigned char lead = data[at]
    cdef unsigned char low = 0xA0 if lead == 0xE0 else 0x90 if lead == 0xF0 else 0x80
    cdef unsigned char high = 0x9F if lead == 0xED else 0x8F if lead == 0xF4 else 0xBF
    cdef int size, whole = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    if not 0xC2 <= lead <= 0xF4:
        return -1
    for size in range(1, whole):
        if at + size == end or not low <= data[at + size] <= high:
            return -size
        low, high = 0x80, 0xBF
    return whole


cdef inline Py_ssize_t utf8_end(const unsigned char* data, Py_ssize_t at, Py_ssize_t end) noexcept:
    """Where the word stops being UTF-8: at `end` if it is valid, at `at` if its valid start may be chance."""
    cdef Py_ssize_t start = at
    cdef int size, high_bytes = 0
    while at < end:
        size = 1 if data[at] < 0x80 else sequence_at(data, at, end)
        if size < 0:
            return at if high_bytes >= SHORTEST_GLUED_UTF8 else start
        high_bytes += size if size > 1 else 0
        at += size
    return end


cdef enum:
    MOST_WORDS = 1000  # far more than a legacy page has by chance

ctypedef struct Census:
    Py_ssize_t characters
    Py_ssize_t faults
    Py_ssize_t high_bytes
    bint leads[256]  # the first bytes of the valid characters


cdef void take_census(Census* census, const unsigned char* data, Py_ssize_t at, Py_ssize_t end) noexcept:
    cdef int size
    census.characters = census.faults = census.high_bytes = 0
    at = next_high_byte(data, at, end)
    while at < end:
        size = sequence_at(data, at, end)
        if size > 0:
            census.characters += 1
            census.leads[data[at]] = True
        else:
            census.faults += 1
        census.high_bytes += abs(size)
        at = next_high_byte(data, at + abs(size), end)


def census_of(bytes page not None):
    """The page's valid non-ASCII characters, its faults and its non-ASCII bytes, as three counts."""
    cdef Census census
    take_census(&census, page, 0, len(page))
    return census.characters, census.faults, census.high_bytes


cdef inline bint is_non_latin(const unsigned char* data, Py_ssize_t at, int size, Py_ssize_t end) noexcept:
    """Whether a character of Greek or a later script starts here. E2 leads the punctuation."""
    return 0 <= at < end and data[at] >= 0xCE and data[at] != 0xE2 and sequence_at(data, at, end) == size


cdef bint touches_non_latin(const unsigned char* data, Py_ssize_t start, Py_ssize_t stop, Py_ssize_t end) noexcept:
    cdef int size
    for size in range(2, 5):
        if is_non_latin(data, start - size, size, end) or is_non_latin(data, stop, size, end):
            return True
    return False


cdef bint is_debris(const Census* page, const unsigned char* data, Py_ssize_t at, int size, Py_ssize_t end) noexcept:
    """Whether a fault is what is left of a character, after a crawler's size limit or a site's shortened teaser."""
    if touches_non_latin(data, at, at + size, end):
        return data[at] not in b"\x85\x93\x94\x96\x97\xa0\xa9\xab\xbb"  # Windows punctuation
    if not 0xC2 <= data[at] <= 0xF4:
        return False
    if at + size == end or size == 3 or (size == 2 and data[at] == 0xE2):
        return True
    return page.leads[data[at]] and not c"a" <= (data[at + size] | 0x20) <= c"z"


def stray_spans(bytes page not None):
    """Yields (start, end, is_debris) for each part of the page that is not UTF-8."""
    cdef const unsigned char* data = page
    cdef Census whole, word
    cdef Py_ssize_t start, at, end = 0, page_end = len(page)
    cdef int size
    memset(&whole, 0, sizeof(Census))
    take_census(&whole, data, 0, page_end)
    while True:
        start = end = next_high_byte(data, end, page_end)
        if start == page_end:
            return
        end = word_end(data, end, page_end)
        take_census(&word, data, start, end)
        if word.faults > (max(2, word.characters // 2) if word.characters else 1):
            # A legacy word holds valid UTF-8 sequences by chance, so it is taken whole.
            yield start, end, False
            continue
        at = start if word.faults else end
        while at < end:
            size = sequence_at(data, at, end)
            if size < 0:
                yield at, at - size, is_debris(&whole, data, at, -size, page_end)
            at = next_high_byte(data, at + abs(size), end)


cdef bint ends_in_tag(const unsigned char* data, Py_ssize_t start, Py_ssize_t end, bint starts_in_tag) noexcept:
    while end > start:
        end -= 1
        if data[end] in b"<>":
            return data[end] == c"<"
    return starts_in_tag


def utf8_words(bytes page not None):
    """The page's distinct non-ASCII words that are valid UTF-8, as two lists: those in its text, and in its tags."""
    cdef const unsigned char* data = page
    cdef Py_ssize_t start, at, valid_to, end = 0, last_word = 0, page_end = len(page)
    cdef dict in_text = {}, in_tags = {}
    cdef bint is_in_tag = False
    while len(in_text) + len(in_tags) < MOST_WORDS:
        start = at = next_high_byte(data, end, page_end)
        if at == page_end:
            break
        end = word_end(data, at, page_end)
        valid_to = utf8_end(data, at, end)
        if valid_to > at:
            while start > 0 and not is_separator(data[start - 1]):
                start -= 1
            is_in_tag, last_word = ends_in_tag(data, last_word, start, is_in_tag), start
            (in_tags if is_in_tag else in_text)[data[start:valid_to]] = None
    return list(in_text), list(in_tags)
