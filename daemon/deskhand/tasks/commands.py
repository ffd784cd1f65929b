"""Something that the app can do: finds its command, gives it the goal's values, and checks the effect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskhand.actions.captions import SAME_NAME, fit
from deskhand.actions.locator import Locator
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import escape, new_menus
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.toggles import is_ticked
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.secrets import Secrets
from deskhand.core.text import mentions, quote, same_caption
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.intents import Intent
from deskhand.language.spans import Value
from deskhand.language.values import passwords_in
from deskhand.tasks import forms
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    accept_suggestions,
    await_effect,
    is_a_message,
    is_answered_by,
    leave_dialog,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.forms import NAMED_BUTTON, Form, entries, fields_of, submissions
from deskhand.tasks.invoking import Invoked, invoke
from deskhand.tasks.menu_index import Found
from deskhand.tasks.menus import menus_of
from deskhand.tasks.steps import click, take
from deskhand_parsers.screen import Element, Window

QUESTION_TIMEOUT = 0.6
_OPENING = re.compile(r"(?:open|show|display|view|go to|bring up)\b", re.I)
_CONVERTING = re.compile(r"(?:export|save)\b.* (?:as|to) \S+", re.I)
_FINISHING = re.compile(r"(?:save|close|quit|exit|delete|remove|send|submit|reload|revert)\b", re.I)
_INFORMING = re.compile(r"\b(?:about|help|info\w*|properties|statistics|count|version|tip)\b", re.I)
_ELLIPSIS = ("…", "..")
_SHOWS_NOTHING = re.compile(r"copy\b", re.I)
_INTRODUCTION = re.compile(
    r"""(?:\s(?:called|named|titled|for|with|to|as|into|in|by|the|a|name))*\s*["“'„«]?$""", re.I
)
_SIGNING_IN = re.compile(r"(?:log|sign)(?: me)?[ -]?(?:in|on)\b", re.I)
_FIRST_ONLY = re.compile(r"\b(?:first|next|once)\b", re.I)


def run(runner: StepRunner, intent: Intent, values: list[Value]) -> None:
    view = runner.plan.earlier or runner.settled()
    step = intent.command or Command.click(intent.words)
    if values and not any(element.interactive for element in named(step, view)):
        _run_with(runner, intent, values, view)
    elif len(items := named(step, view)) == 1 and opens_item(intent, items[0]):
        open_item(runner, view, items[0])
    else:
        on = intent.on if intent.kind == "switch" else None
        conclude(
            runner, intent, invoke(runner, view, [intent.words], _concealed(step, intent, values), on=on)
        )


def opens_item(intent: Intent, element: Element) -> bool:
    """Whether the words ask to open a file or a line of a list, which one click would only select."""
    is_item = element.tag in ("td", "text") or (element.tag == "icon" and bool(element.text))
    return (
        is_item
        and intent.words.casefold().startswith("open ")
        and not same_caption(element.name, intent.words)
    )


def open_item(runner: StepRunner, view: View, item: Element) -> None:
    """Clicks it, and double-clicks it if that did no more than select it."""
    window = view.snapshot.window_at(item.box.centre) or front(view)
    for action in ("click", "double_click"):
        before = runner.settled()
        command = Command(action=action, words=item.name, after_verb=True)
        result = take(runner, command, Locator.picked(view, item))
        seconds = QUESTION_TIMEOUT if action == "click" else DIALOG_TIMEOUT
        has_opened = partial(_has_opened, window, item, before)
        if has_opened(runner.await_view(has_opened, seconds)):
            result.verified = True
            return
    result.verified = False
    raise StuckError(f"{quote(item.name)} was double-clicked, but wasn't seen to open. Check whether it did.")


def _has_opened(window: Window, item: Element, before: View, now: View) -> bool:
    """Whether a window came, or the item's own shows other things. A status bar's line is too little."""
    lasting = [{(w.id, w.title) for w in view.snapshot.windows if w.kind != "menu"} for view in (before, now)]
    old, new = ({e.text for e in view.elements_in(window) if e.text} for view in (before, now))
    return (
        lasting[0] != lasting[1] or not any(mentions(text, item.name) for text in new) or len(new - old) > 2
    )


def require_more_than_a_list(runner: StepRunner, intent: Intent, result: StepResult) -> None:
    """Raises if a click that was chosen by meaning has only opened a menu or a drop-down."""
    done = result.proposal
    if done and not _OPENING.match(intent.words) and new_menus(runner.still_snapshot(), done.view):
        result.verified = False
        escape(runner)
        raise StuckError(f"the {done.name} only opened a list. Name its entry, as in “… > …”.")


def _concealed(step: Command, intent: Intent, values: list[Value]) -> Command:
    """Masks passwords in the words, which the overlay quotes when it asks which control they mean."""
    return step.model_copy(update={"words": Secrets(passwords_in(intent, values)).conceal(step.words or "")})


def conclude(runner: StepRunner, intent: Intent, invoked: Invoked) -> None:
    """Checks a command's effect. A dialog is one only if it was asked for, or the next clause answers it."""
    before, caption, words = invoked.before, invoked.caption, intent.words
    if promises_dialog := caption.endswith(_ELLIPSIS):
        runner.await_view(lambda now: new_dialog(before, now), DIALOG_TIMEOUT)
    if await_effect(runner, before, invoked.button) is None:
        if not (invoked.entry and (_SHOWS_NOTHING.match(caption) or shows_tick(runner, invoked.entry))):
            runner.steps[-1].verified = False
            raise unseen(f"the click on {quote(caption)}")
        return
    now = runner.await_view(
        lambda now: new_dialog(before, now), QUESTION_TIMEOUT * bool(_FINISHING.match(words))
    )
    if not (promises_dialog or _OPENING.match(words)):
        require_no_complaint(before, now)
    if (dialog := new_dialog(before, now)) is None:
        return
    goes_on = runner.plan.next_intent is not None and runner.plan.next_intent.kind == "step"
    # The app's suggestions will do only where the entry itself says what to convert to.
    if _CONVERTING.match(words) and fit(words, invoked.path).share == 1 and not goes_on:
        accept_suggestions(runner)
    elif not is_answered_by(runner.plan.next_intent, now):
        if not _asks_for_it(words, caption, now):
            raise waiting_dialog(dialog, now)
        runner.said.append(
            f"The dialog {quote(dialog.title)} is open." if dialog.title else "A dialog is open."
        )


def _asks_for_it(words: str, caption: str, dialog: View) -> bool:
    if _INFORMING.search(words):
        return True
    if is_a_message(dialog):
        return False
    is_its_name = fit(words, [caption]).tightness == SAME_NAME
    only_opens = caption.endswith(_ELLIPSIS) or not _FINISHING.match(words)
    return bool(_OPENING.match(words)) or (is_its_name and only_opens) or words.casefold().endswith(" as")


def _run_with(runner: StepRunner, intent: Intent, values: list[Value], view: View) -> None:
    thing = object_of(intent.words, values)
    if thing and len(items := named(Command.click(f'"{thing}"'), view)) == 1:
        click(runner, view, items[0], ["Give the command"], thing)
        values, view = [value for value in values if value.text != thing], runner.settled()
    elif thing:
        raise StuckError(f"{quote(thing)} isn't on view once and only once. Bring it into view.")
    form = Form(intent.words, buttons_for(intent.words, values), values)
    if _is_on_view(runner, form, view):
        form = replace(form, invited=len(fields_of(view)) == len(values))
    else:
        wordings = commands_for(intent.words, values, thing)
        step = _concealed(Command.click(wordings[0]), intent, values)
        invoked = invoke(runner, view, [intent.words, *wordings], step, ["Enter the values"])
        path = " ".join(invoked.path)
        if all(fit(value.text, [path]).share == 1 for value in values):  # they only named the entry
            conclude(runner, intent, invoked)
            return
        form = _await_form(runner, replace(form, invited=True), view, invoked.caption)
    form = forms.fill(runner, form)
    shown = " ".join(element.name for element in in_front(runner.look()) if element.interactive)
    if left := left_over(intent.words, values, f"{shown} {front(view).title}"):
        raise StuckError(
            f"the form is filled, but no field took {quote(left[0])}. Add it, and send the form."
        )
    _see_sent(runner, form, view, forms.send(runner, form), values)


def _is_on_view(runner: StepRunner, form: Form, view: View) -> bool:
    """Whether the form for the goal is open. Its fields alone don't tell: a Name may be a customer's."""
    if any(value.role == "file" for value in form.pending) and front(view).kind != "dialog":
        return False
    buttons = submissions(replace(form, pending=()), view)
    says_so = bool(buttons) and buttons[0].score >= NAMED_BUTTON
    moves = entries(replace(form, invited=says_so), view, runner.services.spans)
    leads_on = bool(submissions(replace(form, used=[move.element for move in moves]), view))
    searches = [value.role for value in form.pending] == ["search"]
    takes_all = len(moves) == len(form.pending) and (searches or (bool(buttons) and form.is_for_any_button))
    return bool(moves) and (says_so or leads_on or takes_all)


def _await_form(runner: StepRunner, form: Form, before: View, caption: str) -> Form:
    def is_ready(now: View) -> bool:
        """Fields that were there all along aren't the command's."""
        old = fields_of(before) if front(before).id == front(now).id else []
        fields = [move.element for move in entries(form, now, runner.services.spans)]
        return any(all(f.box.iou(o.box) < 0.5 or f.label != o.label for o in old) for f in fields)

    if not is_ready(runner.await_view(is_ready, DIALOG_TIMEOUT)):
        raise StuckError(
            f"{quote(caption)} was chosen, but no field for the value appeared. See what it did."
        )
    return form


def _asks(before: View, now: View) -> bool:
    """Whether the app asks a question. "Already exists" is no complaint where it offers to replace."""
    return bool(new_dialog(before, now)) and any(element.text.endswith("?") for element in in_front(now))


def _see_sent(runner: StepRunner, form: Form, start: View, result: StepResult, values: list[Value]) -> None:
    proposal = result.proposal
    assert proposal is not None
    filled, dialog, roles = proposal.view, proposal.window, {value.role for value in values}
    is_ours = start.snapshot.window(dialog.id) is None
    must_close = is_ours and not roles & {"search", "replacement"}

    def is_over(now: View) -> bool:
        stays = must_close and now.snapshot.window(dialog.id)
        return not stays and not (signs_in(form.goal) and form.is_asked_again(now))

    if (now := await_effect(runner, filled, proposal.box if proposal.target else None)) is None:
        result.verified = False
        raise unseen(proposal.summary)
    if not (is_over(now) or _asks(filled, now)):
        require_no_complaint(filled, now)
    runner.await_view(lambda now: is_over(now) or new_dialog(filled, now), DIALOG_TIMEOUT)
    now = runner.await_view(lambda now: new_dialog(filled, now), QUESTION_TIMEOUT)
    if not _asks(filled, now):
        require_no_complaint(filled, now, start, searched="search" in roles)
    if (question := new_dialog(filled, now)) and (is_ours, question.id) != (True, front(start).id):
        if not is_answered_by(runner.plan.next_intent, now):
            raise waiting_dialog(question, now)
    elif not is_over(now):
        raise StuckError("the form was sent, but the app still shows it. See what it wants.")
    elif "replacement" in roles and "search" in roles:
        apart = dialog.box if is_ours else proposal.box
        if not runner.differs(filled.snapshot, now.snapshot, front(start).box, [apart]):
            raise unseen(proposal.summary)
        if is_ours and now.snapshot.window(dialog.id):
            leave_dialog(runner, keep=False)


def shows_tick(runner: StepRunner, entry: Found) -> bool | None:
    """Opens the entry's menu to see its tick. None if it has gone, as Show Sidebar does for Hide Sidebar."""
    with menus_of(runner, runner.settled()) as menus:
        if entry.path[0] not in menus.bar.titles or not menus.show(entry):
            return None
        return is_ticked(menus.item(entry, view := runner.look()), view)


def signs_in(goal: str) -> bool:
    return bool(_SIGNING_IN.match(goal))


def commands_for(goal: str, values: Sequence[Value], thing: str = "") -> list[str]:
    """Returns the command's possible names, the likeliest first. `thing` is what was selected for it."""
    head = _head(goal.replace(thing, "", 1) if thing else goal, goal, values)
    verb, roles = head.split()[0].casefold(), {value.role for value in values}
    if signs_in(goal):
        return ["log in", "sign in"]
    if verb == "save":
        return ["save as"]
    if "replacement" in roles and verb != "rename":
        return ["replace", "find and replace"]
    if verb in ("go", "jump"):
        return [head, "go to", "jump to"]
    return list(dict.fromkeys([head, "find"] if roles == {"search"} else [head]))


def buttons_for(goal: str, values: Sequence[Value]) -> list[str]:
    commands = commands_for(goal, values)
    verb = commands[0].split()[0]
    if verb == "replace":
        return ["replace"] if _FIRST_ONLY.search(goal[: values[0].start]) else ["replace all", "replace"]
    return list(dict.fromkeys([*commands, verb] if not signs_in(goal) else commands))


def object_of(goal: str, values: Sequence[Value]) -> str:
    """Returns the "draft.txt" of "rename draft.txt to final.txt"."""
    found = re.fullmatch(
        r"""(?:rename|copy|move|duplicate) (?:the (?:file|folder) )?["“']?(.+?)["”']? (?:to|as) ["“']?""",
        goal[: values[-1].start],
        re.I,
    )
    return found[1] if found else ""


def left_over(goal: str, values: Sequence[Value], shown: str) -> list[str]:
    """Returns the names and numbers that are neither a value nor on view, and so would be dropped."""
    start = values[0].start
    for value in values:
        goal = goal[: value.start] + " " * (value.end - value.start) + goal[value.end :]
    names = re.findall(r"\S*\d\S*|\b[A-Z]\w+", goal[start:])
    return [name for name in names if not mentions(shown, name)]


def _head(words: str, goal: str, values: Sequence[Value]) -> str:
    """Returns what stands before the first value, without the words that lead up to it."""
    start = max(0, values[0].start - (len(goal) - len(words)))
    return " ".join(_INTRODUCTION.sub("", words[:start]).split()) or goal
