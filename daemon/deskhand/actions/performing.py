"""What each command does."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from deskhand.actions import choices, fields, plain_words, tables
from deskhand.actions.attempt import Attempt
from deskhand.actions.matching import Matcher, Purpose
from deskhand.actions.misses import Miss, the_one
from deskhand.actions.moves import Propose, on, on_focus, send, words_of
from deskhand.actions.scope import windows_in_scope
from deskhand.actions.selectors import written
from deskhand.core.command import Reply, TableRow
from deskhand.core.errors import AmbiguousError, BadInputError, NotFoundError
from deskhand.core.keys import parse_chord
from deskhand.core.targets import Condition, Target, WindowTitle
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal, desktop_of
from deskhand.language.intents import spelled_out

Part = TypeVar("Part")

MAX_SCROLLS = 500
PURPOSES: dict[str, Purpose] = {
    "fill": "write",
    "select": "write",
    "focus": "write",
    "check": "toggle",
    "uncheck": "toggle",
    "read": "read",
}


def perform(attempt: Attempt) -> Reply:
    command = attempt.command
    attempt.run.marks = ()
    text = ""
    rows: tuple[TableRow, ...] = ()
    if command.action == "read":
        text = fields.read(attempt, _given(command.target))
    elif command.action == "read_table":
        rows = attempt.wait_for(lambda now: tables.read_table(attempt, now, _given(command.columns)))
    elif command.action == "expect":
        _expect(attempt, _given(command.until))
    elif command.action == "confirm":
        _confirm(attempt)
    elif not _work_control(attempt):
        _send_other_input(attempt)
    if command.then:
        _expect(attempt, command.then)
    return Reply(input_sent=attempt.input_sent, text=text, rows=rows)


def preview(attempt: Attempt) -> tuple[bool, str]:
    command, now = attempt.command, attempt.look()
    target = command.target or next(iter(command.path), None)
    try:
        if command.action == "read_table":
            rows = tables.body_lines(now, tables.find_header(now, _given(command.columns))[1])
            return True, f"a table with {len(rows)} rows in view"
        if command.action == "expect":
            true = attempt.holds(_given(command.until), now)
            return true, "it holds now" if true else "it doesn't hold now"
        if command.action == "do" and (steps := spelled_out(command.text)):
            proposal = attempt.run.engine.propose(steps[0], now.view)
        elif target and not (command.action == "focus" and _window_named(now, target)):
            step = Input("fill" if command.action == "fill" else "click", words_of(target))
            proposal = on(target, PURPOSES.get(command.action, "press"))(step, now)
        elif windows := windows_in_scope(now.view.snapshot, command.window):
            return True, f"the window {quote(windows[0].title)}" if command.window else "the focused window"
        else:
            return False, "its window isn't open"
    except Miss as miss:
        return False, "; ".join([miss.problem, *miss.seen])
    except (NotFoundError, AmbiguousError) as error:
        return False, str(error)
    risk = proposal.risk if command.action != "read" else ""
    return True, f"{proposal.name} {proposal.where}".rstrip() + (f" (risky: {risk})" if risk else "")


def _work_control(attempt: Attempt) -> bool:
    command = attempt.command
    match command.action:
        case "click" | "double_click" | "right_click" | "hover":
            send(attempt, Input(command.action, words_of(command.target)), on(_given(command.target)))
        case "fill":
            fields.fill(attempt, _given(command.target))
        case "select":
            choices.select(attempt, _given(command.target), _given(command.text.strip()))
        case "check" | "uncheck":
            choices.set_checked(attempt, _given(command.target), command.action == "check")
        case "menu":
            choices.choose_menu_item(attempt, _given(command.path))
        case _:
            return False
    return True


def _send_other_input(attempt: Attempt) -> None:
    command = attempt.command
    match command.action:
        case "type" if command.text:
            send(attempt, fields.writing_step(attempt, None), on_focus(attempt))
        case "press":
            send(attempt, Input("press", keys=parse_chord(command.text)), on_focus(attempt))
        case "focus":
            _focus(attempt, _given(command.target))
        case "drag":
            _drag(attempt, _given(command.target), _given(command.to))
        case "scroll":
            _scroll(attempt)
        case "do":
            plain_words.do(attempt)


def _expect(attempt: Attempt, condition: Condition) -> None:
    becoming = attempt.becoming if attempt.input_sent else None

    def probe(now: Matcher) -> None:
        if not (becoming.reached(now) if becoming else attempt.holds(condition, now)):
            if becoming and becoming.stale:
                fix = "It was so before too, which proves nothing. Wait for something that the step changes."
                raise Miss(f"{written(condition)} hasn't become true", fix, marks=attempt.run.marks)
            if becoming and becoming.covered:
                fix = "Close that window in `interruptions`, or wait for something that it shows."
                problem = f"{written(condition)} can't be seen to be true, as a window covers the place,"
                raise Miss(problem, fix, marks=attempt.run.marks)
            fix = "Look at the picture; if the app is only slow, raise `timeout`."
            raise Miss(f"{written(condition)} is still not true", fix, marks=attempt.run.marks)
        if condition.gone:
            for window in windows_in_scope(now.view.snapshot, attempt.command.window)[:1]:
                attempt.require_idle(window, now)

    # What is missing from one picture may only be waiting to be drawn again.
    for _ in range(2 if condition.gone else 1):
        attempt.wait_for(probe)


def _confirm(attempt: Attempt) -> None:
    view, run = attempt.look().view, attempt.run
    window = next(iter(windows_in_scope(view.snapshot, attempt.command.window)), desktop_of(view))
    question = Input("confirm", text=run.task.secrets.conceal(attempt.command.text))
    run.engine.gate.approve([Proposal(question, view, window, None)], run.task.consent, run.task.checkpoint)


def _window_named(now: Matcher, target: Target) -> int | None:
    """`focus` takes a field or a window. A field of that name comes first."""
    if not isinstance(title := target.plain(), str) or now.find(target, "write"):
        return None
    titled = [w for w in now.view.snapshot.windows if WindowTitle(contains=title).fits(w.title)]
    if len(titled) != 1:
        return None
    return titled[0].id


def _focus(attempt: Attempt, target: Target) -> None:
    def is_window(now: Matcher) -> bool:
        snapshot = now.view.snapshot
        if (window := snapshot.window(_window_named(now, target))) is None:
            the_one(now, target, "write")
            return False
        if (focused := snapshot.window(snapshot.focus)) is None or window.id not in (
            focused.id,
            focused.owner,
        ):
            attempt.reader.activate(window)
            raise Miss(f"{quote(window.title)} hasn't come to the front", "Close what holds the keyboard.")
        return True

    if not attempt.wait_for(is_window):
        with attempt.sending(Input("type", words_of(target)), on(target, "write")):
            pass


def _drag(attempt: Attempt, source: Target, destination: Target) -> None:
    def propose(step: Input, now: Matcher) -> Proposal:
        end = on(destination)(replace(step, target=words_of(destination)), now)
        return replace(on(source)(step, now), destination=end)

    send(attempt, Input("drag", words_of(source)), propose)


def _scroll(attempt: Attempt) -> None:
    command = attempt.command
    step = Input("scroll", direction=command.direction, notches=command.notches)
    propose = on(command.target) if command.target else on_focus(attempt)
    if command.until is None:
        send(attempt, step, propose)
        return
    now = attempt.wait_for(lambda now: now)
    for _ in range(MAX_SCROLLS):
        if attempt.holds(command.until, now):
            return
        done = send(attempt, step, propose, last=False)
        propose = _at_same_place(done)  # the target scrolls away with the rest
        now = attempt.wait_for(lambda now: now)
        if not differ(done.view.snapshot.crop(done.window.box), now.view.snapshot.crop(done.window.box)):
            break
    _expect(attempt, command.until)


def _at_same_place(first: Proposal) -> Propose:
    def propose(step: Input, now: Matcher) -> Proposal:
        if (window := now.view.snapshot.window(first.window.id)) is None:
            raise Miss("The window that was being scrolled has gone", "Keep it open.", NotFoundError)
        return Proposal(step, now.view, window, None, spot=first.spot or first.box.centre)

    return propose


def _given(part: Part | None) -> Part:
    if not part:
        raise BadInputError("The step lacks its target, option or condition. Give it one.")
    return part
