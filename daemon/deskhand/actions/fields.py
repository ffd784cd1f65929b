"""Filling a field and reading one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from deskhand.actions.attempt import Attempt
from deskhand.actions.matching import Matcher
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.moves import on, on_focus, words_of
from deskhand.actions.scope import may_go_on_unseen
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.keys import EDITING, Chord, typable
from deskhand.core.targets import Target
from deskhand.core.text import quote, shapes
from deskhand.core.values import agrees
from deskhand.engine.input_sender import KeyboardLostError
from deskhand.engine.inputs import Action, Input
from deskhand.engine.pixels import ink_extent
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import Snapshot
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Pixels

SURE = 0.75
READ_BACK_TIMEOUT = 3.0
MAX_STARTS = 3
# The edge of a field cuts through a character or two, which then read as anything.
CUT_CHARACTERS = 2


def writing_step(attempt: Attempt, target: Target | None) -> Input:
    command = attempt.command
    secret = any(value and value in command.text for value in attempt.run.task.secrets.values)
    action: Action = "fill" if target else "type"
    return Input(
        action, words_of(target), typable(command.text), secret=secret, paste=command.input == "paste"
    )


def fill(attempt: Attempt, target: Target) -> None:
    """It replaces the whole text, so it can begin again after another window took the keyboard."""
    step, begun = writing_step(attempt, target), False

    def propose(step: Input, now: Matcher) -> Proposal:
        proposal = on(target, "write")(step, now)
        if "\t" in step.text or ("\n" in step.text and proposal.target and proposal.target.tag != "textarea"):
            raise BadInputError(
                f"The value for {proposal.name} holds a tab or a line break, which would leave the field or "
                "send the form. Remove it from the value, or use `type` if that is meant."
            )
        if begun and not ink_extent(now.view.snapshot.crop(proposal.box.grown(-RIM))):
            problem = f"The window lost the keyboard, and {proposal.name} has lost what was typed until then"
            raise Miss(
                problem, "Check whether the app has acted on a part of the text.", marks=[proposal.box]
            )
        return proposal

    for starts_left in reversed(range(MAX_STARTS)):
        try:
            with attempt.sending(step, propose) as (result, proposal, _):
                if attempt.command.verify != "none":
                    _read_back(attempt, proposal, target)
                    result.verified = True
            return
        except KeyboardLostError as error:
            if not starts_left:
                raise
            begun = error.typed > 0


def read(attempt: Attempt, target: Target) -> str:
    def probe(now: Matcher) -> str:
        element = the_one(now, target, "read")
        text = sure_text(attempt, now.view.snapshot, element)
        if is_cut_off(now.view.snapshot, element, text):
            fix = "Widen the window or the column, so that all of it shows."
            raise Miss(f"The text {quote(text)} is cut off", fix, marks=[element.box])
        return text

    return attempt.wait_for(probe)


def sure_text(attempt: Attempt, snapshot: Snapshot, element: Element) -> str:
    """Two readings must agree, and the careful one must be sure of every character."""
    if "password" in element.state:
        raise Miss("The field is masked", "Read another target.", marks=[element.box])
    text, confidence = attempt.reader.read(snapshot, element.box)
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


def _read_back(attempt: Attempt, proposal: Proposal, target: Target) -> None:
    """A field that is too short for its text shows the end. Then Home brings the beginning into view."""
    typed, await_text = proposal.step.text, partial(_await_text, attempt, proposal, target)
    assert proposal.target is not None
    if proposal.target.tag == "textarea":
        await_text(lambda seen, now, box: ends_text_area(seen, typed, now.crop(box.grown(-RIM))))
        return

    def shows_all_or_end(seen: str, snapshot: Snapshot, box: Box) -> bool:
        return agrees(seen, typed, attempt.command.verify) or (
            _is_full(snapshot, box) and _is_near_end(shapes(seen), shapes(typed))
        )

    def press_and_await(keys: Chord, fits: Callable[[str], bool]) -> None:
        with attempt.sending(Input("press", keys=keys), on_focus(attempt), last=False):
            await_text(lambda seen, _, __: fits(shapes(seen)))

    seen = await_text(shows_all_or_end)
    if seen is not None and not agrees(seen, typed, attempt.command.verify):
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


class _NotReadBack(Miss):
    def error(self, seconds: float, input_sent: bool) -> DeskhandError:
        return DeskhandError(f"{self.problem}; input was sent.", fix=self.fix, says_if_sent=True)


def _await_text(
    attempt: Attempt, proposal: Proposal, target: Target, fits: Callable[[str, Snapshot, Box], bool]
) -> str | None:
    """Returns what the field shows, or None where it shows a mask."""
    typed = proposal.step.text

    def old_place(snapshot: Snapshot) -> list[Box]:
        window, was = snapshot.window_at(proposal.box.centre), proposal.window
        return [proposal.box] if window and (window.id, window.box) == (was.id, was.box) else []

    def probe(now: Matcher) -> str | None:
        """The field may have moved since, and its name may have been a placeholder that is gone now."""
        snapshot, found = now.view.snapshot, now.find(target, "write")
        places = old_place(snapshot) + [element.box for element in found if len(found) == 1]
        problem = "was covered or moved before it could be read back"
        for box in places:
            seen, confidence = attempt.reader.read(snapshot, box)
            if fits(seen, snapshot, box):
                return seen
            if box == places[-1] and typed and not seen.strip("*•●·∙ ") and (seen or not confidence):
                return None
            problem = f"shows {'other text' if proposal.secret else quote(seen)}"
        raise _NotReadBack(
            f"The {proposal.name} {problem} after typing {'the secret' if proposal.secret else quote(typed)}",
            "If the app reformats it, set `verify`. If keys get lost, raise `key_delay`.",
            marks=places[-1:] or attempt.run.marks,
        )

    for box in old_place(snapshot := attempt.still_snapshot()):  # as a rule, which saves a parse
        if fits(seen := attempt.reader.read(snapshot, box).text, snapshot, box):
            return seen
    return attempt.wait_for(
        probe, min(attempt.command.timeout, READ_BACK_TIMEOUT + 4 * attempt.command.settle)
    )
