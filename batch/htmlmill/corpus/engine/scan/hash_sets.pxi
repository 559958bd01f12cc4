# Mixing hashes, and a set of them.

cdef uint64_t ODD = 0x9E3779B97F4A7C15ULL

cdef enum:
    ALL_FLAGS = 3


cdef inline uint64_t mixed(uint64_t value) noexcept:
    value = (value ^ value >> 32) * ODD
    return value ^ value >> 29


@cython.final
cdef class HashSet:
    """With open addressing. The two lowest bits of an entry are flags, of which one is always set."""

    cdef Buffer memory
    cdef uint64_t* entries
    cdef size_t mask
    cdef Py_ssize_t size

    def __dealloc__(self):
        release(&self.memory)

    cdef int clear(self, Py_ssize_t most) except -1:
        """Makes room for so many hashes."""
        self.mask, self.size = 15, 0
        while self.mask < <size_t>most * 3:
            self.mask = 2 * self.mask + 1
        reset(&self.memory)
        self.entries = <uint64_t*>extend(&self.memory, (self.mask + 1) * sizeof(uint64_t))
        memset(self.entries, 0, (self.mask + 1) * sizeof(uint64_t))
        return 0

    cdef inline bint add(self, uint64_t hash, int flag) noexcept:
        """Whether the hash did not have this flag yet."""
        cdef uint64_t* entry = self._entry(hash)
        cdef uint64_t old = entry[0]
        self.size += not old
        entry[0] = old | hash >> 2 << 2 | flag
        return not old & flag

    cdef inline int flags(self, uint64_t hash) noexcept:
        return self._entry(hash)[0] & ALL_FLAGS

    cdef inline uint64_t* _entry(self, uint64_t hash) noexcept:
        cdef size_t slot = hash >> 32 & self.mask
        # One branch, which is easy to guess, in place of two that are not.
        while (self.entries[slot] != 0) & (self.entries[slot] >> 2 != hash >> 2):
            slot = slot + 1 & self.mask
        return self.entries + slot
