"""Turns the selectors that need no look-ahead into lists of tests on one element, which the visitor runs."""

from dataclasses import dataclass, field

from cssselect import parser

_OPERATORS = {
    "exists": "exists",
    "=": "equals",
    "~=": "has_token",
    "|=": "has_language",
    "^=": "starts_with",
    "$=": "ends_with",
    "*=": "contains",
}


class NeedsTreeError(Exception):
    """The selector asks about what comes later in the page, or is of a kind that only lxml serves."""


@dataclass(frozen=True)
class Test:
    kind: str  # A member of `TestKind` in record/selectors.pxi.
    name: str = ""
    value: str = ""
    ignores_case: bool = False
    step: int = 0  # With `offset`, the A and B of :nth-child(An+B).
    offset: int = 0
    negated: "Compound | None" = None


@dataclass(eq=False)
class Compound:
    """What one element must be, and how it stands to the one that the compound on its left matched."""

    tests: list[Test] = field(default_factory=list)
    combinator: str = ""
    left: "Compound | None" = None


def compounds_of(css: str) -> list[Compound]:
    """The last compound of each selector in a list."""
    return [_compound(selector.parsed_tree) for selector in parser.parse(css)]


def _compound(node: parser.Tree) -> Compound:
    if isinstance(node, parser.CombinedSelector):
        return Compound(_compound(node.subselector).tests, node.combinator, _compound(node.selector))
    if isinstance(node, parser.Element):
        if node.namespace:
            raise NeedsTreeError
        return Compound([Test("type", node.element.lower())] if node.element else [])
    compound = _compound(node.selector)
    compound.tests.append(_test(node))
    return compound


def _test(node: parser.Tree) -> Test:
    match node:
        case parser.Class():
            return Test("has_token", "class", node.class_name)
        case parser.Hash():
            return Test("equals", "id", node.id)
        case parser.Attrib(namespace=None) if node.operator in _OPERATORS:
            value = node.value.value or "" if node.value else ""
            return Test(_OPERATORS[node.operator], node.attrib.lower(), value, getattr(node, "flag", None) == "i")
        case parser.Negation():
            return Test("not", negated=_compound(node.subselector))
        case parser.Matching() | parser.SpecificityAdjustment():
            return Test("not", negated=Compound([Test("not", negated=_compound(one)) for one in node.selector_list]))
        case parser.Pseudo(ident="root"):
            return Test("not", negated=Compound([], ">", Compound()))
        case parser.Pseudo(ident="first-child"):
            return Test("nth_child", offset=1)
        case parser.Function(name="nth-child"):
            step, offset = parser.parse_series(node.arguments)
            if max(abs(step), abs(offset)) < 1 << 30:
                return Test("nth_child", step=step, offset=offset)
    raise NeedsTreeError
