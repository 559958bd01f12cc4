"""The options that can differ from page to page, as the rules for its site leave them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from htmlmill.options import Options
from htmlmill.text.record import Selection, selection_of
from htmlmill.urls.rules import DomainRules, Matching, merged

_REMEMBERED_SETTINGS = 10_000


class PageSettings(NamedTuple):
    encoding: str | None
    keep: str | None
    selection: Selection | None
    content: str


def settings_by_site(options: Options) -> Callable[[str | None, str | None], PageSettings]:
    """The function takes a page's domain and its URL."""
    rules = DomainRules(options.domains)

    @lru_cache(_REMEMBERED_SETTINGS)
    def settings(matching: Matching) -> PageSettings:
        rule = merged(matching)
        keep, drop = rule.keep or options.keep, ", ".join(filter(None, (options.drop, rule.drop)))
        return PageSettings(
            rule.encoding or options.encoding, keep, selection_of(keep, drop), rule.content or options.content
        )

    return lambda domain, url: settings(rules.matching(domain, url))
