"""Finds mail addresses and public IP addresses in a text. masks.py decides what becomes of them."""

import ipaddress
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Spans = Iterator[tuple[int, int]]

# Scripts without spaces put their letters right beside an address, so only alphabets count.
_LETTER = "a-zA-ZÀ-ÖØ-öø-ɏͰ-ԯḀ-ỿ"
# `re` finds these five times as fast because each starts with one fixed character.
_AT = r"@|＠|%(?:25)?40|\[(?:at|AT|ät)\\?\]|\((?:at|AT|ät)\)|\{at\}"
_DOT = r"(?:\\?\.| ?\\?[\[({](?:dot|DOT|punkt|\.)\\?[\])}] ?)"
_LABEL = rf"[{_LETTER}0-9][{_LETTER}0-9-]{{0,62}}+"
_LAST_LABEL = rf"(?P<last>xn--[a-z0-9-]++|[{_LETTER}]{{2,24}}+)(?![0-9])"
_HOST = re.compile(rf"(?:{_AT})(?:(?<=[\])}}]) )?(?:{_LABEL}{_DOT}){{1,8}}{_LAST_LABEL}")
_SPOKEN_HOST = re.compile(rf" at (?:{_LABEL} dot ){{1,8}}(?P<last>com|org|net|edu|gov|[a-z]{{2}})\b")
# Markdown escapes an underscore. Papers list their authors as {ann,bob}@host.
_USER = re.compile(
    rf"(?:\{{[{_LETTER}0-9\\.,|_ -]+\}}|[{_LETTER}0-9%](?:[{_LETTER}0-9_%+'’-]|\\_|\.(?!\.)|(?! ?\.){_DOT})*+)\Z"
)
_LONGEST_USER = 128
_FILE_ENDINGS = set("png jpg jpeg gif svg webp avif ico css js mjs json html php txt pdf gz service timer".split())
_NO_MAILBOX = re.compile(r"git@[\w.-]+[:/]\S")
_OWN_EXAMPLE = re.compile(r"email(?:-[0-9a-f]{16})?@example\.com")

# A fifth number makes it something else, unless that can only be a port.
_IPV4 = re.compile(r"[0-9][0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![0-9a-zA-Z]|\.[0-9]{1,3}(?![0-9]))")
_IPV6 = re.compile(r"[23][0-9a-fA-F]{3}(?::[0-9a-fA-F]{0,4}){2,7}(?:(?:\.[0-9]{1,3}){3})?(?![0-9a-zA-Z])")
_IN_A_WORD = re.compile(r"(?:[0-9]\.|[0-9a-zA-Z])\Z")
_ESCAPE = re.compile(r"%(?:20|2[CF]|3[ACD]|40|5B)\Z", re.IGNORECASE)
_VERSION_WORD = re.compile(
    r"(?i)(?:\b(?:versi[oó]ne?|vers[aã]o|ver|release|build|firmware|rev|revision|section|chapter|clause|kapitel"
    r"|abschnitt|верси[яию]|раздел)s?|[a-z]version|版本|バージョン|第|§)[\W_]{0,4}(?:(?:is|was|number) )?\Z"
)
_VERSION_SIGN = re.compile(r"(?i)(?:[=~<>]=|(?<![/.\w])[a-z]+/)\Z")  # As in requests==2.32.0.1 and Chrome/120.0.0.0.
_NUMBER_ENDING = re.compile(
    r"(?i)[-+~_.](?:alpha|beta|rc|dev|snapshot|tar|zip|jar|exe|msi|dll)(?![a-z])|\s?(?:€|euro?\b)"
)
_HEADING_ENDING = re.compile(r"\.\s+\w")
_NETWORK_WORD = re.compile(
    r"(?i)//|\b(?:ip(?:v4)?s?|addr\w*|adresse\w*|dns|(?:name)?servers?|hosts?|ping\w*|gateway|proxy|resolver|ssh|tcp"
    r"|udp|client|connect\w*|log(?:ged|in)\w*|inet)\b|地址"
)
_RESOLVERS = {"1.0.0.1", "1.1.1.1", "8.8.4.4", "8.8.8.8", "9.9.9.9"}
# One address in 4,000 has no part above this, and most versions and section numbers have none.
_SMALL_PART = 31
_CONTEXT = 40


def _mail_addresses(text: str) -> Spans:
    hosts, done = [*_HOST.finditer(text), *(_SPOKEN_HOST.finditer(text) if " dot " in text else ())], 0
    for host in sorted(hosts, key=re.Match.start):
        before = text[(first := max(host.start() - _LONGEST_USER, done)) : host.start()]
        before = before.rstrip("\\").removesuffix(" ") if host[0][0] in "[({" else before
        if host["last"].lower() not in _FILE_ENDINGS and (user := _USER.search(before)):
            start, done = first + user.start(), host.end()
            if not _NO_MAILBOX.match(text, start) and not _OWN_EXAMPLE.fullmatch(text, start, done):
                yield start, done


def _ip_addresses(text: str) -> Spans:
    done = 0
    for start, end in sorted(it.span() for pattern in (_IPV4, _IPV6) for it in pattern.finditer(text)):
        end -= text[end - 1] == ":" and text[end - 2] != ":"
        before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
        stands_alone = not _IN_A_WORD.search(before[-2:]) or _ESCAPE.search(before[-3:])
        if start >= done and stands_alone and _is_public(text[start:end], before, text[end : end + _CONTEXT]):
            yield start, (done := end)


def _is_public(written: str, before: str, after: str) -> bool:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return False
    if not address.is_global or address.is_multicast:
        return False
    if address.version == 6:
        return True
    if _VERSION_WORD.search(before) or _NUMBER_ENDING.match(after):
        return False
    is_heading = not before.strip("# ") and _HEADING_ENDING.match(after)  # Chapters are counted higher than sections.
    is_large = max(address.packed[bool(is_heading) :]) > _SMALL_PART or written in _RESOLVERS
    return is_large + bool(_NETWORK_WORD.search(before)) > bool(_VERSION_SIGN.search(before))


def _mail_example(address: str, suffix: str) -> str:
    return f"email{suffix}@example.com"


def _ip_example(address: str, suffix: str) -> str:
    return ("2001:db8::1" if ":" in address else "192.0.2.1") + suffix


class Kind(NamedTuple):
    sign: str
    """What any text with such an address matches, for Arrow to pick those out."""
    find: Callable[[str], Spans]
    example: Callable[[str, str], str]
    """One from the names and ranges that are set aside for documentation, with a suffix."""


KINDS = {
    "email": Kind(f"{_AT}| dot ", _mail_addresses, _mail_example),
    "ip": Kind(r"\d\.\d{1,3}\.\d{1,3}\.\d|[23]\w{3}:\w{0,4}:", _ip_addresses, _ip_example),
}
