"""Shows how far a step is: as a bar on a terminal, and elsewhere as a line now and then, which suits a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from htmlmill.terminal import say

FIRST_LINE_SECONDS = 30.0  # A short run stays silent.
_LONGEST_SILENCE = 600


@contextmanager
def progress(step: str, total: int, quiet: bool, unit: str = "B") -> Iterator[Callable[[int], None] | None]:
    """Gives a function that takes the amount done so far."""
    if quiet or not total or not sys.stderr:
        yield None
    elif sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(
            desc=step, total=total, unit=unit, unit_scale=True, leave=False, dynamic_ncols=True, miniters=0
        ) as bar:

            def show(done: int) -> None:
                bar.update(max(done - bar.n, 0))  # A task that starts again does not move the bar back.

            yield show
    else:
        yield _lines(step, total)


def _lines(step: str, total: int) -> Callable[[int], None]:
    started, due = time.monotonic(), FIRST_LINE_SECONDS

    def show(done: int) -> None:
        nonlocal due
        if (elapsed := time.monotonic() - started) >= due:
            due = elapsed + min(elapsed, _LONGEST_SILENCE)
            say(f"{step}: {done / total:.0%} after {elapsed:,.0f} s")

    return show
