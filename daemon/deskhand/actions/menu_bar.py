"""Moving through a window's menus without choosing anything."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import fuzz, process

from deskhand.actions.captions import NEARLY, is_near_miss
from deskhand.actions.menu_titles import is_always_a_menu, is_usual, menu_buttons, titles_of
from deskhand.actions.misses import StuckError
from deskhand.actions.popups import (
    OPEN_TIMEOUT,
    SUBMENU_TIMEOUT,
    TALLER_THAN_A_TOOLTIP,
    Popup,
    await_popup,
    escape,
)
from deskhand.actions.runner import StepRunner
from deskhand.core.polling import poll
from deskhand.core.text import same_caption, squashed
from deskhand.engine.inputs import Input
from deskhand.engine.proposal import Proposal
from deskhand.engine.store.menus import Entry, MenuPath
from deskhand.engine.view import Snapshot, View, front, has_open_menu
from deskhand_parsers.geometry import Box
from deskhand_parsers.screen import Element

CONTEXT = "Context menu"
CLOSE_TIMEOUT = 0.5
SAME_ENTRY = 85


@dataclass(frozen=True)
class Level:
    path: MenuPath
    popup: Popup
    view: View
    opener: Proposal


class MenuBar:
    """The menus of a bar, or else those behind the header's buttons, or one context menu that is open."""

    def __init__(
        self,
        runner: StepRunner,
        view: View,
        told: Callable[[MenuPath], Sequence[Entry]] = lambda path: (),
        context: Level | None = None,
    ) -> None:
        """`told` gives the entries of a menu, where the accessibility tree has them."""
        self._runner, self._told = runner, told
        self.closed, self.window = view, front(view)
        self.levels = [context] if context else []
        # A menu that the person opened is theirs to close.
        is_open = has_open_menu(view) and view.snapshot.windows[0].box.height >= TALLER_THAN_A_TOOLTIP
        is_ours = not (context or is_open)
        bar = titles_of(view) if is_ours else []
        self.is_a_bar = bool(bar)
        self._titles = bar or (menu_buttons(view) if is_ours else [])
        self.titles = [CONTEXT] if context else [title.text for title in self._titles]

    def open(self, path: MenuPath, sought: Sequence[str] = ()) -> list[Entry] | None:
        """Opens that menu and returns what it holds, or None if it doesn't open."""
        shared = sum(level.path == path[: len(level.path)] for level in self.levels)
        if shared < len(self.levels) and self._has_slid():
            shared = 0
        for depth in range(shared, len(path)):
            if not (self._open_submenu(path[: depth + 1]) if depth else self._open_title(path[0])):
                return None
        level, closely = self.levels[len(path) - 1], self._runner.plan.read_closely
        for row in [] if self._told(path) else level.popup.rows(level.view):
            if row.text not in closely and is_near_miss(sought, row.text):
                closer = self._runner.reader.read(level.view.snapshot, row.box).text
                closely[row.text] = closer if fuzz.ratio(closer, row.text) >= NEARLY else row.text
        popup, view = level.popup, level.view
        return [
            Entry(row.text, popup.leads_on(row, view), popup.keys_of(row, view)) for row in self._rows(level)
        ]

    def row(self, path: MenuPath, view: View) -> Element | None:
        return _only(self._rows(self.levels[len(path) - 2], view), path[-1])

    def scroll_to_end(self) -> bool:
        """Turns the wheel over the last menu, if that is as tall as the screen. False if it isn't."""
        level, runner = self.levels[-1], self._runner
        window, screen = level.view.snapshot.window(level.popup.window), level.view.snapshot.frame.box
        if window is None or level.popup.box.height < 0.8 * screen.height:
            return False
        spot = window.box.x1 + 8, window.box.centre[1]
        runner.navigate(Proposal(Input("scroll", notches=30), level.view, window, None, spot))
        runner.still_snapshot()
        self.levels[-1] = replace(level, view=runner.look_in_menus() or runner.look())
        return True

    def close(self) -> None:
        """Closes the menus. A bar's go by their title, since Escape leaves Qt's keyboard on the bar."""
        if not self.levels:
            return
        runner, levels, self.levels = self._runner, self.levels, []

        def are_closed() -> bool:
            return not any(
                each.popup.shows(runner, each.view.snapshot, self.closed.snapshot) for each in levels
            )

        for attempt in range(len(levels) + 2):
            if are_closed():
                return
            view = replace(levels[-1].view, snapshot=runner.still_snapshot())
            by_title = self.is_a_bar and not attempt
            if not (by_title and runner.navigate(self._on_title(levels[0].path[0], "click", view))):
                escape(runner, view)
            poll(are_closed, CLOSE_TIMEOUT if by_title or attempt + 1 >= len(levels) else 0)

    def _rows(self, level: Level, view: View | None = None) -> list[Element]:
        """Returns its lines, spelt as the tree or a closer reading has them."""
        names = [entry.name for entry in self._told(level.path)]

        def spelt(row: Element) -> str:
            if row.label in names and row.source == "tree":
                return row.label
            nearest = process.extractOne(row.text, names, scorer=fuzz.ratio, processor=squashed)
            is_same = nearest is not None and nearest[1] >= SAME_ENTRY
            return (
                str(nearest[0])
                if nearest and is_same
                else self._runner.plan.read_closely.get(row.text, row.text)
            )

        return [replace(row, text=spelt(row)) for row in level.popup.rows(view or level.view)]

    def _has_slid(self) -> bool:
        """Whether a submenu has taken its parent's place, as in a popover."""
        boxes = [level.popup.box for level in self.levels]
        return len(boxes) > 1 and boxes[-1].share_inside(boxes[-2]) > 0.7 and self.titles != [CONTEXT]

    def _on_title(self, name: str, action: str, view: View) -> Proposal:
        title = next(title for title in self._titles if title.text == name)
        step = Input("click" if action == "click" else "hover", name)
        holder = self.closed.snapshot.window_at(title.box.centre) or self.window
        return Proposal(step, view, view.snapshot.window(holder.id) or holder, title)

    def _open_title(self, name: str) -> bool:
        """Opens a menu of the bar, or a button's.

        A bar may also hold commands, such as Publish or Exit. So only a title that is known to be a menu's is
        clicked, and the others are pointed at while its menu is open.
        """
        if not self.is_a_bar:
            return name != CONTEXT and self._click(name)
        clickable = [each for each in self.titles if is_always_a_menu(each) or self._told((each,))]
        clickable = clickable or [each for each in self.titles if is_usual(each)][:1]
        if not self.levels and name not in clickable and not (clickable and self._click(clickable[0])):
            return False
        if self.levels and self._slide_to(name):
            return True
        if name in clickable:
            return self._click(name)
        # With no menu open, the bar would keep the keyboard.
        top = self.levels[0]
        if not top.popup.shows(self._runner, top.view.snapshot, self.closed.snapshot):
            self.levels = self.levels if self._slide_to(top.path[0]) else []
        return False

    def _click(self, name: str) -> bool:
        self.close()
        runner, view = self._runner, replace(self.closed, snapshot=self._runner.still_snapshot())
        if runner.differs(self.closed.snapshot, view.snapshot, self.window.box):
            view = runner.look()
        if view.snapshot.window(self.window.id) != self.window and self.window.id:
            raise StuckError("the window changed while its menus were being read. Try again.")
        if not runner.navigate(opener := self._on_title(name, "click", view)):
            return False
        if self.is_a_bar:
            return self._enter(opener, await_popup(runner, view.snapshot, opener.box, self._strip()))
        return self._enter(opener, self._await_popover(view.snapshot, opener.box, OPEN_TIMEOUT))

    def _slide_to(self, name: str) -> bool:
        runner, before = self._runner, self._runner.reader.snapshot()
        runner.navigate(opener := self._on_title(name, "hover", self.closed))
        opened = await_popup(runner, before, opener.box, self._strip(), SUBMENU_TIMEOUT)
        if opened and opened[0].window is None:  # that patch takes in the menu that went, too
            opened = await_popup(runner, self.closed.snapshot, opener.box, self._strip(), seconds=0)
        return self._enter(opener, opened)

    def _enter(self, opener: Proposal, opened: tuple[Popup, View] | None) -> bool:
        if opened and (name := opener.step.target):
            self.levels = [Level((name,), *opened, self._on_title(name, "click", self.closed))]
        self._require_pointer(opener)
        return opened is not None

    def _open_submenu(self, path: MenuPath) -> bool:
        parent = self.levels[len(path) - 2]
        del self.levels[len(path) - 1 :]
        if (row := _only(self._rows(parent), path[-1])) is None and self.scroll_to_end():
            row = _only(self._rows(parent := self.levels[-1]), path[-1])
        if row is None or "disabled" in row.state:
            return False
        by_click = (
            not self.is_a_bar and self.titles != [CONTEXT] and parent.popup.ends_in_arrow(row, parent.view)
        )
        opened = self._by_clicking(parent, row) if by_click else self._by_pointing(parent, row)
        if opened:
            self.levels.append(Level(path, *opened))
        return opened is not None

    def _by_pointing(self, parent: Level, row: Element) -> tuple[Popup, View, Proposal] | None:
        """A click would run an entry that was mistaken for a submenu."""
        runner = self._runner
        before = runner.reader.snapshot() if parent.popup.window is not None else parent.view.snapshot
        opener = Proposal.at(Input("hover", row.text), parent.view, row)
        parents = [*self._strip(), *(level.popup.box for level in self.levels)]
        # In GTK, a move away from an open submenu may only close that. The pointer then has to come anew.
        away = replace(parent.opener, step=replace(parent.opener.step, action="hover"))
        for moves, patience in (([opener], SUBMENU_TIMEOUT / 2), ([away, opener], SUBMENU_TIMEOUT)):
            for move in moves:
                runner.navigate(move)
            opened = await_popup(runner, before, row.box, parents, patience)
            self._require_pointer(opener)
            if opened:
                return *opened, opener
        return None

    def _by_clicking(self, parent: Level, row: Element) -> tuple[Popup, View, Proposal] | None:
        """A popover's submenu opens only so, and slides into the place of its parent."""
        runner, before = self._runner, self._runner.reader.snapshot()
        opener = Proposal.at(Input("click", row.text), parent.view, replace(row, role="expander"))
        if not (opener.only_looks and runner.navigate(opener)):
            return None
        known, button = {(window.id, window.box) for window in before.windows}, self.levels[0].opener.box
        names = {each.text for each in parent.popup.rows(parent.view)}

        def submenu() -> tuple[Popup, View] | None:
            """Another line lighting up is none, and nor is a sibling that has yet to close."""
            now = runner.snapshot()
            has_come = any((window.id, window.box) not in known for window in now.windows)
            if not (has_come or runner.differs(before, now, parent.popup.box)):
                return None
            if (found := self._await_popover(self.closed.snapshot, button, 0)) is None:
                return None
            popup, view = found
            is_a_sibling = popup.window != parent.popup.window and (popup.window, popup.box) in known
            is_its_parent = 2 * len(names & {each.text for each in popup.rows(view)}) > len(names)
            return None if is_a_sibling or is_its_parent else found

        opened = poll(submenu, OPEN_TIMEOUT)
        self._require_pointer(opener)
        return (*opened, opener) if opened else None

    def _await_popover(self, before: Snapshot, button: Box, seconds: float) -> tuple[Popup, View] | None:
        return await_popup(
            self._runner, before, button.grown(button.width), (), seconds, TALLER_THAN_A_TOOLTIP
        )

    def _strip(self) -> list[Box]:
        return [Box.around(title.box for title in self._titles).grown(3)] if self.is_a_bar else []

    def _require_pointer(self, opener: Proposal) -> None:
        if not self._runner.engine.sender.rests_on(opener):
            self.levels = []
            raise StuckError(
                "the mouse was moved while the menus were being read. Leave it be, and try again."
            )


def _only(rows: Sequence[Element], name: str) -> Element | None:
    alike = [row for row in rows if row.text == name] or [row for row in rows if same_caption(row.text, name)]
    return alike[0] if len(alike) == 1 else None
