from collections.abc import Callable

FEATURES: int

class Selector:
    observer: Callable[[list[str], bytes], None] | None
