from typing import Any

import pyarrow as pa

from htmlmill.corpus.chunking.limits import Limit

class Chunker:
    def __init__(self, limit: Limit, ignored: str, with_context: bool) -> None: ...
    def __len__(self) -> int: ...
    def add(
        self,
        page: int,
        key: str,
        url: str | None,
        title: str | None,
        utf8: bytes | memoryview,
        sections: list[tuple[Any, ...]] | None,
        blocks: list[tuple[Any, ...]] | None,
        is_markdown: bool,
    ) -> int: ...
    def take(self) -> dict[str, pa.Array]: ...

def first_key(page_key: str, text: str) -> str: ...
