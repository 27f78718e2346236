"""KM-GLOBAL-SEED: where a model with no `random_state` gets its seed."""

import secrets
import threading

from .. import parameters
from ..splitmix import WORD, SplitMix64


class _PerThread(threading.local):
    stream: SplitMix64 | None = None


_thread = _PerThread()


def set_global_seed(seed: int) -> None:
    """Make this thread's fits of `KMeans` repeatable, where they have no `random_state`."""
    parameters.check_integer("seed", seed, 0)
    if seed >= WORD:
        parameters.refuse("seed", "below 2**64", seed)
    _thread.stream = SplitMix64(int(seed))


def clear_global_seed() -> None:
    """Let this thread's unseeded fits take their seeds from the operating system again."""
    _thread.stream = None


def next_seed() -> int:
    return _thread.stream.next_word() if _thread.stream else secrets.randbits(64)
