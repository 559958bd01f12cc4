"""What a page declares about itself. Nothing is guessed from its text."""

cimport cython
from libc.stdint cimport uint64_t

from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport append, append_byte, append_literal, append_lowered, release, reset, whole
from htmlmill.text.core.mojibake cimport repair_mojibake
from htmlmill.text.core.rules cimport (
    CLASS, CONTENT, HREF, HTTP_EQUIV, LANG, NAME, PROPERTY, REL, SLOT_COUNT, XML_LANG, slot_of, tag_id,
)
from htmlmill.text.core.scan cimport (
    contains, equals, find_either, find_mojibake, has_token, is_digit, is_empty, literal, name_key, next_token, span,
    span_of, starts_with, trimmed,
)
from htmlmill.text.core.urls cimport append_resolved, append_target, as_base
from htmlmill.text.publication.markup cimport is_author_label
from htmlmill.text.record cimport clues
from htmlmill.text.record.blanks cimport append_collapsed

FIELD_NAMES = ("title", "lang", "description", "canonical_url")

cdef enum Use:
    DATE = <int>FIELD_COUNT, AUTHOR, LABEL, LABELLED, ROBOTS, RESERVATION, REFRESH, STATUS, NOT_FOUND_CLASS, DIRECTIVE,
    VAGUE_DIRECTIVE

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
    (DATE, clues.OPEN_GRAPH): "article:published_time",
    (DATE, clues.META): "datepublished og:article:published_time og:published_time og:publish_date article:published "
    "article:publish_date article.published citation_publication_date citation_date dc.date.issued dcterms.issued "
    "prism.publicationdate pubdate publishdate publish-date publish_date publisheddate published_at published_time "
    "publication_date parsely-pub-date sailthru.date cxenseparse:publishtime cxenseparse:recs:publishtime",
    (DATE, clues.VAGUE_META): "date dc.date dcterms.date dcterms.created dc.date.created",
    (AUTHOR, clues.META): "article:author article:author_name og:article:author og:author citation_author byl byline "
    "sailthru.author cxenseparse:author",
    (AUTHOR, clues.VAGUE_META): "author authors dc.creator dcterms.creator dc.author",
    (AUTHOR, clues.NAMED): "parsely-author",  # It may be a user name.
    (LABEL, 0): "twitter:label1 twitter:label2",
    (LABELLED, clues.VAGUE_META): "twitter:data1 twitter:data2",
    (ROBOTS, 0): "robots x-robots-tag",
    (RESERVATION, 0): "tdm-reservation",
    (REFRESH, 0): "refresh",
    (STATUS, 0): "prerender-status-code render:status_code next-error",
    # Not <meta> names, but classes of <body> in WordPress, Magento and Shopify.
    (NOT_FOUND_CLASS, 0): "error404 cms-noroute-index cms-index-noroute cms-no-route template-404",
    # Nor are these, but words in their content.
    (DIRECTIVE, 0): "noindex nofollow noarchive nocache nosnippet noimageindex noai noimageai max-snippet "
    "max-image-preview max-video-preview unavailable_after",
    (VAGUE_DIRECTIVE, 0): "none all index follow archive notranslate noodp noydir standard large",
}

cdef enum:
    BEST = 0
    UNSET = 1000
    LONGEST_JSON_LD = 4 << 20

cdef struct Meta:
    uint64_t key
    int use
    int rank

cdef int HTML = tag_id(b"html"), META = tag_id(b"meta"), LINK = tag_id(b"link"), BASE_TAG = tag_id(b"base")
cdef int BODY = tag_id(b"body")
cdef Meta METAS[SLOT_COUNT]


cdef inline Meta* _meta(Span name) noexcept:
    """`name` is not empty. The entry of an unknown one has no key."""
    cdef uint64_t key = name_key(name.start, name.end - name.start, name.end)
    cdef unsigned int slot = slot_of(key)
    while METAS[slot].key != key and METAS[slot].key:
        slot = (slot + 1) % SLOT_COUNT
    return &METAS[slot]


cdef int _add_meta(bytes name, int use, int rank) except -1:
    cdef Span text = span_of(name)
    _meta(text)[0] = Meta(name_key(text.start, len(name), text.end), use, rank)
    return 0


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


for _field, _names in FIELD_METAS.items():
    for _rank, _name in enumerate(_names.encode().split(), 1):
        _add_meta(_name, _field, _rank)
for (_use, _source), _names in OTHER_METAS.items():
    for _name in _names.encode().split():
        _add_meta(_name, _use, _source)


@cython.final
cdef class Metadata:
    def __init__(self, Clues page_clues):
        self.clues = page_clues

    def __dealloc__(self):
        for field in range(<int>FIELD_COUNT):
            release(&self.values[field])
        release(&self.robots)
        release(&self.json_ld)
        release(&self.scratch)
        release(&self.repaired)
        release(&self.page_url)

    cdef void clear(self) noexcept:
        for field in range(<int>FIELD_COUNT):
            reset(&self.values[field])
            self.ranks[field] = UNSET
        reset(&self.robots)
        reset(&self.json_ld)
        self.refreshes = self.says_not_found = self.has_author_label = False

    cdef int offer(self, int field, int rank, Span value) except -1:
        """The lowest rank wins, and the first among equals."""
        if rank >= self.ranks[field] and not (field == TITLE and rank == 1):
            return 0
        reset(&self.scratch)
        if field in (BASE, CANONICAL):
            append_target(&self.scratch, value)
        else:
            self.append_tidied(&self.scratch, value)
        if field == TITLE:  # Open Graph's is often closer to the headline than <title> is.
            self.clues.titles.add(whole(&self.scratch))
        elif field == SITE:
            self.clues.titles.name_site(whole(&self.scratch))
        # The first <base href> counts, even if it is of no use.
        if rank < self.ranks[field] and (self.scratch.size or field == BASE):
            self.values[field], self.scratch = self.scratch, self.values[field]
            self.ranks[field] = rank
        return 0

    cdef int append_tidied(self, Buffer* out, Span value) except -1:
        if find_mojibake(value.start, value.end, False) < value.end and repair_mojibake(&self.repaired, value, False):
            value = whole(&self.repaired)
        return append_collapsed(out, value)

    cdef int read_tag(self, int tag, Attributes* attributes) except -1:
        cdef Span name, classes
        if tag == META and has(attributes, CONTENT):
            self._read_meta(NAME, attributes)
            self._read_meta(PROPERTY, attributes)
            self._read_meta(HTTP_EQUIV, attributes)
        elif tag == LINK and has_token(raw_value(attributes, REL), b"canonical"):
            self.offer(CANONICAL, BEST, value_of(attributes, HREF))
        elif tag == BASE_TAG and has(attributes, HREF):
            self.offer(BASE, BEST, value_of(attributes, HREF))
        elif tag == HTML:
            self.offer(LANGUAGE, BEST, value_of(attributes, LANG))
            self.offer(LANGUAGE, BEST, value_of(attributes, XML_LANG))
        elif tag == BODY:
            classes = raw_value(attributes, CLASS)
            while not is_empty(name := next_token(&classes)):
                self.says_not_found |= _meta(name).use == NOT_FOUND_CLASS
        return 0

    cdef int add_json_ld(self, Span script) except -1:
        if self.json_ld.size + (script.end - script.start) <= LONGEST_JSON_LD:
            append(&self.json_ld, script)
            append_byte(&self.json_ld, 0)
        return 0

    cdef int resolve(self, Span page_url) except -1:
        """Settle the base, and make the canonical URL absolute."""
        cdef Base declared
        self.base = as_base(literal(b""))
        reset(&self.scratch)
        reset(&self.page_url)
        append(&self.scratch, trimmed(page_url))
        append_resolved(&self.page_url, &self.base, whole(&self.scratch))
        self.base = as_base(whole(&self.page_url))
        self._resolve_field(BASE)
        declared = as_base(whole(&self.values[<int>BASE]))
        if not is_empty(declared.scheme):
            self.base = declared
        return self._resolve_field(CANONICAL)

    cdef int _read_meta(self, int attribute, Attributes* attributes) except -1:
        cdef Span name = trimmed(raw_value(attributes, attribute))
        cdef Meta* meta = NULL if is_empty(name) else _meta(name)
        if not (meta and meta.key):
            return self._read_crawler_meta(name, raw_value(attributes, CONTENT)) if meta and attribute == NAME else 0
        cdef Span value = trimmed(value_of(attributes, CONTENT))
        if meta.use < FIELD_COUNT:
            self.offer(meta.use, meta.rank, value)
        elif meta.use == DATE:
            self.clues.declare(clues.A_DATE, meta.rank, value)
        elif meta.use == AUTHOR or meta.use == LABELLED and self.has_author_label:
            self.clues.declare(clues.AN_AUTHOR, meta.rank, value)
        elif meta.use == ROBOTS or meta.use == RESERVATION and _has_item(value, b"1"):
            append_collapsed(&self.robots, value if meta.use == ROBOTS else name)
            append_byte(&self.robots, c"\n")
        self.has_author_label = meta.use == LABEL and is_author_label(value)
        self.refreshes |= meta.use == REFRESH
        self.says_not_found |= meta.use == STATUS and (starts_with(value, b"404") or equals(value, b"not-found"))
        return 0

    cdef int _read_crawler_meta(self, Span name, Span value) except -1:
        """Any name is a crawler's if all that it is given are directives, and one of them can mean nothing else."""
        cdef Span item, rest = value
        cdef bint has_directive = False, is_named = contains(name, b"bot") or contains(name, b"spider") or (
            contains(name, b"crawl"))
        if find_either(name.start, name.end, c":", c" ") < name.end or equals(name, b"keywords"):
            return 0
        while not is_empty(item := _next_item(&rest)):
            use = _meta(item).use
            has_directive |= use == DIRECTIVE or use == VAGUE_DIRECTIVE and is_named
            if equals(item, b"unavailable_after"):  # A date follows.
                break
            if not (is_named or use in (DIRECTIVE, VAGUE_DIRECTIVE) or is_digit(item.end[-1])):
                return 0
        if has_directive:
            append_lowered(&self.robots, name)
            append_literal(&self.robots, b": ")
            append_collapsed(&self.robots, value)
            append_byte(&self.robots, c"\n")
        return 0

    cdef int _resolve_field(self, int field) except -1:
        if self.values[field].size:
            reset(&self.scratch)
            append_resolved(&self.scratch, &self.base, whole(&self.values[field]))
            self.values[field], self.scratch = self.scratch, self.values[field]
        return 0
