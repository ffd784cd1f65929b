"""Apps and windows in a task: start one, switch to one, arrange or close one."""

from __future__ import annotations

from deskhand.actions import windows
from deskhand.actions.app_names import Name, apps_called, windows_called
from deskhand.actions.execute import execute
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group
from deskhand.core.command import Arrangement, Command
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import front, in_front
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.tasks.dialogs import is_answered_by, new_dialog, waiting_dialog
from deskhand.tasks.steps import Handler
from deskhand_parsers.screen import Window

ARRANGEMENTS: dict[Goal, Arrangement] = {
    "switch_to": "front",
    "maximize": "maximize",
    "minimize": "minimize",
    "restore": "restore",
    "tile_left": "tile_left",
    "tile_right": "tile_right",
    "close_window": "close",
}
_ALSO_FILES = ("spreadsheet", "presentation")


def bring_up(runner: StepRunner, intent: Intent) -> bool:
    """Raises the app's window, or starts the app. People say open, start and switch to for either."""
    name, switches = Name.of(intent.name), intent.goal == "switch_to"
    if group("lasting").occur_in(intent.words):  # raised, it would go behind the next window again
        return False
    if intent.goal != "launch" and _may_be_inside(runner, name):
        return False
    listed, focus = _open_windows(runner), runner.engine.sender.focus()
    if not name.key:
        found = [w for w in listed if switches and w.kind == "window" and w.id != _main(listed, focus)]
    elif name.says_other and not switches:
        found = []
    else:
        # Words of the focused window's own title are likelier to mean a tab or a page of it.
        titled = [w for w in windows_called(name, listed) if switches and w.id != focus]
        found = titled or windows_called(name, listed, by_title=False)
    if intent.goal == "open" and focus in _ids(found):  # in a mail app, "open the email" means a message
        return False
    if found:
        # Of several, the topmost is the one that was last in use.
        _arrange(runner, intent, "front", found[:1])
        return True
    if not (apps := apps_called(name, by_keyword=intent.goal == "launch")):
        return False
    if len(apps) > 1 and intent.goal != "launch":
        return False
    execute(runner, Command(action="start_app", text=intent.name))
    return True


def arrange(runner: StepRunner, intent: Intent) -> bool:
    if intent.goal == "minimize" and group("all_windows").are(" ".join(Name.of(intent.name).words)):
        shown = [each.window for each in runner.engine.sender.windows() if each.state != "minimized"]
        for window in (window for window in shown if window.kind == "window"):
            _arrange(runner, intent, "minimize", [window])
        return bool(shown)
    if not (found := _meant(runner, intent)):
        return False
    _arrange(runner, intent, ARRANGEMENTS[intent.goal], found)
    return True


def close(runner: StepRunner, intent: Intent) -> bool:
    """Closes a window, or each of an app's. A question about unsaved work ends the task."""
    name = Name.of(intent.name)
    whole_app = [] if name.says_window else windows_called(name, _open_windows(runner), by_title=False)
    if not (found := whole_app or _meant(runner, intent)):
        return False
    for choices in [[window] for window in whole_app] or [found]:
        if not set(_ids(choices)) & set(_ids(_open_windows(runner))):
            continue  # it went with the one before
        try:
            _arrange(runner, intent, "close", choices)
        except windows.StillOpenError:
            closing, now = runner.steps[-1].proposal, runner.settled()
            if closing is None or new_dialog(closing.view, now) is None:
                raise
            if not is_answered_by(runner.plan.next_intent, now):
                raise waiting_dialog(front(now), now) from None
            break
    return True


def _meant(runner: StepRunner, intent: Intent) -> list[Window]:
    """Returns the window that the words name, or several that a person must choose among."""
    name, listed, focus = Name.of(intent.name), _open_windows(runner), runner.engine.sender.focus()
    if name.key:
        found = windows_called(name, listed)
    elif name.says_other:
        found = [w for w in listed if w.kind == "window" and w.id != _main(listed, focus)]
    elif intent.goal == "restore" and (hidden := _to_bring_back(runner, focus)):
        return hidden
    else:
        return [w for w in listed if w.id == focus]
    others = [w for w in found if w.id != focus]
    return others if name.says_other or others == found else [w for w in found if w.id == focus]


def _to_bring_back(runner: StepRunner, focus: int | None) -> list[Window]:
    """Returns the minimised windows, if "it" can't be the focused one, which then has nothing to restore."""
    managed, last = runner.engine.sender.windows(), runner.steps[-1].proposal if runner.steps else None
    hidden = [each.window for each in managed if each.state == "minimized" and each.window.kind == "window"]
    if just_hidden := [window for window in hidden if last and window.id == last.window.id]:
        return just_hidden
    return [] if any(each.window.id == focus and windows.is_enlarged(each) for each in managed) else hidden


def _arrange(runner: StepRunner, intent: Intent, arrangement: Arrangement, choices: list[Window]) -> None:
    command = Command(action="arrange", arrangement=arrangement, text=intent.name or "the window")
    execute(runner, command, windows.among(runner, choices))


def _may_be_inside(runner: StepRunner, name: Name) -> bool:
    """Whether a folder, a tab or a button of the front window has that very name, or a file is likelier."""
    view = runner.plan.earlier or runner.look()
    if name.kind in _ALSO_FILES and "file_manager" in kinds_of(front(view)):
        return True
    return name.is_among(element.name for element in in_front(view) if element.interactive)


def _open_windows(runner: StepRunner) -> list[Window]:
    """Topmost first, and the minimised ones last."""
    managed = sorted(runner.engine.sender.windows(), key=lambda each: each.state == "minimized")
    return [each.window for each in managed]


def _main(listed: list[Window], focus: int | None) -> int | None:
    """Returns the focused window, or the one that it is a dialog of."""
    return next((window.owner for window in listed if window.id == focus), None) or focus


def _ids(listed: list[Window]) -> list[int]:
    return [window.id for window in listed]


HANDLERS: dict[Goal, Handler] = {
    **dict.fromkeys(ARRANGEMENTS, arrange),
    "launch": bring_up,
    "open": bring_up,
    "switch_to": bring_up,
    "close_window": close,
}
