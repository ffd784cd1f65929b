"""The driver for text fields: writing, reading back, and reading."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.scope import may_go_on_unseen
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.keys import EDITING, Chord
from deskhand.core.text import quote, shapes
from deskhand.core.values import agrees
from deskhand.engine.input_sender import KeyboardLostError
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import ink_extent
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels

SURE = 0.75
MAX_STARTS = 3
# The edge of a field cuts through a character or two, which then read as anything.
CUT_CHARACTERS = 2
_EMPTY_PARTS = re.compile(r"(?:mm|dd|yyyy) ?[/.-] ?(?:mm|dd)|-+ ?: ?-+", re.I)


def write(runner: StepRunner, locator: Locator) -> None:
    """Fills a field or types into it. A fill begins again after another window took the keyboard."""
    command, begun = runner.command, False
    secret = any(value in command.text for value in runner.task.secrets.values)
    step = replace(Input.of(command), secret=secret, paste=command.input == "paste")

    def checked(proposal: Proposal) -> Proposal:
        field, box = proposal.target, proposal.box
        if field is None or step.action == "type":
            return proposal
        if "\t" in step.text or ("\n" in step.text and field.tag != "textarea"):
            raise BadInputError(
                f"The value for {proposal.name} holds a tab or a line break, which would leave the field or "
                "send the form. Remove it from the value, or use `type` if that is meant."
            )
        if begun and not ink_extent(proposal.view.snapshot.crop(box.grown(-RIM))):
            problem = f"The window lost the keyboard, and {proposal.name} has lost what was typed until then"
            raise Miss(problem, "Check whether the app has acted on a part of the text.", marks=[box])
        if _EMPTY_PARTS.match(field.text or field.label):  # typed part by part, from the first
            spot = box.x1 + box.height // 2, box.centre[1]
            return replace(proposal, step=replace(proposal.step, action="type"), spot=spot)
        return proposal

    for starts_left in reversed(range(MAX_STARTS if step.action == "fill" else 1)):
        try:
            with runner.sending(step, locator.changed(checked)) as (result, proposal, before):
                result.verified = _prove(runner, locator.after(proposal), proposal, before)
            return
        except KeyboardLostError as error:
            if not starts_left:
                raise
            begun, locator = error.typed > 0, replace(locator, seen=None)


def _prove(runner: StepRunner, locator: Locator, proposal: Proposal, before: Snapshot) -> bool:
    """Whether the text was seen to arrive. Raises where it was seen not to."""
    step, field = proposal.step, proposal.target
    if runner.command.verify == "none" or (field is None and runner.command.then):
        return False
    if step.action == "fill":
        _read_back(runner, proposal, locator)
        return True
    changed = runner.await_change(proposal, before)
    if changed and field and field.tag == "input" and step.text.strip() and not proposal.secret:
        with suppress(DeskhandError):
            _read_back(runner, proposal, locator)
            return True
        runner.task.checkpoint()
        # Selecting a read-only field's text changes its pixels too.
        if not field.text or runner.reader.read(runner.snapshot(), field.box).text != field.text:
            return False
        changed = False
    # A terminal shows no password.
    if not changed and field and step.text.strip() and not (proposal.secret and field.tag != "input"):
        raise DeskhandError(
            f"The text didn't appear in {proposal.name}.", fix="Check that it isn't read-only."
        )
    return changed


def read(runner: StepRunner, locator: Locator) -> str:
    def probe(view: View) -> str:
        element = locator.element(view)
        text = sure_text(runner, view.snapshot, element)
        if is_cut_off(view.snapshot, element, text):
            fix = "Widen the window or the column, so that all of it shows."
            raise Miss(f"The text {quote(text)} is cut off", fix, marks=[element.box])
        return text

    return runner.wait_for(probe)


def sure_text(runner: StepRunner, snapshot: Snapshot, element: Element) -> str:
    """Two readings must agree, and the careful one must be sure of every character."""
    if "password" in element.state:
        raise Miss("The field is masked", "Read another target.", marks=[element.box])
    text, confidence = runner.reader.read(snapshot, element.box)
    if confidence < SURE or shapes(text) != shapes(element.text):
        fix = "Make the text larger, or raise the remote desktop's picture quality."
        raise Miss(
            f"The text is in doubt (it may be {quote(text or element.text)})", fix, marks=[element.box]
        )
    return text


def is_cut_off(snapshot: Snapshot, element: Element, text: str) -> bool:
    overflows = element.tag == "input" and _is_full(snapshot, element.box)
    return text.endswith(("…", "...")) or overflows or may_go_on_unseen(snapshot, element)


def _is_full(snapshot: Snapshot, box: Box) -> bool:
    inside = box.grown(-RIM)
    return ink_extent(snapshot.crop(inside)) > inside.width - 1.2 * box.height


def _read_back(runner: StepRunner, proposal: Proposal, locator: Locator) -> None:
    """A field that is too short for its text shows the end. Then Home brings the beginning into view."""
    typed, await_text = proposal.step.text, partial(_await_text, runner, proposal, locator)
    assert proposal.target is not None
    if proposal.target.tag == "textarea":
        await_text(lambda seen, now, box: ends_text_area(seen, typed, now.crop(box.grown(-RIM))))
        return

    def is_whole(seen: str) -> bool:
        held = proposal.target.text if proposal.target else ""
        # A field may have ended with this text before, so that alone shows nothing.
        is_added = proposal.step.action == "type" and seen != held and shapes(seen).endswith(shapes(typed))
        return is_added or agrees(seen, typed, runner.command.verify)

    def shows_all_or_end(seen: str, snapshot: Snapshot, box: Box) -> bool:
        return is_whole(seen) or (_is_full(snapshot, box) and _is_near_end(shapes(seen), shapes(typed)))

    def press_and_await(keys: Chord, fits: Callable[[str], bool]) -> None:
        runner.navigate(
            Proposal(Input("press", keys=keys, follows_up=True), runner.look(), proposal.window, None)
        )
        await_text(lambda seen, _, __: fits(shapes(seen)))

    seen = runner.read_back = await_text(shows_all_or_end)
    if seen is not None and not is_whole(seen) and proposal.step.action == "fill":
        press_and_await(EDITING.line_start, lambda start: _is_end(start[::-1], shapes(typed)[::-1]))
        # While typing, Tk lets the edge cut the last character. A jump to the end shows all of it.
        if not _is_end(shapes(seen), shapes(typed)):
            press_and_await(EDITING.line_end, lambda end: _is_end(end, shapes(typed)))


def ends_text_area(seen: str, typed: str, inside: Pixels) -> bool:
    """Only text that fills much of the area can have scrolled. Otherwise, its first keys were lost."""
    height, width = inside.shape[:2]
    may_scroll = ink_extent(inside) > width / 2 or ink_extent(inside.swapaxes(0, 1)) > height / 2
    seen, typed = shapes(seen), shapes(typed)
    return _is_end(seen, typed) and (may_scroll or len(seen) >= len(typed))


def _is_near_end(seen: str, typed: str) -> bool:
    """But for the last character, which may be cut, and so be read as another or as none."""
    return _is_end(seen, typed) or _is_end(seen, typed[:-1]) or _is_end(seen[:-1], typed[:-1])


def _is_end(seen: str, typed: str) -> bool:
    return seen == typed or any(
        len(seen) > 2 * CUT_CHARACTERS and typed.endswith(seen[cut:]) for cut in range(CUT_CHARACTERS + 1)
    )


def _await_text(
    runner: StepRunner, proposal: Proposal, locator: Locator, fits: Callable[[str, Snapshot, Box], bool]
) -> str | None:
    """Returns what the field shows, or None where it shows a mask."""
    typed = proposal.step.text
    shown = "the secret" if proposal.secret else quote(typed)

    def old_place(snapshot: Snapshot) -> list[Box]:
        window, was = snapshot.window_at(proposal.box.centre), proposal.window
        return [proposal.box] if window and (window.id, window.box) == (was.id, was.box) else []

    def probe(view: View) -> str | None:
        """The field may have moved since, and its name may have been a placeholder that is gone now."""
        places = old_place(snapshot := view.snapshot)
        with suppress(Miss):
            places.append(locator.element(view).box)
        problem = "was covered or moved before it could be read back"
        for box in places:
            seen, confidence = runner.reader.read(snapshot, box)
            if fits(seen, snapshot, box):
                return seen
            if box == places[-1] and typed and not seen.strip("*•●·∙ ") and (seen or not confidence):
                return None
            problem = f"shows {'other text' if proposal.secret else quote(seen)}"
        raise Miss(
            f"The {proposal.name} {problem} after typing {shown},",
            "If the app reformats it, set `verify`. If keys get lost, raise `key_delay`.",
            marks=places[-1:] or runner.run.marks,
        )

    for box in old_place(snapshot := runner.still_snapshot()):  # as a rule, which saves a parse
        if fits(seen := runner.reader.read(snapshot, box).text, snapshot, box):
            return seen
    return runner.wait_for(probe, PROOF_TIMEOUT + 4 * runner.command.settle)
