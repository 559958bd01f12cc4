"""Hashes for comparing rows. `compact` stores some, so the algorithms never change."""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

cdef uint64_t ODD = 0x9E3779B97F4A7C15ULL


def hash_strings(const int32_t[::1] offsets not None, const unsigned char[::1] data not None):
    """Eight bytes for each string of an Arrow array, from its buffers."""
    cdef bytearray result = bytearray((len(offsets) - 1) * sizeof(uint64_t))
    cdef uint64_t* hashes = <uint64_t*><char*>result
    cdef uint64_t total, word
    cdef Py_ssize_t index, at, stop
    for index in range(len(offsets) - 1):
        at, stop = offsets[index], offsets[index + 1]
        total = (stop - at) * ODD
        while at < stop:
            word = 0
            if stop - at >= 8:
                memcpy(&word, &data[at], 8)
            else:
                memcpy(&word, &data[at], stop - at)
            total, at = _added(_added(total, word), 0), at + 8
        hashes[index] = _added(total, 0)
    return result


def wording_hashes(bytes text not None):
    """What a text says, whatever page it is on and whenever it was sent: a hash without the words that hold a digit or
    are an address, and one without the addresses alone.

    A word is a run of ASCII, since scripts without spaces set a number or an address right among their letters.
    """
    cdef uint64_t without_numbers = 0, with_numbers = 0, word = 0
    cdef bint has_digit = False, is_address = False
    cdef unsigned char byte
    for byte in text + b" ":
        if c" " < byte < 0x80:
            word = word * ODD + byte
            has_digit |= c"0" <= byte <= c"9"
            is_address |= byte == c"/" or byte == c"%" or byte == c"="
            continue
        if word and not is_address:
            with_numbers = _added(with_numbers, word)
            without_numbers = without_numbers if has_digit else _added(without_numbers, word)
        if byte >= 0x80:
            with_numbers, without_numbers = _added(with_numbers, byte), _added(without_numbers, byte)
        word, has_digit, is_address = 0, False, False
    return without_numbers, with_numbers


cdef inline uint64_t _added(uint64_t total, uint64_t value) noexcept:
    total = (total ^ value) * ODD
    return total ^ total >> 32
