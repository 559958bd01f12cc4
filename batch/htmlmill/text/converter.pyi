from collections.abc import Callable

from htmlmill.text.parse.events import Events

RESULT_NAMES: tuple[str, ...]

class TextConverter:
    def __init__(self, *, markdown: bool, links: bool, images: bool, main: bool) -> None: ...
    def with_visitor(self, page: bytes, url: bytes, content_type: bytes) -> dict[str, str | None]: ...
    def with_engine(self, engine: Callable[[Events], None], url: bytes) -> dict[str, str | None]: ...
