"""Something that the app can do: finds its command, gives it the clause's values, and checks the effect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from deskhand.actions.captions import fit, heads_of, takes_a_side
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.wording import group, plain, stripped_of
from deskhand.actions.words import is_the_browsers_field, named
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.core.text import mentions, quote
from deskhand.engine.task import StepResult
from deskhand.engine.view import View, front, in_front
from deskhand.language.content import AND, tokens
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.usual import captions_of, is_called
from deskhand.tasks import forms, standard
from deskhand.tasks.dialogs import (
    DIALOG_TIMEOUT,
    await_effect,
    is_answered_by,
    new_dialog,
    require_no_complaint,
    unseen,
    waiting_dialog,
)
from deskhand.tasks.effects import QUESTION_TIMEOUT, accept, conclude, new_fields, press_enter
from deskhand.tasks.forms import NAMED_BUTTON, Form, entries, fields_of, submissions
from deskhand.tasks.invoking import Invoked, invoke, invoke_entry
from deskhand.tasks.search import is_a_page
from deskhand.tasks.steps import Handler, write_into
from deskhand_parsers.screen import Element

NAME_TIMEOUT = 3.0
_WITH_DIALOGS = ("print", "find", "replace", "save_as")
_ENTERING = ["Enter the values"]


def run(runner: StepRunner, intent: Intent) -> bool:
    """Carries out any clause by its words alone."""
    view = runner.plan.earlier or runner.settled()
    step = _concealed(runner, intent.command or Command.click(intent.words))
    if intent.values and not any(element.interactive for element in named(step, view)):
        _run_with_values(runner, intent, view, _names_for(intent))
    else:
        on = intent.goal == "on" if intent.goal in ("on", "off") else None
        conclude(runner, intent, invoke(runner, view, [intent.words], step, on=on))
    return True


def open_dialog(runner: StepRunner, intent: Intent) -> bool:
    """Opens the dialog of a standard command, such as Print, by that command's own way."""
    name = stripped_of(intent.name, "glue", "dialogs")
    if is_called("preferences", name):
        return open_preferences(runner, intent)
    key, view = next((key for key in _WITH_DIALOGS if is_called(key, name)), ""), runner.settled()
    if key and standard.give(runner, key):
        conclude(runner, intent, Invoked(view, f"{captions_of(key)[0]}…"))
    elif name and not intent.values and group("dialogs").occur_in(intent.name):
        conclude(runner, intent, invoke(runner, view, [intent.words, name], Command.click(intent.words)))
    else:
        return run(runner, intent)
    return True


def log_in(runner: StepRunner, intent: Intent) -> bool:
    view, names = runner.settled(), captions_of("log_in", intent.language)
    if intent.values:
        _run_with_values(runner, intent, view, names)
    else:
        conclude(runner, intent, invoke(runner, view, [intent.words, *names], Command.click(names[0])))
    return True


def open_preferences(runner: StepRunner, intent: Intent) -> bool:
    view = runner.settled()
    names = [intent.words, *names_of_preferences(view)]
    invoked = invoke(runner, view, names, intent.command or Command.click(intent.words))
    runner.await_view(lambda now: front(now) != front(view), NAME_TIMEOUT)
    conclude(runner, intent, invoked)
    return True


def names_of_preferences(view: View) -> list[str]:
    """KDE's apps name theirs after themselves, as in "Configure Kate"."""
    app = front(view).app.rpartition(".")[2]
    own = [f"{verb} {app}" for verb in group("configuring").all] if app else []
    return [*own, *captions_of("preferences")]


def create(runner: StepRunner, intent: Intent) -> bool:
    """Makes a new folder, sheet or layer, and gives it its name."""
    view, kind = runner.settled(), stripped_of(intent.name, "glue", "creating")
    rest = intent.words.replace(intent.name, " ").replace(intent.value or " ", " ")
    # A plain "new row" would drop the "below" or the "in Photos".
    if not kind or len(intent.values) > 1 or intent.place or takes_a_side(rest):
        return run(runner, intent)
    names = [*_names_for(intent), *(f"{verb} {kind}" for verb in group("creating").all)]
    # The bare verb would take File > New for a new layer.
    captions = [names[0], *(name for name in names[1:] if mentions(name, kind))]
    step = Command.click(f"{'new' if intent.language == 'en' else intent.words.split()[0]} {kind}")
    if not intent.value:
        conclude(runner, intent, invoke(runner, view, captions, step))
        return True
    if _is_on_view(runner, Form(intent.words, names, intent.values), view):
        return run(runner, intent)
    is_a_folder = any(fit(f"new {kind}", [caption]).sure for caption in captions_of("new_folder"))
    if is_a_folder and (result := standard.give(runner, "new_folder", ["Enter its name"])):
        invoked = Invoked.by(result, names[0])
    else:
        invoked = invoke(runner, view, captions, step, ["Enter its name"])
    _enter(runner, invoked, intent.value)
    if not _shows(runner.await_view(lambda now: _shows(now, intent.value), NAME_TIMEOUT), intent.value):
        raise StuckError(f"the name was sent, but no {quote(intent.value)} is on view. Check for it.")
    return True


def go_to(runner: StepRunner, intent: Intent) -> bool:
    """Jumps to a line, a page or an address."""
    if not intent.value and (numbered := re.fullmatch(r"(\D+) (\d+)", intent.name)):
        intent = replace(intent, name=numbered[1], value=numbered[2])
    view, value = runner.settled(), intent.value
    if value and not value.isdecimal() and re.search(r"\w[./:]\w|^[/~]", value):
        return go_to_address(runner, view, value)
    if not (value.isdecimal() and intent.name):
        return run(runner, intent)
    kind = group("glue").taken_from(intent.name)
    boxes = [f for f in fields_of(view) if f.tag == "input" and f.label and fit(kind, [f.label]).share == 1]
    if len(boxes) == 1:
        write_into(runner, view, boxes[0], value, ["Press Enter"])
        press_enter(runner)
    else:
        general = captions_of("go_to", intent.language)
        names = [*(f"{name} {kind}" for name in general if len(name.split()) <= 2), *general]
        if (invoked := invoke_entry(runner, names, _ENTERING, meaning=names[0])) is None:
            return run(runner, intent)
        _enter(runner, invoked, value, kind)
    if await_effect(runner, view, None) is None and not mentions(_all_text(view), value):
        raise unseen(f"the jump to {kind} {value}")
    return True


def go_to_address(runner: StepRunner, view: View, address: str) -> bool:
    bars = [e for e in in_front(view) if e.tag == "input" and is_the_browsers_field(e, view)]
    if bars:
        write_into(runner, view, max(bars, key=lambda bar: bar.box.width), address, ["Press Enter"])
        press_enter(runner)
    elif result := standard.give(runner, "address", _ENTERING):
        _enter(runner, Invoked.by(result, "the address"), address)
    else:
        raise NotFoundError("This window has no field for an address.", fix="Switch to a browser first.")
    now = runner.await_view(lambda now: front(now).title != front(view).title, DIALOG_TIMEOUT)
    require_no_complaint(view, runner.settled(), searched=True)
    if front(now).title == front(view).title or group("unreachable").occur_in(_all_text(runner.look())):
        raise StuckError(f"{quote(address)} was entered, but wasn't seen to open. Check the address.")
    return True


def _enter(runner: StepRunner, invoked: Invoked, text: str, label: str = "") -> None:
    """Puts one text into the field that a command has brought up, and sends it."""
    before = invoked.before
    view = runner.await_view(lambda now: new_fields(before, now), DIALOG_TIMEOUT)
    fields = [f for f in new_fields(before, view) if f.tag == "input"]
    labelled = [f for f in fields if (fit(label, [f.label]).share if label else _is_for_a_name(f.label))]
    focused = [f for f in fields if (node := view.screen.node_at(f.box.centre)) and node.focused]
    if not (fitting := labelled or focused or fields[: len(fields) == 1]):
        raise _no_field(invoked.caption)
    write_into(runner, view, fitting[0], text, ["Send it"])
    if front(view).id == front(before).id:
        press_enter(runner)
        require_no_complaint(view, runner.settled(), before)
    else:
        accept(runner, before, runner.settled())


def _is_for_a_name(label: str) -> bool:
    return group("name_field").occur_in(label) or group("titles").occur_in(label)


def _shows(view: View, name: str) -> bool:
    return mentions(f"{front(view).title} {_all_text(view)}", name)


def _all_text(view: View) -> str:
    return " ".join(element.text for element in in_front(view) if element.tag != "input")


def _no_field(caption: str) -> StuckError:
    return StuckError(f"{quote(caption)} was chosen, but no field for the value appeared. See what it did.")


def _concealed(runner: StepRunner, step: Command) -> Command:
    """Masks passwords in the words, which the overlay quotes when it asks which control they mean."""
    return step.model_copy(update={"words": runner.task.secrets.conceal(step.words or "")})


def _names_for(intent: Intent) -> list[str]:
    """Returns what the clause may call its command: its words without the values, and their starts."""
    rest = intent.words
    for value in sorted(intent.values, key=lambda value: -value.start):
        rest = rest[: value.start] + rest[value.end :]
    for value in intent.values if intent.goal == "command" else ():
        rest = rest.replace(value.label, "", 1)
    said = re.sub(r"""["“”„«»]|''""", "", rest).replace(",", " ").split()
    while said and (set(tokens(said[-1])) <= AND or group("linking").are(said[-1])):  # they joined the values
        said.pop()
    names = heads_of(" ".join(said)) or [intent.words]
    is_a_size = [value.label for value in intent.values] == ["width", "height"]
    only_resizes = is_a_size and not stripped_of(" ".join(said), "resizing", "pictures", "glue", "linking")
    return [*captions_of("resize", intent.language), *names] if only_resizes else names


def _run_with_values(runner: StepRunner, intent: Intent, view: View, names: Sequence[str]) -> None:
    values = intent.values
    verbs = [] if intent.goal == "log_in" else plain(names[0]).split()[:1]
    form = Form(intent.words, [*names, *verbs], values)
    if _only_enters(intent, view):
        write_into(runner, view, fields_of(view)[0], values[0].text)
        return
    if _is_on_view(runner, form, view):
        form = replace(form, invited=len(fields_of(view)) == len(values))
    else:
        step = _concealed(runner, Command.click(names[0]))
        invoked = invoke(runner, view, [intent.words, *names], step, _ENTERING)
        if all(fit(value.text, [" ".join(invoked.path)]).share == 1 for value in values):
            conclude(runner, intent, invoked)  # they only named the entry
            return
        form = replace(form, commands=[*form.commands, invoked.caption], invited=True)
        form = _await_form(runner, form, view, invoked.caption)
    form = forms.fill(runner, form)
    shown = " ".join(element.name for element in in_front(runner.look()) if element.interactive)
    if left := left_over(intent, f"{shown} {front(view).title}"):
        raise StuckError(
            f"the form is filled, but no field took {quote(left[0])}. Add it, and send the form."
        )
    see_sent(runner, intent, form, view, forms.send(runner, form))


def _only_enters(intent: Intent, view: View) -> bool:
    """Whether the words give one value for a page's only field, which they name by no more than its kind."""
    fields = fields_of(view)
    if not (is_a_page(view) and len(intent.values) == len(fields) == 1 and fields[0].tag == "input"):
        return False
    rest = intent.words.replace(intent.values[0].text, " ")
    return group("entering").begin(rest) and not stripped_of(
        rest, "entering", "field_kinds", "glue", "linking"
    )


def _is_on_view(runner: StepRunner, form: Form, view: View) -> bool:
    """Whether the form for the goal is open. Its fields alone don't tell: a Name may be a customer's."""
    buttons = submissions(replace(form, pending=()), view)
    says_so = bool(buttons) and buttons[0].score >= NAMED_BUTTON
    moves = entries(replace(form, invited=says_so), view, runner.services.spans)
    leads_on = bool(submissions(replace(form, used=[move.element for move in moves]), view))
    takes_all = len(moves) == len(form.pending) and bool(buttons) and form.is_for_any_button
    return bool(moves) and (says_so or leads_on or takes_all)


def _await_form(runner: StepRunner, form: Form, before: View, caption: str) -> Form:
    def is_ready(now: View) -> bool:
        """Fields that were there all along aren't the command's."""
        old = fields_of(before) if front(before).id == front(now).id else []
        fields = [move.element for move in entries(form, now, runner.services.spans)]
        return any(not any(_is_the_same(field, other) for other in old) for field in fields)

    if not is_ready(runner.await_view(is_ready, DIALOG_TIMEOUT)):
        raise _no_field(caption)
    return form


def _is_the_same(field: Element, old: Element) -> bool:
    """Its label may have grown, as a basket's does with what was put into it."""
    return field.box.iou(old.box) >= 0.5 and (
        field.label == old.label or (bool(old.label) and mentions(field.label, old.label))
    )


def _asks(before: View, now: View) -> bool:
    """Whether the app asks a question. "Already exists" is no complaint where it offers to replace."""
    return bool(new_dialog(before, now)) and any(element.text.endswith("?") for element in in_front(now))


def see_sent(runner: StepRunner, intent: Intent, form: Form, start: View, result: StepResult) -> None:
    """Raises unless the app has taken the form without a complaint or a question."""
    proposal = result.proposal
    assert proposal is not None
    filled, dialog = proposal.view, proposal.window
    is_ours = start.snapshot.window(dialog.id) is None

    def is_over(now: View) -> bool:
        stays = is_ours and now.snapshot.window(dialog.id)
        return not stays and not (intent.goal == "log_in" and form.is_asked_again(now))

    if (now := await_effect(runner, filled, proposal.box if proposal.target else None)) is None:
        result.verified = False
        raise unseen(proposal.summary)
    if not (is_over(now) or _asks(filled, now)):
        require_no_complaint(filled, now)
    runner.await_view(lambda now: is_over(now) or new_dialog(filled, now), DIALOG_TIMEOUT)
    now = runner.await_view(lambda now: new_dialog(filled, now), QUESTION_TIMEOUT)
    if not _asks(filled, now):
        require_no_complaint(filled, now, start)
    if (question := new_dialog(filled, now)) and (is_ours, question.id) != (True, front(start).id):
        if not is_answered_by(runner.plan.next_intent, now):
            raise waiting_dialog(question, now)
    elif not is_over(now):
        raise StuckError("the form was sent, but the app still shows it. See what it wants.")


def left_over(intent: Intent, shown: str) -> list[str]:
    """Returns the names and numbers that are neither a value nor on view, and so would be dropped."""
    words, values = intent.words, intent.values
    for value in values:
        words = words[: value.start] + " " * (value.end - value.start) + words[value.end :]
    # German writes every noun with a capital.
    pattern = r"\S*\d\S*" if intent.language == "de" else r"\S*\d\S*|\b[A-Z]\w+"
    names = re.findall(pattern, f"{words[values[0].start :]} {intent.place}")
    return [name for name in names if not mentions(shown, name)]


HANDLERS: dict[Goal, Handler] = {
    "create": create,
    "go_to": go_to,
    "log_in": log_in,
    "open": open_dialog,
    "preferences": open_preferences,
}
