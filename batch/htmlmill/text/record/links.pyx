"""Records links and images."""

from htmlmill.text.core.attributes cimport has, number_of, value_of
from htmlmill.text.core.buffer cimport Buffer, part, push_zeroed
from htmlmill.text.core.outline cimport IMAGE, LINKED, Extent, Link, Outline, Run, link_at
from htmlmill.text.core.rules cimport ALT, DATA_SRC, HREF, SRC, WIDTH
from htmlmill.text.core.scan cimport literal, same_bytes
from htmlmill.text.core.urls cimport append_target
from htmlmill.text.record.builder cimport append_collapsed


cdef bint open_link(Builder builder, Attributes* attributes) except -1:
    """False for an anchor that leads nowhere."""
    cdef Buffer* urls = &builder.outline.urls
    cdef int start = urls.size
    if not has(attributes, HREF):
        return False
    builder.marks |= LINKED
    builder.link = 0
    if builder.outline.shows_links and append_target(urls, value_of(attributes, HREF)):
        builder.link = _add_link(builder.outline, Extent(start, urls.size))
    return True


cdef int add_image(Builder builder, Attributes* attributes) except -1:
    cdef Buffer* urls = &builder.outline.urls
    cdef Extent source = Extent(urls.size, 0)
    cdef Extent earlier
    cdef Run* last = builder.last_run()
    if 0 <= number_of(attributes, WIDTH, -1) <= 1:  # A tracking pixel or a spacer.
        return 0
    # Where there is a data-src, src is a placeholder that a script would replace, and <noscript> often has a copy.
    for attribute in (DATA_SRC, SRC):
        if urls.size == source.start:
            append_target(urls, value_of(attributes, attribute))
    source.end = urls.size
    earlier = link_at(builder.outline, last.image if last and last.kind == IMAGE and not builder.breaks else 0).url
    if source.start < source.end and not same_bytes(
            part(urls, earlier.start, earlier.end), part(urls, source.start, source.end)):
        image = _add_link(builder.outline, source)
        append_collapsed(urls, value_of(attributes, ALT))
        link_at(builder.outline, image).alt = Extent(source.end, urls.size)
        builder.add_piece(IMAGE, literal(b"")).image = image
    return 0


cdef inline int _add_link(Outline outline, Extent url) except -1:
    (<Link*>push_zeroed(&outline.links)).url = url
    return outline.links.count - 1
