from collections.abc import Callable

FEATURES: int

class Extractor:
    observer: Callable[[list[str], bytes], None] | None
