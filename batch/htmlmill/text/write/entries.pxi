# Finds the definitions and the posts that a link can lead to. Each starts a section, as a heading does.
#
# A definition is a <dt> with its <dd>. A post says so by schema.org or ARIA, or else its id or class does, and it is
# one of a series. An article or a teaser that a blog calls a post is none: it has a headline.

cdef enum:
    # Bytes of text. What is shorter and names no author is mostly a control, such as "Add a comment".
    SHORTEST_POST = 12
    SHORTEST_UNSIGNED = 40
    SIGNATURE_NODES = 200  # A post names its author or its time within so many.

cdef uint64_t COMMENT = hint_mask("comment"), THREAD = COMMENT | hint_mask("forum")
cdef uint64_t ANY_POST = THREAD | hint_mask("post")
cdef uint64_t SIGNATURE = hint_mask("author", "time"), FOOTNOTES = hint_mask("notes")
cdef uint64_t NO_POST = hint_mask(
    "nav", "menu", "related", "share", "signup", "advert", "overlay", "form", "widget", "filter", "faq")
cdef uint64_t TEASER = hint_mask("entry", "card", "product")
cdef tuple POST_TYPES = (b"/comment", b"/usercomments", b"/answer", b"/discussionforumposting", b"/socialmediaposting")

cdef enum PostEvidence:
    NOT_A_POST, POST_IF_REPEATED, SURE_POST


@cython.final
cdef class Entry:
    """Its places are the numbers of nodes until the page is laid out, and then places in the layout's text."""

    cdef bytes anchor
    cdef bint is_definition
    cdef int start, term_end, end  # A post has no term, so there `term_end` is its end.


cdef Entry _new_entry(Outline* outline, bytes anchor, Node* start, Node* end):
    cdef Entry entry = Entry.__new__(Entry)
    entry.anchor, entry.start = anchor, start - outline.root
    entry.term_end = entry.end = end - outline.root
    return entry


cdef list find_entries(Outline* outline, list anchors):
    """In the page's order."""
    cdef list entries = _definitions(outline, anchors) + _posts(outline, anchors)
    entries.sort(key=_start_of)
    return entries


def _start_of(Entry entry):
    return entry.start


cdef list _definitions(Outline* outline, list anchors):
    """Terms in a row share a description, so they are one definition, with the first of their anchors."""
    cdef list definitions = []
    cdef Node* terms_end = outline.root
    cdef Node* term
    cdef Node* end
    cdef Anchor anchor
    cdef Entry entry
    for anchor in anchors:
        if anchor.element < terms_end or not (term := _term_of(anchor.element)):
            continue
        terms_end = _skip_siblings(term, parent_of(term), True)
        end = _skip_siblings(terms_end, parent_of(term), False)
        if not _hints_of_classes(outline, parent_of(term)) & FOOTNOTES:
            entry = _new_entry(outline, anchor.name, _first_term(term), end)
            entry.is_definition, entry.term_end = True, terms_end - outline.root
            definitions.append(entry)
    return definitions


cdef Node* _term_of(Node* element) noexcept:
    """The <dt> that it is, that it is part of, or that it wraps alone with its description. Else NULL."""
    for level in range(3):
        if ancestor(element, level).tag == TAG_DT:
            return ancestor(element, level)
    if element.tag == TAG_DIV and element.length > 1 and element[1].tag == TAG_DT:
        return element + 1
    return NULL


cdef Node* _skip_siblings(Node* node, Node* parent, bint skips_terms) noexcept:
    """Past the children of `parent` that are terms, or that are none. One without text counts as either."""
    while node < after(parent) and ((node.tag == TAG_DT) == skips_terms or skips_terms and not text_size(node) and (
            node.tag != TAG_DD)):
        node = after(node)
    return node


cdef Node* _first_term(Node* term) noexcept:
    """Of those in a row."""
    cdef Node* earlier = term - 1
    for _ in range(DEEPEST_LOOK):
        if earlier <= parent_of(term):
            break
        if parent_of(earlier) != parent_of(term):
            earlier = parent_of(earlier)
        elif earlier.tag == TAG_DT:
            term, earlier = earlier, earlier - 1
        else:
            break
    return term


cdef list _posts(Outline* outline, list anchors):
    """The parts of a post have ids too, such as "post_content12" in "p12", but with the same number."""
    cdef list candidates = [], posts = [], around = []
    cdef dict sizes = {}  # Of each series.
    cdef Anchor anchor
    cdef Entry post, marked = None
    cdef PostEvidence evidence
    for anchor in anchors:
        if evidence := _evidence_of_post(outline, anchor):
            series = _series_of(outline, anchor)
            sizes[series] = sizes.get(series, 0) + 1
            candidates.append((anchor, evidence, series))
    for anchor, evidence, series in candidates:
        if evidence != SURE_POST and sizes[series] < 2:
            continue
        while around and around[-1][0] <= anchor.element - outline.root:
            around.pop()
        number = _number_in(anchor.name)
        if around and (number == around[-1][1] if number else series != around[-1][2]):
            continue
        # An empty <a> stands for all that follows it, up to the next post.
        is_marker = not text_size(anchor.element)
        post = _new_entry(outline, anchor.name, anchor.element, outline.end if is_marker else after(anchor.element))
        if marked is not None:
            marked.term_end = marked.end = post.start
            around.pop()
        marked = post if is_marker else None
        around.append((post.end, number, series))
        posts.append(post)
    return posts


cdef PostEvidence _evidence_of_post(Outline* outline, Anchor anchor) except *:
    cdef Node* element = anchor.element
    cdef bint is_marker = element.tag == TAG_A and not text_size(element) and not has(element, ATTR_HREF)
    if not (is_marker or element.breaks and text_size(element) >= SHORTEST_POST) or element.role == ROLE_HEADING:
        return NOT_A_POST
    if _declares_post(outline, element):
        return NOT_A_POST if _has_headline(outline, element, False) else SURE_POST
    cdef uint64_t by_id = meaning_of(span_of(anchor.name)).hints, by_class = _hints_of_classes(outline, element)
    cdef uint64_t hints = by_id | by_class
    if hints & NO_POST or not (hints & ANY_POST or element.tag == TAG_ARTICLE):
        return NOT_A_POST
    if hints & TEASER and not hints & THREAD or _has_headline(outline, element, not hints & THREAD):
        return NOT_A_POST
    cdef bint is_numbered = by_id & ANY_POST and _number_in(anchor.name)
    if _is_signed(outline, element):
        return SURE_POST if is_numbered and by_id & COMMENT else POST_IF_REPEATED
    return POST_IF_REPEATED if is_numbered and (is_marker or text_size(element) >= SHORTEST_UNSIGNED) else NOT_A_POST


cdef bint _declares_post(Outline* outline, Node* element) except -1:
    cdef bytes name
    for name in POST_TYPES if has(element, ATTR_ITEMTYPE) else ():
        if ends_with(trimmed(raw_value(outline, element, ATTR_ITEMTYPE)), name):
            return True
    return value_is(outline, element, ATTR_ROLE, b"comment")


cdef bint _has_headline(Outline* outline, Node* element, bint may_be_teaser) noexcept:
    """Whether it opens with the page's <h1>, or as a teaser does with a heading that links to another page."""
    cdef Node* heading = element
    cdef Node* text = NULL
    while (heading := heading + 1) < after(element) and heading - element < DEEPEST_LOOK:
        if heading.role == ROLE_HEADING and (text := first_text_in(heading)):
            break
    else:
        return False
    if heading.tag == TAG_H1:
        return heading.position - element.position <= LONGEST_PREAMBLE
    return may_be_teaser and text.marks & LINKED and not _links_to_fragment(outline, text)


cdef bint _links_to_fragment(Outline* outline, Node* node) noexcept:
    for _ in range(DEEPEST_LOOK):
        node = parent_of(node)
        if node.tag == TAG_A:
            return contains(raw_value(outline, node, ATTR_HREF), b"#")
    return False


cdef bint _is_signed(Outline* outline, Node* element) noexcept:
    for index in range(1, min(element.length, SIGNATURE_NODES)):
        if is_element(element + index) and (
                TABLES.hints[element[index].tag] | _hints_of_classes(outline, element + index)) & SIGNATURE:
            return True
    return False


cdef tuple _series_of(Outline* outline, Anchor anchor):
    """The same for all that one template made: the tag, and the id up to its number or else the first class."""
    if number := _number_in(anchor.name):
        return anchor.element.tag, anchor.name.partition(number)[0]
    return anchor.element.tag, meaning_of(classes_of(outline, anchor.element)).first_name


cdef bytes _number_in(bytes name):
    """Its first digits, or none."""
    cdef Span rest = span_of(name)
    while not is_empty(rest) and not is_digit(rest.start[0]):
        rest.start += 1
    cdef Bytes end = rest.start
    while end < rest.end and is_digit(end[0]):
        end += 1
    return as_bytes(span(rest.start, end))


cdef inline uint64_t _hints_of_classes(Outline* outline, Node* element) noexcept:
    return meaning_of(classes_of(outline, element)).hints if element.flags & HAS_CLASS else 0


cdef Bookmark* set_bookmarks(Stack* bookmarks, Outline* outline, list entries) except? NULL:
    """Asks the layout for the places of the entries. NULL if there are none."""
    cdef Entry entry
    cdef set nodes = {outline.end - outline.root + 1}
    cdef int node
    for entry in entries:
        nodes.update((entry.start, entry.term_end, entry.end))
    restart(bookmarks, sizeof(Bookmark))
    for node in sorted(nodes):
        (<Bookmark*>push(bookmarks))[0] = Bookmark(node, INT32_MAX)
    return <Bookmark*>at(bookmarks, 0) if entries else NULL


cdef int place_entries(list entries, Stack* bookmarks) except -1:
    cdef Entry entry
    cdef Bookmark* marks = <Bookmark*>at(bookmarks, 0)
    cdef dict places = {marks[index].node: marks[index].text for index in range(bookmarks.count)}
    for entry in entries:
        entry.start, entry.term_end, entry.end = places[entry.start], places[entry.term_end], places[entry.end]
    return 0
