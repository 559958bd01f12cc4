"""Records links and images."""

from htmlmill.text.core.attributes cimport has, number_of, value_of
from htmlmill.text.core.buffer cimport Buffer, part, push
from htmlmill.text.core.outline cimport IMAGE, LINKED, Extent, Link, Run
from htmlmill.text.core.rules cimport ALT, DATA_SRC, HREF, SRC, WIDTH
from htmlmill.text.core.scan cimport same_bytes
from htmlmill.text.core.urls cimport append_target


cdef bint open_link(Builder builder, Attributes* attributes) except -1:
    """False for an anchor that leads nowhere."""
    cdef Buffer* urls = &builder.outline.urls
    cdef int start = urls.size
    if not has(attributes, HREF):
        return False
    builder.marks |= LINKED
    builder.link = 0
    if builder.outline.shows_links and append_target(urls, value_of(attributes, HREF)):
        (<Link*>push(&builder.outline.links))[0] = Link(Extent(start, urls.size), 0)
        builder.link = builder.outline.links.count - 1
    return True


cdef int add_image(Builder builder, Attributes* attributes) except -1:
    cdef Buffer* urls = &builder.outline.urls
    cdef Extent source = Extent(urls.size, 0)
    cdef Run* last = builder.last_run()
    if 0 <= number_of(attributes, WIDTH, -1) <= 1:  # A tracking pixel or a spacer.
        return 0
    # Where there is a data-src, src is a placeholder that a script would replace, and <noscript> often has a copy.
    if append_target(urls, value_of(attributes, DATA_SRC)) or append_target(urls, value_of(attributes, SRC)):
        source.end = urls.size
        if not (last and last.kind == IMAGE and not builder.breaks and same_bytes(
                part(urls, last.source.start, last.source.end), part(urls, source.start, source.end))):
            builder.add_piece(IMAGE, value_of(attributes, ALT)).source = source
    return 0
