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
    rf"""(?:.*(?:{_CREDENTIALS})|.*authorization|.*sess(?:ion)?\ ?key|asp\ ?sessionid\w*
      | .*(?:api|access|secret|auth|private|subscription|licen[sc]e|signing)\ ?key(?:\ ?id)?
      | .+\ (?:pass|pw|sig|auth)(?<!boarding\ pass)(?<!day\ pass)
      | cfid|os\ ?csid|zenid|saml\ ?(?:request|response)|oob\ code|.*protection\ bypass|hdn(?:ts|ea)
    )(?:\ (?:value|hash|confirm\w*))?""",
    re.VERBOSE,
)
_SESSION_NAME = re.compile(r".*sess(?:ion)? ?id")
# Such a token opens one thing, and may be all that names it.
_SHARED_THING = re.compile(
    r"(?:share|sharing|invite|invitation|preview|view|link|download|doc|document|file|item|album|video|form) ?token"
)
_POSITION_NAME = re.compile(r".*(?:pag(?:e|ing|ination)|next|prev|continuation|resumption|cursor|skip) ?token")
_SWITCH_NAME = re.compile(r"(?:no|has|is|use|show|hide|forgot|lost|change|reset|require|with|by) ?pass\w*")
_DOUBTFUL_NAMES = {"token", "signature", "sig", "auth", "credential", "credentials"}
_SHORT_PASSWORD_NAMES = {"pass", "pw", "otp", "secret"}
_COMMON_NAMES = {"key", "rlkey", "session", "sess", "sid", "s", "ticket"}
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
MAY_HOLD_SECRETS = (
    r"(?i)//[^\s]*@|^[^\s/]*:[^\s/]*@|%(?:25)*(?:3d|40)|[?&;#][^=&;\s]*"
    r"(?:token|pass|pw|secret|credential|sig|jwt|hmac|bearer|auth|sess|key|sid|otp|ticket|cfid|zenid|%|code|saml|hdn)"
    r"[^=&;\s]*=|[?&;]s=[^&;\s]{16}|\.eyJ|/\([A-Z]\("
)
"""An RE2 pattern for Arrow, which matches at least every text that has a URL with a secret."""
SIGNS_OF_SECRETS = ("@", "%", "=", ".eyJ", "/(")
"""Each such text has one of these, which are faster to find."""

_DIGEST = r"hidden-[0-9a-f]{16}"
_PLAIN_VALUE = re.compile(rf"\d{{0,5}}|[a-z]{{1,12}}|[A-Z]{{1,5}}|{_DIGEST}")
_SMALL_NUMBER = re.compile(r"\d{1,5}")
_NO_PASSWORD = re.compile(rf".{{0,3}}|true|false|{_DIGEST}")
_WEB_TOKEN = re.compile(r"eyJ[\w-]{5,500}+\.eyJ[\w-]++\.[\w-]*+")  # A JWT shows what it is, wherever it stands.
_SESSION_IN_A_PATH = re.compile(r"/\((?:[A-Z]\([\w-]++\))++\)(?=/)")  # ASP.NET's, for browsers without cookies.
_RANDOM_VALUE = re.compile(rf"(?!{_DIGEST})(?=.*\d)(?=.*[a-zA-Z])(?:.*?[^\W_]{{16}}|[0-9a-fA-F-]{{36}})")
_LONGEST_NAME = 100

_NAME = re.compile(rf"(\?|&(?:amp;)?|;)([^?&;#=/]{{0,{_LONGEST_NAME}}})=")
_VALUE = re.compile(r"[^?&;#]*")
_WHOLE_VALUE = re.compile(r"[^&;#]*")
_VALUE_IN_A_PATH = re.compile(r"[^?&;#/]*")
_FIRST_SEPARATOR = re.compile(r"\A(?:&(?:amp;)?|;)")
_ESCAPED_SIGN = re.compile(r"%(?:25)*+(?:3[Dd]|40)")
_MAX_NESTING = 3
# Of a relative URL, only the query can have a secret.
_URL_IN_TEXT = re.compile(
    r"""(?:(?:\b[a-zA-Z][a-zA-Z+]{1,20}:)?//|\?(?=[\w%.\[\]-]{1,100}=))[^\s"<>\\]*[^\s"<>\\'.,;)\]]"""
)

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
    LIKELY = 3
    """Any value may be a secret that is longer than that of a switch, as in `pass=1`."""
    SESSION = 4
    """Any value is a secret but a small number, which a conference gives to its sessions."""
    SECRET = 5


@lru_cache(maxsize=4096)
def _kind_of(name: str) -> _Name:
    if "%" in name:
        from urllib.parse import unquote

        name = unquote(name)
    words = " ".join(_WORDS.findall(name)).lower()
    if words in _DOUBTFUL_NAMES or _SWITCH_NAME.fullmatch(words) or _SHARED_THING.fullmatch(words):
        return _Name.DOUBTFUL
    if words in _SHORT_PASSWORD_NAMES:
        return _Name.LIKELY
    if _SESSION_NAME.fullmatch(words):
        return _Name.SESSION
    if words in _COMMON_NAMES:
        return _Name.COMMON
    return _Name.SECRET if _SECRET_NAME.fullmatch(words) and not _POSITION_NAME.fullmatch(words) else _Name.HARMLESS


def may_name_a_secret(name: str) -> bool:
    return _kind_of(name) is not _Name.HARMLESS and name != "s"  # That is more often a search than vBulletin's session.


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
    if ".eyJ" in url:
        url = _WEB_TOKEN.sub(lambda token: _digest(token[0]), url)
    if "/(" in url:
        url = _SESSION_IN_A_PATH.sub("", url)
    if "=" not in url:
        return url
    is_signed_for_azure, is_from_oauth = "sv=" in url, "state=" in url

    def edit(name: str, value: str) -> str | None:
        kind = _Name.COMMON if name == "code" and is_from_oauth else _kind_of(name)
        if kind is _Name.SECRET or (name == "sig" and is_signed_for_azure):
            return None
        if kind is _Name.SESSION:
            return value if _SMALL_NUMBER.fullmatch(value) else None
        is_random = kind is not _Name.HARMLESS and _RANDOM_VALUE.match(value[:200])
        if is_random and name.lower() in ("sig", "signature"):  # It follows from the other parameters.
            return None
        harmless_values = {_Name.DOUBTFUL: _PLAIN_VALUE, _Name.LIKELY: _NO_PASSWORD}.get(kind)
        if is_random or (harmless_values and not harmless_values.fullmatch(value)):
            return _digest(value)
        return _without_nested_secrets(value, depth - 1) if depth and _ESCAPED_SIGN.search(value) else value

    return edit_parameters(url, edit)


def _digest(value: str) -> str:
    return f"hidden-{blake2b(value.encode(errors='replace'), digest_size=8).hexdigest()}"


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
