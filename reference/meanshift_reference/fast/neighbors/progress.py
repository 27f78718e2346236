"""Lets a caller follow a long search, without any clause knowing of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_WATCHER: ContextVar[Callable[[int], None] | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Callable[[int], None]) -> Iterator[None]:
    """Have `blocks_within` and `window_means` call this with each count of finished positions.

    The counts of one search add up to the number of its positions.
    """
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def finished(positions: int) -> None:
    if watcher := _WATCHER.get():
        watcher(positions)
