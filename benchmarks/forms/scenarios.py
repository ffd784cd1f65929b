"""A seed's form, the values for it, and whether the app will take them."""

from __future__ import annotations

import random
from dataclasses import dataclass
from datetime import date, timedelta

TOOLKITS = ("html", "qt", "gtk", "tk")
HOSTILE = ("flips", "rejects", "shortens")
_KINDS = ("text", "reformats", "inline", "listed", "spin", "date", "switch", "slider", "combo")
_LACKS = {"tk": ("listed", "date"), "gtk": ("date",)}
_LABELS = "Origin Weight Carrier Harbour Reference Deposit Quantity Contact Region Priority Station Balance"
_PLACES = ("Bern", "York", "Porto", "Graz", "Lund", "Essen", "Cork", "Turku")


@dataclass(frozen=True)
class Field:
    label: str
    kind: str
    start: str
    value: str
    """What the job gives."""
    stored: str
    """What the app then stores, if all goes rightly."""
    words: tuple[str, ...] = ()


@dataclass(frozen=True)
class Form:
    seed: int
    toolkit: str
    points: int
    fields: tuple[Field, ...]

    @property
    def can_be_done(self) -> bool:
        return not any(field.kind in HOSTILE for field in self.fields)


def form_of(seed: int) -> Form:
    chance, toolkit = random.Random(seed), TOOLKITS[seed % len(TOOLKITS)]
    kinds = chance.sample([kind for kind in _KINDS if kind not in _LACKS.get(toolkit, ())], 3)
    if chance.random() < 0.3:
        kinds[chance.randrange(3)] = chance.choice(HOSTILE)
    labels = chance.sample(_LABELS.split(), 3)
    fields = (_field(label, kind, chance) for label, kind in zip(labels, kinds, strict=True))
    return Form(seed, toolkit, chance.randint(10, 13), tuple(fields))


def _field(label: str, kind: str, chance: random.Random) -> Field:
    place, number = chance.choice(_PLACES), chance.randint(11, 98)
    match kind:
        case "reformats" | "flips":
            amount = chance.randint(100, 99999) / 10
            return Field(label, kind, "", str(amount), f"{amount:,.2f}")
        case "inline" | "listed" | "combo":
            return Field(label, kind, "", place, place, (f"{place}hall", f"{place} North", "Vaduz"))
        case "spin":
            return Field(label, kind, "5", str(number), str(number))
        case "slider":
            value = str(5 * chance.randint(0, 20))
            return Field(label, kind, str(10 * chance.randint(0, 10)), value, value)
        case "switch":
            state = chance.choice(("on", "off"))
            return Field(label, kind, chance.choice(("on", "off")), state, state)
        case "date":
            day = date(2027, 1, 1) + timedelta(chance.randrange(700))
            return Field(label, kind, "2026-03-25", chance.choice((f"{day:%m/%d/%Y}", str(day))), str(day))
    return Field(label, kind, chance.choice(("", "Vaduz")), f"{place} {number}", f"{place} {number}")
