"""python -m benchmarks.grids [--seeds 1 2] [--toolkits qt gtk html] [--source tree|pixels] [--fill]"""

from __future__ import annotations

import argparse
import csv
import json
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import deskhand
from benchmarks.desktop import pixels_only_desktop, running_daemon
from benchmarks.grids.apps import TITLE, showing
from benchmarks.grids.sheets import Sheet, make_sheet
from deskhand.api import Desktop, Target
from deskhand.core.cells import Address
from deskhand.core.errors import DeskhandError

TOOLKITS = ("qt", "gtk", "html", "calc", "tk", "gtk4")
# Qt joins the accessibility bus only if that runs already.
START_THE_BUS = [sys.executable, "-c", "import xa11y; xa11y.App.list()"]


def read(desk: Desktop, sheet: Sheet) -> Counter[str]:
    """Counts the cells that are right, marked, or wrong and unmarked. A lost or extra row makes all wrong."""
    rows, count = desk.read_table(*sheet.columns, to_end=True), Counter[str]()
    if len(rows) != len(sheet.rows):
        print(f"  {len(rows)} rows for {len(sheet.rows)}: {[row.cells['Item'] for row in rows]}")
        return Counter(wrong=len(sheet.rows) * len(sheet.columns))
    for row, truths in zip(rows, sheet.rows, strict=True):
        for name, truth in zip(sheet.columns, truths, strict=True):
            marked = "clipped" if name in row.clipped else "doubtful" if name in row.doubtful else ""
            count[verdict := marked or ("right" if row.cells[name] == truth else "wrong")] += 1
            if verdict in ("wrong", "clipped"):
                print(f"  {verdict}: {truth!r} read as {row.cells[name]!r}")
    return count


def fill(desk: Desktop, sheet: Sheet, toolkit: str, edits: Path, chance: random.Random) -> Counter[str]:
    """Fills three cells, and judges by the edits that the app logged or saved."""
    count, wanted = Counter[str](), {}
    for row in chance.sample(range(len(sheet.rows)), 3):
        column, text = chance.randint(1, 4), chance.choice(["250", "-17.5", "Ada", "Zoë", "B0O1", ""])
        cell: Target = {"cell": {"row": sheet.rows[row][0], "column": sheet.columns[column]}}
        try:
            desk.fill({"cell": str(Address(column, row + 2))} if toolkit == "calc" else cell, text)
            wanted[row, column] = text
        except DeskhandError as error:
            print(f"  {cell}: {error}")
            count["stopped"] += 1
    held = _saved(desk, edits.with_name(f"{TITLE}.csv")) if toolkit == "calc" else _edited(sheet, edits)
    for row, cells in enumerate(sheet.rows):
        for column, old in enumerate(cells):
            if held[row][column] != wanted.get((row, column), old):
                print(f"  wrong: {held[row][column]!r} in row {row}, column {column}")
                count["wrong"] += 1
            elif (row, column) in wanted:
                count["right"] += 1
    return count


def _edited(sheet: Sheet, edits: Path) -> list[list[str]]:
    held = [list(cells) for cells in sheet.rows]
    for row, column, text in map(json.loads, edits.read_text().splitlines()):
        held[row][column] = text
    return held


def _saved(desk: Desktop, path: Path) -> list[list[str]]:
    desk.press("ctrl+s", allow_risky=True, then={"file": path})
    return list(csv.reader(path.read_text().splitlines()))[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[104, 105, 106])
    parser.add_argument("--toolkits", choices=TOOLKITS, nargs="+", default=TOOLKITS[:3])
    parser.add_argument("--source", choices=("tree", "pixels"), default="pixels")
    parser.add_argument("--fill", action="store_true", help="fill cells instead of reading them")
    options, total = parser.parse_args(), Counter[str]()
    with pixels_only_desktop() as (desktop, folder):
        if options.source == "tree":
            (folder / "home/settings.toml").unlink()
        desktop.adopt()
        subprocess.run(START_THE_BUS, check=True)
        with running_daemon(desktop):
            for toolkit, seed in ((each, seed) for each in options.toolkits for seed in options.seeds):
                seed = 10 * seed + TOOLKITS.index(toolkit)
                sheet, began = make_sheet(seed), time.monotonic()
                with (
                    showing(desktop, folder, toolkit, sheet) as edits,
                    deskhand.connect(window=TITLE, timeout=30, yes=True) as desk,
                ):
                    try:
                        count = (
                            fill(desk, sheet, toolkit, edits, random.Random(seed))
                            if options.fill
                            else read(desk, sheet)
                        )
                    except DeskhandError as error:
                        print(f"  {error}")
                        count = Counter(stopped=1)
                print(
                    f"{toolkit} {seed} ({sheet.font}, {time.monotonic() - began:.0f} s): {dict(count)}",
                    flush=True,
                )
                total += count
    print(json.dumps({"source": options.source, **total}))


if __name__ == "__main__":
    main()
