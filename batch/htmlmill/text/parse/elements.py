"""The elements engine: walks an lxml tree. It serves CSS selectors, and is the independent check on the visitor."""

from typing import NamedTuple

from lxml import etree

from htmlmill.css import compile_selector
from htmlmill.text import tags
from htmlmill.text.parse.events import Events

_VOID = frozenset(tags.TRAITS["void"].split())


class _Selection(NamedTuple):
    kept: bool
    dropped: bool


def walk(root: etree._Element, events: Events, keep: str | None, drop: str | None) -> None:
    kept, dropped = matches(root, keep), matches(root, drop)
    stack = [_Selection(kept=keep is None, dropped=False)]
    events.select(keep is None)
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            outer = inner = stack[-1]
            if element in kept or element in dropped:
                inner = _Selection(outer.kept or element in kept, outer.dropped or element in dropped)
                events.select(inner.kept and not inner.dropped, on_new_line=not outer.kept)
            events.head(element.tag, element.items())
            text = element.text
            if element.tag in _VOID:  # lxml gives some of these the elements after them as children.
                events.tail()
                events.select(outer.kept and not outer.dropped)
                inner = outer
            stack.append(inner)
        else:
            if element.tag not in _VOID:
                events.tail()
            if stack.pop() is not stack[-1]:
                events.select(stack[-1].kept and not stack[-1].dropped)
            text = element.tail
        if text:
            events.text(text)


def matches(root: etree._Element, css: str | None) -> set[etree._Element]:
    return set(compile_selector(css)(root)) if css else set()
