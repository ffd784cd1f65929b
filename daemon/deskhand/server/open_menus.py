"""An open menu holds the keyboard. It is closed for the prompt, shown as a picture, and opened again."""

from __future__ import annotations

import base64
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import cv2

from deskhand.actions.popups import Popup, await_popup
from deskhand.actions.run import Run, TaskServices
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import DeskhandError
from deskhand.core.polling import poll
from deskhand.engine.engine import Engine
from deskhand.engine.input_sender import ScreenChangedError
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.screen_reader import open_menus
from deskhand.engine.task import Task
from deskhand.engine.view import Snapshot, View, front
from deskhand.ipc.messages import Picture
from deskhand.tasks.planner import pursue
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Screen, Window

CLOSE_TIMEOUT = 0.5
REACH = 14  # pixels between a menu and what opened it


def put_aside(
    engine: Engine, task: Task, snapshot: Snapshot, is_grabbed: Callable[[], bool]
) -> list[Picture]:
    """Frees the keyboard, and returns pictures of the menus that had to close for that."""
    menus = open_menus(snapshot) if is_grabbed() else []

    def has_fewer(count: int) -> bool:
        return len(open_menus(engine.reader.snapshot())) < count

    for _ in menus:
        if count := len(open_menus(now := engine.reader.snapshot())):
            view = View(now, Screen((now.frame.box.width, now.frame.box.height), ()))
            with suppress(ScreenChangedError):
                engine.send_to_look(Proposal(Input("press", keys=("escape",)), view, front(view), None), task)
            poll(partial(has_fewer, count), CLOSE_TIMEOUT)
    if not poll(lambda: not is_grabbed(), CLOSE_TIMEOUT * bool(menus)):
        raise DeskhandError("Another program holds the keyboard, and would get your words. Close its menu.")
    return [_picture(snapshot, menu.box) for menu in reversed(menus)]


def bring_back(services: TaskServices, task: Task, before: View | None) -> View:
    """Opens the menus of that view again, if one is given, and returns a look at the screen."""
    runner = StepRunner(Run(services, task, pursue), Command(action="do", timeout=0))
    parent: Window | None = None
    for menu in reversed(open_menus(before.snapshot)) if before else ():
        assert before is not None
        opener = _opener(before, runner.settled(), menu, parent)
        if not (runner.navigate(opener) and await_popup(runner, opener.view.snapshot, opener.box)):
            raise DeskhandError("The menu didn't open again. Name the whole way, as in “File > Save”.")
        parent = menu
    return runner.settled()


def _opener(before: View, now: View, menu: Window, parent: Window | None) -> Proposal:
    """Returns the input that opened it: on its parent's line, on a title or a list, or a right click."""
    top = menu.box.y1
    if parent:
        popup = Popup(parent.box, None)
        rows = [row for row in popup.rows(now) if popup.leads_on(row, now)] or popup.rows(now)
        if row := min(rows, key=lambda e: abs(e.box.y1 - top - e.box.height // 3), default=None):
            return Proposal.at(Input("hover", row.text), now, row)
    edge = Box(menu.box.x1, top - REACH, menu.box.x2, top + REACH)
    above = [e for e in now.screen.elements if e.interactive and e.box.overlap(edge).area and e.box.y1 < top]
    above.sort(key=lambda element: abs(element.box.x1 - menu.box.x1 - REACH // 2))
    lit = [
        e for e in above if (before.snapshot.crop(e.box) != now.snapshot.crop(e.box)).any(axis=2).mean() > 0.5
    ]
    titles = [e for e in above if e.tag in ("menuitem", "select")]
    if control := next(iter(titles or lit), None):
        return Proposal.at(
            Input("click", control.name), now, replace(control, tag="menuitem", source="pixels")
        )
    corner = Box(menu.box.x1 - 2, top - 2, menu.box.x1, top)
    return Proposal.at(Input("right_click", follows_up=True), now, Element("text", corner))


def _picture(snapshot: Snapshot, box: Box) -> Picture:
    png = cv2.imencode(".png", snapshot.crop(box)[..., ::-1])[1].tobytes()
    return {"box": list(snapshot.frame.box_to_pointer(box)), "png": base64.b64encode(png).decode()}
