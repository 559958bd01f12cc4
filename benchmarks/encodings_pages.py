"""Pages whose true encoding is known, made by writing real text in the legacy encodings of its language."""

import html
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow.parquet as pq
import turbohtml.detect  # noqa: F401  (registers the whatwg-* codecs)
import webencodings
from encodings_catalogues import messages

from htmlmill.urls.hosts import domain_of

# Each language with its country's domain. The letter model has no table for those marked with a star.
LANGUAGES = {
    "windows-1252": "de:de es:es fi:fi is:is it:it nl:nl pt_BR:br sv:se ast:es* br:fr* fo:fo* fur:it* gd:uk* oc:fr*",
    "windows-1252 iso-8859-15": "fr:fr",
    "iso-8859-2 windows-1250": "cs:cz hr:hr hu:hu pl:pl ro:ro sk:sk sl:si bs:ba*",
    "windows-1257 iso-8859-13": "et:ee lt:lt lv:lv",
    "windows-1254": "tr:tr crh:ua*",
    "windows-1258": "vi:vn",
    "windows-1251 koi8-r ibm866 iso-8859-5 x-mac-cyrillic": "ru:ru",
    "windows-1251 koi8-u": "uk:ua",
    "windows-1251": "be:by bg:bg sr:rs kk:kz* mn:mn*",
    "iso-8859-7 windows-1253": "el:gr",
    "windows-1255 iso-8859-8": "he:il",
    "windows-1256": "ar:eg fa:ir",
    "windows-874": "th:th",
    "shift_jis euc-jp": "ja:jp",
    "euc-kr": "ko:kr",
    "gbk": "zh_CN:cn",
    "big5": "zh_TW:tw",
}
SITES_PER_LANGUAGE = 20
_LONGEST_MENU_WORD = 12  # Longer ones are clauses in a script without spaces.
_CORPUS_ENCODINGS = [name for names in LANGUAGES for name in names.split()]
_DECLARATION = re.compile(r"<meta[^>]*charset[^>]*>|<\?xml[^>]*>", re.IGNORECASE)
_MOJIBAKE = re.compile("[ÃÂ][\x80-\xbf]|â€")


@dataclass(frozen=True)
class KnownPage:
    raw: bytes
    encoding: str
    domain: str | None
    content_type: str | None = None
    written: str | None = None  # The text of a page that is not all in `encoding`.

    @property
    def text(self) -> str:
        return self.written or self.raw.decode(f"whatwg-{self.encoding}")

    def labelled(self, label: str) -> "KnownPage":
        return replace(self, content_type=f"text/html; charset={label}")


def encode(text: str, encoding: str, errors: str = "xmlcharrefreplace") -> bytes:
    return text.encode(webencodings.lookup(encoding).codec_info.name, errors)


def corpus_pages(corpus: Path, most: int) -> Iterator[KnownPage]:
    """The corpus's non-ASCII UTF-8 pages, without their declarations."""
    file = pq.ParquetFile(corpus)
    columns = [name for name in ("html", "url") if name in file.schema_arrow.names]
    for row in (row for batch in file.iter_batches(64, columns=columns) for row in batch.to_pylist()):
        page = row["html"] or ""
        text = _DECLARATION.sub("", page if isinstance(page, str) else page.decode("utf-8-sig", "replace"))
        if not text.isascii() and "\ufffd" not in text and not _MOJIBAKE.search(text):
            yield KnownPage(text.encode(), "utf-8", domain_of(row.get("url")))
            if (most := most - 1) == 0:
                return


def in_legacy_encoding(page: KnownPage) -> KnownPage:
    """The page in the encoding that holds most of its letters; the commonest, if several do about as well."""
    letters = "".join(filter(str.isalpha, re.sub("[\x00-\x7f]+", "", page.text)))[:2000]
    lost = {name: encode(letters, name, "replace").count(b"?") for name in _CORPUS_ENCODINGS}
    encoding = next(name for name in lost if lost[name] <= min(lost.values()) + len(letters) // 10 + 20)
    return KnownPage(encode(page.text, encoding), encoding, page.domain)


def catalogue_pages(locales: Path, lines: int) -> list[KnownPage]:
    """Small sites in shuffled order, from catalogues that the letter model was not trained on.

    Half of the sites are under .com, and one in four mixes its language's encodings.
    """
    draw, pages = random.Random(lines), []
    for names, languages in LANGUAGES.items():
        for language, country in (entry.rstrip("*").split(":") for entry in languages.split()):
            texts = [text for text in messages(locales, language, held_out=True) if _is_sentence(text)]
            for site in range(SITES_PER_LANGUAGE if len(texts) >= lines else 0):
                domain = f"{language}{site}.{draw.choice([country, 'com'])}".lower()
                encodings = names.split() if site % 4 == 0 else [draw.choice(names.split())]
                for _ in range(draw.choice([1, 3, 10])):
                    body = "".join(f"<p>{html.escape(text)}</p>\n" for text in draw.sample(texts, lines))
                    encoding = draw.choice(encodings)
                    pages.append(KnownPage(encode(f"<html><body>{body}", encoding), encoding, domain))
    draw.shuffle(pages)
    return [page for page in pages if not page.raw.isascii()]


def mixed_pages(pages: list[KnownPage], utf8_share: float) -> list[KnownPage]:
    """Catalogue pages with a share of their lines in UTF-8, under a menu of single words in both encodings."""
    draw, mixed = random.Random(0), []
    for page in pages:
        lines = page.text.splitlines(keepends=True)
        words = [word[:4] if len(word) > _LONGEST_MENU_WORD else word for word in re.findall(r"\w+", page.text)]
        in_utf8 = max(1, round(utf8_share * len(lines)))
        parts = [(f"<li>{word}", draw.random() < utf8_share) for word in draw.sample(words, min(len(words), 4))]
        parts += [(line, number < in_utf8) for number, line in enumerate(lines)]
        raw = b"".join(text.encode() if is_utf8 else encode(text, page.encoding) for text, is_utf8 in parts)
        mixed.append(replace(page, raw=raw, written="".join(text for text, _ in parts)))
    return mixed


def _is_sentence(text: str) -> bool:
    return len(text.encode()) > 24 and not text.isascii() and "%" not in text and "--" not in text
