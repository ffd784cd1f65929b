"""Starts a desktop app and clicks through its menus, dialogs and tabs."""

from __future__ import annotations

import re
import subprocess
import time
import zlib
from pathlib import Path

import cv2
import numpy as np
from PIL import ImageGrab

from deskhand.core.polling import poll, tries
from deskhand.desktop.virtual import VirtualDesktop
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Pixels
from training.detector import materials
from training.harvest import contents, documents, office, wine
from training.harvest.records import Click, Node, Screen, save_commands
from training.harvest.runs import Run
from training.harvest.tree import Tree

# The sandbox makes any click harmless. These would only end the walk, or lead out of the app.
_DEAD_ENDS = re.compile(
    r"quit|exit|close|cancel|minimi|maximi|full ?screen|help|about|print|kill|end proc"
    r"|hide|menu ?bar|new window"
    r"|beenden|schlie|abbrech|hilfe|vollbild|salir|cerrar|ayuda|fermer|annuler|aide|sair|fechar|ajuda|^ok$",
    re.IGNORECASE,
)
_SETTINGS = re.compile(
    r"prefer|préfér|setting|option|configur|propert|einstell|einricht|format", re.IGNORECASE
)
_APPEAL = {
    "menuitem": 5,
    "tab": 8,
    "button": 3,
    "item": 2,
    "select": 1,
    "checkbox": 1,
    "switch": 1,
    "radio": 1,
}
_CLICKS_IN_A_DIALOG = 4


def harvest(run: Run, work: Path) -> None:
    app, home = run.app, Path.home()
    documents.write(home / "Documents", run.rng)
    with VirtualDesktop(run.look.size, window_manager=app.toolkit != "wine") as desktop:
        desktop.adopt()
        desktop.launch(["xsetroot", "-solid", materials.css(materials.any_colour(run.rng, 0.4, 0.5))])
        command = list(app.command)
        if app.toolkit == "wine":
            source: Tree | wine.Windows = wine.Windows(desktop, work, run.look.size, run.number % 2 == 0)
            command.insert(0, "wine")
        else:
            source = Tree(desktop, app.toolkit, run.look.scale)
            source.read()  # which starts the accessibility bus, as Qt won't
        if app.toolkit == "libreoffice":
            office.configure(home, run)
        desktop.launch(command, cwd=home / "Documents")
        _Walk(run, source).go()


def _xdotool(*arguments: object) -> None:
    subprocess.run(["xdotool", *map(str, arguments)], check=False, capture_output=True)


def _photograph() -> Pixels:
    return np.asarray(ImageGrab.grab().convert("RGB"))


def _change(before: Pixels, after: Pixels) -> int:
    """How many pixels differ."""
    return int(cv2.countNonZero(cv2.cvtColor(cv2.absdiff(before, after), cv2.COLOR_RGB2GRAY) >> 4))


class _Walk:
    def __init__(self, run: Run, source: Tree | wine.Windows) -> None:
        self._run, self._source, self._rng = run, source, run.rng
        self._tried: set[tuple[str, object]] = set()
        # LibreOffice learns where its window is from the pointer, so that rests on its status bar.
        self._rest = (12, run.look.size[1] - 20) if run.app.toolkit == "libreoffice" else (0, 0)
        self._seen: dict[int, Screen] = {}

    def go(self) -> None:
        if not (window := poll(self._main_window, self._run.app.seconds + 10, 0.5)):
            raise SystemExit(f"{self._run.app.name} showed no window. Run: scripts/system-packages train")
        if self._run.app.toolkit != "wine":
            self._arrange(window)
        screen, stay, hovered = self._look(), 0, self._run.number > 0
        if self._run.number == 0 or self._run.look.language != "en":
            save_commands(self._run.folder, self._source.commands())
        self._run.start_clock()
        while self._run.wants_more() and (screen := screen or self._look()):
            windows = [
                index
                for index, node in enumerate(screen.nodes)
                if node.parent is None and node.role != "tooltip"
            ]
            if not windows:
                break
            stay = stay + 1 if len(windows) > 1 else 0
            target = self._choose(screen, windows[-1])
            if target is None and len(windows) == 1:
                _xdotool("key", "Escape", "sleep", 1)  # it may be a greeting
                if screen is (screen := self._look()):
                    break
            elif target is None or stay > _CLICKS_IN_A_DIALOG:
                screen, stay = self._leave(screen, windows), _CLICKS_IN_A_DIALOG - 1
            elif not hovered and len(windows) == 1 and self._is_tool(screen, target):
                hovered = True
                _xdotool(
                    "mousemove", *screen.nodes[target].box.centre, "mousemove_relative", 1, 1, "sleep", 0.9
                )
                self._look()
            else:
                screen = self._click(screen, target)

    def _main_window(self) -> Box | None:
        """A splash screen holds fewer widgets."""
        for window in self._source.read():
            if (
                sum(1 + len(list(each.descendants())) for each in window.children if each.role != "titlebar")
                > 2
            ):
                return window.box
        return None

    def _arrange(self, window: Box) -> None:
        """Gives all but small windows another size, and a place where the whole of it shows."""
        look = self._run.look
        width, height = look.size[0] - 4, look.size[1] - round(32 * look.scale)
        share = 1 if self._run.app.screens > 20 else self._rng.uniform(0.8, 1)
        if window.width > 500 * look.scale:
            size = (round(side * share) for side in (width, height))
            # A Qt window is placed by its inside, and any other by its frame.
            top = round(28 * look.scale) if self._run.app.toolkit == "qt" else 2
            _xdotool("getactivewindow", "windowsize", *size, "windowmove", 2, top, "sleep", 0.4)
        _xdotool("mousemove", *self._rest)

    @staticmethod
    def _is_tool(screen: Screen, index: int) -> bool:
        return any(node.parent == index and node.role == "icon" for node in screen.nodes)

    def _choose(self, screen: Screen, top: int) -> int | None:
        """A control of the top window that hasn't been tried. Its kind is drawn first, since items abound."""
        fresh: dict[str, list[int]] = {}
        for index, node in enumerate(screen.nodes[top:], top):
            inside = screen.nodes[node.parent].role if node.parent is not None else None
            is_open = not node.disabled and not _DEAD_ENDS.search(node.name) and inside != "titlebar"
            if node.role in _APPEAL and is_open and _key(node) not in self._tried:
                fresh.setdefault(node.role, []).append(index)
        if not fresh:
            return None
        (role,) = self._rng.choices(list(fresh), [_APPEAL[role] for role in fresh])
        names = [screen.nodes[index].name for index in fresh[role]]
        weights = [1 + 5 * name.endswith(("…", "...")) + 25 * bool(_SETTINGS.search(name)) for name in names]
        return self._rng.choices(fresh[role], weights)[0]

    def _click(self, screen: Screen, target: int) -> Screen | None:
        node = screen.nodes[target]
        self._tried.add(_key(node))
        # Qt leaves a context menu out of its tree.
        is_right = node.role == "item" and self._run.app.toolkit != "qt" and self._rng.random() < 0.3
        _xdotool("mousemove", *node.box.centre, "sleep", 0.03, "click", 3 if is_right else 1)
        if node.role != "menuitem":  # where leaving would close a submenu
            _xdotool("mousemove", *self._rest)
        if node.name.endswith(("…", "...")) or _SETTINGS.search(node.name):
            time.sleep(0.5)
        return self._look(Click(screen.path.stem, target, "right" if is_right else "left"))

    def _leave(self, screen: Screen, windows: list[int]) -> Screen | None:
        """Closes the top window: by Escape, or else by its own button."""
        _xdotool("key", "Escape")
        if (after := self._look()) is screen:
            closing = [node for node in screen.nodes[windows[-1] :] if node.name == "Close"]
            _xdotool("mousemove", *(closing[0].box.centre if closing else (1, 1)), "click", 1)
            return self._look()
        return after

    def _look(self, click: Click | None = None) -> Screen | None:
        """The screen once it is still, and only if it stayed so while the tree was read."""
        look, is_wine = self._run.look, self._run.app.toolkit == "wine"
        time.sleep(0.2)
        image = _photograph()
        for _ in tries(4, 0.1):
            time.sleep(0.1)
            before, image = image, _photograph()
            if _change(before, image) > 600:
                continue
            if (seen := self._seen.get(key := zlib.crc32(image.tobytes()))) is not None:
                return seen
            windows = self._source.read()
            if _change(image, _photograph()) <= 600:
                family, em = (wine.FONT, wine.EM) if is_wine else (look.font, look.em)
                self._seen[key] = self._run.save(
                    contents.label(image, windows, family, em, look.scale), click
                )
                return self._seen[key]
        return None


def _key(node: Node) -> tuple[str, object]:
    return node.role, node.name or node.box
