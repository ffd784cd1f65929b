"""What a click meant: opening a menu or a list, choosing from one, or ticking a box."""

from __future__ import annotations

from collections.abc import Sequence

from deskhand.core.text import same_literal, shapes
from deskhand.engine.pixels import differ
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View
from deskhand.recorder.frame_buffer import menus_of
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window

SAME_PLACE = 0.5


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
    if menus := _menus_beyond(click, view):
        return view.elements_in(menus[-1])
    return [
        element
        for element in view.screen.elements
        if element.text
        and not any(
            old.text == element.text and old.box.iou(element.box) > SAME_PLACE
            for old in click.view.screen.elements
        )
    ]


def leading_to(click: Proposal, path: Sequence[Proposal]) -> list[Proposal] | None:
    """The part of an open path that leads to this click. None if it has nothing to do with it."""
    for depth in range(len(path), 0, -1):
        opener = path[depth - 1]
        in_menu = click.window.kind == "menu" or not _menus_beyond(opener, click.view)
        if in_menu and click.target in opened_by(opener, click.view):
            return list(path[:depth])
    titles = [each.target for each in (*path[:1], click) if each.target and each.target.tag == "menuitem"]
    same_bar = len(titles) == 2 and titles[0].box.same_line(titles[1].box)
    return [] if same_bar else None


def is_choice(opener: Proposal, click: Proposal, after: View | None) -> bool:
    """Whether it chose an option of a drop-down, which pixels may have taken for a plain field."""
    assert opener.target is not None and click.target is not None
    if opener.target.tag not in FIELD_TAGS or not click.target.name.strip():
        return False
    now = _same_control(opener, after, FIELD_TAGS)
    if now is None:
        return opener.target.tag == "select"
    listed = opener.target.tag == "select" and click.window.kind == "menu"
    return listed or same_literal(now.text, click.target.name)


def toggling(click: Proposal, after: View | None) -> str:
    """`check` or `uncheck`. Empty where the box wasn't seen to change, since its state may be misread."""
    box = click.target
    if box is None or box.tag not in TOGGLE_TAGS or click.window.kind == "menu":
        return ""
    ticked = "checked" in box.state
    now = _same_control(click, after, TOGGLE_TAGS)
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
    """Topmost first, so the one that the click itself opened is the last."""
    menus = menus_of(view.snapshot)
    if click.window.kind != "menu":
        return [menu for menu in menus if not click.view.snapshot.window(menu.id)]
    ids = [menu.id for menu in menus]
    return menus[: ids.index(click.window.id)] if click.window.id in ids else []


def _same_control(click: Proposal, after: View | None, tags: frozenset[str]) -> Element | None:
    now = after and after.snapshot.window(click.window.id)
    if not (after and now):
        return None
    box = click.box.moved(now.box.x1 - click.window.box.x1, now.box.y1 - click.window.box.y1)
    return next((e for e in after.elements_in(now) if e.tag in tags and e.box.iou(box) > SAME_PLACE), None)
