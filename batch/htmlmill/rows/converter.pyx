"""The one path from a raw page to its row. The job, `convert_batch`, `convert` and `show` all take it.

Each step answers the ordinary case without a Python object, and asks Python about the rest.
"""

cimport cython
from cpython.datetime cimport date_new, import_datetime

from htmlmill.encoding.plain cimport is_plain_utf8, is_valid_utf8
from htmlmill.rows.kinds.status cimport is_whole_anyway, kind_by_status
from htmlmill.rows.row cimport as_bytes, as_str, column_number
from htmlmill.rows.sniff cimport announced_format, is_binary
from htmlmill.text.converter cimport RESULT_COUNT
from htmlmill.text.core.buffer cimport whole
from htmlmill.text.core.scan cimport Bytes, find_byte, is_digit, is_empty, literal, span, span_of, starts_with
from htmlmill.text.publication.dates cimport Date

from htmlmill.urls.secrets import without_secret_parameters
from htmlmill.urls.hosts import absolute_url, domain_of
from htmlmill.encoding import Decoder
from htmlmill.errors import A_BUG, describe_bug
from htmlmill.records import too_large
from htmlmill.rows.columns import COLUMNS, DEFERRED, page_of
from htmlmill.rows.robots import directives
from htmlmill.rows.settings import settings_by_domain
from htmlmill.text.converter import RESULT_NAMES
from htmlmill.text.limits import PageTooLargeError
from htmlmill.text.main.model import shipped_model

cdef int URL = column_number("url"), DOMAIN = column_number("domain"), HTML = column_number("html_content")
cdef int TEXT = column_number("text"), STATUS = column_number("status"), ERROR = column_number("error")
cdef int ENCODING = column_number("encoding"), ENCODING_SOURCE = column_number("encoding_source")
cdef int REPLACEMENTS = column_number("replacements")
cdef int KIND = column_number("page_kind"), ROBOTS = column_number("robots"), SHARE = column_number("text_share")
cdef int PUBLISHED_DATE = column_number("published_date"), SECTIONS = column_number("sections")
cdef int RESULT_COLUMNS[RESULT_COUNT]
RESULT_COLUMNS = [column_number(name) for name in RESULT_NAMES]
cdef dict READY_COLUMNS = {name: column_number(name) for name in COLUMNS if name not in DEFERRED}

cdef Span NULL_VALUE = span(NULL, NULL)
import_datetime()

cdef enum:
    MAX_VALUE_BYTES = 1 << 30  # Arrow and Parquet count a value's bytes, with its neighbours', in 31 bits.


class _NotConverted(Exception):
    """Carries a row's status and error."""


@cython.final
cdef class PageConverter:
    """Converts pages in turn, with one domain cache. `bugs` gathers the tracebacks of htmlmill's own failures."""

    def __init__(self, options):
        self.options, self.max_page_bytes = options, min(options.max_page_bytes, MAX_VALUE_BYTES)
        self.decoder = Decoder(options.detector, options.domain_cache)
        self.formatters = {}
        self.settings_for = settings_by_domain(options)
        self.general_settings = None if options.domains else self.settings_for(None)
        self.row, self.bugs, self.kinds = Row(), [], KindFinder()

    def page(self, html, url, content_type, list notes=None):
        """One row as a Page. `notes` receives the reasons for its encoding."""
        cdef RawPage raw
        raw.is_text = isinstance(html, str)
        html = html[:self.max_page_bytes + 1].encode("utf-8", "surrogatepass") if raw.is_text else html
        url, content_type = [it if it is None else it.encode("utf-8", "replace") for it in (url, content_type)]
        raw.html, raw.url, raw.content_type = _nullable(html), _nullable(url), _nullable(content_type)
        raw.domain, raw.robots, raw.http_status = NULL_VALUE, NULL_VALUE, 0
        self.notes = notes
        self.convert(&raw)
        self.notes = None
        values = {name: self.row.get(column) for name, column in READY_COLUMNS.items()}
        utf8 = html if self.row.strings[HTML].start == raw.html.start else self.row.objects[HTML]
        self.row.clear()
        return page_of(values, utf8 if self.options.html else None)

    cdef int convert(self, RawPage* page) except -1:
        """Fills `row`, which holds until the next page. Whatever a page does, it costs one row."""
        self._start_row(page)
        try:
            settings = self.general_settings or self.settings_for(self.row.get(DOMAIN))
            self._decode(page, settings)
            self._format(page, settings)
        except _NotConverted as refusal:
            self._fail(refusal.args[0], refusal.args[1])
        except (PageTooLargeError, MemoryError) as error:
            self._fail("too_large", str(error) or "out of memory")
        except Exception as error:
            self.bugs.append(describe_bug(error))
            self._fail("error", f"{A_BUG}: {type(error).__name__}: {error}")
        return 0

    cdef int refuse(self, RawPage* page, status, error) except -1:
        self._start_row(page)
        return self._fail(status, error)

    cdef int _start_row(self, RawPage* page) except -1:
        self.row.clear()
        cdef Span host = _plain_host(page.url)
        self.row.strings[URL], self.row.strings[DOMAIN] = page.url, host if host.start else page.domain
        self.has_plain_url = host.start != NULL or not page.url.start
        if not self.has_plain_url:
            url = as_str(page.url)
            self.row.set(URL, url)
            self.row.set(DOMAIN, domain_of(url) or as_str(page.domain))
        self.row.strings[KIND] = kind_by_status(page.http_status)
        if page.robots.start:
            self.row.set(ROBOTS, directives(as_str(page.robots)))
        return 0

    cdef int _decode(self, RawPage* page, settings) except -1:
        cdef Span html = page.html, header = page.content_type
        cdef Span* strings = self.row.strings
        cdef Py_ssize_t size = html.end - html.start
        cdef bint is_plain
        if not html.start:
            raise _NotConverted("empty", "the page is null")
        if size > self.max_page_bytes:
            raise _NotConverted(*too_large(self.max_page_bytes))
        if (kind := announced_format(html)) is not None:
            raise _NotConverted("not_html", f"the page is {kind}")

        if page.is_text:
            is_plain = is_valid_utf8(html.start, size) and not starts_with(html, b"\xef\xbb\xbf")
        else:
            is_plain = not settings.encoding and self.notes is None and is_plain_utf8(
                html.start, size, header.start, header.end - header.start)
        decoded = None
        if not is_plain:
            decoded = self.decoder.from_text(as_bytes(html)) if page.is_text else self.decoder.decode(
                as_bytes(html), domain=self.row.get(DOMAIN), content_type=as_str(header), given=settings.encoding,
                notes=self.notes)
            html = span_of(decoded.utf8)
        if is_binary(html):
            raise _NotConverted("not_html", "the page is binary data")
        if html.end - html.start > MAX_VALUE_BYTES:
            raise _NotConverted("too_large", "the page is over 1 GiB in UTF-8")

        if is_plain:
            strings[HTML], strings[ENCODING] = html, literal(b"utf-8")
            strings[ENCODING_SOURCE] = literal(b"given" if page.is_text else b"utf8")
        else:
            self.row.set(HTML, decoded.utf8)
            self.row.set(ENCODING, decoded.encoding)
            self.row.set(ENCODING_SOURCE, decoded.source)
            self.row.set(REPLACEMENTS, decoded.replacements)
        return 0

    cdef int _format(self, RawPage* page, settings) except -1:
        cdef Span* strings = self.row.strings
        cdef TextConverter formatter = self._formatter(settings.content)
        cdef Span* results = formatter.results
        cdef Span base = page.url
        cdef int index
        if not self.has_plain_url or find_byte(base.start, base.end, c"=") < base.end:
            absolute = without_secret_parameters(absolute_url(as_str(base))).encode()
            base = span_of(absolute)
        formatter.record(strings[HTML], base, page.content_type, settings.selection)
        kind = self.kinds.kind_of(formatter, settings.selection is not None, strings[HTML], base, page.content_type)
        formatter.write()
        if results[0].end - results[0].start > MAX_VALUE_BYTES:
            raise _NotConverted("too_large", "the page's text is over 1 GiB")
        if formatter.sections is not None:
            self.row.set(SECTIONS, formatter.written_sections())
        for index in range(<int>RESULT_COUNT):
            strings[RESULT_COLUMNS[index]] = NULL_VALUE if is_empty(results[index]) else results[index]
        strings[STATUS] = literal(b"ok")
        self._describe(page, formatter, kind)
        if not strings[TEXT].start:
            strings[TEXT] = literal(b"")
            missed = formatter.keep_missed and f"nothing on the page matches keep = {settings.keep!r}"
            self._fail("empty", missed or "the page shows no text")
        return 0

    cdef int _describe(self, RawPage* page, TextConverter formatter, kind) except -1:
        """`kind` is the one that the page itself shows. Of those, only a block overrules the HTTP status."""
        cdef Date date = formatter.publication.date
        cdef Span robots = whole(&formatter.formatter.metadata.robots)
        if not self.row.strings[KIND].start or is_whole_anyway(page.http_status, self.row.strings[HTML]):
            self.row.strings[KIND] = literal(b"content")
            if kind is not None:
                self.row.set(KIND, kind)
        elif kind == "blocked" and page.http_status >= 400 and page.http_status not in (404, 410):
            self.row.set(KIND, kind)
        self.row.set(SHARE, formatter.share)
        if date.year:
            self.row.set(PUBLISHED_DATE, date_new(date.year, date.month, date.day))
        if not is_empty(robots):
            self.row.set(ROBOTS, directives(as_str(page.robots) or "", as_str(robots)))
        return 0

    cdef TextConverter _formatter(self, content):
        if (formatter := self.formatters.get(content)) is None:
            options, model = self.options, shipped_model() if content == "main" else None
            formatter = self.formatters[content] = TextConverter(
                markdown=options.format == "markdown", links=options.links, images=options.images, model=model,
                engine=options.engine, sections=options.sections)
        return formatter

    cdef int _fail(self, status, error) except -1:
        self.row.set(STATUS, status)
        return self.row.set(ERROR, error)


cdef Span _nullable(bytes value) noexcept:
    return NULL_VALUE if value is None else span_of(value)


cdef Span _plain_host(Span url) noexcept:
    """The host of a URL such as "https://example.org/a", which needs none of the care that domains.py takes."""
    cdef Bytes start = url.start + (8 if starts_with(url, b"https://") else 7 if starts_with(url, b"http://") else 0)
    cdef Bytes end = start
    while end < url.end and (c"a" <= end[0] <= c"z" or is_digit(end[0]) or end[0] in b".-"):
        end += 1
    if start == url.start or end == start or start[0] == c"." or end[-1] == c"." or end < url.end and end[0] != c"/":
        return NULL_VALUE
    if not c" " < url.end[-1] < 0x7F or not is_valid_utf8(url.start, url.end - url.start):
        return NULL_VALUE
    return span(start, end)
