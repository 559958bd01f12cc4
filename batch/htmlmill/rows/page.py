"""The Python functions for one page."""

import warnings
from dataclasses import replace
from typing import Any

from htmlmill.encoding import Decoded, Decoder
from htmlmill.errors import BUG
from htmlmill.options import Options, options_of_call
from htmlmill.rows.columns import Page
from htmlmill.rows.converter import PageConverter
from htmlmill.urls.hosts import domain_of

# The last call's converter, whose memory the next one reuses. A call takes it out, so threads never share one.
_idle: list[tuple[Options, PageConverter]] = []
_NOT_GIVEN: Any = object()


def convert(
    page: bytes | str = _NOT_GIVEN, /, *, url: str | None = None, content_type: str | None = None, **options: Any
) -> Page:
    """Convert one page. A page that cannot be converted gives a Page with its `status` and `error`."""
    if page is _NOT_GIVEN:  # `html=` names the page if no other is given, and the option if one is.
        if isinstance(options.get("html", True), bool):
            raise TypeError("convert() needs a page, as bytes or a str")
        page = options.pop("html")
    settings = options_of_call(options, Options)
    converter = take_converter(settings)
    row = converter.page(page if page is None or isinstance(page, str) else _as_bytes(page), url, content_type)
    return_converter(settings, converter)
    return row


def decode(raw: bytes, *, url: str | None = None, content_type: str | None = None) -> Decoded:
    """Decide a page's encoding and decode it. A str is text already, and stays as it is."""
    if isinstance(raw, str):
        return Decoder().from_text(raw)
    return Decoder().decode(_as_bytes(raw), domain=domain_of(url), content_type=content_type)


def lone_converter(options: Options) -> PageConverter:
    """One that takes each page on its own. Outside the job, which pages came before is an accident."""
    return PageConverter(replace(options, domain_cache=False))


def take_converter(options: Options) -> PageConverter:
    try:
        known, converter = _idle.pop()
    except IndexError:
        return lone_converter(options)
    return converter if known is options or known == options else lone_converter(options)


def return_converter(options: Options, converter: PageConverter) -> None:
    """Keeps it for the next call, and warns the caller of any bug that it met."""
    while converter.bugs:
        warnings.warn(f"{BUG}\n{converter.bugs.pop()}", RuntimeWarning, stacklevel=3)
    _idle[:] = [(options, converter)]


def _as_bytes(data: bytes) -> bytes:
    return data if type(data) is bytes else bytes(memoryview(data))
