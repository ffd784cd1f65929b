"""What stands around a control or a focused window, as far as it bears on risk."""

from __future__ import annotations

from dataclasses import dataclass

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Region, Screen, Window

PROMPT_ELEMENTS = 14  # a region with no more than this is read as one message
PROMPT_CONTROLS = 4  # beside the one that is clicked
SENTENCE_WORDS = 3
REACH_UP, REACH_ACROSS = 8, 16  # in heights of the control


@dataclass(frozen=True)
class Context:
    titles: tuple[str, ...]
    elements: tuple[Element, ...]
    """What belongs with the control: its dialog or box, and what is close above it."""
    form: tuple[Element, ...]
    """All that the same submit button may send."""

    @property
    def statements(self) -> list[str]:
        """Titles and running text; not the captions and labels of other controls."""
        labels = {element.label for element in self.elements if element.interactive}
        texts = [e.text for e in self.elements if e.tag in ("text", "td") and e.text not in labels]
        return [*self.questions, *self.titles, *texts]

    @property
    def message(self) -> list[str]:
        """The sentences of a prompt. A form, a table or a row of tools has none."""
        controls = [element for element in self.elements if element.interactive and element.tag != "td"]
        if len(controls) > PROMPT_CONTROLS or any(element.tag in FIELD_TAGS for element in controls):
            return []
        lines = [element.text for element in self.elements if element.tag == "text"]
        sentences = [line for line in lines if len(line.split()) >= SENTENCE_WORDS]
        return [*self.questions, *(text for text in self.statements if text in sentences)]

    @property
    def questions(self) -> list[str]:
        """The questions, each also with the line above it, in case it is wrapped."""
        lines = [e for e in self.elements if e.tag not in FIELD_TAGS]
        ends = [e for e in lines if "?" in e.text or "¿" in e.text]
        wrapped = [
            f"{line.text} {end.text}"
            for end in ends
            for line in lines
            if line.tag == "text" and _just_above(line.box, end.box)
        ]
        return [*(end.text for end in ends), *wrapped, *(title for title in self.titles if "?" in title)]


def around(target: Element, screen: Screen, window: Window | None) -> Context:
    chain = screen.regions_of(target)
    top = _top_level(chain)
    peers = _written_by_the_app(
        [e for e in screen.elements if _top_level(screen.regions_of(e)) == top], screen
    )
    peers = [element for element in peers if element != target]
    # A box with buttons of its own is answered by those.
    answered = {r for e in peers if e.tag == "button" for r in screen.regions_of(e) if r.kind == "panel"}
    answered -= set(chain)
    close = {e for e in peers if _is_close(e.box, target.box) and answered.isdisjoint(screen.regions_of(e))}
    titles = []
    for region in chain[: chain.index(top) + 1] if top else chain:
        members = [element for element in peers if region in screen.regions_of(element)]
        if region.kind == "dialog" or len(members) <= PROMPT_ELEMENTS:
            close.update(members)
            titles.append(region.name)
        elif region.kind != "window":
            titles.append(region.name)
    if window and window.box.holds(target.box.centre):
        members = [element for element in peers if window.box.holds(element.box.centre)]
        if window.kind == "dialog" or len(members) <= PROMPT_ELEMENTS:
            close.update(members)
            titles.append(window.title)
    form = next((region for region in chain if region.kind == "form"), None)
    # A form region may end above its buttons, in which case they belong to the window.
    sent = [e for e in peers if form is None or form in screen.regions_of(e) or e in close]
    return Context(tuple(filter(None, titles)), tuple(e for e in peers if e in close), tuple(sent))


def within(window: Window | None, screen: Screen) -> Context:
    """Returns a whole window's context, for keys, which go to whichever control has the focus."""
    elements = list(screen.elements)
    if window:
        # Regions tell the window's own elements from those of a window behind it.
        own = [r for r in screen.regions if r.kind in ("window", "dialog") and r.box.iou(window.box) > 0.8]
        elements = [
            element
            for element in elements
            if window.box.holds(element.box.centre)
            and (not own or element.region is None or any(r in own for r in screen.regions_of(element)))
        ]
    elements = _written_by_the_app(elements, screen)
    dialogs = {r for element in elements for r in screen.regions_of(element) if r.kind == "dialog"}
    titles = [region.name for region in sorted(dialogs, key=lambda region: region.id)]
    editing = any(element.tag == "textarea" for element in elements)
    if (window and window.kind == "dialog") or (len(elements) <= PROMPT_ELEMENTS and not editing):
        return Context((*titles, window.title if window else ""), tuple(elements), tuple(elements))
    message = [e for e in elements if "?" in e.text or dialogs.intersection(screen.regions_of(e))]
    return Context(tuple(titles), tuple(message), tuple(elements))


def _top_level(chain: list[Region]) -> Region | None:
    return next((region for region in chain if region.kind in ("window", "dialog", "menu")), None)


def _written_by_the_app(elements: list[Element], screen: Screen) -> list[Element]:
    """Leaves out the lines of a document, which are the user's own words."""
    documents = [element for element in elements if element.tag == "textarea"]
    buttons = [element for element in elements if element.tag == "button"]
    # A box that holds buttons is a message that the parser took for a text area.
    documents = [d for d in documents if not any(d.box.holds(button.box.centre) for button in buttons)]
    return [
        element
        for element in elements
        if element.tag != "text"
        or not any(
            document.box.holds(element.box.centre)
            and _top_level(screen.regions_of(document)) == _top_level(screen.regions_of(element))
            for document in documents
        )
    ]


def _is_close(box: Box, control: Box) -> bool:
    unit = max(control.height, 24)
    across, _ = box.apart(control)
    return box.y1 < control.y2 and control.y1 - box.y2 <= REACH_UP * unit and across <= REACH_ACROSS * unit


def _just_above(line: Box, below: Box) -> bool:
    return (
        line.y1 < below.y1
        and abs(below.y1 - line.y2) <= 0.6 * below.height
        and line.x1 < below.x2
        and below.x1 < line.x2
    )
