"""Alternating runs and their medians, so that a slow minute hits every contender alike."""

import time
from collections.abc import Callable, Mapping
from statistics import median

Rates = dict[str, dict[str, float]]
"""MB/s by race and tool."""

ALL_COLUMNS, SAME_WORK = "htmlmill", "htmlmill --no-metadata"


def race(
    contenders: Mapping[str, Callable[[], object]],
    rounds: int,
    reset: Callable[[], object] = lambda: None,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[str, float]:
    """Each contender's median seconds. `reset` runs before each turn and is not timed."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            reset()
            started = clock()
            contender()
            seconds[name].append(clock() - started)
    return {name: median(times) for name, times in seconds.items()}


def print_race(title: str, seconds: Mapping[str, float], size: int) -> None:
    """The first contender is the one that the others are compared with."""
    first = next(iter(seconds.values()))
    print(f"\n{title} ({size / 1e6:,.0f} MB of HTML)")
    for name, taken in seconds.items():
        print(f"  {name:28}{taken:8.3f} s {size / 1e6 / taken:7,.0f} MB/s {taken / first:7.2f} x the time", flush=True)
