"""Follows a field after the typing, since the app may yet complete or reformat what was typed."""

from __future__ import annotations

import re

from deskhand.core.command import Verify
from deskhand.core.text import same_glyphs, shapes
from deskhand.core.values import agrees
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot
from deskhand.recorder.composer import Composer
from deskhand.recorder.draft import Entry
from deskhand.recorder.frame_buffer import menus_of
from deskhand.recorder.frame_reader import FrameReader, control_at
from deskhand.recorder.gestures import Click, Gesture, Press, Scroll, Typing
from deskhand.recorder.landing import is_in_sight

DATE = re.compile(
    r"\d{4}([-./])\d\d?\1\d\d?|\d\d?([-./])\d\d?\2(?:\d\d){1,2}"
    r"|\d\d?[-. ]+[^\W\d]{3,9}[-. ]+\d{4}|[^\W\d]{3,9} \d\d?, ?\d{4}"
)
AMOUNT = re.compile(r"-?\d[\d,.']*[.,]\d\d?")
ARROWS = ("down", "up")
# One character more may be the caret, misread.
MIN_COMPLETION = 2


def date_shown(reading: str) -> str:
    """Returns the date if that is all a field shows, without the caret that may be read after it."""
    found = DATE.match(reading)
    return found[0] if found and len(reading[found.end() :].strip()) < MIN_COMPLETION else ""


def verify_for(text: str) -> Verify:
    """Returns how to read such text back. An app may show the next row's 7.5 as 7.50, if not this one's."""
    return "date" if DATE.fullmatch(text) else "number" if AMOUNT.fullmatch(text) else "exact"


class OpenField:
    """The field of the newest `fill`, until the person moves on."""

    def __init__(self, reader: FrameReader, composer: Composer, entry: Entry, done: Proposal) -> None:
        self._reader, self._composer, self._entry, self._done = reader, composer, entry, done
        self._arrowed = False
        self.is_open = True

    def follow(self, gesture: Gesture) -> bool:
        """Corrects the `fill` by what the next gesture left. Returns whether that was all it did."""
        before, after = gesture.before.snapshot, gesture.after
        chord = "+".join(gesture.chord) if isinstance(gesture, Press) else ""
        lists = [
            m for m in menus_of(before) if m.box.overlap(self._done.box.grown(self._done.box.height)).area
        ]
        self.compare(before)
        if isinstance(gesture, Scroll):
            self.is_open = any(each.box.holds(gesture.point) for each in lists)
            return self.is_open
        self.is_open = chord in ARROWS
        self._arrowed |= self.is_open
        if isinstance(gesture, Typing) or _main_windows(before) != _main_windows(after):
            return False
        seen, had = self._read(after), self._entry.command.text
        if isinstance(gesture, Click):
            chooses = any(each.box.holds(gesture.point) for each in lists) or self._is_offer(gesture, seen)
        else:
            chooses = chord == "enter" and (self._arrowed or bool(lists and _extends(seen, had)))
            chooses |= chord in ARROWS and bool(lists or (seen and not same_glyphs(seen, had)))
        if chooses and seen:
            self._take(seen)
            return True
        self.compare(after)
        return chord == "escape" and bool(lists)

    def compare(self, snapshot: Snapshot) -> None:
        """Notes another format, or text that the app has added after what was typed."""
        seen, command = self._read(snapshot), self._entry.command
        if not seen or agrees(seen, command.text, command.verify):
            return
        kinds: tuple[Verify, ...] = ("date", "number")
        if kind := next((kind for kind in kinds if agrees(seen, command.text, kind)), None):
            self._entry.update(verify=kind)
        elif re.sub(r"\D", "", date_shown(seen)) == command.text:  # the field adds the separators
            self._take(date_shown(seen))
        elif _extends(seen, command.text):
            self._take(seen)

    def _take(self, seen: str) -> None:
        if not agrees(seen, self._entry.command.text, self._entry.command.verify):
            self._composer.refill(self._entry, seen, verify_for(seen))
        self._composer.drop_presses(*ARROWS)

    def _is_offer(self, click: Click, seen: str) -> bool:
        """Whether it was on a suggestion that is drawn inside the window, as in a web page."""
        if not seen or same_glyphs(seen, self._entry.command.text) or self._done.box.holds(click.point):
            return False
        clicked = control_at(self._reader.view(click.before.snapshot, self._done.window), click.point)
        return clicked is not None and shapes(seen) in shapes(clicked.text)

    def _read(self, snapshot: Snapshot) -> str:
        place = self._done
        if not is_in_sight(snapshot, place.window, place.box):
            return ""
        return self._reader.read(snapshot, place.box).rstrip("| ")  # the caret


def _extends(seen: str, typed: str) -> bool:
    return shapes(seen).startswith(shapes(typed)) and len(shapes(seen)) >= len(shapes(typed)) + MIN_COMPLETION


def _main_windows(snapshot: Snapshot) -> set[tuple[int, str]]:
    """Returns what changes when a key or a click has sent a form off, and not only filled a field."""
    return {(window.id, window.title.strip("* ")) for window in snapshot.windows if window.kind != "menu"}
