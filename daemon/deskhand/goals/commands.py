"""Something that the app can do: find it, give it the goal's values, and see that it took effect."""

from __future__ import annotations

import re
from dataclasses import replace

from deskhand.engine.outcome import StepResult
from deskhand.engine.proposal import quote
from deskhand.engine.risk_words import group
from deskhand.engine.view import View
from deskhand.errors import NotFoundError
from deskhand.goals import forms
from deskhand.goals.effects import await_effect, new_dialog, require_no_complaint, unseen, waiting_dialog
from deskhand.goals.hiding_places import bring_into_view
from deskhand.goals.menu_bar import titles_of
from deskhand.goals.menus import menus_of
from deskhand.goals.moves import Form, entries, fields_of, is_secret, submissions
from deskhand.goals.pointing import Aim, is_settled
from deskhand.goals.sight import is_called, named
from deskhand.goals.walk import StuckError, Walk, front, in_front, is_behind_a_dialog
from deskhand.goals.wordings import buttons_for, commands_for, object_of, signs_in
from deskhand.goals.fitting import fit
from deskhand.ranking.spans import Value
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

DIALOG_PATIENCE = 8.0
MOST_DIALOGS = 3
_OPENING = re.compile(r"(?:open|show|display|view|go to|bring up)\b", re.I)
_CONVERTING = re.compile(r"(?:export|save)\b.* (?:as|to) \S+", re.I)
_FINISHING = re.compile(r"(?:save|close|quit|exit|delete|remove|send|submit|reload|revert)\b", re.I)
_SHOWS_NOTHING = re.compile(r"copy\b", re.I)


def run(walk: Walk, wish: Wish, values: list[Value]) -> None:
    view = walk.earlier or walk.settled()
    step = wish.step or Step("click", wish.words)
    if values and not any(e.interactive for e in named(step, view)):
        _run_with(walk, wish, values, view)
    elif invoked := _invoke(walk, view, [wish.words], step):
        conclude(walk, wish, *invoked)


def run_from_menus(walk: Walk, wish: Wish) -> bool:
    view = walk.look()
    with menus_of(walk, view) as menus:
        if (found := menus.find([wish.words])) is None or not found.sure or found.by_meaning:
            return False
        menus.choose(found)
    conclude(walk, wish, view, None, found.path[-1])
    return True


def _invoke(
    walk: Walk, view: View, wordings: list[str], step: Step, ahead: tuple[str, ...] = ()
) -> tuple[View, Box | None, str]:
    """Gives the screen before, the control if it was on view, and its caption."""
    aim = Aim(walk, step)

    def is_control(element: Element) -> bool:
        """A word in a document is no command, and a menu's title only leads to them."""
        in_document = any(
            e.tag == "textarea" and e != element and e.box.holds(element.box.centre) for e in in_front(view)
        )
        return (
            not in_document
            and not any(title.box == element.box for title in titles_of(view))
            and element.source != "icon"
            and not is_behind_a_dialog(element, view)
        )

    def shows(now: View) -> bool:
        return any(element.interactive for element in named(step, now))

    def is_there(now: View) -> bool:
        ranking = aim.rank(now)[1]
        return is_settled(ranking) and is_control(ranking.candidates[0].element)

    if not is_there(view):
        if fitting := _buttons_fitting(view, wordings):
            return _pressed(walk.act_on(step, view, fitting, ahead))
        with menus_of(walk, view) as menus:
            found = menus.find(wordings)
            if found and found.sure:
                menus.choose(found, ahead)
                return view, None, found.path[-1] * (not found.by_meaning)
        view = aim.with_tooltips(walk.look())
        if not is_there(view):
            view = bring_into_view(walk, view, shows) or walk.look()
        if found and not is_there(view):
            with menus_of(walk, view) as menus:
                if menus.bar.open(found.path[:-1]):
                    menus.choose(found, ahead)
                    return view, None, found.path[-1]
        ranking = aim.rank(view)[1]
        if is_settled(ranking) and not is_there(view) and ranking.candidates[0].element.source != "icon":
            raise NotFoundError(f"No command here matches {quote(step.target or '')}. Use its own words.")
    return _pressed(walk.act(step, aim.offer, view, ahead))


def _buttons_fitting(view: View, wordings: list[str]) -> Element | None:
    buttons = [
        e
        for e in in_front(view)
        if e.tag in ("button", "a") and e.source != "icon" and "disabled" not in e.state
    ]
    fitting = ([b for b in buttons if b.name and fit(words, [b.name]).sure] for words in wordings)
    return next((found[0] for found in fitting if len(found) == 1), None)


def _pressed(result: StepResult) -> tuple[View, Box | None, str]:
    proposal = result.proposal
    assert proposal is not None and proposal.target is not None
    return proposal.view, proposal.box if proposal.target.tag == "button" else None, proposal.target.name


def conclude(walk: Walk, wish: Wish, before: View, pressed: Box | None, caption: str) -> None:
    """A dialog is the effect only where the words asked for it, or the next clause deals with it."""
    promises_dialog = caption.endswith(("…", "..."))
    if promises_dialog:
        walk.await_view(lambda now: new_dialog(before, now), DIALOG_PATIENCE)
    if (now := await_effect(walk, before, pressed)) is None:
        if _SHOWS_NOTHING.match(caption) and pressed is None:
            return
        walk.outcome.steps[-1].verified = False
        raise unseen(f"The click on {quote(caption or wish.words)}")
    if not _OPENING.match(wish.words):
        require_no_complaint(before, now := walk.settled()) if not promises_dialog else None
    if (dialog := new_dialog(before, now)) is None or walk.next_answers:
        return
    if _CONVERTING.match(wish.words):
        _go_through_dialogs(walk, wish)
    elif _OPENING.match(wish.words) or (
        caption and (promises_dialog or not _FINISHING.match(wish.words)) and is_called(caption, wish.words)
    ):
        walk.said.append(
            f"The dialog {quote(dialog.title)} is open." if dialog.title else "A dialog is open."
        )
    else:
        raise waiting_dialog(dialog, now)


def _go_through_dialogs(walk: Walk, wish: Wish) -> None:
    """ "export as pdf" isn't done until the file is written, with the choices that the app suggests."""
    for _ in range(MOST_DIALOGS):
        view = walk.settled()
        form = Form(wish.words, ("export", "save"), ())
        unnamed = any(
            field.tag == "input" and not field.text and re.match("(file ?)?name", field.label, re.I)
            for field in fields_of(view)
        )
        moves = [
            move
            for move in submissions(form, view)
            if move.element.name.casefold() in ("export", "save", "ok")
        ]
        if not moves or unnamed:
            break
        dialog = front(view)
        walk.act_on(Step("click", moves[0].element.name), view, moves[0].element, ["See it through"])
        walk.await_view(lambda now: front(now).id != dialog.id, DIALOG_PATIENCE)  # noqa: B023
        now = walk.await_view(lambda now: new_dialog(view, now), DIALOG_PATIENCE / 3)  # noqa: B023
        if not new_dialog(view, now) and not now.snapshot.window(dialog.id):
            require_no_complaint(view, now)
            return
    raise waiting_dialog(front(now := walk.look()), now)


def _run_with(walk: Walk, wish: Wish, values: list[Value], view: View) -> None:
    if (thing := object_of(wish.words, values)) and len(
        items := named(Step("click", f'"{thing}"'), view)
    ) == 1:
        walk.act_on(Step("click", thing), view, items[0], ["Give the command"])
        values, view = [value for value in values if value.text != thing], walk.settled()
    else:
        thing = ""
    form = Form(wish.words, buttons_for(wish.words, values), values)
    start = view
    if not _is_on_view(walk, form, view):
        wordings = commands_for(wish.words, values, thing)
        before, pressed, caption = _invoke(
            walk, view, [wish.words, *wordings], Step("click", wordings[0]), ("Enter the values",)
        )
        path = [r.proposal.target.name for r in walk.outcome.steps[-3:] if r.proposal and r.proposal.target]
        if all(fit(value.text, [" ".join(path)]).share == 1 for value in values):
            conclude(walk, wish, before, pressed, caption)
            return
        form = replace(form, invited=True)
        if not entries(
            form,
            walk.await_view(lambda now: _is_ready(walk, form, start, now), DIALOG_PATIENCE),
            walk.skills.spans,
        ) or not _is_ready(walk, form, start, walk.look()):
            raise StuckError(
                f"{quote(caption or wordings[0])} was chosen, but no field for the value appeared. Check what it did."
            )
    elif len(fields_of(view)) == len(values):
        form = replace(form, invited=True)
    form = forms.fill(walk, form)
    _see_sent(walk, wish, start, forms.send(walk, form), values)


def _is_on_view(walk: Walk, form: Form, view: View) -> bool:
    """The fields alone don't tell: a Name field may be a customer's, and not the file's."""
    if any(value.role == "file" for value in form.pending) and front(view).kind != "dialog":
        return False
    buttons = submissions(replace(form, pending=()), view)
    says_so = bool(buttons) and buttons[0].score > 0.7
    moves = entries(replace(form, invited=says_so), view, walk.skills.spans)
    onward = submissions(replace(form, used=[move.element for move in moves]), view)
    searches = [value.role for value in form.pending] == ["search"]
    return bool(moves) and (
        says_so or bool(onward) or (len(moves) == len(form.pending) and (bool(buttons) or searches))
    )


def _is_ready(walk: Walk, form: Form, before: View, now: View) -> bool:
    """Fields that were there all along aren't the command's."""
    old = [field.box for field in fields_of(before)] if front(before).id == front(now).id else []
    return any(
        all(move.element.box.iou(box) < 0.5 for box in old) for move in entries(form, now, walk.skills.spans)
    )


def _see_sent(walk: Walk, wish: Wish, start: View, result: StepResult, values: list[Value]) -> None:
    proposal = result.proposal
    assert proposal is not None
    filled, dialog = proposal.view, proposal.window
    roles = {value.role for value in values}
    stays_open = bool(roles & {"search", "replacement"})
    is_ours = start.snapshot.window(dialog.id) is None

    masked = [field.box for field in fields_of(filled) if is_secret(field) and signs_in(wish.words)]

    def is_over(now: View) -> bool:
        if any(is_secret(field) and abs(field.box.x1 - box.x1) < 8 for field in fields_of(now) for box in masked):
            return False
        return not (is_ours and not stays_open and now.snapshot.window(dialog.id))

    if (now := await_effect(walk, filled, proposal.box if proposal.target else None)) is None:
        result.verified = False
        raise unseen(proposal.summary)
    require_no_complaint(filled, now) if not is_over(now) else None
    now = walk.await_view(lambda now: is_over(now) or new_dialog(filled, now), DIALOG_PATIENCE)
    now = walk.await_view(lambda now: new_dialog(filled, now), 0.6)
    if (question := new_dialog(filled, now)) and question.id != front(start).id and not walk.next_answers:
        raise waiting_dialog(question, now)
    if front(now).id == dialog.id or is_ours:
        require_no_complaint(_both(start, filled), now)
    if not is_over(now) and not question:
        raise StuckError("the form was sent, but is still there. See what the app wants.")
    if "replacement" in roles:
        if not walk.differs(
            filled.snapshot, now.snapshot, front(start).box, [dialog.box] if is_ours else [proposal.box]
        ):
            raise unseen(proposal.summary)
        if is_ours and now.snapshot.window(dialog.id):
            leave_dialog(walk, keep=False)


def _both(one: View, other: View) -> View:
    return replace(one, screen=replace(one.screen, elements=one.screen.elements + other.screen.elements))


def leave_dialog(walk: Walk, *, keep: bool) -> None:
    """`keep` says whether what was changed in it is to hold."""
    view = walk.settled()
    buttons = {e.name.casefold(): e for e in in_front(view) if e.tag == "button"}
    names = ("ok", "save", "done", "apply", "close") if keep else ("cancel", "close")
    button = next((buttons[name] for name in names if name in buttons), None)
    button = button or next(
        (b for b in buttons.values() if group("saving" if keep else "cancelling").are(b.name)), None
    )
    if button is None:
        if keep:  # such a dialog applies each change at once
            return
        raise NotFoundError(
            f"The dialog {quote(front(view).title)} has no Close or Cancel. Close it by hand."
        )
    dialog = front(view)
    walk.act_on(Step("click", button.name), view, button)
    if button.name.casefold() != "apply":
        now = walk.await_view(lambda now: front(now).id != dialog.id, DIALOG_PATIENCE)
        if now.snapshot.window(dialog.id):
            raise waiting_dialog(front(now), now)
