from htmlmill.text.main.extractor import Extractor
from htmlmill.text.main.model import Model

RESULT_NAMES: tuple[str, ...]

class TextConverter:
    extractor: Extractor | None
    keep_missed: bool
    def __init__(
        self,
        *,
        markdown: bool,
        links: bool,
        images: bool,
        model: Model | None,
        engine: str = "visitor",
        sections: bool = False,
        keeps_elements: bool = False,
    ) -> None: ...
    def with_visitor(self, page: bytes, url: bytes, content_type: bytes) -> dict[str, str | None]: ...
