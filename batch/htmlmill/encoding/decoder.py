"""The decision: which encoding a page is in. docs/contributing/encodings.md gives the reasons for its order."""

import re
from codecs import BOM_UTF8
from collections import Counter
from dataclasses import replace
from functools import lru_cache

from htmlmill.charsets import canonical_name
from htmlmill.encoding import explain
from htmlmill.encoding.decoded import Decoded
from htmlmill.encoding.labels import Label, declared_labels
from htmlmill.encoding.legacy import LABEL_BITS, LegacyChooser
from htmlmill.encoding.mixed import are_utf8, read_mixed, valid_words
from htmlmill.encoding.ranking import Ranking
from htmlmill.encoding.readers import as_decoded, read_page, reader
from htmlmill.encoding.repair import repaired, stray_text
from htmlmill.encoding.scan import census_of, is_plain, is_utf8, sample_of
from htmlmill.encoding.signatures import evident_encoding, marked_encoding

# Legacy text holds valid UTF-8 by chance: about one character for four faults in GBK or Thai, more on a short page.
# At or over the first ratio a page is UTF-8, under the second it is not, and between them the ranking decides.
_SURELY_UTF8 = 4
_PERHAPS_UTF8 = 0.5
# So few stray bytes cannot show their encoding, and are nearly always a Western symbol or letter.
_LONE_STRAYS = 2


class Decoder:
    """Decodes the pages of one shard in turn, remembering each domain's encodings."""

    def __init__(self, detector: str = "auto", domain_cache: bool = True) -> None:
        self._settings = detector, domain_cache
        self.start_shard()

    def start_shard(self) -> None:
        self.counts: Counter[str] = Counter()
        self._legacy = LegacyChooser(*self._settings, self.counts)

    def decode(
        self,
        raw: bytes,
        *,
        domain: str | None = None,
        content_type: str | None = None,
        given: str | None = None,
        notes: list[str] | None = None,
    ) -> Decoded:
        """Finds a page's encoding and converts the page to UTF-8.

        `given` is a canonical name. `notes` receives the evidence and the reason for the result.
        """
        raw, header = bytes(raw), content_type.encode(errors="replace") if content_type else b""
        if notes is not None:
            notes += explain.evidence(raw, header)
        if given:
            decoded = _read_given(raw, given)
        elif is_plain(raw, header):
            decoded = Decoded(raw, "utf-8", "utf8")
        else:
            labels = declared_labels(raw, header)
            decoded = self._decide(raw, labels, domain, notes)
            if labels and labels[0].encoding != decoded.encoding and not decoded.utf8.isascii():
                self.counts["overruled_labels"] += 1
        if notes is not None:
            notes.append(explain.verdict(decoded))
        return decoded

    def overrules(self, label: bytes) -> bool:
        """Whether a page's first label is a legacy one, which valid UTF-8 overrules outright. It is counted if so."""
        is_legacy = _is_legacy_label(label)
        self.counts["overruled_labels"] += 1 if is_legacy else 0
        return is_legacy

    def from_text(self, text: str | bytes) -> Decoded:
        """A page that is text already: a str, or the bytes of a string column. Its labels no longer apply."""
        if isinstance(text, bytes):
            if is_utf8(text):
                return _read_given(text, "utf-8")
            try:
                return self.from_text(text.decode(errors="surrogatepass"))
            except UnicodeDecodeError:  # These bytes were never decoded, whatever their column's type says.
                return self.decode(text)
        text = text.lstrip("\ufeff")
        try:
            return Decoded(text.encode(), "utf-8", "given")
        except UnicodeEncodeError:
            paired = text.encode("utf-16le", "surrogatepass").decode("utf-16le", "surrogatepass")
            whole, replacements = re.subn("[\ud800-\udfff]", "\ufffd", paired)
            return Decoded(whole.encode(), "utf-8", "given", replacements)

    def _decide(self, raw: bytes, labels: list[Label], domain: str | None, notes: list[str] | None) -> Decoded:
        if marked := marked_encoding(raw):
            if marked != "utf-8":
                return read_page(raw, marked, "bom")
            if not _is_legacy_behind_mark(raw):
                return self._read_utf8(raw, "bom", labels, domain, notes)
            raw = raw.removeprefix(BOM_UTF8)
        characters, faults, high_bytes = census_of(raw)
        if evident := evident_encoding(raw, high_bytes, labels):
            return read_page(raw, *evident)
        says_utf8 = any(label.encoding == "utf-8" for label in labels)
        is_only_cut = faults == 1 and raw[-1] >= 0x80 and (high_bytes > 1 or says_utf8) and not stray_text(raw)
        if not faults or is_only_cut or characters >= _SURELY_UTF8 * (faults + 1):
            return self._read_utf8(raw, "utf8", labels, domain, notes)
        may_be_utf8 = characters >= _PERHAPS_UTF8 * faults
        words = valid_words(raw) if characters else []
        if may_be_utf8 and are_utf8(words):
            return self._read_utf8(raw, "utf8", labels, domain, notes)
        ranking = Ranking(sample_of(raw, high_bytes, may_be_utf8), domain, notes)
        if may_be_utf8:
            text = repaired(ranking.sample, reader("windows-1252"))
            ranking.enter("utf-8", "utf8", -LABEL_BITS if says_utf8 else 0, text)
        self._legacy.choose(ranking, labels)
        if ranking.best.encoding == "utf-8":
            return self._read_utf8(raw, "utf8", labels, domain, notes)
        return _read_legacy(raw, ranking, words)

    def _read_utf8(
        self, raw: bytes, source: str, labels: list[Label], domain: str | None, notes: list[str] | None
    ) -> Decoded:
        """Reads a page as UTF-8, and any stray bytes in their own encoding, if it is plain which that is."""
        if is_utf8(raw):
            return read_page(raw, "utf-8", source)
        if not (strays := stray_text(raw)):
            return as_decoded(repaired(raw, None), raw, "utf-8", source)
        if notes is not None:
            notes.append("the page is UTF-8; what follows is about its stray bytes")
        ranking = Ranking(sample_of(strays, census_of(strays)[2], False), domain, notes)
        default = [Label("windows-1252", "default")] if ranking.high_bytes <= _LONE_STRAYS else []
        self._legacy.choose(ranking, [*labels, *default])
        return as_decoded(_with_strays(raw, ranking), raw, "utf-8", source)


@lru_cache(maxsize=64)
def _is_legacy_label(label: bytes) -> bool:
    return not (canonical_name(label.decode(errors="replace")) or "utf-").startswith("utf-")


def _is_legacy_behind_mark(raw: bytes) -> bool:
    """Whether a page is in a legacy encoding despite UTF-8's byte-order mark.

    An editor adds the mark to an ASCII template, which a database then fills with legacy text.
    """
    if is_utf8(raw):
        return False
    characters, faults, _ = census_of(raw)
    return faults > _LONE_STRAYS and characters < _PERHAPS_UTF8 * faults


def _read_legacy(raw: bytes, ranking: Ranking, words: list[bytes]) -> Decoded:
    """Reads a page in the ranking's best encoding, but for words that are plainly UTF-8.

    `words` are those of the page that are valid UTF-8, by design or by chance.
    """
    encoding, source = ranking.best.encoding, ranking.best.source or "detected"
    if not words or not are_utf8(words, (encoding,)):
        return read_page(raw, encoding, source)
    if ranking.notes is not None:
        ranking.notes.append(f"some words are plainly UTF-8, not {encoding}, and are read so")
    text = read_mixed(raw, encoding, is_mostly_utf8=False)
    return replace(as_decoded(text, raw, "utf-8", source), encoding=encoding)


def _with_strays(raw: bytes, ranking: Ranking) -> str:
    encoding = ranking.best.encoding
    is_guess = ranking.high_bytes <= _LONE_STRAYS and ranking.best.source in (None, "detected")
    if ranking.is_gibberish or (is_guess and not ranking.is_confident):
        return repaired(raw, None)
    # Western strays are single letters and symbols, among cut characters. Other encodings come as whole words.
    if encoding == "windows-1252":
        return repaired(raw, reader(encoding))
    return read_mixed(raw, encoding, is_mostly_utf8=True)


def _read_given(raw: bytes, encoding: str) -> Decoded:
    # The labels "utf-16" and "utf-32" do not give the byte order.
    marked = marked_encoding(raw) or ""
    return read_page(raw, marked if marked[:6] == encoding[:6] else encoding, "given")
