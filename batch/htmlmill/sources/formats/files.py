"""Page files: one page each, as HTML or MHTML. Archives of them and WARC have the same columns."""

import io
import time
from collections.abc import Collection, Iterable
from typing import IO

import pyarrow as pa

from htmlmill.records import too_large
from htmlmill.sources.addresses import rule_file_url
from htmlmill.sources.html import OWN_OUTPUT, SNIFF_BYTES, is_mhtml, is_named_mhtml, is_report, looks_like_html
from htmlmill.sources.opt_outs import MAX_RULES_BYTES, rules_line
from htmlmill.sources.roles import Roles
from htmlmill.sources.streams import Inflated, head_of, is_compressed, read_up_to
from htmlmill.sources.types import (
    Fingerprint,
    Inspection,
    Piece,
    Reading,
    Record,
    RowlessResponse,
    Source,
    fingerprint,
    label,
)
from htmlmill.urls.mirrors import mirror_address

SCHEMA = pa.schema(
    {
        "html": pa.large_binary(),
        "id": pa.string(),
        "url": pa.string(),
        "domain": pa.string(),
        "robots": pa.string(),
        "warc_date": pa.string(),  # As written: real archives hold dates that do not exist.
        "http_status": pa.int32(),
        "content_type": pa.string(),
        "warc_truncated": pa.string(),
        "http_method": pa.string(),
    }
)
WARC_COLUMNS = ("warc_date", "http_status", "content_type", "warc_truncated", "http_method")
MHTML_COLUMNS = ("warc_date",)
_ROLES = ("html", "id", "url", "domain", "robots", "http_status", "content_type")
RULES = "file of a site's rules"
_READ_WHOLE = 1 << 20  # A larger file is sniffed or measured first: it may be a film.
_MHTML_GROWTH = 3  # Quoted-printable may triple a page.


def roles_with(passed: Collection[str]) -> Roles:
    """The roles of SCHEMA's columns. `passed` names those that the source fills, and that so pass through."""
    roles = {name: SCHEMA.names.index(name) for name in _ROLES}
    return Roles(**roles, passed=tuple(index for index, name in enumerate(SCHEMA.names) if name in passed))


ROLES = roles_with(())


def inspection(weight: int, names: Iterable[str] = ()) -> Inspection:
    """The inspection of a run of page files. They are all alike, so the job never has to look into one beforehand."""
    roles = roles_with(MHTML_COLUMNS) if any(map(is_named_mhtml, names)) else ROLES
    return Inspection(SCHEMA, [Piece(weight)], roles=roles)


def read(source: Source, reading: Reading) -> Record | str:
    """The file's page, or why it has none."""
    limit = reading.options.max_page_bytes
    if source.doubtful and (url := rule_file_url(source.location, source.url)):
        data = source.storage.read(source.location, MAX_RULES_BYTES + 1)
        reading.fingerprints[source.name] = fingerprint(data)
        date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(source.mtime // 10**9))  # Its shard has many files.
        reading.responses.append(RowlessResponse(url, date, 200, rules_line(url, data)))
        return RULES
    if source.size > _READ_WHOLE and (source.doubtful or source.size > limit):
        with source.open() as file:
            is_other = source.doubtful and not is_page(head_of(file, SNIFF_BYTES, must_be_sound=True))
            if is_other or source.size > limit:
                reading.fingerprints[source.name] = Fingerprint(source.checksum())
                return "other file" if is_other else named(source, page_in(file, source.name, source.size, limit))
    data = source.storage.read(source.location, source.size + 1)
    if len(data) != source.size:  # It was rewritten after it was listed, or the store serves it unpacked.
        data = source.storage.read(source.location, max(limit, SNIFF_BYTES) + 1)
    reading.fingerprints[source.name] = fingerprint(data)
    if source.doubtful and not is_page(head_of(io.BytesIO(data), SNIFF_BYTES, must_be_sound=True)):
        return "other file"
    if is_compressed(data) or (data[:1] != b"<" and (is_mhtml(data) or is_named_mhtml(source.name))):
        page = page_in(io.BytesIO(data), source.name, len(data), limit)
    else:
        page = _page_within_limit(data, limit)
    return OWN_OUTPUT if source.walked and is_report(page.values.get("html", b"")) else named(source, page)


def is_page(head: bytes) -> bool:
    return is_mhtml(head) or looks_like_html(head)


def page_in(file: IO[bytes], name: str, size: int, limit: int) -> Record:
    """The page of a file that may be compressed, and is read no further than the limit needs."""
    stream = Inflated(file)
    data = read_up_to(stream, SNIFF_BYTES)
    is_mime = is_mhtml(data) or (is_named_mhtml(name) and data[:1].isalpha())
    if size > limit and not is_mime and not stream.compressed:
        return Record({}, fault=too_large(limit))
    most = _MHTML_GROWTH * limit + _READ_WHOLE if is_mime else limit
    data += read_up_to(stream, most + 1 - len(data))
    stream.check()
    if not is_mime:
        return _page_within_limit(data, limit)
    from htmlmill.sources.formats.mhtml import page_of

    page = page_of(data, len(data) <= most, limit)
    if not is_named_mhtml(name):  # Whether a shard has the column goes by names, and no row may depend on its shard.
        page.values["warc_date"] = None
    return page


def with_name(page: Record, name: str, folders: str, url: str) -> Record:
    """Sets a page's `id`, `url` and `domain`. `domain` includes the file's path, for the rules that name one."""
    address = mirror_address(folders, name.rpartition("/")[2])
    page.values.update(id=name, domain=address, url=page.values.get("url") or url or None)
    return page


def named(source: Source, page: Record) -> Record:
    name = label(source.name)
    return with_name(page, name, name.rpartition("/")[0], source.url)


def _page_within_limit(data: bytes, limit: int) -> Record:
    return Record({"html": data}, len(data)) if len(data) <= limit else Record({}, fault=too_large(limit))
