"""Lists of hosts and URLs as people keep them: plain, as a hosts file, or in Adblock's syntax.

A line becomes entries of one spelling, in lower case and Punycode, without the scheme:

    example.org         the host and its subdomains
    *.example.org       the subdomains alone
    example.org/blog    the URLs that start so, with or without `www.`
    ad*.example.org     a glob for hosts
    */tag/*             a glob for URLs, which has a slash or starts with two stars

All but globs are found by looking up the few entries that could cover a URL, so their number costs a URL nothing.
Adblock's rules for less than a whole host keep their own meaning, and are looked up by their host.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.urls import adblock
from htmlmill.urls.keys import ascii_host, page_key, page_keys, respelled, without_start

_ADDRESS = r"(?:\d+\.\d+\.\d+\.\d+|[0-9a-f]*:[0-9a-f:]*:[0-9a-f]*(?:%\w+)?)"
_HOSTS_LINE = re.compile(rf"{_ADDRESS}\s+([^#]+)(?:#.*)?")
_COMMENT = re.compile(r"(?:^|\s)(?:[#!;]|//\s).*|^\[[a-z .0-9]*\]$")
_HIDES_ELEMENTS = re.compile(r"[^/\s]*#[@?$%]*#")
_PARTS = re.compile(
    r"(?P<scheme>(?:[a-z*]+:)?//)?(?:[^/?#@]*@(?=.*/))?(?P<host>[^/?#]+?)(?P<port>:\d+)?(?P<rest>[/?#].*)?"
)
_HOST = re.compile(r"[\w*?-]+(?:\.[\w*?-]+)*|\[[0-9a-f:.]+\]")
_FILE_ENDINGS = "html?|php|aspx?|jsp|cgi|pdf|docx?|txt|xml|json|csv|rss|js|css|jpe?g|png|gif|svg|gz|exe"
_URL_GLOB = re.compile(rf"\*(?:[^/]*\*|\.(?:{_FILE_ENDINGS})|.*=.*)")
_GLOB = re.compile(r".\*|^\*(?:[^.]|.*/)|^[^/]*\?")
_CUT = re.compile(r"(?<![a-z0-9])|(?![a-z0-9_%-])")
_NETWORK = r"^\d+\.\d+\.\d+\.\d+/(?:\d\d?|255\.[\d.]+)$"  # It would pass for a URL.

# Arrow reads the usual lines, of which there may be millions.
_NAME = r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)+"
_BEFORE_A_NAME = ("0.0.0.0 ", "0.0.0.0\t", "127.0.0.1 ", "127.0.0.1\t", "||", ".")
_PLAIN_HOST = rf"^(?:(?:(?:0\.0\.0\.0|127\.0\.0\.1)[ \t]+|\.|\*\.)?{_NAME}|\|\|{_NAME}\^)$"
_PLAIN_URL = rf"^(?:https?://{_NAME}|(?:https?://)?{_NAME}/[^\s*#|^$\",]*)$"
_REMARK = r"[ \t]+#.*"


@dataclass
class Entries:
    hosts: list[pa.Array] = field(default_factory=list)
    prefixes: list[pa.Array] = field(default_factory=list)
    globs: list[str] = field(default_factory=list)
    rules: list[adblock.Rule] = field(default_factory=list)
    exceptions: list[str] = field(default_factory=list)
    """Adblock's exception rules, as lines without their `@@`."""
    unread: list[int] = field(default_factory=list)
    """The places of the lines that are none of these, and no comment."""

    def __len__(self) -> int:
        return sum(map(len, [*self.hosts, *self.prefixes, self.globs, self.rules, self.exceptions]))


def entries_of(lines: pa.Array) -> Entries:
    lines = pc.utf8_trim(pc.ascii_lower(lines), " \t\r\ufeff\xa0")  # Lists get joined, each with its byte order mark.
    if pc.match_substring(lines, "#").true_count:
        lines = pc.replace_substring_regex(lines, _REMARK, "")
    is_host = pc.match_substring_regex(lines, _PLAIN_HOST)
    places = pc.indices_nonzero(pc.invert(is_host))
    is_url = pc.and_not(*(pc.match_substring_regex(lines.take(places), pattern) for pattern in (_PLAIN_URL, _NETWORK)))
    hosts = reduce(without_start, _BEFORE_A_NAME, pc.ascii_rtrim(lines.filter(is_host), "^"))
    found = Entries([pc.ascii_ltrim_whitespace(hosts)], [_prefixes(lines.take(places.filter(is_url)))])
    places, others = places.filter(pc.invert(is_url)), list[str]()
    for place, line in zip(places.to_pylist(), lines.take(places).to_pylist(), strict=True):
        if line.startswith("@@"):
            found.exceptions.append(line[2:])
        elif None in (entries := [_entry(word) for word in _words(line)]):
            found.unread.append(place)
        else:
            found.rules += (entry for entry in entries if isinstance(entry, adblock.Rule))
            others += (entry for entry in entries if isinstance(entry, str))
    found.globs = list(filter(_GLOB.search, others))
    plain = pa.array(set(others) - set(found.globs), pa.string())
    has_path = pc.match_substring(plain, "/")
    found.hosts.append(plain.filter(pc.invert(has_path)))
    found.prefixes.append(plain.filter(has_path))
    return found


def as_listed(keys: pa.Array) -> pa.Array:
    """Pages' keys in the spelling of the entries, but with their `www.`."""
    return reduce(without_start, ("https://", "http://", "ftp://", "//"), pc.ascii_lower(keys))


def hosts_that_cover(host: str) -> Iterator[str]:
    """The entries that would cover a host. `www.example.org` covers `example.org` too, but not its other subdomains."""
    yield from (host, f"www.{host}")
    while host := host.partition(".")[2]:
        yield from (host, f"*.{host}")


def prefixes_that_cover(url: str, longest: int) -> Iterator[str]:
    """The prefixes that would cover a URL. None ends within a word or number: `/user/12` does not cover `/user/123`."""
    return (url[: cut.start()] for cut in _CUT.finditer(url[: longest + 1], url.find("/") + 1))


def glob_pattern(glob: str) -> str:
    """A glob as an RE2 pattern. A glob for hosts covers their subdomains. In one for URLs, `?` starts the query."""
    if not is_for_urls(glob):
        return rf"(?:^|\.){_pattern(glob, '.*').replace(re.escape('?'), '.')}$"
    host, slash, rest = glob.partition("/")
    host = _pattern(host, "[^/]*" if slash and host != "*" else ".*")
    return rf"^(?:www\.)?{host}{slash}{_pattern(rest, '.*')}(?:[?#].*)?$"


def _pattern(glob: str, star: str) -> str:
    return star.join(map(re.escape, re.split(r"\*+", glob)))


def is_for_urls(glob: str) -> bool:
    return "/" in glob or glob.startswith("**")


def _words(line: str) -> list[str]:
    """The hosts, URLs or rules that a line names."""
    if not line or line[0] in "#!" or _HIDES_ELEMENTS.match(line):
        return []
    if hosts := _HOSTS_LINE.fullmatch(line):  # A hosts file also has the machine's own names, such as localhost.
        return [host for host in hosts[1].split() if "." in host and host != "0.0.0.0"]
    if not (line := adblock.for_pages(_COMMENT.sub("", line).strip())):
        return []
    word = line.strip("\"',")
    # In the match patterns of browsers, `*.` stands for the host itself too.
    return [word, word.replace("*.", "", 1)] if word.startswith("*://*.") else [word]


def _entry(word: str) -> str | adblock.Rule | None:
    if word.startswith("|"):
        rule = adblock.parse(word)
        return _entry(rule) if isinstance(rule, str) else rule
    if re.match(_NETWORK, word):
        return None
    if _URL_GLOB.fullmatch(word) and "/" not in word:
        return f"*{_escaped(word)}"
    if _HOST.fullmatch(word) and "?" in word and not word.endswith("?"):
        return word
    if not (parts := _PARTS.fullmatch(word)) or re.search(r"\s(?:https?://|\s)|\t", word):
        return None
    host, port = ascii_host(parts["host"]).lstrip("."), parts["port"] or ""
    rest = "/" if parts["rest"] == "/*" else parts["rest"] or ""
    if not _HOST.fullmatch(host) or not (host + rest).strip("*./"):
        return None
    is_url = parts["scheme"] or port or rest.partition("#")[0]
    is_whole_host = rest in ("", "/") if "*" in host else not is_url
    if is_whole_host:
        return host
    host = host.removeprefix("www.")
    if "*" in host + rest:
        ending = "" if "*" in rest else "*"
        return f"{host}{port}/{_escaped(rest.removeprefix('/'))}{ending}"
    start = "https://host" if port == ":443" else "http://host"
    return host + page_key(start + port + rest).removeprefix(start).lower()


def _escaped(glob: str) -> str:
    return respelled(glob).lower()


def _prefixes(urls: pa.Array) -> pa.Array:
    keys = page_keys(pc.binary_join_element_wise("http://", as_listed(urls), ""))
    return without_start(as_listed(keys), "www.")
