"""Wishes about a setting, which may be on view, in a menu, in another tab or in the preferences."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from deskhand.engine.proposal import quote
from deskhand.engine.view import View
from deskhand.errors import AmbiguousError, NotFoundError
from deskhand.goals import commands
from deskhand.goals.dialogs import DIALOG_PATIENCE, leave_dialog
from deskhand.goals.drop_downs import require_option
from deskhand.goals.effects import await_effect, new_dialog
from deskhand.goals.fitting import fit
from deskhand.goals.forms import write_into
from deskhand.goals.hiding_places import bring_into_view
from deskhand.goals.invoking import Invoked, invoke_by_name, is_ticked
from deskhand.goals.menu_bar import titles_of
from deskhand.goals.menus import menus_of
from deskhand.goals.pointing import Aim, point
from deskhand.goals.sight import is_called, named
from deskhand.goals.toggles import set_toggle, toggles_called
from deskhand.goals.values import values_of
from deskhand.goals.views import front, in_front
from deskhand.goals.walk import StuckError, Walk
from deskhand.tasks.clauses import listed, unquoted
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

SWITCH_PATIENCE = 0.5
_THE_THING = re.compile(r"^the | (?:check ?box|box|option|setting|radio(?: button)?|field)$", re.I)
_NEGATIVE = re.compile(r"(?:hide|disable)\b", re.I)


def switch(walk: Walk, wish: Wish) -> list[Wish]:
    """Returns a wish for each, where the words turn out to name several settings."""
    view = walk.settled()
    verb = "turn on" if wish.on else "turn off"
    parts = [Wish("switch", f"{verb} {part}", name=part, on=wish.on) for part in listed(wish.name)]
    in_window = partial(_switch_in_window, walk, wish)
    if _toggles(wish, view):
        in_window(view)
    elif len(parts) > 1 and _toggles(parts[0], view):
        return parts
    elif any(e.interactive and is_called(e.name, wish.words) for e in in_front(view)):
        commands.run(walk, wish, [])
    elif not (_switch_in_menus(walk, wish) or in_window(walk.look())):
        if len(parts) > 1:
            return parts
        if not _in_preferences(walk, in_window):
            commands.run(walk, wish, [])
    return []


def _toggles(wish: Wish, view: View) -> list[Element]:
    name = _bare(wish.name)
    placed = [e for e in named(Step("click", wish.name, after_verb=True), view) if e.tag in TOGGLE_TAGS]
    others = (toggles_called(words, view) for words in (wish.words, *_opposites(name)))
    return toggles_called(name, view) or placed or next(filter(None, others), [])


def _opposites(name: str) -> list[str]:
    return [f"hide {name}", f"disable {name}"]


def _switch_in_window(walk: Walk, wish: Wish, view: View) -> bool:
    toggles = partial(_toggles, wish)
    if (shown := view if toggles(view) else bring_into_view(walk, view, toggles)) is None:
        return False
    set_toggle(walk, shown, boxes := toggles(shown), _wanted(wish, boxes[0].name))
    return True


def _wanted(wish: Wish, caption: str) -> bool:
    """A box called "Disable sounds" is ticked by those words, and unticked by "enable sounds"."""
    is_opposite = bool(_NEGATIVE.match(caption)) and not _NEGATIVE.match(unquoted(_bare(wish.name)))
    return wish.on != is_opposite


def _switch_in_menus(walk: Walk, wish: Wish) -> bool:
    name = _bare(wish.name)
    with menus_of(walk, view := walk.look()) as menus:
        found = menus.find([name] if wish.on else [*_opposites(name), name], by_meaning=False)
        if found is None or not found.sure:
            return False
        wanted, ticked = _wanted(wish, found.path[-1]), "checked" in menus.item(found, walk.look()).state
        if not ticked and found.path[-1].casefold().startswith("toggle"):
            raise AmbiguousError(
                f"{found.shown} doesn't show whether it is on. Say {quote(found.path[-1])} to flip it."
            )
        if ticked == wanted:
            walk.said.append(f"{found.shown} is {'ticked' if wanted else 'unticked'} already.")
            return True
        menus.choose(found)
    now = await_effect(walk, view, None, SWITCH_PATIENCE)
    if now and new_dialog(view, now):
        commands.conclude(walk, wish, Invoked.from_menu(view, found))
    # An entry that is never ticked, such as Show Log, is a command, and what it showed is its effect.
    elif (after := is_ticked(walk, found)) != wanted and not (now and (wanted or after is None)):
        raise StuckError(f"{found.shown} was chosen, but isn't as wanted. Check that the app lets it change.")
    return True


def set_value(walk: Walk, wish: Wish) -> None:
    view, in_window = walk.settled(), partial(_set_in_window, walk, wish)
    if _controls(wish, view):
        in_window(view)
    elif any(e.interactive and is_called(e.name, wish.words) for e in in_front(view)):
        commands.run(walk, wish, [])
    elif invoked := invoke_by_name(walk, wish.words):
        commands.conclude(walk, wish, invoked)
    elif not (in_window(walk.look()) or _in_preferences(walk, in_window)):
        commands.run(walk, wish, values_of(wish.words, walk.skills.spans))


def _controls(wish: Wish, view: View) -> list[Element]:
    name, elements = _bare(wish.name), in_front(view)
    fields = [e for e in elements if e.tag in FIELD_TAGS and e.label and fit(name, [e.label]).sure]
    headed = any(fit(name, [e.text]).sure for e in elements if e.tag == "text")
    return fields or [e for e in toggles_called(wish.value, view) if e.tag == "radio" and headed]


def _set_in_window(walk: Walk, wish: Wish, view: View) -> bool:
    controls = partial(_controls, wish)
    if (shown := view if controls(view) else bring_into_view(walk, view, controls)) is None:
        return False
    control, *others = controls(shown)
    if control.tag == "radio":
        set_toggle(walk, shown, [control, *others], True)
    elif others:
        point(walk, Step("fill", wish.name, wish.value))
    elif control.tag == "select":
        require_option(walk, shown, control, wish.value)
    else:
        write_into(walk, shown, control, wish.value)
        # A toolbar's box takes its value only when it is left, and here no OK will see to that.
        if control.tag == "input" and titles_of(shown) and front(shown).kind != "dialog":
            leave = Step("press", keys=("tab",))
            walk.act(leave, Aim(walk, leave).offer, walk.look())
    return True


def _in_preferences(walk: Walk, attempt: Callable[[View], bool]) -> bool:
    """Opening them is a step of its own. They are left again if the setting isn't there."""
    if (invoked := invoke_by_name(walk, "preferences", ["Look for the setting there"])) is None:
        return False
    main = front(invoked.before).id
    dialog = walk.await_view(lambda now: front(now).id != main, DIALOG_PATIENCE)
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
