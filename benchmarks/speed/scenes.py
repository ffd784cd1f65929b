"""Real apps on a private 1080p desktop, each with something to ask for and a menu to open."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from deskhand.core.errors import DeskhandError
from deskhand.desktop import system
from deskhand.desktop.virtual import VirtualDesktop

SIZE = 1920, 1080
PEOPLE = ("Amara Okafor", "Jonas Weber", "Mei Tanaka", "Lucía Ortega", "Tom Hill", "Priya Nair", "Ivo Kovač")
TOWNS = ("Lisbon", "Leeds", "Graz", "Osaka", "Porto Alegre", "Tartu")
CHORES = ("Ask {} about the delivery to {}", "Send {} the price list for {}", "{} visits the depot in {}")
CHROMIUM = (
    "chromium --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    " --disable-sync --password-store=basic --test-type"
)


@dataclass(frozen=True)
class Ask:
    by_name: str
    by_meaning: str


@dataclass(frozen=True)
class Scene:
    apps: tuple[tuple[str, tuple[int, int, int, int]], ...]
    """Each one's left, top, width and height. The last has the focus."""
    first: Ask
    menu_keys: str
    in_menu: Ask
    small_change: str
    """A key that changes a little of the window itself."""
    later: Ask


SCENES = {
    "editor": Scene(
        (("mousepad", (0, 0, 1916, 1050)),),
        Ask("Search", "get some assistance"),
        "alt+s",
        Ask("Find and Replace", "swap one word for another"),
        "x",
        Ask("View", "change how it is displayed"),
    ),
    "browser": Scene(
        (("chromium", (0, 0, 1920, 1080)),),
        Ask("Export", "make a paper copy"),
        "alt+f",
        Ask("Downloads", "see the pages I visited before"),
        "Tab",
        Ask("New order", "update the list"),
    ),
    "three apps": Scene(
        (
            ("chromium", (0, 0, 1100, 760)),
            ("mousepad", (900, 420, 1000, 620)),
            ("galculator", (1400, 30, 340, 340)),
        ),
        Ask("Export", "make a paper copy"),
        "alt+v",
        Ask("Scientific Mode", "hide the menu"),
        "7",
        Ask("New order", "update the list"),
    ),
}


def _notes() -> str:
    random = Random(1)
    lines = (random.choice(CHORES).format(random.choice(PEOPLE), random.choice(TOWNS)) for _ in range(24))
    return "".join(f"{number}. {line}\n" for number, line in enumerate(lines, 1))


def _orders() -> str:
    random = Random(2)
    rows = "".join(
        f"<tr><td>{1001 + row}<td>{random.choice(PEOPLE)}<td>{random.choice(TOWNS)}"
        f"<td>{random.uniform(5, 900):.2f}<td><button>Edit</button>"
        for row in range(16)
    )
    return f"""<!doctype html><meta charset="utf-8"><title>Orders</title>
<style>body {{font: 15px sans-serif; margin: 24px}}
td, th {{padding: 5px 28px 5px 0; text-align: left}}</style>
<h2>Open orders</h2>
<p><label>Customer <input></label> <label><input type="checkbox"> Unpaid only</label>
<p><button>New order</button> <button>Export</button> <button>Print</button> <button>Refresh</button>
<table><tr><th>Order<th>Customer<th>Town<th>Amount<th>{rows}</table>"""


def _command(app: str, folder: Path) -> tuple[list[str], str]:
    """And the title that its window gets."""
    if app == "mousepad":
        (notes := folder / "notes.txt").write_text(_notes(), "utf-8")
        return ["mousepad", "--disable-server", str(notes)], "notes.txt"
    if app == "chromium":
        (page := folder / "orders.html").write_text(_orders(), "utf-8")
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"]
        return [*CHROMIUM.split(), *flags, *["--no-sandbox"] * (os.geteuid() == 0), page.as_uri()], "Orders"
    return [app], app


def xdotool(*arguments: str | int) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=True, capture_output=True, timeout=120)


def _window_called(title: str) -> int:
    deadline = time.monotonic() + 120
    with closing(system.backend().open_windows()) as windows:
        while time.monotonic() < deadline:
            if found := [window.id for window in windows.stack().windows if title in window.title]:
                return found[0]
            time.sleep(0.1)
    raise DeskhandError(f"No window called {title} opened. Start that app by hand to see why.")


@contextmanager
def own_desktop() -> Iterator[VirtualDesktop]:
    """This process moves onto it, and Deskhand has its default settings there."""
    if missing := [a for a in ("xdotool", "mousepad", "galculator", "chromium") if not shutil.which(a)]:
        raise DeskhandError(
            f"The benchmark needs {', '.join(missing)}. Run: scripts/system-packages run test"
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, VirtualDesktop(SIZE) as desktop:
        desktop.env["DESKHAND_HOME"] = home
        desktop.adopt()
        yield desktop


@contextmanager
def showing(scene: Scene, desktop: VirtualDesktop) -> Iterator[None]:
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        own = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
        env = desktop.env | own | {"LC_ALL": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
        for app, (left, top, width, height) in scene.apps:
            command, title = _command(app, folder)
            process = desktop.launch(command, env=env)
            cleanup.callback(process.wait)
            cleanup.callback(process.terminate)
            window = _window_called(title)
            xdotool("windowsize", window, width, height, "windowmove", window, left, top)
            xdotool("windowactivate", "--sync", window)
        xdotool("mousemove", SIZE[0] - 40, SIZE[1] - 60)
        time.sleep(3)  # a browser goes on starting after its window shows
        yield
