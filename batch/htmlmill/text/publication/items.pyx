"""Finds the page's own items in its JSON-LD. Teasers may stand at the top level too, with their own titles and URLs."""

from htmlmill.text.core.buffer cimport whole
from htmlmill.text.core.scan cimport Span, find_either, is_empty, same_bytes, same_letters, span
from htmlmill.text.publication cimport markup
from htmlmill.text.publication.json_ld cimport HEADLINE, ID, NAME, URL, Node, node_at
from htmlmill.text.record.metadata cimport CANONICAL

cdef enum Agreement:
    DIFFERS, UNKNOWN, AGREES


cdef OwnItems own_items(JsonLd data, Metadata metadata) except *:
    cdef OwnItems own
    cdef Node* node
    cdef Node* first = NULL
    cdef int index
    cdef bint are_several = False
    own.count = own.has_article = own.has_thing = 0
    for index in range(1, data.nodes.count):
        node = node_at(data, index)
        own.has_thing |= node.is_top and node.meaning & markup.THING != 0
        if node.is_top and node.meaning & markup.ARTICLE:
            first = first if first else node
            are_several |= not same_bytes(_headline(first), _headline(node))
    for index in range(1, data.nodes.count):
        node = node_at(data, index)
        if node.is_top and own.count < MOST_ITEMS and _is_own(data, metadata, node, are_several):
            own.nodes[own.count] = index
            own.count += 1
            own.has_article |= node.meaning & markup.ARTICLE != 0
    return own


cdef bint _is_own(JsonLd data, Metadata metadata, Node* node, bint are_several) except -1:
    """Titles get reworded and URLs move, so the only article is the page's unless both differ."""
    if not node.meaning & (markup.ARTICLE | markup.MEDIA):
        return node.meaning & markup.PAGE or not node.meaning
    cdef Agreement by_url = _compare_url(data, metadata, node)
    if by_url == AGREES and not are_several and node.meaning & markup.ARTICLE:
        return True
    cdef Agreement by_title = _compare_title(data, metadata, node)
    if node.meaning & markup.MEDIA:
        return by_title == AGREES
    if are_several:
        return by_url == AGREES and by_title != DIFFERS or by_title == AGREES and by_url != DIFFERS or (
            by_url == AGREES and not is_empty(node.values[<int>URL]) and _is_whole_page(node))
    return by_url != DIFFERS or by_title != DIFFERS


cdef inline bint _is_whole_page(Node* node) noexcept:
    cdef Span url = node.values[<int>URL]
    return find_either(url.start, url.end, c"#", c"#") == url.end


cdef Agreement _compare_url(JsonLd data, Metadata metadata, Node* node) except *:
    cdef Span own = _last_segment(data.text_of(
        node.values[<int>ID if is_empty(node.values[<int>URL]) else <int>URL], &metadata.scratch))
    cdef Span given = _last_segment(whole(&metadata.page_url))
    cdef Span canonical = _last_segment(whole(&metadata.values[<int>CANONICAL]))
    if is_empty(own) or not (metadata.page_url.size or metadata.values[<int>CANONICAL].size):
        return UNKNOWN
    return AGREES if same_letters(own, given) or same_letters(own, canonical) else DIFFERS


cdef Agreement _compare_title(JsonLd data, Metadata metadata, Node* node) except *:
    cdef int others = 0
    cdef int shared = metadata.clues.titles.shared_words(data.text_of(_headline(node), &metadata.scratch), &others)
    if not (metadata.clues.titles.count and shared + others):
        return UNKNOWN
    return AGREES if shared > 3 * others else DIFFERS if shared <= others else UNKNOWN


cdef inline Span _headline(Node* node) noexcept:
    return node.values[<int>NAME if is_empty(node.values[<int>HEADLINE]) else <int>HEADLINE]


cdef Span _last_segment(Span url) noexcept:
    """It tells pages apart, and stays when the scheme, the host or the rubric changes."""
    url.end = find_either(url.start, url.end, c"?", c"#")
    url.end -= not is_empty(url) and url.end[-1] == c"/"
    cdef Span segment = span(url.end, url.end)
    while segment.start > url.start and segment.start[-1] != c"/":
        segment.start -= 1
    return segment
