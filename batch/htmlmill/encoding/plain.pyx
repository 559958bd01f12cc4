"""The test that lets an ordinary UTF-8 page skip the decision, and Python with it.

Decoder.decode starts with the same test, so the two cannot disagree.
"""

from libc.string cimport memchr, memcmp

from htmlmill.encoding.prescan cimport Span, charset_parameter, next_meta_label, spells, xml_label


cdef extern from "htmlmill/encoding/utf8.h" nogil:
    enum utf8_kind:
        UTF8_INVALID, UTF8_ASCII, UTF8_MULTIBYTE
    utf8_kind utf8_classify(const unsigned char* data, size_t size)


cdef enum:
    ESCAPE = 0x1B
    # As far as a browser looks before it starts to parse. No label changes how valid UTF-8 is read, so a longer
    # look would only make the count of overruled labels more exact.
    HEAD = 1024

HEAD_BYTES = HEAD


cdef bint is_valid_utf8(const unsigned char* data, Py_ssize_t size) noexcept nogil:
    return utf8_classify(data, size) != UTF8_INVALID


cdef Span first_label(Span head, Span content_type) noexcept nogil:
    cdef Span rest = head, label = charset_parameter(content_type)
    if label.start == label.end:
        label = next_meta_label(&rest)
    return xml_label(head) if label.start == label.end else label


cdef bint is_plain_utf8(
    const unsigned char* page, Py_ssize_t size, const unsigned char* content_type, Py_ssize_t type_size
) noexcept nogil:
    cdef Span label, head = Span(page, page + min(size, <Py_ssize_t> HEAD))
    cdef utf8_kind kind = utf8_classify(page, size)
    if size == 0:
        return True
    if kind == UTF8_INVALID or (size >= 3 and memcmp(page, b"\xef\xbb\xbf", 3) == 0):
        return False
    if memchr(page, 0, head.end - page):  # perhaps UTF-16 or UTF-32
        return False
    if kind == UTF8_ASCII and memchr(page, ESCAPE, size):  # perhaps ISO-2022
        return False
    label = first_label(head, Span(content_type, content_type + type_size))
    if kind == UTF8_ASCII:
        return not spells(label, "hz-gb-2312")
    return label.start == label.end or spells(label, "utf-8") or spells(label, "utf8")


def is_utf8(bytes data not None):
    return is_valid_utf8(data, len(data))


def is_plain(bytes page not None, bytes content_type not None):
    return is_plain_utf8(page, len(page), content_type, len(content_type))
