# The test that lets an ordinary UTF-8 page skip the decision, and Python with it.
#
# Decoder.decode starts with the same test, so the two cannot disagree.


cdef extern from "htmlmill/encoding/scan/utf8.h":
    enum utf8_kind:
        UTF8_INVALID, UTF8_ASCII, UTF8_MULTIBYTE
    utf8_kind utf8_classify(const unsigned char* data, size_t size)


cdef enum:
    ESCAPE = 0x1B
    # As far as a browser looks before it starts to parse. No label changes how valid UTF-8 is read, so a longer
    # look would only make the count of overruled labels more exact.
    HEAD = 1024

HEAD_BYTES = HEAD


cdef bint is_valid_utf8(Span text) noexcept:
    return utf8_classify(text.start, size_of(text)) != UTF8_INVALID


cdef Span first_label(Span head, Span content_type) noexcept:
    cdef Span rest = head, label = charset_parameter(content_type)
    if label.start == label.end:
        label = next_meta_label(&rest)
    return xml_label(head) if label.start == label.end else label


cdef PlainPage as_plain_utf8(Span page, Span content_type) noexcept:
    cdef PlainPage no = PlainPage(span(NULL, NULL), literal(b""))
    page.start += 3 * starts_with(page, b"\xef\xbb\xbf")
    cdef Span head = first_bytes(page, HEAD)
    cdef utf8_kind kind = utf8_classify(page.start, size_of(page))
    if kind == UTF8_INVALID or starts_with(page, b"\xef\xbb\xbf"):
        return no
    if find_far(head.start, head.end, 0) < head.end:  # Perhaps UTF-16 or UTF-32.
        return no
    cdef Span label = first_label(head, content_type)
    cdef bint agrees = is_empty(label) or spells(label, "utf-8") or spells(label, "utf8")
    if (kind == UTF8_ASCII or not agrees) and (
            find_far(page.start, page.end, ESCAPE) < page.end or spells(label, "hz-gb-2312")):  # Perhaps ISO-2022.
        return no
    return PlainPage(page, literal(b"") if agrees or kind == UTF8_ASCII else label)


def is_utf8(bytes data not None):
    return is_valid_utf8(span_of(data))


def is_plain(bytes page not None, bytes content_type not None):
    """With no mark and no other label."""
    cdef PlainPage plain = as_plain_utf8(span_of(page), span_of(content_type))
    return plain.utf8.start == span_of(page).start and is_empty(plain.other_label)
