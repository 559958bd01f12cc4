"""Turns selectors into XPath for lxml, in forms that libxml2 runs in linear time.

cssselect's own XPath goes from left to right, which merges sets of nodes, and it counts siblings. Both are quadratic.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from cssselect import HTMLTranslator, parser
from cssselect.xpath import XPathExpr
from lxml import etree

from htmlmill.compiled.limits import PageTooLargeError

_AXES = {" ": "ancestor::*", ">": "parent::*", "+": "preceding-sibling::*[1]", "~": "preceding-sibling::*"}
_STRING = r"'[^']*'|\"[^\"]*\""
_COUNT = re.compile(rf"{_STRING}|count\((\w+-sibling::[\w*-]+)\) ([<>]?=) (\d+)")
_ALL_SIBLINGS = re.compile(r"-sibling::[\w*-]++(?!\[\d{1,3}\])")
_ATTRIBUTE = re.compile(r"@([\w.-]+)|name\(\) = '([^']*)'")
_MOST_SIBLING_PAIRS = 200_000_000  # A few seconds. One element with 20,000 children has so many.


class _Translator(HTMLTranslator):
    def xpath_contains_function(self, xpath: XPathExpr, function: parser.Function) -> XPathExpr:
        """Ignores case as lxml's does, but with no extension function, which reads freed memory on a second page."""
        wanted = (function.arguments[0].value or "").lower()
        letters = "".join(letter for letter in dict.fromkeys(wanted) if len(letter.upper()) == 1)
        folded = f"translate(., {self.xpath_literal(letters.upper())}, {self.xpath_literal(letters)})"
        return xpath.add_condition(f"contains({folded}, {self.xpath_literal(wanted)})")


@dataclass(frozen=True)
class XPaths:
    paths: list[etree.XPath]

    @cached_property
    def attributes(self) -> frozenset[str]:
        """The names of the attributes that they may ask about."""
        return frozenset(plain or odd for path in self.paths for plain, odd in _ATTRIBUTE.findall(path.path))

    def matches(self, root: etree._Element, sibling_pairs: int) -> set[etree._Element]:
        if sibling_pairs > _MOST_SIBLING_PAIRS and any(_ALL_SIBLINGS.search(path.path) for path in self.paths):
            raise PageTooLargeError("the page has over about 20,000 siblings, too many for a selector that counts them")
        return {element for path in self.paths for element in path(root)}


def xpaths_of(css: str | None) -> XPaths:
    return XPaths([etree.XPath(_COUNT.sub(_by_position, _xpath(one))) for one in (parser.parse(css) if css else ())])


def _xpath(selector: parser.Selector) -> str:
    usual = _Translator().selector_to_xpath(selector)
    return usual if ":scope" in selector.canonical() else f"descendant-or-self::*[{_condition(selector.parsed_tree)}]"


def _condition(node: parser.Tree) -> str:
    if isinstance(node, parser.CombinedSelector):
        return f"({_condition(node.subselector)}) and {_AXES[node.combinator]}[{_condition(node.selector)}]"
    step = _Translator().xpath(node)
    return f"self::{step}"


def _by_position(match: re.Match[str]) -> str:
    """libxml2 stops at the Nth sibling if it is asked for just that one."""
    siblings, operator, count = match.groups()
    if not siblings:
        return match[0]
    at_least = f"{siblings}[{count}]" if int(count) else "true()"
    at_most = f"not({siblings}[{int(count) + 1}])"
    return {">=": at_least, "<=": at_most, "=": f"({at_least} and {at_most})"}[operator]
