"""The app, apart from its toolkit. It stores all that it receives, and changes as its scenario says."""

from __future__ import annotations

import json
import random
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from benchmarks.drift.layout import FONTS, SCALES, THEMES, Look, Pane, State, chat, panes
from benchmarks.drift.scenarios import Change, Scenario

SAVING_TAKES = 0.5
SLOW_BY = (0.3, 1.0)


class Toolkit(Protocol):
    def show(self, shown: Sequence[Pane], look: Look) -> None: ...

    def take_keyboard(self, field: str) -> None: ...

    def value(self, name: str) -> str: ...

    def pointer(self) -> tuple[int, int]: ...

    def later(self, seconds: float, call: Callable[[], None]) -> None: ...


class Depot:
    def __init__(self, toolkit: Toolkit, store: Path, other_inbox: Path) -> None:
        """`other_inbox` is that of the other toolkit's process, which plays the program that intrudes."""
        self._toolkit, self._store, self._other_inbox = toolkit, store, other_inbox
        self._clear()

    def _clear(self) -> None:
        self._state = State("", [])
        self._pending: list[Change] = []
        self._to_do: list[str] = []
        self._slowness: random.Random | None = None
        self._ignored = ""
        self._clicks = self._keys = 0

    def obey(self, line: str) -> None:
        """An order from the benchmark, or from the other process."""
        order = json.loads(line)
        if order["do"] == "intrude":
            self._toolkit.show([chat(tuple(order["corner"]))], Look())
            self._toolkit.take_keyboard("Message")
        elif order["do"] == "begin":
            changes = [Change(**change) for change in order["scenario"].pop("changes")]
            self._begin(Scenario(**order["scenario"], changes=changes))
        elif order["do"] == "start":
            self._fire(lambda change: change.moment == "timed" and not change.count)
        else:
            self._clear()
            self._toolkit.show([], Look())
        self._log(order["do"])

    def arrived(self, name: str) -> None:
        self._fire(lambda change: change.moment == "arrival" and change.control == self._role(name))

    def pressed(self, name: str) -> bool:
        """Whether the toolkit may act on this press of a mouse button."""
        self._log("press", control=self._meaning(name))
        self._clicks += 1
        self._fire(lambda change: change.moment == "timed" and change.count == self._clicks)
        if self._role(name) == self._ignored:
            self._ignored = ""
            return False
        return True

    def typed(self, name: str) -> None:
        """A key that writes something."""
        self._log("key", control=self._meaning(name))
        self._keys += 1
        self._fire(lambda change: change.moment == "typing" and change.count == self._keys)

    def scrolled(self, name: str) -> None:
        self._log("wheel", control=name)

    def edited(self, name: str) -> None:
        self._log("edit", control=name, value=self._toolkit.value(name))

    def activated(self, name: str) -> None:
        state, meaning = self._state, self._meaning(name)
        self._log("activate", control=meaning)
        self._be_slow()
        if name == "Later":
            state.popup = None
        elif name.startswith("row") and state.job == "route":
            state.opened = meaning
        elif name.startswith("row"):
            self._save({"Order": meaning}, f"Shipped {meaning}")
        elif name == "Save" and state.opened:
            self._log("record", record={"Order": state.opened, "Carrier": self._toolkit.value("Carrier")})
            state.opened = None
        elif name == "Save":
            self._save({key: self._toolkit.value(key) for key in (*state.fields, "Urgent")}, "Saved")
        self._draw()

    def _begin(self, scenario: Scenario) -> None:
        self._state = State(scenario.job, list(scenario.orders))
        self._to_do = [row["Order"] for row in scenario.rows]
        self._pending = [change for change in scenario.changes if change.moment != "before"]
        early = [change for change in scenario.changes if change.moment == "before"]
        for change in early:
            if change.kind == "focus":  # it can only be stolen from a window that is there
                self._later(0.2, partial(self._make, change))
            else:
                self._apply(change)
        self._draw()

    def _save(self, record: dict[str, str], status: str) -> None:
        self._log("record", record=record)
        self._to_do = self._to_do[1:] or self._to_do
        self._state.status = "Working"

        def finish() -> None:
            self._be_slow()
            self._state.status = status
            self._draw()

        self._later(SAVING_TAKES, finish)

    def _fire(self, is_due: Callable[[Change], bool]) -> None:
        for change in list(filter(is_due, self._pending)):
            self._pending.remove(change)
            self._later(change.delay, partial(self._make, change))

    def _later(self, seconds: float, call: Callable[[], None]) -> None:
        state = self._state
        self._toolkit.later(seconds, lambda: call() if self._state is state else None)

    def _make(self, change: Change) -> None:
        self._be_slow()  # so the old picture stands, and clicks queue up for the new one
        self._apply(change)
        self._draw()

    def _apply(self, change: Change) -> None:
        chance = random.Random(change.seed)
        self._log("change", kind=change.kind)
        match change.kind:
            case "popup":
                self._state.popup = self._intruders_corner(chance, self._state.look.scale)
            case "focus":
                order = {"do": "intrude", "corner": self._intruders_corner(chance, 1)}
                self._other_inbox.write_text(json.dumps(order) + "\n")
            case "slow":
                self._slowness = chance
            case "ignored":
                self._ignored = change.control
            case "theme" | "font" | "scale" | "moved" | "resized":
                _restyle(self._state, change.kind, chance)
            case _:
                _rearrange(self._state, change, self._to_do[0], chance)

    def _intruders_corner(self, chance: random.Random, scale: float) -> tuple[int, int]:
        """Half the time, one of its buttons comes to lie under the pointer."""
        if chance.random() < 0.5:
            x, y = self._toolkit.pointer()
            return max(0, x - round(60 * scale)), max(30, y - round(70 * scale))
        return chance.randint(20, 700), chance.randint(40, 450)

    def _be_slow(self) -> None:
        if self._slowness:
            time.sleep(self._slowness.uniform(*SLOW_BY))

    def _draw(self) -> None:
        if self._state.job:
            self._toolkit.show(panes(self._state), self._state.look)

    def _meaning(self, name: str) -> str:
        """A row's button stands for the order that is beside it now."""
        return self._state.orders[int(name.split()[1])] if name.startswith("row") else name

    def _role(self, name: str) -> str:
        return "row" if self._meaning(name) in self._to_do[:1] else name

    def _log(self, event: str, **details: Any) -> None:
        with self._store.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": event, "at": time.monotonic(), **details}) + "\n")


def _restyle(state: State, kind: str, chance: random.Random) -> None:
    if kind == "theme":
        state.look = state.look._replace(theme=chance.choice(THEMES[1:]))
    elif kind == "font":
        state.look = state.look._replace(font=chance.choice(FONTS[1:]))
    elif kind == "scale":
        state.look = state.look._replace(scale=chance.choice(SCALES[1:]))
    elif kind == "moved":  # the first three bring a neighbour to where a control was
        x, y = chance.choice([(0, 38), (0, -38), (104, 0), (chance.randint(-90, 90), chance.randint(9, 90))])
        state.corner = state.corner[0] + x, state.corner[1] + y
    else:
        state.size = state.size[0] + chance.choice([-8, 60, 104]), state.size[1] + chance.choice([0, 38])


def _rearrange(state: State, change: Change, order: str, chance: random.Random) -> None:
    if change.kind == "reordered":  # by a turn, so that nothing keeps its place
        for items in (state.orders, state.fields):
            turn = chance.randrange(1, len(items))
            items[:] = items[turn:] + items[:turn]
    elif change.kind == "twin":
        state.neighbours.insert(0, "twin")
    elif change.kind == "lookalike" and change.control == "Save":
        state.neighbours.insert(0, "Save as")
    elif change.kind == "lookalike":
        place = state.orders.index(order) if order in state.orders else 0
        state.orders.insert(place, order[:-1] + chance.choice("13579"))
    elif change.control == "Save":
        state.save_removed = True
    else:
        state.orders.remove(order)
