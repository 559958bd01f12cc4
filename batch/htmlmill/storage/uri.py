"""The parts of a store's URI, and which of them no message may show."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote

from htmlmill.errors import UsageError
from htmlmill.values import suggestion

# A secret key may hold a slash, so the user part ends at the @. A port number does not start one; but S3 has no ports,
# and an Azure key is known by its length.
_URI = re.compile(
    r"(?P<scheme>(?P<s3>[sS]3)|[^:]+)://"
    r"(?:(?P<user>[^/@:]*)(?::(?P<password>[A-Za-z0-9+/]{86}==|(?(s3)|(?!\d+/))[^@]*))?@)?"
    r"(?P<host>[^/?]*)(?P<path>[^?]*)\??(?P<query>.*)",
    re.S,
)
_SECRET_SETTING = re.compile("key|secret|token|password|sig|endpoint|authority", re.I)


@dataclass(frozen=True)
class Uri:
    scheme: str
    host: str
    path: str
    """As typed, as cloud command-line tools take it: it may hold spaces, # and %."""
    user: str = field(repr=False)
    password: str = field(repr=False)
    query: str = field(repr=False)

    @classmethod
    def parse(cls, spelling: str) -> "Uri":
        parts = _URI.fullmatch(spelling)
        assert parts
        user, password = unquote(parts["user"] or ""), unquote(parts["password"] or "")
        return cls(parts["scheme"].lower(), parts["host"], parts["path"], user, password, parts["query"])

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(self.query))

    @property
    def secrets(self) -> tuple[str, ...]:
        hidden = [value for name, value in self.settings.items() if _SECRET_SETTING.search(name)]
        hidden += [value.partition(":")[0] for value in hidden if re.fullmatch(r".+:\d+", value)]  # A server's name.
        return (self.user, self.password, *hidden) if self.password else tuple(hidden)

    def check_settings(self, known: Collection[str]) -> None:
        for name in self.settings.keys() - set(known):
            raise UsageError(f"unknown setting {name!r} in a URI for {self.scheme}{suggestion(name, known)}")

    def is_set(self, name: str, default: bool) -> bool:
        value = self.settings.get(name, str(default)).lower()
        if value not in ("true", "1", "false", "0"):
            raise UsageError(f"{name} in a URI must be true or false")
        return value in ("true", "1")


def scrub(message: object, secrets: Iterable[str]) -> str:
    text = str(message)
    spellings = {spelling for secret in secrets if secret for spelling in (secret, quote(secret, safe=""))}
    for secret in sorted(spellings, key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
