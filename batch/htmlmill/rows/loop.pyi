from collections.abc import Mapping

import pyarrow as pa

from htmlmill.page import PageConverter
from htmlmill.rows.converter import Fault

class Batch:
    def __init__(
        self,
        pages: PageConverter,
        html: pa.Array,
        url: pa.Array | None,
        content_type: pa.Array | None,
        domain: pa.Array | None,
    ) -> None: ...
    def convert(self, faults: Mapping[int, Fault], cursor: memoryview, first_page: int) -> dict[str, pa.Array]: ...
