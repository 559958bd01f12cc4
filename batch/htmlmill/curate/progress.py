"""One bar that names the present step. It is shown only on a terminal, so cron logs stay clean."""

import sys
from typing import Any


class Progress:
    def __init__(self, quiet: bool) -> None:
        self._is_shown = not quiet and bool(sys.stderr and sys.stderr.isatty())
        self._bar: Any = None

    def start(self, step: str, rows: int | None = None) -> None:
        """A step whose rows are not counted shows its name alone."""
        self.close()
        if self._is_shown:
            from tqdm import tqdm

            look = {"unit": " rows", "unit_scale": True, "bar_format": "{desc}" if rows is None else None}
            self._bar = tqdm(desc=step, total=rows, leave=False, dynamic_ncols=True, miniters=1, **look)

    def advance(self, rows: int) -> None:
        if self._bar is not None:
            self._bar.update(rows)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
