"""Keeps watch over the fields that were filled, and reads them once more just before the form is sent.

An app may flip a sign, put a date back or complete a name once its field is left.
"""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from deskhand.actions.copying import copy_line
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.popups import escape, new_menus, opened_by
from deskhand.actions.reading import is_full
from deskhand.actions.run import Filled
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_over
from deskhand.actions.widgets.read_back import is_end, is_start, look_of, selection_in
from deskhand.core.errors import DeskhandError
from deskhand.core.keys import parse_chord
from deskhand.core.text import quote, same_caption, same_glyphs, shapes
from deskhand.core.values import same_value
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import Snapshot, View, front, same_place
from deskhand.risk.words import group
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import UNREADABLE
from deskhand_parsers.screen import Element

SUGGESTION_TIMEOUT = 2.0
REWRITE_TIMEOUT = 1.0
# What an app does when a field is left may come a moment later, or with its server's answer.
LEAVING_PAUSE, REWRITE_PAUSE = 0.15, 0.5
LINES_OF_SUGGESTIONS = 10
MOST_ADDED_WORDS = 2
CARET_WIDTH = 6
MOST_MOVES = 8
_PARTS = re.compile(r"\d+([-/.])\d+\1\d+.*|\d+:\d\d.*")
# Backwards, since Tab completes a file's name, and out of a form's last field it may store the record.
LEAVE, RETURN = ("shift", "tab"), ("tab",)
_SUBMITTING = (("enter",), ("ctrl", "enter"), ("super", "enter"), ("ctrl", "s"), ("super", "s"))


class _MisreadError(DeskhandError):
    """Pixels show the value but for one character."""


def before_input(runner: StepRunner, locator: Locator | None) -> Locator | None:
    """Closes a list of suggestions that is in the command's way, and checks the fields if it submits them.

    Returns the locator, without a look that this has made old.
    """
    run, command = runner.run, runner.command
    # A button or an entry may rightly sort a grid, add a row to it, or clear the ticks.
    run.filled = [filled for filled in run.filled if not (_is_told(filled) and filled.was_submitted)]
    if not run.filled:
        return locator
    keys = parse_chord(command.text) if command.action == "press" else ()
    target = None
    if locator and (command.target or command.words):
        target = _make_way(runner, locator := replace(locator, seen=None))
        if command.writes and run.filled and run.filled[-1].has_caret:
            locator = _past_a_late_list(runner, locator, run.filled[-1])
    elif command.action in ("press", "type") and keys not in (*_SUBMITTING, ("escape",)):
        if keys[-1:] != ("tab",):  # the author is editing the field, or choosing from its list
            run.filled = [filled for filled in run.filled if not (filled.has_caret or _is_told(filled))]
        _lose_caret(runner, surely=keys[-1:] == ("tab",))
    if command.confirms_fields:
        _read_again(runner, run.filled, come_back=target is None)
        run.filled = []
    elif keys in _SUBMITTING or command.action == "menu" or (target and _submits(runner, target)):
        window = target.window if target and target.window.kind != "menu" else front(runner.look())
        own = [f for f in run.filled if f.done.window.id == window.id and not f.was_submitted]
        if not (target and target.target and group("dismissing").are(target.target.name)):
            # Enter may be meant for the field itself, and then needs the caret to have stayed.
            _read_again(runner, own, leave=not keys)
        for filled in own:
            filled.was_submitted, filled.was_left, filled.has_caret = True, True, False
    elif target and command.action not in ("hover", "scroll"):
        if command.action in ("click", "double_click", "drag"):  # it may be meant to change one
            run.filled = [filled for filled in run.filled if not filled.is_setting]
        _lose_caret(runner, surely=target.target is not None and target.target.tag == "textarea")
    return locator


def _is_told(filled: Filled) -> bool:
    """Whether it is a cell or a setting, whose own driver tells what it holds."""
    return filled.is_setting or (filled.done.target is not None and filled.done.target.tag == "td")


def _lose_caret(runner: StepRunner, *, surely: bool) -> None:
    for filled in runner.run.filled:
        filled.has_caret, filled.was_left = False, filled.was_left or surely


def _submits(runner: StepRunner, target: Proposal) -> bool:
    presses = target.target is not None and target.target.tag in ("button", "a", "icon", "menuitem")
    return presses and runner.command.action in ("click", "double_click")


def _make_way(runner: StepRunner, locator: Locator) -> Proposal | None:
    """Returns the command's target, with no list of suggestions left to cover it or swallow its click."""
    run, step = runner.run, Input.of(runner.command)

    def find(view: View) -> Proposal:
        return locator.offer(step, view)[0][0]

    def found(view: View) -> Proposal | None:
        with suppress(Miss):
            return find(view)
        return None

    if (latest := run.filled[-1]).has_caret:
        view = runner.await_view(found, min(runner.command.timeout, SUGGESTION_TIMEOUT) * (not step.writes))
        target, listed = found(view), _suggestions(latest, view)
        if target and not step.writes and any(e.box.holds(target.box.centre) for e in listed):
            if not runner.command.confirms_fields and (
                target.window.kind == "menu" or not _submits(runner, target)
            ):
                run.filled.pop()  # it is chosen on purpose
                return target
        elif _has_a_list(latest, view):
            escape(runner)
            target = None
            if _suggestions(latest, runner.settled()):
                latest.has_caret = not runner.follow_up(latest.done.window, LEAVE)
        elif listed and (target is None or step.writes):  # it may cover a part, such as a slider's number
            latest.has_caret, target = not runner.follow_up(latest.done.window, LEAVE), None
        if target:
            return target
    # Only a click may submit, and the other drivers do their own waiting.
    return runner.wait_for(find) if step.action == runner.command.action and not step.writes else None


def _past_a_late_list(runner: StepRunner, locator: Locator, latest: Filled) -> Locator:
    """Returns a locator that closes, once, a list which has come over the next field meanwhile."""
    earlier, may_close = len(runner.steps), True

    def offer(step: Input, view: View) -> Offer:
        nonlocal may_close
        try:
            return locator.offer(step, view)
        except Miss:
            has_begun = any(result.input_sent for result in runner.steps[earlier:])
            if may_close and not has_begun and _has_a_list(latest, view):
                may_close = False
                escape(runner)
            raise

    return replace(locator, offer=offer)


def _suggestions(filled: Filled, view: View) -> list[Element]:
    """Returns what has come up under the field since it was typed into."""
    box, new = filled.done.box, opened_by(filled.done, view)
    beneath = Box(box.x1, box.y2, box.x2, box.y2 + LINES_OF_SUGGESTIONS * box.height)
    if new_menus(view.snapshot, filled.done.view):
        return new
    # With its focus ring, the field itself may reach a little lower than it did.
    return [e for e in new if e.box.overlap(beneath).area and not box.holds(e.box.centre)]


def _has_a_list(filled: Filled, view: View) -> bool:
    """Whether a popup, or a longer form of its text, has come. At a message, Escape may close the dialog."""
    if new_menus(view.snapshot, filled.done.view):
        return True
    typed, most_words = shapes(filled.text), len(filled.text.split()) + MOST_ADDED_WORDS
    lines = (shapes(e.text) for e in _suggestions(filled, view) if len(e.text.split()) <= most_words)
    return bool(typed) and any(typed in line and typed != line for line in lines)


def _read_again(
    runner: StepRunner, fields: Sequence[Filled], *, leave: bool = True, come_back: bool = False
) -> None:
    """Raises unless each field that can be seen holds its value. The others are noted as unproven."""
    if doubtful := next((filled for filled in fields if not filled.proven), None):
        raise DeskhandError(
            f"The text in {doubtful.done.name} could not be read back, so the form wasn't sent.",
            fix="Check it, and send the form by hand.",
        )
    # In a text area, those keys would be text.
    holder = next(
        (f for f in fields if leave and not f.was_left and f.done.target and f.done.target.tag != "textarea"),
        None,
    )
    reading, moves = _Reading(runner, list(fields)), 0
    if holder and holder.has_caret and _has_a_list(holder, runner.settled()):
        escape(runner)
    while holder and moves < reading.most_moves() and runner.follow_up(holder.done.window, LEAVE):
        moves, holder.has_caret, holder.was_left = moves + 1, False, True
        pause = REWRITE_PAUSE + runner.command.settle if holder in reading.pending else 0
        _await_rewriting(runner, pause, reading.pending)
        with suppress(Miss):
            reading.check(runner.settled(), skip_selected=True)
    may_copy = leave and not come_back  # it takes the caret
    try:
        if reading.pending:
            runner.wait_for(reading.check, REWRITE_TIMEOUT + runner.command.settle)
    except _MisreadError:
        if not (
            may_copy
            and all(reading.may_be_misread(f) and _is_right_by_copy(runner, f) for f in reading.pending)
        ):
            raise
    for filled in reading.unseen:
        if not (may_copy and _is_right_by_copy(runner, filled)):
            runner.unproven.append(f"The {filled.done.name} was out of sight for the last reading.")
    if holder and come_back and not runner.follow_up(holder.done.window, *[RETURN] * moves):
        raise DeskhandError("The window lost the keyboard during the last reading.", fix="Try again.")


class _Reading:
    """The fields that are still to be seen right, over several looks."""

    def __init__(self, runner: StepRunner, pending: list[Filled]) -> None:
        self._runner, self.pending, self.unseen = runner, pending, list[Filled]()
        self._wrong: dict[Filled, Miss] = {}

    def check(self, view: View, *, skip_selected: bool = False) -> None:
        misses = []
        for filled in list(self.pending):
            # A selected text may lose its sign, so it can't clear a field that was seen to be wrong.
            if (skip_selected or filled in self._wrong) and _is_selected(filled, view.snapshot):
                misses += [self._wrong[filled]] if filled in self._wrong else []
                continue
            try:
                if not _is_seen_right(self._runner, filled, view) and not filled.was_submitted:
                    self.unseen.append(filled)
                self.pending.remove(filled)
            except Miss as miss:
                misses.append(self._wrong.setdefault(filled, miss))
        if misses:
            raise misses[0]

    def may_be_misread(self, filled: Filled) -> bool:
        return filled in self._wrong and self._wrong[filled].kind is _MisreadError

    def most_moves(self) -> int:
        """The field that gets the focus selects its text, and a date holds the focus once for each part."""
        dates = (filled for filled in self.pending if _PARTS.fullmatch(filled.text))
        if any(_is_selected(date, self._runner.snapshot()) for date in dates):
            return MOST_MOVES
        return 2 if self.pending else 0


def _is_selected(filled: Filled, now: Snapshot) -> bool:
    return not filled.is_setting and selection_in(filled.done, now) is not None


def _await_rewriting(runner: StepRunner, seconds: float, fields: Sequence[Filled]) -> None:
    """Gives the app that long to act on a field that was left. Readings made meanwhile only fill caches."""
    end = time.monotonic() + seconds
    time.sleep(LEAVING_PAUSE)
    view = runner.look()
    for filled in fields:
        if time.monotonic() < end and not (_is_told(filled) or _is_selected(filled, view.snapshot)):
            with suppress(Miss):
                _is_seen_right(runner, filled, view)
    time.sleep(max(0, end - time.monotonic()))


def _is_right_by_copy(runner: StepRunner, filled: Filled) -> bool:
    """Copies a plain field that pixels leave in doubt. False if it can't, and raises at another value."""
    if _is_told(filled) or filled.done.secret:
        return False
    view, field = runner.settled(), filled.done.target
    try:
        field = filled.find(view)
    except Miss:
        if field is None or not _has_not_moved(filled, view.snapshot):
            return False
    click = Proposal.at(Input("click", follows_up=True), view, field)
    if field.tag != "input" or _is_covered(field, view.snapshot) or not runner.navigate(click, retry=False):
        return False
    text = copy_line(runner, click.window)
    runner.follow_up(click.window, LEAVE)
    if text is not None and not same_value(text, filled.text):
        raise _changed(filled, text, field.box).error(0, runner.input_sent if runner.run.scripted else None)
    return text is not None


def _is_seen_right(runner: StepRunner, filled: Filled, view: View) -> bool:
    """False if the field can't be seen. Raises Miss if it holds another value."""
    old, snapshot = filled.done.target, view.snapshot
    assert old is not None
    if _is_told(filled):
        return _is_told_right(filled, view)
    there = [
        e for e in same_place(old, filled.done.view, view) if e.box.iou(old.box) > 0.5 or e.tag == old.tag
    ]
    places = [e for e in there[:1] if not e.label or same_caption(e.label, old.label)]
    if not places and _has_not_moved(filled, snapshot):  # the parser has missed it this time
        places = [replace(old, text="", value=None)]
    with suppress(Miss):
        found = filled.find(view)
        places += [found] if found not in there else []
    wrong: tuple[str, Box] | None = None
    for field in (place for place in places if not _is_covered(place, snapshot)):
        seen = field.text if field.tag == "select" and same_value(field.text, filled.text) else None
        if (seen := seen or _other_value(runner, filled, field, snapshot)) is None or same_value(
            seen, filled.text
        ):
            return True
        if filled.was_submitted and (not seen or same_glyphs(seen, old.text)):  # the form is ready for more
            return True
        if seen == UNREADABLE:
            continue
        if (
            field.value is not None
            or not seen
            or not (field.tag == "textarea" or (filled.look and is_full(snapshot, field.box)))
        ):
            wrong = wrong or (seen, field.box)
    if wrong is None:
        return False
    raise _changed(filled, *wrong)


def _is_told_right(filled: Filled, view: View) -> bool:
    """It is found by its address or name, since another may have scrolled into its place."""
    try:
        found = filled.find(view)
    except Miss:
        return False
    if found.text != filled.text:
        raise _changed(filled, found.text, found.box)
    return True


def _changed(filled: Filled, seen: str, box: Box) -> Miss:
    shown = "other text" if filled.done.secret else f"{quote(seen)} and not {quote(filled.text)}"
    # An app may drop a sign of its own while the field has the focus, so no copy can clear that.
    is_near = Levenshtein.distance(seen, filled.text) == 1 and not seen.startswith(("-", "−"))
    return Miss(
        f"The form wasn't sent, since the app changed the {filled.done.name}: it shows {shown}",
        "Set it after the step that changes it."
        if filled.is_setting
        else "Correct the value. If the change is right, give that step `verify: none`.",
        _MisreadError if is_near else DeskhandError,
        marks=[box],
        tells_wait=False,
    )


def _other_value(runner: StepRunner, filled: Filled, field: Element, snapshot: Snapshot) -> str | None:
    """Returns what the field holds, or None where it shows as much of its value as it has room for."""
    if field.value is not None:
        is_right = "".join(field.value.split()).casefold() == "".join(filled.text.split()).casefold()
        if is_right or not filled.look:
            return None if is_right else field.value
    # Once the caret has gone, the stem of a 4 may be taken for it. No digit is as thin as a caret.
    inside = filled.done.box.grown(-RIM)
    is_in_place = field.box.iou(filled.done.box) > 0.8
    if filled.proven_in and is_in_place and not differ(filled.proven_in.crop(inside), snapshot.crop(inside)):
        return None
    (seen, confidence), typed = runner.reader.read(snapshot, field.box), shapes(filled.text)
    if filled.look:
        text, width = look_of(runner, snapshot, field.box)
        if text == filled.look[0] and abs(width - filled.look[1]) <= CARET_WIDTH:
            return None
    if not seen and not confidence:
        return UNREADABLE
    has_no_room = field.tag == "textarea" or is_full(snapshot, field.box)
    return None if has_no_room and (is_start(shapes(seen), typed) or is_end(shapes(seen), typed)) else seen


def _has_not_moved(filled: Filled, now: Snapshot) -> bool:
    """Whether its window is where it was, and its label is drawn as and where it was."""
    done = filled.done
    labels = [
        e.box
        for e in done.view.screen.elements
        if done.target and e.text and e.text.rstrip(": *") == done.target.label
    ]
    window = now.window(done.window.id)
    in_place = window is not None and window.box == done.window.box and len(labels) == 1
    return in_place and not differ(done.view.snapshot.crop(labels[0]), now.crop(labels[0]))


def _is_covered(field: Element, snapshot: Snapshot) -> bool:
    window = snapshot.window_at(field.box.centre)
    return window is not None and bool(windows_over(snapshot, window, field.box.grown(-RIM)))
