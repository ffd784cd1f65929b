"""A check and a press as one act. The X server serves no other program in between, so no window can
open, move or take the keyboard there."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@contextmanager
def before_each_press(check: Callable[[], None]) -> Iterator[None]:
    """`check` raises to keep a key or button up. It may ask only connections that are `exempt`."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def exempt(display: Any) -> None:
    """Any other connection would wait for the press, which waits for its answer."""
    if display.has_extension("XTEST"):
        display.xtest_grab_control(True)
        display.sync()


@contextmanager
def pressing(display: Any, down: bool) -> Iterator[None]:
    if not down or (check := _check.get()) is None:
        yield
        return
    try:
        display.grab_server()
        display.sync()
        check()
        yield
    finally:
        display.ungrab_server()
        display.flush()
