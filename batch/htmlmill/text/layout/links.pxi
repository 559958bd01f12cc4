# Lays out links, and images with the URL that a reader would see loaded.

cdef tuple PLACEHOLDERS = (b"blank", b"placeholder", b"spacer", b"lazy", b"loading", b"pixel", b"transparent", b"1x1")


cdef inline int open_link(Builder* builder, Node* node) except -1:
    cdef Buffer* urls = &builder.layout.urls
    cdef int start = urls.size
    builder.open_link = 0
    if append_target(urls, value_of(builder.outline, node, ATTR_HREF)):
        (<Link*>push_zeroed(&builder.layout.links)).url = Extent(start, urls.size)
        builder.open_link = builder.layout.links.count - 1
    return 0


cdef int open_link_place(Builder* builder, Node* node) except -1:
    cdef Layout* layout = builder.layout
    cdef LinkPlace* place = <LinkPlace*>push_zeroed(&layout.link_places)
    place.node, place.outer, place.leaf = node, builder.link_place, builder.place.leaf
    place.first_run, place.text.start, place.images.start = layout.runs.count, layout.text.size, layout.links.count
    builder.link_place = layout.link_places.count - 1
    return 0


cdef int close_link_place(Builder* builder) except -1:
    cdef Layout* layout = builder.layout
    cdef LinkPlace* place = link_place_at(layout, builder.link_place)
    cdef Span words = spaced_text(
        layout, Position(place.text.start, place.first_run), LONGEST_LINK_TEXT + 8, &builder.scratch)
    for index in range(builder.scratch.size):  # These line ends are meant, also in Chinese and Japanese.
        if builder.scratch.data[index] == c"\n":
            put_byte(&builder.scratch, index, c" ")
    place.text.end, place.images.end, place.words.start = layout.text.size, layout.links.count, layout.urls.size
    append_shortened(&layout.urls, words, LONGEST_LINK_TEXT)
    place.words.end, builder.link_place = layout.urls.size, place.outer
    return 0


cdef int note_source(Builder* builder, Node* node) except -1:
    """The last <source> of a <picture> is its most ordinary one, and serves an <img> that has no URL."""
    cdef Buffer* urls = &builder.layout.urls
    cdef int start = urls.size
    if parent_of(node).tag == TAG_PICTURE and (
            _append_largest(urls, value_of(builder.outline, node, ATTR_DATA_SRCSET))
            or _append_largest(urls, value_of(builder.outline, node, ATTR_SRCSET))):
        builder.picture_source = Extent(start, urls.size)
    return 0


cdef int add_image(Builder* builder, Node* node) except -1:
    cdef Buffer* urls = &builder.layout.urls
    cdef Link image = Link(Extent(urls.size, 0), Extent(0, 0), 0, False)
    cdef Extent picture_source = builder.picture_source
    cdef bint has_source = picture_source.end and parent_of(node).tag == TAG_PICTURE
    builder.picture_source = Extent(0, 0)
    if 0 <= number_of(builder.outline, node, ATTR_WIDTH, -1) <= 1:  # A tracking pixel or a spacer.
        return 0
    if _append_source(builder, urls, node, has_source):
        image.url.end = urls.size
    elif has_source:
        image.url = picture_source
    else:
        return 0
    image.alt.start = urls.size
    cdef Span alt = value_of(builder.outline, node, ATTR_ALT)
    append_collapsed(urls, mended(&builder.scratch, alt, builder.outline.has_mojibake))
    image.alt.end = urls.size
    if not _repeats_last(builder, node, &image):
        (<Link*>push(&builder.layout.links))[0] = image
        add_piece(builder, IMAGE, literal(b"")).image = builder.layout.links.count - 1
    return 0


cdef bint _append_source(Builder* builder, Buffer* urls, Node* node, bint has_other) except -1:
    """Where a script would load the image later, src is a placeholder."""
    if _append_lazy(urls, value_of(builder.outline, node, ATTR_DATA_SRC)) or (
            _append_lazy(urls, value_of(builder.outline, node, ATTR_DATA_LAZY_SRC))):
        return True
    if _append_largest(urls, value_of(builder.outline, node, ATTR_DATA_SRCSET)):
        return True
    cdef Span source = trimmed(raw_value(builder.outline, node, ATTR_SRC))
    if not (is_empty(source) or (has_other or has(node, ATTR_SRCSET)) and _is_placeholder(source)):
        if append_target(urls, value_of(builder.outline, node, ATTR_SRC)):
            return True
    return _append_largest(urls, value_of(builder.outline, node, ATTR_SRCSET))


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


cdef bint _append_lazy(Buffer* urls, Span value) except -1:
    """Some of the attributes for lazy loading are also used as switches."""
    return find_either(value.start, value.end, c"/", c".") < value.end and append_target(urls, value)


cdef bint _is_placeholder(Span url) except -1:
    cdef bytes word
    url.start = url.end - min(url.end - url.start, 24)
    for word in PLACEHOLDERS:
        if contains(url, word):
            return True
    return False


cdef bint _repeats_last(Builder* builder, Node* node, Link* image) except -1:
    """A lazy image often has a copy in <noscript>, and there its URL may be that of another size."""
    cdef Run* last = last_run(builder)
    if not last or last.kind != IMAGE:
        return False
    cdef Link* earlier = link_at(builder.layout, last.image)
    if parent_of(node).tag == TAG_NOSCRIPT and image.alt.start < image.alt.end and (
            _same(builder.layout, earlier.alt, image.alt)):
        return True
    return not builder.breaks and _same(builder.layout, earlier.url, image.url)


cdef inline bint _same(Layout* layout, Extent one, Extent other) noexcept:
    return same_bytes(part(&layout.urls, one.start, one.end), part(&layout.urls, other.start, other.end))
