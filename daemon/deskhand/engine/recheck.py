"""Is this still what was approved? Each function returns what changed, or "" where nothing did."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from deskhand.core.text import quote
from deskhand.engine.pixels import changed_pixels, differ, more_than_caret, same_ink
from deskhand.engine.proposal import Proposal
from deskhand.engine.view import Snapshot, View
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window

# Hovering and focus redraw this many pixels on each side of a control's edge.
RIM = 4
# Captions that mean nothing without the question that they answer.
ANSWERS = re.compile(r"ok|okay|yes|no|confirm|continue|proceed|accept|apply|ja|nein|oui|non|s[ií]", re.I)
ANSWERING_KEYS = frozenset({"enter", "space"})
# A shade over more than this share of the window is a modal layer.
VEILED_SHARE = 0.5


def window_change(proposal: Proposal, now: Snapshot) -> str:
    before = proposal.window
    window = now.window(before.id) if before.id else before
    if window is None:
        return "its window closed"
    if window.box != before.box or now.frame.monitors != proposal.view.snapshot.frame.monitors:
        return "its window moved"
    if window.title != before.title:
        return f"its window is now called {quote(window.title)}"
    if (
        proposal.uses_pointer
        and (now.window_at(proposal.spot or proposal.box.centre) or window).id != window.id
    ):
        return "another window covers it"
    if proposal.target is None and proposal.spot is None and now.focus != window.id:
        return "another window took the keyboard"
    # Wherever it lies, it may be modal, and the app would then drop the input.
    for other in now.windows:
        related = other.owner == window.id or (other.client is not None and other.client == window.client)
        if other.kind == "dialog" and related and not proposal.view.snapshot.window(other.id):
            return "a dialog opened"
    return ""


def request_change(proposal: Proposal, windows: Sequence[Window]) -> str:
    """For a request to the desktop, which goes by the window's id wherever that lies."""
    if proposal.step.app:
        return ""
    if (window := next((each for each in windows if each.id == proposal.window.id), None)) is None:
        return "the window closed"
    if proposal.step.arrangement == "close" and window.title != proposal.window.title:
        return f"the window is now called {quote(window.title)}"
    return ""


def looks_untouched(proposal: Proposal, now: Snapshot) -> bool:
    """The quick way: nothing in the window differs but a caret and the target's colours."""
    area, before = proposal.window.box, proposal.view.snapshot
    changed = changed_pixels(before.crop(area), now.crop(area))
    # Any other step waits here for the overlay to go.
    for box in (*before.ignored, *now.ignored) if proposal.only_looks else ():
        if (covered := box.overlap(area)).area:
            changed[covered.moved(-area.x1, -area.y1).slices] = False
    if (target := proposal.target) is not None:
        if not drawn_alike(target, before, now) or _faded(target, before, now):
            return False
        changed[target.box.grown(RIM).moved(-area.x1, -area.y1).slices] = False
    return not more_than_caret(changed)


def content_change(proposal: Proposal, now: View) -> str:
    """The slow way, on a new parse. Two parses may differ, so text counts only where pixels changed."""
    before, target = proposal.view, proposal.target
    area = proposal.window.box
    if changed_pixels(before.snapshot.crop(area), now.snapshot.crop(area)).mean() > VEILED_SHARE:
        return "most of its window changed"
    if target is not None and (change := _target_change(target, before, now)):
        return change
    context = context_of(proposal)
    for here, there in ((before, now), (now, before)):
        for element in _witnesses(proposal, here, context):
            if not drawn_alike(element, here.snapshot, there.snapshot) and not _counterpart(element, there):
                return "the text around it changed"
    twin = target and (_counterpart(target, now) or now.placed(target))
    if target and twin and drawn_alike(target, before.snapshot, now.snapshot):
        twin = replace(target, region=twin.region)  # lit up, it may be taken for something with no name
    if not proposal.risk and replace(proposal, view=now, target=twin).risk:
        return "it has become risky"
    return ""


def still_as_parsed(proposal: Proposal, parsed: View, now: Snapshot) -> bool:
    """Parsing takes time, in which what it saw may have gone."""
    return all(drawn_alike(element, parsed.snapshot, now) for element in watched(proposal, parsed))


def watched(proposal: Proposal, view: View) -> list[Element]:
    """The target, and the text that says what it would act on."""
    witnesses = _witnesses(proposal, view, context_of(proposal))
    return [*witnesses, proposal.target] if proposal.target else witnesses


def context_of(proposal: Proposal) -> Box:
    """The part of the window whose text says what the step would act on."""
    window, target = proposal.window, proposal.target
    if window.kind == "dialog" or proposal.risk:
        return window.box
    if target is None:
        answers = bool(ANSWERING_KEYS.intersection(proposal.step.keys)) or "\n" in proposal.step.text
        return window.box if answers else Box(0, 0, 0, 0)
    if ANSWERS.fullmatch(target.name.strip()):
        return window.box
    for region in proposal.view.screen.regions_of(target):
        if region.kind == "dialog":
            return region.box
    # Among twins, a record's text may stand anywhere between this one and the next, as on a card.
    twins = [e.box for e in proposal.view.elements_in(window) if _key(e.name) == _key(target.name)]
    above = [box.y2 for box in twins if box.y2 <= target.box.y1]
    below = [box.y1 for box in twins if box.y1 >= target.box.y2]
    if len(twins) > 1 and not proposal.step.writes:
        return Box(
            window.box.x1, max(above, default=window.box.y1), window.box.x2, min(below, default=window.box.y2)
        )
    label_room = 2 * min(target.box.height, 40) if target.tag in FIELD_TAGS else 0
    return Box(window.box.x1, target.box.y1 - label_room, window.box.x2, target.box.y2)


def _witnesses(proposal: Proposal, view: View, context: Box) -> list[Element]:
    window = view.snapshot.window(proposal.window.id)
    elements = view.elements_in(window) if window else view.screen.elements
    own = proposal.target.box if proposal.target else Box(0, 0, 0, 0)
    return [
        element
        for element in elements
        if (element.text or element.tag in TOGGLE_TAGS)
        and context.holds(element.box.centre)
        and element.box.share_inside(own) < 0.5
        and not any(box.overlap(element.box).area for box in view.snapshot.ignored)
    ]


def _target_change(target: Element, before: View, now: View) -> str:
    twin = _counterpart(target, now)
    if twin and "disabled" in twin.state and _faded(target, before.snapshot, now.snapshot):
        return "it was disabled"
    if drawn_alike(target, before.snapshot, now.snapshot) or _is_lit_as_a_button(target, before, now):
        return ""
    if twin is None or not (target.text or target.tag in FIELD_TAGS | {"checkbox", "radio"}):
        return "it moved or changed"
    return ""


def _is_lit_as_a_button(toggle: Element, before: View, now: View) -> bool:
    """Under the pointer, a check box and its label can look like one button of that name."""
    if not (toggle.tag in TOGGLE_TAGS and toggle.label and _relit(toggle.box, before.snapshot, now.snapshot)):
        return False
    start = toggle.box.grown(toggle.box.height)
    return any(
        other.tag == "button"
        and _key(other.text) == _key(toggle.label)
        and start.holds((other.box.x1, other.box.centre[1]))
        for other in now.screen.elements
    )


def _counterpart(element: Element, view: View) -> Element | None:
    for other in view.screen.elements:
        if (
            other.box.holds(element.box.centre)
            and element.box.holds(other.box.centre)
            and _key(other.text) == _key(element.text)
            and ("checked" in other.state) == ("checked" in element.state)
            and (element.text or other.tag == element.tag)
        ):
            return other
    return None


def _inside(element: Element) -> Box:
    framed = element.tag not in ("text", "a", "icon") and min(element.box.width, element.box.height) > 4 * RIM
    return element.box.grown(-RIM) if framed else element.box


def drawn_alike(element: Element, before: Snapshot, now: Snapshot) -> bool:
    box = _inside(element)
    # There, a change of colour alone may be a tick, unless the pointer has lit up all around it.
    if element.tag in TOGGLE_TAGS and not _relit(element.box, before, now):
        return not differ(before.crop(box), now.crop(box))
    return same_ink(before.crop(box), now.crop(box))


def _relit(box: Box, before: Snapshot, now: Snapshot) -> bool:
    """Whether the background has changed beside the mark, where a tick makes no difference."""
    beside = box._replace(x1=box.x1 + box.height, x2=max(box.x2, box.x1 + 2 * box.height))
    changed = changed_pixels(before.crop(beside), now.crop(beside))
    return bool(changed.size and changed.mean() > 0.5)


def _faded(element: Element, before: Snapshot, now: Snapshot) -> bool:
    box = _inside(element)
    contrasts = [float(snapshot.crop(box).mean(axis=2).std()) for snapshot in (before, now)]
    return contrasts[1] < 0.7 * contrasts[0]


def _key(text: str) -> str:
    return "".join(text.split()).casefold()
