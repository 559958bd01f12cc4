# Finds the Creative Commons licence of the page's own text. Most links to a licence credit a picture.
#
# People choose what they may use by this column, so a doubt or a conflict leaves it null.

cpdef enum Term:
    TERM_BY = 1
    TERM_NC = 2
    TERM_ND = 4
    TERM_SA = 8
    TERM_COMMONS = 16
    TERM_ZERO = 32
    TERM_MARK = 64
    TERM_DEDICATION = 128

# What the words beside a link say that the licence is for.
cpdef enum Licensed:
    FOR_THIS_PAGE = 1
    FOR_TEXT = 2
    FOR_SITE = 4
    FOR_OTHER_WORK = 8

# What the words before a link do.
cpdef enum Cue:
    CUE_CREDITS = 1
    CUE_CLAIMS = 2
    CUE_DENIES = 4

# How a page gives a licence. The more trusted is first.
cdef enum Claim:
    BY_MARKUP, BY_LINK, NO_CLAIM

cdef struct License:
    char id[32]  # Empty if there is none.
    int unported  # The size of the id without its jurisdiction.

cdef struct Licenses:
    License best
    int claim
    bint conflict
    int links_left

cdef enum:
    MOST_LICENSE_LINKS = 200
    # Bytes.
    SHORTEST_LICENSE_URL = 33  # As in "//creativecommons.org/licenses/by".
    HOST_PLACE = 14
    BEFORE_HOST_END = 80  # An archive puts its own address first.
    LONGEST_NOTICE = 600
    NOTICE_REACH = 300
    PAGE_END = 400  # Of a page whose footer has no telling tag or name.

cdef bytes SPDX_IDS = f" {' '.join(license_words.SPDX_IDS)} ".encode()
cdef Phrases TERMS = load_phrases(
    {int(Term[f"TERM_{key.upper()}"]): phrases for key, phrases in license_words.TERMS.items()}, False)
cdef Phrases LICENSED = load_phrases(
    {int(Licensed[f"FOR_{key.upper()}"]): phrases for key, phrases in license_words.SUBJECTS.items()}, False)
cdef Phrases CUES = load_phrases(
    {int(Cue[f"CUE_{key.upper()}"]): phrases for key, phrases in license_words.CUES.items()}, False)
cdef uint32_t HOST_PAIRS[256]  # By the byte at HOST_PLACE, a bit for each that may follow it.
for _scheme in (b"https://", b"http://", b"//"):
    for _host in (b"creativecommons.org", b"www.creativecommons.org", b"web.archive.org"):
        HOST_PAIRS[(_scheme + _host)[HOST_PLACE]] |= 1 << ((_scheme + _host)[HOST_PLACE + 1] & 31)


cdef inline void start_licenses(Licenses* licenses) noexcept:
    licenses.claim, licenses.conflict, licenses.links_left = NO_CLAIM, False, MOST_LICENSE_LINKS


cdef int choose_license(Publication page) except -1:
    cdef Span value
    cdef Outline* outline = page.clues.outline
    cdef Nodes telling = page.clues.index.telling, links = page.clues.index.links
    for number in telling.nodes[:telling.count]:
        if _is_marked_as_license(outline, outline.root + number):
            _read_element(page, outline, outline.root + number, True)
    for number in links.nodes[:links.count if page.licenses.claim == NO_CLAIM else 0]:
        if _leads_to_commons(outline, outline.root + number):
            _read_element(page, outline, outline.root + number, False)
    for index in range(page.items.count):
        value = item_at(page.data, page.items.nodes[index]).values[<int>KEY_LICENSE]
        if not (is_empty(value) or item_at(page.data, page.items.nodes[index]).meaning & TYPE_MEDIA):
            declare_license(page, page.data.text_of(value, &page.scratch))
    if page.licenses.claim != NO_CLAIM and not page.licenses.conflict:
        append_literal(&page.metadata.fields[<int>LICENSE], page.licenses.best.id)
    return 0


cdef void declare_license(Publication page, Span value) noexcept:
    """A value in the metadata may be a whole notice, such as "Photos: CC BY 4.0"."""
    cdef License license = _license_in(value)
    if license.id[0] and not _is_for_other_work(_subject_in(first_bytes(value, LONGEST_NOTICE))):
        _claim(&page.licenses, &license, BY_MARKUP)


cdef inline bint _leads_to_commons(Outline* outline, Node* link) noexcept:
    """It is asked of every link, so it first looks at two bytes that are in the host's name after any scheme."""
    cdef Span target = raw_value(outline, link, ATTR_HREF)
    if size_of(target) < SHORTEST_LICENSE_URL:
        return False
    return HOST_PAIRS[target.start[HOST_PLACE]] >> (target.start[HOST_PLACE + 1] & 31) & 1 and (
        contains(first_bytes(target, BEFORE_HOST_END), b"creativecommons.org/"))


cdef int _read_element(Publication page, Outline* outline, Node* node, bint is_marked) except -1:
    if not page.licenses.links_left:
        return 0
    page.licenses.links_left -= 1
    cdef License license = _license_in(value_of(outline, node, ATTR_HREF if has(node, ATTR_HREF) else ATTR_CONTENT))
    if is_marked and not license.id[0]:  # It leads to the site's own terms, and its text may name the licence.
        license = _license_in(text_in(outline, node))
    if not license.id[0] or _is_in_other_work(outline, node):
        return 0
    if node.role == ROLE_METADATA or node.role == ROLE_LINK and _is_notice(page, outline, node, is_marked):
        _claim(&page.licenses, &license, BY_MARKUP if is_marked else BY_LINK)
    return 0


cdef void _claim(Licenses* licenses, License* license, int claim) noexcept:
    """A licence and its port to one country grant the same, so they do not conflict."""
    if claim < licenses.claim:
        licenses.best, licenses.claim, licenses.conflict = license[0], claim, False
    elif claim == licenses.claim:
        licenses.conflict |= license.unported != licenses.best.unported or (
            memcmp(license.id, licenses.best.id, license.unported) != 0)


cdef inline bint _is_marked_as_license(Outline* outline, Node* node) noexcept:
    """In HTML, microdata or RDFa, whose names may have a prefix. "copyright" is HTML's older word for it."""
    cdef Span relation = raw_value(outline, node, ATTR_REL)
    return size_of(relation) >= len(b"license") and (
        contains(relation, b"cense") or node.tag == TAG_LINK and equals(relation, b"copyright")) or (
        value_is(outline, node, ATTR_ITEMPROP, b"license")
        or ends_with(raw_value(outline, node, ATTR_PROPERTY), b"license"))


cdef bint _is_in_other_work(Outline* outline, Node* node) noexcept:
    """By the standards: in a quotation, a figure, or an item such as a picture. A figure may be only the badge."""
    cdef Node* link = node
    for _ in range(DEEPEST_LOOK):
        node = parent_of(node)
        if node.tag == TAG_BLOCKQUOTE or node.tag == TAG_FIGURE and (text_size(node) or link.length == 1) or (
                meaning_of_type(raw_value(outline, node, ATTR_ITEMTYPE)) & TYPE_OTHER and has(node, ATTR_ITEMTYPE)
                and 2 * text_size(node) < outline.text.size):
            return True
    return link.context & (IN_LISTING | IN_TEMPLATE | IN_SVG) != 0


cdef bint _is_notice(Publication page, Outline* outline, Node* link, bint is_marked) except -1:
    """Whether a link is in the page's own notice. The less its place says so, the more its words must."""
    cdef Bytes mark = read_passage(&page.passage, outline, link, link.position, NOTICE_REACH)
    cdef Span passage = whole(&page.passage), line = line_around(passage, span(mark, mark))
    cdef uint32_t subject = _subject_of(passage, line, mark), names = 0, small_names = 0
    cdef bint is_footer = False, is_aside = False
    cdef Node* node = link
    for _ in range(DEEPEST_LOOK):
        is_footer |= node.tag == TAG_FOOTER or value_is(outline, node, ATTR_ROLE, b"contentinfo") or (
            ends_with(raw_value(outline, node, CUSTOM_TAG_NAME), b"footer"))
        is_aside |= node.tag == TAG_ASIDE
        if node.role != ROLE_ROOT and 2 * text_size(node) <= max(outline.text.size, 2 * LONGEST_NOTICE):
            names |= page_names_of(outline, node)
            small_names |= page_names_of(outline, node) if text_size(node) <= LONGEST_NOTICE else 0
        node = parent_of(node)
    cdef bint is_framed = is_footer or is_aside or names & NAMES_SITE_FRAME
    cdef bint is_badge = link.length > 1 and not count_letters(line)
    cdef bint is_last = outline.text.size - after(link).position <= PAGE_END
    if _is_for_other_work(subject) or names & NAMES_ENTRY and not is_footer:
        return False
    if subject & FOR_THIS_PAGE:
        return is_framed or is_marked or not small_names & NAMES_CREDIT and size_of(line) < 2 * NOTICE_REACH
    if is_framed and subject or is_badge and (is_framed or not small_names & NAMES_CREDIT):
        return True
    if small_names & NAMES_CREDIT or not (is_footer or subject) and _follows_picture(outline, link):
        return False
    return is_framed or is_marked or small_names & NAMES_LICENSE or is_last and size_of(line) <= NOTICE_REACH and (
        subject and not _is_in_story(link) or contains(line, b"\xc2\xa9") and _has_year(line))


cdef uint32_t _subject_of(Span passage, Span line, Bytes link) noexcept:
    """What the link's own sentence names, or else the one before it, or else the rest of its line.

    A line with next to nothing but the link belongs to the label above it, and a badge to the notice below it.
    """
    cdef Span rest = line, sentence
    cdef uint32_t earlier = 0, own = 0
    while rest.start <= link and not is_empty(rest):
        sentence = _take_sentence(&rest)
        sentence.end = min(sentence.end, link)
        earlier, own = own, _subject_in(sentence)
    if not own and rest.start > line.start and _is_credit(sentence):
        return FOR_OTHER_WORK
    own = own or earlier or phrases_in(&LICENSED, span(link, line.end))
    if not count_letters(line):
        return _subject_in(line_below(passage, line)) if _may_name_license(line_below(passage, line)) else 0
    if not own and size_of(line_above(passage, line)) <= LONGEST_LABEL:
        return phrases_in(&LICENSED, line_above(passage, line)) & FOR_OTHER_WORK
    return own


cdef uint32_t _subject_in(Span words) noexcept:
    """A licence that they deny is not the page's, whatever they name."""
    return <uint32_t>FOR_OTHER_WORK if phrases_in(&CUES, words) & CUE_DENIES else phrases_in(&LICENSED, words)


cdef bint _is_credit(Span words) noexcept:
    """As in "Tides by Open Sea,". A page's own notice is a whole sentence, or starts with "By" or "©"."""
    cdef Span first
    if contains(words, b"\xc2\xa9") or take_phrase(&CUES, &words, &first) & CUE_CLAIMS:
        return False
    return phrases_in(&CUES, words) == CUE_CREDITS


cdef Span _take_sentence(Span* text) noexcept:
    """Footers part their sentences with bars and dots too."""
    cdef Span sentence = span(text.start, text.start)
    cdef unsigned int code
    while sentence.end < text.end:
        code = code_point(sentence.end, text.end)
        sentence.end = next_character(sentence.end, text.end)
        if code in (c"|", c";", 0xB7, 0x2022, 0x3002) or code == c"." and sentence.end < text.end and (
                sentence.end[0] <= c" "):
            break
    text.start = sentence.end
    return sentence


cdef inline bint _is_for_other_work(uint32_t subject) noexcept:
    """ "Text and photos" covers the text, and "the photos on this blog" does not."""
    return subject & FOR_OTHER_WORK and not subject & FOR_TEXT


cdef inline bint _may_name_license(Span text) noexcept:
    return phrases_in(&TERMS, text) & TERM_COMMONS != 0


cdef inline bint _has_year(Span text) noexcept:
    return contains(text, b" 20") or contains(text, b"\xa920")


cdef bint _is_in_story(Node* node) noexcept:
    for _ in range(DEEPEST_LOOK):
        node = parent_of(node)
        if node.tag in (TAG_ARTICLE, TAG_MAIN):
            return True
    return False


cdef bint _follows_picture(Outline* outline, Node* link) noexcept:
    """As a caption does. A licence's badge is no picture."""
    cdef Node* node = link
    while node.up and link - node < DEEPEST_LOOK and link.position - node.position < NOTICE_REACH // 2:
        node -= 1
        if node.role == ROLE_IMAGE:
            return not (contains(raw_value(outline, node, ATTR_SRC), b"creativecommons")
                        or parent_of(node).role == ROLE_LINK and _leads_to_commons(outline, parent_of(node)))
    return False


cdef License _license_in(Span text) noexcept:
    """The first that is named with its version, by a URL such as that of its deed, or as in "CC BY-SA 4.0"."""
    cdef License license
    cdef Span word
    cdef uint32_t term, terms = 0
    license.id[0] = 0
    text = first_bytes(text, LONGEST_PASSAGE)
    while not (is_empty(text) or license.id[0]):
        term = take_phrase(&TERMS, &text, &word)
        if term & (TERM_ZERO | TERM_MARK | TERM_DEDICATION):
            license.unported = snprintf(license.id, sizeof(license.id), b"%s", <const char*>(
                b"CC0-1.0" if term & TERM_ZERO else b"CC-PDM-1.0" if term & TERM_MARK else b"CC-PDDC"))
        elif terms > TERM_COMMONS and size_of(word) == 1 and first_byte(text) == c".":
            _name_license(&license, terms, span(word.start, text.end))
        terms = term if term == TERM_COMMONS else terms | term if term and terms else 0
    return license


cdef void _name_license(License* license, uint32_t terms, Span version) noexcept:
    """A port that SPDX does not list gets the id of the licence that it was ported from. For 2.1 that is 2.0."""
    cdef char name[32]
    cdef Span port, rest = span(min(version.start + 3, version.end), version.end)
    cdef int index, size = snprintf(
        name, sizeof(name), b" CC%s%s%s%s-%.*s", _part(terms & TERM_BY, b"-BY"), _part(terms & TERM_NC, b"-NC"),
        _part(terms & TERM_ND, b"-ND"), _part(terms & TERM_SA, b"-SA"), <int>(rest.start - version.start),
        version.start)
    take_word(&rest, &port)
    name[size], port = c"-", first_bytes(port, 4)
    for index in range(size_of(port)):
        name[size + 1 + index] = port.start[index] & ~0x20
    license.unported = size - 1
    if not _copy_if_listed(license, name, size + 1 + size_of(port)):
        name[size - 1] -= name[size - 3] == c"2" and name[size - 1] == c"1"
        _copy_if_listed(license, name, size)


cdef inline const char* _part(bint is_there, const char* text) noexcept:
    return text if is_there else <const char*>b""


cdef bint _copy_if_listed(License* license, char* name, int size) noexcept:
    name[size], name[size + 1] = c" ", 0
    if strstr(SPDX_IDS, name):
        snprintf(license.id, sizeof(license.id), b"%.*s", size - 1, name + 1)
    return license.id[0] != 0
