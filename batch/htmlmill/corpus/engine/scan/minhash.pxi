# MinHash with one permutation (Li, Owen and Zhang, 2012), which takes one step for a shingle and not one for each of
# its values. Bins that stay empty borrow from others, by Shrivastava's optimal densification (2017).

cdef enum:
    # They propose about 99% of the pairs that share 80% of their shingles, and 13% of those that share half.
    BANDS = 18
    BAND_SIZE = 7
    BINS = BANDS * BAND_SIZE

cdef uint64_t EMPTY = 0xFFFFFFFFFFFFFFFFULL


cdef void hash_bands(Span listed, uint64_t* bands) noexcept:
    cdef const uint64_t* shingles = <const uint64_t*>listed.start
    cdef Py_ssize_t index, bin, count = size_of(listed) // sizeof(uint64_t)
    cdef uint64_t least[BINS]
    cdef uint64_t value, attempt
    memset(least, 0xFF, sizeof(least))
    for index in range(count):
        bin = _bin_of(shingles[index])
        least[bin] = min(least[bin], shingles[index] >> 1)
    for bin in range(<int>BINS):
        value, attempt = least[bin], bin
        while value == EMPTY and count:
            attempt += BINS
            value = least[_bin_of(mixed(attempt * ODD))]
        if bin % BAND_SIZE == 0:
            bands[bin // BAND_SIZE] = bin
        bands[bin // BAND_SIZE] = mixed(bands[bin // BAND_SIZE] * ODD + value)


cdef inline Py_ssize_t _bin_of(uint64_t hash) noexcept:
    return <uint64_t><uint32_t>hash * <uint64_t>BINS >> 32
