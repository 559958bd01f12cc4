"""Where a command writes."""

import os
import re

from htmlmill.errors import UsageError
from htmlmill.output.json_lines import JSON_LINES_NAME
from htmlmill.storage import Local, cause, locate

_OTHER_FORMAT = re.compile(r"\.(json|jl|[ct]sv|txt|html?|arrow|feather|pq|warc|zip|tar|gz|zstd?|bz2|xz|lz4|br)$", re.I)


class Destination:
    """A folder or file to write. What is there says which of the two it is. If nothing is, the name does."""

    def __init__(self, spelling: str, expected: str) -> None:
        if spelling in ("", "-"):
            raise UsageError(expected)
        self.storage, self.location = locate(spelling, is_output=True)
        self.is_local, name = isinstance(self.storage, Local), os.path.basename(self.location)
        if self.is_local:
            self.location = os.path.realpath(self.location)
        try:
            entry = self.storage.stat(self.location)
        except OSError as error:
            raise UsageError(f"cannot use {self.location}: {cause(error)}") from None
        if entry and entry.kind in ("special", "unreadable"):  # Opening a pipe would wait for ever.
            raise UsageError(f"cannot use {self.location}: {entry.error or 'it is not a regular file or a folder'}")
        name = "" if spelling.partition("?")[0].endswith("/") else name
        json_lines = JSON_LINES_NAME.search(name)
        self.exists = entry is not None
        self.is_file = entry.kind != "folder" if entry else bool(json_lines or name.lower().endswith(".parquet"))
        self.json_suffix = json_lines[0] if json_lines and self.is_file else ""
        self.is_misnamed = not self.exists and not self.is_file and bool(_OTHER_FORMAT.search(name))
