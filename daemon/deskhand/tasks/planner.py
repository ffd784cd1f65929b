"""The planner: turns each intent of a task into commands, by what the screen shows when its turn comes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from deskhand.actions.captions import fit
from deskhand.actions.execute import execute, locator_for
from deskhand.actions.grids.driver import sheet_in_front
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.run import Plan, Run, TaskServices
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError, translate_errors
from deskhand.core.secrets import SECRET_NAME, Secrets
from deskhand.core.text import same_caption
from deskhand.desktop import system
from deskhand.engine.gate import Progress
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Outcome, StepResult, Task, time_limit
from deskhand.engine.view import View, front, in_front
from deskhand.language.cells import cell_command
from deskhand.language.intents import Intent, may_be_a_task, read_intents, spelled_out
from deskhand.language.spans import Value
from deskhand.language.values import passwords_in, values_of
from deskhand.ranking.results import Ranking
from deskhand.tasks import choosing, commands, forms, settings
from deskhand.tasks.dialogs import await_rest, require_no_complaint, unseen
from deskhand.tasks.forms import Form
from deskhand.tasks.pointing import follow, point
from deskhand.tasks.results import open_result, result_number
from deskhand.tasks.settings import PendingChanges
from deskhand.tasks.steps import matcher_for, take, with_tooltips

KEYBOARD_TIMEOUT = 2.0


def carry_out(
    services: TaskServices,
    task: Task,
    command: Command,
    locator: Locator | None = None,
    *,
    view: View | None = None,
    ranked: tuple[Input, View, Ranking] | None = None,
    untrusted: bool = False,
) -> Outcome:
    """Executes what a person or an agent asks for, and tells how it ended.

    `view` is the screen as it was when they asked, where that was some time ago.
    """
    run = Run(services, task, partial(pursue, view=view), untrusted=untrusted, ranked=ranked)
    runner = StepRunner(run, command := command.model_copy(update={"timeout": 0}))
    try:
        with translate_errors(), system.desktop_may_vanish():
            if command.words and not locator:
                words = matcher_for(runner, command)
                locator = Locator.by_words(words, with_tooltips(runner, words, runner.look()))
            execute(runner, command, locator)
    except DeskhandError as error:
        first = read_intents(command.text)[0].command if command.action == "do" else command
        steps = runner.steps or ([StepResult(Input.of(first))] if first else [])
        return Outcome(error.status, task.secrets.conceal(str(error)), steps)
    return Outcome("done", task.secrets.conceal(" ".join([*runner.said, *runner.unproven])), runner.steps)


def pursue(runner: StepRunner, words: str = "", view: View | None = None) -> None:
    """Plans and executes a whole task, looking in menus, tabs and lists as it needs to."""
    words, task = words or runner.command.text, runner.task
    intents = read_intents(words)
    passwords = [text for intent in intents for text in passwords_in(intent, _values(runner, intent))]
    task.secrets, runner.plan = Secrets([*task.secrets.values, *passwords]), Plan(words, earlier=view)
    try:
        with time_limit(task, runner.services.settings.most_seconds):
            _pursue_all(runner, intents)
    finally:
        task.progress, runner.plan = Progress(), Plan()


def do_in_script(runner: StepRunner) -> None:
    """Runs a job's `do` step. Words that name a control wait for it as any step does; others are a task."""
    if (steps := spelled_out(runner.command.text)) is None:
        _await_task(runner, runner.command.text, runner.command.timeout)
    for command in steps or ():
        found: list[Proposal] = []
        try:
            execute(runner, command, locator_for(runner, command).changed(partial(_noted, found)))
        except (NotFoundError, AmbiguousError):
            # Only after the whole wait, since a slow dialog's Save must win over the menu's. And not once the
            # control was there, since whatever covers it may have one of the same name.
            if found or not may_be_a_task(command):
                raise
            _await_task(runner, command.words or "", seconds=0)


def _noted(found: list[Proposal], proposal: Proposal) -> Proposal:
    found.append(proposal)
    return proposal


def _await_task(runner: StepRunner, words: str, seconds: float) -> None:
    """Tries a task again for that long, as long as it has done no more than look."""
    if title := runner.command.window:  # a task works in the window that has the keyboard
        has_keyboard = partial(Locator.at_focus(title, runner.reader).offer, Input("click"))
        runner.wait_for(has_keyboard, KEYBOARD_TIMEOUT + seconds)

    def attempt(view: View) -> None:
        runner.baseline(view)
        earlier = len(runner.steps)
        try:
            pursue(runner, words)
        except (NotFoundError, AmbiguousError) as error:
            if any(step.input_sent for step in runner.steps[earlier:]):
                raise
            del runner.steps[earlier:]
            raise Miss.of(error) from None
        runner.run.before_last_input = runner.matcher(view)

    runner.wait_for(attempt, seconds)


def _pursue_all(runner: StepRunner, intents: Sequence[Intent]) -> None:
    for intent in intents:
        if intent.command:
            runner.engine.sender.vet(Input.of(intent.command))
    if len(intents) == 1 and _is_one_click(runner, intents[0]):
        return
    is_spelled_out = all(intent.kind == "step" for intent in intents)
    todo, changes = list(intents), PendingChanges(runner)
    while todo:
        intent, *todo = _with_captions_whole(runner, todo)
        runner.plan.upcoming, runner.plan.next_intent = (
            [_shown(runner, each) for each in todo],
            next(iter(todo), None),
        )
        try:
            todo[:0] = _pursue(runner, intent, checked=not is_spelled_out)
        except (NotFoundError, AmbiguousError):
            if not changes.make_way_for(intent):
                raise
            todo.insert(0, intent)
        else:
            todo = changes.after(intent, todo)


def _pursue(runner: StepRunner, intent: Intent, *, checked: bool) -> list[Intent]:
    """Carries out one intent, or returns the intents that it turned out to consist of."""
    if (nth := result_number(intent.words)) and open_result(runner, nth):
        return []
    if (command := cell_command(intent.words)) and sheet_in_front(runner, runner.look()):
        execute(runner, command)
        return []
    match intent.kind:
        case "step":
            _take_step(runner, intent, checked=checked)
        case "choose":
            choosing.choose(runner, intent)
        case "switch":
            return settings.switch(runner, intent)
        case "set":
            settings.set_value(runner, intent)
        case "expand":
            choosing.expand(runner, intent)
        case "path":
            follow(runner, [name.strip() for name in intent.name.split(">") if name.strip()])
        case "visit":
            _visit(runner, intent)
        case "write" if values := _values(runner, intent):
            forms.fill(runner, Form(intent.words, (), values, invited=True))
        case _:
            commands.run(runner, intent, _values(runner, intent))
    return []


def _values(runner: StepRunner, intent: Intent) -> list[Value]:
    return values_of(intent.words, runner.services.spans) if intent.kind in ("command", "write") else []


def _with_captions_whole(runner: StepRunner, intents: list[Intent]) -> list[Intent]:
    """Joins two clauses where one control says them both, as "Save and close" does."""
    if len(intents) > 1 and intents[0].kind != "step" and intents[1].kind != "step":
        words, view = f"{intents[0].words} and {intents[1].words}", runner.plan.earlier or runner.look()
        if any(e.interactive and same_caption(e.name, words) for e in in_front(view)):
            return [Intent("step", words, Command.click(words)), *intents[2:]]
    return intents


def _is_one_click(runner: StepRunner, intent: Intent) -> bool:
    """Clicks a control on view that the whole task just names, and says whether it did."""
    if intent.kind == "step" or intent.command is None or result_number(intent.words):
        return False
    words = matcher_for(runner, intent.command)
    view = runner.plan.earlier = runner.plan.earlier or runner.look()
    is_plain = intent.kind == "command" and not _values(runner, intent)
    if (best := words.best(view)) is None or not (words.rank(view)[1].literal or is_plain):
        return False
    # "Go to line 2" doesn't mean some 2 that is on view.
    if best.tag == "text" and any(same_caption(best.name, value.text) for value in _values(runner, intent)):
        return False
    if intent.kind != "command" and best.tag == "text":  # a heading or a prompt, where a click sets nothing
        return False
    if intent.kind in ("write", "set") and best.tag in ("input", "textarea", "select"):
        return False
    # Words that only come close to a setting's name don't say which way a click would turn it.
    if intent.kind in ("choose", "switch") and (
        best.tag == "select" or not same_caption(best.name, intent.words)
    ):
        return False
    if commands.opens_item(intent, best):
        commands.open_item(runner, view, best)
        return True
    result = take(runner, intent.command, Locator.by_words(words, with_tooltips(runner, words, view)))
    if not words.rank(view)[1].literal:
        commands.require_more_than_a_list(runner, intent, result)
    return True


def _take_step(runner: StepRunner, intent: Intent, *, checked: bool) -> None:
    """Takes an exact step. Within a goal it must show an effect; steps alone are the person's own plan."""
    assert intent.command is not None
    result = point(runner, intent.command, intent.purpose)
    proposal = result.proposal
    if checked and proposal and not intent.command.writes:
        presses = proposal.target is not None and proposal.target.tag == "button"
        if not result.verified and (presses or not runner.plan.next_intent):
            raise unseen(proposal.summary)
        if presses:
            require_no_complaint(proposal.view, await_rest(runner, proposal.view, runner.settled()))


def _visit(runner: StepRunner, intent: Intent) -> None:
    name = re.sub(r"^the | (?:dialog|window|tab|page|menu)$", "", intent.name, flags=re.I)
    if fit(name, [front(runner.look()).title]).share < 1:
        commands.run(runner, Intent("command", f"open {name}", Command.click(name)), [])


def _shown(runner: StepRunner, intent: Intent) -> str:
    """Returns the intent for the overlay. Until its field is seen, any text may be a password."""
    if intent.command and intent.command.writes:
        return f"Type into {intent.command.words or 'the window'}"
    hidden = (
        intent.kind == "write"
        or SECRET_NAME.search(intent.words)
        or runner.task.secrets.show_in(intent.words)
    )
    words = "fill in the form" if hidden else intent.words
    return words[0].upper() + words[1:]
