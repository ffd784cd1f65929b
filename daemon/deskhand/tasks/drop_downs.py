"""Choosing an option that only shows once its drop-down is open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from deskhand.core.errors import AmbiguousError, DeskhandError, NotFoundError
from deskhand.core.keys import Direction
from deskhand.core.text import quote
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import View, in_front
from deskhand.tasks.fitting import fit
from deskhand.tasks.popups import Popup, await_popup, escape
from deskhand.tasks.scrolling import Scroller
from deskhand.tasks.sight import is_called
from deskhand.tasks.walk import StuckError, Walk
from deskhand_parsers.screen import Element

MAX_OPENED = 6
SHOW_TIMEOUT = 2.0


def drop_downs(view: View) -> list[Element]:
    """A field that ends in an arrow is one too, unless it has another that points up: those would count."""
    elements = [e for e in in_front(view) if "disabled" not in e.state]

    def has_arrow(field: Element, way: str) -> bool:
        arrows = (e.box.centre for e in elements if e.tag == "icon" and e.label.startswith(way))
        return any(field.box.holds(at) and at > field.box.centre for at in arrows)

    fields = (e for e in elements if e.tag == "select" or (e.tag == "input" and has_arrow(e, "down")))
    return [replace(field, tag="select") for field in fields if not has_arrow(field, "up")]


def choose_option(walk: Walk, view: View, selects: Sequence[Element], option: str) -> bool:
    """From the only one of these that has it. The others are closed again."""
    if len(selects) > 1:
        selects = [select for select in selects[:MAX_OPENED] if _has(walk, select, option)]
        view = walk.look()
    if len(selects) > 1:
        names = " and ".join(quote(select.label or select.text) for select in selects)
        raise AmbiguousError(f"{names} each have {quote(option)}. Say which, as in “set … to {option}”.")
    if selects and is_called(selects[0].text, option):
        walk.said.append(f"The drop-down shows {quote(selects[0].text)} already.")
        return True
    return bool(selects) and _choose_from(walk, view, selects[0], option)


def require_option(walk: Walk, view: View, select: Element, option: str) -> None:
    if not choose_option(walk, view, [select], option):
        raise NotFoundError(
            f"The drop-down {quote(select.name)} has no {quote(option)}. Use an option's own words."
        )


def _has(walk: Walk, select: Element, option: str) -> bool:
    if is_called(select.text, option):
        return True
    with _listing(walk, walk.look(), select, option) as listing:
        return listing is not None


@contextmanager
def _listing(
    walk: Walk, closed: View, select: Element, option: str
) -> Iterator[tuple[Popup, list[Proposal]] | None]:
    """Its list, open at that option, and the way there. It is closed afterwards."""
    box = select.box
    # Where one may also type, only the arrow opens the list.
    arrow = box.x2 - min(box.height, box.width) // 3, box.centre[1]
    opener = replace(Proposal.at(Input("click", select.name), closed, select), spot=arrow)
    if not (opener.only_looks and walk.navigate(opener)):
        yield None
    elif opened := await_popup(walk, closed.snapshot, box):
        popup, view = opened
        try:
            turns = _scroll_to(walk, popup, view, option)
            yield None if turns is None else (popup, [opener, *turns])
        finally:
            with suppress(DeskhandError):
                walk.settled()
                if popup.shows(walk, view.snapshot, closed.snapshot):
                    escape(walk)
    else:
        _require_unchanged(walk, select)
        yield None


def _require_unchanged(walk: Walk, select: Element) -> None:
    for twin in (e for e in walk.look().screen.elements if e.box.iou(select.box) > 0.6):
        if twin.text and select.text and not is_called(twin.text, select.text):
            raise StuckError(
                f"{quote(select.name)} was taken for a drop-down, but the click on it changed "
                f"{quote(select.text)} to {quote(twin.text)}. Set it back."
            )


def _choose_from(walk: Walk, closed: View, select: Element, option: str) -> bool:
    box, pick = select.box, Input("click", option)
    with _listing(walk, closed, select, option) as listing:
        if listing is None:
            return False
        popup, way = listing
        walk.record_navigation(way)
        _light_up(walk, popup, option)
        result = walk.act(
            pick, lambda now: ([Proposal.at(pick, now, _the_row(popup, now, option))], False), walk.settled()
        )
    assert result.proposal is not None and result.proposal.target is not None
    caption = result.proposal.target.text

    def shows_it(now: View) -> bool:
        texts = [e.text.rstrip("….") for e in now.screen.elements if e.text and box.holds(e.box.centre)]
        return any(
            is_called(caption, text) or (len(text) > 5 and is_called(caption[: len(text) - 1], text[:-1]))
            for text in texts
        )

    if not shows_it(walk.await_view(shows_it, SHOW_TIMEOUT)):
        result.verified = False
        raise StuckError(
            f"{quote(caption)} was chosen, but the drop-down doesn't show it. Check that the app accepts it."
        )
    return True


def _light_up(walk: Walk, popup: Popup, option: str) -> None:
    """The list hears the confirming Enter too, and takes the option that is lit."""
    row = _the_row(popup, view := walk.look(), option)
    hover = Proposal.at(Input("hover", option), view, row)
    # Not where the click goes: unlike a command, an option may safely be chosen once more.
    walk.navigate(replace(hover, spot=(row.box.x1 + 2, row.box.centre[1])))


def _rows(popup: Popup, view: View, option: str) -> list[Element]:
    rows = popup.rows(view)
    return [row for row in rows if is_called(row.text, option)] or [
        r for r in rows if fit(option, [r.text]).sure
    ]


def _the_row(popup: Popup, view: View, option: str) -> Element:
    if len(rows := _rows(popup, view, option)) != 1:
        raise NotFoundError(
            f"The list has {len(rows)} options that fit {quote(option)}. Use one's own words."
        )
    return rows[0]


def _scroll_to(walk: Walk, popup: Popup, view: View, option: str) -> list[Proposal] | None:
    """The turns of the wheel that led there from where the list opened."""
    if _rows(popup, view, option):
        return []
    scroller = Scroller(walk, popup.box, view)
    directions: tuple[Direction, ...] = ("down", "up")
    found = any(scroller.until(way, lambda now: _rows(popup, now, option)) for way in directions)
    return scroller.turns if found else None
