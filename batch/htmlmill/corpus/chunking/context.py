"""`--context`: the line that says where a chunk is from."""

import re
from collections.abc import Callable

_SEPARATOR = " > "
_END = "\n\n"
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[-+#>|=]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)] )")


def context_line(title: str | None, path: list[str], is_markdown: bool, fits: Callable[[str], bool]) -> str:
    """The page's title and the headings, with a blank line after them. The longest name is shortened until it fits."""
    title = " ".join((title or "").split())
    headings = [" ".join(heading.split()) for heading in path if heading]
    if headings and headings[0] in title:
        del headings[0]
    names = [name for name in (title, *headings) if name]
    while names:
        if fits(line := _SEPARATOR.join(map(_escaped, names) if is_markdown else names) + _END):
            return line
        longest = max(range(len(names)), key=lambda index: len(names[index]))
        if " " in names[longest] or (len(names) == 1 and len(names[0]) > 1):
            names[longest] = _shortened(names[longest])
        else:  # The title and the nearest heading say most.
            del names[min(1, len(names) - 1)]
    return ""


def _shortened(name: str) -> str:
    start = name[: len(name) * 3 // 4]
    return (start.rpartition(" ")[0] or start).rstrip(" -–—|:") or name[0]


def _escaped(name: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKDOWN_SIGNS.sub(r"\\\g<0>", name))
