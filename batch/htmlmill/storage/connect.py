"""From a URI to its store, and to the location in it."""

import re
from contextlib import suppress
from importlib import import_module

from htmlmill.errors import UsageError
from htmlmill.storage.remote import Remote
from htmlmill.storage.uri import Uri

# The stores that can take an output, with their modules. Arrow reads from any other that it knows.
_WRITABLE = {"s3": "s3", "abfs": "azure", "abfss": "azure", "gs": "arrow", "gcs": "arrow"}
_FROM_WILDCARD = re.compile(r"/+[^/]*[*[].*", re.S)


def connect(spelling: str, is_output: bool) -> tuple[Remote, str]:
    uri = Uri.parse(spelling)
    if is_output and uri.scheme not in _WRITABLE:
        advice = "use s3://, gs://, abfs:// or a path, or copy a finished output there"
        raise UsageError(f"htmlmill cannot commit an output to {uri.scheme}://; {advice}")
    storage, path = _open(uri)
    typed, tidy = (storage.prefix + spelling.rstrip("/") for spelling in (path, re.sub("/+", "/", path)))
    if typed == tidy or is_output:
        return storage, tidy
    # Two slashes may be part of a key, but more often they come from joining `$PREFIX/` and `/name`.
    start = storage.prefix + _FROM_WILDCARD.sub("", path).rstrip("/")
    with suppress(OSError):  # Listing the input will report it.
        if storage.stat(typed):
            return storage, typed
        if start != typed and storage.stat(start):
            return storage, start + re.sub("/+", "/", typed.removeprefix(start))
    return storage, tidy


def check_servers(inputs: list[str]) -> None:
    servers: dict[str, str] = {}
    for storage, _ in map(_open, map(Uri.parse, inputs)):
        if servers.setdefault(storage.prefix, storage.endpoint) != storage.endpoint:
            raise UsageError(f"the inputs name {storage.prefix} on two servers; give each its own run and output")


def _open(uri: Uri) -> tuple[Remote, str]:
    if uri.scheme in ("http", "https"):
        address = f"{uri.scheme}://{uri.host}{uri.path}"
        raise UsageError(f"{address}: htmlmill does not fetch pages; save them first, for example with wget")
    opened: tuple[Remote, str] = import_module(f"htmlmill.storage.{_WRITABLE.get(uri.scheme, 'arrow')}").open_store(uri)
    return opened
