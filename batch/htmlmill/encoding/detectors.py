"""The two statistical detectors. Each is imported on first use, and is given a sample without markup."""

import codecs
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import webencodings

from htmlmill.encoding.priors import LEGACY

if TYPE_CHECKING:
    from turbohtml.detect import Detection


def ask_chardetng(sample: bytes, top_level_domain: str) -> str | None:
    from turbohtml.detect import detect

    name = (detect(sample, _options(top_level_domain)).encoding or "").lower()
    # It calls all KOI8 text KOI8-U. Ukrainian letters bring that name back, as a look-alike.
    name = "koi8-r" if name == "koi8-u" else name
    return name if name in LEGACY else None


def ask_charset_normalizer(sample: bytes) -> str | None:
    from charset_normalizer import from_bytes

    names = _web_names()
    match = from_bytes(sample, cp_isolation=list(names), preemptive_behaviour=False, enable_fallback=False).best()
    if match is None:
        return None
    same_text = {codecs.lookup(codec).name for codec in match.could_be_from_charset}
    return next((name for codec, name in names.items() if codec in same_text), None)


@lru_cache(512)
def _options(top_level_domain: str) -> "Detection":
    from turbohtml.detect import Detection

    if not top_level_domain.isascii():
        top_level_domain = "xn--" + top_level_domain.encode("punycode").decode()
    is_name = re.fullmatch("[a-z][a-z0-9-]+", top_level_domain)
    return Detection(tld=top_level_domain if is_name else None)


@cache
def _web_names() -> dict[str, str]:
    """From Python's name for each legacy web encoding to the WHATWG name, commonest first."""
    names = [name for name in LEGACY if name not in ("iso-8859-8-i", "gb18030")]
    return {"gb18030" if name == "gbk" else webencodings.lookup(name).codec_info.name: name for name in names}
