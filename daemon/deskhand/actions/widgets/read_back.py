"""Reads a field after typing, to prove that it holds what was typed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from deskhand.actions.copying import copy_line
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.reading import is_full
from deskhand.actions.runner import StepRunner
from deskhand.core.errors import DeskhandError
from deskhand.core.keys import EDITING
from deskhand.core.text import quote, shapes
from deskhand.core.values import agrees, same_value
from deskhand.engine.pixels import NOISE, ink_extent
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

# The edge of a field cuts through a character or two, which then read as anything.
CUT_CHARACTERS = 2
MASKS = "*•●·∙ "
FEW_DOTS = "….‥"  # what a short password's mask reads as


class NotReadBackError(DeskhandError):
    """The field was not seen to hold what was typed."""


@dataclass
class ReadBack:
    runner: StepRunner
    done: Proposal
    locator: Locator
    text: str
    """What the field is to hold or, after `type`, to end with."""
    look: tuple[str, int] | None = None
    """Set where only a copy could prove it."""
    seen_in: Snapshot | None = None
    """The screen on which it was read, if the field was still in its place."""

    def prove(self, seconds: float, *, may_copy: bool = True) -> str | None:
        """Returns what the field holds, or None where it shows a mask. Raises if that is anything else."""
        field = self.done.target
        assert field is not None
        if field.tag == "textarea":
            return self._await(
                lambda seen, now, box: ends_text_area(seen, self.text, _inside(now, box)), seconds
            )
        # Pixels may not be able to read the script at all, and waiting wouldn't help.
        can_copy = may_copy and field.tag == "input" and not self.done.secret
        if can_copy and not shapes(self.text).isascii() and (copied := self._copied()):
            return copied
        try:
            return self._from_pixels(seconds)
        except NotReadBackError:
            if can_copy and (copied := self._copied()):
                return copied
            raise

    def is_whole(self, seen: str) -> bool:
        command, field = self.runner.command, self.done.target
        if self.done.step.action == "type" and field and field.text:
            # A field may have ended with this text before, so that alone shows nothing.
            return shapes(seen) != shapes(field.text) and shapes(seen).endswith(shapes(self.text))
        # Words can't say `verify`.
        return agrees(seen, self.text, command.verify) or (not command.target and same_value(seen, self.text))

    def _from_pixels(self, seconds: float) -> str | None:
        typed = shapes(self.text)

        def is_completed(seen: str) -> bool:
            """Whether more follows the text. A selection can spoil a character, or the whole reading."""
            if len(shapes(seen)) > len(typed) > 0 and shapes(seen).startswith(typed[:-1] or typed):
                return True
            is_a_word = self.text[-1:].isalpha() and not self.done.secret
            return (
                is_a_word
                and (selection_in(self.done, self.runner.snapshot()) or 0) > self.done.box.height / 2
            )

        def shows_all_or_end(seen: str, now: Snapshot, box: Box) -> bool:
            return self.is_whole(seen) or (is_full(now, box) and _is_near_end(shapes(seen), typed))

        seen = self._await(lambda seen, *place: shows_all_or_end(seen, *place) or is_completed(seen), seconds)
        if seen and is_completed(seen) and not self.is_whole(seen):
            # What the app added is selected. If it isn't, the caret is at the end, and nothing is deleted.
            self.runner.follow_up(self.done.window, ("delete",))
            seen = self._await(shows_all_or_end, seconds)
        if seen is not None and not self.is_whole(seen) and self.done.step.action == "fill":
            # A field that is too short for its text shows the end.
            self.runner.follow_up(self.done.window, EDITING.line_start)
            self._await(lambda start, *_: is_start(shapes(start), typed), seconds)
            # While typing, Tk lets the edge cut the last character. A jump to the end shows all of it.
            self.runner.follow_up(self.done.window, EDITING.line_end)
            if not is_end(shapes(seen), typed):
                self._await(lambda end, *_: is_end(shapes(end), typed), seconds)
        return seen

    def _copied(self) -> str | None:
        """Returns the field's text, if a copy of it is right."""
        text = copy_line(self.runner, self.done.window)
        if text is None or not self.is_whole(text):
            return None
        self.look = look_of(self.runner, self.runner.still_snapshot(), self.done.box)
        return text

    def _await(self, fits: Callable[[str, Snapshot, Box], bool], seconds: float) -> str | None:
        runner, done = self.runner, self.done

        def old_place(snapshot: Snapshot) -> list[Box]:
            window = snapshot.window_at(done.box.centre)
            return (
                [done.box] if window and (window.id, window.box) == (done.window.id, done.window.box) else []
            )

        def probe(view: View) -> str | None:
            """The field may have moved since, and its name may have been a placeholder that is gone now."""
            places, problem = old_place(snapshot := view.snapshot), "was covered or moved"
            with suppress(Miss):
                field = self.locator.element(view)
                places.append(field.box)
                if field.value is not None and self.is_whole(field.value):
                    return field.value
            for box in places:
                seen, confidence = runner.reader.read(snapshot, box)
                if fits(seen, snapshot, box):
                    return seen
                if box == places[-1] and self.text and is_masked(seen, confidence, secret=done.secret):
                    return None
                problem = f"shows {'other text' if done.secret else quote(seen)}"
            typed = "the secret" if done.secret else quote(self.text)
            raise Miss(
                f"The {done.name.removeprefix('the ')} {problem} after typing {typed}",
                "If the app reformats it, set `verify`. If keys get lost, raise `key_delay`.",
                NotReadBackError,
                marks=places[-1:] or runner.run.marks,
                tells_wait=False,
            )

        snapshot = runner.still_snapshot(ahead=lambda now: runner.reader.read(now, done.box))
        for box in old_place(snapshot):  # as a rule, which saves a parse
            if fits(seen := runner.reader.read(snapshot, box).text, snapshot, box):
                self.seen_in = snapshot
                return seen
        return runner.wait_for(probe, seconds)


def look_of(runner: StepRunner, snapshot: Snapshot, box: Box) -> tuple[str, int]:
    """Returns what a field's pixels read as, rightly or not, and how wide its text is."""
    return shapes(runner.reader.read(snapshot, box).text), ink_extent(_inside(snapshot, box))


def selection_in(done: Proposal, now: Snapshot) -> int | None:
    """Returns how far into a field a solid block of another colour begins behind its text, if one does."""
    box = done.box.grown(-RIM)
    band = box._replace(y1=box.centre[1] - box.height // 4, y2=box.centre[1] + box.height // 4)
    before, after = done.view.snapshot.crop(band), now.crop(band)
    if not band.area or before.shape != after.shape:
        return None
    paper = np.median(before.reshape(-1, 3), axis=0)
    solid = (np.abs(after - paper).max(axis=2) > NOISE).mean(axis=0) > 0.7
    width = max(5, box.height // 4)
    starts = np.flatnonzero(np.convolve(solid, np.ones(width), "valid") == width)
    return int(starts[0]) if len(starts) else None


def is_masked(seen: str, confidence: float, *, secret: bool = False) -> bool:
    """Whether a reading is of dots or stars. An empty field reads as nothing, and surely."""
    return not seen.strip(MASKS + FEW_DOTS * secret) and bool(seen or not confidence)


def ends_text_area(seen: str, typed: str, inside: Pixels) -> bool:
    """Whether it shows the text's end. Unless that fills much of the area, all of it must show."""
    height, width = inside.shape[:2]
    may_scroll = ink_extent(inside) > width / 2 or ink_extent(inside.swapaxes(0, 1)) > height / 2
    seen, typed = shapes(seen), shapes(typed)
    return is_end(seen, typed) and (may_scroll or len(seen) >= len(typed))


def is_start(seen: str, typed: str) -> bool:
    return is_end(seen[::-1], typed[::-1])


def is_end(seen: str, typed: str) -> bool:
    return seen == typed or any(
        len(seen) > 2 * CUT_CHARACTERS and typed.endswith(seen[cut:]) for cut in range(CUT_CHARACTERS + 1)
    )


def _is_near_end(seen: str, typed: str) -> bool:
    """Whether it is the end but for the last character, which may be cut and read as another or as none."""
    return is_end(seen, typed) or is_end(seen, typed[:-1]) or is_end(seen[:-1], typed[:-1])


def _inside(snapshot: Snapshot, box: Box) -> Pixels:
    return snapshot.crop(box.grown(-RIM))
