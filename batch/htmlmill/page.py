"""One page: decode it, then format it."""

from dataclasses import dataclass
from typing import Any

from htmlmill import sniff
from htmlmill.domains import DomainRule, absolute_url, domain_of, rule_for
from htmlmill.encoding import Decoded, Decoder
from htmlmill.options import Options, make_options
from htmlmill.text.converter import TextConverter
from htmlmill.text.limits import PageTooLargeError
from htmlmill.text.main.model import shipped_model
from htmlmill.text.select import selection_of

NO_TEXT = "the page shows no text"


@dataclass
class Page:
    """One output row. docs/output.md describes the fields."""

    url: str | None = None
    domain: str | None = None
    html_content: str | None = None
    text: str | None = None
    title: str | None = None
    lang: str | None = None
    description: str | None = None
    canonical_url: str | None = None
    published: str | None = None
    encoding: str | None = None
    encoding_source: str | None = None
    replacements: int = 0
    status: str = "ok"
    error: str | None = None


@dataclass(slots=True)
class RawPage:
    html: bytes | str | None
    url: str | None = None
    content_type: str | None = None
    domain: str | None = None  # Serves where the URL names no host.
    is_text: bool = False  # Bytes from a string column, which no label may decode again.


class _NotConvertedError(Exception):
    """Carries a row's status and error."""


class PageConverter:
    """Converts the pages of one shard in turn, with one domain cache."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.decoder = Decoder(options.detector, options.domain_cache)
        self.formatter = TextConverter(
            markdown=options.format == "markdown",
            links=options.links,
            images=options.images,
            model=shipped_model() if options.content == "main" else None,
            engine=options.engine,
        )

    def convert(self, raw: RawPage, notes: list[str] | None = None) -> tuple[Page, bytes | None]:
        """The row, and apart from it the decoded page, which on its way to Arrow never needs to be a str."""
        page, utf8 = Page(raw.url, domain_of(raw.url) or raw.domain), None
        rule = rule_for(page.domain, self.options.domains)
        try:
            decoded = self._decode(raw, page.domain, rule, notes)
            utf8, page.encoding, page.encoding_source = decoded.utf8, decoded.encoding, decoded.source
            page.replacements = decoded.replacements
            vars(page).update(self._format(utf8, raw, rule))
            if not page.text:
                page.text, page.status, page.error = "", "empty", page.error or NO_TEXT
        except _NotConvertedError as refusal:
            page.status, page.error = refusal.args
        except Exception as error:  # Whatever one page does, it costs one row.
            page.status, page.error = "error", f"{type(error).__name__}: {error}"
        return page, utf8

    def _decode(self, raw: RawPage, domain: str | None, rule: DomainRule, notes: list[str] | None) -> Decoded:
        html, limit = raw.html, self.options.max_page_bytes
        if html is None:
            raise _NotConvertedError("empty", "the page is null")
        as_bytes = html[: limit + 1].encode(errors="surrogatepass") if isinstance(html, str) else html
        if len(as_bytes) > limit:
            raise _NotConvertedError("too_large", f"the page is over the limit of {limit:,} bytes (max_page_bytes)")
        if kind := sniff.format_of(as_bytes):
            raise _NotConvertedError("not_html", f"the page is {kind}")
        if raw.is_text or isinstance(html, str):
            decoded = self.decoder.from_text(html)
        else:
            given = rule.encoding or self.options.encoding
            decoded = self.decoder.decode(html, domain=domain, content_type=raw.content_type, given=given, notes=notes)
        if sniff.is_binary(decoded.utf8):
            raise _NotConvertedError("not_html", "the page is binary data")
        return decoded

    def _format(self, utf8: bytes, raw: RawPage, rule: DomainRule) -> dict[str, str | None]:
        url = absolute_url(raw.url).encode(errors="replace")
        keep = rule.keep or self.options.keep
        drop = ", ".join(filter(None, (self.options.drop, rule.drop)))
        content_type = (raw.content_type or "").encode(errors="replace")
        try:
            results = self.formatter.convert_page(utf8, url, content_type, selection_of(keep, drop))
        except PageTooLargeError as error:
            raise _NotConvertedError("too_large", str(error)) from None
        if self.formatter.keep_missed:
            results["error"] = f"nothing on the page matches keep = {keep!r}"
        return results


def convert_one(raw: RawPage, options: Options, notes: list[str] | None = None) -> Page:
    page, utf8 = PageConverter(options).convert(raw, notes)
    if options.html and utf8 is not None:
        page.html_content = utf8.decode()
    return page


def convert(html: bytes | str, *, url: str | None = None, content_type: str | None = None, **options: Any) -> Page:
    """Convert one page. A page that cannot be converted gives a Page with its `status` and `error`."""
    content = html if html is None or isinstance(html, str) else _as_bytes(html)
    return convert_one(RawPage(content, url, content_type), make_options(options))


def decode(raw: bytes, *, url: str | None = None, content_type: str | None = None) -> Decoded:
    """Decide a page's encoding and decode it. A str is text already, and stays as it is."""
    if isinstance(raw, str):
        return Decoder().from_text(raw)
    return Decoder().decode(_as_bytes(raw), domain=domain_of(url), content_type=content_type)


def _as_bytes(data: bytes) -> bytes:
    return data if isinstance(data, bytes) else bytes(memoryview(data))
