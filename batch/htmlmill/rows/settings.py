"""The options that can differ from page to page, as the rules for its site leave them."""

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


class SiteSettings:
    def __init__(self, options: Options) -> None:
        self._options, self._rules = options, DomainRules(options.domains)
        self._settings = lru_cache(_REMEMBERED_SETTINGS)(self._merged)
        self.matched: set[str] = set()
        """The patterns of the rules that have applied to a page."""

    def __call__(self, domain: str | None, url: str | None) -> PageSettings:
        matching = self._rules.matching(domain, url)
        self.matched.update(rule.pattern for rule in matching)
        return self._settings(matching)

    def _merged(self, matching: Matching) -> PageSettings:
        options, rule = self._options, merged(matching)
        keep, drop = rule.keep or options.keep, ", ".join(filter(None, (options.drop, rule.drop)))
        return PageSettings(
            rule.encoding or options.encoding, keep, selection_of(keep, drop), rule.content or options.content
        )
