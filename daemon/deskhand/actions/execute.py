"""The only way to act: gives each command its locator and hands it to its driver."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from deskhand.actions import windows
from deskhand.actions.grids import driver as grids
from deskhand.actions.grids import tables
from deskhand.actions.grids.cells import with_cell_text
from deskhand.actions.locator import Locator
from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.misses import Miss
from deskhand.actions.runner import StepRunner
from deskhand.actions.scope import windows_in_scope
from deskhand.actions.selectors import written
from deskhand.actions.widgets import choices, dragging, fields, last_reading, sliders, toggles
from deskhand.actions.words import WordMatcher
from deskhand.core.command import ACTIONS, Command, Reply
from deskhand.core.errors import BadInputError, NotFoundError
from deskhand.core.polling import poll
from deskhand.core.targets import Condition, Target, WindowTitle
from deskhand.core.text import quote
from deskhand.core.values import number_in
from deskhand.engine.engine import Offer
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal, desktop_of
from deskhand.engine.view import View
from deskhand.language.intents import spelled_out

Part = TypeVar("Part")

MAX_SCROLLS = 500
STIR_TIMEOUT, STIR_POLL = 0.5, 0.01
PURPOSES: dict[str, Purpose] = {
    "fill": "write",
    "select": "write",
    "focus": "write",
    "check": "toggle",
    "uncheck": "toggle",
    "read": "read",
}


def execute(
    runner: StepRunner, command: Command, locator: Locator | None = None, ahead: Sequence[str] = ()
) -> Reply:
    """Carries out a command, and waits for its `then`.

    `locator` finds the control where the caller has picked it already. `ahead` names the steps that follow.
    """
    run, reply = runner.run, Reply()
    run.marks, run.filled = (), [] if command.begins_row else run.filled
    with runner.running(command, ahead):
        if ACTIONS[command.action].sends_input and (command.action != "do" or command.confirms_fields):
            has_control = command.action not in ("do", "menu") and not command.path
            has_control &= not (command.target and command.target.cell)
            locator = last_reading.before_input(
                runner, locator or (locator_for(runner, command) if has_control else None)
            )
        match command.action:
            case _ if grids.handles(runner, command):
                reply = grids.execute(runner)
            case "read":
                exact = (locator or locator_for(runner, command)).changed(
                    partial(with_cell_text, runner.reader)
                )
                reply = Reply(text=fields.read(runner, exact))
            case "check" | "uncheck" if command.path:
                path = [_entry(runner, item) for item in command.path]
                choices.set_menu_tick(runner, path, command.action == "check")
            case "read_table":
                _given(command.columns)
                reply = Reply(rows=tables.read_table(runner))
            case "expect":
                _expect(runner, _given(command.until))
            case "confirm":
                _confirm(runner)
            case "do":
                run.planner(runner)
            case "menu":
                choices.choose_menu_item(runner, [_entry(runner, item) for item in _given(command.path)])
            case _:
                _act(runner, locator or locator_for(runner, command))
        if command.then:
            _expect(runner, command.then)
    acted_on = [step.proposal.listing for step in runner.steps[-1:] if step.proposal]
    facts = {"input_sent": runner.input_sent, "candidates": tuple(acted_on), "read_back": runner.read_back}
    return reply.model_copy(update=facts | {"unproven": " ".join(runner.unproven)})


def locator_for(runner: StepRunner, command: Command, seen: View | None = None) -> Locator:
    """Returns the locator for a command's target or words, or else for the focused window."""
    run = runner.run
    if command.asks_desktop:
        return windows.locator_for(runner, command)
    if command.target:
        return Locator.by_target(command.target, PURPOSES.get(command.action, "press"), run.engine.ranker)
    if command.words is not None:
        may_ask = bool(runner.plan.goal) or not run.scripted
        return Locator.by_words(WordMatcher(run, command, runner.plan.goal), seen, may_ask=may_ask)
    _given(command.action in ("type", "press", "scroll"))
    return Locator.at_focus(runner.command.window, runner.reader, seen)


def preview(runner: StepRunner) -> tuple[bool, str]:
    """Says whether the command's target is on view, and what it is. Sends no input."""
    command, view = runner.command, runner.settled()
    now, title = runner.matcher(view), command.window
    if command.action == "do":
        command = next(iter(spelled_out(command.text) or ()), command)
    command = command.model_copy(update={"target": command.target or next(iter(command.path), None)})
    names_window = command.action == "focus" and command.target and _window_named(now, command.target)
    try:
        if command.action == "read_table":
            return True, f"a table with {tables.rows_in_view(runner, view)} rows in view"
        if command.target and command.target.cell:
            return True, grids.preview(runner, command, view)
        if command.action == "expect":
            true = runner.holds(_given(command.until), view)
            return true, "it holds now" if true else "it doesn't hold now"
        if names_window or not (command.target or command.words or command.asks_desktop):
            if not (scope := windows_in_scope(view.snapshot, title)):
                return False, "its window isn't open"
            return True, f"the window {quote(scope[0].title)}" if title else "the focused window"
        proposal = locator_for(runner, command).proposal(Input.of(command), view)
    except Miss as miss:
        return False, "; ".join([miss.problem, *miss.seen])
    risk = proposal.risk if command.action != "read" else ""
    return True, proposal.listing + (f" (risky: {risk})" if risk else "")


def _act(runner: StepRunner, locator: Locator) -> None:
    command = runner.command
    match command.action:
        case "fill" | "type":
            _write(runner, locator)
        case "select":
            _given(command.text.strip())
            choices.select(runner, locator)
        case "check" | "uncheck":
            toggles.set_checked(runner, locator, command.action == "check")
        case "focus":
            _focus(runner, locator, _given(command.target))
        case "drag" if command.to or command.to_words:
            end = Command(action="drag", target=command.to, words=command.to_words, after_verb=True)
            dragging.drag(runner, locator, locator_for(runner, end), Input.of(end))
        case "drag":  # the caller's locator knows both ends
            runner.send(Input.of(command), locator.changed(dragging.with_its_end))
        case "start_app" | "arrange":
            (windows.arrange if command.action == "arrange" else windows.start_app)(runner, locator)
        case "press" if command.caption:
            _press_and_watch(runner, locator)
        case "scroll" if command.until:
            _scroll_until(runner, locator, command.until)
        case _:
            runner.send(Input.of(command), locator)


def _write(runner: StepRunner, locator: Locator) -> None:
    """Fills a field or a slider, or types. The look that tells the two apart serves the typing too."""
    command, number = runner.command, number_in(runner.command.text)
    if (target := command.target) and number is not None and isinstance(name := target.plain(), str):

        def probe(view: View) -> View | None:
            rivals = runner.matcher(view).find(target, "write")
            if sliders.is_meant(runner.reader, view, name, rivals, number):
                return None
            locator.element(view)
            return view

        if (seen := runner.wait_for(probe)) is None:
            sliders.set_slider(runner, name, number)
        else:
            fields.write(runner, replace(locator, seen=seen))
    elif command.text or command.target or command.words:
        fields.write(runner, locator)


def _entry(runner: StepRunner, item: Target) -> tuple[Input, Locator]:
    """In a task, a path's names are a person's words, which may be spelt loosely."""
    if runner.plan.goal:
        click = Command.click(f'"{item.text}"', after_verb=True)
    else:
        click = Command(action="click", target=item)
    return Input.of(click), locator_for(runner, click)


def _expect(runner: StepRunner, condition: Condition) -> None:
    watcher = runner.watcher if runner.input_sent else None

    def probe(view: View) -> None:
        if not (watcher.reached(runner.matcher(view)) if watcher else runner.holds(condition, view)):
            problem, fix = (
                "is still not true",
                "Look at the picture; if the app is only slow, raise `timeout`.",
            )
            if watcher and watcher.stale:
                problem = "hasn't become true"
                fix = "It was so before too, which proves nothing. Wait for something that the step changes."
            elif watcher and watcher.covered:
                problem = "can't be seen to be true, as a window covers the place,"
                fix = "Close that window in `interruptions`, or wait for something that it shows."
            raise Miss(f"{written(condition)} {problem}", fix, marks=runner.run.marks)
        if condition.gone:
            for window in windows_in_scope(view.snapshot, runner.command.window)[:1]:
                runner.require_idle(window, view)

    # What is missing from one picture may only be waiting to be drawn again.
    for _ in range(2 if condition.gone else 1):
        runner.wait_for(probe)


def _confirm(runner: StepRunner) -> None:
    view, run = runner.settled(), runner.run
    window = next(iter(windows_in_scope(view.snapshot, runner.command.window)), desktop_of(view))
    question = Input("confirm", text=run.task.secrets.conceal(runner.command.text))
    run.engine.gate.approve([Proposal(question, view, window, None)], run.task.consent, run.task.checkpoint)


def _window_named(now: Matcher, target: Target) -> int | None:
    """Returns the window that a `focus` step names, unless a field has that name."""
    if not isinstance(title := target.plain(), str) or now.find(target, "write"):
        return None
    titled = [w for w in now.view.snapshot.windows if WindowTitle(contains=title).fits(w.title)]
    if len(titled) != 1:
        return None
    return titled[0].id


def _focus(runner: StepRunner, locator: Locator, target: Target) -> None:
    def is_window(view: View) -> bool:
        snapshot, focused = view.snapshot, view.snapshot.window(view.snapshot.focus)
        if (window := snapshot.window(_window_named(runner.matcher(view), target))) is None:
            locator.element(view)
            return False
        if focused is None or window.id not in (focused.id, focused.owner):
            runner.reader.activate(window)
            raise Miss(f"{quote(window.title)} hasn't come to the front", "Close what holds the keyboard.")
        return True

    if not runner.wait_for(is_window):
        with runner.sending(Input.of(runner.command), locator):
            pass


def _press_and_watch(runner: StepRunner, locator: Locator) -> None:
    """Notes even a passing change, which is all that shows of a reload."""
    with runner.sending(Input.of(runner.command), locator) as (result, done, before):

        def stirs() -> bool:
            now = runner.snapshot()
            return now.windows != before.windows or runner.differs(before, now, done.window.box)

        result.verified = poll(stirs, STIR_TIMEOUT, STIR_POLL)
        runner.still_snapshot(done.window.box)


def _scroll_until(runner: StepRunner, locator: Locator, until: Condition) -> None:
    view = runner.settled()
    for _ in range(MAX_SCROLLS):
        if runner.holds(until, view):
            return
        done = runner.send(Input.of(runner.command), locator, last=False)
        locator, view = _at_same_place(done), runner.settled()  # the target scrolls away with the rest
        if not runner.differs(done.view.snapshot, view.snapshot, done.window.box):
            break
    _expect(runner, until)


def _at_same_place(first: Proposal) -> Locator:
    def offer(step: Input, view: View) -> Offer:
        if (window := view.snapshot.window(first.window.id)) is None:
            raise Miss("The window that was being scrolled has gone", "Keep it open.", NotFoundError)
        return [Proposal(step, view, window, None, spot=first.spot or first.box.centre)], False

    return Locator(offer)


def _given(part: Part | None) -> Part:
    if not part:
        raise BadInputError("The step lacks its target, option or condition. Give it one.")
    return part
