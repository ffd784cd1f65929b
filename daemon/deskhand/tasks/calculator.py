"""The intent to have a calculator work a sum out."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.sums import Sum, read_sum
from deskhand.tasks import editing, windows
from deskhand.tasks.steps import Handler, take

FEWEST_DIGITS = 8
PRECISION = 1e-6
_THE_RESULT = re.compile(r"\b(?:that|it|the (?:result|answer|total))\b", re.I)
KEY_DELAY = 0.15  # a keypad's button is deaf while it is drawn as pressed


def calculate(runner: StepRunner, intent: Intent) -> bool:
    """Keys the sum in, and is done once the display shows the result that it should have."""
    wanted = read_sum(intent.value or intent.name, intent.language, intent.words) or _sum_in(intent)
    if wanted is None:
        return False
    if not _is_a_calculator(view := runner.plan.earlier or runner.settled()):
        windows.bring_up(runner, replace(intent, goal="launch", name="calculator"))
        if not _is_a_calculator(view := runner.settled()):
            raise NotFoundError("No calculator is open.", fix="Open one first.")
    has_comma = any(element.tag == "button" and element.text == "," for element in in_front(view))
    keys = wanted.keys.replace(".", ",") if has_comma else wanted.keys
    runner.follow_up(front(view), ("escape",))  # or the sum would go on from the last one
    # Where only its keypad shows a calculator, Enter might send something.
    is_known = "calculator" in kinds_of(front(view))
    delay = KEY_DELAY if len(set(keys)) < len(keys) else None
    typing = Command(action="type", text=keys if is_known else f"{keys}=", key_delay=delay)
    result = take(runner, typing, Locator.at_focus(None, runner.reader))
    if is_known:
        runner.follow_up(front(view), ("enter",))

    def probe(now: View) -> str:
        texts = [e.value or e.text for e in in_front(now) if e.tag != "button"]
        # A short number in bold type may pass for an icon.
        nameless = (e.box.grown(3) for e in in_front(now) if e.tag == "icon" and not e.name)
        texts += [runner.reader.examine_cell(now.snapshot, box).text for box in nameless]
        for shown in (part.strip() for text in texts for part in re.split(r"[=≈\n]", text)):
            if shows(shown, wanted.result):
                return shown
        fix = "It may lack a key for one of the signs, or work strictly from left to right."
        raise Miss(f"The calculator doesn't show {wanted.result:.10g}, the result of {keys},", fix)

    runner.read_back = runner.prove(probe)
    editing.proven(runner, result)
    runner.said.append(f"{keys} = {runner.read_back}.")
    return True


def if_in_front(runner: StepRunner, intent: Intent) -> bool:
    """With a calculator in front, takes a clause that ends in a sum for one, whatever the reader heard."""
    if runner.read_back and _THE_RESULT.search(intent.words):
        intent = replace(
            intent, words=_THE_RESULT.sub(lambda _: str(runner.read_back), intent.words), value="", name=""
        )
    may_be = not intent.exact and _sum_in(intent) is not None
    return may_be and _is_a_calculator(runner.plan.earlier or runner.settled()) and calculate(runner, intent)


def _sum_in(intent: Intent) -> Sum | None:
    """Reads what follows the verb. More words before it may change its meaning, as "half of" does."""
    return read_sum(intent.words.partition(" ")[2], intent.language, intent.words)


def _copy(runner: StepRunner, intent: Intent) -> bool:
    """Whatever it is called, a calculator has only its display to copy."""
    if is_there := "calculator" in kinds_of(front(runner.plan.earlier or runner.settled())):
        editing.to_clipboard(runner, "copy", "the result")
    return is_there


def shows(display: str, result: float) -> bool:
    """Whether it is that number, with either decimal mark, and perhaps rounded."""
    bare = re.sub(r"[\s'’]", "", display).replace("−", "-")
    for number in (bare.replace(",", ""), bare.replace(".", "").replace(",", ".")):
        if re.fullmatch(r"-?\d+(\.\d*)?(e[-+]?\d+)?", number, re.I):
            places = len(number.partition(".")[2])
            if math.isclose(float(number), result, rel_tol=PRECISION, abs_tol=10**-places * (places > 1)):
                return True
    return False


def _is_a_calculator(view: View) -> bool:
    """Whether the front window is known as one, or has the keys of one, as in a remote desktop."""
    keys = {element.text for element in in_front(view) if element.tag == "button"}
    has_keys = len(keys & set("0123456789")) >= FEWEST_DIGITS and {"+", "="} <= keys
    return has_keys or "calculator" in kinds_of(front(view))


HANDLERS: dict[Goal, Handler] = {"calculate": calculate, "copy": _copy}
