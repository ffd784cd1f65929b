"""Questions about one look at the screen."""

from __future__ import annotations

from collections.abc import Callable

from deskhand.engine.clocks import without_clocks
from deskhand.engine.view import View
from deskhand.errors import NotFoundError
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element, Window


def again(element: Element, before: View, now: View) -> Element:
    """The same control on a later look. Among twins, only the one that is still in its place will do."""
    if now is before:
        return element
    alike = [
        e for e in now.screen.elements if e.name == element.name and e.interactive == element.interactive
    ]
    had_twins = sum(e.name == element.name and e.tag == element.tag for e in before.screen.elements) > 1
    window = before.snapshot.window_at(element.box.centre)
    alike = [e for e in alike if _id(now.snapshot.window_at(e.box.centre)) == _id(window)]
    if had_twins or len(alike) > 1 or not element.name:
        alike = [e for e in alike if e.box.iou(element.box) > 0.6 and _line(e, now) == _line(element, before)]
    if len(alike) != 1:
        raise NotFoundError("The control moved or went before it could be used. Let the screen settle first.")
    return alike[0]


def front(view: View) -> Window:
    """The window that the person is busy with."""
    snapshot = view.snapshot
    window = snapshot.window(snapshot.focus) or next((w for w in snapshot.windows if w.kind != "menu"), None)
    return window or Window(0, snapshot.frame.box)


def in_front(view: View) -> list[Element]:
    """The front window's elements, without its title bar."""
    window = front(view)
    elements = view.elements_in(window) if window.id else view.screen.elements
    return [element for element in elements if element.box.centre[1] >= window.box.y1 + window.title_bar]


def texts_in(view: View, is_inside: Callable[[Box], bool]) -> list[tuple[str, int]]:
    """Each with its rough height on the screen, so that two views of one place can be compared."""
    shown = (e for e in without_clocks(view).screen.elements if e.text and e.tag != "textarea")
    return [(e.text, e.box.centre[1] // 8) for e in shown if is_inside(e.box)]


def is_behind_a_dialog(element: Element, view: View) -> bool:
    return (
        front(view).kind == "dialog" and _id(view.snapshot.window_at(element.box.centre)) == front(view).owner
    )


def has_open_menu(view: View) -> bool:
    return any(window.kind == "menu" for window in view.snapshot.windows[:1])


def _id(window: Window | None) -> int:
    return window.id if window else 0


def _line(element: Element, view: View) -> list[str]:
    level = (e for e in without_clocks(view).screen.elements if e.box.same_line(element.box))
    return [e.text for e in level if e.tag in ("text", "td")]
