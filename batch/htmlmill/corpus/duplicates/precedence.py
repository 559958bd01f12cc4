"""Which of several pages with one text stays. docs/corpus.md has the same rules in words."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.corpus.engine.hashing import hashed
from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.history.current import FIRST_FETCHED, IS_OF_A_MIRROR, LAST_ASKED
from htmlmill.corpus.history.dates import DAY, SAME_NIGHT
from htmlmill.corpus.history.fetches import CANONICAL
from htmlmill.corpus.history.pages import SITE

PRECEDENCE_MARKS = (SITE, CANONICAL, FIRST_FETCHED, LAST_ASKED, IS_OF_A_MIRROR)

_LONGEST_ROUND = 8 * DAY  # A crawler may take a week to come back to each page.
_RELEASES = ("latest", "stable", "current")
_DRAFTS = ("dev", "devel", "main", "master", "nightly", "next")
_NUMBERED = r"v?\d{1,3}(?:\.(?:\d{1,3}|x))+(?:-?[a-z]+\.?\d*)?|v\d{1,3}"
# A bare number is a version only where a manual has one: after the host, or after its folder or language.
_VERSION = (
    rf"/(?:[a-z]+[-_])?({'|'.join(_RELEASES + _DRAFTS)}|{_NUMBERED})/"
    r"|(?:[^/]\.[a-z]+|/docs?|/manual|/[a-z]{2})/(\d{1,2})/[a-zA-Z]"
)

# `is_named` says that one of the duplicates names this one as canonical. The end of a chain of such names wins. Then
# come the shortest key and the alphabet, where the versions of one page count as alike and the latest is first.
STANDING = """
CASE WHEN NOT is_named THEN '2' WHEN canonical <> page_key THEN '1' ELSE '0' END || is_late::INT || is_stale::INT
|| printf('%08d', length(coalesce(stem, page_key))) || coalesce(stem || version, page_key) || ' ' || page_key
"""
"""SQL for a string that sorts pages by their right to stay."""


def timing_flags(group: str) -> str:
    """SQL for `is_late` and `is_stale` among the pages that have the same value in a column.

    A page is late if another site had the text before its own did. It is stale if the crawler no longer fetches it, as
    another page of its site shows: that has been fetched for much longer, or only came after this one had left.
    """
    on_site = f"OVER (PARTITION BY {group}, site)"
    return f"""
    coalesce(min(arrived) {on_site} > min(arrived) OVER (PARTITION BY {group}) + {SAME_NIGHT}, false) AS is_late,
    coalesce(arrived IS NOT NULL AND max(last) {on_site} > last + {_LONGEST_ROUND}, false)
        OR coalesce(version IS NULL AND max(first) {on_site} > last + {SAME_NIGHT}, false) AS is_stale
    """


def timing_facts(rows: Rows, by_file_times: bool) -> dict[str, pa.Array]:
    """The columns that `timing_flags` reads.

    A mirror's file only says when it last changed. With `by_file_times`, the one that changed last stays.
    """
    arrived = pc.if_else(rows[IS_OF_A_MIRROR], None, rows[FIRST_FETCHED])
    first = rows[FIRST_FETCHED] if by_file_times else arrived
    return {"site": hashed(rows[SITE]), "arrived": arrived, "first": first, "last": rows[LAST_ASKED]}


def naming_facts(rows: Rows) -> dict[str, pa.Array]:
    keys = rows["page_key"]
    stems = versions = pa.nulls(len(rows), pa.string())
    if (has_version := pc.match_substring_regex(keys, _VERSION)).true_count:
        found = zip(*map(_stem_and_version, keys.filter(has_version).to_pylist()), strict=True)
        stems, versions = (pc.replace_with_mask(stems, has_version, pa.array(values, pa.string())) for values in found)
    return {"page_key": keys, "canonical": rows[CANONICAL], "stem": stems, "version": versions}


def _stem_and_version(key: str) -> tuple[str, str]:
    """The key without its version, and a string that sorts the best version first."""
    match = re.search(_VERSION, key, re.ASCII)
    assert match
    (start, end), name = match.span(match.lastindex or 0), match[match.lastindex or 0]
    if name in _RELEASES:
        rank = f"0{name}"
    else:
        numbers = re.match(r"v?([\d.x]*)(.*)", name)
        assert numbers
        parts = [999 if part == "x" else int(part) for part in re.findall(r"\d+|x", numbers[1])]
        rank = ("2" if numbers[2] else "1") + "".join(f"{999 - part:03}" for part in [*parts, 0, 0, 0][:4])
    return f"{key[:start]}*{key[end:]}", rank
