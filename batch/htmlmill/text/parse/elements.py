"""The elements engine: walks an lxml tree. It serves the selectors that need to look ahead."""

from collections.abc import Container

from lxml import etree

from htmlmill.text.parse.events import Events


def walk(
    root: etree._Element, kept: Container[etree._Element], dropped: Container[etree._Element], events: Events
) -> None:
    """A comment that holds a number ends the element so many levels up early, as tree.pyx notes it."""
    for event, node in etree.iterwalk(root, events=("start", "end", "comment")):
        if event == "start":
            events.head(node.tag, node.items(), node in kept, node in dropped)
        elif event == "end":
            events.tail()
        elif node.text:
            events.end_early(int(node.text))
        if text := node.text if event == "start" else node.tail:
            events.text(text)
