cdef bint is_valid_utf8(const unsigned char* data, Py_ssize_t size) noexcept nogil
cdef bint is_plain_utf8(
    const unsigned char* page, Py_ssize_t size, const unsigned char* content_type, Py_ssize_t type_size
) noexcept nogil
