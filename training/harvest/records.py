"""What a harvest keeps, and reading it back.

A harvest is a folder of runs, each of one app in one look. A run holds `NNNN.png` with `NNNN.json` for each
screen, and `commands.json`. A screen's JSON appears last and whole, so a harvest can be read while it grows.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args

import numpy as np
from PIL import Image

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels

Split = Literal["train", "validation"]
Ink = Literal["text", "hint", "dots", "icon", "image"]
"""What shows of a text or a picture. `hint` is a field's placeholder, and `dots` a masked value."""
Control = Literal[
    "button", "link", "input", "textarea", "select", "checkbox", "radio", "switch", "slider", "scrollbar",
    "tab", "menuitem", "item", "cell", "column_header", "row_header", "thumbnail", "swatch",
]  # fmt: skip
Part = Literal["thumb", "expander", "cross"]
"""A slider's or scroll bar's handle, a tree's arrow, a tab's or panel's cross."""
Region = Literal[
    "window", "dialog", "titlebar", "menubar", "menu", "toolbar", "tablist", "table", "tree", "list", "group",
    "statusbar", "tooltip",
]  # fmt: skip
Role = Ink | Control | Part | Region
INK, CONTROLS, PARTS, REGIONS = (frozenset(get_args(roles)) for roles in (Ink, Control, Part, Region))


@dataclass
class Node:
    """One thing that shows.

    A control's box is the room that takes the click, whether or not a frame is drawn around it. That of a
    check box, radio button or switch is the mark alone. Its caption and icon are nodes of their own, one
    for each line, whose boxes are tight around the ink. A region keeps its box where something covers it.
    """

    role: Role
    box: Box
    name: str = ""
    """For a text, the words that show. For anything else, what the app calls it."""
    description: str = ""
    """The tooltip, or the tree's description."""
    value: str = ""
    shortcut: str = ""
    disabled: bool = False
    checked: bool = False
    selected: bool = False
    expanded: bool | None = None
    focused: bool = False
    parent: int | None = None
    """The index of the control or region that it belongs to, which comes earlier in the list."""
    words: list[tuple[str, Box]] = field(default_factory=list)


@dataclass
class Click:
    """What led to a screen."""

    before: str
    """The name of the screen that was clicked on, in the same run."""
    node: int
    """The index of the clicked node on that screen."""
    button: Literal["left", "right"] = "left"


@dataclass
class Command:
    """An entry of an app's menus, whether or not it was opened."""

    path: list[str]
    shortcut: str = ""
    description: str = ""


@dataclass
class Screen:
    path: Path
    """Of the picture."""
    app: str
    toolkit: str
    """gtk3, gtk4, qt, libreoffice, wine or web."""
    split: Split
    language: str = "en"
    look: str = ""
    scale: float = 1
    nodes: list[Node] = field(default_factory=list)
    ignore: list[Box] = field(default_factory=list)
    """Areas that may hold things with no label. The labels that lie in them still hold."""
    click: Click | None = None

    def image(self) -> Pixels:
        """RGB."""
        return np.array(Image.open(self.path).convert("RGB"))

    def ancestors(self, node: Node) -> Iterator[Node]:
        """Nearest first."""
        while node.parent is not None:
            yield (node := self.nodes[node.parent])

    def before(self) -> Screen | None:
        return Screen.load(self.path.with_stem(self.click.before)) if self.click else None

    def save(self, image: Pixels) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(self.path, compress_level=1)
        # Quicker than `asdict`, and leaves out the many fields that are unset.
        nodes = [{k: v for k, v in vars(node).items() if v != _UNSET.get(k, ...)} for node in self.nodes]
        fields = vars(self) | {"nodes": nodes, "click": self.click and asdict(self.click)}
        del fields["path"]
        _write(self.path.with_suffix(".json"), fields)

    @classmethod
    def load(cls, path: Path) -> Screen:
        fields = json.loads(path.with_suffix(".json").read_text("utf-8"))
        for node in fields["nodes"]:
            node["box"] = Box(*node["box"])
            node["words"] = [(word, Box(*box)) for word, box in node.get("words", ())]
        fields["nodes"] = [Node(**node) for node in fields["nodes"]]
        fields["ignore"] = [Box(*box) for box in fields["ignore"]]
        fields["click"] = fields["click"] and Click(**fields["click"])
        return cls(path.with_suffix(".png"), **fields)


_UNSET = {key: value for key, value in vars(Node("text", Box(0, 0, 0, 0))).items() if not value}


def screens(harvest: Path, split: Split | None = None) -> Iterator[Screen]:
    """Every screen, run by run. Pictures are read only when asked for."""
    for path in sorted(harvest.glob(f"{split or '*'}/*/[0-9]*.json")):
        yield Screen.load(path)


def commands(harvest: Path, split: Split | None = None) -> Iterator[tuple[str, list[Command]]]:
    """Each run's name, which is `APP.LANGUAGE.NUMBER`, with the entries of its menus."""
    for path in sorted(harvest.glob(f"{split or '*'}/*/commands.json")):
        yield path.parent.name, [Command(**entry) for entry in json.loads(path.read_text("utf-8"))]


def save_commands(run: Path, entries: list[Command]) -> None:
    run.mkdir(parents=True, exist_ok=True)
    _write(run / "commands.json", [asdict(entry) for entry in entries])


def _write(path: Path, content: Any) -> None:
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content, ensure_ascii=False, separators=(",", ":")), "utf-8")
    partial.replace(path)
