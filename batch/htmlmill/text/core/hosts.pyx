"""The part of a URL between its scheme and its path (WHATWG URL standard, "Hosts" and "authority state")."""

from libc.stdio cimport snprintf

from htmlmill.text.core.buffer cimport append, append_literal, append_lowered
from htmlmill.text.core.scan cimport find_byte, is_alnum, is_digit, is_empty, span, span_of, starts_with, take_number

import re
from functools import lru_cache

cdef enum:
    HIGHEST_PORT = 65535
    LONGEST_ODD_HOST = 1024  # Four times what DNS allows.


cdef Bytes after_credentials(Span authority) noexcept:
    cdef Bytes mark = find_byte(authority.start, authority.end, c"@")
    while mark < authority.end:
        authority.start = mark + 1
        mark = find_byte(authority.start, authority.end, c"@")
    return authority.start


cdef bint append_host(Buffer* out, Span authority, int default_port) except -1:
    """Append two slashes, the host and the port. False if they are invalid. Special schemes have a default port."""
    cdef Span host = span(after_credentials(authority), authority.end)
    cdef Bytes bracket = find_byte(host.start, host.end, c"]") if starts_with(host, b"[") else host.start
    host.end = find_byte(bracket, host.end, c":")
    append_literal(out, b"//")
    if not default_port:
        append(out, host)
    elif _is_plain(host):
        append_lowered(out, host)
    else:
        name = _standard_host(host.start[:host.end - host.start]) if host.end - host.start <= LONGEST_ODD_HOST else b""
        if not name:
            return False
        append(out, span_of(name))
    return host.end == authority.end or _append_port(out, span(host.end + 1, authority.end), default_port)


cdef bint _is_plain(Span host) noexcept:
    """An ASCII name that does not end in a number, which would make it an IPv4 address."""
    cdef Bytes p = host.start, label = host.start
    while p < host.end and (is_alnum(p[0]) or p[0] in b".-_"):
        p += 1
        if p[-1] == c"." and p < host.end:
            label = p
    return label < p == host.end and not is_digit(label[0])


@lru_cache(maxsize=1024)
def _standard_host(bytes host):
    """An international name in Punycode, or an IP address in its usual form. Empty if it is neither."""
    from turbohtml.extract import normalize_url

    try:
        name = normalize_url(f"http://{host.decode()}/").encode("ascii")[len("http://"):-1]
    except ValueError:
        return b""
    is_address = re.fullmatch(rb"\[[\da-f]*:[\da-f:]*\]|((25[0-5]|2[0-4]\d|1?\d?\d)(\.(?!$)|$)){4}", name)
    return name if is_address or not re.search(rb"[][]|(^|\.)(\d+|0x[\da-f]*)\.?$", name) else b""


cdef bint _append_port(Buffer* out, Span digits, int default_port) except -1:
    cdef int port = default_port if is_empty(digits) else take_number(&digits)
    cdef char written[8]
    if not is_empty(digits) or port > HIGHEST_PORT:
        return False
    if port != default_port:
        snprintf(written, sizeof(written), b":%u", <unsigned short>port)
        append_literal(out, written)
    return True
