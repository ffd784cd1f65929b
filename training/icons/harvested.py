"""Icons on real apps' screens, with the names and tooltips of their controls."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from deskhand_parsers.icons.crop import surroundings
from deskhand_parsers.screen import Pixels
from training.harvest.records import Node, Screen, Split, screens
from training.icons.library import concept_of
from training.icons.wording import Phrases, said_of_concept, shared

_SHORTCUT = re.compile(r"\s*[(\[].*|[.…:]+$")


@dataclass(frozen=True)
class Crop:
    app: str
    name: str
    phrases: Phrases
    patch: Pixels


def app_screens(harvest: Path, split: Split) -> Iterator[Screen]:
    """Those of desktop apps in English. The web pages only show the icon sets again."""
    return (s for s in screens(harvest, split) if s.toolkit != "web" and s.language == "en")


def named_icons(screen: Screen) -> Iterator[tuple[Node, Node]]:
    """Each icon with its button or menu entry. A row's or a tab's icon says nothing of its name."""
    for node in screen.nodes:
        control = next(screen.ancestors(node), None) if node.role == "icon" else None
        if control and control.role in ("button", "menuitem") and plain(control.name or control.description):
            yield node, control


def plain(caption: str) -> str:
    return _SHORTCUT.sub("", " ".join(caption.lower().split()))


def crops(harvest: Path, split: Split) -> list[Crop]:
    """Each drawing once for each name that it has."""
    found: dict[tuple[str, str], Crop] = {}
    for screen in app_screens(harvest, split):
        image = None
        for icon, control in named_icons(screen):
            name = plain(control.name or control.description)
            if (key := (screen.path.parent.name, name)) in found:
                continue
            image = screen.image() if image is None else image
            concept = concept_of(name.replace(" ", "-"))
            said = [] if concept is None else said_of_concept(concept)
            phrases = shared((3, [name]), (3, [plain(control.description)]), (2, said))
            if min((patch := surroundings(image, icon.box)).shape[:2]) > 6:
                found[key] = Crop(screen.app, name, phrases, patch)
    return list(found.values())
