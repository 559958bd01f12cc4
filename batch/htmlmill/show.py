"""`htmlmill show`: one page to standard output."""

import json
import re
import sys

from htmlmill.errors import UsageError
from htmlmill.options import Options
from htmlmill.records import HARMLESS
from htmlmill.rows.columns import column_names
from htmlmill.rows.page import lone_converter
from htmlmill.terminal import say, say_bug

# The text holds no controls but tab and line feed, except in a listing's C1 range, which terminals obey too.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show(
    path: str, options: Options, *, url: str | None, content_type: str | None, as_json: bool, explain: bool
) -> int:
    notes: list[str] = []
    converter = lone_converter(options)
    page = converter.page(_read(path, options.max_page_bytes), url, content_type, notes if explain else None)
    for traceback in converter.bugs:
        say_bug(traceback)
    for note in notes:
        print(_CONTROLS.sub("\ufffd", note), file=sys.stderr)
    if as_json:
        row = {"id": path, **{name: getattr(page, name) for name in column_names(options)}, "source": path}
        _write(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(row, ensure_ascii=False, default=str)))
    elif page.text:
        _write(_CONTROLS.sub("\ufffd", page.text))
    else:
        say(f"{page.status}: {page.error}")
    return 0 if page.status in HARMLESS else 1


def _read(path: str, limit: int) -> bytes:
    """A file's bytes, or standard input's for `-`. One byte past the limit is enough to refuse the page."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(limit + 1)
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _write(text: str) -> None:
    """Writes a line to standard output, always in UTF-8, also under cron's C locale."""
    sys.stdout.buffer.write(text.encode(errors="replace") + b"\n")
    sys.stdout.buffer.flush()
