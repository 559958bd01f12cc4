"""Text in many languages, from the gettext catalogues that a Linux system has under /usr/share/locale."""

import gettext
import unicodedata
import zlib
from pathlib import Path

_VIETNAMESE_TONES = "\u0300\u0301\u0303\u0309\u0323"
# The letters that legacy encodings hold in place of today's.
_LEGACY_LETTERS = {"ro": str.maketrans("șțȘȚ", "şţŞŢ"), "fa": str.maketrans("ی", "ي")}


def messages(locales: Path, language: str, held_out: bool) -> list[str]:
    """A language's messages. One catalogue in four is held out, the same ones in every language."""
    found: set[str] = set()
    for path in sorted(locales.glob(f"{'de' if language == 'en' else language}/LC_MESSAGES/*.mo")):
        is_list_of_names = path.name.startswith(("iso_", "xkeyboard"))
        if not is_list_of_names and (zlib.crc32(path.name.encode()) % 4 == 0) == held_out:
            found |= {key if language == "en" else text for key, text in _read(path).items()}
    return sorted({_legacy_spelling(" ".join(text.replace("_", "").split()), language) for text in found})


def _read(path: Path) -> dict[str, str]:
    try:
        with path.open("rb") as file:
            catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
    except (OSError, ValueError, IndexError):  # a damaged header
        return {}
    return {key: text for key, text in catalogue.items() if key and isinstance(key, str) and key != text}


def _legacy_spelling(text: str, language: str) -> str:
    if language == "vi":
        return "".join(map(_with_separate_tone, text))
    return text.translate(_LEGACY_LETTERS.get(language, {}))


def _with_separate_tone(letter: str) -> str:
    if letter.encode("cp1258", "ignore"):
        return letter
    parts = unicodedata.normalize("NFD", letter)
    base = "".join(part for part in parts if part not in _VIETNAMESE_TONES)
    return unicodedata.normalize("NFC", base) + "".join(part for part in parts if part in _VIETNAMESE_TONES)
