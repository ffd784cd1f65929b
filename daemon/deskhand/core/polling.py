"""Waits for something that can only be asked again."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import TypeVar

Found = TypeVar("Found")

INTERVAL = 0.03


def tries(seconds: float, interval: float = INTERVAL) -> Iterator[bool]:
    """Yields at once, and again after each pause, whether this is the last try.

    The last one begins after the time is up, so that a slow try can't hide what came during it.
    """
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        yield False
        time.sleep(interval)
    yield True


def poll(probe: Callable[[], Found], seconds: float, interval: float = INTERVAL) -> Found:
    """Returns the probe's first true answer, or its last answer once the time is up."""
    for _ in tries(seconds, interval):
        if found := probe():
            break
    return found
