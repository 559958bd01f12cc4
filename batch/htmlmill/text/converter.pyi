from collections.abc import Callable

from htmlmill.text.main.extractor import Extractor
from htmlmill.text.main.forest import Forest
from htmlmill.text.parse.events import Events

RESULT_NAMES: tuple[str, ...]

class TextConverter:
    extractor: Extractor | None
    def __init__(self, *, markdown: bool, links: bool, images: bool, model: Forest | None) -> None: ...
    def with_visitor(self, page: bytes, url: bytes, content_type: bytes) -> dict[str, str | None]: ...
    def with_engine(self, engine: Callable[[Events], None], url: bytes) -> dict[str, str | None]: ...
