"""Generated screens, as the parser would give them: with its slips, and with text that is no control."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import cast

from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import FIELD_TAGS, Element, Region, RegionKind, Screen, Tag
from training.ranker.actions import Action, as_icon, icon_names
from training.ranker.goals import values
from training.ranker.wording import misread, mistaken

SIZE = (1280, 900)
LINE = 26
CROSS = "close / remove"
FILE_NAMES = ["notes.txt", "report.pdf", "budget.xlsx", "main.py", "Untitled 1", "photo.jpg", "README", "src"]
OBJECTS = ["File", "Item", "Selection", "Project", "List", "Document"]
ROW_BUTTONS = ["Edit", "Delete", "View", "Download", "Approve", "Share", "Rename"]


class Stock:
    """What screens are made of."""

    def __init__(self, actions: Sequence[Action]) -> None:
        self.regions: dict[str, list[Action]] = {}
        for action in actions:
            self.regions.setdefault(action.region, []).append(action)
        self.with_icons = [action for action in actions if as_icon(action)]
        self.prose = [saying for action in actions if action.fetched for saying in action.sayings][::2]
        self.prose = self.prose or [
            f"{title} opens in {city}" for title in values("title") for city in values("city")
        ]
        self.words = [*FILE_NAMES, *values("person"), *values("city"), *values("title"), *values("product")]


class Page:
    """One window around the control of `focus` and its neighbours, with other parts drawn by chance."""

    def __init__(self, stock: Stock, focus: Action, random: Random, *, clutter: int = 1) -> None:
        self._stock, self._random = stock, random
        self.elements: list[Element] = []
        self.actions: dict[Element, Action] = {}
        title = f"{random.choice(stock.words)} - {random.choice(['Editor', 'Browser', 'Viewer', 'Files'])}"
        self.regions = [Region(0, "window", Box(0, 0, *SIZE), title)]
        self._add("text", 500, 2, title, 0)
        on_toolbar = focus.tag == "icon" or (bool(as_icon(focus)) and random.random() < 0.6)
        self._menu_bar()
        self._toolbar([focus] if on_toolbar else [])
        parts = [self._table, self._prose, self._list, self._other_controls, self._tabs, self._results]
        places = [(20 + 420 * (n % 3), 110 + 390 * (n // 3)) for n in range(3 * clutter + 5)]
        random.shuffle(places)
        for place in places[3:]:
            random.choice(parts)(*place)
        if not on_toolbar and focus.region != "Menu bar":
            self._controls(focus, *places[0], front=0.6)

    def screen(self, without: Sequence[Element] = ()) -> Screen:
        labels = {element.label for element in without}
        kept = (e for e in self.elements if e not in without and not (e.text and e.text in labels))
        return Screen(SIZE, tuple(kept), tuple(self.regions))

    def _region(self, kind: RegionKind, box: Box, name: str = "", parent: int | None = 0) -> int:
        self.regions.append(Region(len(self.regions), kind, box, name, parent))
        return len(self.regions) - 1

    def _add(self, tag: str, x: int, y: int, text: str, region: int, action: Action | None = None) -> None:
        box = Box(x, y, x + min(380, 16 + 7 * len(text)), y + LINE - 4)
        element = Element(cast(Tag, tag), box, misread(text, self._random), region=region)
        if tag in FIELD_TAGS:
            self.elements.append(replace(element, tag="text"))
            content = self._random.choice(["", "", "", "12", *self._stock.words[:3]])
            element = replace(element, box=Box(x + 180, y, x + 380, box.y2), text=content, label=element.text)
            if self._random.random() < 0.2:  # a placeholder, and no label
                element = replace(element, text=self.elements.pop().text, label="")
        self.elements.append(element)
        if action:
            self.actions[element] = action

    def _menu_bar(self) -> None:
        region, tag = self._region("toolbar", Box(0, 26, SIZE[0], 52)), mistaken("menuitem", self._random)
        for place, action in enumerate(self._stock.regions["Menu bar"]):
            if place < 3 or self._random.random() < 0.6:
                self._add(tag, 6 + 90 * place, 28, action.captions[0], region, action)

    def _toolbar(self, wanted: list[Action]) -> None:
        random, region = self._random, self._region("toolbar", Box(0, 54, SIZE[0], 92))
        near = [a for action in wanted for a in self._neighbours(action, 6) if as_icon(a)]
        actions = [*near, *random.sample(self._stock.with_icons, random.randrange(4, 22))]
        distinct = {" / ".join(as_icon(action)): action for action in reversed(actions)}
        for place, (label, action) in enumerate(distinct.items()):
            box, chance = (
                Box(8 + 36 * place, 58, 38 + 36 * place, 88),
                1 if action in wanted else random.random(),
            )
            if chance < 0.3:
                guess = " / ".join(random.choice(list(icon_names().values()))) if chance < 0.05 else ""
                self.elements.append(
                    Element("icon", box, "", guess, source="icon" if guess else "pixels", region=region)
                )
            else:
                self.elements.append(Element("icon", box, "", label, source="icon", region=region))
                self.actions[self.elements[-1]] = action

    def _neighbours(self, action: Action, count: int) -> list[Action]:
        members = self._stock.regions[action.region]
        start = max(0, members.index(action) - self._random.randrange(count))
        return [a for a in members[start : start + count] if a is action or self._random.random() < 0.8]

    def _controls(self, focus: Action, x: int, y: int, *, front: float) -> None:
        """`front` is the chance that they are in a menu or a dialog, or are parsed as if they were."""
        random, actions = self._random, self._neighbours(focus, 13)
        kind: RegionKind = "panel"
        if random.random() < front:
            kind = "menu" if focus.tag == "menuitem" else "dialog"
        name = focus.region if kind != "menu" and not focus.fetched and random.random() < 0.4 else ""
        region = self._region(kind, Box(x, y, x + 400, y + 14 * LINE), name, 0 if kind == "panel" else None)
        if name:
            self._add("text", x + 100, y, name, region)
        if kind == "dialog" and focus.region != "Dialog":
            actions += self._stock.regions["Dialog"][:2]
        for place, action in enumerate(actions, 1):
            caption = random.choice([action.captions[0], *action.captions])
            caption += random.choices(["", "...", f" {random.choice(OBJECTS)}"], [14, 4, len(caption) < 10])[
                0
            ]
            self._add(mistaken(action.tag, random), x + 8, y + LINE * place, caption, region, action)

    def _other_controls(self, x: int, y: int) -> None:
        names = [name for name in self._stock.regions if name not in ("Toolbar", "Menu bar")]
        self._controls(self._random.choice(self._stock.regions[self._random.choice(names)]), x, y, front=0.4)

    def _table(self, x: int, y: int) -> None:
        random, buttons = self._random, self._random.sample(ROW_BUTTONS, 2)
        names = values(random.choice(["person", "city", "product"]))
        for place, name in enumerate(random.sample(names, random.randrange(3, 7))):
            top = y + (LINE + 6) * place
            row = self._region("row", Box(x, top, x + 400, top + LINE))
            self._add("td", x, top, name, row)
            self._add("td", x + 140, top, str(1001 + 3 * place), row)
            for offset, caption in zip((220, 310), buttons, strict=True):
                self._add("button", x + offset, top, caption, row)

    def _prose(self, x: int, y: int) -> None:
        region = self._region("panel", Box(x, y, x + 400, y + 12 * LINE))
        lines = self._random.sample(self._stock.prose, self._random.randrange(3, 12))
        for place, line in enumerate(map(self._unreadable, lines) if self._random.random() < 0.3 else lines):
            self._add(self._random.choice(["text", "text", "a"]), x, y + LINE * place, line, region)

    def _unreadable(self, line: str) -> str:
        """In a script that the embedder doesn't know, or as OCR reads a photograph."""
        if self._random.random() < 0.3:
            return "".join(self._random.sample(line, 5))
        return "".join(chr(self._random.randrange(0x4E00, 0x9000)) for _ in line[::4])

    def _tabs(self, x: int, y: int) -> None:
        region = self._region("toolbar", Box(x, y, x + 400, y + LINE))
        for name in self._random.sample(FILE_NAMES, self._random.randrange(2, 4)):
            self._add("tab", x, y, name, region)
            x = self.elements[-1].box.x2 + self._random.choice([-14, 4])
            self.elements.append(
                Element("icon", Box(x, y + 4, x + 14, y + 18), "", CROSS, source="icon", region=region)
            )
            x += 24

    def _results(self, x: int, y: int) -> None:
        region = self._region("panel", Box(x, y, x + 400, y + 12 * LINE))
        random, prose = self._random, self._stock.prose
        for place in range(4):
            top, title = y + 80 * place, random.choice(prose)[:42]
            headline = Element("text", Box(x, top, x + 9 * len(title), top + LINE), title, region=region)
            self.elements.append(headline)
            self._add("text", x, top + 32, ". ".join(random.sample(prose, 5))[:52], region)

    def _list(self, x: int, y: int) -> None:
        region, tag = self._region("panel", Box(x, y, x + 400, y + 12 * LINE)), mistaken("td", self._random)
        for place, word in enumerate(self._random.sample(self._stock.words, self._random.randrange(3, 12))):
            top = y + LINE * place
            self.elements.append(Element("icon", Box(x, top, x + 20, top + 20), region=region))
            self._add(tag, x + 28, top, word, region)
