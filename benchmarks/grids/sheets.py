"""Seeded tables, and the ways in which a grid may show them."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass

FONTS = ("DejaVu Sans", "Liberation Sans", "Liberation Serif", "DejaVu Sans Mono")
NAMES = "Ada Ibarra,Olga Lind,Ian Olsen,Lola Ortiz,Bill Cox,Max Wolf,Zoë Hall,Will Ito,Eli Voss".split(",")  # noqa: SIM905
STATES = ("paid", "open", "late", "On hold", "Invoiced", "billed", "OK", "n/a", "", "")


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    rows: list[list[str]]
    font: str = FONTS[0]
    points: int = 10
    numbered: bool = False
    """Whether row numbers stand at the left."""
    filters: bool = False
    """Whether a row of filter fields stands under the header."""
    ruled: bool = True
    size: tuple[int, int] = (900, 560)
    column_width: int = 125


def _code(chance: random.Random) -> str:
    """One in five is drawn from the characters that look alike, the others from capitals and digits."""
    hard = chance.random() < 0.2
    return "".join(
        chance.choices("0O1Il78" if hard else "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + "0123456789" * 3, k=6)
    )


def _amount(chance: random.Random) -> str:
    value = chance.uniform(-9000, 9000)
    return chance.choice([f"{value:.2f}", f"{value:+,.2f}", f"({abs(value):.2f})", f"{value / 100:.1f}%", ""])


MAKERS: dict[str, Callable[[random.Random], str]] = {
    "Code": _code,
    "Customer": lambda chance: chance.choice(NAMES),
    "Amount": _amount,
    "Qty": lambda chance: chance.choice(["", "0", "1", "-1", "11", str(chance.randint(-99, 1200))]),
    "Due": lambda chance: (
        f"{chance.randint(2019, 2031)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
    ),
    "Status": lambda chance: chance.choice(STATES),
    "Mark": lambda chance: chance.choice(["x", "X", "-", "+", "yes", "no", "", "", "", ""]),
}


def make_sheet(seed: int, length: int = 28) -> Sheet:
    """A table with a unique Item, longer than its window, and at times wider."""
    chance = random.Random(seed)
    columns = chance.sample(list(MAKERS), len(MAKERS))
    first = chance.randint(100, 8000)
    rows = [[f"K-{first + n}", *(MAKERS[name](chance) for name in columns)] for n in range(length)]
    return Sheet(
        ["Item", *columns],
        rows,
        font=chance.choice(FONTS),
        points=chance.choice([10, 11, 12]),
        numbered=chance.random() < 0.5,
        filters=chance.random() < 0.3,
        ruled=chance.random() < 0.7,
        size=(chance.choice([760, 1180, 1180]), chance.randint(380, 480)),
    )
