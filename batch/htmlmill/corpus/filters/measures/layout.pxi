# Goes through a text's lines beside its headings and its blocks, and tells what each line is.

cdef enum:
    MOST_BEFORE_A_BLOCK = 6  # Line ends, and the indentation of a list.

cdef struct Block:
    Py_ssize_t start, end
    bint is_math


@cython.final
cdef class Layout:
    cdef Buffer headings, blocks, room
    # The next of each. The last one lies past the text's end.
    cdef Py_ssize_t* heading
    cdef Block* block
    cdef set lead_ins  # The hashes of the lines that stood before blocks.
    cdef Py_ssize_t position
    cdef bint prose_only, has_code
    cdef bint is_heading, is_block, has_formula, is_before_a_block
    cdef Span prose  # The line, with a word in place of each formula if only prose is measured.

    def __dealloc__(self):
        release(&self.headings)
        release(&self.blocks)
        release(&self.room)

    cdef int begin(self, headings, blocks, bint prose_only) except -1:
        self.position, self.prose_only, self.has_code, self.lead_ins = 0, prose_only, False, set()
        reset(&self.headings)
        reset(&self.blocks)
        for start in [*headings, PY_SSIZE_T_MAX]:
            (<Py_ssize_t*>extend(&self.headings, sizeof(Py_ssize_t)))[0] = start
        for start, end, kind in [*blocks, (PY_SSIZE_T_MAX, PY_SSIZE_T_MAX, "table")]:
            (<Block*>extend(&self.blocks, sizeof(Block)))[0] = Block(start, end, kind == "math")
            self.has_code |= kind != "table"
        self.heading, self.block = <Py_ssize_t*>self.headings.data, <Block*>self.blocks.data
        return 0

    cdef inline int go_to(self, Span line) except -1:
        self.is_heading = self.is_block = self.has_formula = self.is_before_a_block = False
        self.prose = line
        if self.heading[0] == self.block.start == PY_SSIZE_T_MAX:
            return 0
        cdef Py_ssize_t start = self.position, end = start + characters_in(line)
        self.position = end + 1
        while self.heading[0] <= end:
            self.is_heading, self.heading = True, self.heading + 1
        while self.block.end <= start:
            self.block += 1
        cdef Py_ssize_t first = self.block.start, last = self.block.end
        if first >= end:
            self.is_before_a_block = first - end <= MOST_BEFORE_A_BLOCK
            if self.is_before_a_block and self.prose_only and start < end:
                # A tutorial says "Output:" before each listing. From the second time on, that goes with the listing.
                self.is_block = hash_of(line) in self.lead_ins
                self.lead_ins.add(hash_of(line))
        elif not self.block.is_math or first < start or last > end or last - first == end - start:
            self.is_block = True
        else:
            self.has_formula = True
            if self.prose_only:
                self._replace_formulas(line, start)
        return 0

    cdef int _replace_formulas(self, Span line, Py_ssize_t position) except -1:
        cdef Block* block = self.block
        cdef Bytes p = line.start, character
        reset(&self.room)
        while p < line.end:
            while position >= block.end:
                block += 1
            character, p = p, next_character(p, line.end)
            if position < block.start:
                append(&self.room, span(character, p))
            elif position == block.start:  # Unlike formulas become unlike words, or they would pass for repetition.
                _append_word(&self.room, hash_of(first_bytes(span(character, line.end), block.end - block.start)))
            position += 1
        reserve(&self.room, WINDOW)
        self.prose = whole(&self.room)
        return 0


cdef inline int _append_word(Buffer* buffer, uint64_t hash) except -1:
    for index in range(4):
        append_byte(buffer, c"a" + (hash >> 8 * index + 32 & 0xFF) % 26)
    return 0
