"""Collects a screen's nodes, and keeps only what the pixels bear out."""

from __future__ import annotations

from dataclasses import dataclass, field

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.harvest import pixels
from training.harvest.records import CONTROLS, INK, PARTS, REGIONS, Node

MARKS = frozenset({"checkbox", "radio", "switch"})
_SOLID = INK | PARTS | MARKS | {"slider", "scrollbar", "thumbnail", "swatch"}


@dataclass
class Labels:
    image: Pixels
    scale: float = 1
    nodes: list[Node] = field(default_factory=list)
    doubts: list[Box] = field(default_factory=list)

    def add(self, node: Node, fraction: float | None = None) -> int | None:
        """Gives the node's index, or its parent's where nothing shows in its box.

        `fraction` says how far a slider or scroll bar has moved, and asks for its thumb to be found.
        """
        node.box = node.box.overlap(Box.of(self.image))
        may_be_empty = node.role in REGIONS | {"cell", "swatch", "thumb", "input", "textarea"}
        if not node.box.area or (not may_be_empty and pixels.is_blank(self.image, node.box.grown(1))):
            return node.parent
        thumb = None
        if fraction is not None and node.role == "scrollbar":
            if not (thumb := pixels.scroll_thumb(self.image, node.box, fraction)):  # it may have faded out
                self.doubts.append(node.box)
                return node.parent
        elif fraction is not None:
            node.box, thumb = pixels.slider_parts(self.image, node.box) or (node.box, None)
        index = len(self.nodes)
        self.nodes.append(node)
        if thumb:
            self.nodes.append(Node("thumb", thumb, disabled=node.disabled, parent=index))
        elif fraction is not None:
            self.doubts.append(node.box)
        return index

    def finish(self) -> list[Box]:
        """Names controls after their contents, and gives the areas to ignore."""
        for node in self.nodes:
            owner = None if node.parent is None else self.nodes[node.parent]
            if owner and node.role in ("text", "icon") and owner.role in CONTROLS:
                if owner.role in ("input", "textarea", "select"):
                    owner.value = owner.value or node.name * (node.role == "text")
                elif not owner.name and (node.role == "text" or not self._has_text(node.parent)):
                    owner.name = node.name
        solid = [node.box for node in self.nodes if node.role in _SOLID] + self.doubts
        outlines = [node.box for node in self.nodes if node.role not in _SOLID]
        return self.doubts + pixels.unexplained(self.image, solid, outlines, self.scale)

    def _has_text(self, owner: int | None) -> bool:
        return any(node.role == "text" and node.parent == owner for node in self.nodes[owner:][:6])
