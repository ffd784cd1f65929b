"""Wishes about options and settings: choose, switch, set and expand."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from deskhand.engine.proposal import quote
from deskhand.engine.view import View
from deskhand.errors import NotFoundError
from deskhand.goals import commands
from deskhand.goals.drop_downs import choose_option, drop_downs
from deskhand.goals.effects import await_effect, new_dialog, unseen
from deskhand.goals.forms import write_into
from deskhand.goals.hiding_places import bring_into_view, headings
from deskhand.goals.menus import Found, Menus, menus_of
from deskhand.goals.pointing import Aim, is_settled, point
from deskhand.goals.sight import is_called, named
from deskhand.goals.toggles import set_toggle, toggles_called
from deskhand.goals.walk import StuckError, Walk, front, in_front
from deskhand.goals.fitting import fit
from deskhand.tasks.clauses import listed, unquoted
from deskhand.tasks.step import Step
from deskhand.tasks.wish import Wish
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element

_NOTHING = re.compile(r"nothing|none(?: of them)?|no (?:option|box)\w*", re.I)
_THE_THING = re.compile(
    r"(?:the )?(.+?)(?: (?:check ?box|box|option|setting|radio(?: button)?|field))?", re.I
)
_WHEREABOUTS = re.compile(r"(?:the )?(.+?)(?: below| above)?", re.I)
_NEGATIVE = re.compile(r"(?:hide|disable)\b", re.I)


def choose(walk: Walk, wish: Wish) -> None:
    view = walk.settled()
    if _NOTHING.fullmatch(wish.name) and (boxes := [e for e in in_front(view) if e.tag == "checkbox"]):
        if not any("checked" in box.state for box in boxes):
            walk.said.append("Nothing is ticked.")
            return
    elif wish.name.casefold() not in ("all", "everything"):
        parts = listed(wish.name)
        if all(toggles_called(part, view) for part in parts) or not _choose_one(walk, view, wish, wish.name):
            if len(parts) > 1 or toggles_called(parts[0], view):
                _each(walk, parts, lambda part: _choose_one(walk, walk.settled(), wish, part))
                return
        else:
            return
    commands.run(walk, wish, [])


def _each(walk: Walk, parts: list[str], attempt: Callable[[str], bool]) -> None:
    later = walk.upcoming
    for number, part in enumerate(parts, 1):
        walk.upcoming = (*parts[number:], *later)
        if not attempt(part):
            raise NotFoundError(f"No option is called {quote(unquoted(part))}. Use its own words.")
    walk.upcoming = later


def _choose_one(walk: Walk, view: View, wish: Wish, words: str) -> bool:
    aim = Aim(walk, Step("click", words, after_verb=True))
    selects = drop_downs(view)
    if wish.place and (meant := [s for s in named(Step("click", wish.place), view) if s in selects]):
        return choose_option(walk, view, meant, unquoted(words))

    def on_view(now: View) -> bool:
        return bool(toggles_called(words, now)) or any(e.tag != "select" for e in named(aim.step, now))

    if not on_view(view):
        if choose_option(walk, view, selects, unquoted(words)):
            return True
        if (shown := bring_into_view(walk, walk.look(), on_view)) is None:
            return False
        view = shown
    toggles = toggles_called(words, view) or [e for e in named(aim.step, view) if e.tag in TOGGLE_TAGS]
    if len(toggles) == 1:
        set_toggle(walk, view, toggles, True)
    elif not walk.act(aim.step, aim.offer, view).verified:
        raise unseen(f"The click on {quote(unquoted(words))}")
    return True


def switch(walk: Walk, wish: Wish) -> None:
    view = walk.settled()
    parts = [_bare(part) for part in listed(wish.name)]
    if len(parts) > 1 and not toggles_called(_bare(wish.name), view) and toggles_called(parts[0], view):
        _each(walk, parts, lambda part: _switch_in_window(walk, walk.settled(), wish, part))
    elif wish.step and [e for e in named(wish.step, view) if e.tag in ("button", "a", "tab", "icon")]:
        commands.run(walk, wish, [])
    else:
        in_window = partial(_switch_in_window, walk, wish=wish, name=_bare(wish.name))
        if not (
            in_window(view, on_view=True)
            or _switch_in_menus(walk, wish)
            or in_window(walk.look())
            or _in_preferences(walk, in_window)
        ):
            commands.run(walk, wish, [])


def _switch_in_window(walk: Walk, view: View, wish: Wish, name: str, on_view: bool = False) -> bool:
    def toggles(now: View) -> list[Element]:
        placed = [e for e in named(Step("click", name, after_verb=True), now) if e.tag in TOGGLE_TAGS]
        return toggles_called(name, now) or placed or toggles_called(wish.words, now)

    shown = view if toggles(view) else None if on_view else bring_into_view(walk, view, toggles)
    if shown is None:
        return False
    boxes = toggles(shown)
    set_toggle(walk, shown, boxes, _wanted(wish, boxes[0].name))
    return True


def _wanted(wish: Wish, caption: str) -> bool:
    """A box may be called "Disable sounds", and those words then ask for a tick."""
    return wish.on or bool(_NEGATIVE.match(caption) and _NEGATIVE.match(wish.words))


def _switch_in_menus(walk: Walk, wish: Wish) -> bool:
    view = walk.look()
    with menus_of(walk, view) as menus:
        found = menus.find([wish.words, _bare(wish.name)] if not wish.on else [_bare(wish.name)])
        if found is None or not found.sure:
            return False
        wanted = _wanted(wish, found.path[-1])
        if _is_ticked(walk, menus, found) == wanted:
            walk.said.append(f"{found.shown} is {'ticked' if wanted else 'unticked'} already.")
            return True
        menus.choose(found)
    now = await_effect(walk, view, None, 0.5)
    if now and new_dialog(view, now):
        commands.conclude(walk, wish, view, None, found.path[-1])
        return True
    with menus_of(walk, walk.look()) as menus:
        # Some entries are renamed and not ticked, as Show Sidebar becomes Hide Sidebar.
        still_there = (
            menus.bar.titles and menus.bar.open(found.path[:-1]) and menus.bar.row(found.path, walk.look())
        )
        ticked = _is_ticked(walk, menus, found) if still_there else None
    if ticked != wanted and not (now and wanted):
        if not (now and ticked is None):
            raise StuckError(
                f"{found.shown} was chosen, but isn't as wanted. Check that the app lets it change."
            )
    return True


def _is_ticked(walk: Walk, menus: Menus, found: Found) -> bool:
    return "checked" in menus.item(found, walk.look()).state


def set_value(walk: Walk, wish: Wish) -> None:
    view = walk.settled()
    if wish.step and any(e.interactive and is_called(e.name, wish.words) for e in in_front(view)):
        point(walk, wish.step)
    elif not (
        _set_in_window(walk, view, wish)
        or commands.run_from_menus(walk, wish)
        or _in_preferences(walk, lambda now: _set_in_window(walk, now, wish))
    ):
        commands.run(walk, wish, [])


def _set_in_window(walk: Walk, view: View, wish: Wish) -> bool:
    name = _bare(wish.name)

    def controls(now: View) -> list[Element]:
        fields = [e for e in in_front(now) if e.tag in FIELD_TAGS and e.label and fit(name, [e.label]).sure]
        headed = any(fit(name, [e.text]).sure for e in in_front(now) if e.tag == "text")
        return fields or [e for e in toggles_called(wish.value, now) if e.tag == "radio" and headed]

    if (shown := view if controls(view) else bring_into_view(walk, view, controls)) is None:
        return False
    control, *others = controls(shown)
    if others:
        point(walk, Step("fill", wish.name, wish.value))
    elif control.tag == "radio":
        set_toggle(walk, shown, [control], True)
    elif control.tag != "select":
        write_into(walk, shown, control, wish.value)
    elif not choose_option(walk, shown, [control], wish.value):
        raise NotFoundError(
            f"The drop-down {quote(control.name)} has no {quote(wish.value)}. Use an option's own words."
        )
    return True


def _in_preferences(walk: Walk, attempt: Callable[[View], bool]) -> bool:
    """Opening them is a step of its own. They are left again if the setting isn't there."""
    view = walk.look()
    with menus_of(walk, view) as menus:
        if (found := menus.find(["preferences"])) is None or not found.sure or found.by_meaning:
            return False
        menus.choose(found, ["Look for the setting there"])
    dialog = walk.await_view(lambda now: front(now).id != front(view).id, commands.DIALOG_PATIENCE)
    if front(dialog).id == front(view).id:
        return False
    if attempt(dialog):
        return True
    commands.leave_dialog(walk, keep=False)
    return False


def expand(walk: Walk, wish: Wish) -> None:
    view, name = walk.settled(), _plain_name(wish.name)
    assert wish.step is not None
    sections = headings(view, name)
    if len(sections) == 1:
        result = walk.act_on(Step("click", name), view, sections[0])
    elif is_settled(Aim(walk, wish.step).rank(view)[1]):
        result = point(walk, wish.step)
    else:
        result = point(walk, Step("click", wish.name, after_verb=True))
    assert result.proposal is not None
    if not await_effect(walk, result.proposal.view, result.proposal.box):
        raise unseen(result.proposal.summary)


def _plain_name(words: str) -> str:
    found = _WHEREABOUTS.fullmatch(words)
    return found[1] if found else words


def _bare(words: str) -> str:
    found = _THE_THING.fullmatch(words)
    return found[1] if found else words
