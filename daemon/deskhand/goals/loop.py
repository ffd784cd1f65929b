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
from deskhand.errors import DeskhandError, explained
from deskhand.goals import choosing, commands, forms, switching
from deskhand.goals.dialogs import leave_dialog
from deskhand.goals.effects import require_no_complaint, unseen
from deskhand.goals.fitting import fit
from deskhand.goals.pointing import Aim, follow, is_settled, point
from deskhand.goals.results import open_result, result_number
from deskhand.goals.walk import Skills, Walk, front
from deskhand.ranking.spans import Value
from deskhand.tasks.reading import read_wishes
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish

_SETTINGS = ("choose", "switch", "set")


def carry_out(skills: Skills, words: str, task: Task, view: View | None = None) -> Outcome:
    """`view` is the screen as it was when the person asked, where that was some time ago."""
    wishes, walk = read_wishes(words), Walk(skills, words, task, view)
    values = [skills.spans.values(wish.words) if wish.kind in ("command", "write") else [] for wish in wishes]
    task.secrets = Secrets([*task.secrets.values, *_passwords(wishes, values)])
    try:
        with explained(), system.desktop_may_vanish():
            _pursue_all(walk, wishes, values)
    except DeskhandError as error:
        walk.outcome.status, walk.outcome.reason = error.status, task.secrets.conceal(str(error))
        if not walk.outcome.steps and wishes[0].step:
            walk.outcome.steps.append(StepResult(wishes[0].step))
    else:
        walk.outcome.reason = task.secrets.conceal(" ".join(walk.said))
    return walk.outcome


def _pursue_all(walk: Walk, wishes: Sequence[Wish], values: Sequence[list[Value]]) -> None:
    for wish in wishes:
        if wish.step:
            walk.engine.actor.vet(wish.step)
    spelled_out = all(wish.kind == "step" for wish in wishes)
    known = {
        window.id
        for window in (walk.earlier.snapshot if walk.earlier else walk.engine.eyes.snapshot()).windows
    }
    for number, (wish, own) in enumerate(zip(wishes, values, strict=True), 1):
        later = wishes[number:]
        walk.upcoming = [_shown(each) for each in later]
        walk.next_answers = bool(later) and later[0].kind != "command"
        if (nth := result_number(wish.words)) and open_result(walk, nth):
            continue
        if len(wishes) == 1 and _is_one_click(walk, wish, own):
            continue
        if wish.kind == "step":
            _take_step(walk, wish, checked=not spelled_out, last=not later)
        else:
            _pursue(walk, wish, own)
        # A setting holds only once the dialog that the task opened for it is accepted.
        if wish.kind in _SETTINGS and not walk.next_answers and front(walk.look()).id not in (0, *known):
            leave_dialog(walk, keep=True)


def _pursue(walk: Walk, wish: Wish, values: list[Value]) -> None:
    match wish.kind:
        case "choose":
            choosing.choose(walk, wish)
        case "switch":
            switching.switch(walk, wish)
        case "set":
            switching.set_value(walk, wish)
        case "expand":
            choosing.expand(walk, wish)
        case "path":
            follow(walk, [name.strip() for name in wish.name.split(">") if name.strip()])
        case "visit":
            _visit(walk, wish)
        case "write" if values:
            forms.write(walk, wish, values)
        case _:
            commands.run(walk, wish, values)


def _is_one_click(walk: Walk, wish: Wish, values: list[Value]) -> bool:
    """Words that are the whole task, and just name a control on view, mean a click on it."""
    if wish.kind == "step" or wish.step is None:
        return False
    aim = Aim(walk, wish.step)
    view = walk.earlier = walk.earlier or walk.look()
    ranking = aim.rank(view)[1]
    if not (ranking.literal or (is_settled(ranking) and wish.kind == "command" and not values)):
        return False
    if wish.kind in ("write", "set") and ranking.candidates[0].element.tag in ("input", "textarea", "select"):
        return False
    if wish.kind == "choose" and ranking.candidates[0].element.tag == "select":
        return False
    walk.act(wish.step, aim.offer, aim.with_tooltips(view))
    return True


def _take_step(walk: Walk, wish: Wish, *, checked: bool, last: bool) -> None:
    """Steps that are all spelled out are the person's own plan. Within a goal, each must show an effect."""
    assert wish.step is not None
    result = point(walk, wish.step, purpose=wish.purpose, sections=wish.place)
    proposal = result.proposal
    if checked and proposal and not wish.step.writes:
        presses = proposal.target is not None and proposal.target.tag == "button"
        if not result.verified and (last or presses):
            raise unseen(proposal.summary)
        if presses:
            require_no_complaint(proposal.view, walk.settled())


def _visit(walk: Walk, wish: Wish) -> None:
    name = re.sub(r"^the | (?:dialog|window|tab|page|menu)$", "", wish.name, flags=re.I)
    if fit(name, [front(walk.look()).title]).share < 1:
        commands.run(walk, Wish("command", f"open {name}", Step("click", name)), [])


def _passwords(wishes: Sequence[Wish], values: Sequence[list[Value]]) -> list[str]:
    found = [value.text for own in values for value in own if value.role == "password"]
    return found + [wish.value for wish in wishes if wish.value and SECRET_NAME.search(wish.name)]


def _shown(wish: Wish) -> str:
    """Until its field is seen, any text may be a password."""
    if wish.step and wish.step.writes:
        return f"Type into {wish.step.target or 'the window'}"
    words = "fill in the form" if wish.kind == "write" or SECRET_NAME.search(wish.words) else wish.words
    return words[0].upper() + words[1:]
