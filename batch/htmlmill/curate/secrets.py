"""Takes the secrets out of every URL that a corpus, its chunks or its changes would hold.

Links in `text` lose theirs before texts are compared, and all other columns as they are written.
"""

import re

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.rows import Rows
from htmlmill.curate.strings import edit_matching, map_strings
from htmlmill.curate.texts import may_have_links, rewrite
from htmlmill.urls.secrets import MAY_HOLD_SECRETS, with_clean_urls, without_secrets

_LEFT_ALONE = {"text", "html_content", "page_key", "duplicate_of", "chunk_key", "text_hash"}
"""A URL that a page shows its reader is its content, and keys have been cleaned."""
_ONE_URL = re.compile(r"(?:[a-zA-Z][\w+.-]*:)?//\S+|[\w.-]+\.\w+/\S*")
_LINK_TARGET = re.compile(r"(?<=\]\()(?:(?<!\\\]\()<[^<>\n]*>|(?<!\\\]\()(?:[^\s()\\]|\\.|\([^\s()]*\))*+)(?=\))")


def clean_links(rows: Rows) -> None:
    """A step. Servers write a visitor's session into each link."""
    if len(rows := may_have_links(rows)) and len(rows := rows.where(pc.match_substring(rows["text"], "]("))):
        old = rows["text"]
        if (new := edit_matching(old, MAY_HOLD_SECRETS, _with_clean_links)) is not old:
            is_changed = pc.not_equal(new, old)
            rewrite(rows.where(is_changed), new.filter(is_changed))


def _with_clean_links(text: str) -> str:
    def clean(target: re.Match[str]) -> str:
        return f"<{without_secrets(target[0][1:-1])}>" if target[0].startswith("<") else without_secrets(target[0])

    return _LINK_TARGET.sub(clean, text)


def clean_urls(batch: pa.RecordBatch) -> pa.RecordBatch:
    columns = [_clean_column(name, column) for name, column in zip(batch.schema.names, batch.columns, strict=True)]
    return pa.record_batch(columns, schema=batch.schema)


def _clean_column(name: str, column: pa.Array) -> pa.Array:
    if name in _LEFT_ALONE:
        return column
    clean = _clean_url if name in ("url", "canonical_url") else _clean_id if name == "id" else _clean_string
    return map_strings(column, lambda strings: edit_matching(strings, MAY_HOLD_SECRETS, clean))


def _clean_url(url: str) -> str:
    return without_secrets(url, may_lack_scheme=True)


def _clean_id(id: str) -> str:
    """One with a path may be a URL without its scheme. Any other, such as `post:7@forum`, has no login."""
    return without_secrets(id, may_lack_scheme="/" in id)


def _clean_string(value: str) -> str:
    return without_secrets(value) if _ONE_URL.fullmatch(value) else with_clean_urls(value)
