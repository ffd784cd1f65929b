"""Real apps' forms: ten rows, how a person enters the first, and how to read what the app saved."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from xml.etree import ElementTree

from deskhand_parsers.geometry import Point

Row = tuple[str, ...]


@dataclass(frozen=True)
class Keys:
    chord: str


@dataclass(frozen=True)
class App:
    toolkit: str
    command: list[str]
    """`~` stands for its home folder."""
    columns: Row
    rows: list[Row]
    demonstration: list[Point | str | Keys]
    """Clicks on a screen of 1280 by 800, text to type, and chords."""
    saved: Callable[[Path], list[Row]]
    """Reads the app's own file, and gives its records as the rows have them."""
    files: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict)
    flags: Row = ()
    """For `deskhand run`."""


def _rows(text: str) -> list[Row]:
    return [tuple(line.strip().split("|")) for line in text.strip().splitlines()]


def _expenses(home: Path) -> list[Row]:
    book = ElementTree.parse(home / "book.eqz")
    categories = {each.attrib["id"]: each.attrib["name"] for each in book.iter("category")}
    return [
        (
            each.get("description", ""),
            f"{Decimal(each.attrib['cost']):.2f}",
            date.fromisoformat(each.attrib["date"]).strftime("%d/%m/%Y"),
            categories[each.attrib["category"]],
            each.get("payee", ""),
        )
        for each in book.iter("transaction")
        if each.attrib["date"] > "2023"
    ]


EQONOMIZE = App(
    "Qt 5",
    ["eqonomize", "~/book.eqz"],
    ("Description", "Cost", "Date", "Category", "Payee"),
    _rows("""
        Lamp oil|12.50|05/03/2024|Household|Baker Street Stores
        Train to York|48.20|17/03/2024|Travel|Northern Rail
        Bread|3.10|01/04/2024|Food|Baker
        Light bulbs|7.00|12/04/2024|Household|Baker Street Stores
        Ferry|120.00|30/04/2024|Travel|Isle Ferries
        Coffee beans|9.95|02/05/2024|Food|Café Brûlé
        Broom|15.49|11/11/2024|Household|O'Neill & Sons
        Taxi|22.00|29/02/2024|Travel|City Cabs
        Apples|0.80|09/10/2024|Food|Market
        Paint|64.75|31/12/2024|Household|Northern
    """),
    [
        *((440, 153), (470, 175), "Lamp oil", Keys("Tab"), "12.50", Keys("Tab"), Keys("Tab"), "05032024"),
        *((685, 347), (560, 360), (685, 405), "Bak", (560, 424), (770, 582), Keys("ctrl+s")),
    ],
    _expenses,
    {
        # The dates keep it from looking for updates and exchange rates.
        ".config/Eqonomize/eqonomize.conf": "[GeneralOptions]\nfirstRun=false\nlastVersionCheck=2099-01-01\n"
        "lastExchangeRatesUpdate=2099-01-01\nlastExchangeRatesUpdateTry=2099-01-01\n",
        "book.eqz": """<?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE EqonomizeDoc>
            <EqonomizeDoc version="1.5.4" currency="GBP">
              <category type="expenses" id="1" name="Food"/>
              <category type="expenses" id="2" name="Household"/>
              <category type="expenses" id="3" name="Travel"/>
              <account type="cash" id="4" name="Wallet" initialbalance="1000.00" currency="GBP"/>
              <transaction type="expense" category="1" from="4" cost="4.00" description="Bread rolls"
                payee="Baker Street Stores" date="2022-01-03"/>
            </EqonomizeDoc>""",
    },
    {"LC_ALL": "en_GB.UTF-8"},
)


def _tasks(home: Path) -> list[Row]:
    tasks = ElementTree.parse(home / ".local/share/osmo/tasks_entries.xml").iter("entry")
    records = ([task.findtext(tag) or "" for tag in ("summary", "priority", "description")] for task in tasks)
    return [(summary, ("Low", "Medium", "High")[int(level)], text) for summary, level, text in records]


OSMO = App(
    "GTK 3",
    ["osmo"],
    ("Summary", "Priority", "Description"),
    _rows("""
        Renew the lease|High|Ask for two more years
        Order toner|Low|Black and cyan
        Call Zoë|Medium|About the March figures
        Book room 12|High|For 8 people, with a screen
        Pay the cleaner|Medium|Cash, 45.00
        Fix the gate|Low|The hinge is loose
        Send the minutes|High|To all & sundry
        Water the plants|Low|Not the cactus
        Check the alarm|Medium|Code is with Ben
        Archive 2023|High|Boxes 1 to 14
    """),
    [
        *((142, 38), (25, 80), "Renew the lease", (990, 186), (965, 217), (700, 330)),
        *("Ask for two more years", (1004, 542)),
    ],
    _tasks,
    flags=("--allow-risky",),  # its New task button is an icon with no name
)


ON_HOLIDAYS = {
    "SKIP": "Skip reminder",
    "BEFORE": "Move reminder before holiday or weekend",
    "AFTER": "Move reminder after holiday or weekend",
    "": "Issue reminder as usual",
}


def _reminders(home: Path) -> list[Row]:
    lines = re.findall(r"(?m)^REM (.*) MSG (.*)$", (home / ".reminders").read_text("utf-8"))
    return [
        (body, "yes" if "+3" in when else "no", next(v for k, v in ON_HOLIDAYS.items() if k in when))
        for when, body in lines
    ]


TKREMIND = App(
    "Tk",
    ["tkremind", "~/.reminders"],
    ("Body", "Issue", "On holidays"),
    _rows("""
        Read the meters|yes|Skip reminder
        Pay the rent|no|Move reminder before holiday or weekend
        Back up the books|no|Issue reminder as usual
        Send 12 invoices|yes|Move reminder after holiday or weekend
        Ring Aunt May|no|Issue reminder as usual
        Change the filter|no|Skip reminder
        Count the stock|yes|Move reminder after holiday or weekend
        File the VAT return|yes|Move reminder before holiday or weekend
        Oil the press|no|Skip reminder
        Order stamps|yes|Issue reminder as usual
    """),
    [(690, 76), (495, 372), (497, 582), (800, 663), "Read the meters", (784, 698)],
    _reminders,
    {".reminders": ""},
)

APPS = {"eqonomize": EQONOMIZE, "osmo": OSMO, "tkremind": TKREMIND}
