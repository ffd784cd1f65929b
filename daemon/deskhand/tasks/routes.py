"""Who carries out each intent. The most particular handler comes first, and a plain command last."""

from __future__ import annotations

import re

from deskhand.actions.captions import fit
from deskhand.actions.runner import StepRunner
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote, same_caption
from deskhand.engine.view import front, in_front
from deskhand.language.clauses import unquoted
from deskhand.language.intents import Intent
from deskhand.language.verbs import name_in
from deskhand.tasks import (
    answers,
    cells,
    choosing,
    commands,
    content,
    finding,
    results,
    saving,
    settings,
    standard,
    teaching,
    windows,
)
from deskhand.tasks.dialogs import await_rest, require_no_complaint, unseen
from deskhand.tasks.pointing import follow, point
from deskhand.tasks.standard.aims import recognised

CONTENT = (results.HANDLERS, content.HANDLERS)
"""These see exact steps too, since "click C4" names no control."""
OTHERS = (
    teaching.HANDLERS,
    windows.HANDLERS,
    standard.HANDLERS,
    answers.HANDLERS,
    choosing.HANDLERS,
    settings.HANDLERS,
    finding.HANDLERS,
    saving.HANDLERS,
    commands.HANDLERS,
)
_PLACE = re.compile(r"^the | (?:dialog|window|tab|page|menu)$", re.I)


def follow_route(runner: StepRunner, intent: Intent, *, checked: bool) -> None:
    """Carries out one intent. With `checked`, a step must show an effect."""
    intent = recognised(intent)
    runner.plan.language = intent.language
    is_step = intent.kind == "step"
    if content.by_the_words(runner, intent):
        return
    intent = cells.with_place_selected(runner, intent)
    if not is_step and _is_a_caption(runner, intent):
        commands.run(runner, _as_a_command(intent))
    elif intent.unclear:
        intent.require_clear()
    elif intent.goal == "none":
        fix = "Say only what is to be done, or put a control's name in quotes."
        raise NotFoundError(f"Nothing to do was heard in {quote(intent.words)}.", fix=fix)
    elif any(
        table[intent.goal](runner, intent)
        for table in (CONTENT if is_step else (*CONTENT, *OTHERS))
        if intent.goal in table
    ):
        return
    elif is_step:
        _step_or_command(runner, intent, checked=checked)
    elif intent.kind == "path":
        follow(runner, [name.strip() for name in intent.name.split(">") if name.strip()])
    elif intent.kind == "visit":
        _visit(runner, intent)
    else:
        _run_command(runner, intent)


def _is_a_caption(runner: StepRunner, intent: Intent) -> bool:
    """Whether a button or link on view says the very words, which then need no understanding."""
    if intent.goal == "command" or intent.kind != "command" or intent.goal in windows.HANDLERS:
        return False
    controls = (e for e in in_front(runner.plan.earlier or runner.look()) if e.tag in ("button", "a"))
    return any(same_caption(e.text, unquoted(intent.words)) and "disabled" not in e.state for e in controls)


def _as_a_command(intent: Intent) -> Intent:
    return Intent("command", intent.words, Command.click(name_in(intent.words)), language=intent.language)


def _run_command(runner: StepRunner, intent: Intent) -> None:
    try:
        commands.run(runner, intent)
    except (NotFoundError, AmbiguousError):
        if intent.language != "other":
            raise
        raise NotFoundError(
            f"Nothing is called {quote(intent.words)}, and Deskhand can't read that as a sentence.",
            fix="Say it in English, German, Spanish, French or Portuguese, or give a control's own name.",
        ) from None


def _step_or_command(runner: StepRunner, intent: Intent, *, checked: bool) -> None:
    """Where the reader heard a step that no control answers, as in "clear the history", tries a command."""
    earlier = len(runner.steps)
    try:
        _take_step(runner, intent, checked=checked)
    except NotFoundError:
        if intent.exact or intent.values or any(step.input_sent for step in runner.steps[earlier:]):
            raise
        del runner.steps[earlier:]
        commands.run(runner, _as_a_command(intent))


def _take_step(runner: StepRunner, intent: Intent, *, checked: bool) -> None:
    assert intent.command is not None
    result = point(runner, intent.command)
    proposal = result.proposal
    if checked and proposal and not intent.command.writes:
        presses = proposal.target is not None and proposal.target.tag == "button"
        if not result.verified and (presses or not runner.plan.next_intent):
            raise unseen(proposal.summary)
        if presses:
            require_no_complaint(proposal.view, await_rest(runner, proposal.view, runner.settled()))


def _visit(runner: StepRunner, intent: Intent) -> None:
    name = _PLACE.sub("", intent.name)
    if fit(name, [front(runner.look()).title]).share < 1:
        opening = Intent("command", f"open {name}", Command.click(name), name, goal="open")
        commands.run(runner, opening)
