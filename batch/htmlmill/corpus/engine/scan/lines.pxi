# A text's lines as hashes, and how many pages of a folder have each.

cdef enum:
    MAX_LINE_CHARACTERS = 2000  # A longer line is a page's own.

cdef struct LineHashes:
    uint64_t wording  # With a 0 for each number.
    uint64_t exact

cdef struct LineCount:
    uint64_t wording  # These two include the folder.
    uint64_t exact
    int32_t enough
    int32_t pages
    int64_t last_page


cdef int hash_lines(Span text, Buffer* out) except -1:
    """Both hashes are 0 for a line that is blank or very long. Spaces at its end do not count."""
    cdef Span line
    cdef LineHashes* hashes
    while text.start <= text.end:
        line = span(text.start, find_far(text.start, text.end, c"\n"))
        text.start = line.end + 1
        while not is_empty(line) and line.end[-1] in b" \t\r\f\v":
            line.end -= 1
        hashes = <LineHashes*>extend(out, sizeof(LineHashes))
        if is_empty(line) or size_of(line) > MAX_LINE_CHARACTERS and len(as_str(line)) > MAX_LINE_CHARACTERS:
            hashes.wording = hashes.exact = 0
        else:
            hashes.exact = _hash_of(line, 1) | 1
            hashes.wording = _hash_of_wording(line) | 1
    return 0


cdef inline uint64_t _hash_of(Span text, uint64_t hash) noexcept:
    cdef uint64_t eight
    hash += size_of(text)
    while size_of(text) >= 8:
        memcpy(&eight, text.start, 8)
        hash, text.start = mixed(hash * ODD + eight), text.start + 8
    eight = 0
    while not is_empty(text):
        eight, text.start = eight << 8 | text.start[0], text.start + 1
    return mixed(hash * ODD + eight)


cdef inline uint64_t _hash_of_wording(Span line) except? 0:
    """Joins the hashes of the stretches between its numbers."""
    cdef uint64_t hash = 1
    cdef Bytes p = line.start
    while p < line.end:
        if line.end - p >= 8 and not may_have_a_digit(eight_at(p)):
            p += 8
            continue
        while p < line.end - 1 and p[0] < 0x80 and not is_digit(p[0]):
            p += 1
        if not _role_at(p, line.end) & IS_A_DIGIT:
            p = next_character(p, line.end)
        else:
            hash = _hash_of(span(line.start, p), hash)
            while p < line.end and _role_at(p, line.end) & (IS_A_DIGIT | GOES_ON_A_NUMBER):
                p = next_character(p, line.end)
            line.start = p
    return _hash_of(line, hash)


cdef inline int _role_at(Bytes p, Bytes end) except -1:
    cdef unsigned int code = min(code_point(p, end), 0x10FFFFU)
    return ROLES[code] or _learn_role(code)


def count_lines(list pages not None):
    """How many pages of each folder have each line, as four arrays of 64-bit integers: the `wording`, `exact`,
    `enough` and `pages` of each `LineCount`.

    A page is its line hashes and its folders. A folder is its hash, how many of its pages make a line a template, and
    how many it has. A wording is left out if even all the folder's other pages could not make it a template.
    """
    cdef dict pages_here = dict(Counter([own[0] for _, folders in pages for own in folders]))
    cdef HashSet may_be_template = HashSet()
    cdef Py_ssize_t most = sum(len(lines) // sizeof(LineHashes) * len(folders) for lines, folders in pages)
    cdef size_t slot, mask = 15
    while mask < <size_t>most * 2:
        mask = 2 * mask + 1
    cdef bytearray slot_memory = bytearray((mask + 1) * sizeof(int32_t)), memory = bytearray(most * sizeof(LineCount))
    cdef int32_t* slots = <int32_t*><char*>slot_memory  # Each has the number of a count, from 1.
    cdef LineCount* counts = <LineCount*><char*>memory
    cdef LineCount* count
    cdef const LineHashes* lines_of_page
    cdef uint64_t folder, exact
    cdef int32_t enough, size = 0
    cdef int64_t in_folder, fewest_here
    cdef Py_ssize_t page, line
    cdef bytes hashes
    may_be_template.clear(most)
    for page, (hashes, folders) in enumerate(pages):
        lines_of_page = <const LineHashes*><char*>hashes
        for folder, enough, in_folder in folders:
            fewest_here = enough - (in_folder - pages_here[folder])
            for line in range(len(hashes) // <Py_ssize_t>sizeof(LineHashes)):
                if not lines_of_page[line].exact:
                    continue
                exact = lines_of_page[line].exact ^ folder
                slot = exact >> 32 & mask
                while slots[slot] and counts[slots[slot] - 1].exact != exact:
                    slot = slot + 1 & mask
                if not slots[slot]:
                    counts[size] = LineCount(lines_of_page[line].wording ^ folder, exact, enough, 0, -1)
                    size = slots[slot] = size + 1
                count = counts + slots[slot] - 1
                count.pages += count.last_page != page
                count.last_page = page
                if count.pages == max(fewest_here, 1):  # It grows by ones, so it cannot skip this.
                    may_be_template.add(count.wording, 1)
    cdef Py_ssize_t kept = 0
    for line in range(size):
        counts[kept] = counts[line]
        kept += may_be_template.flags(counts[line].wording) != 0
    return _as_columns(counts, kept)


cdef list _as_columns(LineCount* counts, Py_ssize_t size):
    cdef list columns = [bytearray(size * sizeof(uint64_t)) for _ in range(4)]
    cdef uint64_t* values[4]
    cdef Py_ssize_t index
    for index in range(4):
        values[index] = <uint64_t*><char*><bytearray>columns[index]
    for index in range(size):
        values[0][index], values[1][index] = counts[index].wording, counts[index].exact
        values[2][index], values[3][index] = counts[index].enough, counts[index].pages
    return columns


def find_lines(list pages not None, const uint64_t[::1] wanted not None):
    """For each page, the numbers of its lines that are among the `exact` hashes that `count_lines` gave."""
    cdef HashSet known = HashSet()
    cdef const LineHashes* lines_of_page
    cdef uint64_t folder
    cdef Py_ssize_t line
    cdef bytes hashes
    cdef list found = []
    known.clear(len(wanted))
    for line in range(len(wanted)):
        known.add(wanted[line], 1)
    for hashes, folders in pages:
        lines_of_page, numbers = <const LineHashes*><char*>hashes, set()
        for folder, _, _ in folders:
            for line in range(len(hashes) // <Py_ssize_t>sizeof(LineHashes)):
                if lines_of_page[line].exact and known.flags(lines_of_page[line].exact ^ folder):
                    numbers.add(line)
        found.append(numbers)
    return found
