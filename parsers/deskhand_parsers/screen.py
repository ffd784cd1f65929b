"""What a parse gives: elements and regions, all in the pixels of one image."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from deskhand_parsers.geometry import Box, Point
from deskhand_parsers.lines import Line, Word

Pixels = NDArray[np.uint8]
"""Height x width x 3, RGB."""

Tag = Literal[
    "button", "icon", "input", "textarea", "select", "checkbox", "radio", "tab", "menuitem", "a", "td",
    "text", "slider", "scrollbar",
]  # fmt: skip
Role = Literal["", "switch", "expander", "cross", "thumbnail", "swatch", "header", "sheet_cell"]
"""Narrows a tag: a switch is a `checkbox`, a row's or column's header a `td`, and each other an `icon`."""
State = Literal["disabled", "checked", "password"]
Source = Literal["pixels", "tree", "icon", "tooltip"]
RegionKind = Literal["window", "dialog", "menu", "toolbar", "panel", "form", "row"]

SKIMMED = "⋯"
"""The text of a line that a skim left unread."""
FIELD_TAGS: frozenset[Tag] = frozenset({"input", "textarea", "select"})
TOGGLE_TAGS: frozenset[Tag] = frozenset({"checkbox", "radio"})


@dataclass(frozen=True)
class Window:
    """A top-level window as the window system reports it. The box includes the title bar."""

    id: int
    box: Box
    title: str = ""
    app: str = ""
    kind: Literal["window", "dialog", "menu"] = "window"
    pid: int | None = None
    owner: int | None = None
    """The window that this dialog or menu belongs to."""
    client: int | None = None
    """The same for all windows of one program, even where it tells no pid."""
    title_bar: int = 0
    """The height of what the window manager draws above it."""
    menu_bar: Box | None = None
    """The system's own bar of menus for it, where that is known. On macOS it lies outside the window."""


@dataclass(frozen=True)
class Element:
    tag: Tag
    box: Box
    text: str = ""
    """What is drawn inside it: a caption, or a field's content."""
    label: str = ""
    """What it is called from outside: the text beside a field, or the tree's name."""
    state: frozenset[State] = frozenset()
    source: Source = "pixels"
    """What named it: the accessibility tree, the icon model's guess, a tooltip, or else the pixels."""
    region: int | None = None
    """The id of the innermost region that holds it."""
    value: str | None = field(default=None, repr=False, compare=False)
    """Its exact content, where the accessibility tree tells it. Never a password."""
    role: Role = field(default="", compare=False)
    thumb: Box | None = field(default=None, repr=False)
    """The handle of a slider or a scroll bar, whose own box is the track."""
    lines: tuple[Line, ...] = field(default=(), repr=False, compare=False)
    """Its text as it is drawn, in reading order."""
    look: NDArray[np.float32] | None = field(default=None, repr=False, compare=False)
    """An icon's picture as a unit vector in the text embedder's space."""

    @property
    def words(self) -> list[Word]:
        """The words of its text with their boxes. Punctuation goes with the word that it touches."""
        return [word for line in self.lines for word in line.words()] if self.text else []

    @property
    def interactive(self) -> bool:
        return self.tag != "text"

    @property
    def name(self) -> str:
        """What a person would call it."""
        return (self.label or self.text) if self.tag in FIELD_TAGS else (self.text or self.label)

    @property
    def html(self) -> str:
        label = f' aria-label="{escape(self.label)}"' if self.label else ""
        states = "".join(f" {state}" for state in sorted(self.state))
        return f"<{self.tag}{label}{states}>{escape(self.text, quote=False)}</{self.tag}>"


@dataclass(frozen=True)
class TreeNode:
    """A control or a piece of text as its app describes it."""

    tag: Tag
    name: str
    box: Box
    state: frozenset[State] = frozenset()
    pid: int | None = None
    window: str = ""
    """The title of its top-level window."""
    role: str = ""
    """xa11y's name for its kind, such as `switch`, `slider`, `spin_button`, `tree_item` or `table`."""
    value: str | None = field(default=None, repr=False)
    """Its exact content, or None where that is unknown or a password."""
    number: float | None = None
    """Where a slider or a spin box stands."""
    limits: tuple[float, float] | None = None
    """The least and the most that `number` can be."""
    expanded: bool | None = None
    """None for what can't be expanded."""
    focused: bool = False
    may_be_masked: bool = False
    """Whether its toolkit tells a hidden text as it does any other, which GTK 4 does."""


@dataclass(frozen=True)
class Region:
    id: int
    """Its place in `Screen.regions`."""
    kind: RegionKind
    box: Box
    name: str = ""
    parent: int | None = None


@dataclass(frozen=True)
class Screen:
    size: tuple[int, int]
    """Width and height of the image."""
    elements: tuple[Element, ...]
    """In reading order."""
    regions: tuple[Region, ...] = ()
    nodes: tuple[TreeNode, ...] = field(default=(), repr=False, compare=False)
    """The accessibility tree, lined up with the pixels. It also has controls that the pixels don't show."""
    empty_cells: tuple[Element, ...] = field(default=(), repr=False)
    """A grid's cells that show nothing, labelled by their headers. Hundreds would slow every search."""

    def node_at(self, point: Point, *roles: str) -> TreeNode | None:
        """The smallest node at a point that has one of the roles, or any role if none is given."""
        there = (n for n in self.nodes if n.box.holds(point) and (not roles or n.role in roles))
        return min(there, key=lambda node: node.box.area, default=None)

    def regions_of(self, element: Element) -> list[Region]:
        """The regions that hold an element, innermost first."""
        chain = []
        index = element.region
        while index is not None:
            chain.append(self.regions[index])
            index = self.regions[index].parent
        return chain

    def members(self, region: Region) -> list[Element]:
        """The elements of a region and of the regions inside it."""
        return [element for element in self.elements if region in self.regions_of(element)]
