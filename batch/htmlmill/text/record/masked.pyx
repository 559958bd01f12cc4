"""Undoes Cloudflare's masking of what only looks like a mail address, such as "name@2.4.1". Real ones stay masked."""

from htmlmill.text.core.buffer cimport append
from htmlmill.text.core.scan cimport span_of
from htmlmill.text.record.state cimport add_text

import re

cdef enum:
    LONGEST_MASKED = 512

# A version or an IP address, an image for dense screens, a Git remote, or a file or unit whose ending is no domain.
cdef object NO_ADDRESS = re.compile(
    r"[!-?A-~]+@(v?\d+(\.(\d+|x))+(-[\w.+-]*\d|\.\d+[.-][\w.+-]+)?|latest|next)"
    r"|git@[\w.-]+"
    r"|[!-?A-~]+@[\w.-]+\.(png|jpe?g|gif|svg|webp|avif|css|m?js|json|html|tgz|service|socket|timer|target)",
    re.ASCII,
)


cdef bint add_unmasked(State state, Span masked) except -1:
    """`masked` is hexadecimal: a key, then the bytes, each XORed with the key. False if it stays masked."""
    if not 4 <= masked.end - masked.start <= LONGEST_MASKED:
        return False
    try:
        key, *coded = bytes.fromhex(masked.start[:masked.end - masked.start].decode())
    except ValueError:
        return False
    text = bytes([byte ^ key for byte in coded])
    if not NO_ADDRESS.fullmatch(text.decode("latin-1")):
        return False
    if state.listings.copies_code:
        append(&state.listings.code, span_of(text))
    add_text(state, span_of(text))
    return True
