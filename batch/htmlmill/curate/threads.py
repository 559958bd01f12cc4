"""Runs generators side by side and hands on their items in order, so that no result depends on the threads."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from queue import Empty, Queue
from threading import Event
from typing import Any, TypeVar

T = TypeVar("T")

_END = object()
_PATIENCE = 2  # Seconds. After a failure or an interrupt, a store may be what hangs.


@contextmanager
def in_order(jobs: Iterable[Iterable[T]], threads: int, ahead: int = 4) -> Iterator[Iterator[T]]:
    """Each job may be `ahead` items ahead of the caller, or any number if that is 0. Leaving the block stops them."""
    pool, stop, started = ThreadPoolExecutor(threads), Event(), deque[tuple[Future[None], Queue[Any]]]()

    def work(job: Iterable[T], queue: Queue[Any]) -> None:
        try:
            for item in job:
                if not stop.is_set():
                    queue.put(item)
                if stop.is_set():
                    break
        finally:
            if not stop.is_set():
                queue.put(_END)

    def oldest() -> Iterator[T]:
        future, queue = started[0]
        while (item := queue.get()) is not _END:
            yield item
        future.result()
        started.popleft()

    def items() -> Iterator[T]:
        for job in jobs:
            queue = Queue[Any](ahead)
            started.append((pool.submit(work, job, queue), queue))
            if len(started) > 2 * threads:
                yield from oldest()
        while started:
            yield from oldest()

    try:
        yield items()
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
        for _, queue in started:
            with suppress(Empty):
                queue.get_nowait()  # Makes room for a job that waits to hand on an item.
        wait([future for future, _ in started if future.running()], _PATIENCE)
