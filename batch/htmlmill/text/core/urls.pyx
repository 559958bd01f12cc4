"""Resolves link targets as RFC 3986 section 5.2 does. urllib's urljoin would take longer than the rest of a page."""

from htmlmill.text.core.buffer cimport append, append_byte, last_byte, part, truncate
from htmlmill.text.core.scan cimport (
    Bytes, equals, find_bare_value_end, find_byte, find_either, is_alnum, is_empty, is_letter, span, starts_with,
    trimmed,
)

cdef enum:
    # The base is repeated in every link, so its length multiplies the output.
    LONGEST_BASE = 2048


cdef bint append_target(Buffer* out, Span written) except -1:
    """Append a URL as a browser reads it. Append nothing and return False if it is code or data, not an address."""
    cdef Py_ssize_t start = out.size
    cdef Bytes stop
    cdef Span url
    written = trimmed(written)
    while not is_empty(written):
        stop = find_bare_value_end(written.start + 1, written.end)
        append(out, span(written.start + (written.start[0] in b"\t\n\r"), stop))
        written.start = stop
    url = part(out, start, out.size)
    url.end = _after_scheme(url)
    if equals(url, b"javascript:") or equals(url, b"vbscript:") or equals(url, b"data:") or equals(url, b"file:"):
        truncate(out, start)
    return out.size > start


cdef bint is_base(Span url) noexcept:
    cdef Bytes rest = _after_scheme(url)
    return url.start < rest and starts_with(span(rest, url.end), b"//") and url.end - url.start <= LONGEST_BASE


cdef int append_resolved(Buffer* out, Span base, Span reference) except -1:
    """`base` is empty or passes is_base."""
    if is_empty(base) or _after_scheme(reference) > reference.start:
        return append(out, reference)
    cdef Bytes host = _after_scheme(base) + 2
    cdef Bytes query = find_either(host, base.end, c"?", c"#")
    cdef Bytes path = find_byte(host, query, c"/")
    if starts_with(reference, b"//"):
        append(out, span(base.start, host - 2))
    elif is_empty(reference) or reference.start[0] == c"#":
        append(out, span(base.start, find_byte(query, base.end, c"#")))
    elif reference.start[0] == c"?":
        append(out, span(base.start, query))
    else:
        append(out, span(base.start, path))
        reference.start = _append_path(out, span(path, query), reference)
    return append(out, reference)


cdef Bytes _append_path(Buffer* out, Span folder, Span reference) except NULL:
    """Merge the two paths, and return where the reference's query or fragment starts."""
    cdef Py_ssize_t root = out.size + 1
    cdef Span path = span(reference.start, find_either(reference.start, reference.end, c"?", c"#"))
    append_byte(out, c"/")
    if path.start[0] == c"/":
        path.start += 1
    elif not is_empty(folder):
        while folder.end[-1] != c"/":
            folder.end -= 1
        _append_segments(out, root, span(folder.start + 1, folder.end))
    _append_segments(out, root, path)
    return path.end


cdef int _append_segments(Buffer* out, Py_ssize_t root, Span path) except -1:
    cdef Span segment
    while not is_empty(path):
        segment = span(path.start, find_byte(path.start, path.end, c"/"))
        path.start = segment.end + (segment.end < path.end)
        if equals(segment, b".."):
            truncate(out, max(root, out.size - 1))
            while out.size > root and last_byte(out) != c"/":
                truncate(out, out.size - 1)
        elif not equals(segment, b"."):
            append(out, span(segment.start, path.start))
    return 0


cdef Bytes _after_scheme(Span url) noexcept:
    """Past the colon, or the URL's start if it has no scheme."""
    cdef Bytes p = url.start
    while p < url.end and (is_alnum(p[0]) or p[0] in b"+-."):
        p += 1
    return p + 1 if p < url.end and p[0] == c":" and is_letter(url.start[0]) else url.start
