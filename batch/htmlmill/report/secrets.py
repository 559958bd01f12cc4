"""Reports get passed around, so they show no password, and no value of a query key that looks like a secret's."""

import re

HIDDEN = "***"
# A password may hold an @, so the user part runs to the last one before the path. Some tables leave the scheme out.
_USER_PART = re.compile(r"(?:(?<=//)[^\s/?#<>\"]*|^[^\s/?#:@]+:[^\s/?#]*)@(?=[\w\[])")
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,80})=[^&;#\s<>\"')]+")
_SECRET_WORD = re.compile(r"token|secret|passw|signature|credential|sess|apikey|authoriz|jwt", re.IGNORECASE)
_SECRET_NAMES = {"key", "sig", "auth", "pass", "pw", "pwd", "sid", "code", "otp", "hmac", "ticket", "nonce"}
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def without_secrets(text: str) -> str:
    return _PARAMETER.sub(_hide, _USER_PART.sub("", text)) if "@" in text or "=" in text else text


def _hide(parameter: re.Match[str]) -> str:
    name = parameter[1]
    parts = {part.lower() for part in _NAME_PARTS.findall(name)}
    is_secret = _SECRET_WORD.search(name) or not _SECRET_NAMES.isdisjoint(parts) or name.lower().endswith("key")
    return f"{name}={HIDDEN}" if is_secret else parameter[0]
