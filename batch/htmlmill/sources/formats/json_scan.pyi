from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any

class Use(IntEnum):
    SKIP = 0
    SHAPE = 1
    VALUE = 2
    PAGE = 3

def parse_objects(
    data: bytearray,
    bounds: list[int],
    in_array: bool,
    uses: Mapping[str, Use],
    parse_odd: Callable[[int], tuple[dict[str, Any] | None, bytes | None]],
    pages: Any,
) -> tuple[list[dict[str, Any]], list[int], list[bool]]: ...
