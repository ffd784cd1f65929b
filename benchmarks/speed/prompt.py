"""From Enter in the prompt to the painted proposal, with a real daemon and UI."""

from __future__ import annotations

import time
from contextlib import closing, suppress
from statistics import median
from typing import Any

from Xlib import XK, X
from Xlib.error import XError
from Xlib.ext import xtest

from benchmarks.speed.figures import Figure
from benchmarks.speed.resident import daemon
from benchmarks.speed.scenes import SCENES, showing, xdotool
from benchmarks.speed.steps import WAYS, Steps
from deskhand.core.errors import DeskhandError
from deskhand.desktop import x11
from deskhand.desktop.virtual import VirtualDesktop
from deskhand.ipc.client import Client

# Each is asked once, so that no ranking is remembered.
REQUESTS = (
    ("click Export", "click New order", "click Refresh", "click Unpaid only", "click Print"),
    (
        "make a paper copy",
        "send this to the printer",
        "output on paper",
        "get a hard copy",
        "put it on paper",
    ),
)
FIRST_KEY_AFTER, BETWEEN_KEYS = 0.4, 0.12
"""A quick typist. Enter follows at the same pace, too soon to count as confirming the prompt's outline."""
STILL_FOR, TIMEOUT = 0.3, 60
CARD_TOP = 48


def measure(desktop: VirtualDesktop, steps: Steps) -> list[Figure]:
    with showing(SCENES["browser"], desktop):
        baseline = steps.baseline_for(REQUESTS[0][0]).wall
        with daemon(desktop) as client, closing(x11.connect()) as display:
            display.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
            times = [[_ask(words, client, display) for words in own] for own in REQUESTS]
    return [
        Figure(
            f"Enter to the overlay, {way}",
            baseline / median(own),
            "x",
            least=30,
            detail=f"{median(own) * 1000:.0f} ms against {baseline:.2f} s; at worst {max(own) * 1000:.0f} ms",
        )
        for way, own in zip(WAYS, times, strict=True)
    ]


def _await_state(client: Client, state: str) -> None:
    deadline = time.monotonic() + TIMEOUT
    while client.ask("status")["state"] != state:
        if time.monotonic() > deadline:
            raise DeskhandError(f"The daemon never came to be {state}.")
        time.sleep(0.02)


def _ask(words: str, client: Client, display: Any) -> float:
    xdotool("key", "ctrl+alt+space")
    _await_state(client, "prompting")
    time.sleep(FIRST_KEY_AFTER)
    xdotool(
        "type", "--delay", round(2000 * BETWEEN_KEYS), words
    )  # it waits for half of the delay between keys
    while display.pending_events():
        display.next_event()
    enter, pressed = display.keysym_to_keycode(XK.XK_Return), time.perf_counter()
    for event in (X.KeyPress, X.KeyRelease):
        xtest.fake_input(display, event, enter)
    display.flush()
    seconds = _card_painted(client, display, words) - pressed
    print(f"Enter to the overlay, “{words}”: {seconds:.3f} s")
    client.ask("cancel")
    _await_state(client, "idle")
    return seconds


def _card_painted(client: Client, display: Any, words: str) -> float:
    """The card is the last window to appear. It is painted when its top stops changing."""
    card, seen, since = None, None, time.perf_counter()
    while (now := time.perf_counter()) - since < TIMEOUT:
        while display.pending_events():
            if (event := display.next_event()).type == X.MapNotify and event.override:
                card = event.window
        with suppress(XError):
            top = (
                card and card.get_image(0, 0, card.get_geometry().width, CARD_TOP, X.ZPixmap, -1 % 2**32).data
            )
            if top != seen:
                seen, since = top, time.perf_counter()
        if now - since > STILL_FOR:
            status = client.ask("status")
            if status["proposal"] and seen:
                return since
            if status["state"] == "idle":
                break
        time.sleep(0.004)
    raise DeskhandError(f"“{words}” led to no proposal.")
