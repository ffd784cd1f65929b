"""Random window contents, described apart from any toolkit. Standard library only, for GTK's interpreter."""

from __future__ import annotations

import string
from dataclasses import dataclass, field
from random import Random

_VOCABULARY = """
account add address advanced align all amount apply archive automatic back balance bold border browse cancel
category change city clear close code colour column comment company confirm connect continue copy country
create currency customer cut date default delete description details device disable display done download
due edit email empty enable end export field file filter find first folder font format from general go group
height help hide history home id if image import in insert invoice is item jump key language last layout left
level line list load lock margin message mode more move name network new next no none notes number of off on
only open options or order page password paste payment phone post preview previous price print properties
quantity query quit record redo reference refresh remove rename replace report reset right row run save search
select send server settings show sign size sort start status stop street style submit supplier system table
tax text the time title to tools total type undo up update use user value view warning when width will window
with yes your zoom Größe Übersicht Straße Zoë déjà élément año Łódź São crème Müller
"""
WORDS = _VOCABULARY.split()
KEYS = [
    *"0123456789" * 2,
    *"+-*/=.,%()±×÷−√<>^!?" * 2,
    *"π∑∞≠≤≥°'~|&#@:;[]{}_²←→€$",
    *string.ascii_uppercase,
    "00",
    "+/-",
    "1/x",
    "<-",
    "...",
]


@dataclass
class Widget:
    kind: str
    """label, link, button, icon_button, input, password, spin, select, checkbox, radio, switch or slider."""
    text: str = ""
    width: int = 0
    """In characters; 0 is the natural width."""
    disabled: bool = False
    checked: bool = False
    hint: bool = False


@dataclass
class Block:
    kind: str
    """form, row, keypad, toolbar, tabs, table, textarea or prose."""
    widgets: list[list[Widget]] = field(default_factory=list)
    texts: list[list[str]] = field(default_factory=list)


@dataclass
class Scene:
    menubar: list[str]
    blocks: list[Block]
    menu: list[tuple[Widget, str]]
    """A pop-up menu's items and their shortcuts."""


def word(rng: Random) -> str:
    if rng.random() < 0.15:
        return "".join(rng.choices(string.ascii_lowercase, k=rng.randint(2, 9)))
    return rng.choice(WORDS)


def phrase(rng: Random, most: int = 3) -> str:
    text = " ".join(word(rng) for _ in range(rng.randint(1, rng.randint(1, most))))
    return rng.choices([text.capitalize(), text.title(), text.upper(), text], [12, 5, 1, 1])[0]


def value(rng: Random) -> str:
    number = rng.randint(0, 10 ** rng.randint(1, 6))
    return rng.choice(
        [
            str(number),
            str(rng.randint(0, 12)),
            f"{number / 100:,.2f}",
            f"{word(rng)[:3].upper()}-{number:05}",
            f"20{rng.randint(10, 39)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            rng.choice([f"{word(rng)}@{word(rng)}.org", f"/{word(rng)}/{word(rng)}_{number}.txt"]),
            rng.choice([f'"{phrase(rng)}", {word(rng)}', f"{number % 100} %", f"€ {number}"]),
            f"{phrase(rng, 2)} {number}",
            phrase(rng),
            phrase(rng),
        ]
    )


def sentence(rng: Random) -> str:
    parts = [
        value(rng) if rng.random() < 0.08 else word(rng) + rng.choice([""] * 12 + [",", ".", ":", " =", "()"])
        for _ in range(rng.randint(2, 9))
    ]
    return " ".join(parts).capitalize() + rng.choice(["", ".", "?"])


def _caption(rng: Random) -> str:
    return rng.choices(["OK", phrase(rng, 1), phrase(rng), phrase(rng, 2) + "..."], [1, 6, 3, 1])[0]


def _widget(rng: Random, kind: str) -> Widget:
    made = Widget(kind, phrase(rng, 4), disabled=kind not in ("label", "link") and rng.random() < 0.2)
    if kind in ("input", "password"):
        made.width = rng.choice([5, 8, 12, 16, 20, 24, 30, 40])
        made.text = rng.choices(["", value(rng), sentence(rng)], [4 if kind == "input" else 0, 6, 1])[0]
        made.hint = kind == "input" and bool(made.text) and not made.disabled and rng.random() < 0.15
        made.text = made.text[: rng.randint(3, 14)] if kind == "password" else made.text
    elif kind == "spin":
        made.text, made.width = str(rng.randint(0, 999)), rng.choice([rng.randint(4, 10)] * 3 + [16, 24])
    elif kind == "select":
        made.text, made.width = value(rng)[:18] if rng.random() < 0.75 else "", rng.choice([0, 0, 20, 28])
    elif kind == "button":
        made.text, made.width = _caption(rng), rng.choice([0, 0, 0, 10, 12, 22])
    made.checked = rng.random() < (0.5 if kind in ("checkbox", "radio", "switch") else 0.15)
    return made


def _form(rng: Random) -> Block:
    kinds = ["input", "password", "spin", "select", "checkbox", "switch", "slider", "label"]
    colon, above = rng.choice(["", ":"]), rng.random() < 0.25
    rows = []
    for kind in rng.choices(kinds, [10, 2, 4, 4, 2, 2.5, 3, 1], k=rng.randint(2, 5)):
        control = _widget(rng, kind)
        label = Widget("label", phrase(rng) + colon, disabled=control.disabled and rng.random() < 0.6)
        extra = [_widget(rng, rng.choice(["button", "icon_button", "label"]))] if rng.random() < 0.2 else []
        rows += [[label], [control]] if above else [[label, control, *extra]]
    return Block("form", rows)


def _table(rng: Random) -> Block:
    columns, rows = rng.randint(1, 5), rng.randint(2, 7)
    seeds = [rng.random() for _ in range(columns)]

    def cell(column: int) -> str:
        shape = value(Random(seeds[column])) if seeds[column] < 0.6 else value(rng)
        return "".join(rng.choice(string.digits) if c.isdigit() else c for c in shape)[:18].strip()

    header = [phrase(rng, 2)[:14].strip() for _ in range(columns)]
    return Block("table", texts=[header] + [[cell(c) for c in range(columns)] for _ in range(rows)])


def _keypad(rng: Random) -> Block:
    def key() -> Widget:
        name = word(rng)[: rng.randint(2, 3)]
        text = rng.choices([rng.choice(KEYS), name, name.upper()], [7, 1.5, 1.5])[0]
        return Widget("button", text, 3, disabled=rng.random() < 0.05)

    columns = rng.randint(3, 8)
    return Block("keypad", [[key() for _ in range(columns)] for _ in range(rng.randint(1, 4))])


def _toolbar(rng: Random) -> Block:
    """Whole groups are disabled, as they are before a document is opened."""
    tools, off = [_widget(rng, "icon_button") for _ in range(rng.randint(3, 16))], rng.random() < 0.3
    for tool in tools:
        tool.disabled = off = off != (rng.random() < (0.4 if off else 0.25))
    return Block("toolbar", [tools])


def _widget_rows(rng: Random, kind: str) -> list[list[Widget]]:
    if kind == "toggles":
        toggle, across = rng.choice(["checkbox", "checkbox", "radio"]), rng.choice([1, 1, 2, 3])
        return [[_widget(rng, toggle) for _ in range(across)] for _ in range(rng.randint(1, 4))]
    if kind == "records":
        name, actions = phrase(rng, 1), [_widget(rng, "button") for _ in range(rng.randint(1, 2))]
        return [
            [Widget("label", f"{name} {rng.randint(1, 9999)}"), *actions] for _ in range(rng.randint(2, 4))
        ]
    mixed = ["label", "link", "button", "icon_button", "input", "select", "checkbox", "radio", "spin"]
    kinds = ["button"] if kind == "buttons" else mixed
    return [[_widget(rng, rng.choice(kinds)) for _ in range(rng.randint(1, 5))]]


def _block(rng: Random, kind: str) -> Block:
    if kind in ("form", "table", "keypad"):
        return {"form": _form, "table": _table, "keypad": _keypad}[kind](rng)
    if kind == "toolbar":
        return _toolbar(rng)
    if kind == "tabs":
        return Block(kind, texts=[[phrase(rng, 2) for _ in range(rng.randint(2, 6))]])
    if kind in ("textarea", "prose"):
        lines = rng.choice([0, 0, 1, 2, 3, 5]) if kind == "textarea" else rng.randint(1, 3)
        return Block(kind, texts=[[sentence(rng) for _ in range(lines)]])
    return Block("form" if kind in ("toggles", "records") else "row", _widget_rows(rng, kind))


def random_scene(rng: Random) -> Scene:
    odds = {"form": 5, "toggles": 3, "records": 1.2, "buttons": 3, "mixed": 3, "keypad": 1.3}
    odds |= {"toolbar": 2.5, "tabs": 1.5, "table": 2, "textarea": 2, "prose": 1.7}
    kinds = rng.choices(list(odds), list(odds.values()), k=rng.randint(4, 7))
    if rng.random() < 0.12:
        kinds = ["textarea"]
    menubar = (
        [phrase(rng, 1) for _ in range(rng.choice([1, 2, rng.randint(2, 9)]))] if rng.random() < 0.6 else []
    )
    if rng.random() < 0.4:
        kinds.insert(0, "toolbar")
    menu = []
    for _ in range(rng.randint(3, 11) if rng.random() < 0.4 else 0):
        item = _widget(rng, rng.choices(["button", "checkbox", "radio", "select"], [7, 1.3, 0.7, 1])[0])
        item.text = phrase(rng) + rng.choice(["", "", "..."])
        keys = rng.choice(["Ctrl+", "Ctrl+", "Shift+Ctrl+", "Alt+"]) + rng.choice(string.ascii_uppercase)
        menu.append((item, keys if item.kind != "select" and rng.random() < 0.45 else ""))
    return Scene(menubar, [_block(rng, kind) for kind in kinds], menu)
