from htmlmill.encoding import Decoder
from htmlmill.options import Options
from htmlmill.rows.columns import Page
from htmlmill.rows.settings import SiteSettings

class PageConverter:
    options: Options
    decoder: Decoder
    bugs: list[str]
    settings_for: SiteSettings
    def __init__(self, options: Options) -> None: ...
    def page(
        self, html: bytes | str | None, url: str | None, content_type: str | None, notes: list[str] | None = None
    ) -> Page: ...
