# Tells pages from the PDFs, images and other binary files that crawls are full of.

cdef tuple SIGNATURES = (
    (b"%PDF-", "a PDF"),
    (b"%!PS", "PostScript"),
    (b"{\\rtf", "an RTF document"),
    (b"\x89PNG", "a PNG image"),
    (b"GIF87a", "a GIF image"),
    (b"GIF89a", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"PK\x03\x04", "a ZIP archive"),
    (b"\xd0\xcf\x11\xe0", "an Office document"),
    (b"\x1f\x8b\x08", "compressed with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"PAR1\x15", "a Parquet file"),
    (b"ARROW1", "an Arrow file"),
    (b"WARC/1.", "a WARC archive"),
    (b"filedesc://", "an ARC archive"),
    (b"From: <Saved by", "an MHTML file"),
    (b"MIME-Version:", "an MHTML file or a mail"),
    *((start, "in Base64") for start in (b"PCFET0NUWVBF", b"PCFkb2N0eXBl", b"PGh0bW", b"PEhUTU", b"H4sIA", b"H4sIC")),
    *((start, "spelled in Python's b'…'") for start in (b"b'<", b'b"<')),
    *((start, "in hex") for start in (b"\\x3c", b"\\\\x3c")),
)

cdef enum:
    SAMPLE = 1024
    # One random byte in ten is a control that text never holds. Decoding can triple the bytes around them.
    BYTES_PER_CONTROL = 50
    FEWEST_CONTROLS = 4


cdef object announced_format(Span page):
    """The kind of file that the raw bytes announce, or None."""
    cdef bytes signature
    if _starts_with_tag(page):
        return None
    while page.start < page.end and page.start[0] in b" \t\r\n":
        page.start += 1
    for signature, name in SIGNATURES:
        if starts_with_bytes(page, span_of(signature)):
            return name
    return None


cdef bint is_binary(Span page) noexcept:
    """Judges decoded text, because UTF-16 is full of control bytes before decoding."""
    if _starts_with_tag(page):
        return False
    cdef Span sample = span(page.start, page.start + min(SAMPLE, page.end - page.start))
    cdef Bytes p = find_control(sample.start, sample.end)
    cdef int controls = 0
    while p < sample.end:
        controls += p[0] not in b"\r\f\x1b"
        p = find_control(p + 1, sample.end)
    return controls >= max(FEWEST_CONTROLS, (sample.end - sample.start) // BYTES_PER_CONTROL) and not (
        contains(sample, b"<html") or contains(sample, b"<body"))


cdef bint _starts_with_tag(Span page) noexcept:
    """Such a page is never taken for a binary file."""
    page = trimmed(page)
    return page.end - page.start > 2 and page.start[0] == c"<" and (is_letter(page.start[1]) or page.start[1] in b"!?")
