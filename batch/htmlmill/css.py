"""CSS selectors for --keep and --drop."""

from functools import lru_cache

from cssselect import SelectorError
from lxml import etree
from lxml.cssselect import CSSSelector

from htmlmill.errors import UsageError


@lru_cache(maxsize=1024)
def compile_selector(css: str) -> CSSSelector:
    try:
        selector = CSSSelector(css, translator="html")
        selector(etree.Element("html"))  # Some faults, such as a namespace prefix, show only when it runs.
    except (SelectorError, etree.XPathError, ValueError) as error:
        raise UsageError(f"{css!r} is not a CSS selector that can be used here: {error}") from None
    return selector
