# How much of a text repeats: its lines, its paragraphs, and runs of its tokens. All are compared by 64-bit hashes.

cdef extern from *:
    void prefetch "__builtin_prefetch"(const void* address)

cdef enum:
    MOST_COMPARED = 1 << 20  # Repetition is measured on this many tokens and lines, which bounds the memory.
    SMALL_TALLY = 1 << 13  # It fits in the cache even if it is left mostly empty, which makes collisions rare.
    LOOKAHEAD = 16  # A large tally's slot is fetched from memory so many runs before its turn.
    LONGEST_GRAM = 10
    LONGEST_TOP_GRAM = 4

cdef struct Item:
    uint64_t hash
    Py_ssize_t end  # The characters in this one and all before it.

cdef struct Slot:
    uint32_t hash  # Its low half. The high half says where the slot is.
    int32_t count

cdef struct Gram:
    uint64_t hash
    int32_t slot, start


cdef inline uint64_t mixed(uint64_t value) noexcept:
    value = (value ^ value >> 32) * SCATTER
    value = (value ^ value >> 29) * SCATTER
    return value ^ value >> 32


cdef inline uint64_t hash_of(Span text) noexcept:
    cdef uint64_t hash = size_of(text), eight = 0
    while size_of(text) >= 8:
        hash, text.start = mixed(hash ^ eight_at(text.start)), text.start + 8
    while text.start < text.end:
        eight, text.end = eight << 8 | text.end[-1], text.end - 1
    return mixed(hash * SCATTER + eight)


@cython.final
cdef class Items:
    """Tokens, lines or paragraphs."""

    cdef Buffer memory
    cdef Py_ssize_t count

    def __dealloc__(self):
        release(&self.memory)

    cdef inline void clear(self) noexcept:
        reset(&self.memory)
        self.count = 0

    cdef inline Item* room_for(self, Py_ssize_t count) except NULL:
        """Where the next one goes. All those past MOST_COMPARED share one place."""
        self.memory.size = self.count * sizeof(Item)
        return <Item*>extend(&self.memory, min(count, MOST_COMPARED + 1 - self.count) * sizeof(Item))

    cdef inline int add(self, uint64_t hash, Py_ssize_t characters) except -1:
        self.room_for(1)[0] = Item(hash, self.characters(0, self.count) + characters)
        self.count += self.count < MOST_COMPARED
        return 0

    cdef inline uint64_t hash(self, Py_ssize_t index) noexcept:
        return (<Item*>self.memory.data)[index].hash

    cdef inline Py_ssize_t characters(self, Py_ssize_t start, Py_ssize_t stop) noexcept:
        cdef Item* items = <Item*>self.memory.data
        return (items[stop - 1].end if stop else 0) - (items[start - 1].end if start else 0)


@cython.final
cdef class Tally:
    """Counts hashes, with open addressing."""

    cdef Buffer memory
    cdef Slot* slots
    cdef size_t mask

    def __dealloc__(self):
        release(&self.memory)

    cdef int clear(self, Py_ssize_t most) except -1:
        self.mask = 15
        while self.mask < <size_t>most * (4 if most < SMALL_TALLY else 2) - (most > 0):
            self.mask = self.mask * 2 + 1
        self.memory.size = 0
        append_repeated(&self.memory, 0, (self.mask + 1) * sizeof(Slot))
        self.slots = <Slot*>self.memory.data
        return 0

    cdef inline Slot* slot(self, uint64_t hash) noexcept:
        cdef size_t index = hash >> 32 & self.mask
        # One branch, which is easy to guess, in place of two that are not.
        while (self.slots[index].count != 0) & (self.slots[index].hash != <uint32_t>hash):
            index = index + 1 & self.mask
        return self.slots + index

    cdef inline Slot* add(self, uint64_t hash) noexcept:
        cdef Slot* slot = self.slot(hash)
        slot.hash = <uint32_t>hash
        slot.count += 1
        return slot


cdef (Py_ssize_t, Py_ssize_t) count_repeats(Items items, Tally tally) except *:
    """How many of the items equal an earlier one, and their characters."""
    cdef Py_ssize_t index, count = 0, size = 0
    tally.clear(items.count)
    for index in range(items.count):
        if tally.add(items.hash(index)).count > 1:
            count, size = count + 1, size + items.characters(index, index + 1)
    return count, size


@cython.final
cdef class Grams:
    """The runs of some length that recur in a text. One can only recur if its start does, so longer ones are fewer."""

    cdef Buffer memory
    cdef Gram* grams
    cdef Py_ssize_t count, length
    cdef Items tokens
    cdef Tally tally

    def __init__(self, Items tokens, Tally tally):
        self.tokens, self.tally = tokens, tally

    def __dealloc__(self):
        release(&self.memory)

    cdef int begin(self) except -1:
        """Starts with all the single tokens."""
        cdef Py_ssize_t index
        self.count, self.length = self.tokens.count, 1
        reset(&self.memory)
        self.grams = <Gram*>extend(&self.memory, (self.count + LOOKAHEAD) * sizeof(Gram))
        for index in range(self.count):
            self.grams[index] = Gram(self.tokens.hash(index), 0, index)
        memset(self.grams + self.count, 0, LOOKAHEAD * sizeof(Gram))
        return 0

    cdef int lengthen(self) except -1:
        cdef Py_ssize_t index, left = 0, last = self.length, count = self.count
        cdef Gram* grams = self.grams
        cdef Tally tally = self.tally
        count -= count > 0 and grams[count - 1].start + last >= self.tokens.count
        tally.clear(count)
        for index in range(count):
            grams[index].hash = grams[index].hash * SCATTER + self.tokens.hash(grams[index].start + last)
        for index in range(count):
            prefetch(tally.slots + (grams[index + LOOKAHEAD].hash >> 32 & tally.mask))
            grams[index].slot = tally.add(grams[index].hash) - tally.slots
        for index in range(count):
            grams[left] = grams[index]
            left += tally.slots[grams[index].slot].count > 1
        self.count, self.length = left, last + 1
        return 0

    cdef Py_ssize_t commonest(self) noexcept:
        """The characters in all copies of the first of the commonest runs, with a space between its tokens."""
        cdef Py_ssize_t index, start = 0, most = 0
        for index in range(self.count):
            if self.tally.slots[self.grams[index].slot].count > most:
                start, most = self.grams[index].start, self.tally.slots[self.grams[index].slot].count
        return most and most * (self.tokens.characters(start, start + self.length) + self.length - 1)

    cdef Py_ssize_t recurring(self) noexcept:
        """The characters in runs that came before, none of them twice. This uses up the tally."""
        cdef Py_ssize_t index, size = 0, done = 0
        cdef Gram* gram
        for index in range(self.count):
            gram = self.grams + index
            if gram.start < done:
                continue
            if self.tally.slots[gram.slot].count:
                self.tally.slots[gram.slot].count = 0
            else:
                done = gram.start + self.length
                size += self.tokens.characters(gram.start, done)
        return size
