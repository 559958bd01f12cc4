from collections.abc import Callable

from htmlmill.text.main.extractor import Extractor
from htmlmill.text.main.model import Model
from htmlmill.text.parse.events import Events
from htmlmill.text.select.selection import Selection

RESULT_NAMES: tuple[str, ...]

class TextConverter:
    extractor: Extractor | None
    keep_missed: bool
    def __init__(
        self, *, markdown: bool, links: bool, images: bool, model: Model | None, engine: str = "visitor"
    ) -> None: ...
    def convert_page(
        self, page: bytes, url: bytes, content_type: bytes, selection: Selection | None
    ) -> dict[str, str | None]: ...
    def with_visitor(self, page: bytes, url: bytes, content_type: bytes) -> dict[str, str | None]: ...
    def with_engine(self, engine: Callable[[Events], None], url: bytes) -> dict[str, str | None]: ...
