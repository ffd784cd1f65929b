"""The planner: turns each intent of a task into commands, by what the screen shows when its turn comes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from deskhand.actions.execute import execute, locator_for
from deskhand.actions.locator import Locator
from deskhand.actions.misses import Miss
from deskhand.actions.run import Plan, Run, TaskServices
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError, translate_errors
from deskhand.core.secrets import SECRET_NAME, Secrets
from deskhand.core.text import quote, same_caption
from deskhand.desktop import system
from deskhand.engine.gate import Progress
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.task import Outcome, StepResult, Task, time_limit
from deskhand.engine.view import View, in_front
from deskhand.language.intents import Intent, may_be_a_task, read_intents, spelled_out
from deskhand.ranking.results import Ranking
from deskhand.tasks import cells, teaching, windows
from deskhand.tasks.routes import follow_route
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
        return Outcome(error.status, task.secrets.conceal(runner.with_steps_done(str(error))), steps)
    return Outcome("done", task.secrets.conceal(" ".join([*runner.said, *runner.unproven])), runner.steps)


def pursue(runner: StepRunner, words: str = "", view: View | None = None) -> None:
    """Plans and executes a whole task, looking in menus, tabs and lists as it needs to."""
    words, task = words or runner.command.text, runner.task
    intents = read_intents(words)
    passwords = [text for intent in intents for text in intent.passwords]
    task.secrets, runner.plan = Secrets([*task.secrets.values, *passwords]), Plan(words, earlier=view)
    try:
        with time_limit(task, runner.services.settings.most_seconds):
            taught = teaching.recall(runner, words)
            _pursue_all(runner, intents if taught is None else taught)
    finally:
        task.progress, runner.plan = Progress(), Plan()


def do_in_script(runner: StepRunner) -> None:
    """Runs a job's `do` step. Words that name a control wait for it as any step does; others are a task."""
    words = runner.command.text
    if (steps := None if cells.are_named(runner, read_intents(words)) else spelled_out(words)) is None:
        _await_task(runner, words, runner.command.timeout)
    for command in steps or ():
        found: list[Proposal] = []
        try:
            execute(runner, command, locator_for(runner, command).changed(partial(_noted, command, found)))
        except (NotFoundError, AmbiguousError):
            # Only after the whole wait, since a slow dialog's Save must win over the menu's. And not once the
            # control was there, since whatever covers it may have one of the same name.
            if found or not may_be_a_task(command):
                raise
            _await_task(runner, command.words or "", seconds=0)


def _noted(command: Command, found: list[Proposal], proposal: Proposal) -> Proposal:
    """Keeps what was found, unless it is a row that a click would only select. That is the planner's."""
    words, target = command.words or "", proposal.target
    asks_more = may_be_a_task(command) and read_intents(words)[0].goal in ("open", "expand", "collapse")
    if asks_more and target and target.tag in ("td", "text") and not same_caption(target.name, words):
        raise NotFoundError(f"A click would only select {quote(target.name)}.")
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
    if len(intents) == 1 and intents[0].goal in ("command", "click") and not intents[0].values:
        runner.plan.earlier = runner.plan.earlier or runner.skim()
    if len(intents) == 1 and _is_one_click(runner, intents[0]):
        return
    is_spelled_out = all(intent.kind == "step" for intent in intents)
    todo, changes = list(intents), PendingChanges(runner)
    runner.search_seconds()  # starts its clock, since reading an app's index is a part of the search
    while todo:
        intent, *todo = _with_captions_whole(runner, todo)
        runner.plan.upcoming, runner.plan.next_intent = (
            [_shown(runner, each) for each in todo],
            next(iter(todo), None),
        )
        try:
            if len(intents) > 1 and (taught := teaching.recall(runner, intent.words)) is not None:
                todo[:0] = taught
                continue
            follow_route(runner, intent, checked=not is_spelled_out)
        except (NotFoundError, AmbiguousError):
            if not changes.make_way_for(intent):
                raise
            todo.insert(0, intent)
        else:
            todo = changes.after(intent, todo)


def _with_captions_whole(runner: StepRunner, intents: list[Intent]) -> list[Intent]:
    """Joins two clauses where one control says them both, as "Save and close" does."""
    if len(intents) > 1 and intents[0].kind != "step" and intents[1].kind != "step":
        words, view = f"{intents[0].words} and {intents[1].words}", runner.plan.earlier or runner.look()
        if any(e.interactive and same_caption(e.name, words) for e in in_front(view)):
            return [Intent("step", words, Command.click(words), exact=True), *intents[2:]]
    return intents


def _is_one_click(runner: StepRunner, intent: Intent) -> bool:
    """Clicks a control on view that the whole task just names, and says whether it did."""
    if intent.kind == "step" or intent.command is None or intent.goal in windows.HANDLERS:
        return False
    view = runner.plan.earlier = runner.plan.earlier or runner.look()
    words = matcher_for(runner, intent.command)
    if not (found := words.surely(view)[1]):
        return False
    # Where the words have a goal, its handler can prove it. Only a control that spells them out goes first.
    if (intent.goal != "command" or intent.values) and not (
        found[0].tag in ("button", "a", "tab", "menuitem") and same_caption(found[0].text, intent.words)
    ):
        return False
    take(runner, intent.command, Locator.by_words(words, view))
    return True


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
