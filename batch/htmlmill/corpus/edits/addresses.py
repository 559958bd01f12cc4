"""Finds mail addresses and public IP addresses in a text. masks.py decides what becomes of them."""

import ipaddress
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

Spans = Iterator[tuple[int, int]]

# Scripts without spaces put their letters right beside an address, so only alphabets count.
_LETTER = "a-zA-ZÀ-ÖØ-öø-ɏͰ-ԯḀ-ỿ"
# `re` finds these five times as fast because each starts with one fixed character.
_AT = r"@|＠|%(?:25)?40|\[(?:at|AT|ät)\\?\]|\((?:at|AT|ät)\)|\{at\}"
_DOT = r"(?:\\?\.| ?\\?[\[({](?:dot|DOT|punkt|\.)\\?[\])}] ?)"
_LABEL = rf"[{_LETTER}0-9][{_LETTER}0-9-]{{0,62}}+"
_LAST_LABEL = rf"(?P<last>xn--[a-z0-9-]++|[{_LETTER}]{{2,24}}+)"
_HOST = re.compile(rf"(?:{_AT})(?:(?<=[\])}}]) )?(?:{_LABEL}{_DOT}){{1,8}}{_LAST_LABEL}")
_ARTICLE = "(?:the|an?|this|that|each|every|one|some|any|my|your|his|her|its|our|their) "  # "At the dot com party".
_SPACED_AT = r" at | AT |\\?_(?:at|AT)\\?_|-AT-| ?\\?<(?:at|AT)\\?> ?| @ ?|@ "
_SIGNS_OF_SPACED_AT = (" at ", "AT", "_at", "<at", " @", "@ ")  # `re` is slow to try a pattern at every space.
_SPACED_HOST = re.compile(
    rf"(?P<at>{_SPACED_AT})(?!{_ARTICLE}dot [a-z]++(?! dot )|www\b|WWW\b)"
    rf"(?:{_LABEL}(?:{_DOT}| dot | DOT )){{1,8}}(?P<last>(?i:com|org|net|edu|gov|info)|[a-z]{{2}})\b(?![/(]|\.\w)"
)
# What stands before "at" and the name of a site in an ordinary sentence.
_PLAIN_WORDS = set(
    """me us you him her them it one all this that these those here there more now today tonight tomorrow online
    is are was be been or and also only too not up out on in off over back us again free first next soon anytime
    available found live look see read learn listen watch visit buy shop order register subscribe donate apply sign
    join vote play search start download try find get go work works meet follow check view browse explore enter log
    login email e-mail mail address account site website web page homepage blog podcast show story stories news details
    information info tickets ticket store app code source form forum forums docs archive archives list results report
    video videos photos episodes article articles links copy yours yourself people staff team students editor""".split()
)
_PLAIN_ENDING = re.compile(r"[a-z]{3,}(?:ing|ed|ly|tions?|ments?|able|ible|ness|ities|ists?)")
_BEFORE_AN_ADDRESS = re.compile(
    r"(?i)(?:(?:mail\w*|contact\w*|ask|reach|write|run by|maintainer|author)(?: to| me at| us at)?:? |[<\t])\Z"
)
_MAILBOX_SHAPE = re.compile(r"[a-z]{2}[._][a-z]{2}|[a-z]{3}\d")
_MAIL_HOST = re.compile(r"(?:gmail|googlemail|hotmail|outlook|icloud|proton(?:mail)?|gmx|fastmail)\b")
# Markdown escapes an underscore. Papers list their authors as {ann,bob}@host.
_USER = re.compile(
    rf"(?:\{{[{_LETTER}0-9\\.,|_ -]+\}}|[{_LETTER}0-9%](?:[{_LETTER}0-9_%+'’-]|\\_|\.(?!\.)|(?! ?\.){_DOT}"
    r"| (?:dot|DOT) )*+)\Z"
)
_LONGEST_USER = 128
_FILE_ENDINGS = set("png jpg jpeg gif svg webp avif ico css js mjs json html php txt pdf gz service timer".split())
_NO_MAILBOX = re.compile(r"git@[\w.-]+[:/]\S")
# A version, as in x@v2.beta1, and a product of matrices, as in self.a@self.weight.
_CODE = re.compile(r"[^@]*@v?[0-9]+\.[\w.]*[a-z][0-9]|(?:[^@]*@)?(?:self|this|cls|np|torch)\.|[^@]*@[\w.]+\(\)")
_USUAL_ENDING = re.compile(r"(?i)com|org|net|edu|gov|info|(?!rc)[a-z]{2}\Z")
# Markdown's emphasis may start or end within an address, and a URL may escape any of its characters.
_DISGUISE = re.compile(
    r"\*\**|``*|~~|%(?:25)?(?:2[BDEbde]|3[0-9]|[46][0-9A-Fa-f]|[57][0-9Aa]|5[Ff])|%[CDcd]\w%[89ABab]\w"
)
_EMPHASIS = re.compile(r"\*+|`+|~~")
_AFTER_A_HOST = re.compile(r"(?:(?<=\.[a-z]{2})|(?<=\.(?:com|org|net|edu|gov)))[*`~]++[A-Z]")  # A new word starts.
_FRAGMENT = re.compile(r"#([\w.-]+)\)")
_NO_LETTERS = re.compile(r"[\W_]+|(?<![a-z])(?:at|dot)(?![a-z])")
_FRAGMENT_REACH = 300
_OWN_EXAMPLE = re.compile(r"email(?:-[0-9a-f]{16})?@example\.com")

# A fifth number makes it something else, unless that can only be a port.
_IPV4 = re.compile(r"[0-9][0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![0-9a-zA-Z]|\.[0-9]{1,3}(?![0-9]))")
_IPV6 = re.compile(
    r"(?i)(?:[23][0-9a-f]{3}|(?:00)?64|0{1,4}|fe80|(?=::))(?::[0-9a-f]{0,4}){2,7}(?:(?:\.[0-9]{1,3}){3})?(?![0-9a-z])"
)
_NAT64 = ipaddress.ip_network("64:ff9b::/32")
_ISATAP = 0x5EFE
_IN_A_WORD = re.compile(r"(?:[0-9]\.|[0-9a-zA-Z])\Z")
_ESCAPE = re.compile(r"%(?:20|2[CF]|3[ACD]|40|5B)\Z", re.IGNORECASE)
_VERSION_WORD = re.compile(
    r"(?i)(?:\b(?:versi[oó]ne?|vers[aã]o|ver|release|build|firmware|rev|revision|section|chapter|clause|kapitel"
    r"|abschnitt|верси[яию]|раздел)s?|[a-z]version|版本|バージョン|第|§)[\W_]{0,4}(?:(?:is|was|number) )?\Z"
)
_VERSION_SIGN = re.compile(r"(?i)(?:[=~<>]=|(?<![/.\w])[a-z]+/)\Z")  # As in requests==2.32.0.1 and Chrome/120.0.0.0.
# A program's version, an enzyme's number or a sum of money.
_NAMED_NUMBER = re.compile(
    r"(?i:\b(?:chrom(?:e|ium)|edge|firefox|opera|safari|brave|vivaldi|windows|android|office|java|driver|bios))"
    r"[*_]* [0-9]+\.[0-9]\.[0-9.]+\Z|\bEC[ :\xa0][1-7]\.[0-9.]+\Z"
    r"|(?:\b(?:Rp|Rs|IDR|VND|EUR|USD|COP|CLP|TL)\.?|[$€£¥₫₺])\s?[0-9]+(?:\.[0-9]{3}){3}\Z"
)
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
    places, shifts = [0], [0]  # From each place in the plain text on, add its shift to get the place in `text`.

    def undisguised(found: re.Match[str]) -> str:
        if found[0][0] != "%" and _AFTER_A_HOST.match(text, found.start()):
            return found[0]
        plain = unquote(unquote(found[0]))[:1] if found[0][0] == "%" else ""
        places.append(found.start() - shifts[-1] + len(plain))
        shifts.append(shifts[-1] + len(found[0]) - len(plain))
        return plain

    plain, done = _DISGUISE.sub(undisguised, text), 0
    for first, stop in sorted(_plain_mail_addresses(plain)):
        start, last = (place + shifts[bisect_right(places, place) - 1] for place in (first, stop - 1))
        escape = _DISGUISE.match(text, last)
        start, end = _with_whole_emphasis(text, start, escape.end() if escape else last + 1)
        if end > done:
            yield max(start, done), end
            done = end


def _with_whole_emphasis(text: str, start: int, end: int) -> tuple[int, int]:
    """Widens a span, so that a Markdown emphasis sign within it takes its partner along."""
    signs = _EMPHASIS.findall(text, start, end)
    for sign in dict.fromkeys(signs):
        if signs.count(sign) % 2 and text.endswith(sign, 0, start):
            start -= len(sign)
        elif signs.count(sign) % 2 and text.startswith(sign, end):
            end += len(sign)
    return start, end


def _plain_mail_addresses(text: str) -> Spans:
    done, last_end = 0, -_CONTEXT
    spaced_hosts = _SPACED_HOST.finditer(text) if any(sign in text for sign in _SIGNS_OF_SPACED_AT) else ()
    for host in sorted([*_HOST.finditer(text), *spaced_hosts], key=re.Match.start):
        first = max(host.start() - _LONGEST_USER, done)
        before = text[first : host.start()]
        before = before.rstrip("\\").removesuffix(" ") if host[0][0] in "[({" else before
        if host["last"].lower() in _FILE_ENDINGS or not (user := _USER.search(before)):
            continue
        start, end = first + user.start(), host.end()
        is_listed = text[last_end:start] in (", ", " or ", " and ")
        if host.re is _SPACED_HOST and not _is_spaced_address(host, user[0], before[: user.start()], is_listed):
            continue
        done = end
        is_code = not _USUAL_ENDING.match(host["last"]) and _CODE.match(text, start, end + 2)
        if not (is_code or _NO_MAILBOX.match(text, start) or _OWN_EXAMPLE.fullmatch(text, start, end)):
            last_end = end
            yield start, end
            # A link to a heading spells its words again.
            slug = _FRAGMENT.search(text, end, end + _FRAGMENT_REACH)
            if slug and _NO_LETTERS.sub("", text[start:end].lower()) in _NO_LETTERS.sub("", slug[1].lower()):
                yield slug.span(1)


def _is_spaced_address(host: re.Match[str], user: str, before: str, is_listed: bool) -> bool:
    """Tells `ann at uni dot edu` from "learn more at npr dot org". The plainer the spelling, the more it takes.

    `is_listed` says that it follows another address.
    """
    name = host[0][len(host["at"]) :]
    if user.lower() in _PLAIN_WORDS or not any(map(str.isalpha, user)):
        return False
    is_announced = is_listed or bool(_BEFORE_AN_ADDRESS.search(before))
    if is_announced or _MAILBOX_SHAPE.search(user) or _MAIL_HOST.match(name):
        return host["at"] != " at " or not name[0].isupper() or " dot " in name
    if "@" in host["at"]:  # It also multiplies matrices.
        return len(host["last"]) > 2 or (len(user) > 2 and not _CODE.match(f"@{name}"))
    if host["at"] != " at ":
        return not (user.isupper() and name.isupper())
    return " dot " in name.lower() and not _PLAIN_ENDING.fullmatch(user.lower())


def _ip_addresses(text: str) -> Spans:
    done = 0
    for start, end in sorted(match.span() for pattern in (_IPV4, _IPV6) for match in pattern.finditer(text)):
        if text[end - 1] == ":" and text[end - 2] != ":":
            end -= 1
        before = text[max(start - _CONTEXT, 0) : start].rpartition("\n")[2]
        stands_alone = not _IN_A_WORD.search(before[-2:]) or _ESCAPE.search(before[-3:])
        if start >= done and stands_alone and _is_public(text[start:end], before, text[end : end + _CONTEXT]):
            done = end
            yield start, end


def _is_public(written: str, before: str, after: str) -> bool:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return False
    if isinstance(address, ipaddress.IPv6Address):
        inner = _inner_addresses(address)
        is_global = address.packed[0] >> 5 == 1 and address.is_global and not address.sixtofour
        # After `::ffff:` a dotted address is masked by itself.
        return is_global or (any(map(_is_routed, inner)) and not (address.ipv4_mapped and "." in written))
    if not _is_routed(address):
        return False
    if before.lower().endswith("ffff:"):
        return True
    if _VERSION_WORD.search(before) or _NUMBER_ENDING.match(after):
        return False
    is_heading = not before.strip("# ") and _HEADING_ENDING.match(after)  # Chapters are counted higher than sections.
    parts = address.packed[1:] if is_heading else address.packed
    is_large = max(parts) > _SMALL_PART or written in _RESOLVERS
    is_announced = bool(_NETWORK_WORD.search(before))
    if _VERSION_SIGN.search(before) or _NAMED_NUMBER.search(before + written):
        return is_large and is_announced
    return is_large or is_announced


def _inner_addresses(address: ipaddress.IPv6Address) -> list[ipaddress.IPv4Address]:
    """The IPv4 addresses that it holds: mapped, translated or compatible, or by 6to4, Teredo, NAT64 or ISATAP."""
    prefix, last = int(address) >> 32, ipaddress.IPv4Address(address.packed[-4:])
    ends_with_one = prefix in (0, 0xFFFF, 0xFFFF0000) or prefix & 0xFFFF == _ISATAP or address in _NAT64
    return list(filter(None, [last if ends_with_one else None, address.sixtofour, *(address.teredo or ())]))


def _is_routed(address: ipaddress.IPv4Address) -> bool:
    return address.is_global and not address.is_multicast


def _mail_example(address: str, suffix: str) -> str:
    return f"email{suffix}@example.com"


def _ip_example(address: str, suffix: str) -> str:
    return ("2001:db8::1" if ":" in address else "192.0.2.1") + suffix


class AddressKind(NamedTuple):
    sign: str
    """A pattern that any text with such an address matches, for Arrow to pick those texts out."""
    find: Callable[[str], Spans]
    example: Callable[[str, str], str]
    """Gives a replacement from the names and ranges that are set aside for documentation, with a suffix."""


ADDRESS_KINDS = {
    "email": AddressKind(
        rf"{_AT}|(?:{_SPACED_AT})[^\s.]+(?:[.\[({{]\S| \\?[\[({{]| dot | DOT )", _mail_addresses, _mail_example
    ),
    "ip": AddressKind(
        r"\d\.\d{1,3}\.\d{1,3}\.\d|[23]\w{3}:\w{0,4}:|(?i:::ffff:|:ff9b:|:5efe:|0:ffff:|::[0-9a-f]{3,4}:[0-9a-f])",
        _ip_addresses,
        _ip_example,
    ),
}
