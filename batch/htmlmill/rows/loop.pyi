from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from htmlmill.records import Fault
from htmlmill.rows.converter import PageConverter

class PageArrays:
    def __init__(
        self,
        html: pa.Array,
        url: pa.Array | None,
        content_type: pa.Array | None,
        domain: pa.Array | None,
        http_status: pa.Array | None,
        robots: pa.Array | None,
    ) -> None: ...

def convert_rows(
    converter: PageConverter,
    pages: PageArrays,
    start: int,
    names: list[str],
    faults: Mapping[int, Fault],
    cursor: memoryview,
    pages_before: int,
    full_bytes: int,
) -> dict[str, Any]: ...
