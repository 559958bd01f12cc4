"""The elements engine: walks an lxml tree. It serves CSS selectors, and is the independent check on the visitor."""

import re
from dataclasses import dataclass

from lxml import etree

from htmlmill.text import tags
from htmlmill.text.parse.events import Events
from htmlmill.text.selectors import compile_selector

_VOID = frozenset(tags.TRAITS["void"].split())
_LEAVES_FOREIGN = frozenset(tags.TRAITS["leaves_foreign"].split())
_HOLDS_HTML = frozenset(tags.TRAITS["holds_html"].split())
# lxml nests these where a browser closes the one before.
_ENDS_SIBLING = {"li": ("li",), "dd": ("dd", "dt"), "dt": ("dd", "dt")}
_SCRIPT_OR_STYLE_TAG = re.compile(rb"<(/?)(script|style)(?=[\s/>])[^<>]*>", re.IGNORECASE)


class PageCutShortError(Exception):
    """lxml stopped at one of its limits, and its tree lacks the rest of the page."""


@dataclass
class _Open:
    tag: str
    kept: bool
    dropped: bool
    needs_tail: bool = True


def parse(page: bytes) -> list[etree._Element]:
    """The page's roots: what follows </html> becomes another one."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    # lxml would show a NUL as U+FFFD, where a browser shows nothing.
    root = etree.fromstring(_reopen_self_closed(page.replace(b"\0", b"")), parser) if page.strip() else None
    for entry in parser.error_log:
        if entry.level == etree.ErrorLevels.FATAL and entry.type_name in ("ERR_RESOURCE_LIMIT", "ERR_NO_MEMORY"):
            raise PageCutShortError(f"lxml cannot hold this page ({entry.message.strip()}); use no selectors for it")
    return [] if root is None else [root, *root.itersiblings(etree.Element)]


def walk(roots: list[etree._Element], events: Events, keep: str | None, drop: str | None) -> None:
    kept, dropped = _matches(roots, keep), _matches(roots, drop)
    stack = [_Open("", kept=keep is None, dropped=False, needs_tail=False)]
    for root in roots:
        for event, element in etree.iterwalk(root, events=("start", "end")):
            if event == "start":
                if element.tag in _LEAVES_FOREIGN and events.in_foreign:
                    _leave_foreign(stack, events)
                if stack[-1].tag in _ENDS_SIBLING.get(element.tag, ()):
                    _close(stack[-1], events)
                parent = stack[-1]
                stack.append(_Open(element.tag, parent.kept or element in kept, parent.dropped or element in dropped))
                if stack[-1].kept and not parent.kept:
                    events.break_line()
                events.select(stack[-1].kept and not stack[-1].dropped)
                events.head(element.tag, element.items())
                if element.tag in _VOID:  # lxml gives some of these the elements after them as children.
                    stack[-1] = _Open(element.tag, parent.kept, parent.dropped)
                    _close(stack[-1], events)
                text = element.text
            else:
                _close(stack.pop(), events)
                text = element.tail
            if text:
                events.select(stack[-1].kept and not stack[-1].dropped)
                events.text(text)


def _close(entry: _Open, events: Events) -> None:
    if entry.needs_tail:
        entry.needs_tail = False
        events.tail()


def _leave_foreign(stack: list[_Open], events: Events) -> None:
    """lxml lets an unclosed <svg> or <math> swallow the rest of its parent."""
    for entry in reversed(stack):
        if entry.tag in _HOLDS_HTML or not events.in_foreign:
            return
        _close(entry, events)


def _matches(roots: list[etree._Element], css: str | None) -> set[etree._Element]:
    return {element for root in roots for element in compile_selector(css)(root)} if css else set()


def _reopen_self_closed(page: bytes) -> bytes:
    """lxml closes <script/> at once, which leaks the code if the script has an end tag after all."""
    pieces, copied = [], 0
    previous: re.Match[bytes] | None = None
    for tag in _SCRIPT_OR_STYLE_TAG.finditer(page):
        if previous and tag[1] and tag[2].lower() == previous[2].lower():
            pieces.append(page[copied : previous.end() - 2])
            copied = previous.end() - 1
        previous = tag if not tag[1] and tag[0].endswith(b"/>") else None
    return b"".join([*pieces, page[copied:]]) if pieces else page
