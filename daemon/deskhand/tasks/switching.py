"""Wishes about a setting, which may be on view, in a menu, in another tab or in the preferences."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from deskhand.core.errors import AmbiguousError, NotFoundError
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.view import View, front, in_front
from deskhand.language.clauses import listed, unquoted
from deskhand.language.intents import Intent
from deskhand.language.values import values_of
from deskhand.tasks import commands
from deskhand.tasks.dialogs import DIALOG_TIMEOUT, leave_dialog
from deskhand.tasks.drop_downs import require_option
from deskhand.tasks.effects import await_effect, new_dialog
from deskhand.tasks.fitting import fit
from deskhand.tasks.forms import write_into
from deskhand.tasks.hiding_places import bring_into_view
from deskhand.tasks.invoking import Invoked, invoke_by_name, is_ticked
from deskhand.tasks.menu_bar import titles_of
from deskhand.tasks.menus import menus_of
from deskhand.tasks.pointing import Aim, point
from deskhand.tasks.sight import is_called, named
from deskhand.tasks.toggles import set_toggle, toggles_called
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

SWITCH_TIMEOUT = 0.5
_THE_THING = re.compile(r"^the | (?:check ?box|box|option|setting|radio(?: button)?|field)$", re.I)
_NEGATIVE = re.compile(r"(?:hide|disable)\b", re.I)


def switch(walk: Walk, intent: Intent) -> list[Intent]:
    """Returns a wish for each, where the words turn out to name several settings."""
    view = walk.settled()
    verb = "turn on" if intent.on else "turn off"
    parts = [Intent("switch", f"{verb} {part}", name=part, on=intent.on) for part in listed(intent.name)]
    in_window = partial(_switch_in_window, walk, intent)
    if _toggles(intent, view):
        in_window(view)
    elif len(parts) > 1 and _toggles(parts[0], view):
        return parts
    elif any(e.interactive and is_called(e.name, intent.words) for e in in_front(view)):
        commands.run(walk, intent, [])
    elif not (_switch_in_menus(walk, intent) or in_window(walk.look())):
        if len(parts) > 1:
            return parts
        if not _in_preferences(walk, in_window):
            commands.run(walk, intent, [])
    return []


def _toggles(intent: Intent, view: View) -> list[Element]:
    name = _bare(intent.name)
    placed = [e for e in named(Input("click", intent.name, after_verb=True), view) if e.tag in TOGGLE_TAGS]
    others = (toggles_called(words, view) for words in (intent.words, *_opposites(name)))
    return toggles_called(name, view) or placed or next(filter(None, others), [])


def _opposites(name: str) -> list[str]:
    return [f"hide {name}", f"disable {name}"]


def _switch_in_window(walk: Walk, intent: Intent, view: View) -> bool:
    toggles = partial(_toggles, intent)
    if (shown := view if toggles(view) else bring_into_view(walk, view, toggles)) is None:
        return False
    set_toggle(walk, shown, boxes := toggles(shown), _wanted(intent, boxes[0].name))
    return True


def _wanted(intent: Intent, caption: str) -> bool:
    """A box called "Disable sounds" is ticked by those words, and unticked by "enable sounds"."""
    is_opposite = bool(_NEGATIVE.match(caption)) and not _NEGATIVE.match(unquoted(_bare(intent.name)))
    return intent.on != is_opposite


def _switch_in_menus(walk: Walk, intent: Intent) -> bool:
    name = _bare(intent.name)
    with menus_of(walk, view := walk.look()) as menus:
        found = menus.find([name] if intent.on else [*_opposites(name), name], by_meaning=False)
        if found is None or not found.sure:
            return False
        wanted, ticked = _wanted(intent, found.path[-1]), "checked" in menus.item(found, walk.look()).state
        if not ticked and found.path[-1].casefold().startswith("toggle"):
            raise AmbiguousError(
                f"{found.shown} doesn't show whether it is on. Say {quote(found.path[-1])} to flip it."
            )
        if ticked == wanted:
            walk.said.append(f"{found.shown} is {'ticked' if wanted else 'unticked'} already.")
            return True
        menus.choose(found)
    now = await_effect(walk, view, None, SWITCH_TIMEOUT)
    if now and new_dialog(view, now):
        commands.conclude(walk, intent, Invoked.from_menu(view, found))
    # An entry that is never ticked, such as Show Log, is a command, and what it showed is its effect.
    elif (after := is_ticked(walk, found)) != wanted and not (now and (wanted or after is None)):
        raise StuckError(f"{found.shown} was chosen, but isn't as wanted. Check that the app lets it change.")
    return True


def set_value(walk: Walk, intent: Intent) -> None:
    view, in_window = walk.settled(), partial(_set_in_window, walk, intent)
    if _controls(intent, view):
        in_window(view)
    elif any(e.interactive and is_called(e.name, intent.words) for e in in_front(view)):
        commands.run(walk, intent, [])
    elif invoked := invoke_by_name(walk, intent.words):
        commands.conclude(walk, intent, invoked)
    elif not (in_window(walk.look()) or _in_preferences(walk, in_window)):
        commands.run(walk, intent, values_of(intent.words, walk.services.spans))


def _controls(intent: Intent, view: View) -> list[Element]:
    name, elements = _bare(intent.name), in_front(view)
    fields = [e for e in elements if e.tag in FIELD_TAGS and e.label and fit(name, [e.label]).sure]
    headed = any(fit(name, [e.text]).sure for e in elements if e.tag == "text")
    return fields or [e for e in toggles_called(intent.value, view) if e.tag == "radio" and headed]


def _set_in_window(walk: Walk, intent: Intent, view: View) -> bool:
    controls = partial(_controls, intent)
    if (shown := view if controls(view) else bring_into_view(walk, view, controls)) is None:
        return False
    control, *others = controls(shown)
    if control.tag == "radio":
        set_toggle(walk, shown, [control, *others], True)
    elif others:
        point(walk, Input("fill", intent.name, intent.value))
    elif control.tag == "select":
        require_option(walk, shown, control, intent.value)
    else:
        write_into(walk, shown, control, intent.value)
        # A toolbar's box takes its value only when it is left, and here no OK will see to that.
        if control.tag == "input" and titles_of(shown) and front(shown).kind != "dialog":
            leave = Input("press", keys=("tab",))
            walk.act(leave, Aim(walk, leave).offer, walk.look())
    return True


def _in_preferences(walk: Walk, attempt: Callable[[View], bool]) -> bool:
    """Opening them is a step of its own. They are left again if the setting isn't there."""
    if (invoked := invoke_by_name(walk, "preferences", ["Look for the setting there"])) is None:
        return False
    main = front(invoked.before).id
    dialog = walk.await_view(lambda now: front(now).id != main, DIALOG_TIMEOUT)
    if front(dialog).id != main:
        walk.own_dialog = front(dialog).id
        if attempt(dialog):
            return True
        leave_dialog(walk, keep=False)
    raise NotFoundError(
        f"Neither the menus nor {quote(invoked.caption)} have that setting. Use its own words."
    )


def _bare(words: str) -> str:
    return _THE_THING.sub("", words)
