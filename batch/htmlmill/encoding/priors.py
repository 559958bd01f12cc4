"""What is known of each legacy encoding before a page is seen: how rare it is, and what it is mistaken for."""

from functools import lru_cache

# Estimates of -log2 of each encoding's share of the web's legacy pages. They matter only on pages of a few words.
_RARITY_BITS = {
    "windows-1252": 0,
    "windows-1251": 3,
    "gbk": 4,
    "shift_jis": 4,
    "euc-jp": 5,
    "euc-kr": 5,
    "big5": 6,
    "iso-8859-2": 6,
    "windows-1250": 6,
    "windows-1254": 7,
    "windows-1256": 7,
    "windows-874": 8,
    "iso-8859-15": 8,
    "windows-1255": 8,
    "iso-8859-7": 8,
    "windows-1253": 8,
    "koi8-r": 8,
    "windows-1257": 9,
    "koi8-u": 11,
    "ibm866": 12,
    "iso-8859-5": 12,
    "iso-8859-6": 13,
    "iso-8859-13": 13,
    "windows-1258": 13,
    "macintosh": 14,
    "x-mac-cyrillic": 14,
}
_RAREST_BITS = 16

# Under these top-level domains an encoding is likelier than windows-1252.
_HOMES = {
    ("windows-1250", "iso-8859-2"): "ba cz hr hu pl ro rs si sk",
    ("windows-1251", "koi8-r"): "bg by kg kz md mk mn rs ru su tj ua uz xn--p1ai рф",
    ("windows-1253", "iso-8859-7"): "cy gr",
    ("windows-1254",): "az tr",
    ("windows-1255",): "il",
    ("windows-1256",): "ae af bh dz eg iq ir jo kw lb ly ma om pk ps qa sa sd sy tn ye",
    ("windows-1257",): "ee lt lv",
    ("windows-1258",): "vn",
    ("windows-874",): "th",
    ("shift_jis", "euc-jp"): "jp",
    ("euc-kr",): "kr",
    ("gbk",): "cn sg",
    ("big5",): "hk mo tw",
}
_AT_HOME_BITS = -2

# Text in one member of a group reads well in another but for a letter here and there, so reading well proves nothing
# until the others are tried.
_WESTERN = ("windows-1252", "iso-8859-2", "windows-1250", "windows-1254", "iso-8859-15", "windows-1257", "macintosh")
LATIN = (*_WESTERN, "iso-8859-13", "windows-1258")
_GROUPS = [
    LATIN,
    ("windows-1251", "x-mac-cyrillic"),
    ("koi8-r", "koi8-u"),
    ("iso-8859-7", "windows-1253"),
]
LOOK_ALIKES = {name: tuple(other for other in group if other != name) for group in _GROUPS for name in group}
# These are too rare to be tried on every page, but are checked against the common ones.
LOOK_ALIKES |= dict.fromkeys([f"iso-8859-{part}" for part in (3, 4, 10, 14, 16)], _WESTERN)
# Kana have the same bytes in GBK as in EUC-JP, and nearly any East Asian text is some Chinese text too.
LOOK_ALIKES |= dict.fromkeys(["gbk", "gb18030", "big5", "euc-jp"], ("euc-jp", "gbk", "euc-kr", "big5"))
LOOK_ALIKES |= dict.fromkeys(["iso-8859-8", "iso-8859-8-i"], ("windows-1255",))

COMMON = tuple(_RARITY_BITS)
LEGACY = tuple(_RARITY_BITS | LOOK_ALIKES)


@lru_cache(512)
def rarity_under(top_level_domain: str) -> dict[str, int]:
    at_home = [name for names, homes in _HOMES.items() if top_level_domain in homes.split() for name in names]
    return dict.fromkeys(LEGACY, _RAREST_BITS) | _RARITY_BITS | dict.fromkeys(at_home, _AT_HOME_BITS)
