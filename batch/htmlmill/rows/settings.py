"""The options that can differ from page to page, as the rules for its domain leave them."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from htmlmill.domains import rule_for
from htmlmill.options import Options

_REMEMBERED_DOMAINS = 10_000


class PageSettings(NamedTuple):
    encoding: str | None
    keep: str | None
    drop: str | None
    needs_tree: bool


def settings_by_domain(options: Options) -> Callable[[str | None], PageSettings]:
    @lru_cache(_REMEMBERED_DOMAINS)
    def settings(domain: str | None) -> PageSettings:
        rule = rule_for(domain, options.domains)
        keep, drop = rule.keep or options.keep, ", ".join(filter(None, (options.drop, rule.drop)))
        needs_tree = bool(keep or drop) or options.engine != "visitor"
        return PageSettings(rule.encoding or options.encoding, keep, drop, needs_tree)

    return settings
