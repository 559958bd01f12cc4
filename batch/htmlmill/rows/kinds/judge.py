"""Decides the kind of a page that finder.pyx suspects. Calling a real page anything but content is the worse error."""

import re

from htmlmill.rows.kinds.messages import Strength, Topic, Word
from htmlmill.rows.kinds.notices import strength_of_notice
from htmlmill.rows.kinds.page import Evidence, Line
from htmlmill.rows.kinds.phrases import CAPTCHA_MARKUP, CHALLENGE_MARKUP, SENSOR_MARKUP

# Among equals the first wins, and "not found" is last because it alone takes a page out of a corpus.
_NOTICES = {Topic.REFUSAL: "blocked", Topic.SERVER_ERROR: "http_error", Topic.NOT_FOUND: "not_found"}

_CHALLENGE_LINES = 25
_SHELL_LINES = 60
_STUB_LINES = 3
_BARE_LINES = 12  # A page with no site around it.
# Bytes of the page's own text.
_CHALLENGE_TEXT = 900
_LOGIN_TEXT = 250
_STUB_TEXT = 200
_LABELS_TEXT = 60
_SHELL_TEXT = 40
# Seconds. After a longer one, the page was meant to be read.
_LONGEST_DELAY = 15
_SHORT_DELAY = 5  # If it does not say that it has moved.

_FULL_STOPS = (".", "。")
_NOSCRIPT = re.compile(rb"<noscript\b.{0,2000}?</noscript", re.DOTALL)
_REFRESH = re.compile(
    rb"<meta\b(?=[^<>]{0,2000}?refresh)[^<>]{0,2000}?content\s*=\s*[\"']?\s*(\d{1,9})[.\d]*\s*[;,]\s*[^\s\"'>]"
)
_BUTTON = re.compile(rb"<button\b[^<>]{0,500}>(.{0,300}?)</button", re.DOTALL)
_TAG = re.compile(rb"<[^<>]*>")
_LEAVES = re.compile(rb"location(?:\.href)?\s{0,3}=(?!=)|location\.(?:replace|assign)\s{0,3}\(")
_SHOWS_MEDIA = re.compile(rb"<(?:img|picture|video|audio|iframe|frame|embed|object|canvas|form)\b")
# The empty element that a framework fills, and the placeholders that it shows until then.
_MOUNT = re.compile(
    rb"""id=["']?(?:root|app|__next|__nuxt|___gatsby|q-app|svelte|react-root|app-root|main-app|ember-app)["']?"""
    rb"(?:\s[^<>]{0,300})?>(?:\s|<!--[^<>]{0,40}-->){0,200}</|<(?:app-root|[a-z]{2,12}-app)\b"
)
_PLACEHOLDER = re.compile(rb"(?:class|id)=[\"']?[^\"'<>]{0,100}(?:skeleton|spinner|preloader|splash|loader|loading-)")


def judge(page: Evidence) -> str | None:
    """None for content."""
    if _is_challenge(page):
        return "blocked"
    strength, kind = max(((strength_of_notice(page, it), kind) for it, kind in _NOTICES.items()), key=lambda it: it[0])
    if strength:
        return kind
    if _is_login_wall(page) or _is_consent_wall(page):
        return "blocked"
    if _is_redirect(page):
        return "redirect"
    return "needs_script" if _is_shell(page) else None


def _is_challenge(page: Evidence) -> bool:
    """A page that only writes about such markup shows it as text."""
    is_short = _size(page.own) <= _CHALLENGE_TEXT and len(page.lines) <= _CHALLENGE_LINES
    if not (is_short or _says(page.title, Topic.REFUSAL)) or page.is_article:
        return False
    text = " ".join(line.text for line in page.lines).lower().encode()
    signs = CHALLENGE_MARKUP + (() if page.lines or page.title.text else SENSOR_MARKUP)
    if is_short and page.title.has(Word.WAIT) and len(page.own) == len(page.lines) <= _BARE_LINES:
        signs += () if page.title.has(Word.EXPLAINS) or b"<textarea" in page.markup else CAPTCHA_MARKUP
    return any(sign in page.markup and sign not in text for sign in signs)


def _is_login_wall(page: Evidence) -> bool:
    """Many real pages have a form to log in, but none is named after it."""
    lines = [line for line in page.own if line.size]
    is_named = any(_says(it, Topic.SIGN_IN) and not it.has(Word.EXPLAINS) for it in (page.title, page.heading))
    demands = [line for line in lines if _says(line, Topic.SIGN_IN, Strength.SENTENCE)]
    is_for_page = any(_demands_for_page(it) for it in demands)
    if page.heading.level == 1 and not is_named:
        rest = [it for it in lines if it is not page.heading and it not in demands]
        return is_for_page and page.has_password and _size(rest) <= _LABELS_TEXT
    prose = _size([line for line in lines if line.size > 50 and line not in demands])
    if is_named and (page.has_password or demands) and not page.is_article:
        return prose <= (2 * _LOGIN_TEXT if page.has_password and _says(page.title, Topic.SIGN_IN) else _LOGIN_TEXT)
    is_short = not prose and _size(lines) <= _LOGIN_TEXT and _size(page.lines) <= _CHALLENGE_TEXT
    return is_short and (is_for_page or page.heading in demands)


def _demands_for_page(line: Line) -> bool:
    """And not for a part of it, such as its prices or an attachment."""
    return any(it.topic == Topic.SIGN_IN and (not it.others or it.words & Word.PAGE.value) for it in line.clauses)


def _is_consent_wall(page: Evidence) -> bool:
    """A banner lies over something else, and a cookie policy asks for nothing in its title or has menus around it."""
    if not any(len(line.text) < 120 and line.has(Word.ACCEPT) for line in page.lines) or page.is_article:
        return False
    lines = [line for line in page.lines if line.size and not line.is_beside]
    headings = [line for line in page.own if line.level and line.size]
    prose = [line for line in lines if line.size > 30]
    on_consent = _size([line for line in prose if line.has(Word.CONSENT)])
    if not on_consent or (len({line.is_banner for line in prose}) > 1 and not _says(page.title, Topic.CONSENT_WALL)):
        return False
    if headings and any(line.level and line.is_banner for line in page.lines):
        return False
    if _says(page.title, Topic.CONSENT_WALL) or (headings and _says(headings[0], Topic.CONSENT_WALL)):
        is_alone = _says(page.title, Topic.CONSENT_WALL) or headings[0].level == 1 or lines[0] is headings[0]
        return is_alone and 3 * on_consent >= _size(prose) and not page.title.has(Word.EXPLAINS)
    if _size(page.lines) > _CHALLENGE_TEXT or _MOUNT.search(page.markup):
        return False
    if (
        len(page.own) == len(page.lines) <= _BARE_LINES
        and 3 * on_consent >= 2 * _size(prose)
        and _has_accept_button(page)
    ):
        return True
    if page.title.has(Word.CONSENT):
        return False
    if any(line.is_banner for line in prose):
        return all(line.is_banner for line in page.lines) and not _SHOWS_MEDIA.search(
            page.markup.replace(b"<form", b"")
        )
    return on_consent == _size(prose) and lines.index(prose[0]) <= 1 and all(it.has(Word.CONSENT) for it in headings)


def _has_accept_button(page: Evidence) -> bool:
    labels = (_TAG.sub(b" ", it).decode(errors="ignore") for it in _BUTTON.findall(page.markup))
    return any(Line(label).has(Word.ACCEPT) for label in labels) and not page.title.has(Word.EXPLAINS)


def _is_redirect(page: Evidence) -> bool:
    others = [line for line in page.own if not _says(line, Topic.MOVED)]
    is_said = len(others) < len(page.own) or _says(page.title, Topic.MOVED)
    if _size(others) > _STUB_TEXT or _size(page.lines) > _CHALLENGE_TEXT:
        return False
    refresh = _REFRESH.search(_NOSCRIPT.sub(b"", page.markup)) if page.refreshes else None
    if refresh:
        is_bare = len(page.lines) <= _STUB_LINES and not _SHOWS_MEDIA.search(page.markup)
        if int(refresh[1]) <= (_LONGEST_DELAY if is_said or not page.lines else _SHORT_DELAY if is_bare else 1):
            return True
    if len(page.source) < 10_000 and _LEAVES.search(page.markup) and not _MOUNT.search(page.markup):
        links = [it for it in page.lines if not _says(it, Topic.SCRIPT)]
        is_bare = not page.lines or (len(links) == 1 and not links[0].size and page.refreshes)
        return is_said or (is_bare and not _SHOWS_MEDIA.search(page.markup))
    # The body that a server sends with its 301, saved without the status.
    label = page.title
    if not label.text and page.lines and b"<a " in page.markup and not any(it.others for it in page.lines[0].clauses):
        label = page.lines[0]
    is_plain = len(page.source) < 1500 and _says(label, Topic.MOVED, Strength.CLEAR) and len(page.lines) <= _STUB_LINES
    return is_plain and _size(others) <= _SHELL_TEXT + 40 * (b"<address>" in page.markup)


def _is_shell(page: Evidence) -> bool:
    if _size(page.lines) > _CHALLENGE_TEXT or len(page.own) > _SHELL_LINES:
        return False
    asks = [line for line in page.lines if _says(line, Topic.SCRIPT) or _is_fallback_for_script(page, line)]
    waits = [line for line in page.own if line.has(Word.LOADING) and not any(it.others > 1 for it in line.clauses)]
    rest = [line for line in page.own if line not in asks and line not in waits]
    shown = sum(len(line.text.encode()) for line in rest)
    if shown > (_STUB_TEXT if asks else _SHELL_TEXT):
        return False
    if asks:  # A short page may have a <noscript> for its comments or its map.
        return (
            not rest
            or any(it.level for it in asks)
            or _is_in_noscript(page, rest)
            or (shown <= _SHELL_TEXT and not any(it.level or it.text.endswith(_FULL_STOPS) for it in rest))
        )
    if _MOUNT.search(page.markup) or (waits and page.has_script):
        return not any(it.level for it in rest) or (bool(waits) and len(rest) == 1 and page.has_script)
    if rest or (page.lines and not page.has_script):
        return False
    return bool(
        _PLACEHOLDER.search(page.markup)
        or (page.has_script and not _SHOWS_MEDIA.search(_NOSCRIPT.sub(b"", page.markup)))
    )


def _is_fallback_for_script(page: Evidence, line: Line) -> bool:
    """It needs no table, as the word is the same in every language."""
    return "javascript" in line.text.lower() and line.size <= _STUB_TEXT and _is_in_noscript(page, [line])


def _is_in_noscript(page: Evidence, lines: list[Line]) -> bool:
    fallbacks = b" ".join(_NOSCRIPT.findall(page.markup)).decode(errors="ignore").lower()
    return all(line.text[:12].lower() in fallbacks for line in lines)


def _says(line: Line, topic: Topic, least: Strength = Strength.WEAK) -> bool:
    return any(it.topic == topic and it.strength >= least for it in line.clauses)


def _size(lines: list[Line]) -> int:
    return sum(line.size for line in lines)
