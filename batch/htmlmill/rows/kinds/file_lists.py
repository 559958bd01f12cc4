"""Tells a server's listing of a folder: its links name the very files that they lead to, all in one folder."""

import html
import re
from urllib.parse import unquote

from htmlmill.rows.kinds.page import Evidence

_LINK = re.compile(rb"""<a\s[^<>]{0,500}?href=["']?([^"'<>]{0,1000})[^<>]{0,500}>(.{0,2000}?)</a""", re.I | re.S)
_TAG = re.compile(r"<[^<>]*>")
_PATH = re.compile(r"(?:^|[\s\[])(/(?!\s)[^\]]*)")
_MOST_READ = 1 << 18
_OTHER_LINKS = 2  # To the server's maker or its administrator.
# Bytes of text outside links: a size and a date for each file, and a README.
_TEXT_PER_FILE = 150
_FREE_TEXT = 3000


def is_file_list(page: Evidence) -> bool:
    named = _PATH.search(page.title.text) or _PATH.search(page.heading.text)
    folder = named[1].strip().rstrip("/") + "/" if named else None
    files = parents = others = 0
    for href, label in _LINK.findall(page.source[:_MOST_READ]):
        target = unquote(html.unescape(href.decode(errors="replace")))
        if _names_its_file(target, html.unescape(_TAG.sub(" ", label.decode(errors="replace"))).strip(), folder):
            files += 1
        elif not target.strip("./") or (folder and folder.startswith(target)):
            parents += 1
        elif not target.startswith(("?", "#")) and _TAG.sub("", label.decode(errors="replace")).strip():
            others += 1
    unlinked = sum(line.size for line in page.lines)
    if not folder:
        return files > 0 and not (others or page.title.text) and len(page.lines) == 1 and page.lines[0].is_quoted
    if not files:
        is_bare = unlinked <= 2 * _TEXT_PER_FILE if parents else len(page.lines) == 1 and b"<ul>" in page.markup
        return page.heading.text == page.title.text and others <= parents and is_bare
    return others <= _OTHER_LINKS + files // 2 and unlinked <= _FREE_TEXT + files * _TEXT_PER_FILE


def _names_its_file(target: str, label: str, folder: str | None) -> bool:
    """Servers cut a long name short, and some put the size and the date inside the link."""
    place, slash, name = target.rstrip("/").rpartition("/")
    if not name.strip(".") or (slash and place != "." and not (folder and f"{place}/".endswith(folder))):
        return False
    return label.startswith(name) or (label.endswith("..>") and name.startswith(label[:-3]))
