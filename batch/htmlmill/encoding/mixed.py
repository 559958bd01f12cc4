"""Pages that mix UTF-8 with a legacy encoding: a template in one, and a database's text in the other.

Being valid UTF-8 proves little for a short word, since one GBK character in six is valid by chance. So a word is read
as UTF-8 only if the letter model prefers that reading.
"""

import codecs
import re
from functools import lru_cache
from itertools import product

from htmlmill.encoding.priors import COMMON
from htmlmill.encoding.ranking import bits_of
from htmlmill.encoding.readers import Reader, reader
from htmlmill.encoding.scan import is_utf8, utf8_words

# Bits that the UTF-8 reading must save. Calibrated on the plain and the mixed pages of benchmarks/encodings_compare.py.
_CHANCE_BITS = 8  # a word that saves less is no evidence that its page is mixed
_DENSE_CHANCE_BITS = 28  # the same in a dense encoding, where "SK처" is also "SKó"
_MIXED_PAGE_BITS = 8  # what a page's words must save beyond that
_AMONG_LEGACY_BITS = 2  # for a word with legacy bytes beside it
_AMONG_UTF8_BITS = -4  # for a word with none
_IN_UTF8_PAGE_BITS = -16  # for a word with none, if most of the page is UTF-8
_GLUED_BITS = 10  # for part of a word

# The longest words are the least likely to be valid by chance, and the start of one says enough.
_WORDS_WEIGHED = 12
_WEIGHED_BYTES = 48
# So many valid non-ASCII bytes are no chance, even in a script that the letter model does not know. Thai reaches 16.
_SURE_BYTES = 32
# Nor are so many different letters that lie so close together in Unicode.
_SURE_LETTERS = 5
_SCRIPT_SPAN = 128
# A few Western words, or one in another script.
_TELLING_BYTES_IN_TAGS = 12
# A longer word is split without the letter model, which would take quadratic time.
_LONGEST_WEIGHED_WORD = 600
# Legacy words are full of shorter valid runs. Only those at a word's edge are worth weighing.
_SHORTEST_INNER_RUN = 6

# Many common characters of these are a two-byte UTF-8 character too. Few of their words hold a longer one.
_DENSE = ("gbk", "gb18030", "big5", "euc-jp", "euc-kr", "windows-874")
_WIDE_CHARACTER = re.compile(rb"[\xe2-\xf4]|\xe0[\xb8\xb9]")  # Asian scripts, punctuation and emoji; Thai

_ASCII = bytes(range(0x80))
# These bytes stand for themselves in every encoding: see is_separator in scan/damage.pxi.
_MARKUP = re.compile(rb'([<>"\n]+)')
_SEPARATORS = re.compile(rb"([\x00-\x2f\x3a-\x3f]+)")
_CHARACTER = rb"(?:[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})"
_RUN = re.compile(_CHARACTER + rb"(?:[\x00-\x7f]*" + _CHARACTER + rb")*")
_CUT_CHARACTER = re.compile(rb"[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2}")


def valid_words(page: bytes) -> list[bytes]:
    """The words that best show whether the page holds UTF-8."""
    words, in_tags = utf8_words(page)
    # A word or two in a link or a data attribute garble no text, and are no reason to depart from a browser's reading.
    if _high_bytes(b"".join(in_tags)) >= _TELLING_BYTES_IN_TAGS:
        words += in_tags
    return sorted(words, key=_high_bytes, reverse=True)[:_WORDS_WEIGHED]


def are_utf8(words: list[bytes], encodings: tuple[str, ...] = COMMON) -> bool:
    """Whether some of the words plainly read better as UTF-8 than in each of the encodings."""
    return all(sum(_evidence(word, encoding) for word in words) >= _MIXED_PAGE_BITS for encoding in encodings)


def read_mixed(page: bytes, encoding: str, is_mostly_utf8: bool) -> str:
    """The text of a page that is known to hold both UTF-8 and the encoding."""
    read, needed = reader(encoding), _IN_UTF8_PAGE_BITS if is_mostly_utf8 else _AMONG_UTF8_BITS

    @lru_cache(4096)
    def read_word(word: bytes) -> str:
        if not is_utf8(word):
            return _read_glued(word, read)
        return word.decode() if word.isascii() or _bits_saved(word, read) >= _AMONG_LEGACY_BITS else read(word)

    @lru_cache(4096)
    def read_stretch(stretch: bytes) -> str:
        if not is_utf8(stretch):
            return "".join(map(read_word, _SEPARATORS.split(stretch)))
        if stretch.isascii() or _high_bytes(stretch) >= _SURE_BYTES:
            return stretch.decode()
        words = (word for word in _SEPARATORS.split(stretch) if not word.isascii())
        return stretch.decode() if sum(_bits_saved(word, read) for word in words) >= needed else read(stretch)

    return "".join(map(read_stretch, _MARKUP.split(page.removeprefix(codecs.BOM_UTF8))))


def _high_bytes(data: bytes) -> int:
    return len(data.translate(None, _ASCII))


def _evidence(word: bytes, encoding: str) -> int:
    is_likely_chance = encoding in _DENSE and not _WIDE_CHARACTER.search(word)
    return max(0, _bits_saved(word, reader(encoding)) - (_DENSE_CHANCE_BITS if is_likely_chance else _CHANCE_BITS))


def _bits_saved(word: bytes, read: Reader) -> int:
    word = word.lstrip(_ASCII) if len(word) > _WEIGHED_BYTES else word
    word = word[:_WEIGHED_BYTES]
    text = word.decode(errors="ignore")
    saved = bits_of(read(word)) - bits_of(text)
    is_sure = _high_bytes(word) >= _SURE_BYTES or text.startswith("\ufeff") or _is_in_one_script(text)
    return max(saved, _DENSE_CHANCE_BITS + _MIXED_PAGE_BITS) if is_sure else saved


def _is_in_one_script(text: str) -> bool:
    """Tells a word in an alphabet that the letter model lacks, such as Armenian or Devanagari, from chance."""
    codes = {ord(character) for character in text if not character.isascii()}
    return len(codes) >= _SURE_LETTERS and max(codes) - min(codes) < _SCRIPT_SPAN


def _read_glued(word: bytes, read: Reader) -> str:
    """Reads a legacy word that may have UTF-8 joined to it: a template's quotes, or its label before a Chinese name."""
    first, last = len(word) - len(word.lstrip(_ASCII)), len(word.rstrip(_ASCII))
    parts, done = [], 0
    for run in _RUN.finditer(word):
        start, end = run.span()
        if not (start == first or end == last or end - start >= _SHORTEST_INNER_RUN) or not is_utf8(run[0]):
            continue
        if len(word) <= _LONGEST_WEIGHED_WORD:
            start, end = _utf8_part(word, done, start, end, read)
        elif end - start < _SURE_BYTES:
            continue
        if start < end:
            parts += [read(word[done:start]), word[start:end].decode()]
            done = end
    is_cut = done and _CUT_CHARACTER.fullmatch(word, done)
    return "".join(parts) + ("\ufffd" if is_cut else read(word[done:]))


def _utf8_part(word: bytes, done: int, start: int, end: int, read: Reader) -> tuple[int, int]:
    """The part of a valid run that reads best as UTF-8, which may be empty. Its outer characters may be chance."""
    text = word[start:end].decode()
    starts = [start + len(text[:cut].encode()) for cut in range(3 if start > done else 1)]
    ends = [start + len(text[: max(0, len(text) - cut)].encode()) for cut in range(3 if end < len(word) else 1)]
    costs = {
        (left, right): bits_of(read(word[done:left]) + word[left:right].decode() + read(word[right:])) + _GLUED_BITS
        for left, right in product(starts, ends)
        if left < right
    }
    if end - start < _SURE_BYTES:
        costs[start, start] = bits_of(read(word[done:]))
    return min(costs, key=costs.__getitem__)
