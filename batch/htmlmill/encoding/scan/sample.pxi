# Picks the few hundred bytes of a page that say most about its encoding. It takes its distinct non-ASCII words.
#
# Markup is left out, since it drowns the evidence and detectors obey a <meta> in it.

cdef enum:  # bytes; on pages like those of benchmarks/encodings_compare.py, doubling the first two gained nothing
    FROM_START = 128
    FROM_WHOLE_PAGE = 160
    CONTEXT = 40
    LONGEST_STEM = 16
    LONGEST_WORD = 96
    LONGEST_EXTRA_WORD = 40
    CAPACITY = 2048
    WORD_SLOTS = 1024


@cython.final
cdef class Sampler:
    cdef const unsigned char* page
    cdef Py_ssize_t page_size, size
    cdef unsigned char taken[CAPACITY]
    cdef bint[256] has_byte
    cdef uint32_t word_hashes[WORD_SLOTS]

    cdef Py_ssize_t word_start(self, Py_ssize_t at, Py_ssize_t floor) noexcept:
        floor = max(floor, at - LONGEST_STEM)
        while at > floor and not is_separator(self.page[at - 1]):
            at -= 1
        return at

    cdef Py_ssize_t shortened(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        """Cuts a long run of Chinese or Japanese between two-byte characters."""
        cdef Py_ssize_t at = start
        if end - start <= LONGEST_WORD:
            return end
        while at < start + LONGEST_WORD - 1:
            at += 2 if self.page[at] >= 0x80 else 1
        return at

    cdef Py_ssize_t with_context(self, Py_ssize_t edge, Py_ssize_t step, Py_ssize_t floor) noexcept:
        """Moves a word's edge over the ASCII words beside it. They show the language, which tells è from č."""
        cdef Py_ssize_t at = edge if step > 0 else edge - 1, stop = at + step * CONTEXT
        while at != stop and floor <= at < self.page_size and self.page[at] < 0x80:
            if is_separator(self.page[at]):
                edge = at if step > 0 else at + 1
            if self.page[at] in b'<>"=':
                break
            at += step
        return edge

    cdef bint has_new_byte(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef Py_ssize_t at
        for at in range(start, end):
            if self.page[at] >= 0x80 and not self.has_byte[self.page[at]]:
                return True
        return False

    cdef bint is_new_word(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef Py_ssize_t at
        cdef uint32_t digest = 2166136261u  # FNV-1a
        for at in range(start, end):
            digest = (digest ^ self.page[at]) * 16777619u
        if self.word_hashes[digest % WORD_SLOTS] == digest:
            return False
        self.word_hashes[digest % WORD_SLOTS] = digest
        return True

    cdef void take(self, Py_ssize_t start, Py_ssize_t end) noexcept:
        cdef Py_ssize_t at
        if self.size + end - start < CAPACITY:
            for at in range(start, end):
                self.has_byte[self.page[at]] = True
            memcpy(self.taken + self.size, self.page + start, end - start)
            self.size += end - start + 1
            self.taken[self.size - 1] = c" "


def sample_of(bytes page not None, Py_ssize_t high_bytes, bint keep_utf8):
    """Words from the page's start, words from all over it, and any word with a byte that the others lack.

    `high_bytes` is the page's count of non-ASCII bytes. Unless `keep_utf8` is set, valid UTF-8 is left out:
    a legacy page has it from a template or a database, and it points to the wrong encoding.
    The result starts and ends with a space.
    """
    cdef Sampler sampler = Sampler.__new__(Sampler)
    cdef Py_ssize_t start, end, run_end = 0, taken_to = 0, passed = 0, at
    cdef bint has_room
    sampler.page, sampler.page_size = page, len(page)
    sampler.take(0, 0)
    while True:
        at = next_high_byte(sampler.page, run_end, sampler.page_size)
        if at == sampler.page_size:
            return sampler.taken[:sampler.size]
        start, run_end = sampler.word_start(at, run_end), word_end(sampler.page, at, sampler.page_size)
        end = at if keep_utf8 else utf8_end(sampler.page, at, run_end)
        if end > at:
            passed += end - at
            run_end = taken_to = end
            continue
        end = sampler.shortened(start, run_end)
        has_room = (sampler.size - FROM_START) * high_bytes <= FROM_WHOLE_PAGE * passed
        for at in range(at, run_end):
            passed += sampler.page[at] >> 7
        if has_room or (end - start <= LONGEST_EXTRA_WORD and sampler.has_new_byte(start, end)):
            if sampler.is_new_word(start, end):
                if sampler.size < FROM_START and end == run_end:
                    start, end = sampler.with_context(start, -1, taken_to), sampler.with_context(end, 1, 0)
                sampler.take(start, end)
                taken_to = end
