"""What is harvested. Apps that Deskhand is measured on don't belong here."""

from __future__ import annotations

from dataclasses import dataclass

from training.harvest.records import Split

HELD_OUT = frozenset(
    {"pluma", "engrampa", "easytag", "xfburn", "gnome-sudoku", "gnome-chess", "baobab"}
    | {
        "kcharselect",
        "texworks",
        "lximage-qt",
        "linguist",
        "libreoffice-math",
        "regedit",
        "taskmgr",
        "carbon",
    }
)
"""No run of these is trained on."""


@dataclass(frozen=True)
class App:
    name: str
    toolkit: str
    command: tuple[str, ...] = ()
    """Run in the folder of sample documents."""
    runs: int = 2
    screens: int = 14
    """Of each run, at most."""
    seconds: int = 20

    @property
    def split(self) -> Split:
        return "validation" if self.name in HELD_OUT else "train"


def _apps(toolkit: str, *commands: str, runs: int = 2) -> list[App]:
    split = (tuple(command.split()) for command in commands)
    return [App(words[0].rpartition("/")[2], toolkit, words, runs) for words in split]


def _large(name: str, toolkit: str, command: str, runs: int) -> App:
    return App(name, toolkit, tuple(command.split()), runs, screens=24, seconds=35)


def _office(part: str, document: str, runs: int) -> App:
    return _large(f"libreoffice-{part}", "libreoffice", f"soffice --norestore --nologo {document}", runs)


_KITS = {"plain": 12, "fluent": 9, "classic": 5, "metro": 3, "bootstrap": 4, "mui": 3, "antd": 3, "ui5": 3}
APPS = [
    *(App(kit, "web", runs=runs, screens=32, seconds=70) for kit, runs in (_KITS | {"carbon": 4}).items()),
    *_apps("gtk3", "gtk3-widget-factory", runs=3),
    *_apps(
        "gtk3",
        "atril report.pdf",
        "bluefish page.html",
        "caja --no-desktop .",
        "dconf-editor",
        "drawing photo-1.png",
        "easytag .",
        "engrampa archive.zip",
        "eom photo-1.png",
        "evince report.pdf",
        "file-roller archive.zip",
        "gedit notes.txt script.py",
        "glade",
        "gnome-mines",
        "gnome-sudoku",
        "gtk3-demo",
        "mate-calc",
        "mate-system-monitor",
        "pluma script.py notes.txt",
        "qalculate-gtk",
        "ristretto photo-2.png",
        "xarchiver archive.zip",
        "xfburn",
        "xfce4-taskmanager",
    ),
    *_apps("gtk4", "gtk4-widget-factory", "adwaita-1-demo"),
    *_apps(
        "gtk4",
        "baobab .",
        "ghex photo-1.png",
        "gnome-calculator --mode=advanced",
        "gnome-characters",
        "gnome-chess",
        "gnome-text-editor notes.txt script.py",
        "nautilus .",
    ),
    *_apps(
        "qt",
        "/usr/lib/qt6/bin/designer",
        "/usr/lib/qt6/bin/linguist",
        "ark archive.zip",
        "gwenview .",
        "juffed script.py notes.txt",
        "kate script.py notes.txt",
        "kcalc",
        "kcharselect",
        "kcolorchooser",
        "kdiff3 notes.txt script.py",
        "kmplot",
        "ktimetracker",
        "lximage-qt photo-1.png",
        "lxqt-archiver archive.zip",
        "okular report.pdf",
        "pcmanfm-qt .",
        "pencil2d",
        "texworks notes.txt",
    ),
    _office("calc", "orders.xlsx", runs=4),
    _office("impress", "report.pdf --infilter=impress_pdf_import", runs=2),
    _office("draw", "photo-1.png", runs=2),
    _office("math", "--math", runs=2),
    _large("inkscape", "gtk3", "inkscape shapes.svg", runs=2),
    *_apps("wine", "notepad notes.txt", "write", "winecfg", "regedit", "taskmgr", "winefile", "explorer ."),
]
