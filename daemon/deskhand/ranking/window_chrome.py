"""What surrounds the work on a screen: a title bar, a browser's tabs and address row, and the task bar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, TOGGLE_TAGS, Element, Window

if TYPE_CHECKING:
    from deskhand.ranking.scene import Item

ADDRESS = re.compile(r"\W*(?:https?\W{1,3}\w|file:/|www\.)", re.IGNORECASE)
_IN_AN_ADDRESS_BAR = re.compile(
    rf"^{ADDRESS.pattern}|^[\w.-]+\.[a-z]{{2,3}}/\w|\bsearch\b.*\b(?:enter|type)\b.*\b(?:address|url)\b",
    re.IGNORECASE,
)
_IN_A_BROWSERS_BAR = re.compile(r"\S+\.\S+/\S*|\w+://\S+|\S+\.\w{2,4}|.*\b(?:url|address)\b.*", re.IGNORECASE)
_BROWSERS = re.compile(r"chrom|firefox|edge|safari|brave|opera|vivaldi", re.IGNORECASE)
_PADLOCKS = ("lock", "security")
_BROWSER_BARS = 140  # pixels from a window's top
_CLOCK = re.compile(r"\d\d?:\d\d(?: ?[AP]M)?", re.IGNORECASE)
_CORNER = 200  # pixels
_TAB_SIGNS = frozenset({"close", "plus", "new tab", "×", "+"})
_ABOVE_THE_ADDRESS = 5  # in heights of an icon: room for the tabs and the title


def is_address_bar(element: Element, elements: Iterable[Element], window: Box, app: str = "") -> bool:
    """True for a browser's address bar. `elements` are those of its window.

    Unless `app` is a browser, it needs a row of icons before it, which an address in a page lacks.
    After a Back button, a padlock in a field will do for an address that couldn't be read.
    """
    box, depth = element.box, element.box.y1 - window.y1
    if _BROWSERS.search(app):
        is_on_top = depth + box.height < max(_BROWSER_BARS, 4 * box.height)
        is_address = any(_IN_A_BROWSERS_BAR.fullmatch(text.strip()) for text in (element.text, element.label))
        return element.tag in FIELD_TAGS and is_on_top and is_address
    is_written = bool(_IN_AN_ADDRESS_BAR.search(element.text or element.label))
    if depth >= window.height / 3 or not (is_written or element.tag == "input"):
        return False
    icons = [e for e in elements if e.tag == "icon" and e.box.same_line(box)]
    before = [e.label for e in icons if e.box.x2 <= box.x1]
    is_locked = any(e.label.startswith(_PADLOCKS) and box.holds(e.box.centre) for e in icons)
    leads_back = len(before) > 1 and any(label.startswith("back") for label in before)
    return (is_written and len(before) > 2) or (leads_back and (is_written or is_locked))


def is_browser_field(element: Element, elements: Sequence[Element], window: Window) -> bool:
    """True for a browser's own field: its address bar, or a tab above that which passes for a field."""
    if element.tag not in FIELD_TAGS or not _BROWSERS.search(window.app):
        return False
    bars = [e for e in (element, *elements) if is_address_bar(e, elements, window.box, window.app)]
    return element in bars or (bool(bars) and element.box.centre[1] < min(bar.box.y1 for bar in bars))


@dataclass(frozen=True)
class WindowChrome:
    frame: Box
    items: Sequence[Item]

    @cached_property
    def address(self) -> Item | None:
        """A browser's address bar."""
        for item in self.items:
            peers = (other.element for other in self.items if _share_a_window(other, item))
            if is_address_bar(item.element, peers, item.regions[-1].box if item.regions else self.frame):
                return item
        return None

    @cached_property
    def navigation(self) -> list[Item]:
        """The icons of the address row, from left to right."""
        return sorted(self._icons_level_with(self.address), key=lambda i: i.box) if self.address else []

    @cached_property
    def above_the_address(self) -> list[Item]:
        """The tab strip and the title."""
        if not self.address:
            return []
        top = self.address.box.y1
        reach = _ABOVE_THE_ADDRESS * min(icon.box.height for icon in self.navigation) + 20
        return [
            item
            for item in self.items
            if top - reach <= item.box.centre[1] < top and _share_a_window(item, self.address)
        ]

    @cached_property
    def favicons(self) -> list[Item]:
        """The sites' emblems, which are parts of their tabs: a magnifier there searches nothing."""
        strip = self.above_the_address
        signs = [item for item in strip if not _TAB_SIGNS.isdisjoint(item.names)]
        titles = [i for i in strip if len(i.element.text) > 1 and any(s.box.same_line(i.box) for s in signs)]
        return [
            item
            for item in strip
            if (item.tag == "icon" or item.tag in TOGGLE_TAGS)
            and not item.element.text
            and item not in signs
            and any(
                title.box.same_line(item.box) and -3 <= title.box.x1 - item.box.x2 <= title.box.height
                for title in titles
            )
        ]

    @cached_property
    def title(self) -> Item | None:
        """The title of a window that fills a picture. A live window tells its own."""
        top = [i for i in self.items if len(i.element.text) > 2 and i.box.y1 < 0.6 * i.box.height]
        return top[0] if len(top) == 1 and top[0].tag == "text" else None

    @cached_property
    def title_bar(self) -> list[Item]:
        return [item for item in self.items if self.title and item.box.same_line(self.title.box)]

    @cached_property
    def window_buttons(self) -> list[Item]:
        """The icons at the right end of the topmost title bar, from the right."""
        titles = [self.title] if self.title else [item for item in self.items if item.is_title]
        title = next(iter(titles or self.above_the_address), None)
        if title is None:
            return []
        right = title.window.box.x2 if title.window else self.frame.x2
        near = [icon for icon in self._icons_level_with(title) if right - icon.box.x1 < _CORNER]
        return sorted(near, key=lambda icon: -icon.box.x1)

    @cached_property
    def task_bar(self) -> list[Item]:
        """The strip along the bottom that ends in a clock, from left to right."""
        for clock in self.items:
            box = clock.box
            in_the_corner = self.frame.y2 - box.y2 < 2 * box.height and box.x1 > 0.8 * self.frame.x2
            if in_the_corner and _CLOCK.fullmatch(clock.element.text):
                return sorted((i for i in self.items if i.box.centre[1] >= box.y1 - 2), key=lambda i: i.box)
        return []

    @cached_property
    def content(self) -> list[Item]:
        """Everything under the address row, if there is one, and above the task bar."""
        top, bar = self.address.box.y2 if self.address else 0, set(self.task_bar)
        return [i for i in self.items if i.box.centre[1] >= top and i not in bar and i is not self.title]

    def _icons_level_with(self, item: Item) -> list[Item]:
        return [
            icon
            for icon in self.items
            if icon.tag == "icon" and icon.box.same_line(item.box) and _share_a_window(icon, item)
        ]


def _share_a_window(one: Item, other: Item) -> bool:
    return one.regions[-1:] == other.regions[-1:]
