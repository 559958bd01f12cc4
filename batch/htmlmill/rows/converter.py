"""Converts an Arrow array of pages to the columns that describe them."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa

from htmlmill.options import Options
from htmlmill.page import Page, PageConverter
from htmlmill.rows.loop import Batch


class Fault(NamedTuple):
    """The verdict on a page that must not be converted: its reader failed, or it killed a worker."""

    status: str
    error: str


def page_schema(options: Options) -> pa.Schema:
    names = [name for name in vars(Page()) if options.html or name != "html_content"]
    return pa.schema((name, pa.int32() if name == "replacements" else pa.string()) for name in names)


class BatchConverter:
    """Converts the batches of one shard in turn, with one domain cache.

    `cursor` is a writable one-item int64 buffer. It holds the number of the page being converted, counted from this
    converter's first page, and -1 between batches, so that another process can tell which page hangs or crashes.
    """

    def __init__(self, options: Options, cursor: memoryview | None = None) -> None:
        self.schema = page_schema(options)
        self._names = self.schema.names
        self._pages = PageConverter(options)
        self._cursor = memoryview(bytearray(8)).cast("q") if cursor is None else cursor
        self._seen = 0

    @property
    def counts(self) -> Counter[str]:
        """cache_hits, detector_calls and overruled_labels so far."""
        return self._pages.decoder.counts

    def convert(
        self,
        html: pa.Array,
        url: pa.Array | None = None,
        content_type: pa.Array | None = None,
        domain: pa.Array | None = None,
        faults: Mapping[int, Fault] = {},
    ) -> pa.RecordBatch:
        """A row for each page. `domain` serves where the URL names no host; `faults` is keyed by index in `html`."""
        columns = Batch(self._pages, html, url, content_type, domain).convert(faults, self._cursor, self._seen)
        self._cursor[0] = -1
        self._seen += len(html)
        return pa.RecordBatch.from_arrays([columns[name] for name in self._names], schema=self.schema)
