"""What the folders in a source's name say: Hive partitions, and the parts of a saved page."""

import re
from collections.abc import Container
from functools import lru_cache
from urllib.parse import unquote

# The word for "files" in the browser's or in Windows' language.
_SAVED_PARTS = re.compile(
    r"[_.-](?:files|Dateien|fichiers|archivos|arquivos|ficheiros|fitxers|file|bestanden|filer|tiedostot|pliki|soubory"
    r"|elemei|datoteke|dosyalar|failid|fails|bylos)(?=/|$)"
)
_PARTITION = re.compile(r"([^\W\d][\w.-]*)=([^/]*)")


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
    """Whether a file belongs to a page in `paths`. A browser saves the frames and images of `a.html` in `a_files/`."""
    stems = _saved_page_stems(path.rpartition("/")[0])
    return bool(stems) and any(
        f"{stem}.{suffix}" in paths for stem in stems for suffix in ("html", "htm", "xhtml", "HTML", "HTM")
    )


@lru_cache(maxsize=1024)
def _saved_page_stems(folders: str) -> list[str]:
    return [folders[: match.start()] for match in _SAVED_PARTS.finditer(folders)]
