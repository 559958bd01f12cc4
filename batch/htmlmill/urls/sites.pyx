"""The site of a page's key."""

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/strings.pxi"


def sites(keys):
    """Each key's host without `www.`, or an empty string for a key that is no URL."""
    cdef Strings given = Strings(keys)
    cdef bytearray ends = bytearray((given.count + 1) * sizeof(int32_t)), data = bytearray(len(given.data))
    cdef int32_t* offsets = <int32_t*><char*>ends
    cdef Py_ssize_t index
    cdef Span site
    for index in range(given.count):
        site = _site(given.at(index))
        memcpy(<char*>data + offsets[index], site.start, size_of(site))
        offsets[index + 1] = offsets[index] + size_of(site)
    del data[offsets[given.count]:]
    return pa.Array.from_buffers(pa.string(), given.count, [None, pa.py_buffer(ends), pa.py_buffer(data)])


cdef Span _site(Span key) noexcept:
    """Without `//` before it, only a dot or a port tells a host from a folder."""
    cdef int scheme = 6 if starts_with(key, b"https:") else 5 if starts_with(key, b"http:") else 0
    cdef bint is_host = starts_with(span(key.start + scheme, key.end), b"//")
    cdef Bytes start = key.start + scheme + 2 if is_host else key.start
    cdef Span host = span(start, start)
    while host.end < key.end and host.end[0] not in b"/?#":
        is_host |= host.end[0] in b".:"
        host.end += 1
    if not (is_host or equals(host, b"localhost")) or host.end == key.end or host.end[0] != c"/":
        return span(start, start)
    if starts_with(host, b"www.") and contains(span(host.start + 4, host.end), b"."):
        host.start += 4
    return host
