"""What the folders in a source's name say: a mirror's host, Hive partitions, and the parts of a saved page."""

import re
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote

_HOST = re.compile(r"((?:[\w-]+\.)+([^\W\d_]{2,}|xn--[a-z0-9-]+)|\d{1,3}(?:\.\d{1,3}){3})\.?(?:[:+_]\d{2,5})?")
_COMMON_TLD = re.compile(r"[a-z]{2}|com|org|net|edu|gov|mil|int|info|biz|dev|app|xn--.*")
# Endings that make a folder's name a file's name, such as `index.php/` in a wiki or `pages.old/`.
_NOT_TLD = re.compile(r"[sx]?html?|php|aspx?|jsp|cgi|js|css|old|new|bak|orig|tmp|git|zip|tar|gz|warc|parquet|files")
# The word for "files" in the browser's or in Windows' language.
_SAVED_PARTS = re.compile(
    r"[_.-](?:files|Dateien|fichiers|archivos|arquivos|ficheiros|fitxers|file|bestanden|filer|tiedostot|pliki|soubory"
    r"|elemei|datoteke|dosyalar|failid|fails|bylos)(?=/|$)"
)
_PARTITION = re.compile(r"([^\W\d][\w.-]*)=([^/]*)")


def host_of(folder: str) -> str | None:
    match = _HOST.fullmatch(folder.lower())
    return match[1] if match and not _NOT_TLD.fullmatch(match[2] or "") and not folder.endswith("_files") else None


@lru_cache(maxsize=1024)
def mirror_host(folders: str) -> str | None:
    """The outermost folder named like a host. A usual ending wins, so that `my.crawl/example.com` finds the site."""
    hosts = list(filter(None, map(host_of, folders.split("/"))))
    return min(hosts, key=lambda host: not _COMMON_TLD.fullmatch(host.rpartition(".")[2]), default=None)


def is_partition(folder: str) -> bool:
    return bool(_PARTITION.fullmatch(folder))


def partitions(name: str) -> dict[str, str | int | None]:
    matches = filter(None, map(_PARTITION.fullmatch, name.split("/")[:-1]))
    return {match[1]: _partition_value(unquote(match[2])) for match in matches}


def _partition_value(text: str) -> str | int | None:
    if text == "__HIVE_DEFAULT_PARTITION__":
        return None
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,17}", text) else text  # `007` would lose its zeros.


def is_part_of_saved_page(path: str, paths: Container[str]) -> bool:
    """A browser saves the frames and images of `a.html` in `a_files/`."""
    stems = _saved_page_stems(path.rpartition("/")[0])
    return bool(stems) and any(
        f"{stem}.{suffix}" in paths for stem in stems for suffix in ("html", "htm", "xhtml", "HTML", "HTM")
    )


@lru_cache(maxsize=1024)
def _saved_page_stems(folders: str) -> list[str]:
    return [folders[: match.start()] for match in _SAVED_PARTS.finditer(folders)]
