"""The task loop: for each wish, look, pick the best action, propose it, act, check the effect, and go on."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError, translate_errors
from deskhand.core.secrets import SECRET_NAME, Secrets
from deskhand.desktop import system
from deskhand.engine.inputs import Input
from deskhand.engine.task import Outcome, StepResult, Task
from deskhand.engine.view import View, front, in_front
from deskhand.language.intents import Intent, read_intents
from deskhand.language.spans import Value
from deskhand.language.values import passwords_in, values_of
from deskhand.tasks import choosing, commands, forms, switching
from deskhand.tasks.changes import PendingChanges
from deskhand.tasks.effects import await_rest, require_no_complaint, unseen
from deskhand.tasks.fitting import fit
from deskhand.tasks.pointing import Aim, follow, is_settled, point
from deskhand.tasks.results import open_result, result_number
from deskhand.tasks.sight import is_called
from deskhand.tasks.walk import TaskServices, Walk


def carry_out(services: TaskServices, words: str, task: Task, view: View | None = None) -> Outcome:
    """`view` is the screen as it was when the person asked, where that was some time ago."""
    intents, walk = read_intents(words), Walk(services, words, task, view)
    passwords = [text for intent in intents for text in passwords_in(intent, _values(walk, intent))]
    task.secrets = Secrets([*task.secrets.values, *passwords])
    try:
        with translate_errors(), system.desktop_may_vanish():
            _pursue_all(walk, intents)
    except DeskhandError as error:
        walk.outcome.status, walk.outcome.reason = error.status, task.secrets.conceal(str(error))
        if not walk.outcome.steps and intents[0].step:
            walk.outcome.steps.append(StepResult(intents[0].step))
    else:
        walk.outcome.reason = task.secrets.conceal(" ".join(walk.said))
    return walk.outcome


def _pursue_all(walk: Walk, intents: Sequence[Intent]) -> None:
    for intent in intents:
        if intent.step:
            walk.engine.sender.vet(intent.step)
    if len(intents) == 1 and _is_one_click(walk, intents[0]):
        return
    spelled_out = all(intent.kind == "step" for intent in intents)
    todo, changes = list(intents), PendingChanges(walk)
    while todo:
        intent, *todo = _with_captions_whole(walk, todo)
        walk.upcoming, walk.next_intent = [_shown(walk, each) for each in todo], next(iter(todo), None)
        try:
            todo[:0] = _pursue(walk, intent, checked=not spelled_out)
        except (NotFoundError, AmbiguousError):
            if not changes.make_way_for(intent):
                raise
            todo.insert(0, intent)
        else:
            todo = changes.after(intent, todo)


def _pursue(walk: Walk, intent: Intent, *, checked: bool) -> list[Intent]:
    """Returns the wishes that it turned out to consist of, if it wasn't one."""
    if (nth := result_number(intent.words)) and open_result(walk, nth):
        return []
    match intent.kind:
        case "step":
            _take_step(walk, intent, checked=checked)
        case "choose":
            choosing.choose(walk, intent)
        case "switch":
            return switching.switch(walk, intent)
        case "set":
            switching.set_value(walk, intent)
        case "expand":
            choosing.expand(walk, intent)
        case "path":
            follow(walk, [name.strip() for name in intent.name.split(">") if name.strip()])
        case "visit":
            _visit(walk, intent)
        case "write" if values := _values(walk, intent):
            forms.write(walk, intent, values)
        case _:
            commands.run(walk, intent, _values(walk, intent))
    return []


def _values(walk: Walk, intent: Intent) -> list[Value]:
    return values_of(intent.words, walk.services.spans) if intent.kind in ("command", "write") else []


def _with_captions_whole(walk: Walk, intents: list[Intent]) -> list[Intent]:
    """Two clauses are one where a control says them both, as "Save and close" does."""
    if len(intents) > 1 and intents[0].kind != "step" and intents[1].kind != "step":
        words, view = f"{intents[0].words} and {intents[1].words}", walk.earlier or walk.look()
        if any(e.interactive and is_called(e.name, words) for e in in_front(view)):
            return [Intent("step", words, Input("click", words)), *intents[2:]]
    return intents


def _is_one_click(walk: Walk, intent: Intent) -> bool:
    """Words that are the whole task, and just name a control on view, mean a click on it."""
    if intent.kind == "step" or intent.step is None or result_number(intent.words):
        return False
    aim = Aim(walk, intent.step)
    view = walk.earlier = walk.earlier or walk.look()
    ranking = aim.rank(view)[1]
    if not (
        ranking.literal or (is_settled(ranking) and intent.kind == "command" and not _values(walk, intent))
    ):
        return False
    best = ranking.candidates[0].element
    # "Go to line 2" doesn't mean some 2 that is on view.
    if best.tag == "text" and any(is_called(best.name, value.text) for value in _values(walk, intent)):
        return False
    if intent.kind in ("write", "set") and best.tag in ("input", "textarea", "select"):
        return False
    if intent.kind == "choose" and best.tag == "select":
        return False
    walk.act(intent.step, aim.offer, aim.with_tooltips(view))
    return True


def _take_step(walk: Walk, intent: Intent, *, checked: bool) -> None:
    """Steps that are all spelled out are the person's own plan. Within a goal, each must show an effect."""
    assert intent.step is not None
    result = point(walk, intent.step, purpose=intent.purpose, sections=intent.place)
    proposal = result.proposal
    if checked and proposal and not intent.step.writes:
        presses = proposal.target is not None and proposal.target.tag == "button"
        if not result.verified and (presses or not walk.next_intent):
            raise unseen(proposal.summary)
        if presses:
            require_no_complaint(proposal.view, await_rest(walk, proposal.view, walk.settled()))


def _visit(walk: Walk, intent: Intent) -> None:
    name = re.sub(r"^the | (?:dialog|window|tab|page|menu)$", "", intent.name, flags=re.I)
    if fit(name, [front(walk.look()).title]).share < 1:
        commands.run(walk, Intent("command", f"open {name}", Input("click", name)), [])


def _shown(walk: Walk, intent: Intent) -> str:
    """Until its field is seen, any text may be a password."""
    if intent.step and intent.step.writes:
        return f"Type into {intent.step.target or 'the window'}"
    hidden = (
        intent.kind == "write" or SECRET_NAME.search(intent.words) or walk.task.secrets.show_in(intent.words)
    )
    words = "fill in the form" if hidden else intent.words
    return words[0].upper() + words[1:]
