"""One row of the table."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")
MEGABYTE = 10**6


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float | None
    """None where it could not be measured."""
    unit: str
    least: float | None = None
    most: float | None = None
    detail: str = ""
    failed: bool = False

    @property
    def verdict(self) -> str:
        if self.value is None:
            return "FAILED" if self.failed else "unmeasured"
        if self.least is not None:
            return "pass" if self.value >= self.least else "MISS"
        if self.most is not None:
            return "pass" if self.value <= self.most else "MISS"
        return ""

    @property
    def row(self) -> str:
        value = "" if self.value is None else f"{self.value:.{0 if self.value >= 100 else 2}f}{self.unit}"
        bounds = (("at least", self.least), ("at most", self.most))
        target = "".join(f"{words} {bound:g}{self.unit}" for words, bound in bounds if bound is not None)
        return f"| {self.measure} | {value} | {target} | {self.verdict} | {self.detail} |"


HEADING = "| Measure | Result | Target | Verdict | Detail |\n|---|---|---|---|---|"


class Time(NamedTuple):
    wall: float
    cpu: float
    """Of this process alone."""


def timed(work: Callable[[], T]) -> tuple[T, Time]:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, Time(time.perf_counter() - wall, time.process_time() - cpu)
