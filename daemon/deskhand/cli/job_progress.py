"""Shows how far a run has come, and how long it has left."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta

from deskhand.cli.output import PLAIN_PROGRESS_EVERY


class Pace:
    """Estimates the time left. The first row's time holds the setup's, so it doesn't count."""

    def __init__(self, total: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._total, self._clock = total, clock
        self._origin = (0, 0.0)

    def describe(self, ended: int) -> str:
        rows, since = self._origin
        words = f"{ended:,} of {self._total:,} rows"
        if not rows and ended:
            self._origin = (ended, self._clock())
        if not 0 < rows < ended < self._total:
            return words
        left = (self._clock() - since) / (ended - rows) * (self._total - ended)
        return f"{words}, {timedelta(seconds=round(left))} left"


@contextmanager
def row_progress(total: int) -> Iterator[Callable[[int], None]]:
    """Draws a bar on a terminal, and now and then a line elsewhere."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    pace, shown, told = Pace(total), 0, 0.0
    drawn = sys.stderr.isatty() and total > 1
    columns = (BarColumn(), TextColumn("{task.description}"))
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    task = bar.add_task(pace.describe(0), total=total)

    def show(ended: int) -> None:
        nonlocal shown, told
        if ended == shown or total < 2:
            return
        shown, words = ended, pace.describe(ended)
        bar.update(task, completed=ended, description=words)
        if not drawn and time.monotonic() - told > PLAIN_PROGRESS_EVERY:
            told = time.monotonic()
            print(words, file=sys.stderr)

    with bar if drawn else nullcontext():
        yield show
