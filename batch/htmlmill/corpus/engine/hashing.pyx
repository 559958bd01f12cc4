"""Hashes for comparing rows. `compact` stores some, so the algorithms never change."""

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/strings.pxi"

cdef uint64_t ODD = 0x9E3779B97F4A7C15ULL


def hashed(strings):
    """Hashes strings to uint64 keys.

    Different ones may share a key, so SQL that must be exact compares the strings too.
    """
    cdef Strings given = Strings(strings)
    cdef bytearray result = bytearray(given.count * sizeof(uint64_t))
    cdef uint64_t* hashes = <uint64_t*><char*>result
    cdef Py_ssize_t index
    for index in range(given.count):
        hashes[index] = _hash_of(given.at(index))
    return pa.Array.from_buffers(pa.uint64(), given.count, [None, pa.py_buffer(result)])


cdef inline uint64_t _hash_of(Span text) noexcept:
    cdef uint64_t word, total = size_of(text) * ODD
    while not is_empty(text):
        word = 0
        if size_of(text) >= 8:
            memcpy(&word, text.start, 8)
        else:
            memcpy(&word, text.start, size_of(text))
        total, text.start = _added(_added(total, word), 0), text.start + min(size_of(text), 8)
    return _added(total, 0)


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
