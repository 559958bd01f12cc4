"""The TeX in the URL of an image that a service draws of it. record/formulas.pxi asks only about likely URLs."""

import re
from urllib.parse import unquote, unquote_plus

_SERVICE = re.compile(r"latex|(?<![a-z])(?:mime|math)?tex(?![a-z])|math|equation|formula", re.IGNORECASE)
_TAKES_WHOLE_QUERY = re.compile(r"(?:\.latex|latex.*\.image|tex\.(?:cgi|exe))$", re.IGNORECASE)
_PARAMETER = re.compile(r"(?:^|&)(?:(?P<name>(?:la)?tex|math|formula|equation|chl)|\w+)=(?P<value>[^&]*)", re.I)
# A Windows path has backslashes too, but ends in a file's extension.
_TEX = re.compile(r"(?s)(?!.*\.[a-zA-Z]{3,4}$).*(?:\\[a-zA-Z]{2}|[\^_]\{|\w\^\w)")
_SIGN = re.compile(r"[\\^=+<>]|_\w\b|^[a-zA-Z]$")
# CodeCogs spells some characters so, and takes the image's size and colour as commands.
_SPELLINGS = {"&space;": " ", "&plus;": "+", "&hash;": "#"}
_SETTINGS = re.compile(r"^(?:\s*\\(?:(?:dpi|bg|fn)(?:\{\w*\}|_[a-z]+)|inline|tiny|small|large|LARGE|huge)(?![a-z]))+")


def formula_in(url: str) -> str:
    """Empty if there is none."""
    path, _, query = url.partition("?")
    is_service = bool(_SERVICE.search(path))
    if query and _TAKES_WHOLE_QUERY.search(path):
        return _whole(query)
    for found in _PARAMETER.finditer(query):
        value, name = unquote_plus(found["value"]), (found["name"] or "").lower()
        if name == "chl":  # It is also the content of a QR code.
            is_formula = "cht=tx" in query
        elif name:
            is_formula = bool(_TEX.match(value) or (is_service and ("tex" in name or _SIGN.search(value))))
        else:
            is_formula = is_service and len(found[0]) - len(found["value"]) > 3 and bool(_TEX.match(value))
        if is_formula:
            return value
    segment = path.rpartition("/")[2]
    for text in (_whole(query), _whole(unquote(segment) if "%25" in segment else segment)):
        if _TEX.match(text) and (is_service or text.startswith("\\")):
            return text
    return ""


def _whole(text: str) -> str:
    text = unquote(text)
    for spelled, character in _SPELLINGS.items():
        text = text.replace(spelled, character)
    return _SETTINGS.sub("", text)
