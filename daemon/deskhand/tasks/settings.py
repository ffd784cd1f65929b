"""Intents about a setting, which may be on view, in a toolbar, a menu, another tab or the preferences."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile

from deskhand.actions.captions import differs_in_weight, fit, shares_a_word
from deskhand.actions.execute import execute
from deskhand.actions.menu_titles import menu_buttons, titles_of
from deskhand.actions.misses import StuckError
from deskhand.actions.runner import StepRunner
from deskhand.actions.widgets.sliders import find_slider
from deskhand.actions.widgets.switches import with_switches
from deskhand.actions.wording import group
from deskhand.actions.words import named
from deskhand.core.command import Command
from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.targets import Target
from deskhand.core.text import quote, same_caption
from deskhand.core.values import date_as_shown, number_in
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front, same_place
from deskhand.language.clauses import listed, unquoted
from deskhand.language.goals import Goal
from deskhand.language.intents import Intent
from deskhand.language.numbers import for_field
from deskhand.tasks import commands
from deskhand.tasks.dialogs import DIALOG_TIMEOUT, await_effect, leave_dialog, names_a_control, new_dialog
from deskhand.tasks.effects import LEAST_TICK, accept, conclude, has_tick, ink_beside, press_enter, shows_tick
from deskhand.tasks.forms import fields_of
from deskhand.tasks.invoking import Invoked, invoke_entry
from deskhand.tasks.menu_index import SURE, Found
from deskhand.tasks.menus import Menus, menus_of
from deskhand.tasks.pointing import point
from deskhand.tasks.search import bring_into_view, in_preferences, is_a_page, may_hide_controls
from deskhand.tasks.steps import (
    Handler,
    is_in_toolbar,
    require_option,
    set_toggle,
    toggles_called,
    write_into,
)
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

SWITCH_TIMEOUT = 0.5
FOR_MENUS = 0.65
FOR_PREFERENCES = 0.5
"""Shares of a search's time."""
LIKELY = 0.5
_SETTINGS = ("choose", "on", "off", "set")

Controls = Callable[[View], list[Element]]


def switch(runner: StepRunner, intent: Intent) -> bool:
    """Turns a setting on or off, or each of several."""
    view, toggles = runner.settled(), partial(_toggles, runner, intent)
    parts = [
        replace(intent, words=intent.words.replace(intent.name, part), name=part)
        for part in listed(intent.name)
    ]

    def turn(shown: View) -> None:
        set_toggle(runner, with_switches(shown), boxes := toggles(shown), _wanted(intent, boxes[0].name))

    if _toggles_named(intent, view):
        turn(view)
    elif len(parts) > 1 and _toggles_named(parts[0], view):
        return all(switch(runner, part) for part in parts)
    elif _has_its_button(intent, view):
        return commands.run(runner, intent)
    elif not _anywhere(runner, intent, toggles, turn, partial(_switch_in_menus, runner, intent)):
        if len(parts) > 1:
            return all(switch(runner, part) for part in parts)
        return _in_preferences(runner, intent, toggles, turn) or commands.run(runner, intent)
    return True


def set_value(runner: StepRunner, intent: Intent) -> bool:
    if len(intent.values) > 1:
        return commands.run(runner, intent)
    view, controls = runner.settled(), partial(_controls, runner, intent)

    def enter(shown: View) -> None:
        _enter(runner, intent, shown, controls(shown))

    if _controls_named(runner, intent, view):
        enter(view)
    elif _has_its_button(intent, view):
        return commands.run(runner, intent)
    elif box := _toolbar_box(runner, intent, view):
        _enter(runner, intent, view, [box])
    elif not _anywhere(runner, intent, controls, enter, partial(_set_in_menus, runner, intent)):
        return _in_preferences(runner, intent, controls, enter) or commands.run(runner, intent)
    return True


def slide(runner: StepRunner, intent: Intent) -> bool:
    """Takes "drag the slider to 40" or "pick 40 on the slider" for a setting."""
    names = [name for name in (intent.place, intent.name, *(v.label for v in intent.values)) if name]
    name = next((name for name in names if group("sliders").occur_in(name)), None)
    if intent.exact or name is None or len(intent.values) != 1 or number_in(intent.values[0].text) is None:
        return False
    return set_value(runner, replace(intent, goal="set", name=name, place="", value=intent.values[0].text))


def _has_its_button(intent: Intent, view: View) -> bool:
    return any(e.interactive and same_caption(e.name, intent.words) for e in in_front(view))


def _anywhere(
    runner: StepRunner,
    intent: Intent,
    controls: Controls,
    change: Callable[[View], None],
    in_menus: Callable[[], bool],
) -> bool:
    """Looks in the window and in its menus. A page's or a dialog's own controls come first."""
    if not is_a_page(runner.look()) and in_menus():
        return True
    if not controls(view := runner.look()) and may_hide_controls(view):
        with runner.searching(0.7):
            view = bring_into_view(runner, view, controls, intent.name) or runner.look()
    if controls(view):
        change(view)
        return True
    return is_a_page(view) and in_menus()


def _with_menu_buttons(runner: StepRunner, view: View) -> View:
    """Without a tree, only its tooltip tells that an icon of a header bar opens the view's options."""
    buttons = [] if is_a_page(view) or titles_of(view) else menu_buttons(view)
    if not buttons:
        return view
    main = buttons[0].box
    icons = [e for e in in_front(view) if e.tag == "icon" and e.box.same_line(main) and e.box.x2 <= main.x1]
    nearest = sorted(icons, key=lambda icon: -icon.box.x1)[:2]
    unnamed = [
        e for e in takewhile(lambda e: not group("menu_buttons").are(e.label), nearest) if e.source != "tree"
    ]
    unnamed = [
        e for e in unnamed if e.source != "tooltip" and not any(e.box.holds(b.box.centre) for b in buttons)
    ]
    found = runner.engine.tooltips.find(
        view, unnamed, runner.task, group("menu_buttons").are, runner.search_seconds() / 3
    )
    return runner.look() if found else view


def _meant(runner: StepRunner, name: str, controls: Sequence[Element]) -> list[Element]:
    """Returns the control that surely means the same. "Font size" is only a sibling of "tab size"."""
    if not (names := [(control.label or control.text,) for control in controls]):
        return []
    chances = runner.engine.ranker.rank_paths(name, names)
    best = chances.index(chance := max(chances))
    has_all = fit(name, names[best]).share == 1
    is_sure = chance >= LIKELY if has_all else chance >= SURE and not shares_a_word(name, *names[best])
    return [controls[best]] if is_sure and not differs_in_weight(name, names[best]) else []


def _toggles(runner: StepRunner, intent: Intent, view: View) -> list[Element]:
    boxes = [e for e in in_front(with_switches(view)) if e.tag in TOGGLE_TAGS and e.name]
    return _toggles_named(intent, view) or _meant(runner, _bare(intent.name), boxes)


def _toggles_named(intent: Intent, view: View) -> list[Element]:
    name, view = _bare(intent.name), with_switches(view)
    placed = [e for e in named(Command.click(intent.name, after_verb=True), view) if e.tag in TOGGLE_TAGS]
    others = (toggles_called(words, view) for words in (intent.words, *_opposites(name)))
    return toggles_called(name, view) or placed or next(filter(None, others), [])


def _opposites(name: str) -> list[str]:
    return [f"{verb} {name}" for verb in group("hiding").all]


def _wanted(intent: Intent, caption: str) -> bool:
    """Whether the box is to be ticked. "Disable sounds" is by those words, and isn't by "enable sounds"."""
    is_opposite = group("hiding").occur_in(caption) and not group("hiding").occur_in(intent.name)
    return (intent.goal == "on") != is_opposite


def _switch_in_menus(runner: StepRunner, intent: Intent) -> bool:
    name, on = _bare(intent.name), intent.goal == "on"
    with menus_of(runner, view := _with_menu_buttons(runner, runner.look())) as menus:
        with runner.searching(FOR_MENUS):
            found = menus.find([name] if on else [*_opposites(name), name], name)
            if found and _only_shows_it(intent, found, menus):
                found = menus.find([f"{verb} {name}" for verb in group("enabling").all])
        if found is None or not found.sure:
            return False
        shown, told = menus.bar.levels[-1].view, menus.index.with_state(found).ticked
        ticked = has_tick(menus.item(found, shown), shown) if told is None else told
        wanted = _wanted(intent, found.path[-1])
        # Only a tick shows that an entry which merely means the same is a setting at all.
        if found.by_meaning and told is None and not (ticked or wanted):
            return False
        ink = ink_beside(menus.item(found, shown), shown)
        # Some entries flip a setting and never show a tick, and a mark beside one may be an unknown tick.
        takes_ticks = any(has_tick(row, shown) for row in menus.bar.levels[-1].popup.rows(shown))
        may_only_flip = not takes_ticks and group("opening").begin(found.path[-1])
        is_in_doubt = not wanted and (ink > LEAST_TICK or may_only_flip)
        if not ticked and told is None and (is_in_doubt or group("toggling").occur_in(found.path[-1])):
            raise AmbiguousError(
                f"{found.shown} doesn't show whether it is on. Say {quote(found.path[-1])} to flip it."
            )
        if ticked == wanted:
            runner.said.append(f"{found.shown} is {'ticked' if wanted else 'unticked'} already.")
            return True
        menus.choose(found)
    _see_ticked(runner, intent, view, found, wanted, ink)
    return True


def _only_shows_it(intent: Intent, found: Found, menus: Menus) -> bool:
    """Whether the words are for a feature with a submenu of its own, and the entry is only for seeing it."""
    asks_to_see = group("opening").occur_in(intent.words) or group("hiding").begin(intent.words)
    namesakes = [path for path in menus.index.folders() if same_caption(path[-1], _bare(intent.name))]
    return bool(namesakes) and group("opening").begin(found.path[-1]) and not asks_to_see


def _see_ticked(
    runner: StepRunner, intent: Intent, before: View, entry: Found, wanted: bool, ink: int | None
) -> None:
    now = await_effect(runner, before, None, SWITCH_TIMEOUT)
    if entry.path[-1].endswith(("…", "..")) or (now and new_dialog(before, now)):
        conclude(runner, intent, Invoked(before, entry.path[-1], entry=entry))
    # An entry that is never ticked, such as Show Log, is a command, and what it showed is its effect.
    elif (after := shows_tick(runner, entry, ink)) != wanted and not (now and after is None):
        raise StuckError(f"{entry.shown} was chosen, but isn't as wanted. Check that the app lets it change.")


def _controls(runner: StepRunner, intent: Intent, view: View) -> list[Element]:
    fields = [field for field in fields_of(view) if field.label]
    return _controls_named(runner, intent, view) or _meant(runner, _bare(intent.name), fields)


def _controls_named(runner: StepRunner, intent: Intent, view: View) -> list[Element]:
    name, elements = _bare(intent.name), in_front(view)
    fields = [e for e in elements if e.tag in FIELD_TAGS and e.label and fit(name, [e.label]).sure]
    headed = any(fit(name, [e.text]).sure for e in elements if e.tag == "text")
    is_a_number = number_in(intent.value) is not None
    slider = not fields and is_a_number and find_slider(runner.reader, view, name)
    options = [e for e in toggles_called(intent.value, view) if e.tag == "radio" and headed]
    return fields or ([slider.track] if slider else options)


def _toolbar_box(runner: StepRunner, intent: Intent, view: View) -> Element | None:
    """Returns the toolbar's box that the tree or a tooltip names so, among those with such a value."""
    name, is_a_number = _bare(intent.name), _is_a_number(intent.value)
    boxes = [f for f in fields_of(view) if is_in_toolbar(f, view) and _is_a_number(f.text) == is_a_number]

    def fits(label: str) -> bool:
        return fit(name, [label]).sure or bool(_meant(runner, name, [replace(boxes[0], label=label)]))

    told = _meant(runner, name, [box for box in boxes if box.source == "tree"])
    unnamed = [box for box in boxes if box.source != "tree" and box.text]
    seconds = runner.search_seconds() / 2
    return told[0] if told else runner.engine.tooltips.find(view, unnamed, runner.task, fits, seconds)


def _is_a_number(text: str) -> bool:
    return text[:1].isdecimal()


def _enter(runner: StepRunner, intent: Intent, view: View, controls: list[Element]) -> None:
    control, *others = controls
    text = for_field(intent.value, intent.language, control.value or control.text)
    there = next((e for e in view.screen.elements if e.box == control.box), None)
    if control.tag == "radio":
        set_toggle(runner, view, controls, True)
    elif there is None or there.tag == "slider":  # the parse may not know a slider
        execute(runner, Command(action="fill", target=Target(text=control.label), text=text))
    elif others:
        point(runner, Command(action="fill", words=intent.name, text=text))
    elif is_in_toolbar(there, view) and (
        there.tag == "input" or there.value is not None or _is_a_number(text)
    ):
        _enter_in_toolbar(runner, view, there, text)
    elif control.tag == "select" and not date_as_shown(text, control.text):
        require_option(runner, view, there, text)
    else:
        write_into(runner, view, there, text)
        # Here no OK will see to it that the field is left, and only then does it take its value.
        if control.tag == "input" and titles_of(view) and front(view).kind != "dialog":
            point(runner, Command(action="press", text="tab"))


def _enter_in_toolbar(runner: StepRunner, view: View, box: Element, text: str) -> None:
    """Enter applies the value, and gives the keyboard back to the document."""
    write_into(runner, view, box, text, ["Press Enter"])
    press_enter(runner)
    now = runner.settled()
    shown = [runner.reader.read(now.snapshot, box.box).text, *(e.text for e in same_place(box, view, now))]
    if not any(fit(text, [each]).share == 1 or number_in(each) == (number_in(text) or "") for each in shown):
        raise StuckError(
            f"the box shows {quote(shown[0])} and not {quote(text)}. Check that the app takes it."
        )


def _set_in_menus(runner: StepRunner, intent: Intent) -> bool:
    """Chooses the value's own entry, as Tab Size > 4 is, or the setting's, which asks for it in a dialog."""
    name, value = _bare(intent.name), intent.value
    with menus_of(runner, view := runner.look()) as menus:
        with runner.searching(FOR_MENUS):
            found = menus.find([intent.words, f"{name} {value}", name], f"{name} {value}")
        if found is None or not found.sure:
            return False
        has_value = shares_a_word(value, " ".join(found.path[1:])) or found.words != name
        asks = found.path[-1].endswith(("…", ".."))
        if not (has_value or asks):
            return False
        if not asks and has_tick(menus.item(found, shown := menus.bar.levels[-1].view), shown):
            runner.said.append(f"{found.shown} is chosen already.")
            return True
        menus.choose(found, ["Enter the value"] * asks)
    if not asks:
        _see_ticked(runner, intent, view, found, True, None)
        return True
    dialog = runner.await_view(lambda now: new_dialog(view, now), DIALOG_TIMEOUT)
    fields = fields_of(dialog) if new_dialog(view, dialog) else []
    if not (controls := fields and (_controls(runner, intent, dialog) or fields[: len(fields) == 1])):
        raise StuckError(f"{found.shown} was chosen, but it has no field for {quote(name)}. Set it there.")
    _enter(runner, intent, dialog, controls)
    accept(runner, view, runner.settled())
    return True


def _in_preferences(
    runner: StepRunner, intent: Intent, controls: Controls, change: Callable[[View], None]
) -> bool:
    """Opens the preferences and tries there. They are left again if the setting isn't in them."""
    view, left = runner.look(), runner.search_seconds()
    # A browser's are a page, which would take the place of the person's own.
    if "browser" in kinds_of(front(view)) or not runner.services.settings.look_seconds:
        return False
    if (
        invoked := invoke_entry(runner, commands.names_of_preferences(view), ["Look for the setting"])
    ) is None:
        return False
    main = front(invoked.before).id

    def is_drawn(now: View) -> bool:
        """A window that has just come still shows what lay under it."""
        controls = (e for e in in_front(now) if e.tag in TOGGLE_TAGS | FIELD_TAGS | {"tab", "button"})
        return front(now).id != main and any(e not in view.screen.elements and e.name for e in controls)

    dialog = runner.await_view(is_drawn, DIALOG_TIMEOUT)
    runner.plan.search_ends = time.monotonic() + max(left, FOR_PREFERENCES * runner.search_seconds())
    if front(dialog).id != main:
        runner.plan.own_dialog = front(dialog).id
        if shown := dialog if controls(dialog) else in_preferences(runner, dialog, controls, intent.name):
            change(shown)
            return True
        leave_dialog(runner, keep=False)
    raise NotFoundError(
        f"No setting like {quote(_bare(intent.name))} was found in the menus or in {quote(invoked.caption)}.",
        fix="Use its own words, or open its page and say it again.",
    )


def _bare(words: str) -> str:
    """Returns a setting's name without its article and its kind: "the Sounds checkbox" is Sounds."""
    first, *rest = said = words.split() or [""]
    said = rest if rest and group("glue").are(first) else said
    ends = (end for end in range(1, len(said)) if group("control_kinds").are(" ".join(said[end:])))
    return unquoted(" ".join(said[: next(ends, len(said))]))


def _closes(intent: Intent) -> bool:
    """Whether it asks to close the dialog, and not to cancel it."""
    return intent.goal in ("dismiss", "close_window") and not group("refusing").occur_in(intent.words)


class PendingChanges:
    """Settings that were changed in a dialog that the task opened. They hold only once it is accepted."""

    def __init__(self, runner: StepRunner) -> None:
        self._runner = runner
        start = runner.plan.earlier.snapshot if runner.plan.earlier else runner.reader.snapshot()
        self._not_ours = {0, *(window.id for window in start.windows)}
        self._dialog: int | None = None

    def after(self, intent: Intent, todo: list[Intent]) -> list[Intent]:
        """Accepts them, unless the next intent goes on in that dialog. Returns what is then left to do."""
        if intent.goal not in _SETTINGS and self._dialog is None:
            return todo
        window = front(view := self._runner.look())
        # Another document's window is new too, and its toolbar may have a Save.
        is_dialog = window.kind == "dialog" or not titles_of(view)
        if intent.goal in _SETTINGS and is_dialog and window.id not in self._not_ours:
            self._dialog = window.id
        if window.id != self._dialog:
            return todo
        if todo and _closes(todo[0]) and self._accept():
            return todo[1:]
        if self._dialog and not (todo and self._goes_on(todo[0], view)):
            self._accept()
        return todo

    def make_way_for(self, intent: Intent) -> bool:
        """Accepts a dialog that turned out not to have that setting. False if none was in its way."""
        if intent.goal not in _SETTINGS or front(self._runner.look()).id != self._dialog:
            return False
        return self._accept()

    def _goes_on(self, intent: Intent, view: View) -> bool:
        if intent.kind == "step" and self._dialog != self._runner.plan.own_dialog:
            return True
        return intent.goal in (*_SETTINGS, "visit", "write") or names_a_control(intent, view)

    def _accept(self) -> bool:
        """Accepts the dialog, and says whether it closed."""
        dialog, self._dialog = self._dialog, None
        leave_dialog(self._runner, keep=True)
        return front(self._runner.look()).id != dialog


HANDLERS: dict[Goal, Handler] = {"on": switch, "off": switch, "set": set_value}
