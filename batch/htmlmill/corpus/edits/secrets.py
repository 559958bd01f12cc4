"""Takes the secrets out of every URL that a corpus, its chunks or its changes would hold.

Links in `text` lose theirs before texts are compared, and all other columns as they are written.
"""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.compiled.strings import contain
from htmlmill.corpus.edits.cookies import without_cookies
from htmlmill.corpus.edits.texts import rewrite
from htmlmill.corpus.engine.rows import Rows
from htmlmill.corpus.engine.steps import Step
from htmlmill.corpus.engine.strings import edit_matching, map_strings
from htmlmill.corpus.tables.texts import may_have_links
from htmlmill.urls.secrets import MAY_HOLD_SECRETS, SIGNS_OF_SECRETS, with_clean_urls, without_secrets

_LEFT_ALONE = {"text", "html_content", "chunk_key", "text_hash"}
"""Columns that are not cleaned. A URL that a page shows its reader is its content."""
_WITHOUT_URLS = {"status", "page_kind", "encoding", "encoding_source", "text_language"}
_ONE_URL = re.compile(r"(?:[a-zA-Z][\w+.-]*:)?//\S+|[\w.-]+\.\w+/\S*")
_LINK_TARGET = re.compile(r"(?<=\]\()(?:(?<!\\\]\()<[^<>\n]*>|(?<!\\\]\()(?:[^\s()\\]|\\.|\([^\s()]*\))*+)(?=\))")


def _cleaned(strings: pa.Array, clean: Callable[[str], str]) -> pa.Array:
    return edit_matching(strings, MAY_HOLD_SECRETS, clean, SIGNS_OF_SECRETS)


def _clean_links(rows: Rows) -> None:
    """Takes the secrets out of the link targets in `text`. Servers write a visitor's session into each link."""
    if len(rows := may_have_links(rows)) and len(rows := rows.where(contain(rows["text"], "]("))):
        old = rows["text"]
        if (new := _cleaned(old, _with_clean_links)) is not old:
            is_changed = pc.not_equal(new, old)
            rewrite(rows.where(is_changed), new.filter(is_changed))


CLEAN_LINKS = Step([_clean_links])


def with_clean_links(rows: Rows, batch: pa.RecordBatch) -> pa.RecordBatch:
    """A batch of these rows as `CLEAN_LINKS` would leave it."""
    if not len(may_have_links(rows)) or not contain(batch["text"], "](").true_count:
        return batch
    if _cleaned(batch["text"], _with_clean_links) is batch["text"]:
        return batch
    _clean_links(rows)
    return pa.record_batch(rows.load(*batch.schema.names), schema=batch.schema)


def _with_clean_links(text: str) -> str:
    def clean(target: re.Match[str]) -> str:
        return f"<{without_secrets(target[0][1:-1])}>" if target[0].startswith("<") else without_secrets(target[0])

    return _LINK_TARGET.sub(clean, text)


def clean_urls(batch: pa.RecordBatch, with_keys: bool = True) -> pa.RecordBatch:
    """Takes the secrets out of the URLs in a batch's columns.

    The keys in a corpus of an earlier release may have secrets too.
    """
    named = zip(batch.schema.names, batch.columns, strict=True)
    columns = [
        column if name == "page_key" and not with_keys else _clean_column(name, column) for name, column in named
    ]
    return pa.record_batch(columns, schema=batch.schema)


def _clean_column(name: str, column: pa.Array) -> pa.Array:
    if name in _LEFT_ALONE or name in _WITHOUT_URLS or column.null_count == len(column):
        return column
    clean = {"url": _clean_url, "canonical_url": _clean_url, "id": _clean_id}.get(name, _clean_string)
    return map_strings(without_cookies(name, column), lambda strings: _cleaned(strings, clean))


def _clean_url(url: str) -> str:
    return without_secrets(url, may_lack_scheme=True)


def _clean_id(id: str) -> str:
    """An id without secrets.

    One with a path may be a URL without its scheme. Any other, such as `post:7@forum`, has no login.
    """
    return without_secrets(id, may_lack_scheme="/" in id)


def _clean_string(value: str) -> str:
    return without_secrets(value) if _ONE_URL.fullmatch(value) else with_clean_urls(value)
