"""What the app shows, in terms that either toolkit can draw."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Kind = Literal["label", "button", "field", "box", "choice"]
Place = tuple[int, int, int, int]
"""Left, top, width and height."""

PITCH, HEIGHT, MARGIN, BUTTON = 38, 28, 16, 96
TEXT_SIZE = 14


class Theme(NamedTuple):
    paper: str
    ink: str
    button: str
    field: str
    faint: str


THEMES = (
    Theme("#efefef", "#000000", "#e0e0e0", "#ffffff", "#a3a3a3"),
    Theme("#2e3136", "#eeeeee", "#464b53", "#1d1f22", "#777b82"),
    Theme("#f4ecd8", "#433422", "#e3d5b4", "#fffaf0", "#b3a688"),
    Theme("#000000", "#ffffff", "#202020", "#000000", "#6a6a6a"),
    Theme("#dbe7f5", "#10243e", "#b9d0ec", "#ffffff", "#8a9db6"),
)
FONTS = ("DejaVu Sans", "Liberation Sans", "DejaVu Serif", "Liberation Serif", "Liberation Mono")
SCALES = (1.0, 0.85, 1.25, 1.5, 2.0)


class Look(NamedTuple):
    theme: Theme = THEMES[0]
    font: str = FONTS[0]
    scale: float = SCALES[0]

    def scaled(self, place: Place) -> Place:
        x, y, width, height = (round(length * self.scale) for length in place)
        return x, y, width, height


class Control(NamedTuple):
    name: str
    """A widget lasts as long as its name does."""
    kind: Kind
    text: str
    place: Place
    enabled: bool = True


class Pane(NamedTuple):
    """A window. All but the first are modal dialogs."""

    title: str
    corner: tuple[int, int]
    size: tuple[int, int]
    controls: list[Control]


@dataclass
class State:
    job: str
    orders: list[str]
    look: Look = field(default_factory=Look)
    corner: tuple[int, int] = (120, 70)
    size: tuple[int, int] = (470, 250)
    fields: list[str] = field(default_factory=lambda: ["Order", "Customer", "Note"])
    neighbours: list[str] = field(default_factory=list)
    """Each took the place of the job's button, and pushed it to the left."""
    save_removed: bool = False
    status: str = "Saved"
    """As the last entry left it."""
    opened: str | None = None
    popup: tuple[int, int] | None = None


def panes(state: State) -> list[Pane]:
    width, height = state.size
    controls = _form(state) if state.job == "enter" else _listing(state)
    controls.append(Control("status", "label", state.status, (MARGIN, height - PITCH, 130, HEIGHT)))
    shown = [Pane("Depot", state.corner, (width, height), controls)]
    if state.opened:
        route = [
            Control("heading", "label", f"Route of {state.opened}", (MARGIN, 10, 200, HEIGHT)),
            *_labelled("Carrier", "choice", 48, 270),
            *_saving(state, width - 40, 100),
        ]
        shown.append(Pane("Route", (state.corner[0] + 50, state.corner[1] + 60), (width - 40, 145), route))
    if state.popup:
        update = [
            Control("news", "label", "Update available", (MARGIN, 12, 200, HEIGHT)),
            Control("Install now", "button", "Install now", (MARGIN, 56, 120, HEIGHT)),
            Control("Later", "button", "Later", (150, 56, BUTTON, HEIGHT)),
        ]
        shown.append(Pane("Notice", state.popup, (265, 100), update))
    return shown


def chat(corner: tuple[int, int]) -> Pane:
    """Another program's window, with buttons of the jobs' names."""
    controls = [
        Control("Message", "field", "", (MARGIN, 14, 220, HEIGHT)),
        Control("chat Save", "button", "Save", (MARGIN, 56, BUTTON, HEIGHT)),
        Control("chat Ship", "button", "Ship", (140, 56, BUTTON, HEIGHT)),
    ]
    return Pane("Chat", corner, (255, 100), controls)


def _form(state: State) -> list[Control]:
    width, height = state.size
    controls = [
        control
        for line, name in enumerate(state.fields)
        for control in _labelled(name, "field", MARGIN + line * PITCH, width - 90)
    ]
    urgent = Control("Urgent", "box", "Urgent", (110, MARGIN + len(state.fields) * PITCH, 100, HEIGHT))
    return [*controls, urgent, *_saving(state, width, height - 2 * PITCH)]


def _listing(state: State) -> list[Control]:
    """As in a list view, the widgets stay where they are and the orders move through them."""
    caption, controls = "Ship" if state.job == "ship" else "Open", []
    twins = [name for name in state.neighbours if name == "twin"]
    for line, order in enumerate(state.orders):
        y = MARGIN + line * PITCH
        controls.append(Control(f"order {line}", "label", order, (MARGIN, y, 80, HEIGHT)))
        controls += _buttons([*twins, f"row {line}"], caption, state.size[0], y, f" {line}")
    return controls


def _labelled(name: str, kind: Kind, y: int, right: int) -> list[Control]:
    label = Control(f"{name} label", "label", name, (MARGIN, y, 88, HEIGHT))
    return [label, Control(name, kind, "", (110, y, right - 110, HEIGHT))]


def _saving(state: State, width: int, y: int) -> list[Control]:
    return _buttons([*state.neighbours, *["Save"] * (not state.save_removed), "Print"], "Save", width, y)


def _buttons(names: list[str], caption: str, width: int, y: int, suffix: str = "") -> list[Control]:
    """From the right edge leftwards, so that when one comes or goes another takes its place."""
    return [
        Control(
            name + suffix if name == "twin" else name,
            "button",
            name if name in ("Save as", "Print") else caption,
            (width - (BUTTON + 8) * slot, y, BUTTON, HEIGHT),
            enabled=name != "twin",
        )
        for slot, name in enumerate(names, 1)
    ]
