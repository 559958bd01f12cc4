"""The options that can differ from page to page, as the rules for its domain leave them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from htmlmill.domains import DomainRules
from htmlmill.options import Options

_REMEMBERED_DOMAINS = 10_000


class PageSettings(NamedTuple):
    encoding: str | None
    keep: str | None
    drop: str | None
    needs_tree: bool
    content: str


def settings_by_domain(options: Options) -> Callable[[str | None], PageSettings]:
    rules = DomainRules(options.domains)

    @lru_cache(_REMEMBERED_DOMAINS)
    def settings(domain: str | None) -> PageSettings:
        rule = rules.merged_for(domain)
        keep, drop = rule.keep or options.keep, ", ".join(filter(None, (options.drop, rule.drop)))
        needs_tree = bool(keep or drop) or options.engine != "visitor"
        return PageSettings(rule.encoding or options.encoding, keep, drop, needs_tree, rule.content or options.content)

    return settings
