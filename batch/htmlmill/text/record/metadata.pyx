"""What a page declares about itself. Nothing is guessed from its text."""

cimport cython

from htmlmill.text.core.attributes cimport has, raw_value, value_of
from htmlmill.text.core.buffer cimport append, release, reset, whole
from htmlmill.text.core.mojibake cimport repair_mojibake
from htmlmill.text.core.rules cimport CONTENT, HREF, HTTP_EQUIV, ITEMPROP, LANG, NAME, PROPERTY, REL, XML_LANG, tag_id
from htmlmill.text.core.scan cimport (
    Bytes, equals, find_byte, find_mojibake, find_text, has_token, is_empty, literal, name_key, span, span_of,
    starts_with, trimmed,
)
from htmlmill.text.core.urls cimport append_resolved, append_target, as_base
from htmlmill.text.record.blanks cimport append_collapsed

FIELD_NAMES = ("title", "lang", "description", "canonical_url", "published")

# The <meta> names that fill a field, the most trusted first.
META_NAMES = {
    LANGUAGE: b"content-language dc.language",
    SUMMARY: b"description og:description twitter:description dc.description",
    PUBLISHED: b"article:published_time datepublished og:article:published_time og:published_time "
    b"citation_publication_date citation_date dc.date.issued dcterms.issued pubdate publishdate publish-date "
    b"publish_date date dc.date dcterms.date dcterms.created",
}

cdef enum:
    BEST = 0
    JSON_LD = 3  # After article:published_time and datePublished, which say the same, and before the vaguer names.
    NOT_FOUND = 1000

cdef int HTML = tag_id(b"html"), META = tag_id(b"meta"), LINK = tag_id(b"link"), BASE_TAG = tag_id(b"base")


cdef object _key(Span name):
    return name_key(name.start, name.end - name.start, name.end)


cdef dict META_FIELDS = {
    _key(span_of(name)): (field, rank)
    for field, names in META_NAMES.items()
    for rank, name in enumerate(names.split(), 1)
}


@cython.final
cdef class Metadata:
    def __dealloc__(self):
        for field in range(<int>FIELD_COUNT):
            release(&self.values[field])
        release(&self.scratch)
        release(&self.repaired)
        release(&self.page_url)

    cdef void clear(self) noexcept:
        for field in range(<int>FIELD_COUNT):
            reset(&self.values[field])
            self.ranks[field] = NOT_FOUND

    cdef int offer(self, int field, int rank, Span value) except -1:
        """The lowest rank wins, and the first among equals."""
        if rank >= self.ranks[field]:
            return 0
        reset(&self.scratch)
        if field in (BASE, CANONICAL):
            append_target(&self.scratch, value)
        elif find_mojibake(value.start, value.end, False) < value.end and repair_mojibake(&self.repaired, value, False):
            append_collapsed(&self.scratch, whole(&self.repaired))
        else:
            append_collapsed(&self.scratch, value)
        if self.scratch.size or field == BASE:  # The first <base href> counts, even if it is of no use.
            self.values[field], self.scratch = self.scratch, self.values[field]
            self.ranks[field] = rank
        return 0

    cdef int read_tag(self, int tag, Attributes* attributes) except -1:
        if tag == META and has(attributes, CONTENT):
            self._read_meta(NAME, attributes)
            self._read_meta(PROPERTY, attributes)
            self._read_meta(ITEMPROP, attributes)
            self._read_meta(HTTP_EQUIV, attributes)
        elif tag == LINK and has_token(raw_value(attributes, REL), b"canonical"):
            self.offer(CANONICAL, BEST, value_of(attributes, HREF))
        elif tag == BASE_TAG and has(attributes, HREF):
            self.offer(BASE, BEST, value_of(attributes, HREF))
        elif tag == HTML:
            self.offer(LANGUAGE, BEST, value_of(attributes, LANG))
            self.offer(LANGUAGE, BEST, value_of(attributes, XML_LANG))
        return 0

    cdef int read_json_ld(self, Span script) except -1:
        if self.ranks[<int>PUBLISHED] <= JSON_LD:
            return 0
        cdef Span rest = span(find_text(script, b'"datepublished"'), script.end)
        rest.start = find_byte(rest.start, rest.end, c":")
        rest = trimmed(span(rest.start + (not is_empty(rest)), rest.end))
        if not starts_with(rest, b'"'):
            return 0
        cdef Bytes close = find_byte(rest.start + 1, rest.end, c'"')
        if close < rest.end:
            date = rest.start[1:close - rest.start].replace(b"\\/", b"/").replace(b"\\u002B", b"+")
            self.offer(PUBLISHED, JSON_LD, literal(b"") if b"\\" in date else span_of(date))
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
        # A microdata description or date may be about anything on the page.
        if attribute == ITEMPROP and not equals(name, b"datepublished"):
            return 0
        if not is_empty(name) and (found := META_FIELDS.get(_key(name))):
            self.offer(found[0], found[1], value_of(attributes, CONTENT))
        return 0

    cdef int _resolve_field(self, int field) except -1:
        if self.values[field].size:
            reset(&self.scratch)
            append_resolved(&self.scratch, &self.base, whole(&self.values[field]))
            self.values[field], self.scratch = self.scratch, self.values[field]
        return 0
