"""The drivers that ask the desktop itself: to start an app, and to raise, arrange or close a window."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from deskhand.actions.app_names import Name, apps_called, windows_called
from deskhand.actions.locator import Locator
from deskhand.actions.misses import MAX_LISTED, Miss, StuckError
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.core.command import Arrangement, Command
from deskhand.core.errors import AmbiguousError, DeclinedError, NoDesktopError, NotFoundError
from deskhand.core.polling import poll
from deskhand.core.text import quote
from deskhand.desktop.apps import App, apps_of
from deskhand.desktop.stack import Managed
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import STATES, Input
from deskhand.engine.proposal import Proposal, desktop_of
from deskhand.engine.view import View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Window

Found = TypeVar("Found")

START_TIMEOUT = 45.0
BUSY_TIMEOUT = 10.0
CLOSE_TIMEOUT = 1.5
POLL = 0.05
# A terminal grows by whole letters, so it may fall this far short of an edge.
SLACK = 32
# With one of these, a few approved keys would run anything, here or on another machine.
NOT_FOR_GUESTS = frozenset({"terminal", "remote_desktop", "session_end"})


class StillOpenError(StuckError):
    """A window was asked to close, and hasn't."""


def locator_for(runner: StepRunner, command: Command) -> Locator:
    """Finds the command's app, or its window: by words, by the job's `window`, or else the focused one."""
    if command.action == "start_app":
        return Locator(partial(_offer_app, command.text))
    words, title = command.text, runner.command.window

    def find(windows: list[Window], view: View) -> list[Window]:
        if (name := Name.of(words)).key:
            return windows_called(name, windows)
        if name.says_other:
            return [window for window in windows if window.id != view.snapshot.focus]
        titled = [window for window in windows if title and title.fits(window.title)]
        focused = [window for window in (titled if title else windows) if window.id == view.snapshot.focus]
        return focused or titled

    return _locator(runner, find)


def among(runner: StepRunner, windows: Collection[Window]) -> Locator:
    """Offers those windows, as long as they are open."""
    ids = {window.id for window in windows}
    return _locator(runner, lambda now, _: [window for window in now if window.id in ids])


def start_app(runner: StepRunner, locator: Locator) -> None:
    """Starts the app, waits for its window, and gives that the keyboard."""
    earlier = {each.window.id for each in runner.engine.sender.windows()}
    with runner.sending(Input.of(runner.command), locator) as (result, done, before):
        app = done.step.app
        assert app is not None

        def arrival() -> Window | None:
            # An app that runs once only raises the window that it has.
            raised = {runner.engine.sender.focus()} - {before.focus}
            windows = (each.window for each in runner.engine.sender.windows())
            return next((w for w in windows if _came_from(app, w, w.id not in earlier, w.id in raised)), None)

        if (window := _await(runner, arrival, max(START_TIMEOUT, runner.command.timeout))) is None:
            raise StuckError(f"{quote(app.name)} was started, but no window of it came. Try it by hand.")
        result.verified = True
        _await_paint(runner, window)
        _await_idle(runner, window)
        if runner.engine.sender.focus() in (None, *earlier):
            runner.reader.activate(window)
            _await(runner, lambda: _has_keyboard(runner, window), PROOF_TIMEOUT)
        runner.still_snapshot()


def arrange(runner: StepRunner, locator: Locator) -> None:
    """Arranges the window, unless it is as asked already."""
    step = Input.of(runner.command)
    view = runner.plan.earlier or runner.look()
    first, *rivals = runner.wait_for(lambda now: locator.offer(step, now)[0], seen=view)
    if not rivals and _is_as_asked(runner, first):
        runner.said.append(f"{first.summary}: it is so already.")
        return
    with runner.sending(step, replace(locator, seen=first.view)) as (result, done, _):
        if step.arrangement != "close":
            result.verified = _await(runner, partial(_is_as_asked, runner, done), PROOF_TIMEOUT)
            if not result.verified:
                raise StuckError(
                    f"“{done.summary}” was asked for, but the desktop or the app didn't allow it."
                )
        elif not runner.command.then:
            _await_closing(runner, done)
            result.verified = True
        _await_paint(runner, done.window)
        runner.still_snapshot()  # the desktop may animate it


def is_enlarged(managed: Managed) -> bool:
    return managed.state in ("maximized", "full_screen") or _side_of(managed) is not None


def _offer_app(words: str, step: Input, view: View) -> Offer:
    if not (apps := apps_called(Name.of(words))):
        fix = "Use its name in the desktop's menu of apps."
        raise Miss(f"No installed app is called {quote(words)}", fix, NotFoundError, tells_wait=False)
    if len(apps) > 1:
        names = [f"the app {quote(app.name)}" for app in apps[:MAX_LISTED]]
        raise Miss(f"{quote(words)} is ambiguous", "Say which.", AmbiguousError, names, tells_wait=False)
    if step.from_guest and NOT_FOR_GUESTS.intersection(apps[0].kinds):
        raise DeclinedError(f"Only the person may start {quote(apps[0].name)}.", fix="Ask them to.")
    return [Proposal(replace(step, app=apps[0]), view, desktop_of(view), None)], False


def _came_from(app: App, window: Window, is_new: bool, was_raised: bool) -> bool:
    """A new window that no entry claims counts too: many go by another name than their app's."""
    if not (is_new or was_raised):
        return False
    owners = apps_of(window)
    if any(app.programs & owner.programs for owner in owners):
        return True
    return is_new and window.kind == "window" and (not owners or "ConsoleOnly" in app.categories)


def _locator(runner: StepRunner, find: Callable[[list[Window], View], list[Window]]) -> Locator:
    def offer(step: Input, view: View) -> Offer:
        managed = {each.window: each for each in runner.engine.sender.windows()}
        if not (found := find(list(managed), view)):
            titles = [f"window {quote(window.title)}" for window in managed if window.title][:MAX_LISTED]
            problem = f"No window is called {quote(step.target)}" if step.target else "No window is in front"
            raise Miss(problem, "Name it by its app or its title.", NotFoundError, titles)
        return [_proposal(step, view, managed[window]) for window in found[:MAX_LISTED]], len(found) > 1

    return Locator(offer)


def _proposal(step: Input, view: View, managed: Managed) -> Proposal:
    """A window that is out of sight has no place to outline, so the whole screen stands for it."""
    shown = view.snapshot.window(managed.window.id) or replace(managed.window, box=view.snapshot.frame.box)
    if step.arrangement == "restore" and managed.state == "minimized":
        step = replace(step, arrangement="front")  # back to what it was, which may be maximised
    return Proposal(replace(step, place=_place(step.arrangement, managed)), view, shown, None)


def _place(arrangement: Arrangement, managed: Managed) -> Box | None:
    area = managed.work_area
    if arrangement == "restore" and managed.state == "normal" and _side_of(managed):
        across, down = area.width // 6, area.height // 6
        return Box(area.x1 + across, area.y1 + down, area.x2 - across, area.y2 - down)
    middle = area.centre[0]
    return {"tile_left": area._replace(x2=middle), "tile_right": area._replace(x1=middle)}.get(arrangement)


def _side_of(managed: Managed) -> Arrangement | None:
    """Returns the half that the window fills. Its app may keep it somewhat wider than that."""
    box, area = managed.window.box, managed.work_area
    if box.height < area.height - 2 * SLACK or not 0.45 < box.width / area.width < 0.7:
        return None
    if abs(box.x1 - area.x1) <= SLACK:
        return "tile_left"
    return "tile_right" if box.x2 >= area.x2 - SLACK else None


def _is_as_asked(runner: StepRunner, proposal: Proposal) -> bool:
    wanted = proposal.step.arrangement
    if wanted == "close" or (now := _managed(runner, proposal.window)) is None:
        return False
    if wanted == "front":
        return now.state != "minimized" and _has_keyboard(runner, now.window)
    if now.state != STATES[wanted]:
        return False
    return proposal.step.place is None or _side_of(now) == (None if wanted == "restore" else wanted)


def _has_keyboard(runner: StepRunner, window: Window) -> bool:
    """Its dialog may hold the keyboard for it."""
    sender = runner.engine.sender
    return sender.focus() in (
        window.id,
        *(m.window.id for m in sender.windows() if m.window.owner == window.id),
    )


def _await_closing(runner: StepRunner, done: Proposal) -> None:
    def is_gone() -> bool:
        return _managed(runner, done.window) is None

    def is_asking() -> bool:
        own = (each.window for each in runner.engine.sender.windows() if each.window.kind == "dialog")
        return any(w.client == done.window.client and not done.view.snapshot.window(w.id) for w in own)

    for _ in range(2):
        if _await(runner, lambda: is_gone() or is_asking(), CLOSE_TIMEOUT):
            break
        _await_idle(runner, done.window)
    if not is_gone():
        raise StillOpenError(f"{done.name} is still open. See whether it asks about unsaved work.")


def _managed(runner: StepRunner, window: Window) -> Managed | None:
    return next((each for each in runner.engine.sender.windows() if each.window.id == window.id), None)


def _await(runner: StepRunner, probe: Callable[[], Found], seconds: float) -> Found:
    def checked() -> Found:
        runner.task.checkpoint()
        return probe()

    return poll(checked, seconds, POLL)


def _await_paint(runner: StepRunner, window: Window) -> None:
    """Waits until a window that has just come shows something. Until then, the whole screen may be black."""

    def is_painted() -> bool:
        with suppress(NoDesktopError):
            shown = (now := runner.reader.snapshot()).window(window.id)
            return shown is None or bool(now.crop(shown.box).any())
        return False

    _await(runner, is_painted, BUSY_TIMEOUT)


def _await_idle(runner: StepRunner, window: Window) -> None:
    runner.engine.sender.apps.await_idle(window, runner.snapshot(), runner.task.checkpoint, BUSY_TIMEOUT)
