"""The names of the web's encodings, as pages and options spell them."""

from webencodings import LABELS

# Browsers blank pages in ISO-2022-KR, ISO-2022-CN and HZ for fear of script injection, and know no UTF-32.
_BEYOND_THE_STANDARD = {
    "csiso2022kr": "iso-2022-kr",
    "iso-2022-kr": "iso-2022-kr",
    "iso-2022-cn": "iso-2022-cn",
    "iso-2022-cn-ext": "iso-2022-cn",
    "hz-gb-2312": "hz-gb-2312",
    "utf-32": "utf-32le",
    "utf-32le": "utf-32le",
    "utf-32be": "utf-32be",
}
_NAMES: dict[str, str] = {label: name for label, name in LABELS.items() if name != "replacement"} | _BEYOND_THE_STANDARD


def canonical_name(label: str) -> str | None:
    """The encoding that a label stands for, as its WHATWG name in lower case."""
    return _NAMES.get(label.strip("\t\n\f\r ").lower()) if label.isascii() else None
