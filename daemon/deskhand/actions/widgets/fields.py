"""The driver for text fields, spin boxes and date fields: writes into one, or reads it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from rapidfuzz import fuzz

from deskhand.actions.copying import copy_line, copy_selection
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.reading import Value, exact, read_value
from deskhand.actions.run import Filled
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.widgets import dates
from deskhand.actions.widgets.read_back import NotReadBackError, ReadBack, look_of
from deskhand.actions.widgets.sliders import number_of
from deskhand.core.errors import BadInputError, DeskhandError
from deskhand.core.text import shapes
from deskhand.desktop.apps import kinds_of
from deskhand.engine.input_sender import KeyboardLostError
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import ink_extent
from deskhand.engine.proposal import Proposal
from deskhand.engine.recheck import RIM
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.ocr.scripts import is_foreign

MAX_STARTS = 3
RESEMBLANCE = 85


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
        return dates.at_first_part(proposal) if dates.EMPTY_TIME.match(field.text) else proposal

    for starts_left in reversed(range(MAX_STARTS if step.action == "fill" else 1)):
        try:
            with runner.sending(step, locator.changed(checked)) as (result, done, before):
                if command.verify == "none":
                    return
                reading = ReadBack(runner, done, locator.after(done), step.text)
                if step.action == "fill":
                    _prove_fill(reading)
                    result.verified = True
                else:
                    result.verified = _prove_typing(reading, before)
            return
        except KeyboardLostError as error:
            if not starts_left:
                raise
            begun, locator = error.typed > 0, replace(locator, seen=None)


def _prove_fill(reading: ReadBack) -> None:
    """Raises unless the field is seen to hold the text, or to mask it."""
    runner, done = reading.runner, reading.done
    seconds = PROOF_TIMEOUT + 4 * runner.command.settle
    if (seen := dates.prove(reading, seconds)) is not None:
        runner.read_back = None if done.secret else seen
        now = reading.seen_in if seen == reading.text and seen.isdecimal() else None
        runner.run.note_filled(
            Filled(done, reading.text, reading.locator.element, look=reading.look, proven_in=now)
        )


def _prove_typing(reading: ReadBack, before: Snapshot) -> bool:
    """Whether added text was seen to arrive. Raises where it was seen not to."""
    runner, done = reading.runner, reading.done
    field, text = done.target, done.step.text
    if field is None and runner.command.then:
        return False
    changed = runner.await_change(done, before)
    if changed and field and field.tag == "input" and text.strip() and text.isprintable() and not done.secret:
        with suppress(NotReadBackError):
            if (seen := reading.prove(PROOF_TIMEOUT)) is not None:
                runner.read_back = seen
                look = (
                    reading.look or look_of(runner, runner.snapshot(), done.box)
                    if field.text
                    else reading.look
                )
                runner.run.note_filled(
                    Filled(done, seen if field.text else text, reading.locator.element, look=look)
                )
            return True
        # Selecting a read-only field's text changes its pixels too.
        if not field.text or runner.reader.read(runner.snapshot(), field.box).text != field.text:
            runner.unproven.append(f"The text in {done.name} could not be read back.")
            runner.run.note_filled(Filled(done, text, reading.locator.element, proven=False))
            return False
        changed = False
    # A terminal shows no password.
    if not changed and field and text.strip() and not (done.secret and field.tag != "input"):
        raise DeskhandError(f"The text didn't appear in {done.name}.", fix="Check that it isn't read-only.")
    return changed


def read(runner: StepRunner, locator: Locator) -> str:
    """Returns a control's exact text. Where its pixels leave a doubt, it is copied if that is harmless."""
    pattern, copied = runner.command.pattern, False

    def probe(view: View) -> str:
        nonlocal copied
        found = locator.proposal(Input("click"), view)
        assert found.target is not None
        if found.target.tag == "slider":
            value = exact(str(number_of(runner.reader, view, found.target)), "tree", pattern)
        elif found.target.role == "switch":
            value = exact("checked" if "checked" in found.target.state else "unchecked", "tree", pattern)
        else:
            value = read_value(runner.reader, view.snapshot, found.target, pattern)
        if value.doubt not in ("", "masked") and _may_copy(found, value) and not copied:
            copied = True
            # Were the focus to stay elsewhere, another field's text would be copied.
            if (text := _copy(runner, found)) and _resembles(text, value):
                value = exact(text, "clipboard", pattern)
        if value.doubt:
            raise Miss(value.problem, value.fix, marks=[found.box])
        runner.run.marks = [found.box]
        return value.text

    return runner.wait_for(probe)


def _copy(runner: StepRunner, found: Proposal) -> str | None:
    if found.target and found.target.tag == "input":
        click = replace(found, step=Input("click", follows_up=True))
        return copy_line(runner, found.window) if runner.navigate(click, retry=False) else None
    box = (
        Box.around(line.box for line in found.target.lines)
        if found.target and found.target.lines
        else found.box
    )
    start = replace(found, step=Input("drag", follows_up=True), spot=(box.x1 - 1, box.centre[1]))
    across = replace(start, destination=replace(start, spot=(box.x2 + 1, box.centre[1])))
    text = copy_selection(runner, found.window) if runner.navigate(across, retry=False) else None
    return text.strip() if text and text.strip().isprintable() else None


def _resembles(copied: str, seen: Value) -> bool:
    if seen.doubt == "script":
        return not copied.isascii()
    if is_foreign(seen.rival):
        return len(copied) == len(seen.text)
    return bool(seen.text) and fuzz.partial_ratio(shapes(seen.text), shapes(copied)) >= RESEMBLANCE


def _may_copy(found: Proposal, seen: Value) -> bool:
    """Whether it is a plain field, or a web page's text whose script nothing else can settle."""
    field = found.target
    if field and field.tag in ("text", "td") and "browser" in kinds_of(found.window):
        return seen.doubt == "script" or is_foreign(seen.rival)
    is_plain = field and field.tag == "input" and field.label and field.value is None
    return bool(field and is_plain and "disabled" not in field.state and not found.secret)
