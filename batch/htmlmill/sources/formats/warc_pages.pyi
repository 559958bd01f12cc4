from collections.abc import Iterable, Iterator

from htmlmill.sources.streams import Inflated
from htmlmill.sources.types import RawBatch, Reading, Record

class Page: ...

def pages_of(
    stream: Inflated, reading: Reading, is_first: bool = True, rest: Inflated | None = None
) -> Iterator[Page]: ...
def in_batches(items: Iterable[Page | Record]) -> Iterator[RawBatch | Record]: ...
