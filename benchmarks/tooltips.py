"""Finds each toolbar icon of real apps by its tooltip's words, twice: python -m benchmarks.tooltips [APP...]

The truth comes from each app's accessibility tree, which Deskhand itself is told not to read.
"""

from __future__ import annotations

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.desktop import pixels_only_desktop, run_deskhand
from deskhand.desktop import x11
from deskhand.ipc.client import Client
from deskhand_parsers.geometry import Box

APPS = ("geany", "featherpad", "pluma")
PARKED = (1270, 790)


def toolbar_icons(node: Any, in_toolbar: bool = False, inherited: str = "") -> Iterator[tuple[str, Box]]:
    for child in node.children():
        bounds = child.bounds
        if in_toolbar and child.role.endswith("button") and child.enabled and child.visible and bounds:
            words = child.description or inherited or child.name
            if words and 0 < bounds.width < 2 * bounds.height and bounds.x >= 0:
                yield words, Box(bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height)
        elif child.role not in ("menu_bar", "menu"):
            tooltip = (child.description or inherited) if in_toolbar else ""
            yield from toolbar_icons(child, in_toolbar or child.role == "toolbar", tooltip)


def propose(words: str, root: Any) -> tuple[list[Box], bool]:
    """What Deskhand offers for the words, and whether it moved the pointer to find out. Confirms nothing."""
    asker, watcher = Client.find(), Client.find()
    assert asker and watcher
    with asker, watcher:
        task = threading.Thread(
            target=lambda: asker.ask("do", words=f"click {json.dumps(words, ensure_ascii=False)}")
        )
        task.start()
        boxes, hovered = [], False
        while task.is_alive():
            pointer = root.query_pointer()
            hovered |= (pointer.root_x, pointer.root_y) != PARKED
            if proposal := watcher.ask("status")["proposal"]:
                boxes = [] if proposal["note"] else [Box(*choice["box"]) for choice in proposal["choices"]]
                watcher.ask("cancel")
            time.sleep(0.03)
    return boxes, hovered


def measure(app: str) -> dict[str, Any]:
    with pixels_only_desktop() as (desktop, folder):
        desktop.adopt()
        import xa11y

        (folder / "note.txt").write_text("A note\n")
        own = {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder), "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
        process = desktop.launch([app, str(folder / "note.txt")], env=desktop.env | own)
        maximise = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "note.txt"]
        subprocess.run([*maximise, "windowmove", "0", "0", "windowsize", "1240", "740"], check=True)
        display = x11.connect()
        root = display.screen().root
        root.warp_pointer(*PARKED)
        display.sync()
        run_deskhand(desktop, "start").check_returncode()
        icons = dict(toolbar_icons(xa11y.App.by_pid(process.pid, timeout=20)))
        figures: dict[str, Any] = {"app": app, "icons": len(icons)}
        for turn in ("first", "second"):
            answers = {words: propose(words, root) for words in icons}
            missed = [
                w
                for w, (boxes, _) in answers.items()
                if len(boxes) != 1 or not icons[w].holds(boxes[0].centre)
            ]
            hovers = sum(hovered for words, (_, hovered) in answers.items() if words not in missed)
            figures[turn] = {"found": len(icons) - len(missed), "of_those_hovered": hovers, "missed": missed}
        figures["learnt"] = [
            json.loads(line)["name"] for line in run_deskhand(desktop, "learnt", "--json").stdout.splitlines()
        ]
        run_deskhand(desktop, "stop")
        return figures


if __name__ == "__main__":
    from concurrent.futures import ProcessPoolExecutor

    # xa11y keeps its first connection to a bus, so each app needs a new process.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for figures in pool.map(measure, sys.argv[1:] or APPS):
            print(json.dumps(figures), flush=True)
