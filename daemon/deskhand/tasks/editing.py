"""Styles, copies and pastes for whatever content has just been selected, each with its proof."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from deskhand.actions.misses import StuckError
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.widgets.styles import STYLES, gain
from deskhand.core.errors import NotFoundError
from deskhand.core.polling import poll
from deskhand.desktop.clipboard import Clipboard
from deskhand.engine.task import StepResult
from deskhand.engine.view import Snapshot, View, front
from deskhand.language.intents import Intent
from deskhand.tasks import standard
from deskhand.tasks.dialogs import new_dialog, waiting_dialog
from deskhand.tasks.standard.aims import wants_the_style
from deskhand_parsers.geometry import Box


def give(runner: StepRunner, command: str, ahead: Sequence[str] = ()) -> StepResult:
    """Sends a standard command, which counts as unproven until its caller has seen the effect."""
    if (result := standard.give(runner, command, ahead)) is None:
        raise NotFoundError(f"This app has no command for “{command}”.", fix="Use the app's own words.")
    return result


def proven(runner: StepRunner, result: StepResult) -> None:
    """Marks a step as done, in the report too, whatever was seen right after it."""
    said, result.verified = result.report, True
    runner.said[:] = [result.report if line == said else line for line in runner.said]


def restyle(runner: StepRunner, intent: Intent, area: Box, name: str) -> None:
    """Gives the selection a style, or takes it off. The command toggles, so it may have to be given twice."""
    style, way = STYLES[intent.goal], 1 if wants_the_style(intent) else -1

    def gained(before: Snapshot) -> int:
        now = runner.still_snapshot(area)
        has_menu = len(now.windows) > len(before.windows)
        return 0 if has_menu else way * gain(style, before.crop(area), now.crop(area))

    for _ in range(2):
        before = runner.still_snapshot()
        result = give(runner, style)
        if (change := poll(partial(gained, before), PROOF_TIMEOUT)) > 0:
            proven(runner, result)
            return
        if not change:
            break
    result.verified = False
    wanted = f"become {style}" if way > 0 else "lose that style"
    raise StuckError(f"the command was sent, but {name} wasn't seen to {wanted}. Check it.")


def to_clipboard(runner: StepRunner, command: str, name: str) -> None:
    """Cuts or copies the selection, and sees that the clipboard has changed."""
    stamp = Clipboard().stamp()
    result = give(runner, command)
    if not poll(lambda: Clipboard().stamp() != stamp, PROOF_TIMEOUT):
        result.verified = False
        raise StuckError(f"the command was sent, but {name} didn't arrive on the clipboard. Check it.")
    proven(runner, result)


def require_no_dialog(before: View, now: View) -> None:
    if front(now).id != front(before).id and (dialog := new_dialog(before, now)):
        raise waiting_dialog(dialog, now)
