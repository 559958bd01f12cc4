"""tar and zip archives of page files or of WARC files, which WACZ is. Members count as they would in a folder, and
nothing is ever unpacked to a file."""

import copy
import io
import lzma
import os
import posixpath
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any, NamedTuple, cast

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.sources.addresses import rule_file_url
from htmlmill.sources.bookmark import bookmarked
from htmlmill.sources.folders import is_part_of_saved_page
from htmlmill.sources.formats import files
from htmlmill.sources.formats.files import MHTML_COLUMNS, SCHEMA, WARC_COLUMNS, roles_with
from htmlmill.sources.formats.warc_pages import Page, in_batches, pages_of
from htmlmill.sources.html import OWN_OUTPUT, SNIFF_BYTES, Holds, holds, is_named_mhtml, is_report
from htmlmill.sources.kinds import HIDDEN, OTHER, PAGE, FileKind, by_content, by_name, shows_pages
from htmlmill.sources.opt_outs import MAX_RULES_BYTES, rule_file, rules_line
from htmlmill.sources.streams import CHUNK_BYTES, Inflated, head_of, is_access_error, read_up_to, stretch
from htmlmill.sources.types import (
    MIN_ROW_BYTES,
    PAGE_FILES,
    Damaged,
    Inspection,
    Piece,
    RawBatch,
    Reading,
    Record,
    RowlessResponse,
    Source,
    label,
)
from htmlmill.storage import cause
from htmlmill.urls.mirrors import Site, find_site

# zipfile raises RuntimeError for a password or a method that it lacks, and ValueError for some offsets.
ERRORS = (
    Damaged, OSError, EOFError, RuntimeError, ValueError, struct.error, zlib.error, lzma.LZMAError,
    tarfile.TarError, zipfile.BadZipFile,
)  # fmt: skip
_ENCRYPTED_FLAG, _END_MARK_FLAG, _UTF8_FLAG = 1, 2, 0x800
_BY_MAGIC = (zipfile.ZIP_BZIP2, 93, 95)  # Also Zstandard and xz.
_SMALL_BYTES = 1 << 20
_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
_HIDDEN_FOLDER = re.compile(r"(?:^|/)(?:__MACOSX|\.git|\.hg|\.svn)/")
_LINK, _REPLACED = FileKind(reason="link in an archive"), FileKind(reason="member that a later one replaces")
_FRAME = FileKind(reason="part of a saved page")
_INNER = FileKind(reason="table or archive in an archive", note="unpack it")
_RULES = FileKind(reason=files.RULES)
_MEMBER_BYTES = 700  # The memory that zipfile keeps for each member.


class Member(NamedTuple):
    name: str
    size: int
    place: int
    """The position from which `Archive.members` starts with this member."""
    stream: Callable[[], IO[bytes] | None] | None
    """Opens the content. None for a link or a device."""

    def open(self) -> IO[bytes]:
        """The member's content. A small one is read at once, since seeking back would restart decompression."""
        if not self.stream or not (file := self.stream()):
            raise Damaged("it is no regular file")
        return io.BytesIO(file.read(_SMALL_BYTES + 1)) if self.size <= _SMALL_BYTES else file


class Archive:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.stream = file, Inflated(file)
        self._damage = ""
        self._buffer = io.BufferedReader(self.stream, CHUNK_BYTES)
        self._zipped = self._list_zip() if self._buffer.peek(4).startswith(_ZIP_MAGIC) else None

    def members(self, place: int = 0) -> Iterator[Member]:
        if (zipped := self._zipped) is None:
            yield from self._tar_members(place)
        else:
            yield from (zipped[index]._replace(place=index) for index in range(place, len(zipped)))
        if self._damage:
            raise Damaged(self._damage)

    def _list_zip(self) -> list[Member]:
        """A zip's members. A WACZ in it counts as a folder: Browsertrix joins the WACZ files of several crawls so."""
        if self.stream.compressed:
            raise Damaged("it is a zip archive that was compressed again; decompress it")
        members = list[Member]()
        for member in _zip_members(self._file):
            try:
                is_wacz = member.stream and member.name.lower().endswith(".wacz") and "/._" not in f"/{member.name}"
                members += _zip_members(member.open(), f"{member.name}/") if is_wacz else [member]
            except ERRORS as error:
                if is_access_error(error):
                    raise
                self._damage = f"its member {label(member.name)}: {cause(error)}"
        return members

    def _tar_members(self, place: int | None) -> Iterator[Member]:
        while place is not None:
            self._buffer.seek(place)
            try:
                archive = tarfile.TarFile(fileobj=self._buffer, encoding="utf-8", errors="surrogateescape")
                while info := archive.next():
                    archive.members.clear()  # type: ignore[attr-defined]
                    if not info.isdir():
                        stream = partial(archive.extractfile, info) if info.isreg() else None
                        yield Member(info.name, info.size, place, stream)
                    place = archive.offset
            except (tarfile.TarError, ValueError, OverflowError) as error:
                self.stream.check()
                problem = f"it is cut short or broken ({cause(error)})"
                raise Damaged(problem if place else "it is neither a tar nor a zip archive") from None
            place = self._past_the_end(archive.offset)

    def _past_the_end(self, offset: int) -> int | None:
        """Where an archive that was appended begins. tarfile takes any broken header for the end, so check that."""
        self._buffer.seek(offset)
        end = offset
        while (block := self._buffer.read(tarfile.BLOCKSIZE)) == bytes(tarfile.BLOCKSIZE):
            end += len(block)
        self.stream.check()
        if end == offset:
            raise Damaged("it is cut short" if len(block) < tarfile.BLOCKSIZE else "a member's header is broken")
        return end if block.strip(b"\0") else None


def _zip_members(file: IO[bytes], folder: str = "") -> list[Member]:
    try:
        archive, members = zipfile.ZipFile(file), []
    except (zipfile.BadZipFile, NotImplementedError, ValueError, struct.error) as error:
        raise Damaged(f"it is a zip archive that is cut short or broken ({cause(error)})") from None
    for info in archive.filelist:
        name, is_link = info.filename.replace("\\", "/"), info.external_attr >> 28 == 0o12
        if not info.flag_bits & _UTF8_FLAG:  # macOS and Linux write UTF-8 without saying so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        if not name.endswith("/"):
            stream = None if is_link else partial(_unzip, file, archive, info)
            members.append(Member(folder + name, info.file_size, 0, stream))
    return members


def _unzip(file: IO[bytes], archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    """Opens a zip's member, without zipfile's reader where that would cost too much.

    zipfile bounds what it inflates at once only for Deflate, and seeks in a member by reading all before it.
    """
    method = info.compress_type
    is_stored_wacz = method == zipfile.ZIP_STORED and info.filename.lower().endswith(".wacz")
    if info.flag_bits & _ENCRYPTED_FLAG or not (is_stored_wacz or method in (zipfile.ZIP_LZMA, *_BY_MAGIC)):
        return archive.open(info)
    file.seek(info.header_offset + 26)  # The lengths of the name and the extra field end the member's own header.
    start = info.header_offset + 30 + sum(struct.unpack("<HH", file.read(4)))
    stop = start + info.compress_size
    packed = stretch(file, start, stop)
    if is_stored_wacz:
        return packed
    if method == zipfile.ZIP_LZMA:  # Its five bytes of settings and a size make the header of an .lzma file.
        size = struct.pack("<q", -1 if info.flag_bits & _END_MARK_FLAG else info.file_size)
        inflated: Any = lzma.open(stretch(file, start + 9, stop, packed.read(9)[4:] + size))  # noqa: SIM115
    else:
        inflated = Inflated(packed)
    plain = copy.copy(info)  # As a stored member, it has its CRC checked.
    plain.compress_type, plain.compress_size = zipfile.ZIP_STORED, info.file_size
    return cast(IO[bytes], zipfile.ZipExtFile(inflated, "r", plain))


class _Plan(NamedTuple):
    kinds: list[FileKind]
    """The kind of each of the piece's members."""
    site: Site | None
    note: str = ""
    damage: str = ""


def inspect(source: Source, reading: Reading) -> Inspection:
    members, kinds = list[Member](), list[FileKind]()
    damage = ""
    with source.open() as file:
        archive = Archive(file)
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
        site = find_site(base, source.top, (_as_unpacked(source, member.name) for member in members))
    pieces = _pieces(members, kinds, site, reading.options.shard_bytes)
    pieces[-1] = pieces[-1]._replace(detail=pieces[-1].detail._replace(note=note, damage=damage))
    has_warc = any(kind.format == "warc" for kind in kinds)
    has_mhtml = any(kind == PAGE and is_named_mhtml(member.name) for member, kind in zip(members, kinds, strict=True))
    page_columns = MHTML_COLUMNS if has_mhtml else ()
    roles = roles_with(WARC_COLUMNS if has_warc else page_columns)
    return Inspection(SCHEMA, pieces, is_empty and not damage, roles, in_order=True, memory=memory)


def _path(member: Member) -> str:
    """A member's normalized path: without `./`, and never above the archive."""
    return posixpath.normpath(f"/{member.name.lstrip('/')}")[1:]


def _as_unpacked(source: Source, path: str) -> str:
    return f"{os.path.dirname(source.location)}/{path}"


def _kind(member: Member, reading: Reading) -> FileKind:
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
            if kind.format == PAGE_FILES:  # It gets its error row when it is read.
                return PAGE
            return _INNER if kind.format else kind
        kind = by_content(name, kind._replace(doubtful=True), head, reading.options)
    if kind.format == PAGE_FILES:
        return PAGE if not kind.doubtful or files.is_page(head) else OTHER
    if kind.format in ("jsonl", "csv"):
        return _INNER if shows_pages(kind, head, reading.options) and holds(head) > Holds.NOTHING else OTHER
    return _INNER if kind.is_table and kind.format != "warc" else kind


def _pieces(members: list[Member], kinds: list[FileKind], site: Site | None, target: int) -> list[Piece]:
    pieces = list[Piece]()
    first = weight = 0
    for stop, (member, kind) in enumerate(zip(members, kinds, strict=True), 1):
        if kind.format:
            weight += member.size + MIN_ROW_BYTES
        if weight >= target or stop == len(members):
            pieces.append(Piece(weight, first, stop, members[first].place, detail=_Plan(kinds[first:stop], site)))
            first, weight = stop, 0
    return pieces or [Piece(0, detail=_Plan([], site))]


def read(source: Source, piece: Piece, schema: pa.Schema, reading: Reading) -> Iterator[Record | RawBatch]:
    return in_batches(_read_members(source, piece, reading))


def _read_members(source: Source, piece: Piece, reading: Reading) -> Iterator[Record | Page]:
    plan: _Plan = piece.detail
    if plan.note:
        reading.left_out.append(plan.note)
    reading.skipped.update(kind.reason for kind in plan.kinds if not kind.format)
    if any(kind.format or kind == _RULES for kind in plan.kinds):
        with bookmarked(source, reading.options, Archive) as archive:
            archive.stream.on_read = reading.beat
            for kind, member in zip(plan.kinds, archive.members(piece.offset), strict=False):
                if kind.format or kind == _RULES:
                    yield from _pages(source, member, kind, plan.site, reading)
                reading.heartbeat.advance(member.size if kind.format else 0)
    if plan.damage:
        raise Damaged(plan.damage)


def _pages(
    source: Source, member: Member, kind: FileKind, site: Site | None, reading: Reading
) -> Iterator[Record | Page]:
    """The pages of one member. If it is broken, that is noted, and the other members are still read."""
    path = _path(member)
    url = site.url_of(_as_unpacked(source, path)) if site else ""
    try:
        if kind == _RULES:
            if url := rule_file_url(_as_unpacked(source, path), url):
                rules = rules_line(url, read_up_to(member.open(), MAX_RULES_BYTES + 1))
                reading.responses.append(RowlessResponse(url, None, 200, rules))
            return
        if kind != PAGE:
            yield from pages_of(Inflated(member.open(), reading.beat), reading)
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
