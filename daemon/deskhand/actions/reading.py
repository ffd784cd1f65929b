"""Reads an element's value from the most exact source, and says whether it is in doubt and why."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal

import numpy as np

from deskhand.actions.scope import may_go_on_unseen
from deskhand.core import patterns
from deskhand.core.text import quote
from deskhand.engine.pixels import inked_columns
from deskhand.engine.recheck import RIM
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.doubts import LOOK_ALIKES, Examined
from deskhand_parsers.screen import Element

Doubt = Literal["", "look_alikes", "cut_off", "script", "unclear", "masked", "pattern"]

_USE_THE_TREE = "turn on the app's accessibility support"
_EXPLANATIONS: dict[Doubt, tuple[str, str]] = {
    "": ("", ""),
    "look_alikes": (
        "The text is in doubt, as some characters look alike (it may be {})",
        f"Give a `pattern` that only one reading fits, or {_USE_THE_TREE}.",
    ),
    "cut_off": ("The text {} is cut off", "Widen the window or the column, so that all of it shows."),
    "script": (
        "The text is in doubt, as its script can't be read from pixels (part of it may be {})",
        f"If the app runs on this desktop, {_USE_THE_TREE}.",
    ),
    "unclear": (
        "The text is in doubt (it may be {})",
        "Make the text larger, or raise the remote desktop's picture quality.",
    ),
    "masked": ("The field is masked", "Read another target."),
    "pattern": (
        "The text {} doesn't fit the pattern",
        "Correct `pattern`, or check that the target is right.",
    ),
}


@dataclass(frozen=True)
class Value:
    text: str = field(repr=False)
    """The best reading, even if it is in doubt."""
    source: Literal["tree", "clipboard", "pixels"] = "pixels"
    doubt: Doubt = ""
    rival: str = field(default="", repr=False)
    """Another text that the same pixels may be."""

    @property
    def problem(self) -> str:
        return _EXPLANATIONS[self.doubt][0].format(
            " or ".join(map(quote, [self.text, self.rival][: 1 + bool(self.rival)]))
        )

    @property
    def fix(self) -> str:
        return _EXPLANATIONS[self.doubt][1]


def read_value(
    reader: ScreenReader, snapshot: Snapshot, element: Element, pattern: str | None = None
) -> Value:
    """Reads an element from the tree if that knows it, and else from pixels. All of it must fit `pattern`."""
    if "password" in element.state:
        return Value("", doubt="masked")
    if element.value is not None:
        return exact(element.value, "tree", pattern)
    examined = reader.examine(snapshot, element.box)
    if element.text and not examined.text and not examined.flaw:  # the parse saw text there
        return Value(element.text, doubt="unclear")
    if not examined.flaw and is_cut_off(snapshot, element, examined.text):
        return Value(examined.text, doubt="cut_off")
    return settle(examined, pattern)


def exact(text: str, source: Literal["tree", "clipboard"], pattern: str | None = None) -> Value:
    """A text that the app itself told, checked against the pattern."""
    fits = pattern is None or any(True for _ in _fitting(tuple(text), pattern))
    return Value(text, source, "" if fits else "pattern")


def settle(examined: Examined, pattern: str | None = None) -> Value:
    """Chooses among a reading's look-alikes. Only a pattern that leaves exactly one choice settles them."""
    if examined.flaw:
        return Value(examined.text, doubt=examined.flaw)
    # What the shapes ruled out counts again only if the pattern allows nothing else.
    wider = [own + next((group for group in LOOK_ALIKES if own[0] in group), "") for own in examined.options]
    for options in (examined.options, wider):
        if texts := list(islice(_fitting(options, pattern), 2)):
            return Value(texts[0], doubt="look_alikes", rival=texts[1]) if texts[1:] else Value(texts[0])
    return Value(examined.text, doubt="pattern")


def is_cut_off(snapshot: Snapshot, element: Element, text: str) -> bool:
    """Whether the text ends in an ellipsis, fills its field, or runs under another window."""
    overflows = element.tag == "input" and is_full(snapshot, element.box)
    return text.endswith(("…", "...")) or overflows or may_go_on_unseen(snapshot, element)


def is_full(snapshot: Snapshot, box: Box) -> bool:
    """Whether a field's text leaves so little room that it may have scrolled."""
    inside = box.grown(-RIM)
    columns, room = inked_columns(snapshot.crop(inside)), 1.2 * box.height
    # The room may lie between the text and an arrow at the field's end.
    return len(columns) > 1 and bool(max(inside.width - np.ptp(columns), np.diff(columns).max()) < room)


def _fitting(options: Sequence[str], pattern: str | None) -> Iterator[str]:
    """Yields the texts that the options can spell and the pattern allows, likeliest first."""
    deadline, beginnings = time.monotonic() + patterns.TIMEOUT, [""]
    while beginnings:
        text = beginnings.pop()
        while len(text) < len(options) and len(options[len(text)]) == 1:
            text += options[len(text)]
        is_whole, left = len(text) == len(options), max(0, deadline - time.monotonic())
        if pattern and not patterns.matches(pattern, text, whole=True, partial=not is_whole, seconds=left):
            continue
        if is_whole:
            yield text
        else:
            beginnings += [text + choice for choice in reversed(dict.fromkeys(options[len(text)]))]
