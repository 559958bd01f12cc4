"""How a footer stores its long lists. A crawl of revisits makes them long, every run reads them, and only `curate`
needs them. So all but their first entries stay packed until they are asked for."""

import base64
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import starmap
from typing import Any, Generic, TypeVar

Entry = TypeVar("Entry", bound=tuple[Any, ...])

_MOST_LISTED = 100
_PACKED_BYTES = 8  # An entry takes at least about this much.


@dataclass(frozen=True)
class Packed(Generic[Entry]):
    listed: list[Entry] = field(default_factory=list)
    more: str = ""
    """The other entries as JSON, compressed with zlib, in Base64."""
    entry: Callable[..., Entry] | None = None

    @classmethod
    def of(cls, entries: Iterable[Entry], most_listed: int = _MOST_LISTED) -> "Packed[Entry]":
        listed = list(entries)
        if len(listed) <= most_listed:
            return cls(listed)
        more = zlib.compress(json.dumps(listed[most_listed:], separators=(",", ":")).encode())
        return cls(listed[:most_listed], base64.b64encode(more).decode(), type(listed[0]))

    def __bool__(self) -> bool:
        return bool(self.listed or self.more)

    def __iter__(self) -> Iterator[Entry]:
        yield from self.listed
        if self.more and self.entry:
            yield from starmap(self.entry, json.loads(zlib.decompress(base64.b64decode(self.more))))

    @property
    def rough_count(self) -> int:
        return len(self.listed) + len(self.more) // _PACKED_BYTES
