"""Pages that an archive says are gone or have moved, in an answer that is no HTML and so has no row."""

from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from htmlmill.curate.keys import fetch_times
from htmlmill.output.footer import Footer
from htmlmill.urls.keys import page_keys


def gone_pages(footers: Iterable[Footer]) -> Iterator[pa.RecordBatch]:
    for footer in footers:
        if footer.gone:
            urls, dates, statuses = zip(*footer.gone, strict=True)
            yield pa.record_batch(
                {
                    "page_key": page_keys(pa.array(urls, pa.string())),
                    "fetched": pc.fill_null(fetch_times(pa.array(dates, pa.string())), footer.files[0].mtime),
                    "reason": ["redirect" if status < 400 else "not_found" for status in statuses],
                }
            )
