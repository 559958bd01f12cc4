# The domain of an ordinary URL, without Python.


cdef Span plain_host(Span url) noexcept:
    """The host of a URL such as "https://example.org/a", which needs none of the care of hosts.py. Else NULL."""
    cdef Bytes start = url.start + (8 if starts_with(url, b"https://") else 7 if starts_with(url, b"http://") else 0)
    cdef Bytes end = start
    while end < url.end and (c"a" <= end[0] <= c"z" or is_digit(end[0]) or end[0] in b".-"):
        end += 1
    if start == url.start or end == start or start[0] == c"." or end[-1] == c"." or end < url.end and end[0] != c"/":
        return span(NULL, NULL)
    if not c" " < url.end[-1] < 0x7F:
        return span(NULL, NULL)
    return span(start, end)
