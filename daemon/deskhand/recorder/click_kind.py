"""What a click meant: opening a menu or a list, choosing from one, or ticking a box."""

from __future__ import annotations

from collections.abc import Container, Sequence

from deskhand.actions import popups
from deskhand.core.text import same_literal, shapes
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, same_place
from deskhand.recorder.frame_buffer import menus_of
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window


def opens(click: Proposal, after: View | None) -> bool:
    """Whether it left a menu or a list open, or was on something that would."""
    assert click.target is not None
    if after and _menus_beyond(click, after):
        return True
    if click.window.kind == "menu":
        return False
    # On a remote desktop, and in many web pages, they are drawn inside the window.
    drawn = opened_by(click, after) if after and click.target.tag in ("menuitem", "select") else []
    return len(drawn) > 1 and (click.target.tag == "select" or sum(e.tag == "menuitem" for e in drawn) > 1)


def opened_by(click: Proposal, view: View) -> list[Element]:
    """Returns what the click opened, even a submenu that pointing had opened before it."""
    menus = _menus_beyond(click, view)
    return view.elements_in(menus[-1]) if menus else popups.opened_by(click, view)


def leading_to(click: Proposal, path: Sequence[Proposal]) -> list[Proposal] | None:
    """Returns the part of an open path that leads to this click, or None if the click is elsewhere."""
    for depth in range(len(path), 0, -1):
        opener = path[depth - 1]
        in_menu = click.window.kind == "menu" or not _menus_beyond(opener, click.view)
        if in_menu and click.target in opened_by(opener, click.view):
            return list(path[:depth])
    return [] if path and in_one_bar(path[0].target, click.target) else None


def in_one_bar(one: Element | None, other: Element | None) -> bool:
    """Whether both are titles of one menu bar."""
    return bool(one and other and one.tag == other.tag == "menuitem" and one.box.same_line(other.box))


def is_choice(opener: Proposal, click: Proposal, after: View | None) -> bool:
    """Whether it chose an option of a drop-down, which pixels may have taken for a plain field."""
    assert opener.target is not None and click.target is not None
    if opener.target.tag not in FIELD_TAGS or not click.target.name.strip():
        return False
    now = control_after(opener, after, FIELD_TAGS)
    if now is None:
        return opener.target.tag == "select"
    listed = opener.target.tag == "select" and click.window.kind == "menu"
    return listed or same_literal(now.text, click.target.name)


def toggling(click: Proposal, after: View | None) -> str:
    """Returns `check` or `uncheck`, or nothing where the box wasn't seen to change and may be misread."""
    box = click.target
    if box is None or box.tag not in TOGGLE_TAGS or click.window.kind == "menu":
        return ""
    ticked = "checked" in box.state
    now = control_after(click, after, TOGGLE_TAGS)
    if now and after and not differ(click.view.snapshot.crop(box.box), after.snapshot.crop(box.box)):
        now = None  # the person was quicker than the app
    if "disabled" in box.state:
        return ""
    if box.tag == "radio":
        return "check" if now is None or "checked" in now.state else ""
    if now is not None and ("checked" in now.state) == ticked:
        return ""
    return "uncheck" if ticked else "check"


def holds_lines(typing: Proposal, earlier: str) -> bool:
    """Whether the line before still stands in a text area. In a chat, Enter has sent it off."""
    line = shapes(earlier.rpartition("\n")[2])[-12:]
    areas = [e for e in typing.view.elements_in(typing.window) if e.tag == "textarea"]
    return bool(line) and any(line in shapes(area.text) for area in areas)


def _menus_beyond(click: Proposal, view: View) -> list[Window]:
    """Returns the menus that came after the click. The one that it opened itself is the last."""
    if click.window.kind != "menu":
        return menus_of(view.snapshot, since=click.view.snapshot)
    menus = menus_of(view.snapshot)
    ids = [menu.id for menu in menus]
    return menus[: ids.index(click.window.id)] if click.window.id in ids else []


def control_after(done: Proposal, view: View | None, tags: Container[str]) -> Element | None:
    """Returns the control of such a kind that is in the target's place on another look."""
    found = same_place(done.target, done.view, view) if view and done.target else []
    return next((element for element in found if element.tag in tags), None)
