"""One page: decode it, then format it."""

from dataclasses import dataclass
from typing import Any

from lxml import etree

from htmlmill.domains import domain_of, rule_for
from htmlmill.encoding import Decoded, Decoder
from htmlmill.options import Options, make_options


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


class PageConverter:
    """Converts the pages of one shard in turn, with one domain cache."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.decoder = Decoder(options.detector, options.domain_cache)

    def convert(
        self, html: bytes | str | None, url: str | None, content_type: str | None, domain: str | None = None
    ) -> Page:
        page = Page(url, domain_of(url) or domain)
        if not html:
            page.status, page.error = "empty", "the page has no bytes"
        elif len(html) > self.options.max_page_bytes:
            page.status, page.error = "too_large", "the page is over max_page_bytes"
        elif html[:5] == b"%PDF-":
            page.status, page.error = "not_html", "the page is a PDF"
        else:
            given = rule_for(page.domain, self.options.domains).encoding or self.options.encoding
            if isinstance(html, str):
                decoded = self.decoder.from_text(html)
            else:
                decoded = self.decoder.decode(html, domain=page.domain, content_type=content_type, given=given)
            root = etree.fromstring(decoded.utf8, etree.HTMLParser(encoding="utf-8", huge_tree=True))
            page.text = "" if root is None else " ".join(root.xpath("string(//body)").split())
            page.html_content, page.replacements = decoded.html, decoded.replacements
            page.encoding, page.encoding_source = decoded.encoding, decoded.source
        return page


def convert(html: bytes | str, *, url: str | None = None, content_type: str | None = None, **options: Any) -> Page:
    return PageConverter(make_options(options)).convert(html, url, content_type)


def decode(raw: bytes, *, url: str | None = None, content_type: str | None = None) -> Decoded:
    return Decoder().decode(raw, domain=domain_of(url), content_type=content_type)
