"""What a URL may hold that must not be passed on.

Keys and links lose only what can be nothing but a secret, because they must still work. Reports and messages get passed
around, so they also hide what merely looks like one.
"""

import re
from collections.abc import Callable

# What follows the colon and is no port is a password, even with a /, ? or # that should have been escaped.
_RAW_PASSWORD = r"(?:[^/?#:@\[\s]{0,500}:[0-9]{0,500}+[^/?#@\s][^@\s]{0,500}@)?"
LOGIN = rf"{_RAW_PASSWORD}(?:[^/?#\\]*@)?"
"""The user and the password after a URL's two slashes, if there are any. A password may hold an @."""
_BARE_LOGIN = r"^[^\s/?#:@]+:[^\s/?#]*@"  # Some tables leave the scheme out.
_LOGIN_IN_A_URL = re.compile(rf"((?:^|:)//){LOGIN}")
_LOGIN_IN_TEXT = re.compile(rf"(?<=//){_RAW_PASSWORD}(?:[^\s/?#<>\"]*@(?=[\w\[]))?|{_BARE_LOGIN}(?=[\w\[])")

# Only names that can mean nothing else. Sites also number their pages with `key`, `code` and `token`.
SECRET_NAMES = (
    r"(?:access|auth)[_-]?token|api[_-]?key|client_secret|passw(?:or)?d|jsessionid|phpsessid|awsaccesskeyid"
    r"|x-(?:amz|goog)-(?:signature|credential|security-token)"
)

HIDDEN = "***"
_PARAMETER = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,80})=[^&;#\s<>\"')]+")
_INNER_NAME = re.compile(r"[?&;#]([\w.\[\]-]{1,80})=")
_MAX_NESTING = 3
_ESCAPED_SIGN = re.compile(r"%(?:25)*+(?:3[Dd]|40)")
_VALUE = re.compile(r"(?<==)[^&;#]+")
_SUSPECT_WORD = re.compile(r"token|secret|passw|signature|credential|sess|apikey|authoriz|jwt", re.IGNORECASE)
_SUSPECT_NAMES = {"key", "sig", "auth", "pass", "pw", "pwd", "sid", "code", "otp", "hmac", "ticket", "nonce"}
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# In a store's URI a key may begin with a slash, and a user without a password is Azure's container.
_PASSWORD_IN_A_MESSAGE = re.compile(r"(?<=://)[^\s/@:]*:[^\s@]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*[^\s'\":,;]")


def parameter_remover(names: str) -> Callable[[str], str]:
    """A function that takes the parameters whose names match this pattern out of a URL."""
    name = f"(?i:{names})="
    # `re` backtracks, so the pattern that can fail after the value is anchored. Some forums part their parameters
    # with semicolons, and what follows one may be all that tells their pages apart.
    steps = [
        (f"&(?:amp;)?{name}[^&;#]*", ""),
        (f";{name}[^&;#/?]*", ""),
        (rf"^([^?]*\?){name}[^&;#]*(?:&amp;|[&;])", r"\1"),
        (rf"\?{name}[^&;#]*", ""),
    ]
    has_any = re.compile(f"[?&;]{name}").search

    def without(parameters: re.Match[str]) -> str:
        rest = parameters[0]
        for pattern, replacement in steps:
            rest = re.sub(pattern, replacement, rest)
        return rest

    return lambda url: re.sub("(?s)[?;].*", without, url) if has_any(url) else url


without_secret_parameters = parameter_remover(SECRET_NAMES)


def for_a_link(url: str, depth: int = _MAX_NESTING) -> str:
    """Without secrets, also in its fragment and in a URL that is a parameter's value, as that of `next` is."""
    url = _without_secrets_in_fragment(without_credentials(url, False))
    if depth and "%" in url and _ESCAPED_SIGN.search(url):
        return _VALUE.sub(lambda it: _without_nested_secrets(it[0], depth - 1), url)
    return url


def _without_nested_secrets(value: str, depth: int) -> str:
    from urllib.parse import quote, unquote

    inner = unquote(value, errors="surrogateescape")
    if depth and "%" in inner and "=" not in inner and "/" not in inner:  # It was escaped twice.
        clean = _without_nested_secrets(inner, depth - 1)
    else:
        clean = for_a_link(inner, depth)
    return value if clean == inner else quote(clean, safe="+", errors="surrogateescape")


def _without_secrets_in_fragment(url: str) -> str:
    """OAuth's implicit flow writes its parameters after the `#`, with no `?` before the first."""
    address, _, fragment = url.partition("#")
    if "=" not in fragment:
        return url
    rest = without_secret_parameters(f"?{fragment}")[1:]
    return f"{address}#{rest}" if rest else address


def without_login(url: str, may_lack_scheme: bool = True) -> str:
    if "@" not in url:
        return url
    url = _LOGIN_IN_A_URL.sub(r"\1", url)
    return re.sub(_BARE_LOGIN, "", url) if may_lack_scheme else url


def without_credentials(url: str, may_lack_scheme: bool = True) -> str:
    return without_secret_parameters(without_login(url, may_lack_scheme))


def for_a_message(text: str) -> str:
    """Without the login and the query of any URI in the text. A store's query can be all that it takes to get in."""
    return _QUERY.sub(r"\1", _PASSWORD_IN_A_MESSAGE.sub("", text))


def for_a_report(text: str) -> str:
    """Without any login, and with the value of each parameter hidden that looks like a secret."""
    text = _LOGIN_IN_TEXT.sub("", text) if "@" in text else text
    return _PARAMETER.sub(_hidden, text) if "=" in text else text


def _hidden(parameter: re.Match[str]) -> str:
    name, _, value = parameter[0].partition("=")
    return f"{name}={HIDDEN}" if _is_suspect(name) or _holds_secret(value) else parameter[0]


def _holds_secret(value: str) -> bool:
    """A value may be a URL with secrets of its own, as that of `next` is on a login page."""
    from urllib.parse import unquote

    for _ in range(_MAX_NESTING):
        value = unquote(value)
    has_login = "@" in value and _LOGIN_IN_TEXT.sub("", value) != value
    return has_login or any(map(_is_suspect, _INNER_NAME.findall(value)))


def _is_suspect(name: str) -> bool:
    parts = {part.lower() for part in _NAME_PARTS.findall(name)}
    return bool(_SUSPECT_WORD.search(name)) or not _SUSPECT_NAMES.isdisjoint(parts) or name.lower().endswith("key")
