"""Records images, with the URL that a reader would see loaded."""

from htmlmill.text.core cimport names, rules
from htmlmill.text.core.attributes cimport has, number_of, raw_value, value_of
from htmlmill.text.core.buffer cimport Buffer, part, push
from htmlmill.text.core.names cimport kinds_in
from htmlmill.text.core.outline cimport IMAGE, Extent, Link, Run, link_at
from htmlmill.text.core.scan cimport (
    code_point, contains, find_byte, find_either, is_empty, is_letter, literal, next_character, next_token, same_bytes,
    span, starts_with, take_number, trimmed,
)
from htmlmill.text.core.urls cimport append_target
from htmlmill.text.record.blanks cimport append_collapsed
from htmlmill.text.record.state cimport ancestor, mended

cdef enum:
    LONGEST_EMOJI = 48  # Bytes, as in a family or in ":slightly_smiling_face:".

cdef tuple PLACEHOLDERS = (b"blank", b"placeholder", b"spacer", b"lazy", b"loading", b"pixel", b"transparent", b"1x1")
cdef int PICTURE = rules.tag_id(b"picture"), NOSCRIPT = rules.tag_id(b"noscript")


cdef bint is_emoji(Span alt, Span classes) noexcept:
    """Whether an image is a character of the text, which its alt text spells."""
    cdef unsigned int code
    alt = trimmed(alt)
    if not 0 < alt.end - alt.start <= LONGEST_EMOJI or is_letter(alt.start[0]):
        return False
    if kinds_in(classes) & names.EMOJI:
        return True
    while not is_empty(alt):
        code = code_point(alt.start, alt.end)
        if not (0x2600 <= code < 0x27C0 or 0x1F000 <= code < 0x1FB00 or code in (0x200D, 0x2B50, 0xFE0F)):
            return False
        alt.start = next_character(alt.start, alt.end)
    return True


cdef int note_source(State state, Attributes* attributes) except -1:
    """The last <source> of a <picture> is its most ordinary one, and serves an <img> that has no URL."""
    cdef Buffer* urls = &state.outline.urls
    cdef int start = urls.size
    if ancestor(state, 1).tag == PICTURE and (_append_largest(urls, value_of(attributes, rules.DATA_SRCSET))
                                              or _append_largest(urls, value_of(attributes, rules.SRCSET))):
        state.picture_source = Extent(start, urls.size)
    return 0


cdef int add_image(State state, Attributes* attributes) except -1:
    cdef Buffer* urls = &state.outline.urls
    cdef Link image = Link(Extent(urls.size, 0), Extent(0, 0), 0, False)
    cdef Extent picture_source = state.picture_source
    cdef bint has_source = picture_source.end and ancestor(state, 1).tag == PICTURE
    state.picture_source = Extent(0, 0)
    if 0 <= number_of(attributes, rules.WIDTH, -1) <= 1:  # A tracking pixel or a spacer.
        return 0
    if _append_source(urls, attributes, has_source):
        image.url.end = urls.size
    elif has_source:
        image.url = picture_source
    else:
        return 0
    image.alt.start = urls.size
    append_collapsed(urls, mended(state, value_of(attributes, rules.ALT)))
    image.alt.end = urls.size
    if not _repeats_last(state, &image):
        (<Link*>push(&state.outline.links))[0] = image
        state.builder.add_piece(IMAGE, literal(b"")).image = state.outline.links.count - 1
    return 0


cdef bint _append_source(Buffer* urls, Attributes* attributes, bint has_other) except -1:
    """Where a script would load the image later, src is a placeholder."""
    if _append_lazy(urls, attributes, rules.DATA_SRC) or _append_lazy(urls, attributes, rules.DATA_LAZY_SRC):
        return True
    if _append_largest(urls, value_of(attributes, rules.DATA_SRCSET)):
        return True
    cdef Span source = trimmed(raw_value(attributes, rules.SRC))
    if not (is_empty(source) or (has_other or has(attributes, rules.SRCSET)) and _is_placeholder(source)):
        if append_target(urls, value_of(attributes, rules.SRC)):
            return True
    return _append_largest(urls, value_of(attributes, rules.SRCSET))


cdef bint _append_largest(Buffer* urls, Span candidates) except -1:
    """The HTML standard's "parse a srcset attribute": a URL may hold commas, but not at its end."""
    cdef Span url, descriptor, best = literal(b"")
    cdef int size, best_size = -1
    while not is_empty(url := next_token(&candidates)):
        descriptor = span(url.end, url.end if url.end[-1] == c"," else find_byte(url.end, candidates.end, c","))
        candidates.start = descriptor.end + (url.end[-1] != c"," and descriptor.end < candidates.end)
        while not is_empty(url) and url.end[-1] == c",":
            url.end -= 1
        descriptor = trimmed(descriptor)
        size = 1 if is_empty(descriptor) else take_number(&descriptor)
        if not is_empty(url) and size >= best_size and not starts_with(url, b"data:"):
            best, best_size = url, size
    return not is_empty(best) and append_target(urls, best)


cdef bint _append_lazy(Buffer* urls, Attributes* attributes, int name) except -1:
    """Some of the attributes for lazy loading are also used as switches."""
    cdef Span value = value_of(attributes, name)
    return find_either(value.start, value.end, c"/", c".") < value.end and append_target(urls, value)


cdef bint _is_placeholder(Span url) except -1:
    cdef bytes word
    url.start = url.end - min(url.end - url.start, 24)
    for word in PLACEHOLDERS:
        if contains(url, word):
            return True
    return False


cdef bint _repeats_last(State state, Link* image) except -1:
    """A lazy image often has a copy in <noscript>, and there its URL may be that of another size."""
    cdef Run* last = state.builder.last_run()
    if not last or last.kind != IMAGE:
        return False
    cdef Link* earlier = link_at(state.outline, last.image)
    if ancestor(state, 1).tag == NOSCRIPT and image.alt.start < image.alt.end and _same(state, earlier.alt, image.alt):
        return True
    return not state.builder.breaks and _same(state, earlier.url, image.url)


cdef inline bint _same(State state, Extent one, Extent other) noexcept:
    return same_bytes(part(&state.outline.urls, one.start, one.end), part(&state.outline.urls, other.start, other.end))
