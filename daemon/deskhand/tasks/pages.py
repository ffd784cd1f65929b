"""Turns to a slide or a page by its place: by its numbered thumbnail, or in the box before "of 8"."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from deskhand.actions.locator import Locator
from deskhand.actions.runner import PROOF_TIMEOUT, StepRunner
from deskhand.actions.wording import stripped_of
from deskhand.core.command import Command
from deskhand.core.errors import NotFoundError
from deskhand.engine.recheck import drawn_alike
from deskhand.engine.view import View, in_front
from deskhand.language.content import PAGES, SLIDES, Span, numbered_within
from deskhand.language.intents import Intent, intent_for
from deskhand.tasks.dialogs import await_effect, unseen
from deskhand.tasks.effects import press_enter
from deskhand.tasks.steps import take, write_into
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

_OF_SO_MANY = r"(?:of|von|de|sur|/) ?(\d+)\b"
_STEPS = {"next page": 1, "previous page": -1, "nachste seite": 1, "pagina siguiente": 1, "page suivante": 1}
_FOR_A_PAGE = ("command", "delete", "off", "on", "copy", "cut", "select", "open", "go_to", "click")


def with_page_shown(runner: StepRunner, intent: Intent) -> Intent | None:
    """Turns to the one that the words name. Returns the command for it, or None if that was all."""
    if intent.exact or intent.goal not in _FOR_A_PAGE:
        return intent
    if step := _STEPS.get(stripped_of(intent.words, "going", "opening", "turning", "glue")):
        return None if _by_one(runner, runner.settled(), step) else intent
    if (parts := numbered_within(intent.words, intent.language, SLIDES | PAGES)) is None:
        return intent
    (span, noun, words), view = parts, runner.settled()
    only_turns = not stripped_of(words.replace(noun, " "), "going", "opening", "turning", "glue")
    # A command such as Print would be for all the pages, and not for the one on view.
    if not (
        _by_thumbnail(runner, view, span)
        if noun.casefold() in SLIDES
        else only_turns and _by_box(runner, view, span)
    ):
        return intent
    return None if only_turns or intent.goal == "select" else intent_for(words, intent.language)


def _slide_on_view(view: View) -> tuple[int, int] | None:
    """Returns the two numbers of "Slide 1 of 4"."""
    found = (re.match(rf"(\w+) (\d+) ?{_OF_SO_MANY}", element.text) for element in in_front(view))
    return next(((int(m[2]), int(m[3])) for m in found if m and m[1].casefold() in SLIDES), None)


def _by_thumbnail(runner: StepRunner, view: View, span: Span) -> bool:
    if (start := _slide_on_view(view)) is None or len(numbers := span.among(start[1])) != 1:
        return False
    name = f"slide {numbers[0]}"

    def is_there(now: View) -> bool:
        return _slide_on_view(now) == (numbers[0], start[1])

    if is_there(view):
        runner.said.append(f"{name.capitalize()} is on view.")
        return True
    digits = [e for e in in_front(view) if e.text.isdecimal() and e.tag in ("icon", "text", "td")]
    in_a_column = [e for e in digits if sum(abs(e.box.x2 - other.box.x2) < 5 for other in digits) > 1]
    pictures = [element for element in in_a_column if int(element.text) == numbers[0]]
    if len(pictures) != 1:
        return False
    # Only the picture takes a click. It begins right after its number.
    label = pictures[0].box
    picture = Element(
        "td", Box(label.x2 + label.height, label.y1, label.x2 + 4 * label.height, label.y2), label=name
    )
    take(runner, Command.click(name), Locator.by(partial(_if_unchanged, picture, view), view))
    if not is_there(runner.await_view(is_there, PROOF_TIMEOUT)):
        raise unseen(f"the click on {name}")
    return True


def _if_unchanged(picture: Element, before: View, now: View) -> Element:
    if not drawn_alike(picture, before.snapshot, now.snapshot):
        raise NotFoundError("The list of slides has moved.", fix="Let the screen settle first.")
    return picture


def _page_box(view: View) -> tuple[Element, int] | None:
    """Returns the box for a page's number, and how many pages there are. Small, it may pass for an icon."""
    for total in in_front(view):
        if found := re.fullmatch(_OF_SO_MANY, total.text):
            spot = total.box.x1 - total.box.height // 2, total.box.centre[1]
            for box in (e for e in in_front(view) if e.box.holds(spot) and e.tag in ("input", "icon")):
                return box, int(found[1])
    return None


def _by_one(runner: StepRunner, view: View, step: int) -> bool:
    if (found := _page_box(view)) is None:
        return False
    shown = runner.reader.read(view.snapshot, found[0].box).text
    return shown.isdecimal() and _by_box(runner, view, Span(number := max(1, int(shown) + step), number))


def _by_box(runner: StepRunner, view: View, span: Span) -> bool:
    if (found := _page_box(view)) is None or len(numbers := span.among(found[1])) != 1:
        return False
    if numbers[0] > found[1]:
        raise NotFoundError(f"There are only {found[1]} pages.", fix="Name one of those.")
    box = replace(found[0], tag="input", label="Page", source="pixels")
    if runner.reader.read(view.snapshot, box.box).text == str(numbers[0]):
        runner.said.append(f"Page {numbers[0]} is on view.")
        return True
    view = view.only(box if element is found[0] else element for element in view.screen.elements)
    write_into(runner, view, box, str(numbers[0]), ["Press Enter"])
    filled = runner.settled()
    press_enter(runner)
    if await_effect(runner, filled, box.box) is None:
        raise unseen(f"the jump to page {numbers[0]}")
    return True
