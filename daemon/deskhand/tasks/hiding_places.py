"""Where in a window a control may be out of sight."""

from __future__ import annotations

from deskhand.core.text import words_of
from deskhand.engine.inputs import Input
from deskhand.engine.view import View, has_open_menu, in_front
from deskhand.tasks.scrolling import Holds, by_scrolling
from deskhand.tasks.tabs import in_tabs
from deskhand.tasks.walk import Walk
from deskhand_parsers.screen import Element

SECTION_TIMEOUT = 0.3


def bring_into_view(walk: Walk, view: View, holds: Holds) -> View | None:
    """Each place is put back unless it held what was sought."""
    if not walk.services.settings.look_seconds or has_open_menu(view):
        return None
    return in_tabs(walk, view, holds) or by_scrolling(walk, walk.look(), holds)


def in_sections(walk: Walk, view: View, noun: str, holds: Holds) -> View | None:
    """The words asked for these to be opened, so each is a step of its own."""
    for name in [heading.text for heading in headings(view, noun)]:
        if heading := next((e for e in headings(view, noun) if e.text == name), None):
            walk.act_on(Input("click", name), view, heading, ["Look inside it"])
            if holds(view := walk.await_view(holds, SECTION_TIMEOUT)):
                return view
    return None


def headings(view: View, noun: str) -> list[Element]:
    """Such as "Section 2" or "Billing section"."""
    key = noun.casefold()
    short = [e for e in in_front(view) if 1 < len(words_of(e.text)) <= 3 and e.tag != "textarea"]
    return [e for e in short if key in (words_of(e.text)[0], words_of(e.text)[-1]) and e.text[0].isupper()]
