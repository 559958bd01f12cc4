"""The one path from a raw page to its row. The job, `convert_batch`, `convert` and `show` all take it.

Each step answers the ordinary case without a Python object, and asks Python about the rest.
"""

from cpython.datetime cimport date_new, import_datetime

from htmlmill.encoding.scan cimport PlainPage, as_plain_utf8, is_valid_utf8
from htmlmill.text cimport publication
from htmlmill.text.publication cimport Metadata

from functools import partial

from htmlmill.encoding import Decoder
from htmlmill.errors import A_BUG, describe_bug
from htmlmill.records import NOT_MODIFIED, too_large
from htmlmill.rows.columns import COLUMNS, DEFERRED, Page, column_names, deferred_value
from htmlmill.rows.robots import directives
from htmlmill.rows.settings import SiteSettings
from htmlmill.urls.hosts import absolute_url, domain_of
from htmlmill.urls.secrets import may_name_a_secret, without_secret_parameters

include "htmlmill/compiled/spans.pxi"
include "htmlmill/compiled/buffers.pxi"
include "htmlmill/urls/plain_host.pxi"
include "converter/row.pxi"
include "converter/sniff.pxi"

cdef int URL = column_number("url"), DOMAIN = column_number("domain"), HTML = column_number("html_content")
cdef int TEXT = column_number("text"), STATUS = column_number("status"), ERROR = column_number("error")
cdef int ENCODING = column_number("encoding"), ENCODING_SOURCE = column_number("encoding_source")
cdef int REPLACEMENTS = column_number("replacements")
cdef int KIND = column_number("page_kind"), ROBOTS = column_number("robots"), SHARE = column_number("text_share")
cdef int PUBLISHED_DATE = column_number("published_date"), SECTIONS = column_number("sections")
cdef int OUTLINKS = column_number("outlinks"), BLOCKS = column_number("text_blocks")
# In the order of `Field` in text/publication.pxd.
cdef int FIELD_COLUMNS[<int>publication.ROBOTS]
FIELD_COLUMNS = [
    column_number(name)
    for name in ("title", "lang", "description", "canonical_url", "published", "byline", "page_license")
]
cdef dict READY_COLUMNS = {name: column_number(name) for name in COLUMNS if name not in DEFERRED}

cdef Span NULL_VALUE = span(NULL, NULL)
# What Python has said of short strings that many pages share. To ask it again would add a tenth to a small page.
cdef dict SECRET_NAMES = {}, DIRECTIVES = {}
import_datetime()

cdef enum:
    MAX_VALUE_BYTES = 1 << 30  # Arrow and Parquet count a value's bytes, with its neighbours', in 31 bits.
    MOST_REMEMBERED = 1024
    LONGEST_REMEMBERED = 256


class _NotConverted(Exception):
    """Carries a row's status and error."""


@cython.final
cdef class PageConverter:
    """Converts pages in turn, with one domain cache. `bugs` gathers the tracebacks of htmlmill's own failures."""

    def __init__(self, options):
        self.options, self.max_page_bytes = options, min(options.max_page_bytes, MAX_VALUE_BYTES)
        self.decoder = Decoder(options.detector, options.domain_cache)
        self.text_converters, self.has_metadata = {}, options.metadata
        self.settings_for, self.has_site_rules = SiteSettings(options), bool(options.domains)
        self.settings_for(None, None)  # A wrong selector is the caller's error, not a page's.
        self.row, self.bugs = Row(), []
        self.columns = [column_number(name) for name in column_names(options)]

    def page(self, html, url, content_type, list notes=None):
        """One row as a Page. `notes` receives the reasons for its encoding, its kind and its main content."""
        cdef RawPage raw
        raw.is_text = isinstance(html, str)
        html = html[:self.max_page_bytes + 1].encode("utf-8", "surrogatepass") if raw.is_text else html
        url, content_type = [
            value if value is None else value.encode("utf-8", "replace") for value in (url, content_type)]
        raw.html, raw.url, raw.content_type = _nullable(html), _nullable(url), _nullable(content_type)
        raw.domain, raw.robots, raw.http_status = NULL_VALUE, NULL_VALUE, 0
        self.notes = notes
        self.convert(&raw)
        self.notes = None
        made = Page.__new__(Page)
        for name, column in READY_COLUMNS.items():
            setattr(made, name, self.row.get(column))
        utf8 = html if self.row.strings[HTML].start == raw.html.start else as_bytes(self.row.strings[HTML])
        blocks = self.row.get(BLOCKS)
        self.row.clear()
        text = made.text if self.has_metadata else None
        made._make = partial(deferred_value, utf8 if self.options.html else None, text, blocks)
        return made

    cdef int convert(self, RawPage* page) except -1:
        """Fills `row`, which holds until the next page. Whatever a page does, it costs one row."""
        self._start_row(page)
        try:
            if self.converter is None or self.has_site_rules:
                self._take_settings(self.settings_for(self.row.get(DOMAIN), self.row.get(URL) or as_str(page.domain)))
            self._decode(page)
            self._convert_text(page)
        except _NotConverted as refusal:
            self.fail(refusal.args[0], refusal.args[1])
        except (PageTooLargeError, MemoryError) as error:
            self.fail("too_large", str(error) or "out of memory")
        except Exception as error:
            self.bugs.append(describe_bug(error))
            self.fail("error", f"{A_BUG}: {type(error).__name__}: {error}")
        return 0

    cdef int refuse(self, RawPage* page, status, error) except -1:
        self._start_row(page)
        return self.fail(status, error)

    cdef int _start_row(self, RawPage* page) except -1:
        self.row.clear()
        cdef Span host = plain_host(page.url) if is_valid_utf8(page.url) else NULL_VALUE
        cdef Span given = span(page.domain.start, find_byte(page.domain.start, page.domain.end, c"/"))
        self.row.strings[URL], self.row.strings[DOMAIN] = page.url, host if host.start else given
        self.has_plain_url = host.start != NULL or not page.url.start
        if not self.has_plain_url:
            url = as_str(page.url)
            self.row.set(URL, url)
            self.row.set(DOMAIN, domain_of(url) or as_str(given))
        if self.has_metadata:
            self.row.strings[KIND] = _kind_by_status(page.http_status)
            if page.robots.start:
                self.row.set(ROBOTS, _directives(page.robots, literal(b"")))
        return 0

    cdef int _decode(self, RawPage* page) except -1:
        cdef Span html = page.html, header = page.content_type
        cdef Span* strings = self.row.strings
        cdef Py_ssize_t size = html.end - html.start
        cdef bint is_plain = False
        cdef PlainPage plain
        if page.http_status == 304 and is_empty(html):
            raise _NotConverted("empty", NOT_MODIFIED)
        if not html.start:
            raise _NotConverted("empty", "the page is null")
        if size > self.max_page_bytes:
            raise _NotConverted(*too_large(self.max_page_bytes))
        if (kind := announced_format(html)) is not None:
            raise _NotConverted("not_html", f"the page is {kind}")

        if page.is_text:
            is_plain = is_valid_utf8(html) and not starts_with(html, b"\xef\xbb\xbf")
        elif self.encoding is None and self.notes is None:
            plain = as_plain_utf8(html, header)
            is_plain = plain.utf8.start != NULL and (
                is_empty(plain.other_label) or self.decoder.overrules(as_bytes(plain.other_label)))
            html = plain.utf8 if is_plain else html
        decoded = None
        if not is_plain:
            decoded = self.decoder.from_text(as_bytes(html)) if page.is_text else self.decoder.decode(
                as_bytes(html), domain=self.row.get(DOMAIN), content_type=as_str(header), given=self.encoding,
                notes=self.notes)
            html = span_of(decoded.utf8)
        if is_binary(html):
            raise _NotConverted("not_html", "the page is binary data")
        if html.end - html.start > MAX_VALUE_BYTES:
            raise _NotConverted("too_large", "the page is over 1 GiB in UTF-8")

        if is_plain:
            strings[HTML], strings[ENCODING] = html, literal(b"utf-8")
            strings[ENCODING_SOURCE] = literal(
                b"given" if page.is_text else b"utf8" if html.start == page.html.start else b"bom")
        else:
            self.row.set(HTML, decoded.utf8)
            self.row.set(ENCODING, decoded.encoding)
            self.row.set(ENCODING_SOURCE, decoded.source)
            self.row.set(REPLACEMENTS, decoded.replacements)
        return 0

    cdef int _convert_text(self, RawPage* page) except -1:
        cdef Span* strings = self.row.strings
        cdef TextConverter converter = self.converter
        cdef Document document = converter.document
        cdef Span base = page.url
        if converter.reads_url and (not self.has_plain_url or _has_secrets(base)):
            url = as_str(base)
            absolute = without_secret_parameters(url if self.has_plain_url else absolute_url(url)).encode()
            base = span_of(absolute)
        converter.notes = self.notes
        converter.convert(strings[HTML], base, page.content_type, self.selection)
        if converter.sections is not None:
            self.row.set(SECTIONS, converter.sections)
        if converter.blocks is not None:
            self.row.set(BLOCKS, converter.blocks)
        if converter.outlinks is not None:
            self.row.set(OUTLINKS, converter.outlinks)
        strings[TEXT], strings[STATUS] = literal(b"") if is_empty(document.text) else document.text, literal(b"ok")
        if self.has_metadata:
            self.row.set(SHARE, converter.share)
            self._describe(page, document)
        if is_empty(document.text):
            missed = document.outline.keep_missed and f"nothing on the page matches keep = {self.keep!r}"
            self.fail("empty", missed or "the page shows no text")
        return 0

    cdef int _describe(self, RawPage* page, Document document) except -1:
        """Of the kinds that the page itself shows, only a block overrules the HTTP status."""
        cdef Metadata* metadata = &document.metadata
        cdef Span kind = literal(document.kind)
        for field in range(<int>publication.ROBOTS):
            if metadata.fields[field].size:
                self.row.strings[FIELD_COLUMNS[field]] = whole(&metadata.fields[field])
        if not self.row.strings[KIND].start or _is_whole_anyway(page.http_status, self.row.strings[HTML]) or (
                equals(kind, b"blocked") and page.http_status >= 400 and page.http_status not in (404, 410)):
            self.row.strings[KIND] = kind
        if self.notes is not None and not equals(kind, b"content"):
            self.notes.append(f"page_kind is {as_str(kind)}: {document.kind_reason.decode()}")
        if metadata.year:
            self.row.set(PUBLISHED_DATE, date_new(metadata.year, metadata.month, metadata.day))
        if metadata.fields[<int>publication.ROBOTS].size:
            self.row.set(ROBOTS, _directives(page.robots, whole(&metadata.fields[<int>publication.ROBOTS])))
        return 0

    cdef int _take_settings(self, settings) except -1:
        self.encoding, self.keep, self.selection, content = settings
        if (converter := self.text_converters.get(content)) is None:
            options, model = self.options, None
            if content == "main":
                from htmlmill.text.main import shipped_model

                model = shipped_model()
            converter = self.text_converters[content] = TextConverter(
                markdown=options.format == "markdown", links=options.links, images=options.images, model=model,
                engine=options.engine, sections=options.sections, outlinks=options.outlinks, metadata=self.has_metadata)
        self.converter = converter
        return 0

    cdef int fail(self, status, error) except -1:
        self.row.set(STATUS, status)
        return self.row.set(ERROR, error)


cdef Span _nullable(bytes value) noexcept:
    return NULL_VALUE if value is None else span_of(value)


cdef bint _has_secrets(Span url) except -1:
    """Whether the name of any parameter may be that of one, or a value holds a URL of its own."""
    cdef Span name
    cdef Bytes sign
    cdef Span query = span(find_byte(url.start, url.end, c"="), url.end)
    if find_byte(query.start, query.end, c"%") < query.end and (
            contains(query, b"%3d") or contains(query, b"%40") or contains(query, b"%25")):
        return True
    while (sign := find_byte(url.start, url.end, c"=")) < url.end:
        name = span(sign, sign)
        while name.start > url.start and name.start[-1] not in b"?&;":
            name.start -= 1
        if (is_secret := SECRET_NAMES.get(key := as_bytes(name))) is None:
            _remember(SECRET_NAMES, key, size_of(name), is_secret := may_name_a_secret(as_str(name)))
        if is_secret:
            return True
        url.start = sign + 1
    return False


cdef list _directives(Span headers, Span metas):
    key = as_bytes(headers), as_bytes(metas)
    if (found := DIRECTIVES.get(key)) is None:
        found = directives(as_str(headers) or "", as_str(metas)) or []
        _remember(DIRECTIVES, key, size_of(headers) + size_of(metas), found)
    return list(found) or None


cdef int _remember(dict cache, key, Py_ssize_t size, value) except -1:
    if len(cache) >= MOST_REMEMBERED:
        cache.clear()
    if size <= LONGEST_REMEMBERED:
        cache[key] = value
    return 0


cdef inline Span _kind_by_status(int status) noexcept:
    """NULL if it leaves that to the page. A status that promises no whole page is an error until one is seen."""
    if status in (404, 410):
        return literal(b"not_found")
    if status in (401, 402, 403, 407, 451, 511, 999):  # Some sites answer crawlers with 999.
        return literal(b"blocked")
    if 300 <= status < 400 and status != 304:
        return literal(b"redirect")
    return span(NULL, NULL) if status in (0, 200, 201, 202, 203, 226) else literal(b"http_error")


cdef inline bint _is_whole_anyway(int status, Span page) noexcept:
    """A crawler may store its cached copy with a 304, and a range that it asked for may hold the whole page."""
    cdef Py_ssize_t edge = min(page.end - page.start, 2048)
    if status == 206:
        return contains(span(page.start, page.start + edge), b"<html") and contains(
            span(page.end - edge, page.end), b"</html")
    return status == 304 and edge > 0
