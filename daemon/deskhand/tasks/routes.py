"""Who carries out each intent. The most particular handler comes first, and a plain command last."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.actions.captions import fit
from deskhand.actions.locator import Locator
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote, same_caption
from deskhand.engine.task import StepResult
from deskhand.engine.view import front, in_front
from deskhand.language.clauses import unquoted
from deskhand.language.intents import Intent
from deskhand.language.usual import is_called
from deskhand.language.verbs import name_in
from deskhand.tasks import (
    answers,
    cells,
    choosing,
    commands,
    content,
    finding,
    folders,
    pages,
    passages,
    results,
    saving,
    settings,
    standard,
    teaching,
    windows,
)
from deskhand.tasks.dialogs import await_rest, require_no_complaint, unseen
from deskhand.tasks.forms import fields_of
from deskhand.tasks.pointing import follow, point
from deskhand.tasks.qualifiers import require_no_qualifier
from deskhand.tasks.search import is_a_page
from deskhand.tasks.standard.aims import recognised
from deskhand.tasks.steps import take

BY_THE_WORDS = (content.by_the_words, choosing.show_tab, settings.slide, folders.go_up)
"""These go by what is said and what is in front, whatever goal was heard."""
CONTENT = (results.HANDLERS, content.HANDLERS)
"""These see exact steps too, since "click C4" names no control."""
OTHERS = (
    teaching.HANDLERS,
    folders.HANDLERS,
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
    intent = _as_a_way(recognised(intent))
    runner.plan.language = intent.language
    if any(handler(runner, intent) for handler in BY_THE_WORDS):
        return
    require_no_qualifier(runner, intent)
    if (rest := pages.with_page_shown(runner, intent)) is None:
        return
    intent = passages.with_text_selected(runner, cells.with_place_selected(runner, rest))
    is_step = intent.kind == "step"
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


def _as_a_way(intent: Intent) -> Intent:
    """Takes "take me to my account" for opening that, where the reader heard no goal."""
    said = intent.words.split()
    ends = (end for end in range(len(said) - 1, 0, -1) if group("going").are(" ".join(said[:end])))
    if intent.goal != "command" or intent.kind != "command" or intent.values or not (end := next(ends, 0)):
        return intent
    name = " ".join(said[end:])
    return replace(intent, goal="open", name=name, words=f"open {name}", command=Command.click(name))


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
    if _only_sends(runner, intent) and answers.submit(runner, replace(intent, words=intent.name)):
        return
    try:
        _take_step(runner, intent, checked=checked)
    except (NotFoundError, AmbiguousError) as error:
        if intent.values or any(step.input_sent for step in runner.steps[earlier:]):
            raise
        if intent.exact or isinstance(error, AmbiguousError):
            raise
        del runner.steps[earlier:]
        commands.run(runner, _as_a_command(intent))


def _only_sends(runner: StepRunner, intent: Intent) -> bool:
    """Whether it is such as "press submit" after a form was filled, whose button may have other words."""
    name = intent.name
    is_general = group("sending").are(name) or is_called("log_in", name) or is_called("save", name)
    if not (intent.goal == "click" and is_general and name.islower() and runner.run.filled):
        return False
    view = runner.look()
    return (is_a_page(view) or not is_called("save", name)) and not any(
        same_caption(e.name, name) for e in in_front(view) if e.interactive
    )


def _type_in_only_field(runner: StepRunner, intent: Intent, command: Command) -> StepResult | None:
    """Takes "use the box to enter …" for a page's only field, where the reader heard no target."""
    if intent.exact or command.action != "type" or command.words or not command.text:
        return None
    if not group("field_kinds").occur_in(intent.words.replace(command.text, " ")):
        return None
    if not is_a_page(view := runner.settled()) or len(fields := fields_of(view)) != 1:
        return None
    return take(runner, command.model_copy(update={"words": "the field"}), Locator.picked(view, fields[0]))


def _take_step(runner: StepRunner, intent: Intent, *, checked: bool) -> None:
    assert intent.command is not None
    command = intent.command if intent.exact else passages.without_needless_gap(runner, intent.command)
    result = _type_in_only_field(runner, intent, command) or point(runner, command)
    proposal = result.proposal
    # No field may have had the caret. A password rightly shows nothing in a terminal.
    is_blind = proposal and proposal.step.writes and proposal.target is None and not proposal.secret
    if checked and proposal and is_blind and not result.verified:
        raise unseen(proposal.summary)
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
