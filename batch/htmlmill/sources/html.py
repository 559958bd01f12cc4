"""Whether bytes that nothing vouches for are a page."""

import re

_TAGS = (
    rb"!doctype\s*html|html|head|body|title|meta|link|base|script|style|frameset|iframe|div|span|p|a|b|i|br|hr|img|"
    rb"h[1-6]|table|ul|ol|dl|pre|font|center|form|main|article|section|header|nav|blockquote"
)
_START = re.compile(rb"(?:\s|<\?xml[^>]*>|<!--.*?-->)*+<(?:%b)[\s/>]" % _TAGS, re.IGNORECASE | re.DOTALL)
_DOCUMENT = re.compile(rb"(?:^|\n)[^<\n\"']*<(?:!doctype\s*html|html)[\s>]", re.IGNORECASE)
SNIFF_BYTES = 1 << 14


def looks_like_html(data: bytes) -> bool:
    """WHATWG's sniffing rule with more tags, and with room for the warnings that servers print above a page."""
    head = data[:SNIFF_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")  # Without NULs, UTF-16 is ASCII.
    if _START.match(head):
        return True
    return not head.lstrip().startswith((b"<?php", b"<%", b"#!", b"{", b"WARC/")) and bool(
        _DOCUMENT.search(head[:1024])
    )
