"""Measures the parser on held-out apps: `python -m training.detector.held_out HARVEST [EACH]`."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from deskhand_parsers.parser import Parser
from deskhand_parsers.screen import Element
from training.harvest.records import CONTROLS, Node, Screen, screens

_COUNTED = CONTROLS | {"expander", "cross"}
_WITH_STATES = ("button", "input", "select", "checkbox", "radio", "switch", "menuitem")
_SMALLEST = 5


def sample(harvest: Path, each: int) -> list[Screen]:
    """So many screens of each run, always the same."""
    by_run = defaultdict(list)
    for screen in screens(harvest, "validation"):
        by_run[screen.path.parent.name].append(screen)
    return [one for run, own in by_run.items() for one in Random(run).sample(own, min(each, len(own)))]


def reaching(control: Node, elements: Sequence[Element]) -> list[Element]:
    """The elements of at most twice a control's size whose centres lie in it."""
    return [
        element
        for element in elements
        if control.box.holds(element.box.centre)
        and element.box.area <= 2 * max(control.box.area, 100)
        and min(element.box.width, element.box.height) >= _SMALLEST
    ]


def trials(screen: Screen, elements: Sequence[Element]) -> Iterator[tuple[str, bool, Node | Element]]:
    """Each measure's name, whether it was met, and by what. Cells, being so many, count apart."""
    controls = [node for node in screen.nodes if node.role in _COUNTED]
    for control in controls:
        found = reaching(control, elements)
        yield control.role, bool(found), control
        if control.role != "cell":
            yield "reached", bool(found), control
        best = max((e for e in found if e.interactive), key=lambda e: e.box.area, default=None)
        if best and control.role in _WITH_STATES:
            yield (
                "disabled" if control.disabled else "enabled",
                ("disabled" in best.state) == control.disabled,
                control,
            )
        if best and control.role in ("checkbox", "radio", "switch"):
            yield "checked", ("checked" in best.state) == control.checked, control
    places = [control.box for control in controls]
    for element in elements:
        is_known = not any(box.holds(element.box.centre) for box in screen.ignore)
        is_on_one = any(box.holds(element.box.centre) for box in places)
        if element.interactive and element.tag != "td" and (is_known or is_on_one):
            yield "strays", not is_on_one, element


def main(harvest: Path, each: int = 4) -> None:
    parser = Parser("cpu")
    results: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for screen in sample(harvest, each):
        parsed = parser.parse(screen.image())
        for name, met, _ in trials(screen, parsed.elements + parsed.empty_cells):
            results["web" if screen.toolkit == "web" else "desktop"][name].append(met)
    for group, measures in results.items():
        print(group, *(f"{name} {sum(own)}/{len(own)}" for name, own in sorted(measures.items())), sep=", ")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
