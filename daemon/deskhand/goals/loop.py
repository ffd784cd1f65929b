"""The task loop: for each wish, look, pick the best action, propose it, act, check the effect, and go on."""

from __future__ import annotations

import re
from collections.abc import Sequence

from deskhand.desktop import system
from deskhand.engine.outcome import Outcome, StepResult
from deskhand.engine.proposal import SECRET_NAME
from deskhand.engine.secrecy import Secrets
from deskhand.engine.task import Task
from deskhand.engine.view import View
from deskhand.errors import AmbiguousError, DeskhandError, NotFoundError, explained
from deskhand.goals import choosing, commands, forms, switching
from deskhand.goals.changes import PendingChanges
from deskhand.goals.effects import await_rest, require_no_complaint, unseen
from deskhand.goals.fitting import fit
from deskhand.goals.pointing import Aim, follow, is_settled, point
from deskhand.goals.results import open_result, result_number
from deskhand.goals.sight import is_called
from deskhand.goals.values import passwords_in, values_of
from deskhand.goals.views import front, in_front
from deskhand.goals.walk import Skills, Walk
from deskhand.ranking.spans import Value
from deskhand.tasks.reading import read_wishes
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish


def carry_out(skills: Skills, words: str, task: Task, view: View | None = None) -> Outcome:
    """`view` is the screen as it was when the person asked, where that was some time ago."""
    wishes, walk = read_wishes(words), Walk(skills, words, task, view)
    passwords = [text for wish in wishes for text in passwords_in(wish, _values(walk, wish))]
    task.secrets = Secrets([*task.secrets.values, *passwords])
    try:
        with explained(), system.desktop_may_vanish():
            _pursue_all(walk, wishes)
    except DeskhandError as error:
        walk.outcome.status, walk.outcome.reason = error.status, task.secrets.conceal(str(error))
        if not walk.outcome.steps and wishes[0].step:
            walk.outcome.steps.append(StepResult(wishes[0].step))
    else:
        walk.outcome.reason = task.secrets.conceal(" ".join(walk.said))
    return walk.outcome


def _pursue_all(walk: Walk, wishes: Sequence[Wish]) -> None:
    for wish in wishes:
        if wish.step:
            walk.engine.actor.vet(wish.step)
    if len(wishes) == 1 and _is_one_click(walk, wishes[0]):
        return
    spelled_out = all(wish.kind == "step" for wish in wishes)
    todo, changes = list(wishes), PendingChanges(walk)
    while todo:
        wish, *todo = _with_captions_whole(walk, todo)
        walk.upcoming, walk.next_wish = [_shown(walk, each) for each in todo], next(iter(todo), None)
        try:
            todo[:0] = _pursue(walk, wish, checked=not spelled_out)
        except (NotFoundError, AmbiguousError):
            if not changes.make_way_for(wish):
                raise
            todo.insert(0, wish)
        else:
            todo = changes.after(wish, todo)


def _pursue(walk: Walk, wish: Wish, *, checked: bool) -> list[Wish]:
    """Returns the wishes that it turned out to consist of, if it wasn't one."""
    if (nth := result_number(wish.words)) and open_result(walk, nth):
        return []
    match wish.kind:
        case "step":
            _take_step(walk, wish, checked=checked)
        case "choose":
            choosing.choose(walk, wish)
        case "switch":
            return switching.switch(walk, wish)
        case "set":
            switching.set_value(walk, wish)
        case "expand":
            choosing.expand(walk, wish)
        case "path":
            follow(walk, [name.strip() for name in wish.name.split(">") if name.strip()])
        case "visit":
            _visit(walk, wish)
        case "write" if values := _values(walk, wish):
            forms.write(walk, wish, values)
        case _:
            commands.run(walk, wish, _values(walk, wish))
    return []


def _values(walk: Walk, wish: Wish) -> list[Value]:
    return values_of(wish.words, walk.skills.spans) if wish.kind in ("command", "write") else []


def _with_captions_whole(walk: Walk, wishes: list[Wish]) -> list[Wish]:
    """Two clauses are one where a control says them both, as "Save and close" does."""
    if len(wishes) > 1 and wishes[0].kind != "step" and wishes[1].kind != "step":
        words, view = f"{wishes[0].words} and {wishes[1].words}", walk.earlier or walk.look()
        if any(e.interactive and is_called(e.name, words) for e in in_front(view)):
            return [Wish("step", words, Step("click", words)), *wishes[2:]]
    return wishes


def _is_one_click(walk: Walk, wish: Wish) -> bool:
    """Words that are the whole task, and just name a control on view, mean a click on it."""
    if wish.kind == "step" or wish.step is None or result_number(wish.words):
        return False
    aim = Aim(walk, wish.step)
    view = walk.earlier = walk.earlier or walk.look()
    ranking = aim.rank(view)[1]
    if not (ranking.literal or (is_settled(ranking) and wish.kind == "command" and not _values(walk, wish))):
        return False
    best = ranking.candidates[0].element
    # "Go to line 2" doesn't mean some 2 that is on view.
    if best.tag == "text" and any(is_called(best.name, value.text) for value in _values(walk, wish)):
        return False
    if wish.kind in ("write", "set") and best.tag in ("input", "textarea", "select"):
        return False
    if wish.kind == "choose" and best.tag == "select":
        return False
    walk.act(wish.step, aim.offer, aim.with_tooltips(view))
    return True


def _take_step(walk: Walk, wish: Wish, *, checked: bool) -> None:
    """Steps that are all spelled out are the person's own plan. Within a goal, each must show an effect."""
    assert wish.step is not None
    result = point(walk, wish.step, purpose=wish.purpose, sections=wish.place)
    proposal = result.proposal
    if checked and proposal and not wish.step.writes:
        presses = proposal.target is not None and proposal.target.tag == "button"
        if not result.verified and (presses or not walk.next_wish):
            raise unseen(proposal.summary)
        if presses:
            require_no_complaint(proposal.view, await_rest(walk, proposal.view, walk.settled()))


def _visit(walk: Walk, wish: Wish) -> None:
    name = re.sub(r"^the | (?:dialog|window|tab|page|menu)$", "", wish.name, flags=re.I)
    if fit(name, [front(walk.look()).title]).share < 1:
        commands.run(walk, Wish("command", f"open {name}", Step("click", name)), [])


def _shown(walk: Walk, wish: Wish) -> str:
    """Until its field is seen, any text may be a password."""
    if wish.step and wish.step.writes:
        return f"Type into {wish.step.target or 'the window'}"
    hidden = wish.kind == "write" or SECRET_NAME.search(wish.words) or walk.task.secrets.show_in(wish.words)
    words = "fill in the form" if hidden else wish.words
    return words[0].upper() + words[1:]
