# From a single-byte encoding straight to UTF-8, several times faster than by way of a str.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

cdef enum:
    WIDEST = 4
    DENSE_STRETCH = 16


@cython.final
cdef class Transcoder:
    cdef unsigned char[256][WIDEST] utf8
    cdef unsigned char[256] sizes
    cdef unsigned char[256] is_undefined

    def __init__(self, str characters not None):
        """Takes the character for each of the 256 bytes. The first 128 are ASCII."""
        for byte in range(256):
            encoded = characters[byte:byte + 1].encode()
            memcpy(self.utf8[byte], <const char*> encoded, len(encoded))
            self.sizes[byte], self.is_undefined[byte] = len(encoded), encoded == "\ufffd".encode()

    def to_utf8(self, bytes raw not None):
        """The UTF-8, and how many bytes the encoding does not define."""
        cdef const unsigned char* data = raw
        cdef Py_ssize_t at = 0, stop, size = len(raw), utf8_size = size, undefined = 0
        while at < size:
            at = next_high_byte(data, at, size)
            stop = min(at + DENSE_STRETCH, size)
            while at < stop:
                utf8_size += self.sizes[data[at]] - 1
                undefined += self.is_undefined[data[at]]
                at += 1
        utf8 = PyBytes_FromStringAndSize(NULL, utf8_size)
        self.fill(<unsigned char*> PyBytes_AS_STRING(utf8), data, size)
        return utf8, undefined

    cdef void fill(self, unsigned char* out, const unsigned char* data, Py_ssize_t size) noexcept:
        cdef Py_ssize_t at = 0, stop
        while at < size:
            stop = next_high_byte(data, at, size)
            memcpy(out, data + at, stop - at)
            out += stop - at
            at, stop = stop, min(stop + DENSE_STRETCH, size)
            while at < stop:
                # A copy of fixed width is one store. It stays inside the output while that many bytes are to come.
                if at + WIDEST <= size:
                    memcpy(out, self.utf8[data[at]], WIDEST)
                else:
                    memcpy(out, self.utf8[data[at]], self.sizes[data[at]])
                out += self.sizes[data[at]]
                at += 1
