"""Reports get passed around, so they show no password, and no value of a query key that looks like a secret's."""

import re
from urllib.parse import unquote

HIDDEN = "***"
# A password may hold an @, so the user part runs to the last one before the path. Some tables leave the scheme out.
_USER_PART = re.compile(r"(?:(?<=//)[^\s/?#<>\"]*|^[^\s/?#:@]+:[^\s/?#]*)@(?=[\w\[])")
# What follows the colon and is no port is a password, even with a /, ? or # that should have been escaped.
_RAW_PASSWORD = re.compile(r"(?<=//)[^\s/?#:@\[]{0,200}:[0-9]{0,200}[^\s0-9/?#@][^\s@]{0,200}@")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,80})=[^&;#\s<>\"')]+")
_INNER_NAME = re.compile(r"[?&;#]([\w.\[\]-]{1,80})=")
_MAX_NESTING = 3
_SECRET_WORD = re.compile(r"token|secret|passw|signature|credential|sess|apikey|authoriz|jwt", re.IGNORECASE)
_SECRET_NAMES = {"key", "sig", "auth", "pass", "pw", "pwd", "sid", "code", "otp", "hmac", "ticket", "nonce"}
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def without_secrets(text: str) -> str:
    if "@" in text:
        text = _USER_PART.sub("", _RAW_PASSWORD.sub("", text))
    return _PARAMETER.sub(_hide, text) if "=" in text else text


def _hide(parameter: re.Match[str]) -> str:
    name, _, value = parameter[0].partition("=")
    return f"{name}={HIDDEN}" if _is_secret(name) or _holds_secret(value) else parameter[0]


def _holds_secret(value: str) -> bool:
    """A value may be a URL with secrets of its own, as that of `next` is on a login page."""
    for _ in range(_MAX_NESTING):
        value = unquote(value)
    if "@" in value and (_USER_PART.search(value) or _RAW_PASSWORD.search(value)):
        return True
    return any(_is_secret(name) for name in _INNER_NAME.findall(value))


def _is_secret(name: str) -> bool:
    parts = {part.lower() for part in _NAME_PARTS.findall(name)}
    return bool(_SECRET_WORD.search(name)) or not _SECRET_NAMES.isdisjoint(parts) or name.lower().endswith("key")
