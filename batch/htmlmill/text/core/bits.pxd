# The compiler's operations on masks. The first two are undefined for 0.

from libc.stdint cimport uint64_t


cdef extern from * nogil:
    int lowest_bit "__builtin_ctzll"(uint64_t bits)
    int leading_zeros "__builtin_clzll"(uint64_t bits)
    int count_bits "__builtin_popcountll"(uint64_t bits)
    uint64_t swap_bytes "__builtin_bswap64"(uint64_t bits)
