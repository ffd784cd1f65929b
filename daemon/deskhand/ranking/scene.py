"""The candidates of a screen or a DOM: its elements, with each label folded into its control."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from deskhand.core.text import Match, match, squashed
from deskhand.ranking.layout import distance, gap
from deskhand.ranking.results import Listed
from deskhand.ranking.vocabulary import Kind
from deskhand.ranking.window_chrome import ADDRESS, WindowChrome
from deskhand_parsers.geometry import Box
from deskhand_parsers.icons.namer import SEPARATOR
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Region, Screen, Tag

MAX_NAME_LENGTH = 200  # characters; past that it is content
ADDRESS_BAR = "address bar"
_NOWHERE = Box(0, 0, 0, 0)
_NAMING_ATTRIBUTES = "aria-label aria_label label title alt placeholder value name id"
# HTML tags, input types and ARIA roles
_KNOWN: dict[Tag, str] = {
    "button": "button submit reset summary",
    "icon": "icon img image svg i",
    "input": "input textbox searchbox spinbutton",
    "textarea": "textarea",
    "select": "select combobox listbox",
    "checkbox": "checkbox switch",
    "radio": "radio",
    "tab": "tab",
    "menuitem": "menuitem option",
    "a": "a link",
    "slider": "slider range",
    "td": "td th cell gridcell",
}


@dataclass(frozen=True, eq=False)
class Item:
    element: Element
    label: str
    regions: tuple[Region, ...] = ()
    """Innermost first."""
    label_box: Box | None = None
    implied: str = ""
    """A name that it has only by convention."""

    @property
    def extent(self) -> Box:
        return Box.around([self.box, self.label_box or self.box])

    @property
    def tag(self) -> str:
        return self.element.tag

    @property
    def box(self) -> Box:
        return self.element.box

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Its names. A field's content comes last: it may be a placeholder, or merely what was typed."""
        text = "" if self.tag == "textarea" and len(self.element.text) > 40 else self.element.text
        if ADDRESS.match(text) and (self.implied == ADDRESS_BAR or (self.tag == "input" and not self.label)):
            return (ADDRESS_BAR,)  # its words are those of the page, and would outbid the page's own
        labels = self.label.split(SEPARATOR) if self.element.source in ("icon", "tooltip") else [self.label]
        names = (self.implied, *((*labels, text) if self.tag in FIELD_TAGS else (text, *labels)))
        return tuple(dict.fromkeys(name.strip()[:MAX_NAME_LENGTH] for name in names if name.strip()))

    def may_be(self, kind: Kind) -> bool:
        """True if the item may be of that kind. A field with a label beside it is no misread button."""
        if self.tag in FIELD_TAGS and self.label_box and kind.tags.isdisjoint(FIELD_TAGS):
            return False
        return self.tag in kind.tags | kind.mistaken_for

    def plays(self, role: str) -> bool:
        """True if it has that role. Any icon that is called Close is a cross."""
        return self.element.role == role or (role == "cross" and self.tag == "icon" and "close" in self.names)

    @cached_property
    def window(self) -> Region | None:
        return next((r for r in self.regions if r.kind in ("window", "dialog", "menu")), None)

    @property
    def in_front(self) -> bool:
        """In an open menu or dialog, which is what a person is busy with."""
        window = self.window
        is_a_bar = window is not None and window.kind == "menu" and window.box.height < 2 * self.box.height
        return window is not None and window.kind != "window" and not is_a_bar

    @property
    def is_title(self) -> bool:
        window = self.window
        return (
            self.tag == "text"
            and window is not None
            and window.kind != "menu"
            and self.box.y1 - window.box.y1 <= self.box.height
            and bool(match(window.name, self.element.text))
        )

    @property
    def guessed(self) -> bool:
        """Named only by what its icon looks like."""
        return self.element.source == "icon"

    def match(self, name: str) -> Match:
        levels = [match(name, own) for own in self.names]
        if self.tag in FIELD_TAGS and self.label and len(levels) > 1:
            levels[1] = min(levels[1], Match.VARIANT)
        return max(levels, default=Match.NONE)


@dataclass(frozen=True)
class Scene:
    frame: Box
    items: tuple[Item, ...]
    regions: tuple[Region, ...] = ()

    @cached_property
    def chrome(self) -> WindowChrome:
        return WindowChrome(self.frame, self.items)

    @cached_property
    def front(self) -> Region | None:
        """The window or dialog that has the focus. The parser gives the topmost first."""
        return next((r for r in self.regions if r.parent is None and r.kind != "menu"), None)

    @cached_property
    def contexts(self) -> list[str]:
        """For each item, the text that its row starts with, or else the name of its section or dialog."""
        rows: dict[int, list[str]] = {}
        for item in self.items:
            if item.regions and item.regions[0].kind == "row" and item.tag in ("td", "text"):
                rows.setdefault(item.regions[0].id, []).extend(item.names[:1])
        return [_context(item, rows) for item in self.items]

    @classmethod
    def of(cls, screen: Screen) -> Scene:
        frame = Box(0, 0, *screen.size)
        items = [Item(e, e.label, tuple(screen.regions_of(e))) for e in screen.elements]
        favicons = set(WindowChrome(frame, items).favicons)
        items = [item for item in items if item not in favicons]
        texts = [item for item in items if item.tag == "text" and item.names]
        folded: dict[Item, Item | None] = {}
        by_name: dict[str, list[Item]] = {}
        for item in texts:
            by_name.setdefault(squashed(item.names[0]), []).append(item)
        for control in items:
            alike = by_name.get(squashed(control.names[0]), []) if control.names else []
            if control.tag != "text" and (text := _own_text(control, alike)):
                folded |= {control: _joined(control, text), text: None}
        for control in items:
            if control.tag in TOGGLE_TAGS and not control.names:
                free = [text for text in texts if text not in folded and text.window == control.window]
                if text := _text_after(control, free):
                    folded |= {control: _joined(control, text), text: None}
        entries = [item for item in items if item.tag == "menuitem" and item.names]
        pictures = [item for item in items if item.guessed or (item.tag == "icon" and not item.names)]
        folded |= {item: None for item in pictures if any(_adorns(item, entry) for entry in entries)}
        kept = (folded.get(item, item) for item in items)
        return cls(frame, tuple(item for item in kept if item), screen.regions)


def _context(item: Item, rows: dict[int, list[str]]) -> str:
    if item.regions and item.tag not in ("td", "text") and (cells := rows.get(item.regions[0].id)):
        return " ".join(cells[:2])
    return next((region.name for region in item.regions if region.name and region.kind != "window"), "")


def _adorns(icon: Item, entry: Item) -> bool:
    """True for the icon before a menu's entry: the same command, whose words are surer."""
    in_a_menu = entry.window is not None and entry.window.kind == "menu"
    return in_a_menu and _within(gap("right", entry.box, icon.box), 1.5 * entry.box.height)


def _joined(control: Item, text: Item) -> Item:
    label = control.label or text.element.text
    return replace(control, label=label, label_box=text.box)


def _own_text(control: Item, texts: list[Item]) -> Item | None:
    """Which of the texts with the control's name is its own caption or label."""
    labelled = control.tag in FIELD_TAGS or control.tag in TOGGLE_TAGS
    near = [
        text
        for text in texts
        if (
            (text.box.share_inside(control.box) > 0.7 and control.tag != "textarea")
            or (labelled and (_level_with(text, control) or _just_above(text.box, control.box)))
            or (control.tag == "icon" and not control.guessed and _just_above(control.box, text.box))
        )
        and text.window == control.window
    ]
    return min(near, key=lambda text: distance(text.box, control.box), default=None)


def _level_with(text: Item, control: Item) -> bool:
    """True for text level with a control and outside it. A line of a document is no label."""
    return text.box.same_line(control.box) and not control.box.holds(text.box.centre)


def _text_after(toggle: Item, texts: list[Item]) -> Item | None:
    box = toggle.box
    near = [text for text in texts if _within(gap("right", text.box, box), 1.5 * box.height)]
    return min(near, key=lambda text: text.box.x1, default=None)


def _just_above(text: Box, control: Box) -> bool:
    return _within(gap("above", text, control), 2 * text.height)


def _within(pixels: float | None, limit: float) -> bool:
    return pixels is not None and pixels <= limit


_TAGS = {word: tag for tag, words in _KNOWN.items() for word in words.split()}


def scene_of(candidates: Sequence[Listed]) -> Scene:
    """An item for each candidate, in the same order."""
    elements = [
        Element(_tag(c), c.box or _NOWHERE, c.text, c.label or _attribute_name(c)) for c in candidates
    ]
    frame = Box.around([_NOWHERE, *(element.box for element in elements)])
    return Scene(frame, tuple(Item(element, element.label) for element in elements))


def _tag(candidate: Listed) -> Tag:
    words = (candidate.attributes.get("role", ""), candidate.attributes.get("type", ""), candidate.tag)
    return next((_TAGS[word.lower()] for word in words if word.lower() in _TAGS), "text")


def _attribute_name(candidate: Listed) -> str:
    name = next(filter(None, map(candidate.attributes.get, _NAMING_ATTRIBUTES.split())), "")
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]+", " ", name)


def scene_of_paths(paths: Sequence[Sequence[str]]) -> Scene:
    """An item for each menu path, in a region that is named after the menus above it."""
    parents = dict.fromkeys(" ".join(path[:-1]) for path in paths)
    regions = {name: Region(place, "panel", _NOWHERE, name) for place, name in enumerate(parents)}
    items = (Item(Element("menuitem", _NOWHERE, p[-1]), "", (regions[" ".join(p[:-1])],)) for p in paths)
    return Scene(_NOWHERE, tuple(items))
