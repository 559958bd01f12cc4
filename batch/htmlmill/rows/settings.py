"""The options that can differ from page to page, as the rules for its domain leave them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from htmlmill.options import Options
from htmlmill.text.record import Selection, selection_of
from htmlmill.urls.hosts import DomainRules

_REMEMBERED_DOMAINS = 10_000


class PageSettings(NamedTuple):
    encoding: str | None
    keep: str | None
    selection: Selection | None
    content: str


def settings_by_domain(options: Options) -> Callable[[str | None], PageSettings]:
    rules = DomainRules(options.domains)

    @lru_cache(_REMEMBERED_DOMAINS)
    def settings(domain: str | None) -> PageSettings:
        rule = rules.merged_for(domain)
        keep, drop = rule.keep or options.keep, ", ".join(filter(None, (options.drop, rule.drop)))
        return PageSettings(
            rule.encoding or options.encoding, keep, selection_of(keep, drop), rule.content or options.content
        )

    return settings
