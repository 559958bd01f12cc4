"""The URLs that --base-url gives files, from their paths."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from htmlmill.errors import UsageError
from htmlmill.sources.folders import host_of, mirror_host
from htmlmill.sources.html import is_named_mhtml
from htmlmill.sources.opt_outs import rule_file
from htmlmill.sources.types import Source
from htmlmill.urls.hosts import unicode_host

_PORT = re.compile(r"[:+_](\d{2,5})$")  # As wget spells it on Unix and on Windows, and as HTTrack does.
_QUERY = re.compile(r"\?|@(?=[\w.\[\]-]+=)")
_COMPRESSED = re.compile(r"(?<=\.htm)(l?)\.(?:gz|gzip|zst|zstd|bz2|xz|lz4)$", re.IGNORECASE)
# wget decodes a URL's escapes, and then escapes what a file's name cannot hold. Any other % stands for itself.
_OWN_PERCENT = re.compile(r"%(?![0189A-F][0-9A-F]|2[2AF]|3[ACEF]|5C|7[CF])")
_IN_A_PATH = "/%!$&'()*+,;=:@"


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
        return start + _encoded(name) + "".join(f"?{_encoded(it, '?[]')}" for it in query)


def rule_file_url(path: str, url: str) -> str:
    """A file's URL, if it is a site's tdmrep.json or robots.txt. Without a `url`, its folder must name a host."""
    if not (name := rule_file(path)):
        return ""
    root = posixpath.basename(path.removesuffix(name))
    url = url or (f"https://{_authority(root)}{name}" if host_of(root) else "")
    return url if urlsplit(url).path == name else ""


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
                return f"{base.scheme}://{_authority(names[at])}/{_path(names[at + 1 :])}"
        return ""
    roots = [at for at in range(max(depth - 1, 0), len(names) + 1) if "/".join(names[:at]) in site.mirrors]
    for at in roots:
        authority = _authority(names[at]) if at < len(names) else ""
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


def _authority(folder: str) -> str:
    return _PORT.sub(r":\1", folder.lower())


def _path(names: list[str]) -> str:
    return "".join(f"{_encoded(name)}/" for name in names)


def _encoded(text: str, also_safe: str = "") -> str:
    return quote(_OWN_PERCENT.sub("%25", text), _IN_A_PATH + also_safe, errors="surrogateescape")


def assign_urls(sources: Collection[Source], folders: Collection[str], base: str) -> None:
    """`folders` are those that the inputs name. A file belongs to the outermost one above it.

    Page files that are named count as their common folder, so that `site/*` in a shell gives what `site` does.
    """
    named = {tuple(it.location.split("/")[:-1]) for it in sources if it.is_page_file and not it.walked}
    common = takewhile(lambda names: len(set(names)) == 1, zip(*named, strict=False))
    tops = {*folders, "/".join(names[0] for names in common)} - {""}
    by_folder, by_top = defaultdict[str, list[Source]](list), defaultdict[str, list[Source]](list)
    for source in sources:
        if source.is_page_file or source.kind == "archive":  # A table's rows have URLs of their own, or none.
            by_folder[source.location.rpartition("/")[0]].append(source)
    for folder, its in by_folder.items():
        above = [folder[:at] for at, letter in enumerate(f"{folder}/") if letter == "/" and folder[:at] in tops]
        by_top[above[0] if above else folder] += its
    sites = [find_site(base, top, (it.location for it in its)) for top, its in by_top.items()]
    mirrors, is_from_root = frozenset().union(*(it.mirrors for it in sites)), any(it.is_from_root for it in sites)
    for top, its in by_top.items():
        site = sites[0]._replace(top=top, mirrors=mirrors, is_from_root=is_from_root)
        for source in its:
            source.url, source.top = site.url_of(source.location), top
    pages = [it for it in sources if it.is_page_file and not it.doubtful and not is_named_mhtml(it.location)]
    if pages and base.endswith("://") and not any(it.url for it in pages):
        raise UsageError(f"base_url: no folder above {pages[0].location} is named like a host; give {base}example.org/")
