# Resolves URLs as the WHATWG URL standard's "basic URL parser" does. A call into Python for each link would take
# longer than the rest of a page.
#
# It departs from the standard in two ways. Credentials are left out, and a query is always encoded as UTF-8.

from libc.stdio cimport snprintf

import re
from functools import lru_cache

cdef enum:
    # The base is repeated in every link, so its length multiplies the output.
    LONGEST_BASE = 2048
    HIGHEST_PORT = 65535
    LONGEST_ODD_HOST = 1024  # Four times what DNS allows.

# The standard's percent-encode sets. Each also has the controls and all that is not ASCII.
cdef const char* IN_OPAQUE_PATH = b""
cdef const char* IN_FRAGMENT = b' "<>`'
cdef const char* IN_QUERY = b' "<>'
cdef const char* IN_SPECIAL_QUERY = b' "<>\''
cdef const char* IN_PATH = b' "<>`^{}'
cdef const char* HEX = b"0123456789ABCDEF"


cdef bint append_target(Buffer* out, Span written) except -1:
    """Append a URL less the blanks that a browser ignores. False, and nothing, if it is code or data."""
    cdef Py_ssize_t start = out.size
    cdef Bytes stop
    cdef Span url
    written = trimmed(written)
    if starts_with(written, b"data:"):  # It may be megabytes long.
        return False
    while not is_empty(written):
        stop = find_bare_value_end(written.start + 1, written.end)
        append(out, span(written.start + (written.start[0] in b"\t\n\r"), stop))
        written.start = stop
    url = part(out, start, out.size)
    if first_byte(url) in b"/h":
        return True
    url.end = _after_scheme(url)
    if equals(url, b"javascript:") or equals(url, b"vbscript:") or equals(url, b"data:") or equals(url, b"file:"):
        truncate(out, start)
        return False
    return True


cdef Base as_base(Span resolved) noexcept:
    """Cut up a result of append_resolved. One with no host cannot be a base."""
    cdef Base base
    cdef Bytes host = _after_scheme(resolved)
    resolved.end = find_byte(host, resolved.end, c"#")
    base.scheme = base.host = base.path = base.query = literal(b"")
    if host > resolved.start and starts_with(span(host, resolved.end), b"//") and (
            resolved.end - resolved.start <= LONGEST_BASE):
        base.scheme = span(resolved.start, host)
        base.query = span(find_byte(host, resolved.end, c"?"), resolved.end)
        base.path = span(find_byte(host + 2, base.query.start, c"/"), base.query.start)
        base.host = span(host, base.path.start)
    return base


cdef bint append_resolved(Buffer* out, Base* base, Span reference) except -1:
    """`reference` is a view of a Buffer. With no base, a relative one stays so. False, and nothing, if it is no URL."""
    cdef Py_ssize_t start = out.size
    if _append_if_standard(out, base, reference):
        return True
    cdef Span scheme = span(reference.start, _after_scheme(reference))
    cdef Span rest = span(scheme.end, reference.end)
    cdef int port = _default_port(base.scheme) if is_empty(scheme) else _default_port(scheme)
    cdef bint is_valid
    if is_empty(scheme) and is_empty(base.scheme):
        return _append_unresolved(out, reference)
    if is_empty(scheme) or port and scheme.end - scheme.start == base.scheme.end - base.scheme.start and (
            port == _default_port(base.scheme)):
        is_valid = _append_relative(out, base, rest, port)
    else:
        append_lowered(out, scheme)
        is_valid = _append_absolute(out, rest, port)
    if not is_valid:
        truncate(out, start)
    return is_valid


cdef inline bint _append_if_standard(Buffer* out, Base* base, Span reference) except -1:
    """A shortcut for most URLs, which start at a host or at its root, and need no change."""
    cdef Bytes path = reference.start
    if starts_with_bytes(reference, literal(b"https://")):
        path = find_host_syntax(reference.start + len(b"https://"), reference.end)
        if not (c"g" <= path[-1] <= c"w" or path[-3] == c"." and is_letter(path[-2])):  # It may be an IP address.
            return False
    elif starts_with(reference, b"//"):
        return False
    if first_byte(span(path, reference.end)) != c"/" or find_url_part_syntax(path, reference.end) < reference.end:
        return False
    if path == reference.start:
        append(out, span(base.scheme.start, base.host.end))
    append(out, reference)
    return True


cdef bint _append_unresolved(Buffer* out, Span reference) except -1:
    if _slashes(reference, True) >= 2:
        append_literal(out, b"//")
        reference.start += _slashes(reference, True)
        reference.start = after_credentials(span(reference.start, _authority_end(reference, True)))
    if find_control_or_tag(reference.start, reference.end) < reference.end:
        _append_encoded(out, reference, IN_OPAQUE_PATH)
    else:
        append(out, reference)
    return not is_empty(reference)


cdef bint _append_absolute(Buffer* out, Span rest, int port) except -1:
    """`rest` follows the scheme. `port` is the scheme's default, which only the special schemes have."""
    cdef Bytes stop
    if not port and _slashes(rest, False) < 2:  # Such as mailto: and tel:.
        stop = find_either(rest.start, rest.end, c"?", c"#")
        _append_encoded(out, span(rest.start, stop), IN_OPAQUE_PATH)
        return _append_query_and_fragment(out, span(stop, rest.end), False)
    rest.start += _slashes(rest, True) if port else 2
    stop = _authority_end(rest, port)
    if not append_host(out, span(rest.start, stop), port):
        return False
    rest.start = stop
    if port or _slashes(rest, False):
        rest.start = _append_path(out, literal(b"/"), span(stop + (_slashes(rest, port) > 0), rest.end), port)
    return _append_query_and_fragment(out, rest, port)


cdef bint _append_relative(Buffer* out, Base* base, Span rest, int port) except -1:
    cdef Py_ssize_t slashes = _slashes(rest, port)
    cdef Span folder = base.path
    append(out, base.scheme)
    if slashes >= 2:
        return _append_absolute(out, rest, port)
    append(out, base.host)
    if is_empty(rest) or rest.start[0] in b"?#":
        append(out, span(base.path.start, base.path.end if starts_with(rest, b"?") else base.query.end))
    else:
        while not (slashes or is_empty(folder) or folder.end[-1] == c"/"):
            folder.end -= 1
        if slashes or is_empty(folder):
            folder = literal(b"/")
        rest.start = _append_path(out, folder, span(rest.start + slashes, rest.end), port)
    return _append_query_and_fragment(out, rest, port)


cdef Bytes _append_path(Buffer* out, Span folder, Span rest, bint is_special) except NULL:
    """Append a folder and a path from there. Returns where the query or fragment starts."""
    cdef Py_ssize_t root = out.size + 1
    cdef Span segment, path = span(rest.start, find_url_part_syntax(rest.start, rest.end))
    cdef int dots
    append(out, folder)
    if (path.end == rest.end or path.end[0] in b"?#") and (is_empty(path) or path.start[0] not in b".%"):
        append(out, path)
        return path.end
    path.end = find_either(path.end, rest.end, c"?", c"#")
    while not is_empty(path):
        segment = span(path.start, find_either(path.start, path.end, c"/", c"\\" if is_special else c"/"))
        path.start = segment.end + (segment.end < path.end)
        dots = _dots(segment)
        if dots == 2:
            truncate(out, max(root, out.size - 1))
            while out.size > root and last_byte(out) != c"/":
                truncate(out, out.size - 1)
        elif dots != 1:
            _append_encoded(out, segment, IN_PATH)
            append_repeated(out, c"/", segment.end < path.end)
    return path.end


cdef bint _append_query_and_fragment(Buffer* out, Span rest, bint is_special) except -1:
    cdef Bytes fragment = find_byte(rest.start, rest.end, c"#")
    _append_encoded(out, span(rest.start, fragment), IN_SPECIAL_QUERY if is_special else IN_QUERY)
    _append_encoded(out, span(fragment, rest.end), IN_FRAGMENT)
    return True


cdef int _append_encoded(Buffer* out, Span text, const char* encoded) except -1:
    cdef Bytes p
    while not is_empty(text):
        p = find_url_part_syntax(text.start, text.end)
        append(out, span(text.start, p))
        if p == text.end:
            break
        if p[0] < c" " or p[0] >= 0x7F or strchr(encoded, p[0]):
            append_percent_encoded(out, p[0])
        else:
            append_byte(out, p[0])
        text.start = p + 1
    return 0


cdef int append_percent_encoded(Buffer* out, unsigned char byte) except -1:
    append_byte(out, c"%")
    append_byte(out, HEX[byte >> 4])
    return append_byte(out, HEX[byte & 15])


cdef int _dots(Span segment) noexcept:
    """How many dots a segment is, written or percent-encoded. 0 if it has anything else."""
    cdef int dots = 0
    while starts_with(segment, b".") or starts_with(segment, b"%2e"):
        segment.start += 1 if segment.start[0] == c"." else 3
        dots += 1
    return dots if is_empty(segment) else 0


cdef inline Py_ssize_t _slashes(Span text, bint is_special) noexcept:
    cdef Bytes p = text.start
    while p < text.end and (p[0] == c"/" or is_special and p[0] == c"\\"):
        p += 1
    return p - text.start


cdef inline Bytes _authority_end(Span text, bint is_special) noexcept:
    return find_either(
        text.start, find_either(text.start, text.end, c"/", c"\\" if is_special else c"/"), c"?", c"#")


cdef int _default_port(Span scheme) noexcept:
    if equals(scheme, b"https:") or equals(scheme, b"wss:"):
        return 443
    return 80 if equals(scheme, b"http:") or equals(scheme, b"ws:") else 21 if equals(scheme, b"ftp:") else 0


cdef Bytes _after_scheme(Span url) noexcept:
    """Past the colon, or the URL's start if it has no scheme."""
    cdef Bytes p = url.start
    while p < url.end and (is_alnum(p[0]) or p[0] in b"+-."):
        p += 1
    return p + 1 if p < url.end and p[0] == c":" and is_letter(url.start[0]) else url.start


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
    elif _is_plain_host(host):
        append_lowered(out, host)
    else:
        name = _standard_host(host.start[:host.end - host.start]) if host.end - host.start <= LONGEST_ODD_HOST else b""
        if not name:
            return False
        append(out, span_of(name))
    return host.end == authority.end or _append_port(out, span(host.end + 1, authority.end), default_port)


cdef bint _is_plain_host(Span host) noexcept:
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
