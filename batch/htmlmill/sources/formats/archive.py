"""tar and zip archives of page files or of WARC files, which WACZ is. Members count as they would in a folder."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.sources.addresses import Site, find_site, rule_file_url
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.folders import is_part_of_saved_page
from htmlmill.sources.formats import files, warc
from htmlmill.sources.formats.archive_members import ERRORS, Archive, Member
from htmlmill.sources.formats.pages import MHTML_COLUMNS, SCHEMA, WARC_COLUMNS, roles_with
from htmlmill.sources.html import OWN_OUTPUT, SNIFF_BYTES, Holds, holds, is_report
from htmlmill.sources.kinds import HIDDEN, OTHER, PAGE, Kind, by_content, by_name, shows_pages
from htmlmill.sources.opt_outs import MAX_RULES_BYTES, rule_file, rules_line
from htmlmill.sources.streams import head_of, is_access_error, read_up_to
from htmlmill.sources.types import (
    MIN_ROW_BYTES,
    PAGE_FILES,
    Damaged,
    Inspection,
    Piece,
    Reading,
    Record,
    RowlessAnswer,
    Source,
    label,
)
from htmlmill.storage import cause

_HIDDEN_FOLDER = re.compile(r"(?:^|/)(?:__MACOSX|\.git|\.hg|\.svn)/")
_LINK, _REPLACED = Kind(reason="link in an archive"), Kind(reason="member that a later one replaces")
_FRAME, _INNER = Kind(reason="part of a saved page"), Kind(reason="table or archive in an archive", note="unpack it")
_RULES = Kind(reason=files.RULES)
_MEMBER_BYTES = 700  # What zipfile keeps of each.


class _Plan(NamedTuple):
    kinds: list[Kind]
    """Of the piece's members."""
    site: Site | None
    note: str = ""
    damage: str = ""


def inspect(source: Source, reading: Reading) -> Inspection:
    members, kinds, damage = list[Member](), list[Kind](), ""
    with closing(Archive(source)) as archive:
        archive.stream.on_read = reading.beat
        try:
            for member in archive.members():
                reading.beat()
                kinds.append(_kind(member, reading))
                members.append(member._replace(name=_path(member), stream=None))
        except Damaged as error:
            if not members:
                raise
            damage = str(error)
        memory = min(archive.stream.window_bytes, archive.stream.tell()) + len(members) * _MEMBER_BYTES
    last = {member.name: index for index, member in enumerate(members)}
    for index, member in enumerate(members):
        if last[member.name] != index:
            kinds[index] = _REPLACED
        elif kinds[index] == PAGE and is_part_of_saved_page(member.name, last):
            kinds[index] = _FRAME
    unread = [member.name for member, kind in zip(members, kinds, strict=True) if kind.note]
    more = f" and {len(unread) - 1:,} more" if unread[1:] else ""
    note = f"{label(unread[0])}{more} in it cannot be read there; unpack the archive" if unread else ""
    is_empty = not any(kind.format for kind in kinds)
    if note and is_empty:
        raise Damaged(note)
    base, site = reading.options.base_url, None
    if base:
        site = find_site(base, source.top, (_as_unpacked(source, it.name) for it in members))
    pieces = _pieces(members, kinds, site, reading.options.shard_bytes)
    pieces[-1] = pieces[-1]._replace(detail=pieces[-1].detail._replace(note=note, damage=damage))
    has_warc = any(kind.format == "warc" for kind in kinds)
    has_mhtml = any(it == PAGE and files.is_named_mhtml(member.name) for member, it in zip(members, kinds, strict=True))
    roles = roles_with(WARC_COLUMNS if has_warc else MHTML_COLUMNS if has_mhtml else ())
    return Inspection(SCHEMA, pieces, is_empty and not damage, roles, in_order=True, memory=memory)


def _path(member: Member) -> str:
    """Without `./`, and never above the archive."""
    return posixpath.normpath(f"/{member.name.lstrip('/')}")[1:]


def _as_unpacked(source: Source, path: str) -> str:
    return f"{os.path.dirname(source.location)}/{path}"


def _kind(member: Member, reading: Reading) -> Kind:
    name = member.name.rpartition("/")[2]
    if _HIDDEN_FOLDER.search(member.name):
        return HIDDEN
    if not member.stream:
        return _LINK
    kind, head = by_name(name), b""
    if rule_file(f"/{member.name}"):
        return _RULES
    if kind.doubtful or kind.format == "jsonl":
        try:
            head = head_of(member.open(), SNIFF_BYTES)
        except ERRORS as error:
            if is_access_error(error):
                raise
            return PAGE if kind.format == PAGE_FILES else _INNER if kind.format else kind  # A page gets its error row.
        kind = by_content(name, kind._replace(doubtful=True), head, reading.options)
    if kind.format == PAGE_FILES:
        return PAGE if not kind.doubtful or files.is_page(head) else OTHER
    if kind.format in ("jsonl", "csv"):
        return _INNER if shows_pages(kind, head, reading.options) and holds(head) > Holds.NOTHING else OTHER
    return _INNER if kind.is_table and kind.format != "warc" else kind


def _pieces(members: list[Member], kinds: list[Kind], site: Site | None, target: int) -> list[Piece]:
    pieces, first, weight = list[Piece](), 0, 0
    for stop, (member, kind) in enumerate(zip(members, kinds, strict=True), 1):
        weight += member.size + MIN_ROW_BYTES if kind.format else 0
        if weight >= target or stop == len(members):
            pieces.append(Piece(weight, first, stop, members[first].place, detail=_Plan(kinds[first:stop], site)))
            first, weight = stop, 0
    return pieces or [Piece(0, detail=_Plan([], site))]


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record]:
    plan: _Plan = piece.detail
    if plan.note:
        reading.left_out.append(plan.note)
    reading.skipped.update(kind.reason for kind in plan.kinds if not kind.format)
    if any(kind.format or kind == _RULES for kind in plan.kinds):
        with bookmarked(source, reading.options, lambda: Archive(source)) as archive:
            archive.stream.on_read = reading.beat
            for kind, member in zip(plan.kinds, archive.members(piece.offset), strict=False):
                if kind.format or kind == _RULES:
                    yield from _pages(source, member, kind, plan.site, reading)
                reading.heartbeat.advance(member.size if kind.format else 0)
    if plan.damage:
        raise Damaged(plan.damage)


def _pages(source: Source, member: Member, kind: Kind, site: Site | None, reading: Reading) -> Iterator[Record]:
    """A broken member costs only itself."""
    path = _path(member)
    url = site.url_of(_as_unpacked(source, path)) if site else ""
    try:
        if kind == _RULES:
            if url := rule_file_url(_as_unpacked(source, path), url):
                rules = rules_line(url, read_up_to(member.open(), MAX_RULES_BYTES + 1))
                reading.gone.append(RowlessAnswer(url, None, 200, rules))
            return
        if kind != PAGE:
            yield from warc.pages_of(member.open(), reading)
            return
        page = files.page_in(member.open(), path, member.size, reading.options.max_page_bytes)
    except ERRORS as error:
        if is_access_error(error):
            raise
        reason = "it needs a password" if "is encrypted" in str(error) else cause(error)
        reading.problems.setdefault(source.name, f"its member {label(path)}: {reason}")
        if kind != PAGE:
            return
        page = Record({}, fault=Fault("error", f"the file cannot be read: {reason}"))
    if is_report(page.values.get("html", b"")):
        reading.skipped[OWN_OUTPUT] += 1
        return
    folders = label(posixpath.join(posixpath.dirname(source.name), posixpath.dirname(path)))
    yield files.with_name(page, label(f"{source.name}/{path}"), folders, url)
