"""A mirror's paths as hosts and URLs."""

import posixpath
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from htmlmill.urls.hosts import unicode_host

_HOST = re.compile(r"((?:[\w-]+\.)+([^\W\d_]{2,}|xn--[a-z0-9-]+)|\d{1,3}(?:\.\d{1,3}){3})\.?(?:[:+_]\d{2,5})?")
_COMMON_TLD = re.compile(r"[a-z]{2}|com|org|net|edu|gov|mil|int|info|biz|dev|app|xn--.*")
# Endings that make a folder's name a file's name, such as `index.php/` in a wiki or `pages.old/`.
_NOT_TLD = re.compile(r"[sx]?html?|php|aspx?|jsp|cgi|js|css|old|new|bak|orig|tmp|git|zip|tar|gz|warc|parquet|files")
_PORT = re.compile(r"[:+_](\d{2,5})$")  # As wget spells it on Unix and on Windows, and as HTTrack does.
_QUERY = re.compile(r"\?|@(?=[\w.\[\]-]+=)")
_COMPRESSED = re.compile(r"(?<=\.htm)(l?)\.(?:gz|gzip|zst|zstd|bz2|xz|lz4)$", re.IGNORECASE)
# wget decodes a URL's escapes, and then escapes what a file's name cannot hold. Any other % stands for itself.
_OWN_PERCENT = re.compile(r"%(?![0189A-F][0-9A-F]|2[2AF]|3[ACEF]|5C|7[CF])")
_IN_A_PATH = "/%!$&'()*+,;=:@"


def host_of(folder: str) -> str | None:
    match = _HOST.fullmatch(folder.lower())
    return match[1] if match and not _NOT_TLD.fullmatch(match[2] or "") and not folder.endswith("_files") else None


@lru_cache(maxsize=1024)
def mirror_host(folders: str) -> str | None:
    """The outermost folder named like a host. A usual ending wins, so that `my.crawl/example.com` finds the site."""
    hosts = list(filter(None, map(host_of, folders.split("/"))))
    return min(hosts, key=lambda host: not _COMMON_TLD.fullmatch(host.rpartition(".")[2]), default=None)


def mirror_address(folders: str, name: str) -> str | None:
    """A file's host and path, as in `example.org/docs/a.html`. Only the user can say that this is its URL."""
    start = _folder_address(folders)
    return start and start + name


@lru_cache(maxsize=1024)
def _folder_address(folders: str) -> str | None:
    if not (host := mirror_host(folders)):
        return None
    names = folders.split("/")
    return f"{host}/{_path(names[list(map(host_of, names)).index(host) + 1 :])}"


class Site(NamedTuple):
    base: str
    top: str
    """The input folder."""
    mirrors: frozenset[str] = frozenset()
    """The folders that hold one named for the base's host."""
    is_from_root: bool = False
    """The host's folder has the base's own path in it, as it does unless the crawler was told to cut that off."""

    def url_of(self, path: str) -> str:
        """Empty for a file of a mirror that lies in no host's folder."""
        folder, _, name = posixpath.normpath(f"/{path}").rpartition("/")
        if not (start := _folder_url(self, folder)):
            return ""
        name, *query = _QUERY.split(_COMPRESSED.sub(r"\1", name), maxsplit=1)
        return start + _encoded(name) + "".join(f"?{_encoded(text, '?[]')}" for text in query)


def find_site(base: str, top: str, paths: Iterable[str]) -> Site:
    """Host folders count from the input folder down. One above it, as in /var/www, need not be the site's root."""
    own, depth = _bare_host(urlsplit(base).hostname or ""), len(_names(top))
    mirrors, is_from_root = set(), False
    for names in map(_names, {path.rpartition("/")[0] for path in paths}):
        found = (at for at in range(max(depth - 1, 0), len(names)) if _bare_host(_PORT.sub("", names[at])) == own)
        if (at := next(found, None)) is not None:
            mirrors.add("/".join(names[:at]))
            is_from_root |= f"/{_path(names[at + 1 :])}".startswith(urlsplit(base).path)
    return Site(base, top, frozenset(mirrors), is_from_root)


@lru_cache(maxsize=1024)
def _folder_url(site: Site, folder: str) -> str:
    base, names, depth = urlsplit(site.base), _names(folder), len(_names(site.top))
    if not base.netloc:
        # Nothing else can be meant, so a host's folder may lie above the input as well.
        for first in (max(depth - 1, 0), 0):
            if host := mirror_host("/".join(names[first:])):
                at = next(at for at in range(first, len(names)) if host_of(names[at]) == host)
                return f"{base.scheme}://{authority_of(names[at])}/{_path(names[at + 1 :])}"
        return ""
    roots = [at for at in range(max(depth - 1, 0), len(names) + 1) if "/".join(names[:at]) in site.mirrors]
    for at in roots:
        authority = authority_of(names[at]) if at < len(names) else ""
        path = _path(names[at + 1 :])
        if unicode_host(authority) in map(unicode_host, (base.netloc.lower(), base.hostname or "")):
            return f"{base.scheme}://{base.netloc}/{path}" if site.is_from_root else site.base + path
        if host_of(authority) or _PORT.sub("", authority) == base.hostname:
            return f"{base.scheme}://{authority}/{path}"
    return "" if any(at >= depth for at in roots) else site.base + _path(names[depth:])


def _names(folder: str) -> list[str]:
    return list(filter(None, posixpath.normpath(f"/{folder}").split("/")))


def _bare_host(host: str) -> str:
    return unicode_host(host.lower()).removeprefix("www.")


def authority_of(folder: str) -> str:
    return _PORT.sub(r":\1", folder.lower())


def _path(names: list[str]) -> str:
    return "".join(f"{_encoded(name)}/" for name in names)


def _encoded(text: str, also_safe: str = "") -> str:
    return quote(_OWN_PERCENT.sub("%25", text), _IN_A_PATH + also_safe, errors="surrogateescape")
