"""The columns of the formats that hold pages and nothing else: page files, archives of them, and WARC."""

from collections.abc import Collection

import pyarrow as pa

from htmlmill.sources.roles import Roles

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


def roles_with(passed: Collection[str]) -> Roles:
    """`passed` names the columns that the source fills, and that so pass through."""
    roles = {name: SCHEMA.names.index(name) for name in _ROLES}
    return Roles(**roles, passed=tuple(index for index, name in enumerate(SCHEMA.names) if name in passed))
