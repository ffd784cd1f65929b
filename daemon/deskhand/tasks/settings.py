"""Intents about a setting, which may be on view, in a menu, in another tab or in the preferences."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from deskhand.actions.captions import fit
from deskhand.actions.execute import execute
from deskhand.actions.menu_bar import titles_of
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.sliders import find_slider
from deskhand.actions.widgets.switches import with_switches
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.targets import Target
from deskhand.core.text import quote, same_caption
from deskhand.core.values import number_in
from deskhand.engine.view import View, front, in_front
from deskhand.language.clauses import listed, unquoted
from deskhand.language.intents import Intent
from deskhand.language.values import values_of
from deskhand.tasks import commands
from deskhand.tasks.commands import shows_tick
from deskhand.tasks.dialogs import DIALOG_TIMEOUT, await_effect, leave_dialog, names_a_control, new_dialog
from deskhand.tasks.invoking import Invoked, invoke_entry
from deskhand.tasks.menus import menus_of
from deskhand.tasks.pointing import point
from deskhand.tasks.search import bring_into_view
from deskhand.tasks.steps import require_option, set_toggle, toggles_called, write_into
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

SWITCH_TIMEOUT = 0.5
_THE_THING = re.compile(r"^the | (?:check ?box|box|option|setting|radio(?: button)?|field)$", re.I)
_NEGATIVE = re.compile(r"(?:hide|disable)\b", re.I)
_SETTINGS = ("choose", "switch", "set")
_CLOSING = re.compile(r"close(?: (?:it|them|the (?:dialog|preferences|settings|options)(?: \w+)?))?", re.I)


def switch(runner: StepRunner, intent: Intent) -> list[Intent]:
    """Turns a setting on or off. Returns an intent for each, where the words turn out to name several."""
    view = runner.settled()
    verb = "turn on" if intent.on else "turn off"
    parts = [Intent("switch", f"{verb} {part}", name=part, on=intent.on) for part in listed(intent.name)]
    in_window = partial(_switch_in_window, runner, intent)
    if _toggles(intent, view):
        in_window(view)
    elif len(parts) > 1 and _toggles(parts[0], view):
        return parts
    elif any(e.interactive and same_caption(e.name, intent.words) for e in in_front(view)):
        commands.run(runner, intent, [])
    elif not (_switch_in_menus(runner, intent) or in_window(runner.look())):
        if len(parts) > 1:
            return parts
        if not _in_preferences(runner, in_window):
            commands.run(runner, intent, [])
    return []


def _toggles(intent: Intent, view: View) -> list[Element]:
    name, view = _bare(intent.name), with_switches(view)
    placed = [e for e in named(Command.click(intent.name, after_verb=True), view) if e.tag in TOGGLE_TAGS]
    others = (toggles_called(words, view) for words in (intent.words, *_opposites(name)))
    return toggles_called(name, view) or placed or next(filter(None, others), [])


def _opposites(name: str) -> list[str]:
    return [f"hide {name}", f"disable {name}"]


def _switch_in_window(runner: StepRunner, intent: Intent, view: View) -> bool:
    toggles = partial(_toggles, intent)
    if (shown := view if toggles(view) else bring_into_view(runner, view, toggles)) is None:
        return False
    set_toggle(runner, with_switches(shown), boxes := toggles(shown), _wanted(intent, boxes[0].name))
    return True


def _wanted(intent: Intent, caption: str) -> bool:
    """Whether the box is to be ticked. "Disable sounds" is by those words, and isn't by "enable sounds"."""
    is_opposite = bool(_NEGATIVE.match(caption)) and not _NEGATIVE.match(unquoted(_bare(intent.name)))
    return intent.on != is_opposite


def _switch_in_menus(runner: StepRunner, intent: Intent) -> bool:
    name = _bare(intent.name)
    with menus_of(runner, view := runner.look()) as menus:
        found = menus.find([name] if intent.on else [*_opposites(name), name])
        if found is None or not found.sure:
            return False
        wanted, ticked = _wanted(intent, found.path[-1]), "checked" in menus.item(found, runner.look()).state
        if not ticked and found.path[-1].casefold().startswith("toggle"):
            raise AmbiguousError(
                f"{found.shown} doesn't show whether it is on. Say {quote(found.path[-1])} to flip it."
            )
        if ticked == wanted:
            runner.said.append(f"{found.shown} is {'ticked' if wanted else 'unticked'} already.")
            return True
        menus.choose(found)
    now = await_effect(runner, view, None, SWITCH_TIMEOUT)
    if now and new_dialog(view, now):
        commands.conclude(runner, intent, Invoked(view, found.path[-1], entry=found))
    # An entry that is never ticked, such as Show Log, is a command, and what it showed is its effect.
    elif (after := shows_tick(runner, found)) != wanted and not (now and (wanted or after is None)):
        raise StuckError(f"{found.shown} was chosen, but isn't as wanted. Check that the app lets it change.")
    return True


def set_value(runner: StepRunner, intent: Intent) -> None:
    view, in_window = runner.settled(), partial(_set_in_window, runner, intent)
    if _controls(runner, intent, view):
        in_window(view)
    elif any(e.interactive and same_caption(e.name, intent.words) for e in in_front(view)):
        commands.run(runner, intent, [])
    elif invoked := invoke_entry(runner, [intent.words]):
        commands.conclude(runner, intent, invoked)
    elif not (in_window(runner.look()) or _in_preferences(runner, in_window)):
        commands.run(runner, intent, values_of(intent.words, runner.services.spans))


def _controls(runner: StepRunner, intent: Intent, view: View) -> list[Element]:
    name, elements = _bare(intent.name), in_front(view)
    fields = [e for e in elements if e.tag in FIELD_TAGS and e.label and fit(name, [e.label]).sure]
    headed = any(fit(name, [e.text]).sure for e in elements if e.tag == "text")
    slider = (
        not fields
        and number_in(intent.value) is not None
        and find_slider(runner.reader, view, unquoted(name))
    )
    options = [e for e in toggles_called(intent.value, view) if e.tag == "radio" and headed]
    return fields or ([slider.track] if slider else options)


def _set_in_window(runner: StepRunner, intent: Intent, view: View) -> bool:
    controls = partial(_controls, runner, intent)
    if (shown := view if controls(view) else bring_into_view(runner, view, controls)) is None:
        return False
    control, *others = controls(shown)
    if control.tag == "radio":
        set_toggle(runner, shown, [control, *others], True)
    elif control not in shown.screen.elements:  # a slider, which the parse doesn't know
        execute(runner, Command(action="fill", target=Target(text=control.label), text=intent.value))
    elif others:
        point(runner, Command(action="fill", words=intent.name, text=intent.value))
    elif control.tag == "select":
        require_option(runner, shown, control, intent.value)
    else:
        write_into(runner, shown, control, intent.value)
        # A toolbar's box takes its value only when it is left, and here no OK will see to that.
        if control.tag == "input" and titles_of(shown) and front(shown).kind != "dialog":
            point(runner, Command(action="press", text="tab"))
    return True


def _in_preferences(runner: StepRunner, attempt: Callable[[View], bool]) -> bool:
    """Opens the preferences and tries there. They are left again if the setting isn't in them."""
    if (invoked := invoke_entry(runner, ["preferences"], ["Look for the setting there"])) is None:
        return False
    main = front(invoked.before).id
    dialog = runner.await_view(lambda now: front(now).id != main, DIALOG_TIMEOUT)
    if front(dialog).id != main:
        runner.plan.own_dialog = front(dialog).id
        if attempt(dialog):
            return True
        leave_dialog(runner, keep=False)
    raise NotFoundError(
        f"Neither the menus nor {quote(invoked.caption)} have that setting. Use its own words."
    )


def _bare(words: str) -> str:
    return _THE_THING.sub("", words)


class PendingChanges:
    """Settings that were changed in a dialog that the task opened. They hold only once it is accepted."""

    def __init__(self, runner: StepRunner) -> None:
        self._runner = runner
        start = runner.plan.earlier.snapshot if runner.plan.earlier else runner.reader.snapshot()
        self._not_ours = {0, *(window.id for window in start.windows)}
        self._dialog: int | None = None

    def after(self, intent: Intent, todo: list[Intent]) -> list[Intent]:
        """Accepts them, unless the next intent goes on in that dialog. Returns what is then left to do."""
        if intent.kind not in _SETTINGS and self._dialog is None:
            return todo
        window = front(view := self._runner.look())
        # Another document's window is new too, and its toolbar may have a Save.
        is_dialog = window.kind == "dialog" or not titles_of(view)
        if intent.kind in _SETTINGS and is_dialog and window.id not in self._not_ours:
            self._dialog = window.id
        if window.id != self._dialog:
            return todo
        if todo and _CLOSING.fullmatch(todo[0].words) and self._accept():
            return todo[1:]
        if self._dialog and not (todo and self._goes_on(todo[0], view)):
            self._accept()
        return todo

    def make_way_for(self, intent: Intent) -> bool:
        """Accepts a dialog that turned out not to have that setting. False if none was in its way."""
        if intent.kind not in _SETTINGS or front(self._runner.look()).id != self._dialog:
            return False
        return self._accept()

    def _goes_on(self, intent: Intent, view: View) -> bool:
        if intent.kind == "step" and self._dialog != self._runner.plan.own_dialog:
            return True
        return intent.kind in (*_SETTINGS, "visit", "write") or names_a_control(intent, view)

    def _accept(self) -> bool:
        """Accepts the dialog, and says whether it closed."""
        dialog, self._dialog = self._dialog, None
        leave_dialog(self._runner, keep=True)
        return front(self._runner.look()).id != dialog
