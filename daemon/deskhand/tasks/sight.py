"""The controls on view that some words name for sure."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from rapidfuzz import fuzz

from deskhand.core.text import match, mentions, squashed, words_of
from deskhand.desktop.frame import Frame
from deskhand.engine.inputs import Input
from deskhand.engine.screen_reader import ScreenReader
from deskhand.engine.view import Snapshot, View, front, in_front
from deskhand.language.clauses import ACTIONS
from deskhand.language.verbs import QUOTED
from deskhand.ranking.layout import counted
from deskhand.ranking.literal import Resolver
from deskhand.ranking.phrases import Phrase
from deskhand.ranking.request import Request
from deskhand.ranking.scene import Scene
from deskhand_parsers.geometry import Box
from deskhand_parsers.layout.links import Link, find_links
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window

BROWSER_BARS = 140  # pixels from a window's top
_ADDRESS = re.compile(r"\S+\.\S+/\S*|\w+://\S+|\S+\.\w{2,4}|.*\b(?:url|address)\b.*", re.I)
_VERBS = ACTIONS | {"click", "press", "tap", "type", "fill"}
_LABELLED = re.compile(
    r"""the (\w+)(?: or \w+| in the (?:dialog|pop-?up)(?: box)?) (?:labell?ed|named|called) (["“].+["”])""",
    re.I,
)
_BROWSERS = re.compile(r"chrom|firefox|edge|safari|brave|opera|vivaldi", re.I)


def named(step: Input, view: View) -> list[Element]:
    """Without any model, so that it can be asked of every screen on the way."""
    request = Request(step.query, field=step.writes)
    answer = Resolver(Scene.of(view.screen)).answer(request.readings, field=request.field)
    if answer and answer.sure:
        return narrowed([item.element for item in answer.items], step, view)
    if step.writes:
        return []
    elements = in_front(view)
    for phrase in (phrase for phrase in request.readings if not (phrase.relation or phrase.place)):
        if phrase.name and not (answer or phrase.ordinal):
            barred = FIELD_TAGS if phrase.kind and phrase.kind.tags.isdisjoint(FIELD_TAGS) else frozenset()
            controls = (e for e in elements if e.interactive and e.tag not in barred)
            if slipped := [e for e in controls if is_called(e.name, phrase.name)]:
                return narrowed(slipped, step, view)
        elif not phrase.name and phrase.kind and (alike := _of_kind(phrase, elements)):
            return alike
    if label := _LABELLED.fullmatch(step.target or ""):
        return named(replace(step, target=f"the {label[2]} {label[1]}"), view)
    return []


def _of_kind(phrase: Phrase, elements: Sequence[Element]) -> list[Element]:
    """The only button, or the second checkbox: unlike icons, these are seldom missed."""
    assert phrase.kind is not None
    alike = [e for e in elements if e.tag in phrase.kind.tags]
    if phrase.ordinal and phrase.kind.tags <= TOGGLE_TAGS:
        return counted(alike, phrase.ordinal)
    return alike if len(alike) == 1 and alike[0].name and not phrase.ordinal else []


def is_called(caption: str, name: str) -> bool:
    """Most screen fonts draw I as they draw l."""
    return bool(match(name, caption) or match(name.replace("I", "l"), caption.replace("I", "l")))


def narrowed(rivals: Sequence[Element], step: Input, view: View) -> list[Element]:
    """What a person would tell apart at a glance: a quotation's exact spelling, the page from the browser."""
    quoted = [_plain(text[1:-1]) for text in (found[0] for found in QUOTED.finditer(step.target or ""))]
    tests: list[Callable[[Element], bool]] = [
        lambda element: not is_the_browsers_field(element, view),
        lambda element: _plain(element.name) in quoted,
        lambda element: _plain(element.name).strip(".,") in [text.strip(".,") for text in quoted],
    ]
    kept = list(rivals)
    for test in tests:
        kept = [element for element in kept if test(element)] or kept
    return kept


def is_the_browsers_field(element: Element, view: View) -> bool:
    """The address bar, or a tab above it that passes for a field."""
    window = view.snapshot.window_at(element.box.centre)
    if window is None or element.tag not in FIELD_TAGS or not _BROWSERS.search(window.app):
        return False
    if _is_address_bar(element, window):
        return True
    tops = [e.box.y1 for e in view.elements_in(window) if _is_address_bar(e, window)]
    return bool(tops) and element.box.centre[1] < min(tops)


def _is_address_bar(element: Element, window: Window) -> bool:
    return (
        element.tag in FIELD_TAGS
        and element.box.y2 < window.box.y1 + max(BROWSER_BARS, 4 * element.box.height)
        and any(_ADDRESS.fullmatch(text.strip()) for text in (element.text, element.label))
    )


def without_echo(view: View, goal: str, step: Input) -> View:
    """A terminal, a chat or a ticket may show the very instruction, verbs and all."""

    def is_misread(text: str) -> bool:
        seen, said = squashed(text), squashed(goal)
        return len(words_of(text)) > 3 and len(seen) <= len(said) and fuzz.partial_ratio(seen, said) >= 90

    def is_echo(text: str) -> bool:
        words = words_of(text)
        return (
            len(words) > 1
            and not _VERBS.isdisjoint(words)
            and (mentions(goal, text) or is_misread(text))
            and not mentions(step.target or "", text)
            and not (len(words) == 2 and match(goal, text))
        )

    plain = ("text", "td", "a") if step.writes else ("text", "td", "a", "textarea")
    echoes: list[Element] = []
    for element in sorted((e for e in view.screen.elements if e.tag in plain), key=lambda e: e.box.y2):
        wraps = any(_is_next_line(element.box, echo.box) for echo in echoes) and mentions(goal, element.text)
        if wraps or is_echo(element.text):
            echoes.append(element)
    kept = tuple(
        replace(element, label="") if element.tag in FIELD_TAGS and is_echo(element.label) else element
        for element in view.screen.elements
        if element not in echoes
    )
    return view if kept == view.screen.elements else replace(view, screen=replace(view.screen, elements=kept))


def _is_next_line(box: Box, above: Box) -> bool:
    return abs(box.x1 - above.x1) <= 4 and box.y1 - above.y2 < box.height / 2


def with_links(view: View, reader: ScreenReader) -> View:
    """Adds the front window's links, as a closer look finds them."""
    window, snapshot = front(view), view.snapshot
    area = window.box._replace(y1=window.box.y1 + window.title_bar)
    solid = [
        e.box for e in view.screen.elements if e.tag in ("button", "input", "select", "checkbox", "radio")
    ]
    links = [
        Element("a", link.box, text)
        for link in find_links(snapshot.frame.image, area)
        if snapshot.window_at(link.box.centre) in (window, None)
        and not any(box.holds(link.box.centre) for box in solid)
        and (text := _read(link, reader))
    ]
    kept = [e for e in view.screen.elements if not any(_stands_for(link, e) for link in links)]
    elements = sorted([*kept, *links], key=lambda e: (e.box.y1, e.box.x1)) if links else kept
    return replace(view, screen=replace(view.screen, elements=tuple(elements)))


def _stands_for(link: Element, other: Element) -> bool:
    return other.box.iou(link.box.grown(1)) > 0.5 or (other.tag == "a" and other.box.holds(link.box.centre))


def _read(link: Link, reader: ScreenReader) -> str:
    margin = max(12, len(link.letters))
    picture = np.pad(link.letters, ((margin, margin), (margin, margin), (0, 0)), constant_values=255)
    frame = Frame(picture, ())
    return " ".join(reader.read(Snapshot(frame), frame.box.grown(6 - margin)).text.split())


def _plain(text: str) -> str:
    return "".join(text.split()).replace("I", "l")
