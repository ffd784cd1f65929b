"""Where a window's menus begin: the titles of its bar, or else the buttons that open one.

Both are clicked unasked, so nothing else may pass for them.
"""

from __future__ import annotations

from dataclasses import replace

from deskhand.actions.marks import Mark, last_mark
from deskhand.actions.wording import group
from deskhand.desktop.apps import kinds_of
from deskhand.engine.view import View, front, in_front
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element

HEADER_DEPTH = 6.5  # in sizes of an icon: a header bar, or a browser's tabs and address row
SMALLEST_ICON = 15
MAX_BUTTONS = 4


def titles_of(view: View) -> list[Element]:
    """Returns the menu bar's titles."""
    titles = _in_system_bar(view) or _by_their_words(view) or _in_tree(view)
    return [replace(element, tag="menuitem", region=None) for element in titles]


def is_always_a_menu(title: str) -> bool:
    return group("first_menu").are(title) or group("always_menus").are(title)


def is_usual(title: str) -> bool:
    return is_always_a_menu(title) or group("usual_menus").are(title)


def _words_in_front(view: View) -> list[list[Element]]:
    words = [e for e in in_front(view) if e.text and e.tag in ("menuitem", "text", "tab", "td", "button")]
    return in_lines(words, lambda element: element.box)


def _by_their_words(view: View) -> list[Element]:
    for number, line in enumerate(_words_in_front(view)):
        chain = line[:1]
        for element in line[1:]:
            if element.box.x1 - chain[-1].box.x2 < 3 * element.box.height or is_usual(element.text):
                chain.append(element)
        usual = sum(is_usual(element.text) for element in chain)
        drawn_as_menu = sum(e.tag == "menuitem" for e in chain) > len(chain) / 2
        starts_right = group("first_menu").are(chain[0].text)
        on_top = number == 0 and chain[0].tag != "button"
        # A dialog's tabs may be called View and Window too.
        is_familiar = usual > 1 and front(view).kind != "dialog"
        if (starts_right and (on_top or (usual > 1 and drawn_as_menu))) or (
            on_top and drawn_as_menu and (is_familiar or group("last_menu").are(chain[-1].text))
        ):
            return chain
    return []


def _in_tree(view: View) -> list[Element]:
    for line in _words_in_front(view)[:1]:
        if len(titles := [e for e in line if view.screen.node_at(e.box.centre, "menu_item")]) > 1:
            return titles
    return []


def _in_system_bar(view: View) -> list[Element]:
    """Returns the words in the bar that the system itself names. On macOS that is a window of its own."""
    if (bar := front(view).menu_bar) is None:
        return []
    holder = next((window for window in view.snapshot.windows if window.box == bar), front(view))
    words = [e for e in view.elements_in(holder) if bar.holds(e.box.centre) and any(map(str.isalpha, e.text))]
    return [word for line in in_lines(words, lambda element: element.box) for word in line]


def menu_buttons(view: View) -> list[Element]:
    """Returns the header's hamburgers, dots and drop-down arrows, the likeliest first, each with a name."""
    window = front(view)
    controls = [e for e in in_front(view) if e.interactive and e.tag not in ("input", "textarea")]
    controls = [e for e in controls if "disabled" not in e.state]
    icons = sorted(
        max(SMALLEST_ICON, min(e.box.width, e.box.height, 20)) for e in controls if e.tag == "icon"
    )
    scale = max(monitor.scale for monitor in view.snapshot.frame.monitors)
    bottom = window.box.y1 + window.title_bar + HEADER_DEPTH * max([SMALLEST_ICON * scale, *icons[:1]])
    header = [e for e in controls if e.box.centre[1] < bottom]
    # Three dots are so little ink that the parse may miss them. Their place is at the end of a line.
    lines = in_lines((e for e in in_front(view) if e.box.centre[1] < bottom), lambda e: e.box)
    ends = [Box.around(e.box for e in line) for line in lines if any(e.tag == "icon" for e in line)]
    header += [Element("icon", box._replace(x1=box.x2 + 3, x2=window.box.x2 - 6)) for box in ends]
    marks = {e: last_mark(view.snapshot, e.box.grown(3 if e.tag == "icon" else 1)) for e in header}
    # Beside an arrow up, an arrow down means "next".
    steppers = [mark.box.grown(8 * mark.box.width) for mark in marks.values() if mark and mark.shape == "up"]
    # Outside a header bar, it belongs to a field.
    fields = [e.box for e in header if e.tag == "select" and e.label and e.source != "tree"]
    has_header_bar = not (window.title_bar or window.kind == "dialog" or "browser" in kinds_of(window))
    others = [*steppers, *fields] if has_header_bar else [window.box]
    kinds = {element: _kind(element, mark, others) for element, mark in marks.items()}
    likeliest = sorted((e for e in kinds if kinds[e]), key=lambda e: (-kinds[e], -e.box.x1))
    boxes = list(dict.fromkeys(mark.box if (mark := marks[e]) else e.box for e in likeliest))[:MAX_BUTTONS]
    return [Element("menuitem", box, f"Menu {n}".removesuffix(" 1")) for n, box in enumerate(boxes, 1)]


def _kind(element: Element, mark: Mark | None, no_arrows: list[Box]) -> int:
    """Returns how likely it is to hold the app's commands, or 0 if it may be no menu at all."""
    if mark and mark.shape in ("bars", "dots") and not any(map(str.isalnum, element.text)):
        return 3
    if element.source in ("tree", "tooltip") and group("menu_buttons").are(element.label):
        return 2
    if mark and mark.shape == "down":
        return int(not any(box.holds(mark.box.centre) for box in no_arrows))
    return 0
