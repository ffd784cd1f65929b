"""The walk of a Linux app's tree, on a bus in memory."""

from dataclasses import dataclass, field

from deskhand_parsers.geometry import Box
from deskhand_parsers.tree import bus, controls

PANEL, BAR, MENU, ITEM, BUTTON, TEXT, PASSWORD, COMBO, TABLE, CELL = 39, 34, 33, 35, 43, 61, 40, 11, 55, 56
SHOWN = bus.SHOWING | bus.ENABLED


@dataclass
class Thing:
    role: int
    name: str = ""
    children: list = field(default_factory=list)
    state: int = SHOWN
    text: str | None = None
    x: int = 0


class App(bus.App):
    def __init__(self, *children):
        self.things, self.asked = {"/window": Thing(PANEL, children=[*children])}, []

    def call_each(self, member, signature, asked):
        return [self.answer(member, self.things[path]) for path, *_ in asked]

    def get(self, paths, member):
        return [self.answer(member, self.things[path]) for path in paths]

    def answer(self, member, thing):
        self.asked.append((member, thing.name))
        self.things |= {f"/{id(child)}": child for child in thing.children}
        return {
            "Accessible.GetChildren": [("", f"/{id(child)}") for child in thing.children],
            "Accessible.GetState": [thing.state, 0],
            "Accessible.GetRole": thing.role,
            "Accessible.Name": thing.name,
            "Component.GetExtents": (thing.x, 0, 9, 9),
            "Text.GetText": thing.text,
        }.get(member)

    def rows(self, menus=None):
        nodes = controls.nodes_of(self, controls.walk(self, [("/window", "Pad")], menus))
        return {node.name: node.reported(7) for node in nodes}


def test_closed_menus_hidden_panes_and_cells_are_not_walked():
    edit = Thing(MENU, "Edit", [Thing(ITEM, "Undo")], SHOWN | bus.SELECTED)
    bar = Thing(BAR, children=[Thing(MENU, "File", [Thing(ITEM, "Quit")]), edit])
    hidden = Thing(PANEL, children=[Thing(BUTTON, "Apply")], state=bus.VISIBLE)
    assert set(App(bar, hidden, Thing(TABLE, "Sheet", [Thing(CELL, "A1")])).rows()) == {
        *("File", "Edit", "Undo", "Sheet")
    }


def test_a_walk_for_menus_ends_with_the_open_one():
    deep = Thing(BUTTON, "7")
    for _ in range(4):
        deep = Thing(PANEL, children=[deep])
    edit = Thing(MENU, "Edit", [Thing(ITEM, "Undo", x=100)], SHOWN | bus.SELECTED)
    app = App(deep, Thing(BAR, children=[edit]))
    assert set(app.rows(Box(100, 0, 200, 50))) == {"Edit", "Undo"}
    assert "7" in app.rows(Box(900, 0, 999, 50))


def test_a_password_is_never_asked_for():
    app = App(Thing(PASSWORD, "PIN", text="hunter2"))
    assert (app.rows()["PIN"]["state"], app.rows()["PIN"]["value"]) == (["password"], None)
    assert ("Text.GetText", "PIN") not in app.asked


def test_a_field_tells_its_text_and_a_combo_box_that_of_its_field():
    typable = SHOWN | bus.EDITABLE
    font = Thing(COMBO, "Font", [Thing(PANEL, children=[Thing(TEXT, "inner", state=typable, text="Lato")])])
    notes = Thing(TEXT, "Notes", state=typable | bus.MULTI_LINE, text="")
    rows = App(font, notes, Thing(COMBO, "Paper")).rows()
    told = {name: (row["tag"], row["value"]) for name, row in rows.items()}
    assert told == {"Font": ("select", "Lato"), "Notes": ("textarea", ""), "Paper": ("select", None)}
