"""Where files live: on this machine, or behind a URI. A location is an absolute path, or a URI with no credentials."""

import os
import re
from urllib.parse import unquote

from htmlmill.errors import UsageError
from htmlmill.storage.base import Entry, Storage, Unreachable
from htmlmill.storage.local import Local

__all__ = ["Entry", "Local", "Storage", "Unreachable", "cause", "check_distinct", "locate", "real_location"]

_REMOTE = re.compile(r"(?!file://)[A-Za-z][A-Za-z0-9+.-]+://")


def locate(spelling: str, is_output: bool = False) -> tuple[Storage, str]:
    """The storage and the location that a path or a URI names, however it is spelled."""
    if spelling.startswith("file://"):
        host, slash, path = spelling.removeprefix("file://").partition("/")
        if host not in ("", "localhost") or not slash:
            raise UsageError(f"{spelling} has no absolute path; write file:///path or a plain path")
        spelling = unquote(slash + path)
    elif _REMOTE.match(spelling):
        from htmlmill.storage.connect import connect

        return connect(spelling, is_output)
    path = os.path.expanduser(spelling)
    if os.path.isdir(path):
        return Local(), os.path.realpath(path)
    # A link to a file keeps its own name: what it points to may be a blob whose name says nothing.
    folder, name = os.path.split(path.rstrip("/"))
    return Local(), os.path.normpath(os.path.join(os.path.realpath(folder), name))


def real_location(location: str) -> str:
    """A location with its symbolic links resolved. A URI has none."""
    return os.path.realpath(location) if location.startswith("/") else location


def check_distinct(spellings: list[str]) -> None:
    """Refuses URIs for one bucket on two servers. A location names no server, so their files could be taken for one."""
    if uris := list(filter(_REMOTE.match, spellings)):
        from htmlmill.storage.connect import check_servers

        check_servers(uris)


def cause(error: BaseException) -> str:
    """An error's reason on one line, without the path that its reporter names anyway."""
    words = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return " ".join(words.split())[:300]
