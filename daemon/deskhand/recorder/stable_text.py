"""The parts of titles and captions that will be the same next time."""

from __future__ import annotations

import re
from collections.abc import Collection

from deskhand.engine.view import Snapshot
from deskhand_parsers.screen import Window

TITLE_PARTS = re.compile(r"\s+[-–—|·:»]\s+|:\s+")
# Numbers, file names, paths, addresses, the marks of unsaved work, and whatever is in brackets or quotes.
CHANGING = re.compile(r"\S*\d\S*|\S*\w[./\\@]\w\S*|[*•●]|[(\[“\"«].*?[)\]”\"»]")
TIME = re.compile(r"\d[:.]\d\d[:.]\d\d|\d:\d\d|\d+ ?%|\bago\b")
SHORTEST_VALUE = 3


def steady_words(text: str, values: Collection[str] = ()) -> str:
    """The longest stretch without anything that changes. `values` are what the person has entered."""
    for value in values:
        if len(value) >= SHORTEST_VALUE:
            text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", "*", text)
    stretches = (stretch.strip(" -–—|·:,#") for stretch in CHANGING.split(text))
    return max((s for s in stretches if sum(map(str.isalpha, s)) > 1), key=len, default="")


def family_of(window: Window, snapshot: Snapshot) -> list[Window]:
    """The windows of its program."""
    return [
        other
        for other in snapshot.windows
        if window.id in (other.id, other.owner)
        or other.id == window.owner
        or (window.client is not None and other.client == window.client)
    ]


def titled(window: Window, snapshot: Snapshot) -> Window | None:
    """Itself, or the window that a menu or an untitled dialog belongs to."""
    candidates = [w for w in family_of(window, snapshot) if w.kind != "menu" and w.title.strip()]
    return next(
        (w for wanted in (window.id, window.owner, snapshot.focus) for w in candidates if w.id == wanted),
        next(iter(candidates), None),
    )


def steady_title(window: Window, snapshot: Snapshot, values: Collection[str]) -> str:
    """The program's name if that tells it from the other windows, and more of the title if not."""
    parts = TITLE_PARTS.split(window.title.strip())
    if window.kind == "window":
        parts.reverse()
        parts.sort(key=lambda part: not (window.app and window.app.casefold() in part.casefold()))
    steady = [words for part in parts if (words := steady_words(part, values))]
    others = [w.title.casefold() for w in snapshot.windows if w.id != window.id and w.kind == "window"]
    choices = [*steady, *(part.strip("*•● ") or part for part in parts)]
    return next((c for c in choices if not any(c.casefold() in other for other in others)), choices[0])
