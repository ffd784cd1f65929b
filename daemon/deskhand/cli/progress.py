"""Shows on stderr how far a long command has come, and how long it has left."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

PLAIN_EVERY = 5.0


class Pace:
    """Estimates the time left. The first item's time holds the setup's, so it doesn't count."""

    def __init__(self, total: int | None, clock: Callable[[], float] = time.monotonic) -> None:
        self._total, self._clock = total or 0, clock
        self._origin = (0, 0.0)

    def describe(self, ended: int) -> str:
        first, since = self._origin
        words = f"{ended:,} of {self._total:,}" if self._total else f"{ended:,}"
        if not first and ended:
            self._origin = (ended, self._clock())
        if not 0 < first < ended < self._total:
            return words
        left = (self._clock() - since) / (ended - first) * (self._total - ended)
        return f"{words}, {timedelta(seconds=round(left))} left"


@contextmanager
def progress(what: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Draws a bar on a terminal, and now and then a line elsewhere.

    Yields the function to call after each item, or at any time with the number that have ended.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    pace, shown, told = Pace(total), 0, time.monotonic()
    drawn = sys.stderr.isatty() and total not in (0, 1)
    columns = (TextColumn(what), BarColumn(), TextColumn("{task.description}"))
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=sys.stdout.isatty())
    task = bar.add_task(pace.describe(0), total=total)

    def show(ended: int | None = None) -> None:
        nonlocal shown, told
        if ended == shown or total == 1:
            return
        shown = shown + 1 if ended is None else ended
        bar.update(task, completed=shown, description=(words := pace.describe(shown)))
        if not drawn and (shown == total or time.monotonic() - told > PLAIN_EVERY):
            told = time.monotonic()
            print(f"{what}: {words}", file=sys.stderr)

    with bar if drawn else nullcontext():
        yield show
