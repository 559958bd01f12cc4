from collections import Counter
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
    faults: Mapping[int, Fault],
    failures: Mapping[int, str],
    cursor: memoryview,
    pages_before: int,
    full_bytes: int,
) -> list[pa.Array]: ...
def doubtful_values(array: pa.Array) -> list[bytes]: ...
def count_values(array: pa.Array) -> Counter[str]: ...
def array_of(values: list[Any], kind: pa.DataType) -> pa.Array: ...
