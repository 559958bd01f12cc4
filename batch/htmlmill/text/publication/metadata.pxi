# What a page declares about itself. Nothing is guessed from its text.

cdef enum Use:
    GIVES_DATE = <int>FIELD_COUNT, GIVES_AUTHOR, GIVES_LICENSE, LABEL, LABELLED, GIVES_ROBOTS, GIVES_USAGE,
    RESERVATION, STATUS, GENERATOR, DIRECTIVE, VAGUE_DIRECTIVE

# The <meta> names that fill a field, the most trusted first.
FIELD_METAS = {
    TITLE: "og:title twitter:title",
    LANGUAGE: "content-language dc.language",
    SUMMARY: "description og:description twitter:description dc.description",
    SITE: "og:site_name application-name",
    PAGE_TYPE: "og:type",
}
# Those that need more, with the source that each counts as.
OTHER_METAS = {
    (GIVES_DATE, OPEN_GRAPH): "article:published_time",
    (GIVES_DATE, META): "datepublished og:article:published_time og:published_time og:publish_date article:published "
    "article:publish_date article.published citation_publication_date citation_date "
    "citation_online_date og:pubdate uploaddate dc.date.issued dcterms.issued "
    "prism.publicationdate pubdate publishdate publish-date publish_date publisheddate published_at published_time "
    "publication_date parsely-pub-date sailthru.date cxenseparse:publishtime cxenseparse:recs:publishtime",
    (GIVES_DATE, VAGUE_META): "date dc.date dcterms.date dcterms.created dc.date.created",
    (GIVES_AUTHOR, META): "article:author article:author_name og:article:author og:author citation_author byl "
    "byline sailthru.author cxenseparse:author",
    (GIVES_AUTHOR, VAGUE_META): "author authors dc.creator dcterms.creator dc.author",
    (GIVES_AUTHOR, NAMED): "parsely-author",  # It may be a user name.
    (GIVES_LICENSE, 0): "license licence copyright rights dc.rights dc.rights.license dc.rights.uri dc.license "
    "dcterms.rights dcterms.license dc:rights dcterms:rights citation_license prism.copyright",
    (GENERATOR, 0): "generator",
    (LABEL, 0): "twitter:label1 twitter:label2",
    (LABELLED, VAGUE_META): "twitter:data1 twitter:data2",
    (GIVES_ROBOTS, 0): "robots x-robots-tag",
    (GIVES_USAGE, 0): "content-signal content-usage",
    (RESERVATION, 0): "tdm-reservation",
    (STATUS, 0): "prerender-status-code render:status_code next-error",
    # These are no names, but words in their content.
    (DIRECTIVE, 0): "noindex nofollow noarchive nocache nosnippet noimageindex noai noimageai max-snippet "
    "max-image-preview max-video-preview unavailable_after",
    (VAGUE_DIRECTIVE, 0): "none all index follow archive notranslate noodp noydir standard large",
}

cdef enum:
    BEST = 0
    UNSET = 1000

cdef struct Meta:
    uint64_t key
    int use
    int rank

cdef Meta METAS[SLOT_COUNT]


cdef int read_metadata(Publication page, Outline* outline, Span url) except -1:
    cdef Node* node
    _clear_fields(page)
    page.metadata.says_not_found = page.has_author_label = page.is_archive = page.generator = False
    for index in range(page.clues.index.declarations.count):
        node = outline.root + page.clues.index.declarations.nodes[index]
        if not node.context & (IN_TEMPLATE | IN_SVG):
            _read_declaration(page, outline, node)
    return _resolve_urls(page, url)


cdef int read_base(Publication page, Outline* outline, Span url) except -1:
    cdef Node* node = outline.root
    _clear_fields(page)
    while (node := node + 1) < outline.end:
        if node.tag == TAG_BASE and node.role == ROLE_METADATA and not node.context & IN_TEMPLATE:
            _read_declaration(page, outline, node)
    return _resolve_urls(page, url)


cdef inline void _clear_fields(Publication page) noexcept:
    for index in range(<int>FIELD_COUNT):
        reset(&page.metadata.fields[index])
        page.ranks[index] = UNSET


cdef inline int _read_declaration(Publication page, Outline* outline, Node* node) except -1:
    if node.tag == TAG_META and has(node, ATTR_CONTENT):
        _read_meta(page, outline, node, ATTR_NAME)
        _read_meta(page, outline, node, ATTR_PROPERTY)
        _read_meta(page, outline, node, ATTR_HTTP_EQUIV)
    elif node.tag == TAG_LINK and has_token(raw_value(outline, node, ATTR_REL), b"canonical"):
        _offer_field(page, CANONICAL, BEST, value_of(outline, node, ATTR_HREF))
    elif node.tag == TAG_BASE and has(node, ATTR_HREF):
        _offer_field(page, BASE, BEST, value_of(outline, node, ATTR_HREF))
    elif node.tag == TAG_HTML:
        _offer_field(page, LANGUAGE, BEST, value_of(outline, node, ATTR_LANG))
        _offer_field(page, LANGUAGE, BEST, value_of(outline, node, ATTR_XML_LANG))
    elif node.tag == TAG_BODY and has(node, ATTR_CLASS):
        page.metadata.says_not_found |= meaning_of(raw_value(outline, node, ATTR_CLASS)).page & NAMES_NOT_FOUND != 0
        page.is_archive |= has_token(raw_value(outline, node, ATTR_CLASS), b"archive")
    elif node.role == ROLE_NOTE and parent_of(node).role == ROLE_TITLE:
        _offer_field(page, TITLE, BEST, note_of(outline, node))
    elif node.role == ROLE_NOTE:
        page.data.read(note_of(outline, node))
    return 0


cdef int _offer_field(Publication page, int index, int rank, Span value) except -1:
    """The lowest rank wins, and the first among equals."""
    if rank >= page.ranks[index] and not (index == TITLE and rank == 1):
        return 0
    reset(&page.scratch)
    if index in (BASE, CANONICAL):
        append_target(&page.scratch, value)
    else:
        append_tidied(page, &page.scratch, value)
    if index == TITLE:  # Open Graph's is often closer to the headline than <title> is.
        page.titles.add(whole(&page.scratch))
    elif index == SITE:
        page.titles.name_site(whole(&page.scratch))
    # The first <base href> counts, even if it is of no use.
    if rank < page.ranks[index] and (page.scratch.size or index == BASE):
        page.metadata.fields[index], page.scratch = page.scratch, page.metadata.fields[index]
        page.ranks[index] = rank
    return 0


cdef int _read_meta(Publication page, Outline* outline, Node* node, int attribute) except -1:
    if not has(node, attribute):
        return 0
    cdef Span name = trimmed(raw_value(outline, node, attribute))
    cdef Meta* meta = _meta(name)
    cdef Buffer* robots = &page.metadata.fields[<int>ROBOTS]
    if not meta.key:
        return _read_crawler_meta(robots, name, raw_value(outline, node, ATTR_CONTENT)) if attribute == ATTR_NAME else 0
    cdef Span value = trimmed(value_of(outline, node, ATTR_CONTENT))
    if meta.use < FIELD_COUNT:
        _offer_field(page, meta.use, meta.rank, value)
    elif meta.use == GIVES_DATE:
        page.clues.declare(A_DATE, meta.rank, value)
    elif meta.use == GIVES_AUTHOR or meta.use == LABELLED and page.has_author_label:
        page.clues.declare(AN_AUTHOR, meta.rank, value)
    elif meta.use == GENERATOR:
        page.generator = page.generator or take_word(&value, &name)
    elif meta.use == GIVES_LICENSE:
        declare_license(page, value)
    elif meta.use == GIVES_ROBOTS:
        _add_robots_line(robots, literal(b""), value)
    elif meta.use == GIVES_USAGE:
        _add_robots_line(robots, name, value)
    elif meta.use == RESERVATION and (_has_item(value, b"1") or equals(value, b"0")):
        _add_robots_line(robots, name, literal(b"0" if equals(value, b"0") else b"1"))
    page.has_author_label = meta.use == LABEL and _is_author_label(value)
    page.metadata.says_not_found |= meta.use == STATUS and (starts_with(value, b"404") or equals(value, b"not-found"))
    return 0


cdef bint _is_author_label(Span text) noexcept:
    cdef Span taken
    return take_phrase(&WORDS, &text, &taken) & BY and not take_word(&text, &taken)


cdef int _read_crawler_meta(Buffer* robots, Span name, Span value) except -1:
    """Any name is a crawler's if all that it is given are directives, and one of them can mean nothing else."""
    cdef Span item, rest = value
    cdef bint has_directive = False
    cdef bint is_named = contains(name, b"bot") or contains(name, b"spider") or contains(name, b"crawl")
    while not is_empty(item := _next_item(&rest)):
        use = _meta(item).use
        has_directive |= use == DIRECTIVE or use == VAGUE_DIRECTIVE and is_named
        if equals(item, b"unavailable_after"):  # A date follows.
            break
        if not (is_named or use in (DIRECTIVE, VAGUE_DIRECTIVE) or is_digit(item.end[-1])):
            return 0
    if has_directive and name.start < find_either(name.start, name.end, c":", c" ") == name.end and (
            not equals(name, b"keywords")):
        _add_robots_line(robots, name, value)
    return 0


cdef int _add_robots_line(Buffer* robots, Span name, Span value) except -1:
    """As an HTTP header would have it. The name, which may be empty, is that of a crawler or of a header."""
    if not is_empty(name):
        append_lowered(robots, name)
        append_literal(robots, b": ")
    append_collapsed(robots, value)
    return append_byte(robots, c"\n")


cdef Span _next_item(Span* items) noexcept:
    """Take the first of a list that commas, semicolons, colons or blanks part. Empty at the list's end."""
    while not is_empty(items[0]) and (items.start[0] <= c" " or items.start[0] in b",;:"):
        items.start += 1
    cdef Span item = span(items.start, items.start)
    while item.end < items.end and item.end[0] > c" " and item.end[0] not in b",;:":
        item.end += 1
    items.start = item.end
    return item


cdef bint _has_item(Span items, const char* word) noexcept:
    while not is_empty(items):
        if equals(_next_item(&items), word):
            return True
    return False


cdef int _resolve_urls(Publication page, Span url) except -1:
    """Settle the base, and make the canonical URL absolute."""
    cdef Metadata* metadata = page.metadata
    metadata.base = as_base(literal(b""))
    append(&metadata.fields[<int>PAGE_URL], trimmed(url))
    _resolve_field(page, PAGE_URL)
    metadata.base = as_base(field(metadata, PAGE_URL))
    page.host, page.path = metadata.base.host, metadata.base.path
    _resolve_field(page, BASE)
    cdef Base declared = as_base(field(metadata, BASE))
    if not is_empty(declared.scheme):
        metadata.base = declared
    return _resolve_field(page, CANONICAL)


cdef int _resolve_field(Publication page, int index) except -1:
    if page.metadata.fields[index].size:
        reset(&page.scratch)
        append_resolved(&page.scratch, &page.metadata.base, field(page.metadata, index))
        page.metadata.fields[index], page.scratch = page.scratch, page.metadata.fields[index]
    return 0


cdef inline Meta* _meta(Span name) noexcept:
    """The entry of an unknown name has no key."""
    cdef uint64_t key = key_of(name)
    cdef unsigned int slot = slot_of(key)
    while METAS[slot].key != key and METAS[slot].key:
        slot = (slot + 1) % SLOT_COUNT
    return &METAS[slot]


cdef int _add_meta(bytes name, int use, int rank) except -1:
    _meta(span_of(name))[0] = Meta(key_of(span_of(name)), use, rank)
    return 0


for _field, _names in FIELD_METAS.items():
    for _rank, _name in enumerate(_names.encode().split(), 1):
        _add_meta(_name, _field, _rank)
for (_use, _source), _names in OTHER_METAS.items():
    for _name in _names.encode().split():
        _add_meta(_name, _use, _source)
