"""What a URL may hold that must not be passed on.

A parameter is judged by the words of its name. Keys and links must still work and tell pages apart, so they lose only
what can be nothing but a secret, and get a digest for what may be either. Reports and messages hide all that looks
like one.
"""

import re
from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from hashlib import blake2b

# What follows the colon and is no port is a password, even with a /, ? or # that should have been escaped.
_RAW_PASSWORD = r"(?:[^/?#:@\[\s]{0,500}:[0-9]{0,500}+[^/?#@\s][^@\s]{0,500}@)?"
LOGIN = rf"{_RAW_PASSWORD}(?:[^/?#\\]*@)?"
"""The user and the password after a URL's two slashes, if there are any. A password may hold an @."""
_BARE_LOGIN = r"^[^\s/?#:@]+:[^\s/?#]*@"  # Some tables leave the scheme out.
_LOGIN_IN_A_URL = re.compile(rf"((?:^|:)//){LOGIN}")
_LOGIN_IN_TEXT = re.compile(rf"(?<=//){_RAW_PASSWORD}(?:[^\s/?#<>\"]*@(?=[\w\[]))?|{_BARE_LOGIN}(?=[\w\[])")

# These match a name's words, in lower case and parted by spaces. The last word says what a value is: `token_type`
# is no token.
_CREDENTIALS = r"token|pass(?:word|wd|phrase|code)|pwd|secret|credentials?|signature|jwt|hmac|bearer"
_SECRET_NAME = re.compile(
    rf"""(?:.*(?:{_CREDENTIALS})|.*authorization|.*sess(?:ion)?\ ?(?:id|key)|asp\ ?sessionid\w*
      | .*(?:api|access|secret|auth|private|subscription|licen[sc]e|signing)\ ?key(?:\ ?id)?
      | .+\ (?:pass|pw|sig|auth)(?<!boarding\ pass)(?<!day\ pass)|cfid|oscsid|zenid)(?:\ (?:value|hash|confirm\w*))?""",
    re.VERBOSE,
)
_POSITION_NAME = re.compile(r".*(?:pag(?:e|ing|ination)|next|prev|continuation|resumption|cursor|skip) ?token")
_SWITCH_NAME = re.compile(r"(?:no|has|is|use|show|hide|forgot|lost|change|reset|require|with|by) ?pass\w*")
_DOUBTFUL_NAMES = {"token", "signature", "sig", "auth", "pass", "pw", "otp", "secret", "credential", "credentials"}
_COMMON_NAMES = {"key", "session", "sess", "sid", "ticket"}
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
MAY_HOLD_SECRETS = (
    r"(?i)//[^\s]*@|^[^\s/]*:[^\s/]*@|%(?:25)*(?:3d|40)|[?&;#][^=&;\s]*"
    r"(?:token|pass|pw|secret|credential|sig|jwt|hmac|bearer|auth|sess|key|sid|otp|ticket|cfid|zenid|%)[^=&;\s]*="
)
"""An RE2 pattern for Arrow, which matches at least every text that has a URL with a secret."""

_DIGEST = r"hidden-[0-9a-f]{16}"
_PLAIN_VALUE = re.compile(rf"\d{{0,5}}|[a-z]{{1,12}}|[A-Z]{{1,5}}|{_DIGEST}")
_RANDOM_VALUE = re.compile(rf"(?!{_DIGEST})(?=.*\d)(?=.*[a-zA-Z])(?:.*?[^\W_]{{16}}|[0-9a-fA-F-]{{36}})")
_LONGEST_NAME = 100

_NAME = re.compile(rf"(\?|&(?:amp;)?|;)([^?&;#=/]{{0,{_LONGEST_NAME}}})=")
_VALUE = re.compile(r"[^?&;#]*")
_WHOLE_VALUE = re.compile(r"[^&;#]*")
_VALUE_IN_A_PATH = re.compile(r"[^?&;#/]*")
_FIRST_SEPARATOR = re.compile(r"\A(?:&(?:amp;)?|;)")
_ESCAPED_SIGN = re.compile(r"%(?:25)*+(?:3[Dd]|40)")
_MAX_NESTING = 3
_URL_IN_TEXT = re.compile(r"""(?:\b[a-zA-Z][a-zA-Z+]{1,20}:)?//[^\s"<>\\]*[^\s"<>\\'.,;)\]]""")

HIDDEN = "***"
_PARAMETER_IN_TEXT = re.compile(r"(?<=[?&;#])([\w.\[\]%-]{1,80})=[^&;#\s<>\"')]+")
_INNER_NAME = re.compile(r"[?&;#]([\w.\[\]-]{1,80})=")
_SUSPECT_WORD = re.compile(r"token|secret|passw|signature|credential|sess|apikey|authoriz|jwt", re.IGNORECASE)
_SUSPECT_NAMES = {"key", "sig", "auth", "pass", "pw", "pwd", "sid", "code", "otp", "hmac", "ticket", "nonce"}
# In a store's URI a key may begin with a slash, and a user without a password is Azure's container.
_PASSWORD_IN_A_MESSAGE = re.compile(r"(?<=://)[^\s/@:]*:[^\s@]*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*[^\s'\":,;]")


class _Name(Enum):
    HARMLESS = 0
    COMMON = 1
    """Most sites number or name things with it, as in `session=2`. Only a random value may be a secret."""
    DOUBTFUL = 2
    """Any value may be a secret but a small number or a plain word, as in `token=BTC`."""
    SECRET = 3


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> _Name:
    if "%" in name:
        from urllib.parse import unquote

        name = unquote(name)
    words = " ".join(_WORDS.findall(name)).lower()
    if words in _DOUBTFUL_NAMES or _SWITCH_NAME.fullmatch(words):
        return _Name.DOUBTFUL
    if words in _COMMON_NAMES:
        return _Name.COMMON
    return _Name.SECRET if _SECRET_NAME.fullmatch(words) and not _POSITION_NAME.fullmatch(words) else _Name.HARMLESS


def may_name_a_secret(name: str) -> bool:
    return _kind_of(name) is not _Name.HARMLESS


def edit_parameters(url: str, edit: Callable[[str, str], str | None]) -> str:
    """A URL with its parameters edited.

    `edit` takes each parameter's name and value, and gives its new value, or None to take the parameter out.
    Semicolons part parameters too. Some forums use them, and what follows one may be all that tells their pages apart.
    """
    query, semicolon = url.find("?"), url.find(";")
    start = min((place for place in (query, semicolon) if place >= 0), default=len(url))
    before_query, rest, done = "", "", 0
    has_lost_question_mark = False
    for match in _NAME.finditer(url, start):
        if match.start() < done:
            continue
        separator, name = match.groups()
        value = _match(_VALUE_IN_A_PATH if separator == ";" else _VALUE, url, match.end())
        if (new := edit(name, value)) == value:
            continue
        rest += url[done : match.start()] + ("" if new is None else match[0] + new)
        is_cut_short = new is None and separator != ";"  # A password may hold a question mark.
        done = match.end() + len(_match(_WHOLE_VALUE, url, match.end()) if is_cut_short else value)
        if new is None and match.start() == query:
            before_query, rest, has_lost_question_mark = rest, "", True
    rest += url[done:]
    return before_query + (_FIRST_SEPARATOR.sub("?", rest) if has_lost_question_mark else rest)


def _match(pattern: re.Pattern[str], text: str, start: int) -> str:
    return match[0] if (match := pattern.match(text, start)) else ""


def without_secret_parameters(url: str, depth: int = _MAX_NESTING) -> str:
    """A URL with its secret parameters removed or hashed, also in a URL that is a parameter's value, as of `next`."""
    if "=" not in url:
        return url
    is_signed_for_azure = "sv=" in url

    def edit(name: str, value: str) -> str | None:
        kind = _kind_of(name)
        if kind is _Name.SECRET or (name == "sig" and is_signed_for_azure):
            return None
        is_random = kind is not _Name.HARMLESS and _RANDOM_VALUE.match(value[:200])
        if is_random and name.lower() in ("sig", "signature"):  # It follows from the other parameters.
            return None
        if is_random or (kind is _Name.DOUBTFUL and not _PLAIN_VALUE.fullmatch(value)):
            return f"hidden-{blake2b(value.encode(errors='replace'), digest_size=8).hexdigest()}"
        return _without_nested_secrets(value, depth - 1) if depth and _ESCAPED_SIGN.search(value) else value

    return edit_parameters(url, edit)


def _without_nested_secrets(value: str, depth: int) -> str:
    from urllib.parse import quote, unquote

    inner = unquote(value, errors="surrogateescape")
    if depth and "%" in inner and "=" not in inner and "/" not in inner:  # It was escaped twice.
        clean = _without_nested_secrets(inner, depth - 1)
    else:
        clean = without_secrets(inner, depth=depth)
    return value if clean == inner else quote(clean, safe="+", errors="surrogateescape")


def without_login(url: str, may_lack_scheme: bool = True) -> str:
    if "@" not in url:
        return url
    url = _LOGIN_IN_A_URL.sub(r"\1", url)
    return re.sub(_BARE_LOGIN, "", url) if may_lack_scheme else url


def without_secrets(url: str, may_lack_scheme: bool = False, depth: int = _MAX_NESTING) -> str:
    """A URL without its login and secret parameters. OAuth's implicit flow writes those after the `#`, with no `?`."""
    address, mark, fragment = without_login(url, may_lack_scheme).partition("#")
    address = without_secret_parameters(address, depth)
    if "=" not in fragment:
        return f"{address}{mark}{fragment}"
    if "?" in fragment:
        return f"{address}#{without_secret_parameters(fragment, depth)}"
    fragment = without_secret_parameters(f"?{fragment}", depth)[1:]
    return f"{address}#{fragment}" if fragment else address


def with_clean_urls(text: str) -> str:
    """A text, such as JSON or Markdown, in which no URL has a secret."""
    return _URL_IN_TEXT.sub(lambda url: without_secrets(url[0]), text)


def for_a_message(text: str) -> str:
    """A text without the login and the query of any URI in it. A store's query can be all that it takes to get in."""
    return _QUERY.sub(r"\1", _PASSWORD_IN_A_MESSAGE.sub("", text))


def for_a_report(text: str) -> str:
    """A text without any login, and with the value of each parameter hidden that looks like a secret."""
    text = _LOGIN_IN_TEXT.sub("", text) if "@" in text else text
    return _PARAMETER_IN_TEXT.sub(_hidden, text) if "=" in text else text


def _hidden(parameter: re.Match[str]) -> str:
    name, _, value = parameter[0].partition("=")
    return f"{name}={HIDDEN}" if _is_suspect(name) or _holds_secret(value) else parameter[0]


def _holds_secret(value: str) -> bool:
    """Whether a parameter's value is a URL with secrets of its own, as that of `next` may be on a login page."""
    from urllib.parse import unquote

    for _ in range(_MAX_NESTING):
        value = unquote(value)
    has_login = "@" in value and _LOGIN_IN_TEXT.sub("", value) != value
    return has_login or any(map(_is_suspect, _INNER_NAME.findall(value)))


def _is_suspect(name: str) -> bool:
    words = {word.lower() for word in _WORDS.findall(name)}
    has_suspect_word = bool(_SUSPECT_WORD.search(name)) or not _SUSPECT_NAMES.isdisjoint(words)
    return has_suspect_word or may_name_a_secret(name) or name.lower().endswith("key")
