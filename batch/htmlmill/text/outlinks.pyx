# cython: infer_types=True
"""A page's links to other pages, for `--outlinks`: those of <a>, <area>, <frame> and <iframe>, hidden or not.

It only reads. The layout notes where each link's words went, and cuts no run for it, so that the text stays the same.
"""

from htmlmill.urls.resolve cimport Base

from htmlmill.urls.secrets import without_secrets

include "outline.pxi"
include "runs.pxi"
include "core/blanks.pxi"

cdef enum:
    MOST_NODES_READ = 256  # Of one link, which may never have been closed.
    LONGEST_TOTAL = 64 << 20  # Each URL repeats the base.

cdef struct Outlink:
    Node* node
    Extent url
    Extent text  # As the outline has it, for a link that is not laid out.
    bint ends_early  # Before a child does, as in "<a><p></a>". The layout then gives it too much text.


@cython.final
cdef class Outlinks:
    cdef Stack found
    cdef Buffer strings, scratch, repaired

    def __init__(self):
        set_limit(&self.strings, LONGEST_TOTAL, b"over 64 MiB of outlinks")

    def __dealloc__(self):
        release(&self.found.memory)
        release(&self.strings)
        release(&self.scratch)
        release(&self.repaired)

    def find(self, Document document not None):
        """It comes before the passes, which erase the words of hidden links."""
        cdef Outline* outline = &document.outline
        cdef Node* node = outline.root
        restart(&self.found, sizeof(Outlink))
        set_limit(&self.found.memory, MOST_LARGE_RECORDS * sizeof(Outlink), b"over a million outlinks")
        reset(&self.strings)
        while (node := node + 1) < outline.end:
            if node.tag in (TAG_A, TAG_AREA) and not node.context & IN_TEMPLATE:
                self._add(document, node, ATTR_HREF)
            elif node.tag in (TAG_FRAME, TAG_IFRAME) and not node.context & IN_TEMPLATE:
                # Where a script would load the frame later, src is a placeholder.
                if not (self._add(document, node, ATTR_DATA_SRC) or self._add(document, node, ATTR_DATA_LAZY_SRC)):
                    self._add(document, node, ATTR_SRC)

    def describe(self, Document document not None):
        """The column's value, once the text has been written."""
        cdef Layout* layout = &document.layout
        cdef Outlink* link
        cdef LinkPlace* place
        cdef Kept kept = Kept(0, 0)
        cdef int index, next_place = 1
        cdef list links = []
        for index in range(self.found.count):
            link = <Outlink*>at(&self.found, index)
            while next_place < layout.link_places.count and link_place_at(layout, next_place).node < link.node:
                next_place += 1
            place = link_place_at(layout, next_place if next_place < layout.link_places.count else 0)
            words, in_text = part(&self.strings, link.text.start, link.text.end), False
            if place.node == link.node:
                in_text = _has_kept_words(layout, place, &kept) or _has_kept_image(layout, place, &kept)
                if place.words.start < place.words.end and not link.ends_early:
                    words = part(&layout.urls, place.words.start, place.words.end)
            url = _as_url(part(&self.strings, link.url.start, link.url.end))
            links.append({"url": url, "text": _as_text(words), "in_text": in_text})
        return links

    cdef bint _add(self, Document document, Node* node, int attribute) except -1:
        cdef Buffer* out = &self.strings
        cdef Base* base = &document.metadata.base
        cdef Outlink link = Outlink(node, Extent(out.size, 0), Extent(0, 0), False)
        reset(&self.scratch)
        if not append_target(&self.scratch, value_of(&document.outline, node, attribute)):
            return False
        cdef Span target = whole(&self.scratch)
        if _stays_on_page(target) or attribute in (ATTR_DATA_SRC, ATTR_DATA_LAZY_SRC) and (
                find_either(target.start, target.end, c"/", c".") == target.end):  # It is a mere switch.
            return False
        if not (append_resolved(out, base, target) and _can_be_fetched(part(out, link.url.start, out.size))):
            truncate(out, link.url.start)
            return False
        link.url.end = link.text.start = out.size
        link.ends_early = self._add_words(&document.outline, node)
        if out.size == link.text.start:
            self._add_label(&document.outline, node)
        link.text.end = out.size
        (<Outlink*>push(&self.found))[0] = link
        return True

    cdef bint _add_words(self, Outline* outline, Node* link) except -1:
        """Less what is hidden within the link. Returns whether it ends before a child does."""
        cdef Node* node = link + 1
        cdef Node* last_text = NULL
        cdef bint has_gap = False, ends_early = False
        reset(&self.scratch)
        for _ in range(MOST_NODES_READ):
            if node >= after(link) or self.scratch.size >= LONGEST_LINK_TEXT:
                break
            has_gap |= node.gap != 0 or node.breaks or node.role == ROLE_LINE_BREAK
            ends_early |= after(node) > after(link)
            if is_text_node(node):
                append_repeated(&self.scratch, c" ", has_gap or _are_apart(outline, last_text, node))
                append(&self.scratch, first_bytes(text_in(outline, node), LONGEST_LINK_TEXT + 4))
                last_text, has_gap = node, False
            node = after(node) if _is_left_out(outline, node) else node + 1
        append_shortened(&self.strings, whole(&self.scratch), LONGEST_LINK_TEXT)
        return ends_early

    cdef int _add_label(self, Outline* outline, Node* link) except -1:
        """For a link with no words: the first that there is of its images' texts, its ARIA label and its title."""
        cdef Node* node = link
        while node < after(link) and node - link < MOST_NODES_READ:
            if (node.role == ROLE_IMAGE or node.tag == TAG_AREA) and self._add_value(outline, node, ATTR_ALT):
                return 0
            node += 1
        node = link
        while node < after(link) and node - link < MOST_NODES_READ:
            if self._add_value(outline, node, ATTR_ARIA_LABEL) or self._add_value(outline, node, ATTR_TITLE):
                return 0
            if node.role == ROLE_NOTE and node.context & IN_SVG:
                return append_shortened(&self.strings, note_of(outline, node), LONGEST_LINK_TEXT)
            node += 1
        return 0

    cdef bint _add_value(self, Outline* outline, Node* node, int attribute) except -1:
        cdef Py_ssize_t size = self.strings.size
        cdef Span value = mended(&self.repaired, value_of(outline, node, attribute), outline.has_mojibake)
        append_shortened(&self.strings, value, LONGEST_LINK_TEXT)
        return self.strings.size > size


cdef inline bint _stays_on_page(Span target) noexcept:
    """A script shows another page for a fragment that starts with a slash or a "!"."""
    return is_empty(target) or target.start[0] == c"#" and not (size_of(target) > 2 and target.start[1] in b"/!")


cdef bint _can_be_fetched(Span url) noexcept:
    """Unlike mailto: or tel:. On a page with no URL of its own, a link may have no scheme."""
    cdef Bytes p = url.start
    while p < url.end and (is_alnum(p[0]) or p[0] in b"+-."):
        p += 1
    cdef Span scheme = span(url.start, p)
    return p == url.end or p[0] != c":" or equals(scheme, b"https") or equals(scheme, b"http") or equals(scheme, b"ftp")


cdef inline bint _is_left_out(Outline* outline, Node* node) noexcept:
    return node.flags & (IS_HIDDEN | IS_CLOSED | IS_INVISIBLE | IS_ICON_FONT) or node.concealment > OWN_FONT_SIZE or (
        node.flags & HAS_CLASS and text_size(node) and kinds_of(outline, node) & CLASS_ICON_FONT)


cdef bint _are_apart(Outline* outline, Node* earlier, Node* text) noexcept:
    """By the elements that end between two texts. A named one, such as a badge, ends its word."""
    cdef unsigned char first = first_byte(text_in(outline, text))
    cdef bint may_start_word = is_digit(first) or c"A" <= first <= c"Z"
    if not earlier:
        return False
    for _ in range(DEEPEST_LOOK):
        if after(earlier := parent_of(earlier)) > text:
            break
        if earlier.gap_at_end or earlier.breaks or may_start_word and earlier.flags & IS_NAMED:
            return True
    return may_start_word and parent_of(text) > earlier and parent_of(text).flags & IS_NAMED


# The first runs that may hold a later link's words, and its image. Links and runs are both in the page's order.
cdef struct Kept:
    int words
    int image


cdef bint _has_kept_words(Layout* layout, LinkPlace* place, Kept* kept) except -1:
    cdef Run* run
    while place.text.start < place.text.end and kept.words < layout.runs.count:
        run = run_at(layout, kept.words)
        if run.kind == VERBATIM and run.place.leaf == place.leaf:  # Tidying a listing moves its text.
            return True
        if is_text(run) and run.text.end > place.text.start:
            return run.text.start < place.text.end
        kept.words += 1
    return False


cdef bint _has_kept_image(Layout* layout, LinkPlace* place, Kept* kept) except -1:
    cdef Run* run
    while kept.image < layout.runs.count:
        run = run_at(layout, kept.image)
        if run.kind == IMAGE and run.image >= place.images.start:
            return run.image < place.images.end
        kept.image += 1
    return False


cdef str _as_url(Span url):
    if find_byte(url.start, url.end, c"=") == url.end:  # Resolving has taken out any login.
        return as_str(url)
    return without_secrets(as_str(url))


cdef str _as_text(Span words):
    """A link's words may be its own URL."""
    text = as_str(words) or ""
    if contains(words, b"://") and find_space(words.start, words.end) == words.end:
        return without_secrets(text)
    return text
