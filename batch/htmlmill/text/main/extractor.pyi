from collections.abc import Callable

FEATURES: int
LOCAL_FEATURES: int

class Extractor:
    observer: Callable[[Extractor], None] | None
    def texts(self) -> list[str]: ...
    def features(self) -> tuple[bytes, slice, bytes, list[int]]: ...
