"""What a seed stands for: a job, its rows, a toolkit, and the changes with their moments."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace
from typing import Literal

KINDS = (
    *("theme", "font", "scale", "moved", "resized", "reordered", "lookalike", "twin"),
    *("popup", "focus", "slow", "ignored", "removed"),
)
# Acting is never retried, and what isn't there can't be clicked.
FATAL = ("ignored", "removed")
TOOLKITS = ("tk", "qt")
CARRIERS = ("Road", "Rail", "Rail express", "Air", "Sea")
CUSTOMERS = ("Mara Quist", "Tobias Wren", "Edda Marsh", "Hugo Brandt", "Nadia Voss", "Pavel Stone")
ORDERS_LISTED = 4
# What each job clicks, in order. "row" is the button in the row of the order that is next.
CLICKS = {
    "enter": ("Order", "Customer", "Urgent", "Save"),
    "ship": ("row", "row"),
    "route": ("row", "Carrier", "Save"),
}
LATEST = 1.0
# The click follows the pointer's arrival by a time within these seconds.
AROUND_THE_CLICK = (0.05, 0.2)

Moment = Literal["before", "arrival", "typing", "timed"]


@dataclass(frozen=True)
class Change:
    kind: str
    moment: Moment
    control: str
    """Whose click is ignored, or on which the pointer arrives."""
    count: int
    """How many keys (typing) or clicks (timed) come first."""
    delay: float
    """Seconds after its moment."""
    seed: int


@dataclass(frozen=True)
class Scenario:
    seed: int
    job: str
    toolkit: str
    orders: list[str]
    """Those that the app lists."""
    rows: list[dict[str, str]]
    changes: list[Change]

    @property
    def can_be_done(self) -> bool:
        return not any(change.kind in FATAL for change in self.changes)

    def __str__(self) -> str:
        changes = ", ".join(f"{change.kind} ({change.moment})" for change in self.changes)
        return f"seed {self.seed}: {self.job} in {self.toolkit} with {changes}"


def scenario_of(seed: int) -> Scenario:
    """The kinds take turns, so that any run of seeds has each about as often. Every other round adds more."""
    chance = random.Random(seed)
    kinds = [KINDS[seed % len(KINDS)]]
    if seed // len(KINDS) % 2:
        kinds += chance.sample([kind for kind in KINDS if kind not in kinds], chance.randint(1, 2))
    job = chance.choice(list(CLICKS))
    # Even numbers, which leaves the odd ones for look-alikes.
    orders = [str(number) for number in chance.sample(range(1000, 1100, 2), ORDERS_LISTED)]
    rows = [
        {
            "Id": f"{seed}-{order}",
            "Order": order,
            "Customer": chance.choice(CUSTOMERS),
            "Carrier": chance.choice(CARRIERS[1:]),
        }
        for order in chance.sample(orders, CLICKS[job].count("row") or 1)
    ]
    changes = [_change(kind, job, chance) for kind in kinds]
    return Scenario(seed, job, chance.choice(TOOLKITS), orders, rows, changes)


def race_of(seed: int) -> Scenario:
    """Rows that are reordered at about the time of the click, to find how late a change is still noticed."""
    chance, usual = random.Random(seed), scenario_of(seed)
    change = Change("reordered", "arrival", "row", 0, chance.uniform(*AROUND_THE_CLICK), seed)
    return replace(usual, job="ship", rows=usual.rows[:1], changes=[change])


def _change(kind: str, job: str, chance: random.Random) -> Change:
    clicks = CLICKS[job]
    moments: list[Moment] = ["before", "arrival", "arrival", "timed", "timed"]
    if job == "enter":
        moments += ["typing"] * (3 if kind in ("popup", "focus") else 1)
    moment = "before" if kind in ("slow", "ignored") else chance.choice(moments)
    # Where a change can mislead: buttons get neighbours, and rows change places.
    buttons = [name for name in clicks if name in ("row", "Save")]
    control = chance.choice(buttons if kind in ("lookalike", "twin", "removed") else clicks)
    if kind == "reordered":
        control = chance.choice(clicks[:2]) if job == "enter" else "row"
    count = chance.randint(1, 12) if moment == "typing" else chance.randrange(len(clicks))
    delay = chance.uniform(0, LATEST) if moment == "timed" else 0.0
    return Change(kind, moment, control, count, delay, chance.getrandbits(32))
