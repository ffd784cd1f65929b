"""How each app is started, and which facts guard the work in it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from benchmarks.desktop import chromium


@dataclass(frozen=True)
class App:
    command: list[str]
    title: str = ""
    """Part of the main window's title, where a splash screen comes first."""
    reads: str = ""
    """The source of facts about the open document."""


def office_pipe(home: Path) -> str:
    return f"everyday-{home.parent.name}"


def apps(home: Path) -> dict[str, App]:
    office = ["soffice", "--norestore", "--nologo", f"--accept=pipe,name={office_pipe(home)};urp;"]
    return {
        "writer": App([*office, "--writer"], "Writer", "office"),
        "calc": App([*office, "--calc"], "Calc", "office"),
        "impress": App([*office, "--impress"], "Impress", "office"),
        "chromium": App(chromium(home / ".config"), "Chromium", "pages"),
        "nautilus": App(["nautilus"]),
        "pcmanfm": App(["pcmanfm"]),
        "pcmanfm-qt": App(["pcmanfm-qt"]),
        "gimp": App(["gimp", "--no-splash"], "layer"),
        "text-editor": App(["gnome-text-editor"], reads="tree"),
        "calculator": App(["gnome-calculator"], reads="tree"),
        "mousepad": App(["mousepad"], reads="tree"),
        "evince": App(["evince"], reads="tree"),
        "featherpad": App(["featherpad"]),
        "kate": App(["kate", "--block"]),
        "kcalc": App(["kcalc"]),
    }
