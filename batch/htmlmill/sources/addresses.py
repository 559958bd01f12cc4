"""Gives files their URLs."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from itertools import takewhile
from urllib.parse import urlsplit

from htmlmill.errors import UsageError
from htmlmill.sources.html import is_named_mhtml
from htmlmill.sources.opt_outs import rule_file
from htmlmill.sources.types import Source
from htmlmill.urls.mirrors import authority_of, find_site, host_of


def assign_urls(sources: Collection[Source], folders: Collection[str], base: str) -> None:
    """Sets `url` and `top` on each page file and archive, from the base URL and its path.

    `folders` are those that the inputs name. A file belongs to the outermost one above it. Page files that are named
    count as their common folder, so that `site/*` in a shell gives what `site` does.
    """
    named = {tuple(source.location.split("/")[:-1]) for source in sources if source.is_page_file and not source.walked}
    common = takewhile(lambda names: len(set(names)) == 1, zip(*named, strict=False))
    tops = {*folders, "/".join(names[0] for names in common)} - {""}
    by_folder, by_top = defaultdict[str, list[Source]](list), defaultdict[str, list[Source]](list)
    for source in sources:
        if source.is_page_file or source.kind == "archive":  # A table's rows have URLs of their own, or none.
            by_folder[source.location.rpartition("/")[0]].append(source)
    for folder, own in by_folder.items():
        above = [folder[:at] for at, letter in enumerate(f"{folder}/") if letter == "/" and folder[:at] in tops]
        by_top[above[0] if above else folder] += own
    sites = [find_site(base, top, (source.location for source in own)) for top, own in by_top.items()]
    mirrors = frozenset().union(*(site.mirrors for site in sites))
    is_from_root = any(site.is_from_root for site in sites)
    for top, own in by_top.items():
        site = sites[0]._replace(top=top, mirrors=mirrors, is_from_root=is_from_root)
        for source in own:
            source.url, source.top = site.url_of(source.location), top
    pages = [
        source
        for source in sources
        if source.is_page_file and not source.doubtful and not is_named_mhtml(source.location)
    ]
    if pages and base.endswith("://") and not any(page.url for page in pages):
        raise UsageError(f"base_url: no folder above {pages[0].location} is named like a host; give {base}example.org/")


def rule_file_url(path: str, url: str) -> str:
    """A file's URL, if it is a site's tdmrep.json or robots.txt. Without a `url`, its folder must name a host."""
    if not (name := rule_file(path)):
        return ""
    root = posixpath.basename(path.removesuffix(name))
    url = url or (f"https://{authority_of(root)}{name}" if host_of(root) else "")
    return url if urlsplit(url).path == name else ""
