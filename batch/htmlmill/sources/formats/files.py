"""Page files: one page each, as HTML or MHTML."""

import io
import time
from collections.abc import Iterable
from typing import IO

from htmlmill.records import too_large
from htmlmill.sources.addresses import rule_file_url
from htmlmill.sources.folders import mirror_host
from htmlmill.sources.formats.pages import MHTML_COLUMNS, SCHEMA, roles_with
from htmlmill.sources.html import OWN_OUTPUT, SNIFF_BYTES, is_mhtml, is_report, looks_like_html
from htmlmill.sources.opt_outs import MAX_RULES_BYTES, rules_line
from htmlmill.sources.streams import Inflated, first_bytes, is_compressed, read_up_to
from htmlmill.sources.types import (
    Fingerprint,
    Inspection,
    Piece,
    Reading,
    Record,
    RowlessAnswer,
    Source,
    fingerprint,
    label,
)

ROLES = roles_with(())
RULES = "file of a site's rules"
_READ_WHOLE = 1 << 20  # A larger file is sniffed or measured first: it may be a film.
_MHTML_GROWTH = 3  # Quoted-printable may triple a page.


def inspection(weight: int, names: Iterable[str] = ()) -> Inspection:
    """Page files are all alike, so the job never has to look into one beforehand."""
    roles = roles_with(MHTML_COLUMNS) if any(map(is_named_mhtml, names)) else ROLES
    return Inspection(SCHEMA, [Piece(weight)], roles=roles)


def is_named_mhtml(name: str) -> bool:
    return ".mht" in name.rpartition("/")[2].lower()


def read(source: Source, reading: Reading) -> Record | str:
    """The file's page, or why it has none."""
    limit = reading.options.max_page_bytes
    if source.doubtful and (url := rule_file_url(source.location, source.url)):
        data = source.storage.read(source.location, MAX_RULES_BYTES + 1)
        reading.fingerprints[source.name] = fingerprint(data)
        date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(source.mtime // 10**9))  # Its shard has many files.
        reading.gone.append(RowlessAnswer(url, date, 200, rules_line(url, data)))
        return RULES
    if source.size > _READ_WHOLE and (source.doubtful or source.size > limit):
        with source.storage.open(source.location) as file:
            is_other = source.doubtful and not is_page(first_bytes(file, SNIFF_BYTES))
            if is_other or source.size > limit:
                reading.fingerprints[source.name] = Fingerprint(source.checksum())
                file.seek(0)
                return "other file" if is_other else named(source, page_in(file, source.name, source.size, limit))
    data = source.storage.read(source.location, source.size + 1)
    if len(data) != source.size:  # It was rewritten after it was listed, or the store serves it unpacked.
        data = source.storage.read(source.location, max(limit, SNIFF_BYTES) + 1)
    reading.fingerprints[source.name] = fingerprint(data)
    if source.doubtful and not is_page(first_bytes(io.BytesIO(data), SNIFF_BYTES) if is_compressed(data) else data):
        return "other file"
    if is_compressed(data) or (data[:1] != b"<" and (is_mhtml(data) or is_named_mhtml(source.name))):
        page = page_in(io.BytesIO(data), source.name, len(data), limit)
    else:
        page = Record({"html": data}, len(data)) if len(data) <= limit else _too_large(limit)
    return OWN_OUTPUT if source.walked and is_report(page.values.get("html", b"")) else named(source, page)


def is_page(head: bytes) -> bool:
    return is_mhtml(head) or looks_like_html(head)


def page_in(file: IO[bytes], name: str, size: int, limit: int) -> Record:
    """The page of a file that may be compressed, and is read no further than the limit needs."""
    stream = Inflated(file)
    data = read_up_to(stream, SNIFF_BYTES)
    is_mime = is_mhtml(data) or (is_named_mhtml(name) and data[:1].isalpha())
    if size > limit and not is_mime and not stream.compressed:
        return _too_large(limit)
    most = _MHTML_GROWTH * limit + _READ_WHOLE if is_mime else limit
    data += read_up_to(stream, most + 1 - len(data))
    stream.check()
    if not is_mime:
        return Record({"html": data}, len(data)) if len(data) <= limit else _too_large(limit)
    from htmlmill.sources.formats.mhtml import page_of

    page = page_of(data, len(data) <= most, limit)
    if not is_named_mhtml(name):  # Whether a shard has the column goes by names, and no row may depend on its shard.
        page.values["warc_date"] = None
    return page


def with_name(page: Record, name: str, folders: str, url: str) -> Record:
    page.values.update(id=name, domain=mirror_host(folders), url=page.values.get("url") or url or None)
    return page


def named(source: Source, page: Record) -> Record:
    name = label(source.name)
    return with_name(page, name, name.rpartition("/")[0], source.url)


def _too_large(limit: int) -> Record:
    return Record({}, fault=too_large(limit))
