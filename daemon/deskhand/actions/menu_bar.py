"""Moving through a window's menus without choosing anything."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz

from deskhand.actions.captions import NEARLY, is_near_miss
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import SUBMENU_TIMEOUT, Popup, await_popup, escape
from deskhand.actions.runner import StepRunner
from deskhand.core.text import squashed
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import Entry, MenuPath
from deskhand.engine.view import View, front, has_open_menu, in_front
from deskhand_parsers.geometry import Box, in_lines
from deskhand_parsers.screen import Element

_FIRST = re.compile(r"file|datei|fichier|archivo|arquivo|bestand|plik|文件|ファイル")
_USUAL = re.compile(
    r"edit|view|help|tools|options|window|format|insert|settings|bearbeiten|ansicht|hilfe|extras"
    r"|edition|affichage|aide|outils|editar|ver|ayuda|herramientas"
)
_ALWAYS_A_MENU = re.compile(rf"{_FIRST.pattern}|view|tools|format|window|ansicht|affichage")


def titles_of(view: View) -> list[Element]:
    """Returns the menu bar's titles. They are clicked unasked, so flat buttons must never pass for them."""
    if titles := _in_system_bar(view):
        return [replace(element, tag="menuitem", region=None) for element in titles]
    words = [e for e in in_front(view) if e.text and e.tag in ("menuitem", "text", "tab", "td", "button")]
    for number, line in enumerate(in_lines(words, lambda element: element.box)):
        chain = line[:1]
        for element in line[1:]:
            if element.box.x1 - chain[-1].box.x2 < 3 * element.box.height or _USUAL.fullmatch(
                squashed(element.text)
            ):
                chain.append(element)
        usual = sum(bool(_USUAL.fullmatch(squashed(e.text))) for e in chain)
        drawn_as_menu = sum(e.tag == "menuitem" for e in chain) > len(chain) / 2
        starts_right = bool(_FIRST.fullmatch(squashed(chain[0].text)))
        on_top = number == 0 and chain[0].tag != "button"
        if (starts_right and (on_top or (usual and drawn_as_menu))) or (
            on_top and drawn_as_menu and (usual > 1 or squashed(chain[-1].text) == "help")
        ):
            return [replace(element, tag="menuitem", region=None) for element in chain]
    return []


def _in_system_bar(view: View) -> list[Element]:
    """Returns the words in the bar that the system itself names. On macOS that is a window of its own."""
    if (bar := front(view).menu_bar) is None:
        return []
    holder = next((window for window in view.snapshot.windows if window.box == bar), front(view))
    words = [e for e in view.elements_in(holder) if bar.holds(e.box.centre) and any(map(str.isalpha, e.text))]
    return [word for line in in_lines(words, lambda element: element.box) for word in line]


@dataclass(frozen=True)
class Level:
    name: str
    popup: Popup
    view: View
    opener: Proposal


class MenuBar:
    def __init__(self, runner: StepRunner, view: View) -> None:
        self._runner = runner
        self.closed, self.window = view, front(view)
        # A menu that the person opened is theirs to close.
        self.titles = [] if has_open_menu(view) else titles_of(view)
        self.levels: list[Level] = []

    def open(self, path: MenuPath, sought: Sequence[str] = ()) -> list[Entry] | None:
        """Opens that menu and returns what it holds, or None if it doesn't open."""
        shared = 0
        while shared < min(len(path), len(self.levels)) and self.levels[shared].name == path[shared]:
            shared += 1
        for depth in range(shared, len(path)):
            if not (self._open_submenu(depth, path[depth]) if depth else self._open_title(path[0])):
                return None
        level = self.levels[len(path) - 1]
        for row in level.popup.rows(level.view):
            if row.text not in self._runner.plan.read_closely and is_near_miss(sought, row.text):
                closer = self._runner.reader.read(level.view.snapshot, row.box).text
                agrees = fuzz.ratio(closer, row.text) >= NEARLY
                self._runner.plan.read_closely[row.text] = closer if agrees else row.text
        return [Entry(row.text, level.popup.leads_on(row, level.view)) for row in self._rows(level)]

    def row(self, path: MenuPath, view: View) -> Element | None:
        rows = [row for row in self._rows(self.levels[len(path) - 2], view) if row.text == path[-1]]
        return rows[0] if len(rows) == 1 else None

    def close(self) -> None:
        """Closes the menus, by their title first, since Escape leaves Qt's keyboard focus on the bar."""
        if not self.levels:
            return
        top, depth, self.levels = self.levels[0], len(self.levels), []
        for attempt in range(depth + 2):
            view = self._runner.settled()
            if not top.popup.shows(self._runner, top.view.snapshot, self.closed.snapshot):
                return
            if attempt or not self._runner.navigate(self._on_title(top.name, "click", view)):
                escape(self._runner)

    def _rows(self, level: Level, view: View | None = None) -> list[Element]:
        rows = level.popup.rows(view or level.view)
        return [replace(row, text=self._runner.plan.read_closely.get(row.text, row.text)) for row in rows]

    def _on_title(self, name: str, action: str, view: View) -> Proposal:
        title = next(title for title in self.titles if title.text == name)
        step = Input("click" if action == "click" else "hover", name)
        holder = self.closed.snapshot.window_at(title.box.centre) or self.window
        return Proposal(step, view, view.snapshot.window(holder.id) or holder, title)

    def _open_title(self, name: str) -> bool:
        """Opens a menu of the bar.

        A bar may also hold commands, such as Publish or Exit. So only a title that is always a menu's is
        clicked, and the others are pointed at while its menu is open.
        """
        names = [title.text for title in self.titles]
        clickable = [each for each in names if _ALWAYS_A_MENU.fullmatch(squashed(each))]
        clickable = clickable or [each for each in names if _USUAL.fullmatch(squashed(each))][:1]
        if not self.levels and name not in clickable and not (clickable and self._click(clickable[0])):
            return False
        if self.levels and self._slide_to(name):
            return True
        if name in clickable:
            return self._click(name)
        # With no menu open, the bar would keep the keyboard.
        top = self.levels[0]
        if not top.popup.shows(self._runner, top.view.snapshot, self.closed.snapshot):
            self.levels = self.levels if self._slide_to(top.name) else []
        return False

    def _click(self, name: str) -> bool:
        self.close()
        view = self._runner.look()
        if view.snapshot.window(self.window.id) != self.window and self.window.id:
            raise StuckError("the window changed while its menus were being read. Try again.")
        if not self._runner.navigate(opener := self._on_title(name, "click", view)):
            return False
        return self._enter(opener, await_popup(self._runner, view.snapshot, opener.box, [self._strip()]))

    def _slide_to(self, name: str) -> bool:
        runner, before = self._runner, self._runner.reader.snapshot()
        runner.navigate(opener := self._on_title(name, "hover", self.closed))
        opened = await_popup(runner, before, opener.box, [self._strip()])
        if opened and opened[0].window is None:  # that patch takes in the menu that went, too
            opened = await_popup(runner, self.closed.snapshot, opener.box, [self._strip()], seconds=0)
        return self._enter(opener, opened)

    def _enter(self, opener: Proposal, opened: tuple[Popup, View] | None) -> bool:
        if opened and (name := opener.step.target):
            self.levels = [Level(name, *opened, self._on_title(name, "click", self.closed))]
        self._require_pointer(opener)
        return opened is not None

    def _open_submenu(self, depth: int, name: str) -> bool:
        """Opens a submenu by pointing alone: a click would run an entry that was mistaken for one."""
        runner, parent = self._runner, self.levels[depth - 1]
        del self.levels[depth:]
        if (
            row := next((row for row in self._rows(parent) if row.text == name), None)
        ) is None or "disabled" in row.state:
            return False
        before = runner.reader.snapshot() if parent.popup.window is not None else parent.view.snapshot
        opener = Proposal.at(Input("hover", name), parent.view, row)
        parents = [self._strip(), *(level.popup.box for level in self.levels)]
        # In GTK, a move away from an open submenu may only close that. The pointer then has to come anew.
        away = replace(parent.opener, step=replace(parent.opener.step, action="hover"))
        for moves, patience in (([opener], SUBMENU_TIMEOUT / 2), ([away, opener], SUBMENU_TIMEOUT)):
            for move in moves:
                runner.navigate(move)
            opened = await_popup(runner, before, row.box, parents, patience)
            self._require_pointer(opener)
            if opened:
                self.levels.append(Level(name, *opened, opener))
                return True
        return False

    def _strip(self) -> Box:
        return Box.around(title.box for title in self.titles).grown(3)

    def _require_pointer(self, opener: Proposal) -> None:
        if not self._runner.engine.sender.rests_on(opener):
            self.levels = []
            raise StuckError(
                "the mouse was moved while the menus were being read. Leave it be, and try again."
            )
